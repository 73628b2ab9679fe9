from checker import Derivation, Normal, definite, identity, integral, let, matrix, size, vector, zeros

V, H, L = size("V"), size("H"), size("L")
xv, xh, z = vector("x_v", V), vector("x_h", H), vector("z", L)
mv, mh, Wv, Wh = vector("mu_v", V), vector("mu_h", H), matrix("W_v", V, L), matrix("W_h", H, L)
Pv, Ph = definite("Psi_v", V), definite("Psi_h", H)
Sigma = let("Sigma", (identity(L) + Wv.T * Pv.I * Wv).I)
mean = Sigma * Wv.T * Pv.I * (xv - mv)

ex = Derivation("12.9", "Imputation in factor analysis")
ex.solution(
    "In a factor analysis model, the coordinates x_v of a point are seen and x_h are missing. Find the distribution "
    "of x_h given x_v.",
    of="mlapp",
)

ex.premise("Given the factors z, the two parts are independent. So first infer z from x_v.", at=1)
ex.posterior(Normal(zeros(L), identity(L))(z) * Normal(Wv * z + mv, Pv)(xv), Normal(mean, Sigma), of=z, at=1)

ex.premise("Then average the density of x_h over that posterior, whose mean is m and whose covariance is Σ.", at=2)
m, S = vector("m", L), definite("Sigma", L)
ex.equal(integral(Normal(m, S)(z) * Normal(Wh * z + mh, Ph)(xh), z), Normal(Wh * m + mh, Ph + Wh * S * Wh.T)(xh), at=2)

ex.premise("By the Woodbury identity, this is the usual Gaussian conditional.", at=3)
C = let("C", Wv * Wv.T + Pv)
ex.equal(Wh * mean + mh, mh + Wh * Wv.T * C.I * (xv - mv), at=3)
ex.equal(Ph + Wh * Sigma * Wh.T, Ph + Wh * Wh.T - Wh * Wv.T * C.I * Wv * Wh.T, at=3)
