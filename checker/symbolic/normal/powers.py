"""Powers, roots, exponentials, logarithms and absolute values.

A positive base to a symbolic power is exp(exponent * log(base)). Any other base keeps an atom pow(base, m) for each
monomial m of the exponent: the laws for adding exponents hold for every base, those for multiplying bases do not.
"""

from fractions import Fraction

import flint

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, ZERO
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import absolute_values, conditions, conversion, factoring, forms
from checker.symbolic.normal.forms import UNIT, NormalForm, Rational, UndefinedError

_TRIAL_DIVISORS = 2000
_MAX_COMPARED_EXPONENTS = 6


def factor_number(number: Rational) -> dict[Term, Rational]:
    """Return the prime factors of |`number`|. A very large factor may be left composite."""
    exponents: dict[Term, Rational] = {}
    for part, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        if part > 1:
            integer = flint.fmpz(part)
            prime_powers = integer.factor() if part < 2**64 else integer.factor(trial_limit=_TRIAL_DIVISORS)
            exponents |= {build.number(int(prime)): direction * int(count) for prime, count in prime_powers}
    return exponents


def raise_factors(base: factoring.Factors, exponent: NormalForm, ctx: Context) -> factoring.Factors:
    literal = forms.get_constant(exponent)
    if isinstance(literal, int):
        return base.raise_to(literal)
    exponent_term = forms.to_term(exponent)
    if not base.coefficient:
        if literal is not None and literal < 0:
            raise UndefinedError
        return conversion.to_factors(make_term(Op.INDICATOR, (exponent_term.eq(ZERO),)), ctx)
    is_integer = literal is None and signs.is_integer(exponent_term, ctx)
    negative = base.coefficient < 0
    separable = factor_number(base.coefficient)
    unsigned: dict[Term, Rational] = {}
    for atom, k in base.powers.items():
        sign = absolute_values.get_atom_sign(atom.args[0] if atom.op == Op.POW else atom, ctx)
        if sign > 0:
            separable[atom] = separable.get(atom, 0) + k
        elif atom.op == Op.POW and k % 2 == 0 and not is_integer and signs.is_integer(atom.args[1], ctx):
            for size, count in convert_abs(factoring.Factors(1, {atom: k}), ctx).powers.items():
                separable[size] = separable.get(size, 0) + count
        elif atom.op not in (Op.POW, Op.MUL) and isinstance(k, int) and (sign or not (is_integer or k % 2)):
            size = absolute_values.get_magnitude(atom, ctx)
            separable[size] = separable.get(size, 0) + k
            negative ^= k % 2 == 1
        else:
            unsigned[atom] = k
    parts = [_raise_atom(atom, forms.scale_form(exponent, k), ctx) for atom, k in separable.items()]
    if is_integer:
        signed = [*unsigned.items(), *([(MINUS_ONE, 1)] if negative else [])]
        parts += [_raise_atom(atom, forms.scale_form(exponent, k), ctx) for atom, k in signed]
    elif unsigned or negative:
        parts.append(_raise_unsigned(unsigned, negative, exponent, ctx))
    return factoring.multiply_factors(parts)


def _raise_unsigned(
    powers: dict[Term, Rational], negative: bool, exponent: NormalForm, ctx: Context
) -> factoring.Factors:
    """Factors of unknown sign stay together: sqrt(x*y) is defined where sqrt(x) is not."""
    if not powers and forms.get_constant(exponent) is not None:
        raise UndefinedError
    (atom, k), *others = powers.items() or [(MINUS_ONE, 1)]
    if not powers or not (others or negative or atom.op == Op.POW or k not in (1, -1)):
        return _raise_atom(atom, forms.scale_form(exponent, k), ctx)
    if powers[min(powers, key=lambda atom: atom.stable_hash)] < 0 and all(
        signs.is_nonzero(atom, ctx) for atom in powers
    ):
        powers, exponent = {atom: -k for atom, k in powers.items()}, forms.scale_form(exponent, -1)
    base = forms.monomial_to_term(frozenset(powers.items()), -1 if negative else 1)
    return _raise_atom(base if base.op == Op.MUL else make_term(Op.MUL, (ONE, base)), exponent, ctx)


def _raise_atom(atom: Term, exponent: NormalForm, ctx: Context) -> factoring.Factors:
    if forms.get_constant(exponent) is not None and atom is not MINUS_ONE:
        return factoring.Factors(1, {atom: exponent[UNIT]} if exponent else {})
    if atom.op == Op.CALL and atom.function == "exp":
        return convert_exp(forms.multiply(conversion.to_form(atom.args[0], ctx), exponent, ctx), ctx)
    if atom.op == Op.POW:
        return _raise_atom(atom.args[0], forms.multiply(conversion.to_form(atom.args[1], ctx), exponent, ctx), ctx)
    if (value := conditions.get_nonzero_value(atom, ctx)) is not None:
        exponent_term, switch = forms.to_term(exponent), build.divide(atom, build.number(value))
        on = build.mul(switch, build.power(build.number(value), exponent_term))
        off = build.mul(build.subtract(ONE, switch), make_term(Op.INDICATOR, (exponent_term.eq(ZERO),)))
        return conversion.to_factors(build.add(on, off), ctx)
    if absolute_values.is_positive(atom, ctx):
        return convert_exp(forms.multiply(exponent, _log_atom(atom, ctx), ctx), ctx)
    return factoring.Factors(
        1, {make_term(Op.POW, (atom, forms.monomial_to_term(m))) if m else atom: c for m, c in exponent.items()}
    )


def convert_exp(exponent: NormalForm, ctx: Context) -> factoring.Factors:
    terms = {forms.monomial_to_term(monomial): coefficient for monomial, coefficient in exponent.items()}
    return factoring.Factors(
        1, {m.args[0] if m.function == "log" else build.call("exp", m): c for m, c in terms.items()}
    )


def convert_log(argument: factoring.Factors, ctx: Context) -> NormalForm:
    """Where log(u*v) is defined, it is log|u| + log|v|, whatever the signs are."""
    if not argument.coefficient or (argument.coefficient < 0 and not argument.powers):
        raise UndefinedError
    ctx.record_method("the laws of logarithms", routine=True)
    return _expand_log(argument, ctx)


def _expand_log(argument: factoring.Factors, ctx: Context) -> NormalForm:
    if not argument.coefficient:
        raise UndefinedError
    pairs = (*factor_number(argument.coefficient).items(), *argument.powers.items())
    return forms.add(*(forms.scale_form(_log_atom(atom, ctx), k) for atom, k in pairs))


def _log_atom(atom: Term, ctx: Context) -> NormalForm:
    match atom.op:
        case Op.CALL if atom.function == "exp":
            return conversion.to_form(atom.args[0], ctx)
        case Op.POW:
            return forms.multiply(conversion.to_form(atom.args[1], ctx), _log_atom(atom.args[0], ctx), ctx)
        case Op.CALL if atom.function == "abs" and atom.args[0].op == Op.PRODUCT:
            return _log_atom(atom.args[0], ctx)
        case Op.MUL:
            return _expand_log(conversion.to_factors(atom, ctx), ctx)
        case Op.PRODUCT if not any(end.op == Op.CONSTANT or end is build.MINUS_OO for end in atom.args[2:]):
            body = build.call("log", build.call("abs", atom.args[0]))
            return conversion.to_form(make_term(Op.SUM, (body, *atom.args[1:])), ctx)
    if atom is MINUS_ONE:
        return {}
    return conversion.rewrite_atom(build.call("log", absolute_values.get_magnitude(atom, ctx)), ctx)


def convert_abs(argument: factoring.Factors, ctx: Context) -> factoring.Factors:
    parts = [factoring.Factors(max(argument.coefficient, -argument.coefficient), {})]
    for atom, k in argument.powers.items():
        base, exponent_term = atom.args if atom.op == Op.POW else (atom, ONE)
        exponent = conversion.to_form(exponent_term, ctx)
        if base.op == Op.MUL and absolute_values.get_atom_sign(base, ctx) <= 0:
            parts.append(
                raise_factors(convert_abs(conversion.to_factors(base, ctx), ctx), forms.scale_form(exponent, k), ctx)
            )
        elif base is not MINUS_ONE:
            parts.append(_raise_atom(absolute_values.get_magnitude(base, ctx), forms.scale_form(exponent, k), ctx))
    return factoring.multiply_factors(parts)


def combine_exponents(form: NormalForm, ctx: Context) -> NormalForm | None:
    """Put each exponent in `form` over a common denominator, so that exp(a/(a + b)) * exp(b/(a + b)) becomes e."""
    if not any(_has_fraction(atom, ctx) for atom in forms.get_atoms(form)):
        return None
    summands = []
    seen: list[NormalForm] = []
    for monomial, coefficient in form.items():
        exponents: dict[Term | None, NormalForm] = {}
        for atom, k in monomial:
            if atom.op == Op.POW or atom.function == "exp":
                base, part = (atom.args[0] if atom.op == Op.POW else None), conversion.to_form(atom.args[-1], ctx)
            elif absolute_values.is_positive(atom, ctx):
                base, part = None, _log_atom(atom, ctx)
            else:
                base, part = atom, forms.from_constant(1)
            exponents[base] = forms.add(exponents.get(base, {}), forms.scale_form(part, k))
        parts = [factoring.Factors(1 if coefficient > 0 else -1, {})]
        exponents[None] = forms.add(exponents.get(None, {}), _expand_log(factoring.Factors(coefficient, {}), ctx))
        for base, exponent in exponents.items():
            exponent = _unify_exponent(_cancel_log_cofactors(exponent, ctx), seen, ctx)
            parts.append(convert_exp(exponent, ctx) if base is None else _raise_atom(base, exponent, ctx))
        summands.append(factoring.multiply_factors(parts).expand(ctx))
    return forms.add(*summands)


def _unify_exponent(exponent: NormalForm, seen: list[NormalForm], ctx: Context) -> NormalForm:
    """Return the member of `seen` that equals `exponent`, or add `exponent` to it.

    Cancellation alone is not canonical where a symbol occurs under a root: 1 - a factors in sqrt(a).
    """
    if not any(k.denominator > 1 for monomial in exponent for _, k in monomial):
        return exponent
    for other in seen[:_MAX_COMPARED_EXPONENTS]:
        if not factoring.get_numerator(forms.subtract(exponent, other), ctx):
            return other
    seen.append(exponent)
    return exponent


def _cancel_log_cofactors(exponent: NormalForm, ctx: Context) -> NormalForm:
    """Normalize the cofactor of each logarithm in `exponent` as a separate rational function."""
    groups: dict[forms.Monomial, NormalForm] = {}
    for monomial, coefficient in exponent.items():
        logs = frozenset(pair for pair in monomial if pair[0].function == "log")
        groups.setdefault(logs, {})[monomial - logs] = coefficient
    return forms.add(
        *(forms.multiply({logs: 1}, _split_constant_part(part, ctx), ctx) for logs, part in groups.items())
    )


def _split_constant_part(form: NormalForm, ctx: Context) -> NormalForm:
    """Rewrite the rational function `form` as a number plus a remainder that is invariant under adding a number."""
    form = factoring.cancel_form(form, ctx)
    denominators = factoring.get_denominators(form)
    if not denominators:
        return form
    denominator = forms.from_powers(1, denominators, ctx)
    lead = max(denominator, key=forms.get_sort_key)
    number = Fraction(factoring.get_numerator(form, ctx).get(lead, 0)) / denominator[lead]
    return forms.add_constant(factoring.cancel_form(forms.add_constant(form, -number), ctx), number)


def _has_fraction(atom: Term, ctx: Context) -> bool:
    return (atom.op == Op.POW or atom.function == "exp") and bool(
        factoring.get_denominators(conversion.to_form(atom.args[-1], ctx))
    )
