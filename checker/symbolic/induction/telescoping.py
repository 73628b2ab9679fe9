"""The sum of an inequality over a range of its index, with the telescoping terms cancelled."""

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.recurrences import Schema, collect_members, get_distance
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute
from checker.symbolic.core.context import Context
from checker.symbolic.induction.chaining import get_slack
from checker.symbolic.induction.solutions import match_step
from checker.symbolic.induction.unrolling import is_at_most
from checker.symbolic.normal import binders, conversion, forms
from checker.symbolic.signs import definedness


def sum_inequality(inequality: Term, index: Term, first: Term, last: Term, ctx: Context) -> Term | None:
    """Return the sum of `inequality` over `index` from `first` to `last`, or None if that range may be invalid.

    For any U, a slack F(t) is U(t) - U(t - 1) + R(t), so its sum is U(last) - U(first - 1) + the sum of R.
    """
    before = binders.add_offset(first, -1)
    if not binders.Binder(Op.SUM, index, (first, last)).is_finite or not is_at_most(before, last, ctx):
        return None
    slack, plain = get_slack(inequality), ctx.without_assumptions()
    try:
        potential = _find_potential(conversion.to_form(slack, plain), index, plain)
    except forms.UndefinedError:
        return None
    if not definedness.is_total(potential, ctx.enter_binder(index, before, last)):
        potential = build.ZERO
    previous, start, end = (substitute(potential, {index: at}) for at in (binders.add_offset(index, -1), before, last))
    rest = conversion.canonicalize(build.add(slack, build.subtract(previous, potential)), plain)
    return build.add(build.subtract(end, start), make_term(Op.SUM, (rest, index, first, last))) >= build.ZERO


def bound_extremum(extremum: Term) -> Term:
    """The mean of some terms lies between the smallest and the largest."""
    binder = binders.get_binder(extremum)
    total, scaled = make_term(Op.SUM, extremum.args), build.mul(binder.length, extremum)
    return scaled <= total if extremum.op == Op.SMALLEST else scaled >= total


def bound_monotone_sum(schema: Schema, first: Term, last: Term, ctx: Context) -> Term | None:
    """If `schema` makes a sequence monotone from `first` to `last`, bound its sum there by its last member."""
    step, index = match_step(schema, ctx), schema.indices[0]
    if step is None or (step.factor, step.increment) != (build.ONE, build.ZERO) or not is_at_most(first, last, ctx):
        return None
    is_forward = get_distance(step.target.args[1], step.source.args[1]) == 1
    later = step.target if is_forward else step.source
    binder = binders.Binder(Op.SUM, index, (first, last))
    sides = build.mul(binder.length, substitute(later, {index: last})), binder.bind(later)
    return make_term(step.relation, sides if is_forward else sides[::-1]) if binder.is_finite else None


def _find_potential(slack: forms.NormalForm, index: Term, ctx: Context) -> Term:
    """Return the terms of `slack` with a factor whose value at the previous `index` is a factor of another term."""
    atoms = {atom for atom in forms.get_atoms(slack) if index in atom.free_symbols and collect_members(atom)}
    successors = {
        atom
        for atom in atoms
        if forms.get_single_atom(conversion.to_form(substitute(atom, {index: binders.add_offset(index, -1)}), ctx))
        in atoms
    }
    return forms.to_term({m: c for m, c in slack.items() if any(atom in successors for atom, _ in m)})
