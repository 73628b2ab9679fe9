"""The conditions that follow from a term being defined, and tests of whether it is defined throughout a context."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from checker.ir import build
from checker.ir.build import ONE, ZERO
from checker.ir.functions import FUNCTIONS, TOTAL_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.relations import NONSTRICT_INEQUALITIES
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import transform_term, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey

_MAX_CONDITIONS_PER_SYMBOL_SET, _MAX_SUM_FACTORS, _MAX_REPORTED = 12, 8, 8
_MAX_INTERVAL_ONLY_NODES = 12  # smaller conditions are not worth an inequality search
_RANGE_OPS = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST)
_IS_TOTAL: MemoKey[Term, bool] = MemoKey()


def get_implied_conditions(root: Term) -> list[Term]:
    """Return conditions that hold wherever `root` is defined."""
    return _collect_conditions(root, _generate_domain_conditions)


def limit_conditions(conditions: Iterable[Term]) -> list[Term]:
    """Limit the number of `conditions` for each set of symbols, because sign queries are quadratic in it."""
    counts: Counter[frozenset[Term]] = Counter()
    kept = []
    for condition in conditions:
        counts[condition.free_symbols] += 1
        if counts[condition.free_symbols] <= _MAX_CONDITIONS_PER_SYMBOL_SET:
            kept.append(condition)
    return kept


def find_radicand_signs(root: Term, ctx: Context) -> list[Term]:
    """Return the signs of the sums under roots and logarithms that intervals prove before expansion, as for a sum of
    squares.
    """
    return [
        condition
        for condition in _collect_conditions(root, _generate_sign_candidates)
        if signs.decide_condition(*_enter_quantifiers(condition, ctx))
    ]


def _generate_sign_candidates(node: Term) -> Iterator[Term]:
    is_integer_power = node.op == Op.POW and node.args[1].op == Op.NUMBER and node.args[1].value.denominator == 1
    pending = [node.args[0]] if (node.op == Op.POW and not is_integer_power) or node.function in ("log", "abs") else []
    while pending:
        part = pending.pop()
        if part.op in (Op.MUL, Op.POW) and part.shape is None:
            pending += part.args if part.op == Op.MUL else part.args[:1]
        elif part.op in (Op.ADD, Op.SUM, Op.TRACE) and part.depth > 3 and part.shape is None:
            squares = transform_term(part, _collect_powers)
            yield from (squares > ZERO, squares >= ZERO)


def _collect_powers(node: Term) -> Term:
    """Rewrite u * u as u**2, whose sign intervals can prove."""
    if node.op != Op.MUL or node.shape is not None or len(set(node.args)) == len(node.args):
        return node
    return build.mul(*(build.power(factor, build.number(count)) for factor, count in Counter(node.args).items()))


def _enter_quantifiers(condition: Term, ctx: Context) -> tuple[Term, Context]:
    while condition.op == Op.FORALL:
        ctx, condition = ctx.enter_binder(*condition.args[1:]), condition.args[0]
    return condition, ctx


def _collect_conditions(root: Term, get_conditions: Callable[[Term], Iterator[Term]]) -> list[Term]:
    """Return `get_conditions` of each subterm of `root` that is always evaluated, quantified over the enclosing
    ranges.
    """
    cache: dict[Term, dict[Term, None]] = {}

    def collect_from(top: Term) -> dict[Term, None]:
        if top not in cache:
            conditions = cache[top] = {}
            for node in collect_evaluated_subterms(top):
                conditions.update(dict.fromkeys(c for c in get_conditions(node) if c.free_symbols and _is_useful(c)))
                if node.op in _RANGE_OPS:
                    conditions.update(dict.fromkeys(_quantify_conditions(collect_from(node.args[0]), node)))
                elif node.op in (Op.EXPECT, Op.LIMIT) or (node.op == Op.INTEGRAL and _has_width(*node.args[2:])):
                    conditions.update(
                        {c: None for c in collect_from(node.args[0]) if node.args[1] not in c.free_symbols}
                    )
        return cache[top]

    return list(collect_from(root))


def _has_width(low: Term, high: Term) -> bool:
    return low is not high and (
        low is build.MINUS_OO or high is build.OO or (low is ZERO and is_structurally_positive(high))
    )


def _quantify_conditions(conditions: Iterable[Term], node: Term) -> Iterator[Term]:
    for condition in conditions:
        if node.args[1] not in condition.free_symbols and is_never_empty(*node.args[2:]):
            yield condition
        # A quantified "sum of exponentials != 0" is rarely used, and is expensive to instantiate under each binder.
        elif condition.op != Op.NE or not {Op.SUM, "exp"} <= {
            part.function if part.op == Op.CALL else part.op for part in walk_terms(condition)
        }:
            yield make_term(Op.FORALL, (condition, *node.args[1:]))


def _is_useful(condition: Term) -> bool:
    """Return whether `condition` is nontrivial, and has at most `_MAX_SUM_FACTORS` factors that are sums."""
    subject, bound = condition.args
    if bound is ZERO and condition.op != Op.LE and is_structurally_positive(subject):
        return False
    return sum(factor.op == Op.ADD for factor in _generate_factors(subject)) <= _MAX_SUM_FACTORS


@lru_cache(maxsize=4096)
def is_structurally_positive(node: Term) -> bool:
    """Return whether `node` is built from positive symbols without subtraction, so that every form of it is
    positive.
    """
    match node.op if node.shape is None else None:
        case None:
            return False
        case Op.NUMBER:
            return bool(node.value > 0)
        case Op.CONSTANT:
            return node.label not in ("true", "false")
        case Op.SYMBOL:
            return not {"positive", "unit"}.isdisjoint(node.declaration.facts)
        case Op.ADD | Op.MUL:
            return all(map(is_structurally_positive, node.args))
        case Op.SUM:
            return is_never_empty(*node.args[2:]) and is_structurally_positive(node.args[0])
        case Op.DET:
            matrix = node.args[0].args[0] if node.args[0].op in (Op.MEMBER, Op.INVERSE) else node.args[0]
            return matrix.op == Op.SYMBOL and "positive_definite" in matrix.declaration.facts
        case Op.POW if node.args[1].op != Op.NUMBER and _is_complement(node.args[0]):
            return True
        case Op.CALL:
            return node.function == "exp" or (
                node.function in ("gamma", "beta") and all(map(is_structurally_positive, node.args))
            )
    return node.op in (Op.MEMBER, Op.APPLY, Op.POW, Op.PRODUCT) and is_structurally_positive(node.args[0])


def _is_complement(node: Term) -> bool:
    """Return whether `node` is 1 - u, where u is declared to lie strictly between 0 and 1."""
    for part in node.args[1].args[1:] if node.op == Op.ADD and node.args[1].op == Op.MUL else ():
        symbol = part.args[0] if part.op == Op.MEMBER else part
        return symbol.op == Op.SYMBOL and "unit" in symbol.declaration.facts and node is build.subtract(ONE, part)
    return False


def is_never_empty(low: Term, high: Term) -> bool:
    """Return whether the declarations alone prove that the integer range from `low` to `high` is nonempty."""
    if low.op == Op.NUMBER and high.op == Op.NUMBER:
        return bool(low.value <= high.value)
    return (
        low in (ZERO, ONE)
        and is_structurally_positive(high)
        and (high is build.OO or signs.is_integer(high, Context()))
    )


def collect_evaluated_subterms(root: Term) -> dict[Term, None]:
    """Return the subterms that are defined wherever `root` is, in source order."""
    seen: dict[Term, None] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        if node not in seen:
            seen[node] = None
            pending += reversed(_get_evaluated_args(node))
    return seen


def _get_evaluated_args(node: Term) -> tuple[Term, ...]:
    """The arguments that are evaluated whenever the node is."""
    if bound := get_bound_variables(node):
        return node.args[1 + len(bound) :]
    if node.op in (Op.AND, Op.OR):
        return ()
    if gates := get_gates(node):
        return gates
    if node.op == Op.MUL:
        indicators, others = build.split_indicator_factors(node)
        return (*indicators[:1], *others)
    return node.args[1:2] if node.op == Op.PIECEWISE else node.args


def make_split_test(root: Term, ctx: Context) -> Callable[[Term], bool]:
    """Return a predicate that says whether the cases of a subterm of `root` cover `ctx`.

    The cases omit the points where the subterm is undefined. `root` may be defined there, if the subterm is in a
    branch that is not taken or in an empty sum.
    """
    reached, pending = set(), [root]
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += _get_evaluated_args(node)
            if node.op == Op.TABULATE or (node.op in _RANGE_OPS and is_never_empty(*node.args[2:])):
                pending.append(node.args[0])
    return lambda part: part in reached or all(is_total(arg, ctx) for arg in _get_evaluated_args(part))


def get_gates(node: Term) -> tuple[Term, ...]:
    """The indicators of a product. Where one is 0, so is the product, even if its other factors have no value."""
    return tuple(arg for arg in node.args if arg.op == Op.INDICATOR) if node.op == Op.MUL else ()


def _generate_domain_conditions(node: Term) -> Iterator[Term]:
    args = node.args
    if node.op == Op.POW and node.shape is None and args[1].op == Op.NUMBER:
        if args[1].value.denominator > 1:
            yield args[0] > ZERO if args[1].value < 0 else args[0] >= ZERO
            yield from (
                factor.ne(ZERO) for factor in _generate_factors(args[0]) if args[1].value < 0 and factor is not args[0]
            )
        elif args[1].value < 0:
            yield from (factor.ne(ZERO) for factor in _generate_factors(args[0]))
    elif node.function in FUNCTIONS and (domain := FUNCTIONS[node.function].domain):
        if not isinstance(domain.low, float):
            yield make_term(Op.GT if domain.low_open else Op.GE, (args[0], build.number(domain.low)))
        if not isinstance(domain.high, float):
            yield make_term(Op.LT if domain.high_open else Op.LE, (args[0], build.number(domain.high)))
    elif node.op == Op.CALL and node.function in ("gamma", "factorial") and signs.is_integer(args[0], Context()):
        yield args[0] >= (ONE if node.function == "gamma" else ZERO)
    elif node.op == Op.MEMBER or node.op == Op.ENTRY:
        lengths = args[0].declaration.axes if node.op == Op.MEMBER else get_dimensions(args[0])
        for index, length in zip(args[1:], lengths, strict=True):
            if length is not None and not any(symbol.declaration.level for symbol in index.free_symbols):
                yield from (
                    c
                    for c in (index >= ONE, index <= length)
                    if index.op != Op.SYMBOL or index.declaration.bounds != (ONE, length)
                )


def _generate_factors(node: Term) -> Iterator[Term]:
    if node.op == Op.MUL:
        yield from (factor for arg in node.args for factor in _generate_factors(arg))
    elif node.op == Op.POW and node.args[1].op == Op.NUMBER and node.args[1].value:
        yield from _generate_factors(node.args[0])
    else:
        yield node


def is_total(root: Term, ctx: Context) -> bool:
    """Return whether `root` is provably defined throughout `ctx`, ignoring the ranges of subscripts."""
    if not root.args:
        return root is not build.OO
    memo = ctx.find_outermost_scope(root).get_memo(_IS_TOTAL)
    if memo.get(root):
        return True
    memo = ctx.get_memo(_IS_TOTAL)
    if root not in memo:
        if root.op in _RANGE_OPS:
            may_be_empty_extremum = root.op in (Op.LARGEST, Op.SMALLEST) and not is_never_empty(*root.args[2:])
            parts = [(root.args[0], ctx.enter_binder(*root.args[1:])), *((end, ctx) for end in root.args[2:])]
            memo[root] = not may_be_empty_extremum and all(is_total(*part) for part in parts)
        else:
            inner = ctx.without_assumptions() if get_bound_variables(root) else ctx
            memo[root] = _is_operation_defined(root, ctx) and all(is_total(arg, inner) for arg in root.args)
    return memo[root]


def is_total_given(root: Term, defined: Iterable[Term], ctx: Context) -> bool:
    """Return whether `root` is provably defined throughout `ctx`, if the terms in `defined` are."""
    inner = Context((), ctx.conditions, ctx.state)
    inner.get_memo(_IS_TOTAL).update(dict.fromkeys(defined, True))
    return is_total(root, inner)


def _is_operation_defined(node: Term, ctx: Context) -> bool:
    """Whether the operation is defined on its arguments."""
    if node.op == Op.POW:
        base, exponent = node.args
        if signs.is_integer(exponent, ctx):
            return signs.is_nonnegative(exponent, ctx) or (base.shape is None and signs.is_nonzero(base, ctx))
        return signs.is_positive(base, ctx) or (signs.is_nonnegative(base, ctx) and signs.is_nonnegative(exponent, ctx))
    if node.op == Op.CALL and node.function not in TOTAL_FUNCTIONS:
        on_positives = node.function in ("log", "gamma", "loggamma", "factorial", "polygamma")
        return on_positives and signs.is_positive(node.args[-1], ctx)
    if node.op in (Op.MATRIX_LOG, Op.CHOLESKY, Op.EIGENVALUE, Op.SINGULAR_VALUE):
        return node.op == Op.SINGULAR_VALUE and signs.is_positive(node.args[1], ctx)
    return node.op not in (Op.INVERSE, Op.INTEGRAL, Op.LIMIT, Op.EXPECT, Op.PIECEWISE, Op.DERIVATIVE)


def _prove_comparison(comparison: Term, ctx: Context) -> bool:
    if signs.decide_condition(comparison, ctx):
        return True
    if comparison.node_count > _MAX_INTERVAL_ONLY_NODES:
        with ctx.limit_steps(3000):
            return ctx.rules.prove_inequality(comparison, ctx)
    return False


def describe_restrictions(conditions: list[Term], ctx: Context) -> list[str]:
    """Return, as text, the `conditions` that exclude more than isolated points from `ctx`."""
    descriptions = []
    for condition in conditions:
        comparison, inner = _enter_quantifiers(condition, ctx)
        weak_op = NONSTRICT_INEQUALITIES.get(comparison.op, comparison.op)
        if weak_op != Op.NE and not _prove_comparison(
            transform_term(make_term(weak_op, comparison.args), _collect_powers), inner
        ):
            descriptions.append(str(condition))
        if len(descriptions) == _MAX_REPORTED:
            return [*descriptions, "the other parts are defined"]
    return descriptions
