from checker import Derivation, Joint, bit, frac, half, outcome

x, y, z, w = outcome("x"), outcome("y"), outcome("z"), outcome("w")

ex = Derivation("2.9", "Two rules for conditional independence")
ex.solution(
    "Decide two statements. (a) If X is independent of W given Y and Z, and of Y given Z, then it is independent of "
    "the pair Y, W given Z. (b) If X and Y are independent given Z, and also given W, then they are independent "
    "given both.",
    of="mlapp",
)

ex.premise("(a) is true. By the chain rule, its two premises say that the distribution factorises like this.", at=1)
p = Joint(z, x, y, w, parents={x: [z], y: [z], w: [y, z]})
ex.chain(
    p(x, y, w | z),
    p(x | z) * p(y | x, z) * p(w | x, y, z),
    p(x | z) * p(y | z) * p(w | y, z),
    p(x | z) * p(y, w | z),
    at=1,
)

ex.premise("(b) is false. Let x, y and z be fair coins, and let w be 1 where an odd number of them is 1.", at=2)
x, y, z, w = bit("x"), bit("y"), bit("z"), bit("w")
p = Joint(x, y, z, w, mass=(1 + (-1) ** (x + y + z + w)) / 16)
ex.equal(p(x, y | z), p(x | z) * p(y | z), at=2)
ex.equal(p(x, y | w), p(x | w) * p(y | w), at=2)
ex.equal(p(x.eq(0), y.eq(0) | z.eq(0), w.eq(0)), half, at=3)
ex.equal(p(x.eq(0) | z.eq(0), w.eq(0)) * p(y.eq(0) | z.eq(0), w.eq(0)), frac(1, 4), at=3)
