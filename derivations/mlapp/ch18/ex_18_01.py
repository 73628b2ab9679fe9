from checker import (
    Derivation,
    Normal,
    Outcomes,
    definite,
    det,
    erratum,
    half,
    index,
    indicator,
    labels,
    let,
    log,
    matrix,
    plus_constant,
    size,
    vector,
)

N, T, L, D, U = size("N"), size("T"), size("L"), size("M"), size("U")
n, i = index("n", N), index("i", T)
E = Outcomes()
z, y, u = E.variable(vector("z", L, over=(N, T))), vector("y", D, over=(N, T)), vector("u", U, over=T)
A, B, Q = matrix("A", L, L, over=T), matrix("B", L, U, over=T), definite("Q", L, over=T)
C, F, R = matrix("C", D, L, over=T), matrix("D", D, U, over=T), definite("R", D, over=T)
mu0, Sigma0 = vector("mu_0", L), definite("Sigma_0", L)

start = Normal(mu0, Sigma0)(z[n, 1])
move = Normal(A[i] * z[n, i - 1] + B[i] * u[i], Q[i])(z[n, i])
see = Normal(C[i] * z[n, i] + F[i] * u[i], R[i])(y[n, i])
length = let("T", labels("length", N, of=T)[n], n)
observed = i <= length
joint = start * i.product(move, 2, T, where=observed) * i.product(see, where=observed)
N_i = let("N", n.sum(indicator(observed)), i)

ex = Derivation("18.1", "Derivation of EM for LG-SSM")

ex.notation("A constant is dropped in the last row, and each sum over i covers the braces after it.", at=1)
ex.caveat(
    "The prose says that Nᵢ counts the sequences of length at most i. It counts those of length at least i.", at=1
)
densities = erratum(
    printed=i.sum(move, 2, T, where=observed) + i.sum(see, where=observed),
    correct=i.sum(log(move), 2, T, where=observed) + i.sum(log(see), where=observed),
    why="The logarithms of the transition and observation densities are missing.",
    kind="step",
)
first = erratum(printed=2, correct=1, why="The first observation is left out: these terms start at i = 1.")
jump, miss = z[n, i] - A[i] * z[n, i - 1] - B[i] * u[i], y[n, i] - C[i] * z[n, i] - F[i] * u[i]
initial = -half * n.sum((z[n, 1] - mu0).T * Sigma0.I * (z[n, 1] - mu0))
ex.chain(
    E(log(n.product(joint))),
    E(n.sum(log(joint))),
    E(n.sum(log(start) + densities)),
    plus_constant(
        E(
            N * log(1 / det(Sigma0) ** half)
            + initial
            + i.sum(N_i * log(1 / det(Q[i]) ** half) + -half * n.sum(jump.T * Q[i].I * jump, where=observed), 2, T)
            + i.sum(N_i * log(1 / det(R[i]) ** half) + -half * n.sum(miss.T * R[i].I * miss, where=observed), first, T)
        ),
        of=[mu0, Sigma0, A, B, Q, C, F, R],
    ),
    at=1,
)

ex.up_to_constant(E(log(n.product(joint))), E(initial), of=mu0, at=2)
ex.notation("These are the terms that hold μ₀, before the derivative is taken.", at=3)
ex.up_to_constant(E(initial), E(n.sum(-half * mu0.T * Sigma0.I * mu0 + z[n, 1].T * Sigma0.I * mu0)), of=mu0, at=3)
summed = erratum(printed=E(z[n, 1]), correct=n.sum(E(z[n, 1])), why="The sum over the sequences is missing.")
ex.maximum(E(initial), {mu0: 1 / N * summed}, at=4, printed=mu0.eq(1 / N * summed))

ex.notation("The factor -1/2 is dropped.", at=5)
state = erratum(printed=z[n, i], correct=z[n, i - 1], why="Aᵢ multiplies the previous state, that of step i - 1.")
related = E(
    n.sum(state.T * A[i].T * Q[i].I * A[i] * state - 2 * z[n, i - 1].T * A[i].T * Q[i].I * (z[n, i] - B[i] * u[i]))
)
ex.up_to_constant(
    E(n.sum(jump.T * Q[i].I * jump)),
    related,
    of=A,
    given=[i >= 2],
    at=5,
    printed=related,
    checked_as="The display must hold every term with Aᵢ of the quadratic form in display 1.",
)
