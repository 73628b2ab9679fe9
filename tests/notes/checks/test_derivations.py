"""Derivations: what follows from what, what is a premise, and what is refuted."""

import pytest

POISSON = r"""
**Theorem:** Let $y_1, \ldots, y_n$ be counts with the log-likelihood

$$ \ell(\lambda) = \sum_{i=1}^n (y_i \log \lambda - \lambda) $$

Then, its maximum is at

$$ \hat\lambda = THEOREM $$

**Proof:** Differentiating gives

$$ \begin{split}
\frac{d\ell(\lambda)}{d\lambda} &= \sum_{i=1}^n \left( \frac{y_i}{\lambda} - 1 \right) \\
&= \frac{1}{\lambda} \sum_{i=1}^n y_i ROW
\end{split} $$

Setting this to zero, we obtain

$$ \begin{split}
0 &= \frac{1}{\hat\lambda} \sum_{i=1}^n y_i - n \\
n \hat\lambda &= \sum_{i=1}^n y_i \\
\hat\lambda &= \frac{1}{n} \sum_{i=1}^n y_i
\end{split} $$
"""


def format_poisson_proof(theorem=r"\frac{1}{n} \sum_{i=1}^n y_i", row="- n"):
    return POISSON.replace("THEOREM", theorem).replace("ROW", row)


@pytest.mark.slow
def test_correct_proof_is_confirmed_row_by_row(verdicts):
    assert verdicts(format_poisson_proof()) == "premise holds holds holds premise holds holds"


@pytest.mark.slow
def test_wrong_row_is_refuted_with_its_line_and_repair(steps):
    [wrong] = [step for step in steps(format_poisson_proof(row="+ n")) if step.verdict == "refuted"]
    assert wrong.line == 13
    assert wrong.repair.startswith("flip the sign")
    assert wrong.result.counterexample.lhs != wrong.result.counterexample.rhs


@pytest.mark.slow
def test_theorem_is_compared_with_the_last_row_of_its_proof(verdicts):
    document = format_poisson_proof(theorem=r"\frac{1}{n-1} \sum_{i=1}^n y_i")
    assert verdicts(document) == "premise refuted holds holds premise holds holds"


def test_proof_may_not_rest_on_its_theorem(verdicts):
    document = r"""
    **Theorem:** Let $X$ be a random variable. Then,

    $$ \mathrm{mode}(X) = a^2 + b $$

    **Proof:** Thus, we have

    $$ \mathrm{mode}(X) = a^2 + b $$
    """
    assert "holds" not in verdicts(document)


@pytest.mark.parametrize(("value", "verdict"), [(r"\frac{a}{b^2}", "holds"), (r"\frac{a}{b^3}", "refuted")])
def test_named_distribution_gives_its_moments(verdicts, value, verdict):
    document = rf"Let $X \sim \mathrm{{Gam}}(a, b)$. Then we have $$ \mathrm{{Var}}(X) = {value} $$"
    assert verdicts(document) == verdict


def test_definitions_are_substituted_also_from_a_closing_where(steps):
    document = r"""
    We define
    $$ g(t) = t^2 + c $$
    and so we get
    $$ g(u + 1) - g(u) = 2v $$
    where $v = u + 1/2$.
    """
    assert [(step.verdict, set(step.using)) for step in steps(document)][1] == ("proved", {"line 2", "line 5"})


def test_shapes_come_from_the_prose(steps):
    document = r"""
    Let $X$ be an $n \times p$ matrix and $w$ a $p \times 1$ vector. Expanding gives
    $$ L = (y - X w)^T (y - X w) = y^T y - 2 w^T X y + w^T X^T X w $$
    """
    wrong = steps(document)[1]
    assert wrong.verdict == "refuted"
    assert "2*w^T*X^T*y" in wrong.repaired.text


def test_row_with_two_errors_is_refuted_without_a_repair(steps):
    document = r"Thus $$ s = (a + b)^3 - (a - b)^3 = 5 a^2 b + 7 b^3 + a b $$"
    assert [(step.verdict, step.repair) for step in steps(document)] == [("premise", ""), ("refuted", "")]


def test_density_that_is_proportional_but_not_normalised_is_not_confirmed(verdicts):
    document = r"""
    Given $$ p(\lambda | y) \propto \lambda^{a-1} e^{-b \lambda} $$ we get
    $$ p(\lambda | y) = \frac{b^a}{\Gamma(a + 2)} \lambda^{a-1} e^{-b \lambda} $$ and so
    $$ p(\lambda | y) = \mathrm{Gam}(\lambda; a, b) $$
    """
    assert [verdict == "holds" for verdict in verdicts(document).split()] == [False, False, True]


@pytest.mark.parametrize(
    "document",
    [
        r"We solve $$ x^2 + 2x = x^2 - 2x + 4 a $$",
        r"So the update is $$ \theta = \theta - \eta g $$",
        r"Hence $$ f = 3 x^2 - 6 x a + a^2 = 0 $$",
        r"By independence, we get $$ q = p(x, y | z) = p(x | z) p(y) $$",
        r"As $X$ and $Y$ are uncorrelated, we get $$ v = \mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) $$",
        r"The columns are orthonormal. So $$ r = x^T U^T U x + b^T x = x^T x + b^T x $$",
        r"Dropping constants, we get $$ L = -\frac{1}{2} \log 2\pi - \frac{(x - m)^2}{2} = -\frac{(x - m)^2}{2} $$",
        r"So $$ e = 1 + x + O(x^2) + O(x^3) + O(x^2) = 1 + x + O(x^2) + O(x^3) $$",
        r"The weights sum to one. So $$ m = \sum_{k=1}^K w_k (a_k + c) = \sum_{k=1}^K w_k a_k + c $$",
        r"The label is binary. So $$ m = y^2 a + (1 - y)^2 b + c = y a + (1 - y) b + c $$",
        r"Let $X$ be discrete. So $$ H(X) = - \sum_x p(x) \log_2 p(x) $$",
        r"This gives $$ 0 = -2 \sum_{i=1}^n (y_i - a - b x_i) \\ 0 = -2 \sum_{i=1}^n x_i (y_i - a - b x_i) $$",
        r"Thus $$ g = \nabla_w (w^T A w + b^T w) = 2 A w + b $$",
    ],
)
def test_step_that_may_use_an_unstated_fact_is_not_refuted(verdicts, document):
    actual = verdicts(document)
    assert "refuted" not in actual
    assert "unread" not in actual


def test_definition_outlives_a_heading(verdicts):
    assert verdicts("Let $$ y = 2x $$ So $$ 3y = 6x $$\n\n# Next\n\nSo $$ 3y = 6x $$") == "premise holds holds"


def test_comments_declare_premises_and_skip_steps(verdicts):
    document = r"""
    <!-- check: given x > 0 -->
    So $$ \sqrt{x^2} + 1 = x + 1 $$

    <!-- check: skip -->
    So $$ (a + b)^2 = a^2 + b^2 $$

    <!-- check: premise -->
    So $$ (a + b)^2 = a^2 + b^2 $$

    # Another section

    <!-- check: claim -->
    Let $$ 2 c = 3 d $$

    <!-- check: off -->
    $$ 1 = 2 $$
    <!-- check: on -->
    $$ 1 = 1 $$
    """
    assert verdicts(document) == "holds unread premise refuted unread holds"


def test_comment_that_cannot_be_read_is_reported(record):
    [problem] = record("Text.\n\n<!-- check: symetric A -->\n").failures
    assert problem.location.line == 3
    assert "symmetric" in problem.message


def test_correct_step_is_not_refuted_for_an_earlier_error(verdicts):
    document = r"""
    Thus $$ \begin{aligned} s &= (a + b)^2 - c \\ &= a^2 - 2ab + b^2 - c \end{aligned} $$
    and so we get
    $$ s = b^2 + 2ab + a^2 - c + 0 d $$
    """
    assert verdicts(document).split()[1:] in (["refuted", "holds"], ["refuted", "undecided"])


@pytest.mark.parametrize(("sign", "verdict"), [("-", True), ("+", False)])
def test_equation_for_an_estimate_may_be_scaled(steps, sign, verdict):
    document = rf"""
    Setting the derivative to zero gives
    $$ 0 = -\kappa \sum_{{i=1}}^n \sin(y_i - \hat\mu) \\
    0 = \sum_{{i=1}}^n (\sin y_i \cos \hat\mu {sign} \cos y_i \sin \hat\mu) $$
    """
    assert (steps(document)[1].verdict in ("proved", "numeric")) == verdict


def test_definition_of_the_unknown_does_not_make_two_equations_proportional(verdicts):
    document = r"""
    Let $$ \hat b = u / v $$ Solving gives
    $$ \hat b \, s - \hat b \, t = r - w \\ \hat b (s - t) = r + 3 w^2 $$
    """
    assert verdicts(document).split()[-1] != "holds"


def test_range_between_two_letters_is_not_empty(verdicts):
    document = r"Thus $$ s = \frac{c}{b - a + 1} \sum_{x=a}^b 1 = \frac{c}{b - a + 1} (b - a + 1) $$"
    assert "refuted" not in verdicts(document)


def test_theorem_may_state_a_special_case_beside_the_general_one(verdicts):
    document = r"""
    **Theorem:** Then, $$ L = n \log(u / n) + n $$ and with equal weights $$ L = n \log(v / n) + n $$

    **Proof:** Thus $$ L = n (\log(u / n) + 1) = n \log(u / n) + n $$
    """
    assert verdicts(document) == "holds undecided premise holds"
