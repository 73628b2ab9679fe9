from functools import cache

import pytest

from checker import Verdict, engine, symbolic, verify

from .traps import TRAPS


@cache
def verify_trap(name):
    return verify(*TRAPS[name][:2])


@pytest.mark.slow
@pytest.mark.parametrize("name", TRAPS)
def test_no_verdict_is_wrong(name):
    assert "a bug" not in verify_trap(name).reason
    assert verify_trap(name).verdict == Verdict.UNDECIDED or verify_trap(name).verdict.holds == TRAPS[name][2]


@pytest.mark.parametrize("name", [name for name, (_, _, holds) in TRAPS.items() if not holds])
def test_the_prover_alone_declines_what_is_false(name):
    (obligation,) = engine.reduce_claim(*TRAPS[name][:2])
    assert symbolic.prove(obligation.claim, max_steps=10_000) is None


@pytest.mark.slow
def test_nearly_all_are_decided():
    undecided = [name for name in TRAPS if verify_trap(name).verdict == Verdict.UNDECIDED]
    assert len(undecided) <= 0.05 * len(TRAPS), undecided
