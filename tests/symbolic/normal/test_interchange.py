import pytest

from checker import KL, Joint, Outcomes, bit, index, log, outcome, real, sqrt, total

x, y, z, w = map(outcome, "xyzw")
p, q = Joint(x, y, z), Joint(x, y, z, name="q")
big = Joint(x, y, z, w)
chain = Joint(x, y, z, parents={y: [x], z: [y]})
apart = Joint(x, y, parents={})
u, v = bit("u"), index("v", 3)
small = Joint(u, v)
E = Outcomes()
X, Y, Z = map(E.variable, "XYZ")
a, b = real("a"), real("b")

ROWS = {
    "a table sums to one": (total(p(x, y), x, y), 1, 2),
    "a conditional sums to one": (x.sum(p(x | y)), 1, y.sum(p(x | y))),
    "the sum rule": (y.sum(p(x | y) * p(y)), p(x), p(y)),
    "Bayes' rule": (p(x | y, z), p(y | x, z) * p(x | z) / x.sum(p(y | x, z) * p(x | z)), p(y | x, z) * p(x) / p(y | z)),
    "four variables": (total(big(x | y, z, w) * big(z, w | y), z, w), big(x | y), big(x)),
    "the chain rule of entropy": (p.H(x, y), p.H(x) + p.H(y | x), p.H(x) + p.H(y)),
    "conditional entropies": (
        big.H(x, y | z, w),
        big.H(x | z, w) + big.H(y | x, z, w),
        big.H(x | z) + big.H(y | x, z, w),
    ),
    "mutual information": (p.I(x, y), p.H(x) - p.H(x | y), p.H(x) - p.H(y | x)),
    "information as a divergence": (p.I(x, y), KL(p(x, y), p(x) * p(y), x, y), KL(p(x) * p(y), p(x, y), x, y)),
    "the chain rule of divergences": (
        KL(p(x, y), q(x, y), x, y),
        KL(p(x), q(x), x) + x.sum(p(x) * KL(p(y | x), q(y | x), y)),
        KL(p(x), q(x), x) + KL(p(y), q(y), y),
    ),
    "the evidence bound": (
        log(p(x)),
        z.sum(q(z) * log(p(x, z) / q(z))) + KL(q(z), p(z | x), z),
        z.sum(q(z) * log(p(x, z) / q(z))),
    ),
    "a Markov chain": (chain(z | x, y), chain(z | y), chain(z | x)),
    "a chain backwards": (chain(x | y, z), chain(x | y), chain(x | z)),
    "a chain's entropy": (
        chain.H(x, y, z),
        chain.H(x) + chain.H(y | x) + chain.H(z | y),
        chain.H(x) + chain.H(y | x) + chain.H(z | x),
    ),
    "independence": (apart.I(x, y), 0, apart.H(x)),
    "independence as a premise": (
        p(x | y, z),
        p(x | z),
        p(x),
        x.all(y.all(z.all(p(x, y | z).eq(p(x | z) * p(y | z))))),
    ),
    "a small table": (small(u.eq(0)), 1 - small(u.eq(1)), small(u.eq(1))),
    "a small table's entropy": (small.H(u, v), small.H(v) + small.H(u | v), small.H(v) + small.H(u)),
    "a small table at any index": (small(u | v), small(v | u) * small(u) / small(v), small(v | u)),
    "the variance of a sum": (
        E.var(a * X + Y + b),
        a**2 * E.var(X) + E.var(Y) + 2 * a * E.cov(X, Y),
        a**2 * E.var(X) + E.var(Y),
    ),
    "a correlation": (E.cov(X, a * X + b) / sqrt(E.var(X) * E.var(a * X + b)), a / abs(a), 1),
    "a covariance": (E.cov(X + Z, Y), E(X * Y) - E(X) * E(Y) + E.cov(Z, Y), E(X * Y) + E.cov(Z, Y)),
    "total expectation": (y.sum(p(y) * x.sum(x * p(x | y))), p.E(x), p.E(y)),
    "total variance": (
        p.E.var(x),
        y.sum(p(y) * x.sum(p(x | y) * (x - x.sum(x * p(x | y))) ** 2))
        + y.sum(p(y) * (x.sum(x * p(x | y)) - p.E(x)) ** 2),
        y.sum(p(y) * (x.sum(x * p(x | y)) - p.E(x)) ** 2),
    ),
    "complementary events": (E.P(X > a), 1 - E.P(X <= a), 1 - E.P(X < a)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_rule_and_near_miss(name, assert_proves_only_expected):
    assert_proves_only_expected(ROWS[name])
