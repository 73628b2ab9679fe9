"""What notation means, by a relation that holds and a near miss of it. `@` marks where the two differ."""

# ruff: noqa: E501
import pytest

SQUARE = r"Let $A \in \mathbb{R}^{n \times n}$. "
PAIRS = {
    "density parameter": (
        r"$$ \nabla_\theta \log p_\theta(x) = @ $$",
        r"\frac{\nabla_\theta p_\theta(x)}{p_\theta(x)}",
        "0",
    ),
    "policy": (r"$$ \pi_w(a|s) \nabla_w \log \pi_w(a|s) = @ \nabla_w \pi_w(a|s) $$", "", "2"),
    "function parameter": (
        r"$$ \frac{\partial}{\partial w} f_w(x)^2 = @ $$",
        r"2 f_w(x) \frac{\partial}{\partial w} f_w(x)",
        "0",
    ),
    "time subscript": (r"$$ \frac{d}{dt} (t x_t) = x_t @ $$", r"+ t \frac{d x_t}{dt}", ""),
    "score": (r"$$ \mathbb{E}_{x \sim p_\theta}[\nabla_\theta \log p_\theta(x)] = @ $$", "0", "1"),
    "policy gradient": (
        r"$$ \nabla_\theta \mathbb{E}_{x \sim q_\theta}[f(x)] = \mathbb{E}_{x \sim q_\theta}[f(x) \nabla_\theta @ q_\theta(x)] $$",
        r"\log",
        "",
    ),
    "defined symbol": (r"Let $z = w x + b$. $$ \frac{\partial}{\partial w} z^2 = @ $$", "2 z x", "0"),
    "nested definitions": (r"Let $z = 3 w$ and $u = z^2$. $$ \frac{d u}{d w} = @ \frac{d u}{d z} $$", "3", "2"),
    "defined function": (r"Let $f(x) = x^3$. $$ \frac{df}{dx} = @ x^2 $$", "3", "2"),
    "hidden parameter": (r"Let $f(x) = w x^2$. $$ \frac{\partial f(u)}{\partial w} = @ $$", "u^2", "0"),
    "defined under an integral": (r"Let $y = x^2$. $$ \int_0^1 y \, dx = @ $$", r"\frac13", "y"),
    "prime": (r"Let $f(x) = \sin x$. $$ f''(2u) = @ \sin(2u) $$", "-", "-4"),
    "operator power": (r"$$ \left(\frac{d}{dx}\right)^2 x^3 = @ x $$", "6", "3"),
    "product rule without arguments": (r"$$ (fg)' = f'g @ fg' $$", "+", "-"),
    "quotient rule without arguments": (r"$$ (f/g)' = \frac{f'g @ fg'}{g^2} $$", "-", "+"),
    "implicit function": (r"$$ \frac{d}{dx} y^2 = @ \frac{dy}{dx} $$", "2 y", "y"),
    "differential": (r"Let $u = x^2 + 1$. $$ du = @ x \, dx $$", "2", "3"),
    "antiderivative": (r"$$ \int \cos(2x) \, dx = @ \sin(2x) + C $$", r"\frac12", "2"),
    "kronecker delta": (r"$$ \frac{\partial x_i}{\partial x_j} = @ $$", r"\delta_{ij}", "0"),
    "excluded index": (r"$$ \sum_{j \neq i} x_j = \sum_j x_j @ x_i $$", "-", "+"),
    "renamed index": (r"$$ \sum_i x_i = @ \sum_j x_j $$", "", "2"),
    "softmax": (r"$$ \sum_{i=1}^n \mathrm{softmax}(\mathbf{z})_i = @ $$", "1", "n"),
    "relu": (r"$$ \mathrm{ReLU}(x) + \mathrm{ReLU}(-x) = @ $$", "|x|", "2x"),
    "sigmoid": (r"$$ \sigma'(z) = \sigma(z) (1 @ \sigma(z)) $$", "-", "+"),
    "divergence": (r"$$ \mathrm{KL}[q(z) \| p(z)] = \mathbb{E}_{q(z)}[\log q(z) @ \log p(z)] $$", "-", "+"),
    "cross entropy": (r"$$ H(p, q) = H(p) + D_{KL}(@) $$", r"p \| q", r"q \| p"),
    "named divergence": (r"$$ D_{KL}(\mathcal{N}(m, 1) \| \mathcal{N}(0, 1)) = @ m^2 $$", r"\frac12", ""),
    "identity covariance": (r"$$ \nabla_x \log \mathcal{N}(x; m, \sigma^2 I) = @ (x - m) / \sigma^2 $$", "-", ""),
    "tower rule": (r"$$ \mathbb{E}[\mathbb{E}[Y \mid X]] = \mathbb{E}[@] $$", "Y", "X"),
    "total variance": (
        r"$$ \mathrm{Var}(Y) = \mathbb{E}[\mathrm{Var}(Y \mid X)] @ \mathrm{Var}(\mathbb{E}[Y \mid X]) $$",
        "+",
        "-",
    ),
    "known factor": (r"$$ \mathbb{E}[X Y \mid X] = X \, \mathbb{E}[@] $$", r"Y \mid X", "Y"),
    "independence": (
        r"Let $X$ and $Y$ be independent. $$ \mathrm{Var}(X - Y) = \mathrm{Var}(X) @ \mathrm{Var}(Y) $$",
        "+",
        "-",
    ),
    "orthogonal vectors": (r"Here $u$ is orthogonal to $v$. $$ \|u + v\|^2 = \|u\|^2 @ \|v\|^2 $$", "+", "-"),
    "constraint": (r"Assume $a + b = 1$. $$ a^2 - b^2 = a @ b $$", "-", "+"),
    "binary label": (r"Let $y \in \{0, 1\}$. $$ (1 - y)^2 = 1 @ y $$", "-", "+"),
    "sign label": (r"Let $y \in \{-1, 1\}$. $$ (y - f)^2 = (1 @ y f)^2 $$", "-", "+"),
    "remainder": (r"$$ \sqrt{1 + h} = 1 + \frac{h}{2} - \frac{h^2}{@} + O(h^3) $$", "8", "4"),
    "remainder of a function": (r"$$ f(x + \epsilon) = f(x) + @ \epsilon f'(x) + O(\epsilon^2) $$", "", "2"),
    "argmax": (r"$$ \arg\max_x (2 a x - x^2) = @ a $$", "", "2"),
    "dot product": (r"Let $u, v \in \mathbb{R}^d$. $$ (u + v) \cdot (u - v) = \|u\|^2 @ \|v\|^2 $$", "-", "+"),
    "slice": (SQUARE + r"$$ (A^T)_{:,j} = @ (A_{j,:})^T $$", "", "2"),
    "maximum norm": (r"Let $x \in \mathbb{R}^n$. $$ \|x\|_\infty @ \|x\|_1 $$", r"\leq", r"\geq"),
    "frobenius norm": (SQUARE + r"$$ \|A\|_F^2 = \mathrm{tr}(A^T @) $$", "A", "A A"),
    "bessel function": (r"Let $x > 0$. $$ K_{1/2}(x) = \sqrt{\frac{\pi}{@ x}} e^{-x} $$", "2", "4"),
    "complex modulus": (r"Let $z \in \mathbb{C}$. $$ |z|^2 = z @ $$", r"\bar z", "z"),
    "euler": (r"$$ e^{i t} = \cos t @ i \sin t $$", "+", "-"),
    "imaginary unit": (r"For complex numbers, $$ (a + i b)(a - i b) = a^2 @ b^2 $$", "+", "-"),
    "spectral norm": (SQUARE + r"$$ \|A\|_2 @ \|A\|_F $$", r"\leq", r"\geq"),
    "matrix exponential": (SQUARE + r"$$ \det(e^A) = e^{@ A} $$", r"\mathrm{tr}", r"\det"),
    "eigenvalue": (SQUARE + r"$$ \lambda_{\max}(A^T A) = \|A\|_2@ $$", "^2", ""),
    "large remainder": (r"$$ \frac{n}{n + 1} = 1 @ \frac1n + O(1/n^2) $$", "-", "+"),
    "one label": (r"$$ \sum_{k=1}^K \mathbb{1}[y = k] = @ $$", "1", "0"),
    "pairs": (r"$$ \sum_{(x, y) \in D} (x - y) = \sum_{(x, y) \in D} x @ \sum_{(x, y) \in D} y $$", "-", "+"),
    "plain expectation": (r"$$ \mathbb{E}[\log p(X)] = @ \sum_x p(x) \log p(x) $$", "", "-"),
    "mutual information": (
        r"$$ D_{KL}(p(x, y) \| p(x) p(y)) = \sum_x \sum_y p(x, y) \log \frac{p(y \mid x)}{p(@)} $$",
        "y",
        "x",
    ),
    "entropy of numbers": (r"$$ H(1/2, 1/4, 1/4) = @ \log 2 $$", r"\frac32", "2"),
    "derivative by a value": (r"$$ \frac{\partial}{\partial f(x)} (y - f(x))^2 = @ 2 (y - f(x)) $$", "-", ""),
    "geometric series": (r"$$ \sum_{k=0}^\infty c^k = \frac{1}{1 @ c} $$", "-", "+"),
    "rounded matrix": (
        r"$$ \frac13 \begin{pmatrix} 1 \\ 2 \end{pmatrix} = \begin{pmatrix} 0.33 \\ @ \end{pmatrix} $$",
        "0.67",
        "0.65",
    ),
    "odd root": (r"Let $x \in \mathbb{R}$. $$ \sqrt[3]{x^3} = @ $$", "x", "|x|"),
    "size definition": (
        r"Let $p = n + m$, $x \in \mathbb{R}^p$ and $y \in \mathbb{R}^{n+m}$. $$ x^T y = @ y^T x $$",
        "",
        "2",
    ),
}


@pytest.mark.parametrize(("document", "correct", "wrong"), PAIRS.values(), ids=PAIRS)
def test_relation_holds_and_near_miss_fails(decide, document, correct, wrong):
    assert decide(document.replace("@", correct)) == "holds"
    assert decide(document.replace("@", wrong)) == "fails"


@pytest.mark.parametrize(
    "document",
    [
        r"$$ \frac{\partial}{\partial \theta} \log p(x) = 0 $$",
        r"$$ \frac{\partial}{\partial w} (y - \hat y)^2 = 0 $$",
        r"$$ \frac{\partial}{\partial w} \sum_i w_i^2 = 0 $$",
        r"$$ \frac{\partial}{\partial w_1} (w_1 + L(w)) = 1 $$",
        r"$$ \mathbb{E}[X Y] = X \, \mathbb{E}[Y] $$",
        r"$$ \mathbb{E}[g] = g $$",
        r"$$ \mathbb{E}[a b] = \mathbb{E}[a] \mathbb{E}[b] $$",
        r"Let $X \sim \mathcal{N}(\mu, 1)$. $$ \frac{d}{d\mu} \mathbb{E}[\mu X] = \mathbb{E}[X] $$",
        r"$$ \int_0^\infty p(x) \, dx = 1 $$",
        r"Let $z = w x$. $$ \frac{\partial}{\partial w} (w z) = z $$",
        r"Let $\mathbf{y} = w \mathbf{x}$. $$ \frac{\partial}{\partial w} (y_1 + w) = 1 $$",
        r"With $y = y(x)$, $$ \frac{d}{dx} (x y) = y $$",
        r"We have $$ \log y = x $$ Thus $$ \frac{d}{dx} (x y) = y $$",
        r"$$ \frac{d}{dt} (t \dot{x}) = \dot{x} $$",
        r"$$ \|f\| \|g\| = \|f g\| $$",
        r"Let $n$ be an integer. $$ |n| = n $$",
        r"$$ p(x_{1:t}) = p(x_t) p(x_{1:t-1}) $$",
        r"$$ \mathbb{E}[\hat f(x)] = \hat f(x) $$",
        r"$$ \mathrm{Var}(X + u) = \mathrm{Var}(X) $$",
        r"$$ \mathrm{Var}[L(Y)] = 0 $$",
        r"$$ \mathbb{E}_{x \sim p}[R] = R $$",
        r"$$ \mathbb{E}_X[\mathbb{E}_Y[X Y]] = \mathbb{E}_Y[X Y] $$",
        r"$$ \mathbb{E}_{X,Y}[X Y] = \mathbb{E}_X[X] \mathbb{E}_Y[Y] $$",
        r"$$ \mathbb{E}_p[X] = \mathbb{E}_q[X] $$",
        r"$$ \sum_{x \in A} p(x) = 1 $$",
        r"$$ \sum_t f(x_{<t}) = \sum_t f(x_{\leq t}) $$",
        r"$$ \sum_{t=1}^T f(x_{<t}) = T f(x_{<t}) $$",
        r"$$ \max_a (f(a) + g(a)) = \max_a f(a) + \max_a g(a) $$",
        r"$$ \arg\max_x f(x) = \arg\min_x f(x) $$",
        r"$$ (f \circ g)(x) = (g \circ f)(x) $$",
        r"$$ x^3 + x^2 = O(x^2) $$",
        r"Let $\sigma$ be an activation function. $$ \sigma(z) + \sigma(-z) = 1 $$",
        r"Let $\sigma \in \mathbb{R}$. $$ \sqrt{\sigma^2} = \sigma $$",
        r"$X$ and $Y$ are not independent. $$ \mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y] $$",
        r"$X$ and $Y$ are independent given $Z$. $$ \mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y] $$",
        r"The matrices do not commute. $$ A B = B A $$",
        r"Let $\Sigma$ be a matrix that is not symmetric. $$ \Sigma^T = \Sigma $$",
        r"$$ \frac{\partial}{\partial \mathbf{A}} \log |\mathbf{A}| = \mathbf{A}^{-1} $$",
    ],
)
def test_false_relation_is_not_confirmed(decide, document):
    assert decide(document) != "holds"


@pytest.mark.parametrize(
    "document",
    [
        r"$y$ is independent of $x$ given $s$. $$ p(y \mid x) = \sum_s p(y \mid s) p(s \mid x) $$",
        r"$x$ and $y$ are independent. $$ p(x, y) = p(x) p(y) $$",
        r"$$ \frac{dL}{dx} = \frac{dL}{dy} \frac{dy}{dx} $$",
        r"$$ p(x_{1:t}) = p(x_t \mid x_{<t}) p(x_1, \ldots, x_{t-1}) $$",
        r"$$ \sum_{s'} P(s'|s, a) |V(s') - W(s')| \leq \|V - W\|_\infty $$",
        r"Let $p = \mathrm{softmax}(\mathbf{z})$. $$ \frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j) $$",
        r"$$ \arg\max_\theta \log p_\theta(x) = \arg\min_\theta (-2 \log p_\theta(x)) $$",
        r"$$ \arg\min_{c \in \mathbb{R}} \mathbb{E}[(y - c)^2] = \mathbb{E}[y] $$",
        r"$$ \mathbb{E}_{xy}[L(y, \mathbf{x})] = \mathbb{E}_x[\mathbb{E}[L(y, \mathbf{x}) \mid \mathbf{x}]] $$",
        r"$$ \frac{1}{|\mathcal{B}|} \sum_{i \in \mathcal{B}} (x_i + c) = c + \frac{1}{|\mathcal{B}|} \sum_{i \in \mathcal{B}} x_i $$",
        r"$$ f(w + \epsilon h) = f(w) + \epsilon h^T \nabla f(w) + O(\epsilon^2) $$",
        r"Let $X \in \mathbb{R}^{n \times p}$. $$ X X^+ X = X $$",
        r"$$ \max_a (f(a) + c) = c + \max_a f(a) $$",
        r"$$ -\frac12 \log \frac12 - \frac12 \log \frac12 = 1 $$",
        r"Let $f$ be convex. $$ f\left(\frac{a + b}{2}\right) \leq \frac{f(a) + f(b)}{2} $$",
        r"Let $\mathbf{a}, \mathbf{x} \in \mathbb{R}^n$. $$ \frac{\partial \mathbf{a}^T \mathbf{x}}{\partial \mathbf{x}} = \mathbf{a}^T $$",
    ],
)
def test_relation_holds_under_some_interpretation(decide, document):
    assert decide(document) == "holds"


@pytest.mark.parametrize(
    "document",
    [
        r"$$ \mathrm{nullity}(A) = \mathrm{nullity}(A^T) $$",
        r"Let $\mathbf{A} \in \mathbb{R}^{n \times n}$. $$ \|\mathbf{A}\|_2^2 = \mathrm{tr}(\mathbf{A}^T \mathbf{A}) $$",
        r"$$ (a + i b)(a - i b) = a^2 + b^2 $$",
        r"$$ \int f(x + a) \, dx = \int f(x) \, dx $$",
        r"$$ \mathbb{E}[X] = \int x \, p(x) \, dx $$",
        r"Let $X \sim \mathcal{N}(0, 1)$. $$ \mathbb{E}[X^2] = 1 $$",
        r"$$ \psi(x + 1) = 2 \psi(x) $$",
    ],
)
def test_failure_of_an_incomplete_reading_refutes_nothing(decide, document):
    assert decide(document) != "fails"


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (r"Let $X \in \mathbb{R}^{n \times d}$. $$ X^{-1} X = I $$", "shape-mismatch"),
        (r"Let $X \in \mathbb{R}^{n \times d}$ and $y \in \mathbb{R}^n$. $$ X y = X^T y $$", "shape-mismatch"),
        (r"Let $w$ be a vector and $b$ a scalar. $$ w + b = b + w $$", "unclear-shape"),
        (r"$$ x = \ldots $$", "not-a-value"),
    ],
)
def test_error_code(decide, document, code):
    assert decide(document) == code


def test_each_guess_is_listed(lower_last_step):
    lowered = lower_last_step(r"$$ \log(\sigma^2 \, x^T x) = 2 \log \sigma + \log(x^T x) $$")
    assert {(guess.code, guess.description) for guess in lowered.guesses} == {
        ("assumed-sign", "`sigma` is positive"),
        ("assumed-shape", "`x` is a vector"),
    }


def test_declarations_need_no_guess(lower_last_step):
    assert not lower_last_step(r"Let $\sigma > 0$ and $x \in \mathbb{R}^n$. $$ |\sigma| x = \sigma x $$").guesses
