"""The O(1/T) rate of gradient descent on a convex, L-smooth function, and the linear rate under strong convexity."""

from checker import Derivation, exp, index, norm_squared, positive, real, reals, size, vector

ex = Derivation("gradient-descent", "The convergence of gradient descent")

D, T = size("D"), size("T")
L, mu, eta = positive("L"), positive("mu"), positive("eta")

# One step from x to y. The function values and the gradient g at x are related only by the premises.
x, y, optimum, g = vector("x", D), vector("y", D), vector("x^*", D), vector("g", D)
f_x, f_y, f_min = real("f_x"), real("f_y"), real("f^*")
step = [y.eq(x - eta * g), eta <= 1 / L]
smoothness = f_y <= f_x + g.T * (y - x) + L / 2 * norm_squared(y - x)
convexity = f_min >= f_x + g.T * (optimum - x)
strong_convexity = f_min >= f_x + g.T * (optimum - x) + mu / 2 * norm_squared(optimum - x)

ex.holds(f_y <= f_x - eta / 2 * norm_squared(g), given=[*step, smoothness], at="descent")
ex.holds(
    f_y - f_min <= (norm_squared(x - optimum) - norm_squared(y - optimum)) / (2 * eta),
    given=[*step, smoothness, convexity],
    at="progress",
)
ex.holds(
    norm_squared(y - optimum) <= (1 - eta * mu) * norm_squared(x - optimum),
    given=[*step, smoothness, strong_convexity, f_y >= f_min],
    at="contraction",
)
ex.holds((1 - eta * mu) ** T <= exp(-eta * mu * T), given=[eta * mu < 1], at="linear rate")

# T steps. The error after step t is e[t], and the distance to the optimum before it is r[t].
t, e, r = index("t", T), reals("e", T), reals("r", T + 1)
ex.holds(
    t.min(e[t]) <= r[1] ** 2 / (2 * eta * T),
    given=[t.all(e[t] <= (r[t] ** 2 - r[t + 1] ** 2) / (2 * eta))],
    at="rate",
)
