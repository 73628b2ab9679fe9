import pytest

from checker.engine import verify_on_common_domain
from checker.notes.lowering.records import Interpretation, LoweringError
from checker.notes.lowering.relations import lower_relation


@pytest.fixture
def lower_last_step(bind_steps):
    def lower(text, interpretation=None):
        step = bind_steps(text)[-1]
        left, right = step.left.tree, step.right.tree
        return lower_relation(left, step.sign, right, step.symbols, interpretation or Interpretation(), step.premises)

    return lower


@pytest.fixture
def decide(lower_last_step):
    """`holds`, `fails`, `open` or an error code for the last step as written, with no search."""

    def decide_step(text):
        try:
            usual = lower_last_step(text)
            readings = [usual, *(lower_last_step(text, alternative) for alternative in usual.alternatives)]
        except LoweringError as error:
            return str(error.code)
        can_refute = False
        for lowered in readings:
            verdict = verify_on_common_domain(lowered.statement, lowered.given, steps=150_000).verdict
            if verdict.holds:
                return "holds" if all(guess.can_confirm for guess in lowered.guesses) else "open"
            can_refute |= verdict.value == "refuted" and all(guess.can_refute for guess in lowered.guesses)
        return "fails" if can_refute else "open"

    return decide_step
