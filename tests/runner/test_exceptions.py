import pytest

MISTAKES = {
    "ex.equal(x == 2 * x)": "== and != compare in Python",
    "ex.equal(x.eq(x))": "takes both sides",
    "ex.equal(x < 1, x < 2)": "equivalent(a, b)",
    "ex.equals(x, x)": "Did you mean equal?",
    "ex.equal(x, x, 3)": "Options go by name",
    "ex.equal(x, log(x))": "from checker import log",
    "from checker import Sum": "come from sympy",
    "import sympy; sympy.Piecewise((1, x > 0))": "Use cases(",
    "from checker import *; ex.equal(vector('v', 2) ** 2, 0)": "hadamard(v, v)",
    "from checker import *; ex.equal(Normal(0, 1), x)": "for its density at x",
}


@pytest.mark.slow
def test_each_exception_is_reported_with_line_and_fix(project):
    for number, line in enumerate(MISTAKES):
        project.script(f"s{number}.py", line)
    failures = {failure["file"]: failure for failure in project.report(".")["failures"]}
    for number, remedy in enumerate(MISTAKES.values()):
        failure = failures[f"s{number}.py"]
        assert failure["line"] == 4 and remedy in failure["message"]
