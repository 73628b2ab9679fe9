"""Claims past the limits of size, depth and work. Each is a function, as SymPy must not evaluate it on the way."""

from functools import reduce

import sympy
from sympy import Eq, Integral, Limit, MatrixSymbol, Product, Sum, Trace, exp, factorial, gamma, log, oo, sin, sqrt

import checker

from .traps import A, B, N, diff, i, j, power, x, xs, y

HUGE = power(10, power(10, 10))
MILLION = MatrixSymbol("M", 10**6, 10**6)
LETTERS = sympy.symbols("z:40", real=True)


def eq(lhs, rhs):
    return Eq(lhs, rhs, evaluate=False)


def build_unevaluated(kind, *arguments):
    return sympy.Basic.__new__(kind, *map(sympy.S, arguments))


def nest_calls(function, depth, start):
    return reduce(lambda inner, _: function(inner), range(depth), start)


def _build_nested_sums(depth):
    indices = sympy.symbols(f"k:{depth}", integer=True)
    return Sum(sin(sum(xs[k] for k in indices)), *((k, 1, N) for k in indices))


def _build_nested_integrals(depth):
    return Integral(sin(sympy.prod(LETTERS[:depth])), *((z, 0, 1) for z in LETTERS[:depth]))


# By name: the claim, and whether it holds.
OVERSIZED = {
    "a tower of tens": (lambda: eq(HUGE, 1), False),
    "a tower of tens, and one more": (lambda: eq(build_unevaluated(sympy.Add, HUGE, 1), HUGE), False),
    "a taller tower": (lambda: eq(power(10, power(10, HUGE)), 1), False),
    "a tower in a script": (lambda: (checker.term(10) ** checker.term(10) ** 10).eq(0), False),
    "a tower as an exponent": (lambda: eq(power(x + 1, HUGE), power(x, HUGE)), False),
    "a tower as an angle": (lambda: eq(build_unevaluated(sin, HUGE), 2), False),
    "a tower as a length": (lambda: eq(Sum(xs[i], (i, 1, N)), checker.integer("k").sum(x, 1, HUGE)), False),
    "a tower under a floor": (lambda: eq(build_unevaluated(sympy.floor, build_unevaluated(exp, HUGE)), 0), False),
    "a tower as a remainder": (lambda: eq(build_unevaluated(sympy.Mod, HUGE, 7), 0), False),
    "a number of 100,000 digits": (lambda: eq(sympy.Integer(10**100_000 + 1) * x, x), False),
    "a root of such a number": (lambda: eq(power(10**100_000 + 1, sympy.S.Half), 0), False),
    "a huge factorial": (lambda: eq(factorial(10**12, evaluate=False), 0), False),
    "a huge binomial": (lambda: eq(build_unevaluated(sympy.binomial, 10**12, 5 * 10**11), 0), False),
    "a huge rising factorial": (lambda: eq(build_unevaluated(sympy.rf, x, 10**9), 0), False),
    "a huge order of polygamma": (lambda: eq(build_unevaluated(sympy.polygamma, 10**9, x), 0), False),
    "a huge order of Bessel's function": (lambda: eq(build_unevaluated(sympy.besselj, 10**9, x * 10**9), 2), False),
    "a huge shift of gamma": (lambda: eq(gamma(x + 10**9), (x + 10**9 - 1) * gamma(x + 10**9 - 1)), True),
    "1e12 terms": (lambda: eq(Sum(sin(i**2), (i, 1, 10**12)), 0), False),
    "1e12 data": (lambda: eq(Sum(xs[i] ** 2, (i, 1, 10**12)), Sum(xs[i], (i, 1, 10**12))), False),
    "1e12 factors": (lambda: eq(Product(2 + sin(i), (i, 1, 10**12)), 0), False),
    "1e6 by 1e6 terms": (lambda: eq(Sum(sin(i * j), (i, 1, 10**6), (j, 1, 10**6)), 0), False),
    "three sums of 399 terms": (lambda: eq(Sum(sin(i * j * N), (i, 1, 399), (j, 1, 399), (N, 1, 399)), 0), False),
    "thirty sums in each other": (lambda: eq(_build_nested_sums(30), 0), False),
    "twelve integrals in each other": (lambda: eq(_build_nested_integrals(12), 2), False),
    "10,000 sines in each other": (
        lambda: build_unevaluated(Eq, nest_calls(lambda f: build_unevaluated(sin, f), 10_000, x), x),
        False,
    ),
    "10,000 sines in a script": (lambda: nest_calls(checker.sin, 10_000, checker.real("x")).eq(0), False),
    "a hundred exponentials": (lambda: nest_calls(checker.exp, 100, checker.real("x")).eq(0), False),
    "a term that doubles 55 times": (lambda: nest_calls(lambda f: f * f + 1, 55, checker.real("x")).eq(0), False),
    "a term that doubles 16 times": (lambda: nest_calls(lambda f: f * f + 1, 16, checker.real("x")) > 0, True),
    "fifty squares in each other": (lambda: nest_calls(lambda f: f**2 + 1, 50, checker.real("x")).eq(0), False),
    "ten squares of a matrix": (lambda: nest_calls(lambda f: f * f + f.T, 10, checker.term(A)).eq(A), False),
    "a million rows": (lambda: eq(Trace(MILLION * MILLION), Trace(MILLION) ** 2), False),
    "a million rows, inverted": (lambda: eq(MILLION.I.T, MILLION.T.I), True),
    "a huge identity": (lambda: eq(Trace(sympy.Identity(10**9)), 10**9), True),
    "a huge power of a matrix": (lambda: eq(sympy.MatPow(A, 10**9), A), False),
    "a sum of matrices to the 60th": (lambda: eq(sympy.MatPow(A + B, 60).T, sympy.MatPow(A.T + B.T, 60)), True),
    "a determinant of 144 symbols": (
        lambda: eq(*(sympy.Determinant(sympy.Matrix(12, 12, entry)) for entry in _ENTRIES)),
        True,
    ),
    "a long expansion": (lambda: eq(sum(LETTERS) ** 40, sum(LETTERS) ** 38 * sympy.expand(sum(LETTERS) ** 2)), True),
    "forty brackets": (lambda: eq(sympy.prod(1 + z for z in LETTERS) + x, x + _build_cancelling_product()), True),
    "forty breakpoints": (lambda: sum(map(abs, LETTERS)) >= abs(sum(LETTERS)), True),
    "a power of a million": (lambda: eq((x + y) ** 10**6, x**10**6 + y**10**6), False),
    "a wave to the 10,000th": (lambda: eq(sin(x) ** 10_000, (1 - sympy.cos(x) ** 2) ** 5000), True),
    "the 30th derivative": (lambda: eq(diff(exp(sin(x)) / (1 + x**2), (x, 30)), 0), False),
    "the 100th derivative": (lambda: eq(diff(exp(2 * x), (x, 100)), 2**100 * exp(2 * x)), True),
    "the millionth derivative": (lambda: eq(diff(exp(x), (x, 10**6)), exp(x)), True),
    "a derivative by forty symbols": (lambda: eq(diff(log(1 + sum(LETTERS) ** 2), *LETTERS), 0), False),
    "the millionth moment": (lambda: eq(Integral(x**10**6 * exp(-(x**2)), (x, -oo, oo)), 0), False),
    "a billion waves": (lambda: eq(Integral(abs(sin(10**9 * x)) * sqrt(x), (x, 0, 1)), 2), False),
    "a tower in a limit": (lambda: eq(Limit(nest_calls(lambda f: x**f, 30, x), x, 0), 2), False),
}
_ENTRIES = (lambda row, column: xs[12 * row + column], lambda row, column: xs[12 * column + row])


def _build_cancelling_product():
    return sympy.prod((1 - z**2) / (1 - z) for z in LETTERS)
