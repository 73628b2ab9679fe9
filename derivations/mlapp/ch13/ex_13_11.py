from checker import (
    Derivation,
    Max,
    Min,
    at,
    block,
    column,
    d,
    half,
    index,
    let,
    matrix,
    nonnegative,
    norm_1,
    norm_squared,
    ones,
    positive,
    positive_part,
    real,
    size,
    stack,
    vector,
)

N, D = size("N"), size("D")
i, X, y, w, lam = index("i", D), matrix("X", N, D), vector("y", N), vector("w", D), positive("lambda")

ex = Derivation("13.11", "Projected gradient descent for l1 regularized least squares")

ex.premise("The lasso objective.", at=[1, 2])
ex.notation("xᵢ stands for wᵢ.", at=[4, 5])
u, v = let("u", column(i, positive_part(w[i]))), let("v", column(i, positive_part(-w[i])))
ex.equal(w, u - v, at=3)
ex.equal((abs(w[i]) + w[i]) / 2, Max(0, w[i]), at=4)
ex.equal((abs(w[i]) - w[i]) / 2, Max(0, -w[i]), at=5)
ex.equal(norm_1(w), ones(D).T * u + ones(D).T * v, at=6)


def objective(u, v):
    return half * norm_squared(y - X * (u - v)) + lam * ones(D).T * u + lam * ones(D).T * v


ex.equal(half * norm_squared(y - X * w) + lam * norm_1(w), objective(u, v), at=7)
ex.holds((u >= 0) & (v >= 0), at=8)

ex.premise("The stacked variable, and its constraint.", at=[9, 11])
u, v = vector("u", D), vector("v", D)
z = let("z", stack(u, v))
ex.notation("y X stands for the column X'y.", at=12)
moments = X.T * y
c = stack(lam * ones(D) - moments, lam * ones(D) + moments)
A = block([[X.T * X, -X.T * X], [-X.T * X, X.T * X]])
f = let("f(z)", objective(u, v))
ex.up_to_constant(f, let("c", c).T * z + half * z.T * let("A", A) * z, of=[u, v], at=10)
ex.equal(at(at(stack(d(f, u), d(f, v)), u, 0), v, 0), c, at=12)
ex.equal(block([[d(f, u, u), d(f, u, v)], [d(f, v, u), d(f, v, v)]]), A, at=13)
ex.equal(stack(d(f, u), d(f, v)), let("c", c) + let("A", A) * z, at=14)

ex.premise("The definitions of the plain and of the shortened step.", at=[15, 16])
zi, step, slope = nonnegative("z_i"), positive("alpha"), real("f_i'")
ex.equal(positive_part(zi - step * slope), zi - let("g_i", Min(zi, step * slope)), at=17)
