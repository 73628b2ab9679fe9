from checker import Derivation, Min, delta, erratum, index, let, positive, simplex, size, unit

C = size("C")
c, best, p = index("c", C), index("c_hat", C), simplex("p", C)
wrong, reject = positive("lambda_s"), positive("lambda_r")

ex = Derivation("5.3", "Reject option in classifiers")
ex.premise("A right class costs 0, a wrong one λ_s, and rejecting λ_r.")

ex.premise("The definitions of the expected loss and of the most probable class.", at=[1, 2])
ex.equal(let("rho_chat", c.sum((1 - delta(best, c)) * wrong * p[c])), (1 - p[best]) * wrong, at=3)
ex.equal(let("rho_reject", c.sum(reject * p[c])), reject, at=4)

confidence = unit("p_chat")
choosing, rejecting = let("rho_chat", (1 - confidence) * wrong), let("rho_reject", reject)
optimal = Min(choosing, rejecting).eq(choosing)
rule = erratum(
    printed=choosing >= rejecting,
    correct=choosing <= rejecting,
    why="The better action is the one with the smaller expected loss, so the sign is the other way round.",
    kind="step",
)
ex.equivalent(
    optimal,
    rule,
    at=5,
    printed=rule,
    checked_as="The display is the condition under which choosing the class is the better action.",
)
ex.equivalent(choosing <= rejecting, confidence >= 1 - reject / wrong, at=6)
