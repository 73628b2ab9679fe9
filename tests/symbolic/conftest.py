import pytest

from checker import engine, symbolic, term
from checker.symbolic.inequalities import pruning


def _proof(left, right, *given):
    return symbolic.prove(engine.reduce_claim(term(left).eq(right), given)[0].claim)


@pytest.fixture
def disable_pruning(monkeypatch):
    """Make the inequality rules decline a false claim themselves, without the help of sample points."""
    return lambda: monkeypatch.setattr(pruning, "is_falsified", lambda difference, ctx: False)


@pytest.fixture
def proof():
    """The prover alone, with no evaluation to catch its bugs."""
    return _proof


@pytest.fixture
def assert_proves_only_expected():
    """A row is a term, its value, a near miss, and any premises."""

    def check(row):
        left, right, wrong, *given = row
        assert _proof(left, right, *given) is not None
        assert _proof(left, wrong, *given) is None

    return check
