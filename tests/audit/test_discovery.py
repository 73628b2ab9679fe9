import pytest

from checker.audit.discovery import find_scripts, read_declared_labels
from checker.audit.labels import get_natural_sort_key
from checker.settings import Settings


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("from checker import (\n    Derivation,\n    d,\n)\nex = Derivation(\n    '4.9',\n    'Title',\n)", ["4.9"]),
        ('a = checker.Derivation(label="é")\nb = Derivation("2", "Two")', ["é", "2"]),
        ('Derivation("1"); Derivation("4." + n)', None),
        ('Derivation("1"); Derivation(f"4.{n}")', None),
        ('Derivation("1"); Derivation(title="T", label="2")', None),
        ('from checker import Derivation, Derivation as D\nDerivation("1"); D("2")', None),
        ('New = Derivation\nDerivation("1"); New("2")', None),
        ("from _model import ex", None),
    ],
)
def test_only_literal_labels_are_read_statically(project, text, labels):
    assert list(read_declared_labels(find_scripts([project.write("a.py", text)], Settings())).values()) == [labels]


def test_script_and_source_discovery(project):
    scripts = ["derivations/a.py", "derivations/book/ch01/b.py", "loose/c.py"]
    for name in (*scripts, "_m.py", "conftest.py", ".git/d.py", "_parts/e.py", "env/pyvenv.cfg", "env/f.py"):
        project.write(name, "")
    found = find_scripts([project.directory, project.directory / "loose/../loose/c.py"], Settings())
    assert [(script.path.name, script.source) for script in found] == [
        ("a.py", "derivations"),
        ("b.py", "book"),
        ("c.py", "loose"),
    ]


def test_labels_sort_in_natural_order():
    labels = ["2.1", "4.9", "4.9a", "4.10", "10.1", "A.1", "kalman", "²"]
    assert sorted(labels[4:] + labels[3::-1], key=get_natural_sort_key) == labels
