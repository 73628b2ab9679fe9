from checker.diagnostics import Diagnostic, Location, Status
from checker.report import github


def make_failures(number, detail=""):
    return [
        Diagnostic(Location("a.py", n), "refuted", Status.FAILED, "g", f"1.{n}", detail) for n in range(1, number + 1)
    ]


def test_past_ten_annotations_the_summary_holds_the_rest():
    cases = [*make_failures(25), Diagnostic(Location("b.py"), "died", group="g", name="b.py")]
    shown = list(github.format_annotations(cases))
    assert len(shown) == 10 and shown[0] == "::error file=b.py,title=b.py::died" and "17 more" in shown[-1]
    assert "| 1.25 | a.py\\:25 | refuted |" in github.render_job_summary(cases, [])


def test_the_summary_stays_under_the_size_that_is_accepted():
    page = github.render_job_summary(make_failures(300, "x" * 10_000), [])
    assert len(page.encode()) < 2**20 and "more are in the log" in page


def test_a_file_is_named_from_the_top_of_the_checkout(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    assert next(github.format_annotations(make_failures(1))).startswith("::error file=paper/a.py,line=1,")
