from checker import Derivation, Outcomes, at, d, function, half, let, real, size, vector

x, mean, t = real("x"), real("x_bar"), real("t")

ex = Derivation("1.8", "Jensen's inequality")

f = function("f")
slope, curvature = at(d(f(t), t), t, mean), at(d(f(t), t, t), t, mean)
ex.notation("The dots are read as a remainder that vanishes faster than the square.", at=1)
ex.limit((f(x) - f(mean) - (x - mean) * slope) / (x - mean) ** 2, x, mean, half * curvature, at=1)

f = function("f", "convex")
ex.holds(f(x) >= f(mean) + (x - mean) * at(d(f(t), t), t, mean), at=2)

E = Outcomes()
X = E.variable("x")
mean = let("x_bar", E(X))
ex.notation("The -0 under the brace is = 0.", at=3)
ex.holds(E(f(X)) >= f(mean) + (E(X) - mean) * at(d(f(t), t), t, mean), at=3)
ex.holds(E(f(X)) >= f(E(X)), at=0)
X = E.variable(vector("x", size("D")))
ex.holds(E(f(X)) >= f(E(X)), at=0)
