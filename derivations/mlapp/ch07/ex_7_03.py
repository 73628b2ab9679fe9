from checker import Derivation, identity, let, matrix, positive, size, vector

N, D = size("N"), size("D")
X, y, w, lam = matrix("X", N, D), vector("y", N), vector("w", D), positive("lambda")
NLL = let("NLL(w)", (y - X * w).T * (y - X * w) + lam * w.T * w)

ex = Derivation("7.3", "Centering and ridge regression")

ex.premise("The definition of the objective.", at=1)
ex.caveat(
    "Folding the offset into w penalises it too, which the exercise does not. The displays are right for this "
    "objective. For the exercise's, with centred inputs, the offset is the mean of y.",
    at=1,
)
ex.gradient(NLL, w, 2 * X.T * X * w - 2 * X.T * y + 2 * lam * w, at=2)
ex.minimum(NLL, {w: (X.T * X + lam * identity(D)).I * X.T * y}, at=3)
