from checker import (
    Derivation,
    Joint,
    Normal,
    Outcomes,
    d,
    delta,
    erratum,
    index,
    labels,
    let,
    log,
    positives,
    real,
    reals,
    simplex,
    size,
    total,
)

N, m, l = size("N"), size("m"), size("l")
n, j, k, J, K = index("n", N), index("j", m), index("k", l), index("J", m), index("K", l)
p, q, mu, s2 = simplex("p", m), simplex("q", l), reals("mu", m), positives("sigma^2", l)

ex = Derivation("11.6", "EM for a finite scale mixture of Gaussians")

point = real("x_n")
P = Joint(J, K, point, mass=p[J] * q[K] * Normal(mu[J], s2[K])(point), name="P")
ex.chain(
    P(J.eq(j), K.eq(k) | point),
    P(J.eq(j), K.eq(k), point) / P(point),
    P(J.eq(j)) * P(K.eq(k)) * P(point | J.eq(j), K.eq(k)) / total(P(J, K, point), J, K),
    p[j] * q[k] * Normal(mu[j], s2[k])(point) / total(p[J] * q[K] * Normal(mu[J], s2[K])(point), J, K),
    at=1,
)

x, E = reals("x", N), Outcomes()
Jn, Kn = E.variable(labels("J", N, of=m))[n], E.variable(labels("K", N, of=l))[n]
chosen, normal = delta(Jn, j) * delta(Kn, k), Normal(mu[j], s2[k])(x[n])
share = let("r", E(chosen), n, j, k)
ex.chain(
    E(n.sum(log(p[Jn] * q[Kn] * Normal(mu[Jn], s2[Kn])(x[n])))),
    n.sum(E(log(j.product(k.product((p[j] * q[k] * normal) ** chosen))))),
    total(E(chosen) * (log(p[j]) + log(q[k]) + log(normal)), n, j, k),
    total(share * log(p[j]), n, j, k) + total(share * log(q[k]), n, j, k) + total(share * log(normal), n, j, k),
    at=2,
)

r, other = positives("r", N, m, l), index("j'", m)
each_normal = Normal(mu[other], s2[k])(x[n])
Q = let("Q", total(r[n, other, k] * (log(p[other]) + log(q[k]) + log(each_normal)), n, other, k))
ex.notation("μⱼ stands for μⱼ' inside the first sum, and the gradient is by μⱼ, not μₖ.", at=3)
lost = erratum(
    printed=each_normal,
    correct=log(each_normal),
    why="Q holds the logarithm of the density. Here the density itself is differentiated.",
)
derivative = d(total(r[n, other, k] * lost, n, other, k), mu[j])
ex.gradient(
    Q, mu[j], derivative, at=3, printed=derivative, checked_as="The display begins with the derivative of Q by μⱼ."
)
ex.chain(
    d(total(r[n, other, k] * each_normal, n, other, k), mu[j]),
    total(r[n, j, k] * d(normal, mu[j]), n, k),
    total(r[n, j, k] * normal * ((x[n] - mu[j]) / s2[k]), n, k),
    at=3,
)

weight = erratum(
    printed=r[n, j, k] * normal,
    correct=r[n, j, k],
    why="With the logarithm in place, the density drops out of the weights.",
    follows=3,
)
update = total(weight * (x[n] / s2[k]), n, k) / total(weight * (1 / s2[k]), n, k)
ex.equal(
    mu[j] - d(Q, mu[j]) / d(Q, mu[j], mu[j]),
    update,
    at=4,
    printed=mu[j].eq(update),
    checked_as="Q is quadratic in μⱼ, so one Newton step from any point reaches its maximum.",
)
