from checker import (
    Derivation,
    erratum,
    half,
    identity,
    let,
    matrix,
    norm_1,
    norm_squared,
    positive,
    size,
    sqrt,
    stack,
    vector,
    zeros,
)

N, D = size("N"), size("D")
X, y, w = matrix("X", N, D), vector("y", N), vector("w", D)
l1, l2 = positive("lambda_1"), positive("lambda_2")
c = let("c", (1 + l2) ** -half)
J1 = let("J_1(c w)", norm_squared(y - X * (c * w)) + l2 * norm_squared(c * w) + l1 * norm_1(c * w))
J2 = let("J_2(w)", norm_squared(stack(y, zeros(D)) - c * stack(X, sqrt(l2) * identity(D)) * w) + c * l1 * norm_1(w))

ex = Derivation("13.5", "Reducing elastic net to lasso")
recalled = "J₁ is the elastic net objective, J₂ the lasso objective on the augmented data, and c² = 1 / (1 + λ₂)."


def cross():
    return erratum(printed=2, correct=2 * c, why="The cross term has lost its factor c.", kind="step") * y.T * X * w


fit, ridge, square = (y - c * X * w).T * (y - c * X * w), c**2 * l2 * w.T * w, c**2 * w.T * X.T * X * w
lasso = erratum(printed=l1, correct=c * l1, why="The 1-norm of c w is c times that of w.", kind="step") * norm_1(w)
signed = erratum(printed=-square, correct=square, why="The square of c X w is added, not subtracted.", kind="step")
ex.chain(J1, fit + ridge + lasso, y.T * y + signed - cross() + ridge + lasso, at=1, textbook=recalled)

stacked = stack(y - c * X * w, -c * sqrt(l2) * w)
lasso = c * l1 * norm_1(w)
ex.chain(J2, stacked.T * stacked + lasso, fit + ridge + lasso, y.T * y + square - cross() + ridge + lasso, at=2)
ex.equal(J1, J2, at=0, textbook=recalled)
ex.notation("The closing sentence says l₀ for l₂.", at=0)
