from checker import Derivation, Max, Pareto, Uniform, index, indicator, integral, let, positive, positives, size

N, K, b, m, theta = size("N"), positive("K"), positive("b"), positive("m"), positive("theta")
mu = let("mu", Max(m, b))

ex = Derivation("3.9", "Bayesian analysis of the uniform distribution")

ex.premise("The data are uniform on [0, θ].")
ex.normalised(K * b**K * theta ** -(K + 1) * indicator(theta >= b), of=theta, at=1)

n, x = index("n", N), positives("x", N)
ex.equal(
    Pareto(K, b)(theta) * n.product(Uniform(0, theta)(x[n])),
    K * b**K * theta ** -(K + N + 1) * indicator(theta >= b) * indicator(theta >= let("m", n.max(x[n]))),
    at=2,
)

joint = let("p(theta, D)", Pareto(K, b)(theta) * theta**-N * indicator(theta >= m))
evidence = integral(joint, theta)
ex.equal(evidence, K * b**K / ((N + K) * Max(m, b) ** (N + K)), at=3)
ex.chain(
    joint / let("p(D)", evidence),
    (N + K) * mu ** (N + K) * indicator(theta >= mu) / theta ** (N + K + 1),
    Pareto(N + K, mu)(theta),
    at=4,
)
