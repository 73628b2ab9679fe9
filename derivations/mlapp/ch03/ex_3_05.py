from checker import Derivation, d, let, log, positive, term, unit

theta, c = unit("theta"), positive("c")
phi = let("phi", log(theta / (1 - theta)))
prior = let("p(theta)", c * abs(d(phi, theta)))

ex = Derivation("3.5", "Uninformative prior for log-odds ratio")
ex.premise("The prior of φ is flat: p(φ) is a constant c.")

ex.premise("The definition of the log-odds.", at=1)
ex.proportional(prior, 1 / (theta * (1 - theta)), of=theta, at=2)
ex.notation("Beta(0, 0) has no normaliser, so it is read as its kernel.", at=3)
ex.proportional(prior, theta ** (term(0) - 1) * (1 - theta) ** (term(0) - 1), of=theta, at=3)
