"""Products of symbolic length. The positive factors become the exponential of a sum of logarithms."""

from collections.abc import Iterable

from checker.ir import build
from checker.ir.build import E
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_subterms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import (
    absolute_values,
    binders,
    conversion,
    evaluators,
    factoring,
    forms,
    powers,
    shifts,
    sums,
)

# By the value of a factor where its difference is negative, zero and positive.
_EXTREMES: dict[tuple[object, ...], tuple[Op, Op]] = {
    (1, 1, 0): (Op.LARGEST, Op.LE),
    (1, 0, 0): (Op.LARGEST, Op.LT),
    (0, 1, 1): (Op.SMALLEST, Op.GE),
    (0, 0, 1): (Op.SMALLEST, Op.GT),
}


def convert_product(node: Term, ctx: Context) -> factoring.Factors:
    binder, body = binders.open_binder(node, ctx)
    ctx.record_method("the algebra of products", routine=True)
    terms = sums.unroll_binder(binder, body, ctx)
    if terms is not None:
        return conversion.to_factors(build.mul(*terms), ctx)
    if binder.variable in body.free_symbols and not conversion.has_uninterpreted(body, binder.variable):
        closed = evaluators.to_closed_form(binder.bind(body), ctx)
        if closed is not None:
            return factoring.factor_form(closed, ctx)
    inner = binder.enter(ctx)
    if not binder.is_finite:
        return _build_atom(binder, conversion.canonicalize(body, inner), ctx)
    coefficient, body_powers = conversion.to_factors(body, inner)
    sum_binder = binder._replace(op=Op.SUM)
    parts = [conversion.to_factors(build.power(build.number(coefficient), sum_binder.bind(build.ONE)), ctx)]
    for base, exponent in forms.collect_exponents(body_powers.items()).items():
        exponent_term = forms.to_term(exponent)
        if binder.variable not in base.free_symbols:
            total = sum_binder.bind(exponent_term)
            parts.append(
                conversion.to_factors(build.call("exp", total) if base is E else build.power(base, total), ctx)
            )
        elif absolute_values.is_positive(base, inner):
            logarithms = sum_binder.bind(build.mul(exponent_term, build.call("log", base)))
            parts.append(conversion.to_factors(build.call("exp", logarithms), ctx))
        elif (forms.get_constant(exponent) or 0) > 0 and (
            condition := _convert_indicator_product(binder, base, ctx)
        ) is not None:
            parts.append(conversion.to_factors(make_term(Op.INDICATOR, (condition,)), ctx))
        elif base.op == Op.ADD and (choice := sums.split_on_bit(binder, base, ctx)) and _are_nonzero(choice[1:], inner):
            bit, off, on = choice
            chosen = build.mul(build.power(off, build.subtract(build.ONE, bit)), build.power(on, bit))
            parts.append(conversion.to_factors(binder.bind(build.power(chosen, exponent_term)), ctx))
        else:
            parts += _convert_unsigned_power(binder, base, conversion.to_form(exponent_term, inner), ctx)
    return factoring.multiply_factors(parts)


def _are_nonzero(values: Iterable[Term], ctx: Context) -> bool:
    return all(signs.is_nonzero(conversion.canonicalize(value, ctx), ctx) for value in values)


def _convert_indicator_product(binder: binders.Binder, base: Term, ctx: Context) -> Term | None:
    """A product of indicators of one inequality is 1 if and only if it holds for the largest or the smallest term."""
    inner = binder.enter(ctx)
    indicators = forms.get_atoms(conversion.to_form(base, inner))
    if any(indicator.op != Op.INDICATOR or indicator.args[0].op not in (Op.EQ, Op.GT) for indicator in indicators):
        return None
    difference, *others = {indicator.args[0].args[0] for indicator in indicators}
    if others or difference.shape is not None or not binder.is_nonempty(ctx):
        return None
    values = tuple(
        forms.get_constant(
            conversion.to_form(replace_subterms(base, {t: build.number(t.args[0].op == op) for t in indicators}), ctx)
        )
        for op in (Op.LT, Op.EQ, Op.GT)
    )
    extreme, comparison = _EXTREMES.get(values, (None, Op.EQ))
    return (
        None if extreme is None else make_term(comparison, (binder._replace(op=extreme).bind(difference), build.ZERO))
    )


def _convert_unsigned_power(
    binder: binders.Binder, base: Term, exponent: forms.NormalForm, ctx: Context
) -> list[factoring.Factors]:
    """A constant exponent moves outside the product if it is an integer, or if `base` is nonnegative."""
    inner = binder.enter(ctx)
    groups: dict[forms.Monomial, forms.NormalForm] = {}
    for monomial, coefficient in exponent.items():
        inside, outside = forms.split_monomial(monomial, binder.variable)
        groups.setdefault(inside, {})[outside] = coefficient
    parts = [
        part for inside, outside in groups.items() for part in (forms.monomial_to_term(inside), forms.to_term(outside))
    ]
    is_extractable = absolute_values.get_atom_sign(base, inner) > 0 or all(
        signs.is_integer(part, inner) for part in parts
    )
    # Each piece of the exponent must give a power that is defined: 0**(a[n] - b[n]) is not 0**a[n] / 0**b[n].
    if not is_extractable or (len(exponent) > 1 and any(groups) and not signs.is_nonzero(base, inner)):
        return [_build_atom(binder, build.power(base, forms.to_term(exponent)), ctx)]
    return [
        powers.raise_factors(_build_atom(binder, build.power(base, forms.monomial_to_term(inside)), ctx), outside, ctx)
        for inside, outside in groups.items()
    ]


def _build_atom(binder: binders.Binder, body: Term, ctx: Context) -> factoring.Factors:
    node = binder.bind(body)
    if binders.make_canonical_variable(binder.variable, node) is not binder.variable:
        return conversion.to_factors(node, ctx)
    if (shifted := shifts.normalize_index(binder, body, ctx)) is not None:
        return conversion.to_factors(shifted, ctx)
    if body.op == Op.CALL and body.function == "abs" and binder.is_finite:
        return powers.convert_abs(_build_atom(binder, body.args[0], ctx), ctx)
    if body.op == Op.PRODUCT and binder.is_finite and _should_swap(binders.get_binder(body), binder):
        return conversion.to_factors(binders.get_binder(body).bind(binder.bind(body.args[0])), ctx)
    return factoring.factor_form(conversion.rewrite_atom(node, ctx), ctx)


def _should_swap(inner: binders.Binder, outer: binders.Binder) -> bool:
    """Two finite products over a box are ordered by their ranges."""
    box = inner.is_finite and all(outer.variable not in end.free_symbols for end in inner.ends)
    return box and [end.stable_hash for end in inner.ends] < [end.stable_hash for end in outer.ends]
