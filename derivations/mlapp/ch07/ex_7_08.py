from checker import (
    Derivation,
    Normal,
    at,
    corrected,
    d,
    definite,
    erratum,
    exp,
    group,
    half,
    index,
    integral,
    let,
    log,
    notation,
    positive,
    real,
    reals,
    size,
    stack,
    term,
)

w0, w1, w00, w01 = real("w_0"), real("w_1"), real("w_00"), real("w_01")

ex = Derivation("7.8", "Bayesian linear regression in 1d with known σ²")

ex.proportional(Normal(0, 1)(w1), exp(-half * w1**2), of=w1, at=1)


def kernel(P11, P22, P12, w01):
    return exp(-half * P11 * (w0 - w00) ** 2 - half * P22 * (w1 - w01) ** 2 - P12 * (w0 - w00) * (w1 - w01))


V0 = definite("V_0", 2)
ex.proportional(
    Normal(stack(w00, w01), V0)(stack(w0, w1)), kernel(V0.I[1, 1], V0.I[2, 2], V0.I[1, 2], w01), of=[w0, w1], at=2
)
flat = kernel(term(0), term(1), term(0), term(0))
ex.proportional(Normal(0, 1)(w1), flat, of=[w0, w1], at=3)

N = size("N")
n, x, y, s2 = index("n", N), reals("x", N), reals("y", N), positive("sigma^2")
joint = Normal(0, 1)(w1) * n.product(Normal(w0 + w1 * x[n], s2)(y[n]))
ex.premise("Bayes' rule for the model, with = read as proportional. Display 5 checks its exponent.", at=4)

ex.notation("y stands for yₙ.", at=[5, 6])
linear = -1 / s2 * n.sum(x[n] * (w0 - y[n]))
ex.equal(half * d(log(joint), w1, w1), -half - 1 / (2 * s2) * n.sum(x[n] ** 2), at=5)
ex.equal(at(d(log(joint), w1), w1, 0), linear, at=5)

# The offset w_0 is unknown too, so the posterior of the slope has it integrated out.
slope = let("p(w_1, D)", integral(joint, w0))
xbar, ybar = let("x_bar", n.sum(x[n]) / N), let("y_bar", n.sum(y[n]) / N)
spread = erratum(
    printed=n.sum(x[n] ** 2),
    correct=n.sum((x[n] - xbar) ** 2),
    why="This is the variance for a known offset w₀. Integrating out the unknown w₀ centres the inputs.",
)
variance = s2 / (s2 + spread)
ex.equal(let("sigma_post^2", -1 / d(log(slope), w1, w1)), variance, at=6)
offset = erratum(
    printed=w0,
    correct=ybar,
    why="A mean given only the data cannot depend on the unknown w₀. Integrating it out leaves the mean of y.",
    follows=6,
)
variance = let("sigma_post^2", corrected(variance))
mean = variance * group(-1 / s2 * n.sum(x[n] * (offset - y[n])))
ex.posterior(
    slope,
    Normal(mean, variance),
    of=w1,
    at=6,
    printed=notation(r"\mathbb{E}[w_1 \mid D, \sigma^2] = #1", group)(mean),
    checked_as="The posterior of the slope, with the offset integrated out, must have this mean.",
)
