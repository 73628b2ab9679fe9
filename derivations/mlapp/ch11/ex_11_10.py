from checker import Derivation, erratum, index, let, reals, size, sqrt, total

n = size("n_k")
i, j, x = index("i", n), index("i'", n), reals("x", n)  # the points of cluster k
mean = let("x_bar_k", j.sum(x[j]) / n)
s = let("s", sqrt(j.sum((x[j] - mean) ** 2) / n))

ex = Derivation("11.10", "Deriving the K-means cost function")
ex.premise("s² is the variance of the points of the cluster.")

ex.notation("The page does not define sₖ. It is read as the s of cluster k.", at=1)
last = erratum(
    printed=n * let("s_k", s),
    correct=n**2 * s**2,
    why="Both terms of the row above are nₖ² s²: the squares are lost.",
    kind="step",
)
ex.chain(
    total((x[i] - x[j]) ** 2, i, j),
    i.sum(n * s**2 + n * (mean - x[i]) ** 2),
    n**2 * s**2 + n * (n * s**2),
    2 * last,
    at=1,
)
ex.notation("n stands for nₖ, and both hats for the mean of the cluster.", at=2)
ex.equal(n * i.sum((x[i] - mean) ** 2), n * (n * s**2 + n * (mean - mean)), at=2)
