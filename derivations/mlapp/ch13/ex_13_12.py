from checker import Derivation, let, limit, positive_part, real

theta, g, h = real("theta"), real("g"), real("h")


def f(value):
    return let("f(#1)", positive_part(1 - value), value)


ex = Derivation("13.12", "Subderivative of the hinge loss function")
ex.premise("f is the hinge loss, max(0, 1 - θ).")

ex.gradient(f(theta), theta, -1, given=[theta < 1], at=1)
# The subdifferential of a convex function runs from its left derivative to its right one.
ex.equal(limit((f(1 + h) - f(1)) / h, h, 0, "-"), -1, at=2)
ex.equal(limit((f(1 + h) - f(1)) / h, h, 0, "+"), 0, at=2)
ex.holds(f(theta) >= f(1) + g * (theta - 1), given=[g >= -1, g <= 0], at=2)
ex.gradient(f(theta), theta, 0, given=[theta > 1], at=3)
