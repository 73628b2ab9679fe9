"""Each report separates what the author printed from what a script restates, remarks or adds."""

import re
from dataclasses import replace

import pytest

from checker import Derivation, d, erratum, frac, real
from checker.audit.gate import Gate, count_totals
from checker.audit.records import ScriptRecord
from checker.cli import main
from checker.ir.results import Formula
from checker.report import html, json, markdown, terminal
from checker.report.console import format_plain_line

x = real("x")
SOURCES = {"book": {}, "extra": {"author": "a language model"}}


def make_script(derivation, source="book"):
    return ScriptRecord(source, f"{source}.py", "", (derivation.check(),))


def render_reports(*scripts):
    return {
        "terminal": "\n".join(map(format_plain_line, terminal.render_terminal(scripts, SOURCES, Gate()))),
        "json": str(json.render_json(scripts, SOURCES, Gate())),
        "html": html.render_html(scripts, SOURCES),
        "markdown": markdown.render_errata(scripts, SOURCES),
    }


def test_a_row_with_two_errata_is_quoted_as_printed_and_the_mixture_is_labelled():
    ex = Derivation("1.1")
    divisor = erratum(printed=8, correct=2, why="The divisor is 2.")
    ex.chain(frac(8, 2), 8 / divisor, erratum(printed=1, correct=4, why="The quotient is 4.", follows=1), at=1)
    script = make_script(ex)
    first, second = (claim.errata[-1] for claim in script.exercises[0].claims)
    assert first.isolated_claim is None
    assert (second.printed_claim.text, second.isolated_claim.text) == ("8/8 = «1»", "8/2 = «1»")
    reports = render_reports(script)
    assert all("with the other errors corrected" in reports[name] for name in ("terminal", "html", "markdown"))
    assert "Printed:\n\n```math\n\\frac{8}{8} = \\boxed{1}" in reports["markdown"]


def test_a_restated_claim_is_not_shown_as_printed():
    ex, f = Derivation("1.1"), (x - 1) ** 2
    minimum = erratum(printed=2, correct=1, why="The minimum is at 1.")
    ex.equal(x - d(f, x) / d(f, x, x), minimum, printed=x.eq(minimum), checked_as="One Newton step.")
    reports = render_reports(make_script(ex))
    assert all("One Newton step." in report for report in reports.values())
    printed, _, checked = reports["markdown"].partition("Checked as:")
    assert r"x = \boxed{2}" in printed and "partial" not in printed and "partial" in checked
    assert re.search("on the page +x = 2\n +checked as +x - ", reports["terminal"])


def test_caveats_are_shown_beside_an_unchanged_status():
    ex = Derivation("1.1")
    ex.equal(x + x, 2 * x)
    ex.caveat("The prose is wrong.", at=0)
    ex.partial("Part b is left out.")
    reports = render_reports(make_script(ex))
    assert all("The prose is wrong." in report and "Part b is left out." in report for report in reports.values())
    assert "right, 1 caveat, checked only in part" in reports["terminal"]
    assert "'standing': <ExerciseStatus.RIGHT" in reports["json"]


@pytest.mark.parametrize(("factor", "exit_code"), [(2, 0), (3, 1)])
def test_a_solution_is_linked_and_gated_but_counted_apart(factor, exit_code):
    blank, solution = Derivation("1.1"), Derivation("1.1")
    blank.blank()
    solution.solution("Double x.", of="book")
    solution.equal(x + x, factor * x)
    scripts = make_script(blank), make_script(solution, "extra")
    totals = count_totals(scripts)
    assert (totals.exercises, totals.claims, totals.solutions.total()) == ({"blank": 1}, {}, 1)
    assert Gate().compute_exit_code(scripts) == exit_code
    reports = render_reports(*scripts)
    assert "added solution  extra.py, by a language model" in reports["terminal"]
    assert '<a href="#extra-1.1">an added solution</a> by a language model' in reports["html"]
    assert "'solution': {'source': 'extra', 'file': 'extra.py'}" in reports["json"]


def make_errata_script(label, brace_count, follows=None):
    ex = Derivation(label)
    ex.equal(x + x, erratum(printed=3, correct=2, why="The factor is 2.", follows=follows) * x, at=1)
    exercise = ex.check()
    (claim,) = exercise.claims
    long_erratum = replace(claim.errata[0], printed_claim=Formula("{x}" * brace_count, "x"))
    return ScriptRecord("book", "a.py", "", (replace(exercise, claims=(replace(claim, errata=(long_erratum,)),)),))


def test_a_long_errata_list_is_split_into_linked_pages_below_the_brace_limit():
    scripts = [make_errata_script(f"1.{n}", 500) for n in range(7)]
    scripts += [make_errata_script("2.1", 5000, follows="1.0#1")]
    pages = markdown.render_errata_pages(scripts, SOURCES, "my errata.md")
    assert list(pages) == ["my errata.md", "my errata-1.md", "my errata-2.md", "my errata-3.md"]
    assert all(page.count("{") <= markdown.MAX_BRACE_COUNT for page in pages.values())
    links = re.findall(r"\]\(([^)#]+)#([^)]+)\)", "".join(pages.values()))
    assert len(links) == 9
    assert all(f'<a id="{anchor}">' in pages[name.replace("%20", " ")] for name, anchor in links)
    assert markdown.render_errata_pages(scripts[:1], SOURCES, "e.md") == {
        "e.md": markdown.render_errata(scripts[:1], SOURCES)
    }


@pytest.mark.slow
def test_only_generated_pages_are_deleted_or_replaced(project, monkeypatch):
    script = "ex = Derivation('1.1')\n" + "ex.equal(frac(1, 2), erratum(printed=1, correct=half, why='Half.'))\n" * 4
    project.write("a.py", "from checker import *\n" + script)
    monkeypatch.chdir(project.directory)

    def write_errata(max_brace_count):
        monkeypatch.setattr(markdown, "MAX_BRACE_COUNT", max_brace_count)
        return main(["a.py", "--errata", "e.md", "--jobs", "1"]), sorted(
            p.name for p in project.directory.glob("e*.md")
        )

    assert write_errata(20) == (0, ["e-1.md", "e-2.md", "e.md"])
    project.write("e-2.md", "My notes.")
    assert write_errata(20)[0] == 2
    assert write_errata(1800) == (0, ["e-2.md", "e.md"])
    assert (project.directory / "e-2.md").read_text() == "My notes."
