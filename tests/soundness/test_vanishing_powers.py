"""The normal form keeps u**-v as a reciprocal, although it is 0 at u = 0 for a negative v."""

import pytest

from checker import exp, indicator, integral, nonnegative, oo, positive, real, sign, symbolic, verify
from checker.engine import reduce_claim

u, v, w = nonnegative("u"), real("v"), real("w")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (lambda u: sign(u**-v).eq(1), lambda u: []),
        (lambda u: indicator((u**-v).eq(0)).eq(0), lambda u: []),
        (lambda u: w.eq(0), lambda u: [(u**-v * w).eq(0)]),
    ],
)
def test_the_base_must_not_be_zero(statement, given):
    def proved(base):
        return symbolic.prove(reduce_claim(statement(base), [v < 0, *given(base)])[0].claim) is not None

    assert proved(positive("u"))
    assert not proved(u)


@pytest.mark.parametrize("size", [1000, 40_000_000])
def test_an_integrand_that_underflows_at_every_node_is_not_taken_for_zero(size):
    claim = integral(w ** -exp(size), w, 1, oo).eq(1 / (exp(size) - 1))
    assert verify(claim, prove=False).verdict != "refuted"
