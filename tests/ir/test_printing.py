import random
import re
from fractions import Fraction

import pytest
from math_core import LatexToMathML

from checker.ir import build
from checker.ir.build import HALF, MINUS_ONE, ONE, OO, TRUE, ZERO, block, call, symbol
from checker.ir.functions import FUNCTIONS
from checker.ir.operators import Op
from checker.ir.printing import format_declaration, format_formula, format_latex, format_symbol_latex, format_text
from checker.ir.terms import Erratum, Notation, make_term, term

a, b, c = (symbol(name) for name in "abc")
N, D = (symbol(name, "integer", "positive") for name in "ND")
n = symbol("n", "integer", bounds=(ONE, N))
x = symbol("x", "integer", "nonnegative", axes=(N,))
w = symbol("w", shape=(D, 1))
A = symbol("Sigma", "positive_definite", shape=(D, D))
Y = symbol("Y^(1)", shape=(D, 1), axes=(N,))
variance = symbol("sigma^2", "positive")
over_a = make_term(Op.VARIABLES, (a,))


def build_operation(name, *args, data=None):
    return make_term(name, tuple(map(term, args)), data)


def build_notation(template, *args):
    return build_operation("notation", *args, data=Notation(template, lambda first, *_: first))


def is_valid_latex(source):
    return LatexToMathML().convert_with_local_state(source, displaystyle=True).startswith("<math")


SPELLINGS = [
    (c + a + b, "c + a + b", "c + a + b"),
    (a + (b - a), "a + (b - a)", "a + (b - a)"),
    (a - (b + c), "a - (b + c)", "a - (b + c)"),
    (a - -b, "a - (-b)", "a - (-b)"),
    (a * (b * c), "a*(b*c)", "a (b c)"),
    (a * 2 * -b, "a*2*(-b)", r"a \cdot 2 (-b)"),
    (2 * HALF, "2*(1/2)", r"2 \cdot \frac{1}{2}"),
    (-(a + b) / 2, "-(a + b)/2", r"-\frac{a + b}{2}"),
    (a / (b * c), "a/(b*c)", r"\frac{a}{b c}"),
    ((-a) ** 2, "(-a)^2", "(-a)^{2}"),
    ((a**b) ** c, "(a^b)^c", "(a^{b})^{c}"),
    (build.subtract(a, build.divide(b, c)), "a - b/c", r"a - \frac{b}{c}"),
    (term(0.05) + "0.430" + 0.75, "0.05 + 0.430 + 3/4", r"0.05 + 0.430 + \frac{3}{4}"),
    (term(1e-30) ** a, "(1e-30)^a", r"(1 \times 10^{-30})^{a}"),
    (n.sum(x[n] + 1), "sum(x[n] + 1, n = 1..N)", r"\sum_{n=1}^{N} (x_{n} + 1)"),
    (n.sum(x[n]) + 1, "sum(x[n], n = 1..N) + 1", r"\left(\sum_{n=1}^{N} x_{n}\right) + 1"),
    (n.sum(x[n]) * a, "sum(x[n], n = 1..N)*a", r"\left(\sum_{n=1}^{N} x_{n}\right) a"),
    (call("log", a) * b, "log(a)*b", r"\log(a) b"),
    (b * call("log", a), "b*log(a)", r"b \log a"),
    (call("log", a) ** 2, "log(a)^2", r"(\log a)^{2}"),
    (call("log", a**2), "log(a^2)", r"\log(a^{2})"),
    (build_operation("derivative", a * b, a), "d/da(a*b)", r"\frac{\partial}{\partial a} (a b)"),
    (w.T * A.I * w, "w^T*Sigma^-1*w", r"\mathbf{w}^{\top} \boldsymbol{\Sigma}^{-1} \mathbf{w}"),
    (build_operation("det", A), "det(Sigma)", r"\left|\boldsymbol{\Sigma}\right|"),
    (abs(A), "abs(Sigma)", r"\operatorname{abs}(\boldsymbol{\Sigma})"),
    (A[n, n] + w[n + 1], "Sigma[n, n] + w[n + 1]", r"\Sigma_{nn} + w_{n + 1}"),
    (A.I[1, 2], "(Sigma^-1)[1, 2]", r"[\boldsymbol{\Sigma}^{-1}]_{1,2}"),
    (A[2:N, :], "Sigma[2:N, :]", r"\boldsymbol{\Sigma}_{2:N,:}"),
    (Y[n].T, "(Y^(1)[n])^T", r"(\mathbf{Y}_{n}^{(1)})^{\top}"),
    (variance ** (N / 2), "(sigma^2)^(N/2)", r"(\sigma^{2})^{N/2}"),
    (build_operation("offset", a, b, over_a), "a = b + const, in a", r"a = b + \text{const} \quad\text{in } a"),
    (
        build_operation("optimum", a + b, a, 1, data="min"),
        "argmin(a + b, over a) = 1",
        r"\underset{a}{\arg\min}\; (a + b) = 1",
    ),
    (build_notation(r"\mathcal{N}\left(#2 \mid {\mu}\right)", a, b), "N(b | mu)", r"\mathcal{N}(b \mid {\mu})"),
    (build_notation(r"\log#1 #(2)", a, b + c), "log a (b + c)", r"\log a (b + c)"),
    (build_notation(r"\|#{1}\|^2", a) ** 2, "(||a||^2)^2", r"(\|a\|^2)^{2}"),
    (build_notation(r"\hat\theta_{#1}", a + 1), "theta_hat_(a + 1)", r"\hat\theta_{a + 1}"),
    (build_notation("#2", a, variance) ** 2, "(sigma^2)^2", r"(\sigma^{2})^{2}"),
]


@pytest.mark.parametrize(("node", "as_text", "as_latex"), SPELLINGS, ids=[row[1] for row in SPELLINGS])
def test_text_and_latex_output(node, as_text, as_latex):
    assert (format_text(node), format_latex(node)) == (as_text, as_latex)
    assert is_valid_latex(as_latex)


def test_every_operation_and_function_typesets_and_looks_unlike_the_others():
    law = build_operation("law", w, A, data="normal")
    nodes = [
        *(call(name, *(a, b, c)[: spec.arity or 2]) for name, spec in FUNCTIONS.items()),
        *(
            build_operation(name, a, b)
            for name in (*build.COMPARISONS, "bar", "kron", "hadamard", "zeros", "ones", "rule")
        ),
        *(build_operation(name, a < b, b < c) for name in ("and", "or", "iff", "implies")),
        *(build_operation(name, A) for name in ("trace", "vec", "diagonal", "transpose", "inverse")),
        *(build_operation(name, a, n, 1, N) for name in ("sum", "product", "largest", "smallest", "integral")),
        *(build_operation("limit", a, a, 0, data=side) for side in ("+", "-", "+-")),
        *(
            build_operation("witness", a > 0, build_operation("assignment", a, 1), data=kind)
            for kind in (None, "exists")
        ),
        *(
            build_operation("constant", data=name)
            for name in ("pi", "e", "euler_gamma", "catalan", "oo", "true", "false")
        ),
        *(
            build_operation("diag", w),
            build_operation("identity", D),
            build_operation("not", a < b),
            build_operation("indicator", a < b),
            n.all(x[n] > 0),
        ),
        *(
            build_operation("at", a * a, a, b),
            build_operation("expect", w, w, law),
            build_operation("tabulate", a, n, c, N, D),
            build_operation("matmul", A, w),
        ),
        *(
            build_operation("piecewise", a, a < b, b, TRUE),
            block([[a, b], [w[1], c]]),
            build_operation("fact", A, data="full_rank"),
        ),
        *(
            build_operation("approx", a, 1, HALF),
            build_operation("proportional", a, b, over_a),
            build_operation("inexact", data=Fraction(2**0.5)),
        ),
        *(
            build_operation("same_optimum", a, b, over_a, data=("max", "min")),
            build_operation("optimum", a, x, build_operation("rule", b, n), data="max"),
        ),
        *(
            symbol("f", arity=1)(a),
            build_operation("derivative", build_operation("derivative", w.T * w, w), w),
            build_operation("integral", a, w, -OO, OO),
        ),
    ]
    assert all(is_valid_latex(format_latex(node)) for node in nodes)
    assert len(set(map(format_text, nodes))) == len(set(map(format_latex, nodes))) == len(nodes)


def generate_formula(generator, depth):
    """A term with its value."""
    if depth == 0:
        value = generator.choice([Fraction(3), Fraction(-2), Fraction(2, 7), Fraction(-1, 3)])
        return generator.choice([(term(value), value), (a, Fraction(5)), (b, Fraction(11))])
    (s, u), (t, v) = (generate_formula(generator, generator.randrange(depth)) for _ in range(2))
    slip = build_operation("erratum", ZERO, t, data=Erratum("A slip."))
    choices = [(s + t, u + v), (s - t, u - v), (s * t, u * v), (-s, -u), (s**2, u**2), (build.negate(s), -u)]
    choices += [(s + slip, u + v), (s - slip, u - v), (s * slip, u * v)]
    if v:
        choices += [(s / t, u / v), (s * t**MINUS_ONE, u / v), (s / slip, u / v)]
    return generator.choice(choices)


@pytest.mark.slow
def test_printed_formulas_read_back_with_the_same_value():
    def value(source):
        exact = re.sub(r"\d+", r"F(\g<0>)", source).replace("^", "**")
        return eval(exact, {"F": Fraction, "a": Fraction(5), "b": Fraction(11)})

    def python(source):
        source = re.sub(r"\\left|\\right", "", source).replace(r"\cdot", "*").replace("}{", ")/(")
        source = source.replace("^{", "^((").replace(r"\frac{", "((").replace("}", "))")
        return re.sub(r"(?<=[\w)]) (?=[\w(])", "*", source)

    generator = random.Random(1)
    for _ in range(2000):
        node, expected = generate_formula(generator, 5)
        assert value(format_text(node)) == expected, format_text(node)
        assert value(python(format_latex(node))) == expected, format_latex(node)


def test_errata_are_chosen_and_marked():
    slip = Erratum("The sign is wrong.")
    node = a + build_operation("erratum", -b, b * c, data=slip)
    assert format_formula(node).text == "a + b*c"
    assert format_formula(node, [slip]).text == "a - b"
    assert format_formula(node, [slip], [slip]).text == "a «- b»"
    assert format_formula(node, (), [slip]).latex == r"a + \boxed{b c}"
    assert format_formula(build_notation("#2", node, c), [slip], [slip]).text == "«c»"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mu_0", r"\mu_{0}"),
        ("sigma_post^2", r"\sigma_{\mathrm{post}}^{2}"),
        ("N1", "N_{1}"),
        ("x'", r"x^{\prime}"),
        ("xbar", r"\bar{x}"),
        ("x_bar", r"\bar{x}"),
        ("theta_hat_k", r"\hat{\theta}_{k}"),
        ("sidebar", r"\mathrm{sidebar}"),
        (r"\alpha_{ij}", r"\alpha_{ij}"),
    ],
)
def test_names(name, expected):
    assert format_symbol_latex(name) == expected


@pytest.mark.parametrize(
    "name", ["<script>", "]]>", "%0A", "$", "a|b", r"\input{x}", "a_{", "é_ü", "a\nb", "#1", "x^", ""]
)
def test_a_name_is_never_markup(name):
    shown = format_latex(symbol(name, shape=(D, D)).T * A + build_notation("f(#1)", symbol(name)) * A)
    assert is_valid_latex(shown)
    assert not re.search(r"\\input|[<>\n]|(?<!\\)[%$#]", shown)


def test_a_bound_variable_is_renamed_on_a_name_collision():
    bound = symbol("n", "integer", level=1)
    assert format_text(build_operation("sum", x[bound] * n, bound, 1, N)) == "sum(x[n']*n, n' = 1..N)"


def test_huge_terms_are_truncated():
    deep = wide = a
    for _ in range(5000):
        deep = call("exp", deep)
    for _ in range(60):
        wide = wide / wide
    for node in (deep, wide, term(7**9000)):
        assert "..." in format_text(node)
        assert len(format_latex(node)) < 500_000


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (symbol("lambda", "positive"), "lambda > 0"),
        (A, "Sigma in R^(D x D), positive definite"),
        (x, "x[n] in {0, 1, ...}"),
        (n, "n in {1, ..., N}"),
        (symbol("t", "unit"), "t in (0, 1)"),
        (symbol("t", "nonzero", bounds=(MINUS_ONE, OO)), "t in [-1, oo), nonzero"),
        (symbol("pi", "positive", axes=(N,), simplex=1), "pi[n] > 0, sum(pi[n], n = 1..N) = 1"),
        (symbol("f", "convex", arity=1), "f, convex"),
    ],
)
def test_declarations(declared, expected):
    assert format_declaration(declared).text == expected
    assert is_valid_latex(format_declaration(declared).latex)


def test_a_real_symbol_needs_no_declaration():
    assert format_declaration(a) is None
