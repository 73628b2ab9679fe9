from checker import KL, Derivation, Joint, at_most, entropy, index, let, log, outcome, size, under

M = size("M")
model, m, Delta = index("m'", M), index("m", M), outcome("Delta")
p = Joint(model, Delta, parents={Delta: [model]})  # everything is conditioned on the data
average, single = let("p^BMA", p(Delta)), let("p^m", p(Delta | model.eq(m)))

ex = Derivation("5.7", "Bayes model averaging helps predictive accuracy")
ex.premise("The loss is -log q(Delta), and its expectation is over the posterior of the model and then over Delta.")

ex.equal(p.E(-log(average)), entropy(average, Delta), at=1)
ex.equal(p.E(-log(single)), under(average, Delta)(-log(single)), at=2)
ex.chain(p.E(-log(average)) - p.E(-log(single)), -KL(average, single, Delta), at_most(0), at=3)
