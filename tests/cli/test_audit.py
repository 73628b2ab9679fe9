import json
from xml.etree import ElementTree

import pytest

from checker.cli import main

TRUE = "ex.equal(d(x**3, x), 3 * x**2, at=1)"
FALSE = "ex.equal((x + 1)**2, x**2 - 2 * x + 1, at=3)"
MARKUP = "<script>alert(1)</script> ]]> %0A [bold]loud[/bold] \x1b[31m"


def format_erratum(why="The power rule."):
    return f"ex.equal(d(x**3, x), erratum(printed=2, correct=3, why={why!r}, kind='step') * x**2, at=2)"


def get_labels(report):
    return [exercise["exercise"] for exercise in report["exercises"]]


@pytest.mark.slow
def test_a_broken_run_keeps_the_errata_list(project):
    project.script("derivations/a.py", "ex.equal(x + x, erratum(printed=3, correct=2, why='A \\x1b[0m slip.') * x)")
    assert project.check("all", "--errata", "errata.md").returncode == 0
    before = (project.directory / "errata.md").read_text(encoding="utf-8")
    assert "slip" in before and "\x1b" not in before
    project.write("derivations/a.py", "x(")
    done = project.check("all", "--errata", "errata.md")
    assert done.returncode == 2 and "is not replaced" in done.stderr
    assert (project.directory / "errata.md").read_text(encoding="utf-8") == before


@pytest.mark.slow
def test_a_wrong_page_in_the_terminal_and_in_json(project):
    project.script(
        "derivations/book/ch03/a.py", TRUE, format_erratum(), FALSE, "ex.premise('A given.', at=4)", label="3.6"
    )
    project.write("derivations/book/source.toml", 'title = "A Book"\nauthor = "An Author"')
    done = project.check("chapter", "3", "--json", "out/report.json")
    assert done.returncode == 1 and "\x1b" not in done.stdout and not done.stderr
    for text in ("from derivations/", "A Book, by An Author", "3.6#2  wrong step", "The power rule.", "a.py:6"):
        assert text in done.stdout
    report = json.loads((project.directory / "out/report.json").read_text(encoding="utf-8"))
    right, marked, wrong = report["claims"]
    where = {"source": "book", "exercise": "3.6", "file": "derivations/book/ch03/a.py"}
    assert right.items() >= (where | {"display": 1, "line": 4, "verdict": "proved", "erratum": None}).items()
    assert marked["verdict"] == "refuted"
    assert marked["erratum"].items() >= {"kind": "step", "why": "The power rule.", "correction": "proved"}.items()
    assert wrong["counterexample"]["point"].keys() == {"x"} and wrong["repair"].endswith("x^2 + 2*x + 1")
    assert report["remarks"] == [where | {"display": 4, "line": 7, "kind": "premise", "why": "A given."}]
    verbose = project.check("-v", "exercise", "3.6").stdout
    assert "3.6#1  proved  line 4" in verbose and "3.6#1" not in done.stdout


@pytest.mark.slow
def test_selection_goes_by_labels_and_loads_no_other_chapter(project):
    project.script("derivations/book/ch04/misnamed.py", "1 / 0", label="40.1")
    project.script("derivations/book/z.py", TRUE, label="4.9")
    project.script("derivations/book/a.py", TRUE, label="4.10")
    project.script("derivations/notes/filter.py", TRUE, label="kalman.gain")
    project.script("derivations/notes/many.py", TRUE, "for n in (4, 5): Derivation(f'{n}.20').blank()", label="x y")
    assert get_labels(project.report("chapter", "4")) == ["4.9", "4.10", "4.20"]
    assert get_labels(project.report("--source", "book", "chapter", "4")) == ["4.9", "4.10"]
    assert get_labels(project.report("chapter", "kalman")) == ["kalman.gain"]
    assert get_labels(project.report("exercise", "x y", "4.9")) == ["4.9", "x y"]
    blank = project.check("chapter", "5")
    assert blank.returncode == 0 and "No formula is printed" in blank.stdout
    unknown = project.check("chapter", "7", "--source", "book")
    assert unknown.returncode == 2 and "no chapter `7`. Choose from 4, 40." in unknown.stderr


@pytest.mark.slow
def test_script_imports_sibling_modules(project):
    project.write("model.py", "k = 2")
    project.write("_make.py", "from checker import Derivation\ndef make(): return Derivation('made')")
    project.script("a.py", TRUE)
    project.script("b.py", "import a, model, _make", "ex.equal(x + x, model.k * x)", "_make.make().blank()", label="2")
    report = project.report(".")
    assert (get_labels(report), report["exit_code"]) == (["1.1", "2", "made"], 0)


@pytest.mark.slow
def test_a_script_as_windows_saves_it(project):
    path = project.script("é x.py", TRUE, title="Théorème")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_text(encoding="utf-8").replace("\n", "\r\n").encode())
    report = project.report("é x.py")
    assert (report["exercises"][0]["title"], report["claims"][0]["line"]) == ("Théorème", 4)
    path.write_bytes(path.read_text(encoding="utf-8-sig").encode("utf-16"))
    assert "UTF-8" in project.report("é x.py")["failures"][0]["message"]


@pytest.mark.slow
def test_markup_stays_text_in_every_format(project, monkeypatch):
    project.script("a,b.py", format_erratum(MARKUP), title=MARKUP)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.directory / "summary.md"))
    shown = MARKUP.replace("\x1b", "\\x1b")
    done = project.check("a,b.py", "--strict", "--junit", "junit.xml", "--html", "a.html", "--errata", "errata.md")
    assert done.returncode == 1 and shown in done.stdout and "\x1b" not in done.stdout
    (annotation,) = (line for line in done.stdout.splitlines() if line.startswith("::"))
    assert annotation.startswith("::error file=a%2Cb.py,line=4,title=1.1#2::") and "%250A" in annotation
    assert shown in ElementTree.parse(project.directory / "junit.xml").find(".//failure").text
    for page in ("summary.md", "a.html", "errata.md"):
        assert "<script>alert(1)</script>" not in (project.directory / page).read_text(encoding="utf-8")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "[bold]loud[/bold]" in project.check("a,b.py", "--no-github").stdout


@pytest.mark.slow
def test_a_report_that_cannot_be_written_keeps_the_verdicts(project):
    project.script("a.py", TRUE)
    done = project.check("a.py", "--json", "a.py/report.json")
    assert done.returncode == 2 and "cannot be written" in done.stderr and "1 proved" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ("chaptr 4", "", "no file, directory or command `chaptr`"),
        ("pyproject.toml", "", "not a Python script"),
        ("empty", "", "Nothing to check"),
        ("all --jobs 0", "", "--jobs must be a whole number above 0"),
        ("all --timeout nan", "", "--timeout must be"),
        ("all --source other", "", "The sources are derivations"),
        ("exercise 1.2", "", "Choose from 1.1"),
        ("all", "[tool.checker]\nstrikt = true", "no setting `strikt`"),
        ("all", "[tool.checker]\nstrict = 'no'", "must be true or false"),
        ("all", "[tool.checker]\nderivations = 'gone'", "does not exist"),
        ("all", "[tool.checker", "line 1"),
        ("new a", "", "exists already"),
        ("new _a", "", "no name for a script"),
        ("mutate chapter", "", "Say which chapter"),
        ("coverage gone.md", "", "gone.md"),
    ],
)
def test_usage_errors_say_what_to_do(project, monkeypatch, capsys, arguments, settings, message):
    project.script("derivations/a.py", TRUE)
    project.write("pyproject.toml", settings + "\n")
    (project.directory / "empty").mkdir()
    monkeypatch.chdir(project.directory)
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_forgotten_report_name_does_not_overwrite_a_script(project):
    script = project.script("a.py", TRUE)
    assert project.check("--json", "a.py", ".").returncode == 2
    assert TRUE in script.read_text()


@pytest.mark.slow
def test_settings_and_the_options_that_override_them(project):
    project.write("pyproject.toml", "[tool.checker]\nderivations = 'maths'\nstrict = true")
    project.script("maths/a.py", format_erratum())
    assert project.check("all").returncode == 1
    assert project.check("all", "--no-strict").returncode == 0


@pytest.mark.slow
def test_a_new_script_passes_under_the_command_and_under_python(project):
    assert project.check("new", "my loss").returncode == 0
    assert [claim["verdict"] for claim in project.report("exercise", "my loss")["claims"]] == ["proved", "proved"]
    done = project.python("derivations/my loss.py")
    assert done.returncode == 0 and "2 proved" in done.stdout


@pytest.mark.slow
def test_plain_python_exits_with_the_gates_code(project):
    project.script("wrong.py", FALSE)
    done = project.python("wrong.py")
    assert done.returncode == 1 and "counterexample" in done.stdout
    project.script("broken.py", TRUE, "1 / 0")
    done = project.python("broken.py")
    assert done.returncode != 0 and "Passed" not in done.stdout
