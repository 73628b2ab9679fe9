from checker import Derivation, Pareto, Uniform, frac, half, integral, let, positive

theta, x, m, median = positive("theta"), positive("x"), positive("m"), positive("median")

ex = Derivation("3.10", "Taxicab problem")
ex.premise("The numbers of the taxis are continuous and uniform on [0, θ].")

# With K = 0 and b = 0 the Pareto prior is proportional to 1/theta.
ex.posterior(1 / theta * Uniform(0, theta)(100), Pareto(1, 100), of=theta, at=1)
ex.maximum(Pareto(1, 100)(theta), {theta: 100}, at=2)

k = positive("k")
ex.equivalent(
    Pareto(k, m).cdf(median).eq(half),
    integral(k * m**k * x ** -(k + 1), x, m, median).eq(half),
    given=[median >= m],
    at=3,
)
ex.solves(Pareto(1, 100).cdf(median).eq(half), {median: 200}, at=4)


def predictive(new, seen):
    name = "p(x | m)" if new is x else "p(x = #1 | m = #2)"
    return let(name, integral(Uniform(0, theta)(new) * Pareto(1, seen)(theta), theta), new, seen)


ex.equal(predictive(x, m), m / (2 * x**2), given=[x > m], at=5)
ex.chain(predictive(x, m), m / (2 * m**2), 1 / (2 * m), given=[x < m], at=6)
ex.equal(predictive(50, 100), frac(1, 200), at=7)
ex.equal(predictive(100, 100), frac(1, 200), at=8)
ex.equal(predictive(150, 100), frac(1, 450), at=9)
