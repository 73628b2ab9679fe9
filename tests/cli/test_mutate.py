import pytest


@pytest.mark.slow
def test_a_real_claim_kills_its_mutants_and_an_empty_one_is_named(project):
    project.script("real.py", "ex.equal(d(x**3 - x, x), 3 * x**2 - 1)", "ex.equal(x, x + 1)")
    report = project.report("mutate", "real.py")
    sound, false = report["claims"]
    assert (report["exit_code"], sound["killed"], sound["survivors"], false["holds"]) == (0, 10, [], False)

    project.script("empty.py", "ex.equal(x**2, x**2)", "ex.holds((x < x**2 + 1) & (x > x - 1))")
    done = project.check("mutate", "empty.py")
    assert done.returncode == 1 and "both sides are the same as written  empty.py:4" in done.stdout


@pytest.mark.slow
def test_survivors_are_listed(project):
    project.script("derivations/a.py", "ex.equal(x * x, x**2, given=[x.eq(0)])")
    (claim,) = project.report("mutate", "chapter", "1")["claims"]
    assert "double `x^2`" in [survivor["edit"] for survivor in claim["survivors"]]


@pytest.mark.slow
def test_a_factor_is_no_mutant_of_a_proportionality(project):
    project.script("a.py", "ex.proportional(5 * x**3, x**3, of=x)")
    (claim,) = project.report("mutate", "a.py")["claims"]
    assert claim["killed"] > 0 and not claim["survivors"]


def test_a_claim_that_no_mutant_can_break_fails():
    from checker.audit.mutation_records import MutatedClaim, Survivor

    survivors = (Survivor("double `x`", "0 = 2*x", "proved"),)
    assert MutatedClaim(1, None, 1, "0 = x", True, survivors=survivors).failure_reason == "survives all its mutants"
    assert not MutatedClaim(1, None, 1, "0 = x", True, killed=1, survivors=survivors).failure_reason
