from checker import Bernoulli, Derivation, Joint, bit, erratum, frac

E1, E2 = bit("E_1"), bit("E_2")
guilty, match = E1.eq(1), E2.eq(1)
# The one guilty person has the blood type, and so have 7,999 of the 799,999 others.
p = Joint(E1, E2, mass=Bernoulli(frac(1, 800000))(E1) * (E1 * E2 + (1 - E1) * Bernoulli(frac(7999, 799999))(E2)))

ex = Derivation("2.2", "Legal reasoning")
recalled = (
    "The blood type is found in 1% of a town of 800,000 people. "
    "ArthurZC23's public solutions of the textbook use the same figures."
)

rate = erratum(
    printed=frac(1, 8000),
    correct=frac(1, 100),
    why="8,000 people have the blood type, so its probability is 8,000 / 800,000 = 1/100, not 1/8000.",
)
answer = erratum(
    printed=frac(1, 100),
    correct=frac(1, 8000),
    why="The defendant is one of 8,000 people with the blood type.",
    follows=1,
)
ex.chain(
    p(guilty | match),
    p(guilty, match) / p(match),
    p(match | guilty) * p(guilty) / p(match),
    1 * frac(1, 800000) / rate,
    answer,
    at=1,
    textbook=recalled,
)
