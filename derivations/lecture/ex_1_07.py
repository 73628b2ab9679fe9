from checker import (
    KL,
    Bernoulli,
    Derivation,
    Normal,
    bit,
    definite,
    density,
    det,
    e,
    entropy,
    frac,
    half,
    index,
    integral,
    log,
    pi,
    real,
    simplex,
    size,
    under,
    unit,
    vector,
)

ex = Derivation("1.7", "Entropy and Kullback-Leibler divergence")

ex.premise("The definition of the differential entropy.", at=1)
D = size("D")
x, mu, Sigma = vector("x", D), vector("mu", D), definite("Sigma", D)
ex.equal(entropy(Normal(mu, Sigma)(x), x), D / 2 * log(2 * pi * e) + half * log(det(Sigma)), at=0)

y, p, q = real("y"), density("p"), density("q")
ex.holds(entropy(p(y), y) <= half * log(2 * pi * e * under(p(y), y).var(y)), at=0, case="in one dimension")
ex.holds(integral(q(x) * log(q(x) / p(x)), x) >= 0, at=2)

t = bit("t")
a, b = unit("a"), unit("b")
first, second = Bernoulli(a)(t), Bernoulli(b)(t)
ex.exists(KL(first, second, t).ne(KL(second, first, t)), {a: frac(1, 2), b: frac(1, 4)}, at=0)
K = size("K")
k, Q, P = index("k", K), simplex("q", K), simplex("p", K)
ex.equivalent(KL(Q[k], P[k], k).eq(0), k.all(Q[k].eq(P[k])), at=0, case="for finite distributions")
