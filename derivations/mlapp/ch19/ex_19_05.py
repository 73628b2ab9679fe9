from checker import (
    Derivation,
    delta,
    erratum,
    exp,
    group,
    half,
    index,
    indicator,
    let,
    notation,
    positive,
    reals,
    sigmoid,
    size,
    symmetric,
    total,
)

n = size("n")
i, j, k = index("i", n), index("j", n), index("k", n)
J, h, x = symmetric("J", n), reals("h", n), reals("x", n)
Z = positive("Z")
field = h[k] + i.sum(J[k, i] * x[i], where=i.ne(k))


def p(value):
    """The Ising distribution, with x_k set to the value."""
    xi, xj = x[i] + delta(i, k) * (value - x[k]), x[j] + delta(j, k) * (value - x[k])
    energy = half * total(indicator(i.ne(j)) * J[i, j] * xi * xj, i, j) + i.sum(h[i] * xi)
    return let("p(x_k = #1, x_{-k})", exp(energy) / Z, value)


def neighbours(value):
    return i.product(exp(indicator(i.ne(k)) * J[k, i] * value))


ex = Derivation("19.5", "Full conditional in an Ising model")
recalled = "p(x) is proportional to the exponential of the sum of J_ij xᵢ xⱼ over pairs, plus the sum of hᵢ xᵢ."

ex.premise("The first two rows are the definition of a conditional, for values 0 and 1.", at=1)
ex.chain(
    p(1) / (p(0) + p(1)),
    1 / (1 + p(0) / p(1)),
    1 / (1 + exp(h[k] * 0) * neighbours(0) / (exp(h[k] * 1) * neighbours(x[i]))),
    sigmoid(field),
    at=1,
)

ex.notation("The = is missing. The display is read for values -1 and 1.", at=2)
ex.equal(p(1) / (p(-1) + p(1)), sigmoid(2 * field), at=2)
low = erratum(printed=0, correct=-1, why="The prose gives display 2 for values 0 and 1. It holds for values -1 and 1.")
ex.equal(
    p(1) / (p(low) + p(1)),
    sigmoid(2 * field),
    at=0,
    textbook=recalled,
    printed=notation(r"x = \{#1, 1\}", group)(low),
    checked_as="Display 2 must be the conditional for the two values that the prose names.",
)
