"""The canonical origin and direction of an index."""

from fractions import Fraction

from checker.ir import build
from checker.ir.build import MINUS_OO, OO, ZERO
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders, conversion, forms


def solve_for_index(difference: Term, binder: binders.Binder, ctx: Context) -> tuple[forms.Rational, Term] | None:
    """Return the slope, 1 or -1, of a `difference` that is linear in the index, and the integer at which it is zero."""
    rest = dict(conversion.to_form(difference, binder.enter(ctx)))
    slope = rest.pop(frozenset({(binder.variable, 1)}), 0)
    root = forms.to_term(forms.scale_form(rest, -slope))
    is_solved = slope in (1, -1) and binder.variable not in root.free_symbols and signs.is_integer(root, ctx)
    return (slope, root) if is_solved else None


def normalize_index(binder: binders.Binder, body: Term, ctx: Context) -> Term | None:
    """Shift or reverse the range so that the largest subscript of the first family is the index itself."""
    index = binder.variable
    uses = [
        (part.args[0].stable_hash, subscript)
        for part in walk_terms(body)
        if part.op in (Op.MEMBER, Op.ENTRY, Op.APPLY) and part.args[0].op == Op.SYMBOL
        for subscript in part.args[1:]
        if index in subscript.free_symbols
        and subscript.shape is None
        and all(s is index or not s.declaration.level for s in subscript.free_symbols)
    ]
    if all(subscript is index for _, subscript in uses):
        return None if uses else _align_gamma_index(binder, body, ctx)
    roots = [
        (family, root) for family, subscript in uses if (root := solve_for_index(subscript, binder, ctx)) is not None
    ]
    first = [root for family, root in roots if family == min(family for family, _ in roots)]
    distances = [
        binders.get_offset(subscript, first[0][1], ctx) if slope == first[0][0] else None for slope, subscript in first
    ]
    offsets = [first[0][0] * distance for distance in distances if distance is not None]
    if not first or len(offsets) < len(distances):
        return None
    slope, subscript = first[offsets.index(min(offsets))]
    if (slope == 1 and subscript is ZERO) or (slope < 0 and not binder.is_finite):
        return None
    direction = build.number(slope)
    ends = [
        end if end in (OO, MINUS_OO) else build.mul(direction, build.subtract(end, subscript)) for end in binder.ends
    ][:: int(slope)]
    return binder._replace(ends=tuple(ends)).bind(
        substitute(body, {index: build.add(subscript, build.mul(direction, index))})
    )


def _align_gamma_index(binder: binders.Binder, body: Term, ctx: Context) -> Term | None:
    """Shift the range so that gamma(a + (1 - j)/2), as in the multivariate gamma function, loses its constant."""
    index = binder.variable
    arguments = {part.args[0] for part in walk_terms(body) if part.function == "gamma" and index in part.free_symbols}
    if len(arguments) != 1 or not all(argument.free_symbols <= body.free_symbols for argument in arguments):
        return None
    form = conversion.to_form(arguments.pop(), binder.enter(ctx))
    slope, constant = form.get(frozenset({(index, 1)}), 0), form.get(forms.UNIT, 0)
    if (
        abs(slope) != Fraction(1, 2)
        or constant != Fraction(1, 2)
        or sum(index in a.free_symbols for a in forms.get_atoms(form)) > 1
    ):
        return None
    step = 1 if slope > 0 else -1
    ends = tuple(binders.add_offset(end, step) for end in binder.ends)
    return binder._replace(ends=ends).bind(substitute(body, {index: binders.add_offset(index, -step)}))
