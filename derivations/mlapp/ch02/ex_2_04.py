from checker import Bernoulli, Derivation, Joint, bit

I, T = bit("ill"), bit("test")
ill, healthy, detected = I.eq(1), I.eq(0), T.eq(1)
P = Joint(I, T, mass=Bernoulli(0.0001)(I) * Bernoulli(0.99 * I + 0.01 * (1 - I))(T), name="P")

ex = Derivation("2.4", "Bayes rule for medical diagnosis")
recalled = "One person in 10,000 is ill, and the test is right in 99% of cases, for the ill and the healthy alike."

ex.chain(
    P(ill | detected),
    P(ill) * P(detected | ill) / (P(ill) * P(detected | ill) + P(healthy) * P(detected | healthy)),
    "0.0098",
    at=1,
    textbook=recalled,
)
