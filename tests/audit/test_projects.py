import pytest

from checker.audit.projects import creates_derivation, find_script_directories, reject_gate_without_scripts
from checker.settings import UsageError, load_settings


def find_directories(project, monkeypatch, working_directory=".", **options):
    monkeypatch.chdir(project.directory / working_directory)
    directories = find_script_directories(load_settings(project.directory / working_directory), **options)
    return [directory.relative_to(project.directory).as_posix() for directory in directories]


def test_nested_directories_are_found_from_anywhere_in_the_project(project, monkeypatch):
    project.write(".git/HEAD", "")
    project.write("thesis/pyproject.toml", "[tool.checker]\nderivations = 'maths'")
    project.write("src/other/derivations/unrelated.py", "from spell.checker import Derivation")
    project.write("env/pyvenv.cfg", "")
    for name in ("paper/derivations/a.py", "thesis/maths/b.py", "env/lib/derivations/c.py", ".tox/derivations/d.py"):
        project.script(name)
    assert find_directories(project, monkeypatch) == ["paper/derivations", "thesis/maths"]
    assert find_directories(project, monkeypatch, "src") == ["paper/derivations", "thesis/maths"]
    project.script("derivations/e.py")
    assert find_directories(project, monkeypatch) == ["derivations"]
    assert find_directories(project, monkeypatch, recursive=True) == [
        "derivations",
        "paper/derivations",
        "thesis/maths",
    ]


@pytest.mark.parametrize("marker", [".git/HEAD", "pyproject.toml", "paper/derivations/a.py", "a.py"])
def test_bundled_audits_do_not_replace_a_gate(project, monkeypatch, marker):
    monkeypatch.chdir(project.directory)
    reject_gate_without_scripts()
    project.script(marker)
    with pytest.raises(UsageError, match="Nothing"):
        reject_gate_without_scripts()


@pytest.mark.slow
def test_false_script_in_a_nested_directory_fails_the_gate(project):
    project.write(".git/HEAD", "")
    project.script("paper/derivations/a.py", "ex.equal(x + x, 3 * x)")
    assert project.check("all").returncode == 1


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import checker\nfor n in 'ab':\n    checker.Derivation(n)", True),
        ("\ufefffrom checker import *\nex = Derivation('1'", True),
        ("from spell.checker import Derivation\nDerivation('1')", False),
        ("# a checker for each Derivation(...)", False),
        ("from checker import Derivation\ndef build():\n    return Derivation('1')", False),
    ],
)
def test_script_is_recognised_by_its_import_and_call(project, source, expected):
    assert creates_derivation(project.write("a.py", source)) == expected
