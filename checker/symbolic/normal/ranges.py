"""Relations between sums that are different atoms: split ranges, merged bodies, and induction on a length."""

from collections.abc import Iterator

from checker.ir import build
from checker.ir.build import MINUS_OO, ONE, OO
from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import replace_args, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, get_scalar_equation
from checker.symbolic.normal import binders, conversion, evaluators, forms, interchange, zero
from checker.symbolic.signs import definedness

_JOINED = {Op.SUM: build.add, Op.INTEGRAL: build.add, Op.PRODUCT: build.mul}
_DEPTH_COST = 12  # added to the depth by a merge or an induction, so that few of them nest
_Range = tuple[bool, Term, Term]  # whether it is discrete, and its limits


def _get_range(node: Term) -> _Range:
    return node.op != Op.INTEGRAL, node.args[2], node.args[3]


def align_ranges(root: Term, ctx: Context) -> Term | None:
    """Split one range in `root` at a limit of another, wherever that range occurs."""
    symbols_by_range: dict[_Range, set[Term]] = {}
    for node, bound in binders.walk_with_scope(root):
        if (
            node.op in _JOINED
            and node.shape is None
            and all(end.free_symbols.isdisjoint(bound) for end in node.args[2:])
        ):
            symbols_by_range.setdefault(_get_range(node), set()).update(
                s for s in node.args[0].free_symbols if not s.declaration.level
            )
    ctx.consume_steps(len(symbols_by_range) ** 2)
    for bounds, symbols in symbols_by_range.items():
        is_discrete, low, high = bounds
        for other, others in symbols_by_range.items():
            if other is not bounds and other[0] == is_discrete and (symbols & others or not (symbols and others)):
                for cut in (other[2], binders.add_offset(other[1], -is_discrete)):
                    if _is_between(binders.add_offset(low, -is_discrete), cut, high, ctx):
                        ctx.record_step(
                            f"the range from {low} to {high} is split at {conversion.canonicalize(cut, ctx)}"
                        )
                        return _split_range(root, bounds, cut)
    return None


def _is_between(low: Term, cut: Term, high: Term, ctx: Context) -> bool:
    if cut in (OO, MINUS_OO) or 0 in (binders.get_offset(cut, low, ctx), binders.get_offset(high, cut, ctx)):
        return False
    return binders.are_ordered(ctx, low, cut, high)


def _split_range(root: Term, bounds: _Range, cut: Term) -> Term:
    is_discrete, low, high = bounds
    needed = cut.free_symbols | low.free_symbols | high.free_symbols
    cache: dict[Term, Term] = {}

    def visit_node(node: Term) -> Term:
        if node not in cache:
            shadows = node.op == Op.LAW or not needed.isdisjoint(get_bound_variables(node))
            new = node if shadows else replace_args(node, map(visit_node, node.args))
            if new.op in _JOINED and _get_range(new) == bounds and not shadows:
                parts = ((low, cut), (binders.add_offset(cut, int(is_discrete)), high))
                new = _JOINED[new.op](*(make_term(new.op, (*new.args[:2], *ends)) for ends in parts))
            cache[node] = new
        return cache[node]

    return visit_node(root)


def is_zero_by_merging(form: forms.NormalForm, ctx: Context, depth: int) -> bool:
    """Merge the sums in `form` that share a range, so that their terms may cancel as rational functions or by cases."""
    if depth >= 3 * _DEPTH_COST:
        return False
    tried = set()
    for atom in forms.get_atoms(form):
        for binder in _find_mergeable(atom, ctx):
            if (binder.op, binder.ends) not in tried:
                tried.add((binder.op, binder.ends))
                with ctx.limit_steps(8000 + 200 * len(form)):
                    if _is_zero_under(binder, form, ctx, depth):
                        return True
    return False


def _find_mergeable(atom: Term, ctx: Context) -> Iterator[binders.Binder]:
    """Yield the binders of `atom` under which monomials may be linearly dependent."""
    nest, body = interchange.split_nest(atom)
    has_equations = any(
        condition.op == Op.FORALL and get_scalar_equation(condition) is not None for condition in ctx.conditions
    )
    dependent = [node for node in walk_terms(body) if _may_be_dependent(node)] if nest else []
    for binder in nest if all(b.is_finite for b in nest[1:]) else nest[:1]:
        if has_equations or not binder.is_finite or any(binder.variable in node.free_symbols for node in dependent):
            yield binder


def _may_be_dependent(node: Term) -> bool:
    if node.op == Op.CALL:
        return node.function not in ("exp", "log")
    if node.op == Op.MEMBER:
        declared = node.args[0].declaration
        return declared.bounds is not None or (declared.simplex > 0 and node.args[-1].op == Op.NUMBER)
    return node.op in (Op.ADD, Op.INDICATOR, Op.PIECEWISE, Op.PRODUCT)


def _is_zero_under(like: binders.Binder, form: forms.NormalForm, ctx: Context, depth: int) -> bool:
    merged = like._replace(variable=binders.make_canonical_variable(like.variable, *forms.get_atoms(form), *like.ends))
    bodies: list[Term] = []
    rest: forms.NormalForm = {}
    for monomial, coefficient in form.items():
        options = [
            (atom, k, body) for atom, k in monomial if k >= 1 and (body := _rebind_body(atom, merged, ctx)) is not None
        ]
        if options:
            atom, k, body = max(options, key=lambda option: (option[2].node_count, option[0].stable_hash))
            cofactor = forms.from_powers(coefficient, {**dict(monomial), atom: k - 1}, ctx)
            bodies.append(build.mul(forms.to_term(cofactor), body))
        else:
            rest[monomial] = coefficient
    body, outside, inner = build.add(*bodies), forms.to_term(rest), merged.enter(ctx)
    spread = build.add(body, build.divide(outside, merged.length)) if rest and merged.is_finite else None
    if spread is not None and merged.is_nonempty(ctx) and zero.is_zero(spread, inner, depth + _DEPTH_COST):
        return True
    if not bodies:
        return False
    if zero.is_zero(body, inner, depth + _DEPTH_COST):
        return zero.is_zero(outside, ctx, depth + _DEPTH_COST)
    # Terms that have no closed form one by one may have one together.
    if merged.is_finite and len(bodies) > 1 and not conversion.has_uninterpreted(body, merged.variable):
        closed = evaluators.evaluate_node(merged.bind(body), ctx)
        return closed is not None and zero.is_zero(build.add(closed, outside), ctx, depth + _DEPTH_COST)
    return False


def _rebind_body(atom: Term, merged: binders.Binder, ctx: Context) -> Term | None:
    """Return the body of `atom` as a summand of `merged`, or None. A finite range may be shifted to match."""
    nest, body = interchange.split_nest(atom)
    preferred = list(_find_mergeable(atom, ctx))
    for binder in dict.fromkeys((*preferred, *(nest if all(b.is_finite for b in nest[1:]) else nest[:1]))):
        if binder.op != merged.op or binder.variable.shape != merged.variable.shape:
            continue
        index = merged.variable
        if binder.ends != merged.ends:
            if not (
                binder.is_finite and merged.is_finite and binders.get_offset(binder.length, merged.length, ctx) == 0
            ):
                continue
            index = build.add(index, build.subtract(binder.ends[0], merged.ends[0]))
        return substitute(binders.bind_all([b for b in nest if b != binder], body), {binder.variable: index})
    return None


def is_zero_by_induction(form: forms.NormalForm, ctx: Context, depth: int) -> bool:
    """Show that `form` is zero at the least length and unchanged by each step. It must be defined at every length."""
    root = forms.to_term(form)
    sums = [node for node in walk_terms(root) if node.op == Op.SUM]
    if depth >= _DEPTH_COST or not any(_uses_index_value(node) for node in sums):
        return False
    lengths = {symbol for node in sums for symbol in node.args[3].free_symbols & root.free_symbols}
    for length in sorted(lengths, key=lambda symbol: symbol.stable_hash):
        first = ONE if signs.is_positive(length, ctx) else build.ZERO
        if "integer" not in length.declaration.facts or not signs.is_nonnegative(length, ctx):
            continue
        step = binders.make_canonical_variable(build.symbol("m", "integer"), *walk_terms(root))
        current, successor = (substitute(root, {length: at}) for at in (step, binders.add_offset(step, 1)))
        if current.error_message is not None or not definedness.is_total(
            current, ctx.enter_binder(step, first, length)
        ):
            continue
        with ctx.limit_steps(20_000):
            inner = ctx.enter_binder(step, first, binders.add_offset(length, -1))
            start = substitute(root, {length: first})
            if zero.is_zero(start, ctx, depth + _DEPTH_COST) and zero.is_zero(
                build.subtract(successor, current), inner, depth + _DEPTH_COST
            ):
                ctx.record_method(f"induction on {length}")
                return True
    return False


def _uses_index_value(node: Term) -> bool:
    """Return whether the index of the sum `node` occurs other than as a subscript."""
    index = node.args[1]
    return node.args[0] is index or any(
        any(index in end.free_symbols for end in part.args[2:]) if get_bound_variables(part) else index in part.args
        for part in walk_terms(node.args[0])
        if part.op not in (Op.MEMBER, Op.ENTRY, Op.SLICE)
    )
