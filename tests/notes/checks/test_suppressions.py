"""Correct documents that resemble errors. Each is paired with a near miss, which lacks what makes it correct."""

import pytest

from checker.notes.checking import check_formula

BINARY = r"$$ L = \sum_{i=1}^n (y_i^2 - 2 p y_i + p^2) = \sum_{i=1}^n (y_i - 2 p y_i + p^2) $$"
SQUARE = r"Let $H \in \mathbb{R}^{n \times n}$ and $y \in \mathbb{R}^n$. "
CROSS = "$$ L = a x^2 + 2axy + a y^2 = a x^2 + a y^2 $$"
TYPO = "$$ f = (a+b)^2 + c = a^2 + 3ab + b^2 + c $$"


@pytest.mark.parametrize(
    ("prose", "display"),
    [
        ("The labels are 0 or 1.", BINARY),
        (r"Here $y_i \in \{0, 1\}$.", BINARY),
        (r"The labels are $\pm 1$.", "$$ L = y^2 - 2yf + f^2 = (1 - yf)^2 $$"),
        ("It is a projection.", SQUARE + "$$ r = y^T (I - 2H + H^2) y = y^T (I - H) y $$"),
        ("It is symmetric.", SQUARE + r"$$ g = \frac12 (H + H^T) y + y = H y + y $$"),
        ("Over GF(2),", CROSS),
        ("If the means coincide,", r"$$ D = \frac{s^2 + (a-b)^2}{2t^2} - \frac12 = \frac{s^2}{2t^2} - \frac12 $$"),
        ("The cross term is negligible:", CROSS),
        ("A common mistake is to write", TYPO),
        ("For large samples,", r"$$ v = \frac{n-1}{n} s + \frac{m^2}{n+1} = \frac{n-1}{n} s + \frac{m^2}{n} $$"),
        ("Absorbing the half,", r"$$ J = \frac12 \sum_{i=1}^n (y_i - w x_i)^2 = \sum_{i=1}^n (y_i - w x_i)^2 $$"),
    ],
)
@pytest.mark.slow
def test_preceding_prose_suppresses_a_refutation(verdicts, steps, prose, display):
    assert "refuted" not in verdicts(f"{prose} {display}")
    assert steps(display)[-1].severity


@pytest.mark.slow
@pytest.mark.parametrize(
    ("document", "right", "wrong"),
    [
        (r"$$ H = -\frac12 \log \frac12 - \frac12 \log \frac12 = @ $$", "1", "3"),
        (r"$$ o = \frac{224 - 7 + 6}{2} + 1 = @ $$", "112", "111"),
        ("$$ z = a^2 - b^2 @^2 = a^2 + b^2 + 0 @ + ab - ab $$", "i", "c"),
        ("$$ v = p q^2 + q p^2 + p = pq(p+q) + p = @ + p $$", "pq", "pq(p-q)"),
        ("$$ L = a x^2 + @ + a y^2 = a x^2 + a y^2 $$", r"\cancel{2axy}", "2axy"),
        ("$$ L = a x^2 + @ + a y^2 = a x^2 + a y^2 $$", r"\underbrace{2axy}_{=0}", "2axy"),
        (r"$$ L = a x^2 + 2axy + a y^2 = a x^2 + a y^2 @ $$", r"\quad \text{(by orthogonality)}", ""),
        (CROSS + " @", "One of the two is always zero.", "This is all."),
        (r"Let $Z \sim \mathcal{N}(m, s)$. $$ v = \mathrm{Var}(Z) + \mathbb{E}[Z]^2 = @ + m^2 $$", "s^2", "2s"),
        (
            r"We get $$ L = \log(1 + e^{-wx-b}) + (w + 1)^2 $$ and then we get $$ L = @ $$",
            r"\log(1 + e^{wx+b}) + (w + 1)^2",
            r"\log(1 + e^{-wx} e^{-b}) + w^2 - 2w + 1",
        ),
    ],
)
def test_step_may_follow_another_convention(verdicts, steps, document, right, wrong):
    assert "refuted" not in verdicts(document.replace("@", right))
    assert any(step.severity for step in steps(document.replace("@", wrong)))


VECTORS = r"Let $u, v \in \mathbb{R}^d$. "


@pytest.mark.parametrize(
    ("prose", "display"),
    [
        ("The estimator is unbiased.", r"$$ e = b^2 + v + \sigma^2 = v + \sigma^2 $$"),
        ("The noise has unit variance.", r"$$ l = \frac{(y-\mu)^2}{2\sigma^2} = \frac12 (y-\mu)^2 $$"),
        ("The data are centred. Expanding,", r"$$ s = \sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 $$"),
        ("No striding:", r"$$ o = \frac{n + 2p - k}{s} + 1 = n + 2p - k + 1 $$"),
        ("The errors are uncorrelated.", r"$$ v = r s^2 + \frac{1-r}{B} s^2 = \frac{s^2}{B} $$"),
        ("Both lie on the sphere.", VECTORS + r"$$ D = \|u\|^2 + \|v\|^2 - 2u^T v = 2 - 2 u^T v $$"),
        ("One unit is dead.", CROSS),
    ],
)
def test_vanishing_symbol_is_a_warning_at_most(verdicts, steps, prose, display):
    assert "refuted" not in verdicts(f"{prose} {display}")
    assert steps(f"Simplifying, {display}")[-1].severity


@pytest.mark.parametrize(
    "display",
    [
        TYPO,
        r"$$ u = w - \eta (g + \lambda w) = (1 - \lambda) w - \eta g $$",
        r"$$ f = (a + b)^2 + c - c = a^2 - 2ab + b^2 $$",
    ],
)
def test_unparsed_prose_does_not_suppress_a_typo(verdicts, display):
    assert "refuted" in verdicts(f"The estimator is unbiased. {display}")


def test_equation_to_be_solved_may_use_a_definition(verdicts):
    document = r"""
        The weights are $$ r_n = \frac{a_n}{a_n + b_n} $$ The M step solves
        $$ \sum_{n=1}^N r_n x_n = \mu \sum_{n=1}^N r_n $$
        """
    assert "refuted" not in verdicts(document)


@pytest.mark.parametrize(
    ("latex", "later"),
    [
        (r"-x (y - x w) + l w = (x^2 - l) w - x y", "`- l`"),
        (r"(\frac1a + \frac1b)^{-1} = \frac{a+b}{ab}", r"`\frac{a+b}{ab}`"),
    ],
)
def test_repair_prefers_the_later_side(formula, latex, later):
    assert formula(latex).repair.endswith(later)


@pytest.mark.parametrize("scripts", ["^+", "^{+}", "_+", "_{++}", "_{>0}", r"_{\geq 0}", "_0^+"])
def test_half_line_is_read(formula, scripts):
    step = formula("|x| + x = 2x", rf"x \in \mathbb{{R}}{scripts}")
    assert step.verdict == "proved"
    assert [premise.text for premise in step.assuming] == ["x >= 0" if scripts in (r"_{\geq 0}", "_0^+") else "x > 0"]


@pytest.mark.parametrize("premise", ["x >", "", r"\foo{x} > 0", "x is negative", "x > {0", "x < 0 and so on"])
def test_formula_with_an_unreadable_premise_is_not_checked(tmp_path, premise):
    record = check_formula(tmp_path, "|x| + x = 0", ["y > 0", premise])
    assert not record.displays
    assert [f"--given `{premise}`" in problem.message for problem in record.failures] == [True]


@pytest.mark.parametrize("premise", [r"x \in S", r"x \in \mathbb{R}^-", r"x \in \mathbb{R}_-"])
def test_premise_that_is_not_understood_stops_a_refutation(formula, premise):
    assert formula("|x| + x = 0", premise).verdict != "refuted"


def test_derivative_may_be_a_row(formula):
    given = r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"
    assert formula(r"\frac{\partial}{\partial x} x^T A x = x^T (A + A^T)", *given).verdict != "refuted"
    assert formula(r"\frac{\partial}{\partial x} x^T A x = (A - A^T) x", *given).verdict == "refuted"


def test_equation_after_an_identity_is_not_refuted(verdicts):
    document = r"""
        Let $w \in \mathbb{R}^d$ and $S \in \mathbb{R}^{d \times d}$. This gives
        $$ 2 (S w - \lambda w) = 2 S w - 2\lambda w $$
        $$ S w = \lambda w $$
        """
    assert "refuted" not in verdicts(document)


@pytest.mark.parametrize(
    ("latex", "premise"),
    [
        ("x^2 + y^2 = 1 - 2xy", "x + y = 1"),
        (r"x^2 \ge x", r"x \in [1, 2]"),
        ("|x| + x = 0", r"x \in (-\infty, 0)"),
        ("Q^T Q x = x", "orthogonal Q"),
        ("A^T + A = 2A", r"A \succ 0"),
    ],
)
def test_premise_is_applied(formula, latex, premise):
    assert formula(latex, premise).verdict in ("proved", "numeric")
    assert formula(latex).verdict == "refuted"


@pytest.mark.parametrize(("latex", "premise"), [("x^2 = x", r"x \in \{0, 1\}"), ("E[XY] = E[X] E[Y]", r"X \perp Y")])
def test_no_counterexample_violates_a_premise(formula, latex, premise):
    assert formula(latex, premise).verdict != "refuted"
    assert formula(latex).verdict == "refuted"


def test_premise_that_states_nothing_is_an_error(tmp_path):
    (problem,) = check_formula(tmp_path, "x = x", ["x is positive"]).failures
    assert "x is positive" in problem.message


def test_unclosed_brace_does_not_hide_a_step(verdicts):
    assert verdicts(r"$$ \frac{1}{2 = x $$") == "unread"


def test_checking_stays_off_past_a_heading(verdicts):
    document = f"<!-- check: off -->\n{TYPO}\n\n# Next\n\n{TYPO}\n\n<!-- check: on -->\n{TYPO}"
    assert verdicts(document).split().count("refuted") == 1


@pytest.mark.parametrize(("name", "comment"), [("page.md", "<!-- check: skip -->"), ("page.tex", "% check: skip")])
def test_trailing_comment_skips_its_display(steps, name, comment):
    actual = steps(f"{TYPO} {comment}\n\n{TYPO}", name)
    assert [step.line for step in actual if step.verdict == "refuted"] == [3]


def test_update_is_no_equation(verdicts):
    assert "holds" not in verdicts(r"We repeat $$ w = w - \eta (a w - b) $$ and so $$ a w = b $$")
    assert verdicts(r"We have $$ 0 = \eta (a w - b) $$ and so $$ \eta a w = \eta b $$").endswith("holds")


@pytest.mark.parametrize(
    "document",
    [
        r"The consumer maximizes utility, which gives $$ \frac{d}{dc} \left( \log c + \beta \log(w - c) \right) = 0 $$",
        r"The particle obeys $$ \frac{d}{dt} (m t^2 + k t) = k $$",
        r"Multiplying by the integrating factor gives $$ \frac{d}{dx} \left( e^{2x} y \right) = e^{2x} x $$",
        r"The two curves are tangent when $$ \frac{d}{dx} (x^2 + a x) = \frac{d}{dx} (a x^3) $$",
        r"The total risk is $$ \mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) $$",
        r"The coefficient is $$ a = \int_0^1 t \cos(n \pi t) dt = \frac{1}{n^2 \pi^2} [\cos(n \pi t)]_{t=0}^1 $$",
        r"The rate in percent is $$ \frac{3}{4} = 75 $$",
        r"Working modulo seven, $$ 3 \cdot 5 = 1 $$",
        r"The tail has the mass $$ \int_1^\infty x^{-p} dx = \frac{1}{p-1} $$",
        r"The posterior is $$ \frac{1}{39 + 103} \begin{pmatrix} 39 \\ 103 \end{pmatrix}"
        r" = \begin{pmatrix} 0.275 \\ 0.725 \end{pmatrix} $$",
        r"Both have one distribution. $$ r = \frac{H(X) - H(Y|X)}{H(X)} = \frac{H(Y) - H(Y|X)}{H(X)} $$",
        r"So $$ m = \sum_z p(z | x) p(y | z, x) = \sum_z p(z | x) p(y | z) $$",
    ],
)
@pytest.mark.slow
def test_correct_equation_that_is_no_identity_is_not_refuted(verdicts, document):
    assert "refuted" not in verdicts(document)
