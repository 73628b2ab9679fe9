from checker import Derivation, erratum, let, positive, unit

c, L_FP, p1 = positive("c"), positive("L_FP"), unit("p_1")
L_FN, p0 = let("L_FN", c * L_FP), let("p_0", 1 - p1)
tie = (L_FN * p1).eq(L_FP * p0)  # predicting 0 and predicting 1 have the same expected loss

ex = Derivation("5.10", "Decision rule for trading off FPs and FNs")
recalled = "L_FN is the loss of predicting 0 when y = 1, and L_FP that of predicting 1 when y = 0."

ex.premise("The given ratio of the two losses.", at=1)
ex.notation("y = 2 stands for y = 0.", at=2)
odds = erratum(
    printed=c,
    correct=1 / c,
    why="The expected losses tie at odds L_FP / L_FN = 1/c. The printed value would hold for L_FP = c L_FN. "
    "According to ArthurZC23's public solutions, the error is the textbook's, which the manual follows.",
)
ex.equivalent(
    tie,
    (p1 / p0).eq(odds),
    at=2,
    textbook=recalled,
    printed=(p1 / p0).eq(odds),
    checked_as="The display is the condition under which both predictions have the same expected loss.",
)
ex.premise("The two classes have total probability 1.", at=3)

threshold = erratum(
    printed=c / (1 + c),
    correct=1 / (1 + c),
    why="Odds of 1/c are a probability of 1 / (1 + c): costlier false negatives lower the threshold.",
    follows=2,
)
ex.solves(
    tie,
    {p1: threshold},
    at=0,
    textbook=recalled,
    printed=threshold,
    checked_as="At the threshold, both predictions have the same expected loss.",
)
