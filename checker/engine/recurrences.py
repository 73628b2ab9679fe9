"""SymPy has no quantifier, so a recurrence among its premises, such as x[t + 1] = a x[t], is read for every index."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.ir import build
from checker.ir.build import MINUS_OO, OO, number
from checker.ir.errors import MAX_DEPTH
from checker.ir.operators import Op
from checker.ir.recurrences import collect_members, collect_offsets, get_distance
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import substitute, transform_term, walk_terms

_RANGED_OPS = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)

type Axis = tuple[Term, int]  # a family, and the position of one of its subscripts


def quantify_recurrences(claim: object, original: list[Term]) -> tuple[list[Term], list[str]]:
    """Return `original`, the converted statement and premises of `claim`, with the recurrences quantified, and the
    ranges that were inferred, as text. A claim in the script language states its own quantifiers.
    """
    if isinstance(claim, Term) or len(original) < 2 or any(f.error_message or f.depth > MAX_DEPTH for f in original):
        return original, []
    statement, *premises = _convert_functions(original)
    steps = {(premise, index) for premise in premises for index in _find_step_indices(premise)}
    recurrences = [premise for premise, index in steps if _is_universal(index, premise, statement, premises)]
    if not recurrences:
        return original, []
    subscripts = [s for member in collect_members(*recurrences) for s in member.args[1:]]
    time_indices = {index for premise, index in steps if premise in recurrences}
    free_symbols = {symbol for premise in recurrences for symbol in premise.free_symbols}
    other_indices = {s for s in subscripts if s in free_symbols and s not in statement.free_symbols}
    indices = sorted(time_indices | other_indices, key=lambda index: (index in time_indices, index.stable_hash))
    families = {
        member.args[0]
        for premise in recurrences
        for member in collect_members(premise)
        if any(len(collect_offsets([premise], member.args[0], index)) > 1 for index in time_indices)
    }
    readings = []
    for index in indices:
        premises, reading = _quantify_index(index, statement, premises, families, set(indices))
        readings += reading
    return [statement, *premises], readings


def _convert_functions(formulas: list[Term]) -> list[Term]:
    """Return `formulas` with each function that has a recurrence, and only integer arguments, replaced by a family."""
    calls = [node for node in walk_terms(*formulas[1:]) if node.op == Op.APPLY and _has_integer_arguments(node)]
    functions = {
        a.args[0]
        for a in calls
        for b in calls
        if a.args[0] is b.args[0] and a is not b and a.free_symbols > {a.args[0]}
    }
    functions -= {n.args[0] for n in walk_terms(*formulas) if n.op == Op.APPLY and not _has_integer_arguments(n)}
    if not functions or any(node.op == Op.DERIVATIVE for node in walk_terms(*formulas)):
        return formulas

    def convert_call(node: Term) -> Term:
        if node.op != Op.APPLY or node.args[0] not in functions:
            return node
        declared = replace(node.args[0].declaration, arity=0, axes=(None,) * len(node.args[1:]))
        return make_term(Op.MEMBER, (make_term(Op.SYMBOL, (), declared), *node.args[1:]))

    return [transform_term(formula, convert_call) for formula in formulas]


def _has_integer_arguments(call: Term) -> bool:
    return all(
        node.op in (Op.ADD, Op.NEG, Op.MUL)
        or (node.op == Op.NUMBER and node.value.denominator == 1)
        or (node.op == Op.SYMBOL and "integer" in node.declaration.facts)
        for node in walk_terms(*call.args[1:])
    )


def _find_step_indices(premise: Term) -> Iterator[Term]:
    """Yield the symbols that occur with two different offsets in the subscripts of the comparison `premise`."""
    members = collect_members(premise) if premise.op in build.COMPARISONS else []
    subscripts = [subscript for member in members for subscript in member.args[1:]]
    for index in premise.free_symbols & {symbol for subscript in subscripts for symbol in subscript.free_symbols}:
        if len({get_distance(subscript, index) for subscript in subscripts} - {None}) > 1:
            yield index


def _is_universal(index: Term, recurrence: Term, statement: Term, premises: Sequence[Term]) -> bool:
    """An `index` that is free in `statement` names one step, unless the claim also has an initial value like x[0]."""
    if index not in statement.free_symbols:
        return True
    return any(
        member.args[position].op == Op.NUMBER
        for member in collect_members(statement, *premises)
        for family, position in _find_axes(index, [recurrence])
        if member.args[0] is family and len(collect_offsets([recurrence], family, index)) > 1
    )


def _find_axes(index: Term, premises: Sequence[Term]) -> set[Axis]:
    return {
        (member.args[0], position)
        for member in collect_members(*premises)
        for position, subscript in enumerate(member.args)
        if position and get_distance(subscript, index) is not None
    }


def _quantify_index(
    index: Term, statement: Term, premises: Sequence[Term], families: set[Term], indices: set[Term]
) -> tuple[list[Term], list[str]]:
    """Quantify the premises about `index`, over a range that reaches every subscript of the claim."""
    is_free = index in statement.free_symbols
    selected = [
        premise
        for premise in premises
        if index in premise.free_symbols and _find_axes(index, [premise])
        # Another premise about the sequence itself may be an induction hypothesis, which holds at one index.
        if not is_free or index in _find_step_indices(premise) or families.isdisjoint(premise.free_symbols)
    ]
    others = [premise for premise in premises if premise not in selected]
    lows, highs = ([b for premise in others for b in _match_bound(premise, index, sign)] for sign in (1, -1))
    axes = _find_axes(index, selected)
    axes = {axis for axis in axes if axis[0] in families} or axes
    ends = [end for part in (statement, *others) for end in _collect_subscripts(part, _find_axes(index, selected))]
    ends += [e for part in selected for e in _collect_subscripts(part, axes) if e.free_symbols.isdisjoint(indices)]
    own_ends = [end for part in (statement, *premises) for end in _collect_subscripts(part, axes)]
    origin = min((end for end in own_ends if end.op == Op.NUMBER), key=lambda end: end.value, default=None)
    declared = index.declaration
    lows += declared.bounds[:1] if declared.bounds else _get_sign_bound(index)
    highs += [bound for bound in (declared.bounds or ())[1:] if bound is not OO]
    span = max(max(offsets) - min(offsets) for premise in selected if (offsets := _get_offsets(premise, index, None)))
    quantified, readings = [], []
    for premise in selected:
        offsets = _get_offsets(premise, index, families) or {0}
        first = _add(origin, -min(offsets)) if origin is not None else _add(_combine("min", ends), -max(offsets))
        low = _combine("max", [*lows, first] if origin is not None or not lows else lows)
        high = (
            _combine("min", highs)
            if highs
            else _add(_combine("max", ends), span * (len(offsets) == 1) - min(0, max(offsets)))
        )
        quantified.append(make_term(Op.FORALL, (premise, index, low, high)))
        if len(offsets) > 1:
            readings.append(f"{premise} holds for every {index} from {low}" + f" to {high}" * bool(highs))
    if not is_free:
        others = [p for p in others if not any(_match_bound(p, index, sign) for sign in (1, -1))]
    # The sequence starts at its initial value.
    unsigned = [e for e in own_ends if e.op == Op.SYMBOL and e in statement.free_symbols and not _get_sign_bound(e)]
    starts = [end >= origin for end in dict.fromkeys(unsigned) if origin is not None and not end.declaration.bounds]
    return [*others, *starts, *quantified], [*readings, *map(str, starts)]


def _get_offsets(premise: Term, index: Term, families: set[Term] | None) -> set[int]:
    used = {family for family, _ in _find_axes(index, [premise]) if families is None or family in families}
    return {offset for family in used for offset in collect_offsets([premise], family, index)}


def _get_sign_bound(index: Term) -> list[Term]:
    facts = index.declaration.facts
    return [build.ONE] if "positive" in facts else [build.ZERO] if "nonnegative" in facts else []


def _match_bound(premise: Term, index: Term, sign: int) -> list[Term]:
    """Return the lower bound that `premise` puts on `index`, or for a `sign` of -1 the upper bound, if it is one."""
    if premise.op not in (Op.LT, Op.LE, Op.GT, Op.GE):
        return []
    bound, bounded = (premise.args if premise.op in (Op.LT, Op.LE) else premise.args[::-1])[::sign]
    offset = get_distance(bounded, index)
    if offset is None or index in bound.free_symbols or collect_members(bound):
        return []
    return [_add(bound, sign * (premise.op in (Op.LT, Op.GT)) - offset)]


def _collect_subscripts(root: Term, axes: set[Axis]) -> list[Term]:
    """Return the subscripts of `root` on `axes`. One with a bound index is taken at both limits of that index."""
    subscripts = [root.args[p] for p in range(len(root.args)) if root.op == Op.MEMBER and (root.args[0], p) in axes]
    for position, arg in enumerate(root.args):
        inner = _collect_subscripts(arg, axes)
        for variable in get_bound_variables(root) if position == 0 else ():
            limits = root.args[2:] if root.op in _RANGED_OPS else (OO,)
            inner = [substitute(subscript, {variable: limit}) for subscript in inner for limit in limits]
        subscripts += inner
    return list(dict.fromkeys(OO if OO in walk_terms(s) else normalize_size(s) for s in subscripts))


def _add(bound: Term, offset: int) -> Term:
    if bound.function in ("min", "max"):
        return build.call(bound.function, *(_add(arg, offset) for arg in bound.args))
    return bound if bound in (OO, MINUS_OO) else normalize_size(build.add(bound, number(offset)))


def _combine(name: str, bounds: Sequence[Term]) -> Term:
    """Return the `name`, min or max, of `bounds`, without those that the declarations show to be redundant."""
    if OO in bounds:
        return OO if name == "max" else _combine(name, [bound for bound in bounds if bound is not OO])
    kept: list[Term] = []
    for bound in dict.fromkeys(bounds):
        if not any(_dominates(name, other, bound) for other in kept):
            kept = [*(other for other in kept if not _dominates(name, bound, other)), bound]
    return build.call(name, *kept) if len(kept) > 1 else kept[0] if kept else build.ZERO


def _dominates(name: str, first: Term, second: Term) -> bool:
    difference = normalize_size(build.subtract(first, second) if name == "max" else build.subtract(second, first))
    least = {s: bound for s in difference.free_symbols for bound in _get_sign_bound(s)}
    constant = get_distance(difference, build.add(*least))
    return constant is not None and constant + sum(bound.value for bound in least.values()) >= 0
