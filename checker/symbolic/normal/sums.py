"""Sums, integrals and expectations as linear maps: each atom binds one monomial whose factors all depend on the
variable.

Splitting an integral or a series may leave parts that diverge. That is sound for equations, since the integral
extends to a linear map on all functions, provided that no part is shifted and only convergent parts get a value.
Even so, only terms with uninterpreted functions are split off, and those are assumed to decay.
"""

from checker.ir import build
from checker.ir.build import ONE, OO, TRUE, ZERO
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import replace_subterms, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.normal import binders, conversion, evaluators, factoring, forms, interchange, shifts
from checker.symbolic.signs import definedness

_MAX_UNROLLED, _MAX_UNROLLED_EXPLICIT = 12, 400  # terms, with and without data in them
_MONOMIAL_SUMS: MemoKey[tuple[binders.Binder, forms.Monomial], forms.NormalForm] = MemoKey()


def convert_binder(node: Term, ctx: Context) -> forms.NormalForm:
    if node.op != Op.SUM and (closed := evaluators.to_closed_form(node, ctx)) is not None:
        return closed
    binder, body = binders.open_binder(node, ctx)
    if binder.op == Op.SUM:
        ctx.record_method("the algebra of sums", routine=True)
        terms = unroll_binder(binder, body, ctx)
        if terms is not None:
            return conversion.to_form(build.add(*terms), ctx)
        if not conversion.has_uninterpreted(body, binder.variable) and binder.variable in body.free_symbols:
            closed = evaluators.to_closed_form(binder.bind(body), ctx)
            if closed is not None:
                return closed
    elif binder.op == Op.INTEGRAL and binder.ends[0] is binder.ends[1]:
        return {}
    inner = binder.enter(ctx)
    summand = factoring.cancel_if_shorter(conversion.to_form(body, inner), inner)
    if binder.op == Op.SUM and binder.ends[1] is OO and len(summand) == 1:  # the original series converges
        shifted = shifts.normalize_index(binder, forms.to_term(summand), ctx)
        if shifted is not None:
            return conversion.to_form(shifted, ctx)
    total = apply_binder(binder, summand, ctx)
    # A sum may have a value where a constant divisor of its terms is zero: if indicators mask all of them, or if
    # it is empty. The sum of 1/N over 1..N is 0 at N = 0.
    if _may_be_masked(binder, body, total) and _may_divide_by_zero(binder, summand, ctx):
        return build_atom(binder, body, ctx)
    if binder.is_finite and not binder.is_nonempty(ctx) and _may_divide_by_zero(binder, summand, ctx):
        return conversion.to_form(
            make_term(Op.PIECEWISE, (forms.to_term(total), binder.length > ZERO, ZERO, TRUE)), ctx
        )
    return total


def _may_be_masked(binder: binders.Binder, body: Term, total: forms.NormalForm) -> bool:
    """Return whether `body` has indicators of the index, other than deltas that have been eliminated from `total`."""
    gates = [
        gate
        for part in walk_terms(body)
        for gate in definedness.get_gates(part)
        if binder.variable in gate.free_symbols
    ]
    return any(gate.args[0].op != Op.EQ for gate in gates) or (
        bool(gates) and any(map(forms.is_binary, walk_terms(*forms.get_atoms(total))))
    )


def unroll_binder(binder: binders.Binder, body: Term, ctx: Context) -> list[Term] | None:
    """Return the values of `body` over the range of `binder` if they are few, and otherwise None."""
    last = binders.get_offset(binder.ends[1], binder.ends[0], ctx) if binder.is_finite else None
    if last is None:
        possible = binder.is_finite and not definedness.is_never_empty(*binder.ends)
        return [] if possible and signs.is_nonnegative(build.negate(binder.length), ctx) else None
    explicit = binder.variable in body.free_symbols and not conversion.has_uninterpreted(body, binder.variable)
    if isinstance(last, int) and last < (_MAX_UNROLLED_EXPLICIT if explicit else _MAX_UNROLLED):
        return binders.enumerate_terms(binder, body, max(last + 1, 0), ctx)
    return None


def _may_divide_by_zero(binder: binders.Binder, summand: forms.NormalForm, ctx: Context) -> bool:
    divisors = {a for monomial in summand for a, k in monomial if k < 0 and binder.variable not in a.free_symbols}
    return not all(definedness.is_structurally_positive(a) or signs.is_nonzero(a, ctx) for a in divisors)


def apply_binder(binder: binders.Binder, summand: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Apply `binder` to `summand`, a form that was computed in its scope."""
    groups: dict[forms.Monomial, forms.NormalForm] = {}
    explicit: forms.NormalForm = {}
    for monomial, coefficient in summand.items():
        inside, outside = forms.split_monomial(monomial, binder.variable)
        if binder.is_finite or _can_split_off(binder, inside, ctx):
            groups.setdefault(inside, {})[outside] = coefficient
        else:
            explicit[monomial] = coefficient
    parts = [
        forms.multiply(cofactor, apply_to_monomial(binder, inside, ctx), ctx) for inside, cofactor in groups.items()
    ]
    return forms.add(*parts, _apply_unsplit(binder, explicit, ctx) if explicit else {})


def _can_split_off(binder: binders.Binder, monomial: forms.Monomial, ctx: Context) -> bool:
    if not monomial:
        return binder.op == Op.EXPECT
    deltas = (atom.args[0].args[0] for atom, _ in monomial if atom.op == Op.INDICATOR and atom.args[0].op == Op.EQ)
    if binder.op == Op.SUM and any(
        shifts.solve_for_index(delta, binder, ctx) for delta in deltas if delta.shape is None
    ):  # it has one term
        return True
    return any(atom.op == Op.SUM or conversion.has_uninterpreted(atom, binder.variable) for atom, _ in monomial)


def _apply_unsplit(binder: binders.Binder, summand: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Apply `binder` to the explicit `summand` as a whole. Only its constant factor is extracted."""
    common, rest = factoring.split_content(summand)
    inside, outside = forms.split_monomial(frozenset(common.powers.items()), binder.variable)
    inner = binder.enter(ctx)
    body = forms.multiply(forms.from_powers(1, dict(inside), inner), rest, inner)
    cofactor = forms.from_powers(common.coefficient, dict(outside), ctx)
    node = binder.bind(forms.to_term(body))
    closed = evaluators.to_closed_form(node, ctx)
    return forms.multiply(cofactor, build_atom(binder, node.args[0], ctx) if closed is None else closed, ctx)


def apply_to_monomial(binder: binders.Binder, monomial: forms.Monomial, ctx: Context) -> forms.NormalForm:
    """Apply `binder` to a `monomial` whose factors all depend on its variable."""
    cache = ctx.get_memo(_MONOMIAL_SUMS)
    key = (binder, monomial)
    if key not in cache:
        body = forms.monomial_to_term(monomial)
        ctx.consume_steps(5 + body.node_count)
        cache[key] = forms.from_atom(binder.bind(body))  # the result of a recursive call
        try:
            cache[key] = next(result for rule in _RULES if (result := rule(binder, monomial, body, ctx)) is not None)
        except BaseException:
            del cache[key]
            raise
    return cache[key]


def _sum_constant(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    if monomial:
        return None
    if binder.op == Op.EXPECT:
        return forms.from_constant(1)
    return conversion.to_form(binder.length if binder.is_nonempty(ctx) else build.call("max", binder.length, ZERO), ctx)


def _eliminate_indicator(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    """A delta selects one term, and a step function truncates the range, if its root provably lies in the range."""
    if binder.op != Op.SUM:
        return None
    low, high = binder.ends
    for atom, k in sorted(monomial, key=lambda pair: pair[0].stable_hash):
        if atom.op != Op.INDICATOR or k != 1 or atom.args[0].op not in (Op.EQ, Op.GT):
            continue
        solved = shifts.solve_for_index(atom.args[0].args[0], binder, ctx)
        if solved is None:
            continue
        slope, index_value = solved
        rest = forms.monomial_to_term(monomial - {(atom, 1)})
        if atom.args[0].op == Op.EQ:
            if binders.are_ordered(ctx, low, index_value, high):
                ctx.record_condition(f"{low} <= {index_value} <= {high}")
                return conversion.to_form(substitute(rest, {binder.variable: index_value}), ctx)
        elif binder.is_finite and binders.are_ordered(
            ctx, binders.add_offset(low, -(slope > 0)), index_value, binders.add_offset(high, slope < 0)
        ):
            ends = (
                (binders.add_offset(index_value, 1), high) if slope > 0 else (low, binders.add_offset(index_value, -1))
            )
            return conversion.to_form(binder._replace(ends=ends).bind(rest), ctx)
    return None


def _eliminate_piecewise_delta(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    """A piecewise factor that is zero except at one index selects that term, as a delta does."""
    for atom, k in monomial if binder.op == Op.SUM else ():
        if atom.op == Op.PIECEWISE and k == 1 and atom.args[2:] == (ZERO, TRUE) and atom.args[1].op == Op.EQ:
            solved = shifts.solve_for_index(build.subtract(*atom.args[1].args), binder, ctx)
            if solved is not None and binders.are_ordered(ctx, binder.ends[0], solved[1], binder.ends[1]):
                return conversion.to_form(substitute(body, {binder.variable: solved[1]}), ctx)
    return None


def _sum_simplex(binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context) -> forms.NormalForm | None:
    """Simplex weights sum to 1, so a tail of them, or all but the last, sum to 1 minus the others."""
    if binder.op != Op.SUM or body.op != Op.MEMBER or body.args[0].declaration.simplex != 1:
        return None
    family, *row, index_value = body.args
    (low, high), length = binder.ends, family.declaration.axes[-1]
    if index_value is not binder.variable or length is None or any(index_value in index.free_symbols for index in row):
        return None
    omitted_count = binders.get_offset(length, high, ctx)
    if omitted_count == 0 and binders.are_ordered(ctx, ONE, low, binders.add_offset(high, 1)):
        others = binder._replace(ends=(ONE, binders.add_offset(low, -1))).bind(body)
    elif omitted_count == 1 and low is ONE:
        others = substitute(body, {index_value: length})
    else:
        return None
    ctx.record_step(f"{family.declaration.name} sums to 1")
    return conversion.to_form(build.subtract(ONE, others), ctx)


def _shift_index(binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context) -> forms.NormalForm | None:
    shifted = shifts.normalize_index(binder, body, ctx) if binder.is_finite else None
    return None if shifted is None else conversion.to_form(shifted, ctx)


def split_on_bit(binder: binders.Binder, body: Term, ctx: Context) -> tuple[Term, Term, Term] | None:
    """Return a binary subterm that depends on the index, and `body` with it set to 0 and to 1, if both are defined."""
    inner = binder.enter(ctx)
    bits = [part for part in walk_terms(body) if part.shape is None and part.args and forms.is_binary(part)]
    for bit in bits if bits and binder.is_finite else ():
        if binder.variable in bit.free_symbols and bit.free_symbols <= body.free_symbols:
            off, on = (replace_subterms(body, {bit: value}) for value in (ZERO, ONE))
            if off is not body and definedness.is_total(build.add(off, on), inner):
                return bit, off, on
    return None


def _linearize_bits(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    """Any function of a bit b is (1 - b) f(0) + b f(1)."""
    nonlinear = frozenset(
        pair for pair in monomial if not forms.is_binary(pair[0]) and pair[0].op not in binders.LINEAR
    )
    bit_cases = (
        split_on_bit(binder, forms.monomial_to_term(nonlinear), ctx)
        if any(atom.depth > 2 and atom.op != Op.MEMBER for atom, _ in nonlinear)
        else None
    )
    if bit_cases is None:
        return None
    bit, off, on = bit_cases
    linear = build.add(build.mul(build.subtract(ONE, bit), off), build.mul(bit, on))
    return conversion.to_form(binder.bind(build.mul(forms.monomial_to_term(monomial - nonlinear), linear)), ctx)


def _reorder_triangular_sum(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    """Rewrite a sum over a triangle so that the outer index is the inner sum's upper limit."""
    index = binder.variable
    for atom, k in monomial if binder.op == Op.SUM and binder.is_finite else ():
        if atom.op != Op.SUM or k != 1 or index in atom.args[3].free_symbols or not binders.get_binder(atom).is_finite:
            continue
        offset = binders.get_offset(atom.args[2], index, binder.enter(ctx))
        if isinstance(offset, int) and binders.are_ordered(
            ctx, binders.add_offset(atom.args[3], -offset), binder.ends[1]
        ):
            other = binders.make_canonical_variable(index, body, *binder.ends)
            summand = build.mul(
                forms.monomial_to_term(monomial - {(atom, 1)}),
                binders.rename_variable(atom.args[0], atom.args[1], other),
            )
            inner = make_term(Op.SUM, (summand, index, binder.ends[0], binders.add_offset(other, -offset)))
            return conversion.to_form(
                make_term(Op.SUM, (inner, other, binders.add_offset(binder.ends[0], offset), atom.args[3])), ctx
            )
    return None


def _find_closed_form(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    if binder.op == Op.SUM and conversion.has_uninterpreted(body, binder.variable):
        return None
    return evaluators.to_closed_form(binder.bind(body), ctx)


def _merge_nested(
    binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context
) -> forms.NormalForm | None:
    return interchange.merge_nested(binder, monomial, ctx)


def _keep_as_atom(binder: binders.Binder, monomial: forms.Monomial, body: Term, ctx: Context) -> forms.NormalForm:
    return build_atom(binder, body, ctx)


def build_atom(binder: binders.Binder, body: Term, ctx: Context) -> forms.NormalForm:
    node = binder.bind(body)
    if binders.make_canonical_variable(binder.variable, node) is not binder.variable:
        return conversion.to_form(node, ctx)
    return conversion.rewrite_atom(node, ctx)


_RULES = (
    _sum_constant,
    _eliminate_indicator,
    _eliminate_piecewise_delta,
    _sum_simplex,
    _shift_index,
    _linearize_bits,
    _find_closed_form,
    _reorder_triangular_sum,
    _merge_nested,
    _keep_as_atom,
)
