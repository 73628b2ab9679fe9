from checker import Derivation, Normal, d, let, log, positives, real, vector

x, a, b, s2 = vector("x", 3), real("a"), real("b"), positives("sigma^2", 3)
chain = Normal(0, s2[1])(x[1]) * Normal(a * x[1], s2[2])(x[2]) * Normal(b * x[2], s2[3])(x[3])
Lambda = let("Lambda", -d(log(chain), x, x))

ex = Derivation("19.3", "Independencies in Gaussian graphical models")

ex.equal(Lambda[1, 3], 0, at=0, textbook="The graph of problems a and b is the chain from X₁ through X₂ to X₃.")
ex.partial(
    "Only the zero of the precision in problems a and b is checked. The rest is about matrices and statements of "
    "the textbook, which the page does not print."
)
