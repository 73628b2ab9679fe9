"""The imaginary error function has only a spec, a value and a derivative. The rules follow from those."""

import pytest
import sympy as sp

from checker import symbolic, verify
from checker.engine import reduce_claim

x = sp.Symbol("x", real=True)
p = sp.Symbol("p", positive=True)
DERIVATIVE = sp.Derivative(sp.erfi(x), x)
KERNEL = sp.exp(x**2) / sp.sqrt(sp.pi)


@pytest.mark.parametrize(
    ("claim", "near_miss"),
    [
        (sp.Eq(DERIVATIVE, 2 * KERNEL), sp.Eq(DERIVATIVE, KERNEL)),
        (sp.Eq(sp.erfi(-x, evaluate=False), -sp.erfi(x), evaluate=False), sp.Eq(sp.erfi(-x), sp.erfi(x))),
        (sp.Gt(sp.erfi(p), 0, evaluate=False), sp.Gt(sp.erfi(x), 0, evaluate=False)),
    ],
    ids=["derivative", "parity", "sign"],
)
def test_erfi_claim_is_proved_and_near_miss_is_refuted(claim, near_miss):
    assert verify(claim).verdict == "proved"
    assert verify(near_miss).verdict == "refuted"
    assert symbolic.prove(reduce_claim(near_miss, ())[0].claim) is None
