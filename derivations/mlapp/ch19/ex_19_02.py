from checker import Derivation, Normal, block, d, erratum, half, let, log, notation, vector

ex = Derivation("19.2", "CI properties of Gaussian graphical models")

ex.premise("The given covariance matrix.", at=1)
Sigma = block([[0.75, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 0.75]])
ex.equal(Sigma.I, block([[2, -1, 0], [-1, 2, -1], [0, -1, 2]]), at=2)

why = "The zero of the precision is at (1, 3), so X₁ and X₃ are independent given X₂."
other = erratum(printed=2, correct=3, why=why)
independent = notation(r"X_1 \perp X_{#1} \mid X_{#2}", lambda second, _: second)
statement = erratum(printed=independent(2, 3), correct=independent(3, 2), why=why)
ex.equal(
    let("Lambda", Sigma.I)[1, other],
    0,
    at=0,
    printed=statement,
    checked_as="Two variables are independent given the third where their entry of the precision is 0.",
)

ex.uncheckable("Problem b is about a matrix of the textbook, which the page does not print.", at=0)

x = vector("x", 3)
exponent = -half * (x[1] ** 2 + (x[2] - x[1]) ** 2 + (x[3] - x[2]) ** 2)
ex.up_to_constant(
    log(Normal(0, 1)(x[1]) * Normal(x[1], 1)(x[2]) * Normal(x[2], 1)(x[3])),
    exponent,
    of=x,
    at=3,
    textbook="X₁ is standard normal, and each next variable is the one before it plus standard normal noise.",
)
corner = erratum(printed=2, correct=1, why="x₃ occurs in one square only, so the last entry is 1.")
ex.equal(let("Lambda", -d(exponent, x, x)), block([[2, -1, 0], [-1, 2, -1], [0, -1, corner]]), at=4)
ex.equal((-d(exponent, x, x)).I, block([[1, 1, 1], [1, 2, 2], [1, 2, 3]]), at=4)
# X_1 and X_3 are independent given X_2 where no term of the exponent holds both.
ex.equal(d(exponent, x[1], x[3]), 0, at=0)
