from checker import Derivation, index, let, size, vector

n, D = size("n"), size("D")
i, x = index("i", n), vector("x", D, over=n + 1)


def mean(count):
    return let("m", i.sum(x[i], 1, count) / count, count)


ex = Derivation("4.15", "Sequential (recursive) updating of covariance matrix")

ex.equal(mean(n + 1), (n * mean(n) + x[n + 1]) / (n + 1), at=1)
ex.partial("Only the update of the mean is printed and checked. The page leaves that of the covariance to the reader.")
