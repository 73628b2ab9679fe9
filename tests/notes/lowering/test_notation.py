"""Each notation, in an identity and in a near miss of it."""

import pytest

# A left side, a right side that equals it, and one that does not.
IDENTITIES = [
    (r"(a+b)^2", r"a^2 + 2ab + b^2", r"a^2 + ab + b^2"),
    (r"\frac12 x + \tfrac{x}{2}", r"1x", r"2x"),
    (r"\sqrt[3]{8 a^3} + \sqrt{a}", r"2a + a^{1/2}", r"4a + a^{1/2}"),
    (r"e^{x+y}", r"\exp(x) \exp\{y\}", r"\exp(x) + \exp\{y\}"),
    (r"\log ab", r"\ln a + \ln b", r"\ln a \cdot \ln b"),
    (r"\log_2 (4x)", r"2 + \log_2 x", r"4 + \log_2 x"),
    (r"\sin^2 x + \cos^2 x", r"1", r"2"),
    (r"\sin(x \pm y)", r"\sin x \cos y \pm \cos x \sin y", r"\sin x \cos y \mp \cos x \sin y"),
    (r"α (β − γ)", r"\alpha\beta - \alpha\gamma", r"\alpha\beta + \alpha\gamma"),
    (
        r"\sum_{i=1}^n (x_i - \mu)^2",
        r"\sum_{i=1}^n x_i^2 - 2\mu \sum_{j=1}^n x_j + n\mu^2",
        r"\sum_{i=1}^n x_i^2 - n\mu^2",
    ),
    (r"\sum_{i=1}^n (x_i - \bar x)^2", r"\sum_{i=1}^n x_i^2 - n \bar x^2", r"\sum_{i=1}^n x_i^2 + n \bar x^2"),
    (
        r"\prod_{i=1}^n \lambda e^{-\lambda x_i}",
        r"\lambda^n e^{-\lambda \sum_i x_i}",
        r"\lambda e^{-\lambda \sum_i x_i}",
    ),
    (r"1 + 2 + \dots + n", r"\frac{n(n+1)}{2}", r"\frac{n(n-1)}{2}"),
    (r"\log (x_1 \cdots x_n)", r"\log x_1 + \ldots + \log x_n", r"x_1 + \ldots + x_n"),
    (r"\sum_{k=0}^\infty \frac{\lambda^k}{k!}", r"e^\lambda", r"e^{-\lambda}"),
    (r"\sum_{k=0}^n \binom{n}{k} a^k b^{n-k}", r"(a+b)^n", r"(a+b)^{n-1}"),
    (r"{n \choose k}", r"\frac{n!}{k! (n-k)!}", r"\frac{n!}{k! (n+k)!}"),
    (r"B(a, b) \Gamma(a+b)", r"\Gamma(a) \Gamma(b)", r"\Gamma(a+1) \Gamma(b)"),
    (r"\frac{d}{dx} \log \Gamma(x+1)", r"\psi(x) + 1/x", r"\psi(x) - 1/x"),
    (r"\frac{\partial^2}{\partial x \partial y} x^2 y^3", r"6 x y^2", r"3 x y^2"),
    (r"\frac{d}{d\sigma^2} \log \sigma^2", r"\frac{1}{\sigma^2}", r"\frac{2}{\sigma}"),
    (r"\frac{\partial}{\partial w_k} \sum_{i=1}^n w_i^2 a_i", r"2 w_k a_k", r"w_k a_k"),
    (r"\int_0^\infty x e^{-\lambda x} \, dx", r"\frac{1}{\lambda^2}", r"\frac{1}{\lambda}"),
    (r"\int x e^{x} \, \mathrm{d}x", r"(x - 1) e^x", r"(x + 1) e^x"),
    (r"\int_a^b 2x \, dx", r"\left[ x^2 \right]_a^b", r"\left[ x^2 \right]_b^a"),
    (r"\left. x^3 \right|_{x=0}^{x=2}", r"8", r"6"),
    (r"\lim_{n \to \infty} (1 + x/n)^n", r"e^x", r"e^{-x}"),
    (r"(\mathbf{A}\mathbf{B})^\top", r"\mathbf{B}^\top \mathbf{A}^\top", r"\mathbf{A}^\top \mathbf{B}^\top"),
    (r"((AB)^{-1})^T", r"(A^T)^{-1} (B^T)^{-1}", r"(B^T)^{-1} (A^T)^{-1}"),
    (r"x^T A x", r"\operatorname{tr}(A x x^T)", r"\operatorname{tr}(A) x^T x"),
    (r"\|y - Xw\|^2", r"y^T y - 2 w^T X^T y + w^T X^T X w", r"y^T y - w^T X^T y + w^T X^T X w"),
    (r"x^T x", r"\sum_{i=1}^n x_i^2", r"\sum_{i=1}^n x_i"),
    (r"\nabla_{\mathbf{w}} \mathbf{w}^T A \mathbf{w}", r"(A + A^T) \mathbf{w}", r"(A - A^T) \mathbf{w}"),
    (r"|I + u v^T|", r"1 + v^T u", r"1 - v^T u"),
    (r"\begin{vmatrix} a & b \\ c & d \end{vmatrix}", r"ad - bc", r"ad + bc"),
    (
        r"\begin{pmatrix} 1 & a \\ 0 & 1 \end{pmatrix}^{-1}",
        r"\begin{bmatrix} 1 & -a \\ 0 & 1 \end{bmatrix}",
        r"\begin{bmatrix} 1 & a \\ 0 & 1 \end{bmatrix}",
    ),
    (r"\mathrm{Var}(aX + b)", r"a^2 \mathrm{Var}(X)", r"a \mathrm{Var}(X)"),
    (r"\mathrm{Cov}(X, Y)", r"E[XY] - E[X] E[Y]", r"E[XY] + E[X] E[Y]"),
    (
        r"\langle (x - \langle x \rangle)^2 \rangle",
        r"\langle x^2 \rangle - \langle x \rangle^2",
        r"\langle x^2 \rangle + \langle x \rangle^2",
    ),
    (r"p(a \mid b) \, p(b)", r"p(b | a) \, p(a)", r"p(a | b) \, p(a)"),
    (r"p(y|m)", r"\int p(y|\theta,m) p(\theta|m) d\theta", r"\int p(y|\theta,m) p(m|\theta) d\theta"),
    (r"\mathcal{N}(x | 0, 1)", r"\frac{1}{\sqrt{2\pi}} e^{-x^2/2}", r"\frac{1}{\sqrt{2\pi}} e^{-x^2}"),
    (r"\int x \, \mathrm{Gam}(x; a, b) \, dx", r"a / b", r"b / a"),
    (r"2 f(x + y) - f(y + x)", r"f(x + y)", r"-f(x + y)"),
    (
        r"|x| + x",
        r"\begin{cases} 2x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
        r"\begin{cases} 2x & x < 0 \\ 0 & x \ge 0 \end{cases}",
    ),
    (r"\frac{2}{3}", r"0.667", r"0.677"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("left", "right", "wrong"), IDENTITIES, ids=range(len(IDENTITIES)))
def test_identity_holds_and_near_miss_is_refuted(formula, left, right, wrong):
    assert formula(f"{left} = {right}").verdict in ("proved", "numeric")
    assert formula(f"{left} = {wrong}").verdict == "refuted"


@pytest.mark.parametrize(
    "latex",
    [
        r"\sqrt{x^2} = x",
        r"E[XY] = E[X] E[Y]",
        r"p(x, y) = p(x) p(y)",
        r"p(y | m_1) = p(y | m_2)",
        r"\mathrm{Var}(E[Y | X]) = 0",
        r"\frac{\partial L}{\partial w} = 0",
        r"\frac{\partial L(w)}{\partial w_i} = 0",
        r"\mathbf{A} \mathbf{B} = \mathbf{B} \mathbf{A}",
        r"\int f(x) g(x) dx = \int f(x) dx \int g(x) dx",
        r"\sum_{x \in A} f(x) = \sum_{x \in B} f(x)",
        r"\int_0^1 f(x) dx = \int_0^2 f(x) dx",
        r"f(x) = f(y)",
    ],
)
def test_special_case_is_not_confirmed(formula, latex):
    assert formula(latex).verdict in ("undecided", "refuted")


def test_premise_decides_open_formula(formula):
    gradient = r"\nabla_{\mathbf{w}} \mathbf{w}^T A \mathbf{w} = 2 A \mathbf{w}"
    assert formula(gradient).verdict == "undecided"
    assert formula(gradient, "symmetric A").verdict == "proved"
    assert formula(r"\sqrt{x^2} = x", "x > 0").verdict == "proved"
    assert formula(r"\sqrt{x^2} = x", "x < 0").verdict == "refuted"
    assert formula(r"2y = 2x + 2", "y = x + 1").verdict == "proved"


@pytest.mark.slow
def test_inequalities_and_proportions(formula):
    assert formula(r"a^2 + b^2 \ge 2ab").verdict == "proved"
    assert formula(r"a^2 + b^2 \le 2ab").verdict == "refuted"
    assert formula(r"p(\theta | y) \propto p(y | \theta) p(\theta)").verdict == "proved"
    assert formula(r"p(\theta | y) \propto p(y | \theta)").verdict not in ("proved", "numeric")


def test_record_has_reading_and_assumptions(formula):
    step = formula(r"x^T A y = y^T A^T x", r"A \in \mathbb{R}^{n \times p}")
    assert step.reading.text == "x^T*A*y = y^T*A^T*x"
    assert {shown.text for shown in step.assuming} >= {"A in R^(n x p)", "x in R^n", "y in R^p"}
