from checker import (
    Derivation,
    Dirichlet,
    as_printed,
    column,
    counts,
    erratum,
    gamma,
    index,
    let,
    multibeta,
    positives,
    simplex,
    size,
)

C = size("C")
j = index("j", C)
alpha, old, new, theta = positives("alpha", C), counts("N^old", C), counts("N^new", C), simplex("theta", C)
alpha0, N = let("alpha_0", j.sum(alpha[j])), let("N^old", j.sum(old[j]))
updated = column(j, alpha[j] + old[j])
E = Dirichlet(updated).of(theta)
single = let("p(X = #1 | D, alpha)", E(theta[j]), j)

ex = Derivation("3.13", "Posterior predictive distribution for a batch of data with the dirichlet-multinomial model")

ex.equal(single, (alpha[j] + old[j]) / (alpha0 + N), at=1)

batch = let(r"p(\tilde{D} | D, alpha)", E(j.product(theta[j] ** new[j])))
exact = multibeta(column(j, alpha[j] + old[j] + new[j])) / multibeta(updated)
why = "New observations share the unknown θ, so they are not independent given D: each one updates the counts."
product = erratum(printed=j.product(single ** new[j]), correct=exact, why=why)
over_batch = let(r"\prod_{x \in \tilde{D}} p(x | D, alpha)", as_printed(product))
ex.equal(batch, product, at=2, printed=batch.eq(erratum(printed=over_batch, correct=exact, why=why)))

answer = erratum(
    printed=j.product(((alpha[j] + old[j]) / (alpha0 + N)) ** new[j]),
    correct=gamma(alpha0 + N)
    / gamma(alpha0 + N + j.sum(new[j]))
    * j.product(gamma(alpha[j] + old[j] + new[j]) / gamma(alpha[j] + old[j])),
    why="This multiplies the predictions for single observations, which holds only for a batch of one.",
    follows=2,
)
ex.equal(batch, answer, at=3)
