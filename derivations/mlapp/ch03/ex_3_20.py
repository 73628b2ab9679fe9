from checker import Derivation, Joint, index, let, positives, propto, simplex, size

ex = Derivation("3.20", "Class conditional densities for binary data")

C, D = size("C"), size("D")
i, prefix = index("i", D), positives("P")  # P[i] is the probability of y = c and x_1, ..., x_i
conditional = let("p(x_i | y = c, x_{1:i-1})", prefix[i] / prefix[i - 1])
ex.equal(let("p(x | y = c)", prefix[D] / prefix[0]), i.product(conditional), at=1)

ex.notation("This counts both entries of each conditional table. Half of them, C (2^D - 1), are free.", at=2)
ex.equal(C * i.sum(2**i), C * (2 ** (D + 1) - 2), at=2)
ex.holds(C * (2 ** (D + 1) - 2) <= 2 * (C * 2**D), at=2)

K, V, H = size("K"), size("V"), size("H")
y, xv, xh = index("y", K), index("x_v", V), index("x_h", H)
p = Joint(y, xv, xh, mass=1 / K * simplex("a", K, V)[y, xv] * simplex("b", K, V, H)[y, xv, xh])
ex.chain(p(y | xv), propto(p(xv | y), of=y), xh.sum(p(xv, xh | y)), at=3, textbook="The prior of the class is uniform.")
ex.caveat(
    "The prose says that the naive model does better when N is large. That is so when N is small: "
    "with enough data the full model, which contains the naive one, no longer overfits.",
    at=0,
)
