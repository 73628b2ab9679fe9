import pickle

import pytest

from checker.notes.syntax.builder import Ambiguity
from checker.notes.syntax.tree import NodeKind

EQUIVALENT_SPELLINGS = [
    (r"10\,000 + 5{,}000 + 1,200,000 + 2\ 500.25", "10000 + 5000 + 1200000 + 2500.25"),
    (r".5 (a + b) + 0{,}25 + 1e-3", "0.5 (a + b) + 0.25 + 0.001"),
    (r"2\frac12", r"2 + \frac{1}{2}"),
    (r"\frac123", r"\frac{1}{2} \cdot 3"),
    (r"\frac\pi2 + x^\pi", r"\frac{\pi}{2} + x^{\pi}"),
    (r"\log_e x", r"\ln x"),
    (r"\cot x", r"\frac{\cos x}{\sin x}"),
    (r"a.b", r"a \cdot b"),
    ("(a − b)² + √12 𝑥₁ + ½ + 𝐀ᵀ + x⁻¹", r"(a - b)^2 + \sqrt{12} x_1 + \frac{1}{2} + \mathbf{A}^T + x^{-1}"),
    (r"(f \circ g)(x)", "f(g(x))"),
    (r"(y - X b)'(y - X b) + y'y + b'X'X b", r"(y - X b)^T (y - X b) + y^T y + b^T X^T X b"),
    (r"x^{(i)T} + x^{*2} + A^{-\top}", r"(x^{(i)})^T + (x^*)^2 + (A^{-1})^T"),
    (r"p(x, z \lvert \theta) p(x \rvert z)", r"p(x, z \mid \theta) p(x | z)"),
    (r"\mathbb{E}\left[\left. X \right| Y\right]", r"\mathbb{E}[X \mid Y]"),
    (r"\mid x \mid + \|x - x^*\|^2", r"\lvert x \rvert + \lVert x - x^* \rVert^2"),
    (r"2 <u, v> + 1", r"2 \langle u, v \rangle + 1"),
    (r"\partial_w (y - w x)^2", r"\frac{\partial}{\partial w} (y - w x)^2"),
    (r"dy/dx + {dy \over dx}", r"\frac{dy}{dx} + \frac{dy}{dx}"),
    (r"\frac{\partial^3 f}{\partial x^2 \partial y}", r"\frac{\partial^3 f}{\partial x \partial x \partial y}"),
    (r"\frac{df}{dx}(x)", r"\frac{d f(x)}{dx}"),
    (r"\frac{df}{dx}(a)", r"\left. \frac{d f(x)}{dx} \right|_{x = a}"),
    (r"\frac{d}{dt} f(t) \Big|_{t=0}", r"\frac{d f(t)}{dt} \Big|_{t=0}"),
    (r"\nabla f(x)^T v", r"(\nabla f(x))^T v"),
    (r"\nabla_w \log \pi(a|s) Q(s, a)", r"(\nabla_w \log \pi(a|s)) Q(s, a)"),
    (r"\int \frac{dx}{1 + x^2}", r"\int \frac{1}{1 + x^2} \, dx"),
    (r"\int_x p(x)", r"\int p(x) \, dx"),
    (r"\int f(x, y) \, dx \, dy", r"\iint f(x, y) \, dx \, dy"),
    (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=i+1}^n a_{ij}"),
    (r"\sum_{i \in [n]} x_i + \Sigma_{i=1}^n x_i", r"\sum_{i=1}^n x_i + \sum_1^n x_i"),
    (r"x_1 + x_2 + \dots + x_n", r"\sum_{i=1}^n x_i"),
    (r"f(x_1, \ldots x_n)", r"f(x_1, \ldots, x_n)"),
    (r"||A|| + |x| + \genfrac{(}{)}{0pt}{}{n}{k}", r"\|A\| + |x| + \binom{n}{k}"),
    (r"\mathbb{V}\mathrm{ar}[X]", r"\operatorname{Var} X"),
    (
        r"\begin{cases} 1 & if\ x > 0, \\ 0 & \text{otherwise.} \end{cases}",
        r"\left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & \text{else} \end{array} \right.",
    ),
    (r"\min_w f(w) + c + g(w)", r"\min_w (f(w) + c + g(w))"),
    (r"{\arg\max}_x f(x)", r"\underset{x}{\operatorname{arg\,max}} f(x)"),
    (r"\lim_{h \downarrow 0} f(h)", r"\lim_{h \to 0^+} f(h)"),
    (r"\mathbb{E}(X - m)^2", r"\mathbb{E}[(X - m)^2]"),
    (r"E_t x_{t+1}", r"\mathbb{E}_t[x_{t+1}]"),
    (r"\mathbb{1}_{\{x > 0\}} + 1\{x < 1\}", r"\mathbb{I}(x > 0) + [x < 1]"),
    (r"[a \; b]^T", "[a, b]^T"),
    (r"\dv[2]{f}{x} + \pdv{f}{x}{y}", r"\frac{d^2 f}{dx^2} + \frac{\partial^2 f}{\partial x \partial y}"),
    (r"\abs{x} + \norm*{y}_1 + \qty(a + b)^2 + \int x \dd{x}", r"|x| + \|y\|_1 + (a + b)^2 + \int x \, dx"),
    (r"\textcolor{red}{a +} b {\color{blue} - c} + \cancel{x} + \nicefrac{1}{2}", r"a + b - c + x + \frac12"),
    (r"\underset{n \times p}{X} + \underbrace{u}_\text{bias}", "X + u"),
]

DISTINCT_EXPRESSIONS = [
    ("(n!)!", "n!!"),
    (r"f \circ g", r"f \odot g"),
    (r"\mathbf{a} \times \mathbf{b}", r"\mathbf{a} \mathbf{b}"),
    (r"\frac{\Delta y}{\Delta x}", r"\frac{\Delta \cdot y}{\Delta \cdot x}"),
    (r"P(A \text{ or } B)", "P(A | B)"),
    (r"\langle f, g \rangle_H", r"\langle f, g \rangle"),
    (r"\nabla^2 f", r"\nabla f"),
    (r"\sum_{j=1, j \neq i}^n x_j", r"\sum_{j=1, j \neq i}^m x_j"),
    (r"\{x_i\}_{i=1}^n", r"\{x_i\}_{i=1}^m"),
    ("x_{(1)}", "x_1"),
    ("x_{<t}", r"x_{\le t}"),
    ("A_{:,j}", "A_{j,:}"),
    ("f(1,200)", "f(1200)"),
    ("2e-1", "0.2"),
]

ROOT_KINDS = [
    (r"\mathbf{a} \cdot (\mathbf{a} - \mathbf{b})", NodeKind.DOT),
    (r"a \cdot b", NodeKind.MUL),
    (r"2 \frac12 x", NodeKind.MUL),
    (r"(x^2)'", NodeKind.PRIME),
    (r"x'", NodeKind.NAME),
    (r"\boldsymbol{\mu}^l", NodeKind.NAME),
    (r"(1 + r)^T", NodeKind.POW),
    (r"\beta^T", NodeKind.TRANSPOSE),
    (r"K_\nu(2 x)", NodeKind.APPLY),
    (r"\pi(\cdot \mid s)", NodeKind.APPLY),
    (r"Q^\pi(s, a)", NodeKind.APPLY),
    (r"\mathrm{LN}(x + y)", NodeKind.APPLY),
    (r"\mathbb{X} (\mathbb{X}^T \mathbb{X})^{-1}", NodeKind.MUL),
    (r"\mathbb{E}^\pi[G]", NodeKind.EXPECT),
    (r"\int f(x_1, \ldots, x_n) \, dx_1 \ldots dx_n", NodeKind.OVER),
    (r"\int x_1 f(x_1, \ldots, x_n) \, dx_1 \ldots dx_n", NodeKind.OPAQUE),
    (r"\int g(x) \, dF(x)", NodeKind.OPAQUE),
    (r"\int_0^t \sigma_s \, dW_s", NodeKind.OPAQUE),
    (r"1 + 3 + \dots + n", NodeKind.OPAQUE),
    (r"n (n - 1) \cdots 1", NodeKind.OPAQUE),
    (r"\sum_{j + k = n} a_j b_k", NodeKind.OPAQUE),
    (r"x_2 + x_4 + \dots + x_{2n}", NodeKind.OPAQUE),
    (r"\int X \, d\mathbb{P}", NodeKind.OPAQUE),
    (r"\partial_i f", NodeKind.OPAQUE),
    (r"\frac{\delta F}{\delta f}", NodeKind.OPAQUE),
    (r"(f + g)(x)", NodeKind.OPAQUE),
    (r"\Delta \ln y", NodeKind.OPAQUE),
    (r"0.\overline{3}", NodeKind.OPAQUE),
    (r"a + b \bmod n", NodeKind.OPAQUE),
]


@pytest.mark.parametrize(("latex", "plain_latex"), EQUIVALENT_SPELLINGS)
def test_equivalent_spellings_have_equal_trees(build_tree, latex, plain_latex):
    assert build_tree(latex) == build_tree(plain_latex)


@pytest.mark.parametrize(("latex", "other_latex"), DISTINCT_EXPRESSIONS)
def test_distinct_expressions_have_distinct_trees(build_tree, latex, other_latex):
    assert build_tree(latex) != build_tree(other_latex)


@pytest.mark.parametrize(("latex", "expected_kind"), ROOT_KINDS)
def test_root_kind(build_tree, latex, expected_kind):
    assert build_tree(latex).op == expected_kind


def test_a_prime_is_a_transpose_only_where_the_section_shows_that(build_tree):
    assert repr(build_tree("y'y")) == "mul(y', y)"
    assert repr(build_tree("y'y", context="X'X")) == "mul(transpose(y), y)"
    assert repr(build_tree("s' r", context="X'X = V(s')")) == "mul(s', r)"


def test_a_centered_dot_is_an_inner_product_between_letters_used_as_vectors(build_tree):
    assert build_tree(r"w \cdot x", context=r"\|w\| = \|x\|").op == NodeKind.DOT


def test_the_index_of_a_sum_is_not_eulers_number(build_tree):
    assert not build_tree(r"\sum_e w_1 e").op_texts & {("constant", "e")}


def test_a_flipped_ambiguity_gives_the_other_reading(build_tree):
    assert repr(build_tree(r"2\frac12", flipped_ambiguities=[Ambiguity.MIXED_NUMBER])) == "mul(2, div(1, 2))"


def test_a_pickled_tree_keeps_its_structure_and_span(build_tree):
    tree = build_tree("a + b")
    copy = pickle.loads(pickle.dumps(tree))
    assert (copy, copy.span) == (tree, tree.span)
