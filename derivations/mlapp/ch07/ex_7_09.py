from checker import (
    Derivation,
    Normal,
    block,
    definite,
    index,
    is_definite,
    is_invertible,
    let,
    matrix,
    norm_squared,
    positive,
    real,
    size,
    stack,
    vector,
)

N, D = size("N"), size("D")
n, X, Y = index("n", N), matrix("X", N, D), vector("Y", N)
row = let("x", X[n, :].T, n)

ex = Derivation("7.9", "Generative model for linear regression")

ex.premise("The data are taken to be centred.", at=1)
ex.notation("The factor 1/N is dropped from both covariances. It cancels in display 5.", at=[2, 3])
Sxx, Syx = let("Sigma_XX", n.sum(row * row.T) / N), let("Sigma_YX", n.sum(Y[n] * row.T) / N)
ex.equal(N * Sxx, X.T * X, at=2)
ex.equal(N * Syx, Y.T * X, at=3)

x, w, y = vector("x", D), vector("w", D), real("y")
mx, my = vector("mu_X", D), real("mu_Y")
Cxx, Cyx, Cyy = definite("Sigma_XX", D), matrix("Sigma_YX", 1, D), positive("Sigma_YY")
covariance = block([[Cxx, Cyx.T], [Cyx, Cyy]])
joint = Normal(stack(mx, my), covariance)(stack(x, y))
conditional = Normal(my + Cyx * Cxx.I * (x - mx), let("Sigma_{Y | X}", Cyy - Cyx * Cxx.I * Cyx.T))
ex.posterior(joint, conditional, of=y, given=[is_definite(covariance)], at=4, textbook="X and Y are jointly Gaussian.")

ex.notation("The last X of each side is the new input x, not the data matrix. Display 4 checks the first =.", at=5)
ex.equal(0 + Syx * Sxx.I * (x - 0), Y.T * X * (X.T * X).I * x, at=5)
ex.minimum(norm_squared(Y - X * w), {w: (Y.T * X * (X.T * X).I).T}, given=[is_invertible(X.T * X)], at=5)
