"""Case splits: on a condition, on a small range of values, and on the index of the 1 in a one-hot vector."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from checker.ir import build
from checker.ir.build import MINUS_ONE, ONE, ZERO
from checker.ir.operators import Op
from checker.ir.relations import negate_condition
from checker.ir.terms import Term, make_term
from checker.ir.traversal import collect_symbols, replace_subterms, substitute, transform_term, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, split_conjuncts
from checker.symbolic.normal import binders, conversion, forms
from checker.symbolic.signs import definedness

Case = tuple[Term, Context]
_MAX_VALUES, _MAX_TABLE_SIZE = 6, 256


def split_cases(root: Term, ctx: Context) -> list[Case] | None:
    """Return cases that together cover `ctx`, each with the value of `root` in it, or None."""
    nodes = sorted(binders.get_free_subterms(root), key=lambda node: node.depth)
    covers = definedness.make_split_test(root, ctx)
    for rule in (_split_one_hot, _split_on_value, _split_on_condition, _split_on_remainder):
        for node in nodes:
            cases = list(rule(node, root, ctx))
            if cases and covers(node):
                return cases
    return _split_on_premise(root, ctx)


def _split_on_condition(node: Term, root: Term, ctx: Context) -> Iterator[Case]:
    args = node.args
    if node.op == Op.INDICATOR:
        condition, values = args[0], (ONE, ZERO)
    elif node.op == Op.PIECEWISE and len(args) > 2:
        condition, values = args[1], (args[0], make_term(Op.PIECEWISE, args[2:]))
    elif node.op == Op.CALL and node.function == "abs":
        condition, values = args[0] >= ZERO, (args[0], build.negate(args[0]))
    elif node.op == Op.CALL and node.function in ("max", "min") and len(args) > 1:
        condition = args[0] >= args[1] if node.function == "max" else args[0] <= args[1]
        values = (build.call(node.function, args[0], *args[2:]), build.call(node.function, *args[1:]))
    elif (
        node.op == Op.CALL
        and node.function == "binomial"
        and (edge := _find_undecided_edge(args[0], args[1], ctx)) is not None
    ):
        condition, values = edge, (node, node)
    else:
        return
    ctx.record_step(f"the cases of {condition}")
    for assumption, value in zip((condition, negate_condition(condition)), values, strict=True):
        if signs.decide_condition(assumption, ctx) is not False:
            yield replace_subterms(root, {node: value}), ctx.with_assumptions(*_add_implied_equation(assumption, ctx))


def _find_undecided_edge(n: Term, k: Term, ctx: Context) -> Term | None:
    """A binomial coefficient is a ratio of factorials on one side of each edge of Pascal's triangle, and 0 beyond."""
    edges = (k >= ZERO, n >= k) if signs.is_integer(n, ctx) and signs.is_integer(k, ctx) else ()
    return next((edge for edge in (n >= ZERO, *edges) if edges and signs.decide_condition(edge, ctx) is None), None)


def _add_implied_equation(condition: Term, ctx: Context) -> tuple[Term, ...]:
    """Return `condition`, and the equation that it implies if `ctx` leaves only one value that satisfies it."""
    if condition.op not in (Op.LT, Op.LE, Op.GT, Op.GE):
        return (condition,)
    low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
    if condition.op in (Op.LT, Op.GT):
        if not (signs.is_integer(low, ctx) and signs.is_integer(high, ctx)):
            return (condition,)
        low = binders.add_offset(low, 1)
    return (condition, low.eq(high)) if signs.decide_condition(low >= high, ctx) else (condition,)


def _split_on_value(node: Term, root: Term, ctx: Context) -> Iterator[Case]:
    declared = forms.get_declaration(node) if node.shape is None else None
    if (
        declared is None
        or "integer" not in declared.facts
        or (node.op == Op.SYMBOL and (declared.axes or declared.arity))
    ):
        return
    bounds = ctx.ranges.get(node, declared.bounds)
    count = None if bounds is None else binders.get_offset(bounds[1], bounds[0], ctx)
    if bounds is None or not isinstance(count, int) or count >= _MAX_VALUES or not signs.is_integer(bounds[0], ctx):
        return
    ctx.record_step(f"each value of {node}")
    for value in (
        binders.add_offset(bounds[0], step) if bounds[0].free_symbols else build.number(bounds[0].value + step)
        for step in range(count + 1)
    ):
        if signs.decide_condition(node.eq(value), ctx) is not False:
            instance = (
                substitute(root, {node: value}) if node.op == Op.SYMBOL else replace_subterms(root, {node: value})
            )
            yield instance, ctx.with_assumptions(node.eq(value))


def _split_on_remainder(node: Term, root: Term, ctx: Context) -> Iterator[Case]:
    """floor(n/2) and (-1)**n simplify for an even n, and for an odd n."""
    if node.function == "floor":
        terms = conversion.to_form(node.args[0], ctx)
    elif node.op == Op.POW and node.args[0] is MINUS_ONE:
        terms = forms.scale_form(conversion.to_form(node.args[1], ctx), Fraction(1, 2))
    else:
        return
    for monomial, coefficient in terms.items():
        dividend, modulus = forms.get_single_atom({monomial: 1}), coefficient.denominator
        if (
            dividend is not None
            and dividend.op == Op.SYMBOL
            and signs.is_integer(dividend, ctx)
            and 1 < modulus <= _MAX_VALUES
        ):
            quotient = make_fresh_integer(f"the quotient of {dividend}", root, ctx)
            ctx.record_step(f"each remainder of {dividend} by {modulus}")
            for remainder in range(modulus):
                value = binders.add_offset(build.mul(build.number(modulus), quotient), remainder)
                yield root, ctx.with_assumptions(dividend.eq(value))
            return


def _split_one_hot(node: Term, root: Term, ctx: Context) -> Iterator[Case]:
    """A row of zeros and ones that sums to 1 is the indicator of one index."""
    if (
        node.op != Op.SYMBOL
        or node.declaration.simplex != 1
        or not forms.is_binary(node)
        or node.declaration.axes[-1] is None
    ):
        return
    rows = [
        part.args[1:-1]
        for part, bound in binders.walk_with_scope(root)
        if part.op == Op.MEMBER
        and part.args[0] is node
        and all(i.free_symbols.isdisjoint(bound) for i in part.args[1:-1])
    ]
    if not rows:
        return
    name = f"the index of the 1 in {node.declaration.name}" + "".join(f"[{index}]" for index in rows[0])
    hot_index = make_fresh_integer(name, root, ctx, bounds=(ONE, node.declaration.axes[-1]))
    members = {part for part in walk_terms(root) if part.op == Op.MEMBER and part.args[:-1] == (node, *rows[0])}
    bound_variables = {variable for _, bound in binders.walk_with_scope(root) for variable in bound}
    if all(part.free_symbols.isdisjoint(bound_variables) for part in (node, *rows[0])):
        ctx.record_step(f"{node.declaration.name} is 1 at one index")
        yield (
            transform_term(root, lambda n: make_term(Op.INDICATOR, (n.args[-1].eq(hot_index),)) if n in members else n),
            ctx,
        )


def make_fresh_integer(
    name: str, root: Term, ctx: Context, facts: tuple[str, ...] = (), bounds: tuple[Term, Term] | None = None
) -> Term:
    """Return an integer symbol whose name occurs neither in `root` nor in `ctx`."""
    taken = {symbol.declaration.name for symbol in collect_symbols(root, *ctx.conditions)}
    while name in taken:
        name += "'"
    return build.symbol(name, "integer", *facts, bounds=bounds)


def _split_on_premise(root: Term, ctx: Context) -> list[Case] | None:
    for condition in ctx.conditions:
        undecided = condition.op == Op.OR and not any(
            set(split_conjuncts([o])) <= set(ctx.conditions) for o in condition.args
        )
        if undecided and not condition.free_symbols.isdisjoint(root.free_symbols):
            return [(root, ctx.with_assumptions(option)) for option in condition.args]
    return None


def rewrite_max_as_abs(root: Term, ctx: Context) -> Term | None:
    """Rewrite max(a, b) and min(a, b) with |a - b| under a binder, where no case split applies."""
    bound = {
        node
        for node, variables in binders.walk_with_scope(root)
        if node.op == Op.CALL and node.function in ("max", "min") and len(node.args) == 2
        if not node.free_symbols.isdisjoint(variables)
    }

    def rewrite_node(node: Term) -> Term:
        if node not in bound:
            return node
        distance = build.call("abs", build.subtract(*node.args))
        return build.divide(
            build.add(*node.args, distance if node.function == "max" else build.negate(distance)), build.TWO
        )

    return transform_term(root, rewrite_node) if bound else None


def eliminate_last_weight(root: Term, ctx: Context) -> Term | None:
    """In a simplex of literal length, replace the last weight by 1 minus the others."""

    def rewrite_node(node: Term) -> Term:
        if node.op != Op.MEMBER or not (axes := node.args[0].declaration.simplex) or node.shape is not None:
            return node
        lengths = tuple(length for length in node.args[0].declaration.axes[-axes:] if length is not None)
        if node.args[-axes:] != lengths or any(length.op != Op.NUMBER for length in lengths):
            return node
        if (
            forms.multiply_all([forms.from_constant(length.value) for length in lengths], ctx)[forms.UNIT]
            > _MAX_TABLE_SIZE
        ):
            return node
        *index_tuples, _ = product(*([build.number(i + 1) for i in range(int(length.value))] for length in lengths))
        ctx.record_step(f"{node.args[0].declaration.name} sums to 1")
        return build.subtract(
            ONE, build.add(*(make_term(Op.MEMBER, (*node.args[:-axes], *indices)) for indices in index_tuples))
        )

    return (
        transform_term(root, rewrite_node) if any(symbol.declaration.simplex for symbol in root.free_symbols) else None
    )
