"""A step that needs a sign, a constant or a scalar that the document does not state is not confirmed."""

# ruff: noqa: E501
import pytest

from checker.notes.records import CONFIRMED

FALSE_STEPS = [
    r"Let $x$ be a real number. Then $$\log(x^2) = 2\log x$$",
    r"For all $x \in \mathbb{R}$, $$\sqrt{x^2} = (\sqrt{x})^2$$",
    r"We have $$\log(xy) = \log x + \log y$$ Also, $$|x| = x$$",
    r"For any integer $n$, we have $$x^n \geq 0$$",
    r"Thus $$|x|^k = x^k$$",
    r"Hence $$\log(x^2) = 2 \log x$$",
    r"Hence $$\log |S| = \log |S^T|$$ and $$x^T S y = y^T S x$$",
    r"We have $$z = w x + b$$ Therefore $$\frac{\partial}{\partial w} (z^2 + w^2) = 2w$$",
    r"Suppose $e^y = x$. Then $$\frac{d}{dx}(x y) = y$$",
    r"On the circle $x^2 + y^2 = 1$, we get $$\frac{d}{dx}(x^2 + y^2) = 2x$$",
    r"Write $w x + b = z$. Then $$\frac{\partial}{\partial w}(w z) = z$$",
    r"Let $2u = t^2 + s$. Then $$\frac{\partial}{\partial t}(t u) = u$$",
    r"We compute $$\mu = \frac{1}{n} \sum_{j=1}^n x_j, \qquad \frac{\partial (x_i - \mu)}{\partial x_i} = 1$$",
    r"Then $$\frac{\partial}{\partial w} (w u) = u$$ where $u = w^2 x$.",
    r"If $y = w x$, then $$\frac{\partial}{\partial w}(w y) = y$$",
    r"Therefore $$p = \frac{1}{1+e^{-z}}$$ $$\frac{\partial}{\partial z} (z p) = p$$",
    r"We get $$u = w x$$ $$v = u^2 + b$$ so $$\frac{\partial}{\partial w} (w v) = v$$",
    r"For square matrices, $$e^{A+B} = e^A e^B$$",
    r"Let $W$ be a matrix. Then $$W^T = W^T$$ and $$e^{A+B} = e^A e^B$$",
    r"When $x > 0$ the unit is active. For a general input, $$\mathrm{ReLU}(x) = x$$",
    r"We have $$u = t^2 + c$$ so $$\int_0^1 t u \, dt = \frac{u}{2}$$",
    r"We have $$a = n b$$ so $$\lim_{n \to \infty} \frac{a}{n} = 0$$",
    r"Hence $$2\,\mathbb{E}[r b] = 2 b \, \mathbb{E}[r]$$ where $b$ is a random baseline.",
    r"Let $\tau$ be a lag of either sign. Hence $$|\tau| + 1 = \tau + 1$$",
    r"Let $\Lambda$ be the diagonal matrix of eigenvalues of a symmetric matrix. Hence $$x^T \Lambda x \geq 0$$",
    r"Let $\Omega$ be a skew-symmetric matrix. Hence $$x^T \Omega y = y^T \Omega x$$",
    r"Let $\Sigma \in \mathbb{R}^{n \times n}$ be an arbitrary matrix. Hence $$x^T \Sigma y = y^T \Sigma x$$",
    r"Let $\Psi$ be a random Gaussian matrix. Hence $$x^T \Psi y = y^T \Psi x$$",
    r"The Jacobians $J_1$ and $J_2$ satisfy $$J_1 J_2 - J_2 J_1 = 0$$",
    r"The operators $S$ and $T$ give $$(S + T)^2 = S^2 + 2ST + T^2$$",
    r"Case 1: $x \geq 0$. Then $$|x| + 1 = x + 1$$ Case 2: $x < 0$. Then $$|x| + 2 = x + 2$$",
    r"Either $x > 0$ or $y > 0$. Then $$|x| + 1 = x + 1$$",
    r"Let $X$, $Y$, $Z$ be pairwise independent. Then $$2\mathbb{E}[XYZ] = 2\mathbb{E}[X]\mathbb{E}[Y]\mathbb{E}[Z]$$",
    r"Let $X$ and $Y$ be conditionally independent. Then $$2\mathbb{E}[XY] = 2\mathbb{E}[X]\mathbb{E}[Y]$$",
    r"Thus $$ P(A \cup B) - P(A) = P(B) $$",
    r"Thus $$ P(A \cup B) < P(A) + P(B) $$",
    r"Thus $$ P(A | B) + P(A | B^c) = 1 $$",
    r"Thus $$ P(A \setminus B) + P(B) = P(A) $$",
    r"Thus $$ P((A \cap B)^c) - P(A^c \cap B^c) = 0 $$",
    r"Let $\hat y = w x + b$. Then $$\frac{\partial}{\partial b} (b \hat y^{(i)}) = \hat y^{(i)}$$",
    r"Let $\hat y = w x + b$. Then $$\frac{\partial}{\partial b} (b^2 + \hat y_i) = 2b$$",
    r"Let $z_n = w x_n$. Then $$\frac{\partial}{\partial w} (w z_m) = z_m$$",
    r"Let $z_n = w x_n$. Then $$\frac{\partial}{\partial w} (w z_1) = z_1$$",
    r"Let $\mathbf{z} = w \mathbf{x}$. Then $$\frac{\partial}{\partial w} (w z_n) = z_n$$",
    r"Let $z \approx w x$. Then $$\frac{\partial}{\partial w} (w z) = z$$",
    r"Let $p \propto e^{w x}$. Then $$\frac{\partial}{\partial w} (w p) = p$$",
    r"Let $z \leftarrow w x$. Then $$\frac{\partial}{\partial w} (w z) = z$$",
]
TRUE_STEPS = [
    r"Let $\hat y^{(i)} = w x^{(i)} + b$. Then $$\frac{\partial}{\partial b} (y^{(i)} - \hat y^{(i)})^2 = -2 (y^{(i)} - \hat y^{(i)})$$",
    r"Thus $$ P(A \cup B) = P(A) + P(B) - P(A \cap B) $$",
    r"Thus $$ P(A \cup B) \leq P(A) + P(B) $$",
    r"Thus $$ P(A | B) + P(A^c | B) = 1 $$",
    r"Thus $$ P(A | B) P(B) + P(A | \bar B) P(\bar B) = P(A) $$",
    r"Thus $$ P(A \setminus B) + P(A \cap B) = P(A) $$",
    r"Thus $$ P((A \cup B)^c) - P(A^c \cap B^c) = 0 $$",
    r"Let $X$ and $Y$ be pairwise independent. Then $$2\mathbb{E}[XY] = 2\mathbb{E}[X]\mathbb{E}[Y]$$",
    r"$x$ and $y$ are conditionally independent given $z$. Then $$2 p(x, y|z) = 2 p(x|z) p(y|z)$$",
    r"Case 1: $x \geq 0$. Then $$|x| + 1 = x + 1$$ Case 2: $x < 0$. Then $$|x| + 2 = 2 - x$$",
    r"Hence $$\log \sigma^2 = 2 \log \sigma$$",
    r"Let $x > 0$. Hence $$\log x^2 = 2 \log x$$",
    r"Let $x \in \mathbb{R}$ with $x > 1$. Then $$e^{\log x} = x$$",
    r"Subject to $x^2 + y^2 = 1$, we find $$\frac{\partial}{\partial x} (x y + \lambda (x^2 + y^2 - 1)) = y + 2 \lambda x$$",
    r"On the circle $x^2 + y^2 = r^2$, we get $$\frac{d}{dx}(x^2 + y^2) = 2x + 2y \frac{dy}{dx}$$",
    r"We have $$\frac{\partial \ell}{\partial v} = -\frac{1}{2v} + \frac{(x-m)^2}{2v^2} = 0$$ which gives $$v = (x - m)^2$$ Next, $$\frac{\partial}{\partial m} \frac{(x-m)^2}{2v} = -\frac{x-m}{v}$$",
    r"The model gives $$y = b x + \varepsilon$$ Thus $$\frac{\partial}{\partial b} (y - b x)^2 = -2 x (y - b x)$$",
]


@pytest.mark.parametrize("text", FALSE_STEPS)
def test_false_step_is_not_confirmed(steps, text):
    assert steps(text)[-1].verdict not in CONFIRMED


@pytest.mark.parametrize("text", TRUE_STEPS)
def test_similar_true_step_is_confirmed(steps, text):
    assert steps(text)[-1].verdict in CONFIRMED


def test_sign_from_another_step_prevents_a_refutation(steps):
    step = steps(r"Thus $$ \log(p (1 - p)) = \log p + \log(1 - p) $$ Hence $$ \sqrt{(1 - p)^2} + p = 1 $$")[-1]
    assert step.severity is None


def test_distribution_among_the_conditions_prevents_a_refutation(steps):
    text = r"Hence $$ \frac{P(s, a | \pi_\theta, u)}{P(s | \pi_\theta, u)} = \pi_\theta(a | s) $$"
    assert steps(text)[-1].severity is None


def test_ito_differential_is_not_reported(steps):
    assert steps(r"By Ito's lemma, $$ d(W_t^2) = 2 W_t \, dW_t + dt $$")[-1].severity is None


def test_sign_in_the_argument_of_an_unknown_macro_makes_no_step(steps):
    (step,) = steps(r"Then $$ \Average{x \sim p}{n = 1} = a + b $$")
    assert (step.verdict, step.unknown_macro) == ("unread", r"\Average")
