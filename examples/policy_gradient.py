"""The REINFORCE estimator with a baseline (Williams, 1992), for any policy over a continuous action."""

from checker import Derivation, d, density, function, index, log, real, reals, size, under, unit, vector

ex = Derivation("policy_gradient", "The policy gradient with a baseline")

action, baseline, theta = real("a"), real("b"), vector("theta", size("D"))
policy, reward = density("pi", conditions=1)(action, theta), function("R")(action)
E, score = under(policy, action), d(log(policy), theta)
ex.equal(E(score), 0, at="score")
ex.chain(d(E(reward), theta), E(reward * score), E((reward - baseline) * score), at="gradient")

T, discount = size("T"), unit("gamma")
t, s, r, G = index("t", T), index("s", T), reals("r", T), reals("G")
ex.equal(
    G[t],
    s.sum(discount ** (s - t) * r[s], t, T),
    given=[G[T + 1].eq(0), s.all(G[s].eq(r[s] + discount * G[s + 1]))],
    at="return",
)
