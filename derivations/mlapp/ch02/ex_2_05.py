from checker import Derivation, Joint, delta, erratum, frac, half, index, indicator

prize, choice, opened = index("p", 3), index("c", 3), index("o", 3)
# The host opens any box that is neither chosen nor holds the prize.
host = indicator(opened.ne(prize) & opened.ne(choice)) / (1 + delta(prize, choice))
P = Joint(prize, choice, opened, mass=frac(1, 3) * frac(1, 3) * host, name="P")
p1, c1, o3 = prize.eq(1), choice.eq(1), opened.eq(3)
third = frac(1, 3)

ex = Derivation("2.5", "The Monty Hall problem (the dilemma of three doors)")
ex.premise("The prize is in each box with probability 1/3. The host opens an empty box that was not picked, at random.")

event = erratum(
    printed=choice.eq(3),
    correct=o3,
    why="The event is the host's opening of box 3, so its letter is o, not c. The numbers that follow are right.",
    kind="step",
)
ex.chain(
    P(p1 | c1, o3),
    P(c1) * P(p1) * P(event | p1, c1) / (P(c1) * P(o3 | c1)),
    P(p1) * P(event | p1, c1) / P(o3 | c1),
    third * half / (third * half + third * 0 + third * 1),
    third,
    at=1,
)
