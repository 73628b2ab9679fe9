from checker import Derivation, Joint, Outcomes, exp, log, outcome, real, size, vector
from checker.ir.results import Plot
from checker.report.counterexamples import explain_result
from checker.report.plots import draw_plot

x, y = real("x"), real("y")


def explain_claim(state):
    ex = Derivation("1")
    state(ex)
    return explain_result(ex.check().claims[0].result)


def test_the_two_values_are_named_for_what_they_are():
    assert "the left side is" in explain_claim(lambda ex: ex.equal(x, x + 1))
    assert "instead it is" in explain_claim(lambda ex: ex.proportional(x, x**2, of=x))
    assert "the objective as claimed is" in explain_claim(lambda ex: ex.minimum(x**2, {x: 1}))
    moved = explain_claim(lambda ex: ex.up_to_constant(x + y, x + 2 * y, of=[x, y]))
    assert "the difference of the sides is" in moved and "with y = " in moved and "'" not in moved


def test_a_point_without_sizes_or_chance_reads_as_plain_numbers():
    E, w = Outcomes(), vector("w", size("D"))
    sentence = explain_claim(lambda ex: ex.equal(E(E.variable("X") * w), 3 * E(E.variable("X")) * w))
    assert "w = 1" in sentence and "[" not in sentence and "outcomes" not in sentence


def test_a_long_point_names_each_value_once():
    many = [real(f"a{i}") for i in range(8)]
    assert explain_claim(lambda ex: ex.equal(sum(many), sum(many) + 1)).count("= 1") == 1


def test_a_pole_does_not_flatten_the_plot():
    drawing = draw_plot(Plot("x", 2, (0, 1, 2, 3, 4), (1e60, 1e-70, 2, 3, 4), (1, 1, 1, 1, 1)))
    assert drawing.y_range == ("0", "4")


def test_a_primed_symbol_of_the_claim_is_not_taken_for_a_second_point():
    sentence = explain_claim(lambda ex: ex.up_to_constant(x + real("x'") + y, 2 * y, of=y))
    first_point, _, change = sentence.partition("and with")
    assert "x' =" in first_point and "x" not in change


def test_a_failed_implication_compares_no_sides():
    n = size("n")
    sentence = explain_claim(lambda ex: ex.equivalent(2 * n >= 6, n >= 4))
    assert sentence == "at n = 3, 2*n >= 6 holds, but n >= 4 does not"


def test_tables_have_the_names_of_their_probabilities():
    u, v = outcome("u"), outcome("v")
    q = Joint(u, v, parents={}, name="q")
    sentence = explain_claim(lambda ex: ex.equal(q.E(log(q(u))), 0))
    assert "q(u) = [" in sentence and "v takes a single value" in sentence
    assert "K_" not in sentence and "q_" not in sentence
    E = Outcomes()
    sentence = explain_claim(lambda ex: ex.equal(E.var(E.variable("X")), 0))
    assert "P(outcome) = [" in sentence and "chances" not in sentence


def test_a_point_with_rational_sides_is_preferred():
    assert (
        explain_claim(lambda ex: ex.equal(exp(x), 3 * exp(x))) == "at x = 0, the left side is 1 and the right side is 3"
    )
