"""The HTML report, the errata list and the notebook view, on one small audit."""

import re
import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from markupsafe import escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, RemarkRecord, ScriptRecord
from checker.diagnostics import Diagnostic, Location
from checker.ir.results import Counterexample, Evidence, Formula, Plot, Proof, ProofRow, Result, Verdict
from checker.report import html, markdown, mathml, notebook, plots, values

MARKUP = "<script>alert(1)</script> ]]> %0A [bold] $x$ a|b *c* `d` &lt;"
PROVED = Result(
    Verdict.PROVED,
    Proof("normal form", row_source=(ProofRow("= 1", "= 1", "cancel the factor", (Formula("x > 0", "x > 0"),)),)),
)
NUMERIC = Result(Verdict.NUMERIC, evidence=Evidence(points=24))
PLOT = Plot("x", 1.0, (0.0, 1.0, 2.0, 3.0), (0.0, 1.0, None, 9.0), (0.0, 2.0, 4.0, 6.0))
REFUTED = Result(Verdict.REFUTED, None, None, Counterexample((("A", "[[1, 0], [0, 1/2]]"),), "1", "2", plot=PLOT))


def make_formula(source):
    return Formula(source, source)


def make_erratum_claim(display, kind, why, follows=None, result=REFUTED, **more):
    forms = make_formula("2"), make_formula("3"), make_formula(r"y = \boxed{2}"), make_formula(r"y = \boxed{3}")
    erratum_record = ErratumRecord(display, kind, why, follows, *forms, result)
    return ClaimRecord(display, 5, make_formula("y = 2"), result, errata=(erratum_record,), correction=PROVED, **more)


def make_script(label, title, *claims, **more):
    exercise = ExerciseRecord(label, title, claims=claims, **more)
    return ScriptRecord("book", f"/home/someone/ex_{label}.py", "# the script\n", (exercise,))


LONG = make_formula("y = " + " + ".join(rf"\frac{{a_{{{i}}}}}{{b}}" for i in range(40)))
WIDE_FRACTION = make_formula(rf"\frac{{{LONG.latex}}}{{2}}")
SOURCES = {"book": {"title": "A Book", "author": "An Author", "note": "Read from version 1.2."}}
AUDIT = [
    make_script(
        "1.1",
        "Sums",
        ClaimRecord(1, 3, LONG, PROVED),
        ClaimRecord(2, 4, make_formula("a = a"), NUMERIC, special_case="K = 3"),
    ),
    make_script(
        "1.2",
        "Slips",
        make_erratum_claim(1, "step", "A factor is lost."),
        ClaimRecord(2, 6, make_formula("b = b"), PROVED),
    ),
    make_script(
        "1.10", "Gradients", make_erratum_claim(2, "result", "The sign is wrong.", textbook=("The noise is white.",))
    ),
    make_script("2.1", "Heirs", make_erratum_claim(1, "result", "It goes on from there.", follows="1.10#2")),
    make_script("2.2", "Nothing", blank="The page is empty here."),
    make_script("2.3", "Open", make_erratum_claim(1, "result", "A false alarm.", result=PROVED)),
    make_script("own", "Mine", ClaimRecord(None, 1, make_formula("1 = 2"), REFUTED, repair=make_formula("7 = 7"))),
    ScriptRecord(
        "book", "/home/someone/broken.py", "x =\n", failures=(Diagnostic(Location("broken.py", 1), "invalid syntax"),)
    ),
]


@pytest.fixture(scope="module")
def markup_records():
    found = Result(Verdict.REFUTED, counterexample=Counterexample(((MARKUP, MARKUP),), MARKUP, "1", MARKUP))
    claim = replace(make_erratum_claim(1, "result", MARKUP, MARKUP, found), special_case=MARKUP, textbook=(MARKUP,))
    unreadable = ClaimRecord(MARKUP, 1, Formula(r"\nosuchcommand", MARKUP), Result(Verdict.UNDECIDED, reason=MARKUP))
    remarks = (RemarkRecord(1, 1, "notation", MARKUP),)
    record = make_script(MARKUP, MARKUP, claim, unreadable, remarks=remarks, premises=(Formula(r"\text{<b>}", MARKUP),))
    record = replace(record, source=MARKUP, text=MARKUP, failures=(Diagnostic(Location("a.py", 1), MARKUP),))
    return [record], {MARKUP: dict.fromkeys(("title", "author", "note"), MARKUP)}


def test_the_report_shows_all_that_limits_a_verdict():
    page = html.render_html(AUDIT, SOURCES)
    shown = ("K = 3", "The noise is white.", "The page is empty here.", "invalid syntax", "Read from version 1.2.")
    assert [words for words in (*shown, "cancel the factor", "24 points", "<mn>7</mn>") if words not in page] == []
    assert 'It follows from <a href="#book-1.10_e2">1.10, display 2</a>' in page
    assert "1 in a result, 1 in a step; 1 more inherited" in page


def test_errata_come_gravest_first_and_only_if_confirmed():
    for listed in (
        html.render_html(AUDIT, SOURCES).partition('id="exercises"')[0],
        markdown.render_errata(AUDIT, SOURCES),
    ):
        assert listed.index("The sign is wrong.") < listed.index("It goes on") < listed.index("A factor is lost.")
        assert "A false alarm." not in listed


def test_links_have_unique_targets():
    page = html.render_html([*AUDIT, AUDIT[1]], SOURCES)
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r' (?:href|src)="#?([^"]+)"', page)) <= {*anchors, "data:,"}


def test_an_empty_run_renders():
    assert "0 exercises" in html.render_html([], {})
    assert markdown.render_errata([], {}).startswith("# Errata")


def test_the_errata_list_has_no_paths_and_says_what_is_open():
    listed = markdown.render_errata(AUDIT, SOURCES)
    assert "someone" not in listed
    assert "Read from version 1.2." in listed
    assert "```math\ny = \\boxed{2}\n```" in listed
    assert "[1.10, display 2](#book-1.10_e2)" in listed.partition("Inherited from")[2]
    assert "2.3, display 1: erratum not confirmed" in listed
    assert "`broken.py` could not be checked." in listed


def test_text_stays_text_in_markdown(markup_records):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
    listed = markdown.render_errata(*markup_records)
    page = reader.render(listed)
    assert page.count(str(escape(MARKUP))) == listed.count("alert(1)") > 10
    assert not re.search('<script|<em>|<table|class="math', page)


@pytest.mark.parametrize("note", ["# Heading", "- item", "1. item", "> quote", "---", "    code"])
def test_a_note_is_a_paragraph(note):
    page = MarkdownIt().render(markdown.render_errata(AUDIT[:1], {"book": {"note": note}}))
    assert f"<p>{escape(note.strip())}</p>" in page


def test_a_notebook_shows_exercises_and_results():
    assert "<menclose" in notebook.render_fragment(AUDIT[1].exercises[0])
    assert "<mtable" in REFUTED._repr_html_()
    assert "cancel the factor" in PROVED._repr_html_()


@pytest.mark.parametrize("template", ["{}", r"\left({}\right)^{{2}}", r"\mathbb{{E}}\left[\boxed{{{}}}\right]"])
def test_a_wide_formula_breaks_inside_brackets_and_keeps_its_terms(template):
    markup = mathml.typeset_formula(make_formula(template.format(LONG.latex)))
    assert markup.count("<math>") > 5
    assert markup.count("<mfrac>") == 40


def test_a_short_formula_and_a_fraction_do_not_break():
    assert mathml.typeset_formula(make_formula(r"\left(a + b\right) \left(c + d\right)")).count("<math>") == 1
    assert mathml.typeset_formula(WIDE_FRACTION).count("<math>") == 1


def test_a_step_drops_its_left_side_only_where_that_repeats_the_row_before():
    repeated, rest = mathml.split_repeated_side(make_formula("b + c = d"), make_formula("a = b + c"))
    assert (repeated.latex.strip(), rest.latex) == ("b + c", "{}= d")
    assert mathml.split_repeated_side(make_formula("c = d"), make_formula("a = b + c")) == (None, make_formula("c = d"))


def test_refuted_claims_count_as_errors():
    page = html.render_html([AUDIT[6], AUDIT[6]], SOURCES)
    assert "<b>2 errors</b>" in page and "2 refuted claims without an erratum" in page


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        ("-1.5e-07", r"-1.5 \times 10^{-7}"),
        ("[1, 1/2]", r"(1,\ 1/2)"),
        ("-oo", r"-\infty"),
        ("[[2]]", "2"),
        ("exp(t)", None),
        ("true", None),
    ],
)
def test_values(recorded, expected):
    assert getattr(values.parse_value_formula(recorded), "latex", None) == expected


def test_a_plot_breaks_its_line_where_a_side_is_undefined():
    assert plots.draw_plot(PLOT).lhs.count("M") == 2
    assert plots.draw_plot(replace(PLOT, lhs=(None,) * 4, rhs=(float("inf"),) * 4)) is None


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    pages, page_errors = [], []

    def open_page(scripts=AUDIT, sources=SOURCES, **options):
        file = tmp_path / "audit.html"
        file.write_text(html.render_html(scripts, sources), encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("pageerror", lambda error: page_errors.append(error))
        page.on("console", lambda message: page_errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert page_errors == []


def get_visible_labels(page):
    return [article.get_attribute("data-label") for article in page.locator("article:visible").all()]


@pytest.mark.slow
def test_filters_search_and_keys(open_report):
    page = open_report()
    page.click("button[value=proved]")
    assert get_visible_labels(page) == ["1.1", "1.2"]
    assert page.locator("[data-verdict=numeric]:visible, .listed:visible").count() == 0
    page.click(".map a[href='#book-2.2']")
    assert len(get_visible_labels(page)) == 7
    page.click("button[value='wrong result']")
    assert get_visible_labels(page) == ["1.10", "2.1"]
    page.keyboard.press("Escape")
    page.keyboard.type("/noise WHITE")
    assert get_visible_labels(page) == ["1.10"]
    page.fill("#search", "1.1")
    assert get_visible_labels(page) == ["1.1"]
    for key in ("Enter", "Escape", "j", "j", "k"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "book-1.2"
    page.keyboard.press("n")
    assert page.evaluate("document.activeElement.id") == "book-1.2_e1"


@pytest.mark.slow
def test_it_reads_without_javascript(open_report):
    page = open_report(java_script_enabled=False)
    assert len(get_visible_labels(page)) == 7
    assert not page.is_visible("#search")
    page.click("[id='book-1.1'] .script summary")
    assert "# the script" in page.inner_text("[id='book-1.1']")


@pytest.mark.slow
def test_it_fits_a_dark_phone_and_uses_its_own_font(open_report):
    page = open_report(viewport={"width": 360, "height": 4000}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("[id='book-1.1'] .formula").first.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"]
    colour = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(colour) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(colour) == "rgb(255, 255, 255)"


@pytest.mark.slow
def test_a_wide_formula_is_shrunk_to_fit_the_paper(open_report):
    wide = WIDE_FRACTION
    page = open_report(
        [make_script("1.1", "Wide", ClaimRecord(1, 1, wide, PROVED))], viewport={"width": 718, "height": 900}
    )
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate("document.querySelector('math').getBoundingClientRect().right") <= 718


@pytest.mark.slow
def test_a_wide_correction_wraps_on_a_phone(open_report):
    wide = make_formula(rf"\left({LONG.latex} + \boxed{{2}}\right)")
    page = open_report(
        [make_script("1.1", "Wide", ClaimRecord(1, 1, wide, PROVED))], viewport={"width": 360, "height": 2000}
    )
    assert page.locator(".formula").first.evaluate("box => box.scrollWidth <= box.clientWidth && !box.scrollLeft")


@pytest.mark.slow
def test_printing_restores_the_proofs(open_report):
    page = open_report()
    page.click("[id='book-1.1'] details.how summary")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details.how:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("details.how[open]").count() == 1


@pytest.mark.slow
def test_a_reload_keeps_the_filter_and_the_exercise(open_report):
    page = open_report([make_script(f"1.{n}", "", ClaimRecord(1, 1, LONG, PROVED)) for n in range(60)] + AUDIT[4:5])
    page.click("button[value=right]")
    page.click(".map a[href='#book-1.40']")
    page.reload()
    page.wait_for_function("() => Math.abs(document.getElementById('book-1.40').getBoundingClientRect().top - 55) < 9")
    assert page.inner_text("#shown") == "60 of 61 shown"


@pytest.mark.slow
def test_a_filtered_step_shows_its_left_side(open_report):
    first = ClaimRecord(1, 1, make_formula("a = b"), PROVED, step=1)
    second = ClaimRecord(1, 2, make_formula("b = c"), NUMERIC, step=2)
    page = open_report([make_script("1.1", "Chain", first, second), make_script("6", "No exercises", blank="Empty.")])
    assert not page.is_visible(".repeated")
    page.click("button[value=numeric]")
    assert page.is_visible(".repeated")
    assert page.inner_text("#shown") == "1 of 1 shown"


@pytest.mark.slow
def test_search_finds_labels_and_locations(open_report):
    page = open_report()
    for query in ("Exercise 1.2", "ex. 1.2", "1.2#2", "1.2, display 1", "ex_1.2.py:6"):
        page.fill("#search", query)
        assert get_visible_labels(page) == ["1.2"], query


@pytest.mark.slow
def test_text_stays_text_in_the_browser(open_report, markup_records):
    page = open_report(*markup_records)
    assert page.locator("script").count() == 1
    assert page.locator("math b").count() == 0
    for selector in ("h1", "h4", ".why", ".remark", ".caveat", ".message", "code.plain", "pre[tabindex]"):
        assert MARKUP in page.locator(selector).first.text_content()
