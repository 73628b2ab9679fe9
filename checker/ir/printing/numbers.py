"""Formatting of a number as an integer, a decimal or a fraction."""

import decimal
from fractions import Fraction

from checker.ir.printing.styles import Fragment, Precedence, Style

_MAX_EXACT_INTEGER = 10**60
_INEXACT_DIGITS = 15


def format_number(value: Fraction, style: Style, exact: bool = True) -> Fragment:
    if value < 0:
        return Fragment("-" + format_number(-value, style, exact).text, Precedence.SIGNED)
    numerator, denominator = value.numerator, value.denominator
    if exact and denominator == 1 and numerator < 10**15:
        return Fragment(str(numerator))
    context = decimal.Context(prec=_INEXACT_DIGITS, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
    short = context.divide(numerator, denominator).normalize(context)
    terminates = not context.flags[decimal.Inexact]
    decimal_text = f"{short:f}" if -7 < short.adjusted() < _INEXACT_DIGITS else f"{short:e}"
    # 1/2 and 3/8 stay fractions; 0.2, 0.05 and 4.25 were most likely written as decimals.
    if not exact or (terminates and (denominator % 5 == 0 or denominator == 1 or (value > 4 and denominator <= 8))):
        return format_decimal(decimal_text, style)
    if max(numerator, denominator) > _MAX_EXACT_INTEGER:
        return format_decimal(decimal_text, style, ellipsis=style.get_word("omitted"))
    if denominator == 1:
        return Fragment(str(numerator))
    if style.is_latex:
        return Fragment(rf"\frac{{{numerator}}}{{{denominator}}}", Precedence.FRACTION)
    return Fragment(f"{numerator}/{denominator}", Precedence.PRODUCT, f"({numerator}/{denominator})")


def format_decimal(decimal_text: str, style: Style, ellipsis: str = "") -> Fragment:
    """Format `decimal_text`, such as `0.430` or `1.5e-9`, with all its digits."""
    mantissa, _, exponent = decimal_text.lower().removeprefix("+").partition("e")
    text, level = mantissa + ellipsis, Precedence.ATOM
    if exponent and style.is_latex:
        text, level = rf"{text} \times 10^{{{int(exponent)}}}", Precedence.PRODUCT
    elif exponent:
        text, level = f"{text}e{int(exponent)}", Precedence.POWER
    return Fragment(text, Precedence.SIGNED if text.startswith("-") else level)
