from checker import (
    Derivation,
    Outcomes,
    column,
    definite,
    erratum,
    half,
    index,
    let,
    matrix,
    one_hot,
    size,
    total,
    vector,
)

T, K, D, M = size("T"), size("K"), size("D"), size("M")
t, k, l, m = index("t", T), index("k", K), index("l", M), index("m", M)
y, Sigma = vector("y", D, over=T), definite("Sigma", D)
W = matrix("W", D, K, over=M)
E = Outcomes()
others, own = E.variable(vector("x", K, over=(T, M))), one_hot("x_m", T, K)
state = let("x", column(k, own[t, k]), t, m)
epsilon = (W[m].T * Sigma.I * (y[t] - l.sum(W[l] * E(others[t, l]), where=l.ne(m))))[k] - half * (
    W[m].T * Sigma.I * W[m]
)[k, k]


def distance(mean):
    return (y[t] - mean).T * Sigma.I * (y[t] - mean)


ex = Derivation("21.8", "Derivation of the structured mean field updates for FHMM")
recalled = "In a factorial HMM, yₜ is Gaussian about the sum of W_l x_(t,l) over all chains, each in one of K states."

ex.premise("The mean-field update, quoted from the textbook.", at=1)
mean = erratum(
    printed=l.sum(W[l] * state, where=l.ne(m)),
    correct=W[m] * state + l.sum(W[l] * others[t, l], where=l.ne(m)),
    why="The mean sums W_l x_(t,l) over all chains: chain m is left out, and x_(t,m) stands for x_(t,l).",
    kind="step",
)
ex.up_to_constant(
    -total(let("x", own[t, k], t, m, k) * let("epsilon_tilde", epsilon, t, m, k), t, k),
    half * E(t.sum(distance(mean))),
    of=own,
    at=2,
    textbook=recalled,
)

ex.notation("The first term is a vector, of which entry k is meant.", at=3)
ex.up_to_constant(-half * E(distance(W[m][:, k] + l.sum(W[l] * others[t, l], where=l.ne(m)))), epsilon, of=k, at=3)
