import json
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

PAGE = "Thus\n\n$$ (a + b)^2\n= a^2 + 2ab + b^2\n= a^2 + ab + b^2 $$\n\nand $$ \\nosuch < \\text{<script>]]>} $$\n"


@pytest.mark.slow
def test_a_refuted_step_is_reported_like_a_linter_in_every_format(project):
    project.write("my notes.md", PAGE)
    done = project.check(
        "notes", "my notes.md", "--json", "out.json", "--junit", "out.xml", "--html", "out.html", "--github"
    )
    assert done.returncode == 1
    for expected in (
        "my notes.md:5: refuted",
        "counterexample",
        "^^",
        "1 unread",
        "::error file=my notes.md,line=5",
    ):
        assert expected in done.stdout
    report = json.loads((project.directory / "out.json").read_text(encoding="utf-8"))
    assert report["format"] == 1
    assert [(step["file"], step["line"], step["verdict"]) for step in report["steps"]] == [
        ("my notes.md", 4, "proved"),
        ("my notes.md", 5, "refuted"),
        ("my notes.md", 7, "unread"),
    ]
    suites = ElementTree.parse(project.directory / "out.xml").getroot()
    assert (suites.get("tests"), suites.get("failures"), suites[0].get("skipped")) == ("3", "1", "1")
    page = (project.directory / "out.html").read_text(encoding="utf-8")
    assert 'data-verdict="refuted"' in page
    assert page.count("<script>") == 1


@pytest.mark.slow
def test_only_a_refuted_step_or_a_broken_run_fails(project):
    project.write("open.md", "Thus $$ f(x) + 1 = g(x) $$ and $$ a = \\nosuch $$")
    assert project.check("notes", "open.md").returncode == 0
    done = project.check("notes", "open.md", "absent.md")
    assert done.returncode == 2
    assert "absent.md: error" in done.stdout
    assert "2 steps" in done.stdout


@pytest.mark.slow
def test_a_change_to_an_included_file_is_seen_and_it_is_reported_once(project):
    project.write("book/main.tex", "\\newcommand{\\two}{2}\\input{part}")
    project.write("book/part.tex", "So \\[ s = \\two (a + b) = 2a + 2b \\]")
    done = project.check("notes", "book", "--json", "-")
    assert [step["verdict"] for step in json.loads(done.stdout)["steps"]] == ["premise", "proved"]
    assert project.check("notes", "book/main.tex").returncode == 0
    project.write("book/part.tex", "So \\[ s = \\two (a + b) = 2a - 2b \\]")
    assert "book/part.tex:1: refuted" in project.check("notes", "book/main.tex").stdout


@pytest.mark.slow
def test_one_formula(project):
    assert "proved" in project.check("formula", r"\sqrt{x^2} = x", "--given", "x > 0").stdout
    assert project.check("formula", "--", "-(a - b) = -a - b").returncode == 1
    unread = project.check("formula", "a + b")
    assert unread.returncode == 2
    assert "has no =" in unread.stdout


@pytest.mark.slow
def test_macro_files_come_from_option_and_setting(project):
    project.write("pyproject.toml", '[tool.checker]\nmacros = ["one.tex"]\n')
    project.write("one.tex", "\\newcommand{\\one}{1}")
    project.write("two.yml", "macros: {two: '2'}")
    project.write("page.md", "Thus $$ \\one + \\one = \\two $$")
    assert "1 proved" in project.check("notes", "page.md", "--macros", "two.yml").stdout
    assert project.check("notes", "page.md", "--macros", "absent.tex").returncode == 2


@pytest.mark.slow
def test_unchecked_math_and_default_macros_are_reported(project):
    project.write("page.md", "$$ \\E[2X] = 2\\E[X] $$\n\n$$ c \\approx d $$\n\n$$ e $$")
    output = project.check("notes", "page.md", "-v", "--json", "out.json", "--html", "out.html").stdout
    assert "read \\E as \\mathbb{E}" in output
    assert "1 approximation, 1 no-step" in output
    report = json.loads((project.directory / "out.json").read_text(encoding="utf-8"))
    locations = [(item["line"], item["column"], item["code"]) for item in report["unchecked"]]
    assert locations == [(3, 6, "approximation"), (5, 4, "no-step")]
    assert report["totals"]["unchecked"] == 2


@pytest.mark.slow
def test_chapter_in_directory_is_checked_once(project):
    project.write("book/main.tex", "\\documentclass{book}\\def\\two{2}\\begin{document}\\input{one}\\end{document}")
    project.write("book/one.tex", "Thus \\[ 1 + 1 = \\two \\]")
    assert "1 step in 1 display of 1 file" in project.check("notes", "book").stdout


@pytest.mark.slow
def test_last_line_states_how_much_was_confirmed(project):
    project.write("open.md", "Thus $$ f(x) + 1 = g(x) $$")
    project.write("none.md", "Only prose.")
    project.write("good.md", "Thus $$ x + x = 2x $$")
    last_lines = [project.check("notes", name).stdout.splitlines()[-1] for name in ("open.md", "none.md", "good.md")]
    assert [line.partition(":")[0] for line in last_lines] == ["Nothing confirmed", "Nothing checked", "Passed"]
    assert last_lines[2].endswith("1 of 1 step confirmed.")


@pytest.mark.slow
def test_formula_that_is_not_confirmed_fails(project):
    assert project.check("formula", "f(x) + 1 = g(x)").returncode == 1


@pytest.mark.slow
def test_standard_input_is_read_as_markdown_or_latex(project):
    command = [sys.executable, "-P", "-m", "checker", "notes", "-"]
    for text, exit_code in (("Thus $$ 1 + 1 = 3 $$", 1), ("% \\[ 1 + 1 = 3 \\]\nThus \\[ 1 + 1 = 2 \\]", 0)):
        process = subprocess.run(command, input=text, text=True, capture_output=True, cwd=project.directory)
        assert (process.returncode, "1 step in" in process.stdout) == (exit_code, True)


@pytest.mark.slow
def test_missing_baseline_is_written_and_accepts_errors_only_afterwards(project):
    project.write("page.md", "Thus $$ 1 + 1 = 3 $$")
    arguments = ("notes", "page.md", "--baseline", "baseline.json")
    assert [project.check(*arguments).returncode for _ in range(2)] == [1, 0]
    project.write("page.md", "Thus $$ 2 + 2 = 5 $$\n\nand $$ 1 + 1 = 3 $$")
    assert "Failed: 1 step is refuted" in project.check(*arguments).stdout
    assert project.check(*arguments, "--update-baseline").returncode == 0


@pytest.mark.slow
def test_watch_checks_again_after_an_included_file_changes(project):
    project.write("main.tex", "\\input{part}")
    project.write("part.tex", "Thus \\[ 1 + 1 = 3 \\]")
    command = [sys.executable, "-P", "-m", "checker", "notes", "main.tex", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=project.directory) as process:
        timer = threading.Timer(120, process.kill)
        timer.start()
        try:
            assert any(line.startswith("Failed") for line in process.stdout)
            project.write("part.tex", "Thus \\[ 1 + 1 = 2 \\]")
            assert any(line.startswith("Passed") for line in process.stdout)
        finally:
            timer.cancel()
            process.kill()
