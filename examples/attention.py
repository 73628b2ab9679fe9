"""The backward pass of scaled dot-product attention, for any sequence lengths and widths."""

from checker import Derivation, diag, exp, hadamard, let, matrix, ones, size, sqrt, tr

N, M, D, H = size("N"), size("M"), size("D"), size("H")
Q, K, V, S = matrix("Q", N, D), matrix("K", M, D), matrix("V", M, H), matrix("S", N, M)
G = matrix("G", N, H)  # the gradient of the loss by the output


def apply_softmax(scores):
    """Normalise each row. `exp` of a matrix acts on each entry."""
    return let("P", diag(exp(scores) * ones(M)).I * exp(scores))


def compute_score_gradient(P):
    weighted = hadamard(P, G * V.T)
    return weighted - diag(weighted * ones(M)) * P


ex = Derivation("attention", "The backward pass of attention")

ex.gradient(tr(G.T * apply_softmax(S) * V), S, compute_score_gradient(apply_softmax(S)))

P = apply_softmax(Q * K.T / sqrt(D))
output = let("O", P * V)
loss, score_gradient = tr(G.T * output), let("G_S", compute_score_gradient(P))

ex.gradient(loss, V, P.T * G)
ex.gradient(loss, Q, score_gradient * K / sqrt(D))
ex.gradient(loss, K, score_gradient.T * Q / sqrt(D))

# The row sums need only the output, so the weights need not be stored.
ex.equal(hadamard(P, G * V.T) * ones(M), hadamard(G, output) * ones(H))
