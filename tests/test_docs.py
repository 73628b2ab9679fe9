"""The examples in the README and the docs run, and print what they are shown to print.

A `python` block with a title is saved under it, and a `diff` block edits that file. The other `python` blocks of a page
form one script. A `console` block runs each `$` line, and the lines after it must be among those that it prints.
"""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

import checker
from checker.cli import _build_parsers
from checker.notes.checks.evidence import EVIDENCE_RULES
from checker.notes.checks.suppressions import SUPPRESSION_RULES
from checker.notes.codes import StepCode
from checker.settings import SETTING_VALIDATORS

ROOT = Path(__file__).parent.parent
MANUAL_PAGES = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL_PAGES]
EXAMPLES = ROOT / "examples"
MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)


def parse_page(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def find_inline_tokens(page):
    return [child for token in parse_page(page) for child in token.children or ()]


def find_local_links(page):
    """Yield the path and the anchor, which may be empty, of each link and image on `page` that has no URL scheme."""
    for token in find_inline_tokens(page):
        target = token.attrs.get("href") or token.attrs.get("src")
        if target and ":" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def find_anchors(page):
    return {token.attrs["id"] for token in parse_page(page) if token.type == "heading_open"}


def find_code_blocks(page):
    for token in parse_page(page):
        if token.type == "fence" and (info := re.fullmatch(r'(\w+)(?: title="(.*)")?', token.info)):
            yield info[1], info[2], token.content


def apply_edit(path, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new) if old else text + new, encoding="utf-8")


def replay_session(project, transcript):
    for command, expected_output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
        program, *arguments = shlex.split(command)
        done = project.check(*arguments) if program == "check" else project.python("-m", program, *arguments)
        printed = [line.rstrip() for line in done.stdout.splitlines()]
        missing_lines = [line for line in expected_output.splitlines() if line not in ("", "...", *printed)]
        assert missing_lines == [], done.stdout
        assert done.returncode == ("Failed" in expected_output), done.stdout + done.stderr


def has_runnable_examples(page):
    return any(kind in ("python", "console") for kind, _, _ in find_code_blocks(page))


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(has_runnable_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, project):
    script = ""
    for kind, title, content in find_code_blocks(page):
        if kind == "diff":
            apply_edit(project.directory / title, content)
        elif title:
            project.write(title, content)
        elif kind == "python":
            script += content
        elif kind == "console":
            replay_session(project, content)
    if script:
        done = project.python(project.write("page.py", script))
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    links = list(find_local_links(page))
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in find_anchors(path)] == []


@pytest.mark.parametrize(
    ("index_page", "expected_paths"),
    [("README.md", MANUAL_PAGES), ("docs/examples.md", [*EXAMPLES.glob("*.py"), *EXAMPLES.glob("*.tex")])],
)
def test_index_links_every_file(index_page, expected_paths):
    linked_paths = {path for path, _ in find_local_links(ROOT / index_page)}
    assert {path.resolve() for path in expected_paths} - linked_paths == set()


def test_public_names_options_and_codes_are_documented():
    code_spans = [
        token.content for page in MANUAL_PAGES for token in find_inline_tokens(page) if token.type == "code_inline"
    ]
    documented_names = set(re.findall(r"[\w-]+", " ".join(code_spans)))
    root_parser, command_parsers = _build_parsers()
    actions = [action for parser in (root_parser, *command_parsers.values()) for action in parser._actions]
    options = {option for action in actions for option in action.option_strings} - {"-h"}
    codes = {*StepCode, *(rule.code for rule in (*EVIDENCE_RULES, *SUPPRESSION_RULES))}
    assert {*checker.__all__, *command_parsers, *options, *SETTING_VALIDATORS, *codes} - documented_names == set()


@pytest.mark.slow
def test_example_scripts_hold(project):
    report = project.report(str(EXAMPLES))
    assert len(report["exercises"]) == len(list(EXAMPLES.glob("*.py")))
    assert report["exit_code"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(EXAMPLES.glob("*.tex")), ids=lambda page: page.name)
def test_example_pages_are_confirmed(page, project):
    report = project.report("notes", str(page))
    claims = [step for step in report["steps"] if step["verdict"] != "premise"]
    assert claims
    assert [(step["line"], step["reason"]) for step in claims if step["verdict"] not in ("proved", "numeric")] == []
    assert report["exit_code"] == 0
