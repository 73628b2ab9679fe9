from checker import Derivation, block, det, index, let, matrix, positive, real, size, sqrt

ex = Derivation("1.10", "Cholesky decomposition")

a, b, c, Q = positive("a"), real("b"), positive("c"), matrix("Q", 2, 2, "upper_triangular")
ex.exists(
    block([[a, b], [b, c]]).eq(Q.T * Q),
    {Q: block([[sqrt(a), b / sqrt(a)], [0, sqrt(c - b**2 / a)]])},
    given=[a * c > b**2],
    at=1,
    case="for 2 by 2 matrices",
)

D = size("D")
i, Q = index("d", D), matrix("Q", D, D, "upper_triangular")
ex.equal(det(let("Lambda", Q.T * Q)), i.product(Q[i, i] ** 2), at=0)
ex.caveat(
    "The slide gives O(N) for a backward substitution and O(N²) for the inverse. For a dense matrix the costs are "
    "O(N²) and O(N³). No claim checks a cost.",
    at=0,
)
