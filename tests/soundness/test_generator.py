from random import Random

import pytest

from checker import Verdict, symbolic, verify
from checker.engine import verify_on_common_domain
from checker.ir.results import Proof
from checker.numeric.evaluation import conditions

from .generator import instantiate_law
from .halves import check_seed
from .laws import LAWS
from .operands import Operands


@pytest.mark.slow
def test_nothing_false_is_proved_and_nothing_true_refuted():
    outcomes = [check_seed(seed) for seed in range(385)]
    assert [outcome.failure for outcome in outcomes if outcome.failure] == []
    true, false = ([outcome for outcome in outcomes if outcome.holds is holds] for holds in (True, False))
    assert sum(outcome.proved for outcome in true) > 0.7 * len(true)
    assert sum(outcome.refuted for outcome in false) > 0.6 * len(false)


@pytest.mark.slow
@pytest.mark.parametrize("kind", LAWS)
def test_law_labels_are_correct(kind):
    for law in LAWS[kind]:
        operands = Operands(Random(0), depth=0)
        true, *false = instantiate_law(law, operands)
        assert verify_on_common_domain(true, operands.given).verdict.holds, str(true)
        for statement in false:
            assert verify(statement, operands.given).verdict in (Verdict.REFUTED, Verdict.UNDECIDED), str(statement)


def test_a_prover_that_proves_everything_is_caught(monkeypatch):
    monkeypatch.setattr(symbolic, "prove", lambda *_: Proof("a stub"))
    assert any("proved by a stub" in check_seed(seed, "powers").failure for seed in range(1, 10))


def test_an_evaluation_that_refutes_everything_is_caught(monkeypatch):
    monkeypatch.setattr(symbolic, "prove", lambda *_: None)
    monkeypatch.setattr(conditions, "evaluate_comparison", lambda *_: (False, conditions.EXACT))
    assert any("true, but refuted" in check_seed(seed, "matrices").failure for seed in range(1, 10))
