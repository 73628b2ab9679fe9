"""Sines and cosines: canonical arguments, special values, and a test for zero by Euler's formula."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import permutations

from checker.ir.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TWO,
    ZERO,
    add,
    call,
    divide,
    mul,
    negate,
    number,
    power,
    subtract,
    symbol,
)
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import replace_subterms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders, conversion, forms

_MAX_ANGLES = 6
_HALF_TURN = frozenset({(PI, 1)})
# The sine of each multiple of pi.
_SINES = {
    Fraction(0): ZERO,
    Fraction(1, 6): HALF,
    Fraction(1, 4): mul(HALF, power(TWO, HALF)),
    Fraction(1, 3): mul(HALF, power(number(3), HALF)),
    Fraction(1, 2): ONE,
}
_IMAGINARY = symbol("imaginary unit", level=-1)


def _reduce_sinusoid(name: str, x: Term, ctx: Context) -> Term | None:
    """Remove multiples of pi from the argument `x` by the addition formulas."""
    form = conversion.to_form(x, ctx)
    turns = Fraction(form.get(_HALF_TURN, 0))
    rest = {monomial: c for monomial, c in form.items() if monomial != _HALF_TURN}
    for monomial, c in rest.items():
        count = forms.monomial_to_term(monomial - _HALF_TURN, c)
        if monomial > _HALF_TURN and signs.is_integer(count, ctx):
            return mul(power(MINUS_ONE, count), call(name, forms.to_term(forms.subtract(form, {monomial: c}))))
    sine, cosine = _evaluate_sine(turns), _evaluate_sine(turns + Fraction(1, 2))
    if not rest:
        value = sine if name == "sin" else cosine
        return None if value is call(name, x) else value
    angle = forms.to_term(rest)
    if turns:
        first, second = (cosine, sine) if name == "sin" else (negate(sine), cosine)
        return add(mul(first, call("sin", angle)), mul(second, call("cos", angle)))
    if forms.get_leading_coefficient(rest) < 0:
        mirrored = call(name, forms.to_term(forms.scale_form(rest, -1)))
        return negate(mirrored) if name == "sin" else mirrored
    if x.op == Op.CALL and x.function == "asin":
        return x.args[0] if name == "sin" else power(subtract(ONE, power(x.args[0], TWO)), HALF)
    if x.op == Op.CALL and x.function == "atan":
        return divide(x.args[0] if name == "sin" else ONE, power(add(ONE, power(x.args[0], TWO)), HALF))
    return None


def _evaluate_sine(turns: Fraction) -> Term:
    turns %= 2
    if turns >= 1:
        return negate(_evaluate_sine(turns - 1))
    turns = min(turns, 1 - turns)
    return _SINES[turns] if turns in _SINES else call("sin", mul(number(turns), PI))


def _reduce_asin(x: Term, ctx: Context) -> Term | None:
    return next(
        (
            mul(number(t), PI)
            for t, sine in _SINES.items()
            if not x.free_symbols and x is conversion.canonicalize(sine, ctx)
        ),
        None,
    )


def _reduce_atan(x: Term, ctx: Context) -> Term | None:
    return (
        None
        if x.free_symbols
        else _reduce_asin(conversion.canonicalize(divide(x, power(add(ONE, power(x, TWO)), HALF)), ctx), ctx)
    )


def _reduce_atan2(y: Term, x: Term, ctx: Context) -> Term | None:
    return call("atan", divide(y, x)) if signs.is_positive(x, ctx) else None


RULES: dict[str, Callable[..., Term | None]] = {
    "sin": lambda x, ctx: _reduce_sinusoid("sin", x, ctx),
    "cos": lambda x, ctx: _reduce_sinusoid("cos", x, ctx),
    "asin": _reduce_asin,
    "atan": _reduce_atan,
    "atan2": _reduce_atan2,
}


def relate_arctangents(root: Term, ctx: Context) -> Term | None:
    """Rewrite one inverse function in `root` in terms of others, by the addition formula of the tangent."""
    parts = [node for node in binders.get_free_subterms(root) if node.op == Op.CALL]
    angles = [node for node in parts if node.function == "atan"][:_MAX_ANGLES]
    for node in parts if angles else ():
        cosine_squared = (
            conversion.canonicalize(subtract(ONE, power(node.args[0], TWO)), ctx) if node.function == "asin" else ZERO
        )
        if signs.is_positive(cosine_squared, ctx):
            return replace_subterms(root, {node: call("atan", divide(node.args[0], power(cosine_squared, HALF)))})
    for first, second in permutations(angles, 2):
        u, v = first.args[0], second.args[0]
        if binders.get_offset(mul(u, v), ONE, ctx) == 0 and signs.is_positive(u, ctx):
            return replace_subterms(root, {first: subtract(mul(HALF, PI), second)})
        for w in (v, negate(v)):
            if signs.is_positive(add(ONE, mul(u, w)), ctx):
                rest = call("atan", divide(subtract(u, w), add(ONE, mul(u, w))))
                if set(forms.get_atoms(conversion.to_form(rest, ctx))) <= {PI, *angles} - {first}:
                    return replace_subterms(root, {first: add(call("atan", w), rest)})
    return None


def is_zero_by_euler(form: forms.NormalForm, ctx: Context) -> bool:
    """Return whether `form` is zero once each sine and cosine is written with exp(i*m) for the monomials m of its
    angle.
    """
    sinusoids = {atom for atom in forms.get_atoms(form) if atom.op == Op.CALL and atom.function in ("sin", "cos")}
    if not sinusoids:
        return False
    exponents = [(atom, k) for monomial in form for atom, k in monomial if atom in sinusoids]
    if any(not isinstance(k, int) or abs(k) > 64 for _, k in exponents):
        return False
    divisor_powers: dict[Term, int] = {}
    for sinusoid, k in exponents:
        if k < 0:
            divisor_powers[sinusoid] = max(divisor_powers.get(sinusoid, 0), -int(k))
    total: forms.NormalForm = {}
    for monomial, coefficient in form.items():
        counts = Counter(divisor_powers)
        counts.update({atom: int(k) for atom, k in monomial if atom in sinusoids})
        others = frozenset(pair for pair in monomial if pair[0] not in sinusoids)
        parts = [_expand_by_euler(sinusoid, ctx) for sinusoid in counts.elements()]
        forms.accumulate_terms(total, forms.multiply_all([{others: coefficient}, *parts], ctx).items())
    reduced = []
    for monomial, coefficient in total.items():
        k = int(dict(monomial).get(_IMAGINARY, 0))
        rest = monomial - {(_IMAGINARY, k)}
        reduced.append({rest | {(_IMAGINARY, 1)} if k % 2 else rest: coefficient * (-1) ** (k // 2)})
    if forms.add(*reduced):
        return False
    ctx.record_method("Euler's formula")
    return True


def _expand_by_euler(sinusoid: Term, ctx: Context) -> forms.NormalForm:
    angle = conversion.to_form(sinusoid.args[0], ctx)
    forwards, backwards = (
        frozenset((call("exp", mul(_IMAGINARY, forms.monomial_to_term(m))), direction * c) for m, c in angle.items())
        for direction in (1, -1)
    )
    half = Fraction(1, 2)
    if sinusoid.function == "cos":
        return {forwards: half, backwards: half}
    return {forwards | {(_IMAGINARY, 1)}: -half, backwards | {(_IMAGINARY, 1)}: half}


def apply_pythagoras(form: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Replace cos**2 by 1 - sin**2 in `form`, or the reverse, if the result is shorter."""
    for sinusoid in dict.fromkeys(
        a for monomial in form for a, k in monomial if a.op == Op.CALL and k == 2 and a.function in ("sin", "cos")
    ):
        other = forms.subtract(
            forms.from_constant(1),
            forms.from_atom(call("cos" if sinusoid.function == "sin" else "sin", *sinusoid.args), 2),
        )
        parts = [
            forms.multiply({m - {(sinusoid, 2)}: c}, other, ctx) if (sinusoid, 2) in m else {m: c}
            for m, c in form.items()
        ]
        form = min(form, forms.add(*parts), key=len)
    return form
