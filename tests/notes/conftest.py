import textwrap
from pathlib import Path

import pytest

from checker.notes.checking import check_file, check_formula
from checker.notes.documents import read_document
from checker.notes.frontend import bind_document


@pytest.fixture
def formula():
    """The record of the last sign of one line of LaTeX."""
    return lambda latex, *given: check_formula(Path("formula"), latex, given).displays[0].steps[-1]


@pytest.fixture
def record(tmp_path):
    def check(text, name="page.md", allowed=()):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return check_file(path, allowed)

    return check


@pytest.fixture
def steps(record):
    return lambda *given, **named: [step for display in record(*given, **named).displays for step in display.steps]


@pytest.fixture
def verdicts(steps):
    """The verdicts of a page in one string, with `holds` for both `proved` and `numeric`."""

    def check(*given, **named):
        found = (step.verdict for step in steps(*given, **named))
        return " ".join("holds" if verdict in ("proved", "numeric") else verdict for verdict in found)

    return check


@pytest.fixture
def bind_steps():
    """The bound steps of a Markdown document, or of one with another `name`."""

    def bind(text, name="page.md"):
        path = Path(name).resolve()
        blocks = read_document(path, buffers={path: textwrap.dedent(text).lstrip("\n")}).blocks
        return [step for section in bind_document(blocks) for display in section.displays for step in display.steps]

    return bind
