from checker import (
    Bernoulli,
    Derivation,
    Joint,
    bit,
    bits,
    cases,
    delta,
    erratum,
    group,
    index,
    indicator,
    labels,
    let,
    log,
    notation,
    positives,
    size,
    total,
    unit,
)

x, y, t1, t2 = bit("x"), bit("y"), unit("theta_1"), unit("theta_2")
p = Joint(x, y, mass=Bernoulli(t1)(x) * cases((t2, x.eq(y)), (1 - t2, True)))

ex = Derivation("5.8", "MLE and model selection for a 2d discrete distribution")
ex.premise("x is 1 with probability θ₁, and y equals x with probability θ₂.")

ex.equal(p(x.eq(0), y.eq(0)), (1 - t1) * t2, at=1)
ex.equal(p(x.eq(0), y.eq(1)), (1 - t1) * (1 - t2), at=1)
ex.equal(p(x.eq(1), y.eq(0)), t1 * (1 - t2), at=1)
ex.equal(p(x.eq(1), y.eq(1)), t1 * t2, at=1)
same = indicator(x.eq(y))
ex.equal(p(x, y), t1**x * (1 - t1) ** (1 - x) * t2**same * (1 - t2) ** (1 - same), at=2)
ex.premise("The definition of the maximum likelihood estimate.", at=3)

N = size("N")
n, xs, ys = index("n", N), bits("x", N), bits("y", N)
agree = indicator(xs[n].eq(ys[n]))
ones_seen, agreements = let("N_x", n.sum(xs[n])), let("N_same", n.sum(agree))
# The sum of display 3 depends on the data through these two counts alone.
ex.equal(
    n.sum(log(Bernoulli(t1)(xs[n]) * Bernoulli(t2)(agree))),
    log(t1**ones_seen * (1 - t1) ** (N - ones_seen) * t2**agreements * (1 - t2) ** (N - agreements)),
    at=3,
)
Nx, Ns = size("N_x"), size("N_same")
log_likelihood = log(t1**Nx * (1 - t1) ** (N - Nx) * t2**Ns * (1 - t2) ** (N - Ns))
slip = erratum(
    printed=(1 - t1) / (1 - t2),
    correct=(1 - t1) * (1 - t2),
    why="Each observation contributes both factors, so they multiply. As printed, the objective has no maximum.",
)
objective = N * log(slip) + Nx * log(t1 / (1 - t1)) + Ns * log(t2 / (1 - t2))
ex.same_optimum(
    log_likelihood,
    objective,
    solution={t1: Nx / N, t2: Ns / N},
    given=[Nx < N, Ns < N],
    printed=notation(r"\theta_{\mathrm{ML}} = \arg\max_{\theta} \left(#1\right)", group)(objective),
    checked_as="The printed objective must have the same maximum as the log-likelihood.",
    at=4,
)

ex.premise("The definition of the model with one parameter for each cell.", at=5)
a, b = index("a", 2), index("b", 2)
xs, ys, theta = labels("x", N, of=2), labels("y", N, of=2), positives("theta", 2, 2)
cell = let("N", n.sum(delta(xs[n], a) * delta(ys[n], b)), a, b)
ex.equal(n.sum(log(theta[xs[n], ys[n]])), total(cell * log(theta[a, b]), a, b), at=6)
