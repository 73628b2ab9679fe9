"""Walking and rebuilding terms, and substitution that never captures a bound variable."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from checker.ir.operators import Op
from checker.ir.terms import Erratum, Term, get_bound_variables, make_term

_MAX_CACHED_NODES = 400


def walk_terms(*roots: Term) -> Iterator[Term]:
    """Yield each distinct subterm of `roots` once, in preorder, including the expansions of notations."""
    if len(roots) == 1 and roots[0].node_count <= _MAX_CACHED_NODES:
        return iter(_list_subterms(roots[0]))
    return _generate_subterms(roots)


@lru_cache(maxsize=2048)
def _list_subterms(root: Term) -> tuple[Term, ...]:
    return tuple(_generate_subterms((root,)))


def _generate_subterms(roots: tuple[Term, ...]) -> Iterator[Term]:
    seen: set[Term] = set()
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        seen_count = len(seen)
        seen.add(node)  # one hash; `id` would call the audit hook of a worker
        if len(seen) > seen_count:
            yield node
            if node.expansion is not None:
                pending.append(node.expansion)
            pending.extend(reversed(node.args))


def replace_args(node: Term, args: Iterable[Term]) -> Term:
    new = tuple(args)
    return node if new == node.args else make_term(node.op, new, node.payload)


def transform_term(root: Term, change: Callable[[Term], Term]) -> Term:
    """Apply `change` to every node of `root`, from the leaves up. Binders get no special treatment."""
    cache: dict[Term, Term] = {}

    def transform_node(node: Term) -> Term:
        if (result := cache.get(node)) is None:
            result = cache[node] = change(replace_args(node, [transform_node(arg) for arg in node.args]))
        return result

    return transform_node(root)


def get_declared_terms(symbol: Term) -> tuple[Term, ...]:
    """Return the shape, bounds and axis lengths in the declaration of `symbol`."""
    declaration = symbol.declaration
    return (
        *(declaration.shape or ()),
        *(declaration.bounds or ()),
        *(axis for axis in declaration.axes if axis is not None),
    )


def collect_symbols(*roots: Term) -> list[Term]:
    """Return the free symbols of `roots` and of their declarations, sorted by name."""
    symbols = {symbol for root in roots for symbol in root.free_symbols}
    pending = [node for node in walk_terms(*roots) if node.op == Op.SYMBOL]
    while pending:
        for size in get_declared_terms(pending.pop()):
            pending += size.free_symbols - symbols
            symbols |= size.free_symbols
    return sorted(symbols, key=lambda symbol: (symbol.declaration.name, symbol.stable_hash))


def make_fresh_variable(like: Term, *avoid: Term) -> Term:
    """Return a bound variable with the declaration of `like` that is free in none of `avoid`."""
    level = max((symbol.declaration.level for node in (like, *avoid) for symbol in node.free_symbols), default=0)
    return _change_level(like, max(level, 0) + 1)


@lru_cache(maxsize=1024)
def _change_level(symbol: Term, level: int) -> Term:
    return make_term(Op.SYMBOL, (), replace(symbol.declaration, level=level))


def get_base_symbol(variable: Term) -> Term:
    """Return the symbol of which `variable` is a member or an entry."""
    while variable.op != Op.SYMBOL:
        variable = (
            variable.args[-1 if variable.op == Op.ERRATUM else 0] if variable.expansion is None else variable.expansion
        )
    return variable


def substitute(root: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute `values` for free symbols of `root` simultaneously. A family or function takes a `RULE` or another
    symbol.

    If the variable of a derivative is replaced, the derivative is taken first, and the result contains an `AT`.
    """
    return root if root.free_symbols.isdisjoint(values) else _substitute_pairs(root, tuple(values.items()))


@lru_cache(maxsize=2048)
def _substitute_pairs(root: Term, pairs: tuple[tuple[Term, Term], ...]) -> Term:
    values = dict(pairs)
    symbols = frozenset(values)
    cache: dict[Term, Term] = {}

    def substitute_cached(node: Term) -> Term:
        if node.free_symbols.isdisjoint(symbols):
            return node
        if (result := cache.get(node)) is None:
            result = cache[node] = values[node] if node.op == Op.SYMBOL else substitute_in_node(node)
        return result

    def substitute_in_node(node: Term) -> Term:
        if node.expansion is not None:
            expansion, rebuilt = (
                substitute_cached(node.expansion),
                replace_args(node, map(substitute_cached, node.args)),
            )
            return rebuilt if rebuilt.expansion is expansion else expansion
        if bound := get_bound_variables(node):
            return _substitute_under_binder(
                node, bound, values, [substitute_cached(arg) for arg in node.args[1 + len(bound) :]]
            )
        if node.op in (Op.DERIVATIVE, Op.ANTIDERIVATIVE, Op.ORDER):
            variable = get_base_symbol(node.args[1])
            others = {
                symbol: value
                for symbol, value in values.items()
                if symbol in node.free_symbols and symbol is not variable
            }
            value = values.get(variable, variable)
            is_captured = any(value in other.free_symbols for other in others.values())
            if value.op != Op.SYMBOL or is_captured or (value is not variable and value in node.free_symbols):
                fresh_variable = make_fresh_variable(variable, node, *values.values())
                return make_term(Op.AT, (substitute(node, {**others, variable: fresh_variable}), fresh_variable, value))
        args = [substitute_cached(arg) for arg in node.args]
        if node.op in (Op.MEMBER, Op.APPLY) and args[0].op == Op.RULE:
            return substitute(args[0].args[0], dict(zip(args[0].args[1:], args[1:], strict=True)))
        return replace_args(node, args)

    return substitute_cached(root)


def _substitute_under_binder(
    node: Term, bound: tuple[Term, ...], values: Mapping[Term, Term], rest: list[Term]
) -> Term:
    body = node.args[0]
    inner = {symbol: value for symbol, value in values.items() if symbol in body.free_symbols and symbol not in bound}
    renamed: list[Term] = []
    for variable in bound:
        if any(variable in value.free_symbols for value in inner.values()):
            inner[variable] = make_fresh_variable(variable, body, *bound, *inner.values())
        renamed.append(inner.get(variable, variable))
    return replace_args(node, (substitute(body, inner) if inner else body, *renamed, *rest))


class BinderPolicy(Enum):
    """How `replace_subterms` treats a binder. No policy captures a variable."""

    ENTER = auto()  # apply, in the body, the replacements that do not mention its variables; likewise in a derivative
    SKIP_CAPTURING = auto()  # skip a binder whose variables a replacement mentions, and every derivative
    SKIP = auto()  # skip every binder


def get_scoped_variables(node: Term) -> tuple[Term, ...]:
    """Return the variables that `node` binds, or the symbol by which it differentiates."""
    return (get_base_symbol(node.args[1]),) if node.op == Op.DERIVATIVE else get_bound_variables(node)


def replace_subterms(root: Term, replacements: Mapping[Term, Term], policy: BinderPolicy = BinderPolicy.ENTER) -> Term:
    """Return `root` with the outermost occurrences of the keys of `replacements` replaced by their values."""
    results = dict(replacements)

    def visit(node: Term) -> Term:
        if node not in results:
            results[node] = replace_in_args(node)
        return results[node]

    def replace_in_args(node: Term) -> Term:
        variables = get_bound_variables(node) if policy is BinderPolicy.SKIP else get_scoped_variables(node)
        if not variables:
            return replace_args(node, map(visit, node.args))
        safe = {
            old: new for old, new in replacements.items() if (old.free_symbols | new.free_symbols).isdisjoint(variables)
        }
        if policy is not BinderPolicy.ENTER and (
            policy is BinderPolicy.SKIP or node.op == Op.DERIVATIVE or len(safe) < len(replacements)
        ):
            return node
        body, end = replace_subterms(node.args[0], safe, policy), 1 + len(variables)
        return replace_args(node, (body, *node.args[1:end], *map(visit, node.args[end:])))

    return visit(root) if replacements else root


def find_errata(*roots: Term) -> dict[Erratum, Term]:
    """Map each erratum in `roots`, in source order, to the first node that contains it."""
    errata: dict[Erratum, Term] = {}
    for node in walk_terms(*roots):
        if node.op == Op.ERRATUM:
            errata.setdefault(node.erratum, node)
    return errata


def resolve_errata(root: Term, printed: Collection[Erratum] = ()) -> Term:
    """Return `root` without errata: those in `printed` take their printed form, and the others their correct form."""

    def resolve_node(node: Term) -> Term:
        if node.op == Op.ERRATUM:
            return node.args[0 if node.erratum in printed else 1]
        if node.expansion is not None and find_errata(node.expansion):
            return resolve_errata(node.expansion, printed)
        return node

    return transform_term(root, resolve_node) if find_errata(root) else root
