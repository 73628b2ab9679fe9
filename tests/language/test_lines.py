import pytest


def lines(project):
    return [claim["line"] for claim in project.report("a.py")["claims"]]


@pytest.mark.slow
def test_each_step_of_a_chain_has_the_line_of_its_row(project):
    project.script("a.py", "ex.chain(", "    x + x,", "    2 * x,  # é", "", "    (x * 2),", "    at=1,", ")")
    assert lines(project) == [6, 8]


@pytest.mark.slow
def test_rows_that_are_not_listed_have_the_line_of_the_call(project):
    project.script("a.py", "rows = [x + x, 2 * x]", "ex.chain(", "    *rows,", "    x * 2,", ")")
    assert lines(project) == [5, 5]


@pytest.mark.slow
def test_a_claim_made_by_a_helper_has_a_line_of_the_script(project):
    project.write("_twice.py", "def twice(ex, x):\n    ex.chain(\n        x + x,\n        2 * x,\n    )\n")
    project.script("a.py", "from _twice import twice", "", "", "twice(ex, x)")
    assert lines(project) == [7]
