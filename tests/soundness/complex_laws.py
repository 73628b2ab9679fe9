"""Laws of complex values, and of Fourier integrals and sums. Parameter names select real operands, as in `laws.py`."""

from checker import (
    I,
    atan,
    conjugate,
    cos,
    count,
    exp,
    factorial,
    imag_part,
    integral,
    log,
    oo,
    pi,
    real,
    real_part,
    sign,
    sin,
    sqrt,
)

t, j = real("t"), count("j")


def _build_equations(lhs, rhs, *near_misses):
    return [(lhs.eq(rhs), [])], [(lhs.eq(near_miss), []) for near_miss in near_misses]


def _multiply_moduli(x, y, z, a):
    first, second = x + I * y, z + I * a
    return _build_equations(abs(first * second), abs(first) * abs(second), abs(first) + abs(second))


def _invert_number(x, a):
    number = x + I * a
    return _build_equations(1 / number, conjugate(number) / abs(number) ** 2, number / abs(number) ** 2)


def _expand_sine(x, y):
    number = x + I * y
    difference = exp(I * number) - exp(-I * number)
    return _build_equations(sin(number), difference / (2 * I), difference / 2, sin(conjugate(number)))


def _take_principal_root(x, a):
    root = sqrt((x - I * a) ** 2)
    return _build_equations(root**2, (x - I * a) ** 2, x**2 + a**2)


def _take_principal_logarithm(x, a):
    return _build_equations(imag_part(log(a + I * x)), atan(x / a), atan(x / a) + 2 * pi)


def _rotate_pair(x, y, z):
    return _build_equations(real_part((x + I * y) * exp(I * z)), x * cos(z) - y * sin(z), x * cos(z) + y * sin(z))


COMPLEX_LAWS = [
    _multiply_moduli,
    _invert_number,
    _expand_sine,
    _take_principal_root,
    _take_principal_logarithm,
    _rotate_pair,
]


def _equate(lhs, *right_sides):
    return [lhs.eq(rhs) for rhs in right_sides]


FOURIER_LAWS = [
    lambda x: _equate(integral(sin(x * t) / t, t, 0, oo), sign(x) * pi / 2, sign(x) * pi),
    lambda x: _equate(integral((1 - cos(x * t)) / t**2, t, -oo, oo), pi * abs(x), pi * abs(x) + 1),
    lambda x, a: _equate(
        integral(cos(x * t) / (t**2 + a), t, 0, oo), *(pi * exp(-sqrt(a) * abs(x)) / (k * sqrt(a)) for k in (2, 1))
    ),
    lambda x, a: _equate(integral(exp(-a * t) * sin(x * t) / t, t, 0, oo), atan(x / a), atan(x / a) + pi),
    lambda x, p: _equate(
        j.sum(p**j * cos(x * j), 0, oo), *((k - p * cos(x)) / (1 - 2 * p * cos(x) + p**2) for k in (1, 2))
    ),
    lambda x, a: _equate(
        j.sum(a**j * sin(x * j) / factorial(j), 0, oo), *(exp(a * cos(x)) * f(a * sin(x)) for f in (sin, cos))
    ),
]
