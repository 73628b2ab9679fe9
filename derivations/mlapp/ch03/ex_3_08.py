from checker import Derivation, Uniform, erratum, index, let, positive, reals, size

N = size("N")
n, x, a = index("n", N), reals("x", N), positive("a")
covered = n.all(abs(x[n]) <= a)

ex = Derivation("3.8", "MLE for the uniform distribution")
recalled = "The data are uniform on [-a, a]."

ex.equal(n.product(Uniform(-a, a)(x[n])), 0, given=[a < n.max(x[n])], at=0)
ex.equal(let("p(D | a)", n.product(Uniform(-a, a)(x[n]))), n.product(1 / (2 * a)), given=[covered], at=1)

largest = erratum(
    printed=n.max(x[n]),
    correct=n.max(abs(x[n])),
    why="The interval [-a, a] must cover the negative observations too, so the estimate is the largest absolute value.",
)
ex.maximum(
    n.product(1 / (2 * a)),
    {a: largest},
    given=[covered],
    at=2,
    textbook=recalled,
    printed=positive("a_hat").eq(largest),
)
