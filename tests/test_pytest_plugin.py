import pytest


@pytest.fixture
def pytest_in(project):
    project.script(
        "derivations/book/a.py",
        "ex.equal(x + x, 2 * x, at=1)",
        "ex.equal(x + x, erratum(printed=3, correct=2, why='Two.') * x, at=2)",
        "ex.equal(x + x, erratum(printed=2, correct=2, why='No error at all.') * x, at=3)",
        "ex.equal(x + x, 5 * x, at=3)",
        label="4.9",
    )
    return lambda *arguments: project.python("-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments).stdout


@pytest.mark.slow
def test_an_item_for_each_claim_also_across_workers(pytest_in):
    output = pytest_in("derivations", "-n", "2")
    assert "2 failed, 1 passed, 1 xfailed" in output
    assert "a.py:6: an erratum's printed form is not refuted" in output and "counterexample" in output


@pytest.mark.slow
def test_keywords_strictness_and_a_file_that_is_named(pytest_in):
    assert "1 failed, 3 deselected" in pytest_in("derivations/book/a.py", "-k", "4.9-2", "--checker-strict")


@pytest.mark.slow
def test_a_broken_script_is_a_collection_error(project, pytest_in):
    project.script("derivations/b.py", "import sys; sys.exit(0)")
    assert "b.py:4: error: The script called sys.exit(0)" in pytest_in()


@pytest.mark.slow
def test_other_projects_load_nothing_but_the_hook(project):
    project.write("derivations/other.py", "raise RuntimeError")
    project.write(
        "test_own.py",
        """
        import sys

        def test_modules():
            loaded = {name for name in sys.modules if name.startswith(("checker", "sympy", "flint"))}
            assert loaded == {"checker", "checker.pytest_plugin"}
        """,
    )
    assert project.python("-m", "pytest", "-p", "no:hypothesispytest").returncode == 0


@pytest.mark.slow
def test_unrelated_files_are_not_executed_and_the_setting_is_honoured(project):
    project.write("pyproject.toml", "[tool.checker]\nderivations = 'maths'")
    project.write("tools/deploy.py", "# A spell checker for each Derivation\nraise RuntimeError")
    project.script("maths/a.py", "ex.equal(x + x, 3 * x)")
    for arguments in ([], ["."]):
        output = project.python("-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments).stdout
        assert output.splitlines()[-1].startswith("1 failed in")


@pytest.mark.slow
def test_last_failed_repeats_every_failure(pytest_in):
    assert "2 failed" in pytest_in("derivations")
    assert pytest_in("derivations", "--lf").splitlines()[-1].startswith("2 failed in")
