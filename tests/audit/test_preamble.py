from checker import Derivation, Gamma, Joint, Outcomes, let, outcome, positive, real, size, vector


def get_texts(formulas):
    return [formula.text for formula in formulas]


def test_internal_symbols_of_an_expectation_are_not_listed():
    E, ex = Outcomes(), Derivation("1")
    z = E.variable(vector("z", size("D"), over=size("N")))[1]
    ex.equal(E(2 * z), 2 * E(z))
    record = ex.check()
    assert get_texts(record.symbols) == ["D, N in {1, 2, ...}", "z[n] in R^D"]
    assert get_texts(record.premises) == ["E is under any finite distribution"]


def test_a_factorisation_is_stated_and_its_tables_are_not():
    u, v, w = outcome("u"), outcome("v"), outcome("w")
    p, ex = Joint(u, v, w, parents={v: [u], w: [v]}), Derivation("1")
    ex.equal(p(w | v, u), p(w | v))
    record = ex.check()
    assert get_texts(record.premises) == ["p(u, v, w) = p(u) p(v | u) p(w | v)"]
    assert not any(text.startswith("p") for text in get_texts(record.symbols))


def test_a_distribution_that_differs_between_claims_is_stated_with_each():
    a, t, ex = positive("a"), positive("t"), Derivation("1")
    ex.equal(Gamma(a, 1).of(t)(t), a)
    ex.equal(Gamma(a, 1).of(t).var(t), a)
    assert get_texts(ex.check().premises) == ["t ~ Ga(a, 1)"]
    ex.equal(Gamma(a, 2).of(t)(t), a / 2)
    record = ex.check()
    assert not record.premises
    assert [get_texts(claim.given) for claim in record.claims] == [["t ~ Ga(a, 1)"], ["t ~ Ga(a, 1)"], ["t ~ Ga(a, 2)"]]


def test_a_claim_lists_only_the_premises_and_definitions_that_it_uses():
    a, b, c, t, ex = real("a"), real("b"), real("c"), positive("t"), Derivation("1")
    ex.given(a > b, b > 0, c > 1)
    ex.holds(let("C", 2 * a) > 0)
    ex.equal(Gamma(2, 1).of(t)(t) * let("C", c), 2 * c)
    first, second = ex.check().claims
    assert (get_texts(first.shared_premises), get_texts(first.definitions)) == (["a > b", "b > 0"], ["C = 2*a"])
    assert (get_texts(second.shared_premises), get_texts(second.definitions)) == (["t ~ Ga(2, 1)", "c > 1"], ["C = c"])
