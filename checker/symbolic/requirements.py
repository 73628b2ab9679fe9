"""The conditions that a formula needs in order to have a value, and that the sign rules do not derive."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from checker.ir import build
from checker.ir.build import MINUS_ONE, MINUS_OO, ONE, OO, TRUE, ZERO
from checker.ir.operators import Op
from checker.ir.requirements import Requirement
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import get_base_symbol, substitute, walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, StepLimitError
from checker.symbolic.signs import definedness

_STEPS_PER_CONDITION = 1500
_RANGED = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
_PIECEWISE_FUNCTIONS = ("max", "min", "abs", "sign", "floor", "ceiling")
_POSITIVE_ARGUMENT = ("log", "loggamma", "Ci", "Chi", "besselk", "bessely")
_LOWER_BOUNDS = {
    **dict.fromkeys(("asin", "acos", "atanh", "erfinv"), MINUS_ONE),
    "acosh": ONE,
    **dict.fromkeys(("betainc", "lowergamma", "uppergamma"), ZERO),
    "LambertW": build.negate(build.call("exp", MINUS_ONE)),
}
_AT_MOST_ONE = ("asin", "acos", "atanh", "erfinv", "betainc")
_OPEN_INTERVAL = ("atanh", "erfinv")
_LIMIT_SCALE = 997  # a limit is sampled this far out, or at the reciprocal distance from a finite point
_MARGIN = build.number(Fraction(1, 97))  # the distance of a sample of an integration variable from a limit


def may_be_flat(*formulas: Term) -> bool:
    """Return whether a subterm of `formulas` may be constant throughout a region."""
    return any(
        node.op in (Op.INDICATOR, Op.PIECEWISE, Op.RANK, Op.SINGULAR_VALUE) or node.function in _PIECEWISE_FUNCTIONS
        for node in walk_terms(*formulas)
    )


def find_requirements(
    formula: Term, given: Sequence[Term], reference: Term, *, all_poles: bool = False
) -> list[Requirement]:
    """Return what `formula` needs beyond `given` and beyond the conditions under which `reference` is defined.

    Unless `all_poles` is set, a denominator that can be zero at isolated points only is left out.
    """
    collector = _RequirementCollector(given, all_poles)
    candidates = collector.collect_requirements(formula)
    if not candidates:
        return []
    defined = definedness.get_implied_conditions(reference)
    shared = {
        requirement.premise for requirement in collector.collect_requirements(reference) if not requirement.guards
    }
    ctx = Context(given, definedness.limit_conditions(defined))
    return [
        requirement
        for requirement in candidates
        if requirement.premise not in shared and not _is_derivable(requirement, ctx)
    ]


def _is_derivable(requirement: Requirement, ctx: Context) -> bool:
    ctx.state.remaining_steps = _STEPS_PER_CONDITION
    with suppress(StepLimitError):
        condition = requirement.premise
        ctx = ctx.with_assumptions(*requirement.guards) if requirement.guards and condition.op != Op.FORALL else ctx
        while condition.op == Op.FORALL:
            ctx, condition = ctx.enter_binder(*condition.args[1:]), condition.args[0]
        if condition.op == Op.GT and not requirement.is_pole:
            condition = make_term(Op.GE, condition.args)  # the zeros have a requirement of their own
        return condition in ctx.conditions or bool(signs.decide_condition(condition, ctx))
    return False


class _RequirementCollector:
    def __init__(self, given: Sequence[Term], all_poles: bool) -> None:
        self.all_poles = all_poles
        self.constrained = {s for node in walk_terms(*given) if node.op == Op.EQ for s in node.free_symbols}
        self.cache: dict[Term, list[Requirement]] = {}

    def collect_requirements(self, node: Term) -> list[Requirement]:
        if not node.args:
            return []
        if node not in self.cache:
            self.cache[node] = list(dict.fromkeys((*self._collect_arguments(node), *self._collect_operation(node))))
        return self.cache[node]

    def _collect_arguments(self, node: Term) -> Iterator[Requirement]:
        if variables := get_bound_variables(node):
            for requirement in self.collect_requirements(node.args[0]):
                yield from _instantiate_requirement(requirement, node, variables)
            for arg in node.args[1 + len(variables) :]:
                yield from self.collect_requirements(arg)
            return
        gates = [gate.args[0] for gate in definedness.get_gates(node)]
        for index, arg in enumerate(node.args):
            guards = [] if arg.op == Op.INDICATOR else gates
            if node.op == Op.PIECEWISE:
                guards = [make_term(Op.NOT, (earlier,)) for earlier in node.args[1:index:2]]
                guards += [node.args[index + 1]] if index % 2 == 0 and node.args[index + 1] is not TRUE else []
            yield from (
                replace(requirement, guards=(*guards, *requirement.guards))
                for requirement in self.collect_requirements(arg)
            )

    def _collect_operation(self, node: Term) -> Iterator[Requirement]:
        args = node.args
        if node.op == Op.INVERSE:
            yield from self._require_invertible(args[0])
        elif node.op == Op.CHOLESKY:
            is_definite = make_term(Op.FACT, args, "positive_definite")
            yield Requirement(is_definite, make_term(Op.NOT, (is_definite,)))
        elif node.op == Op.EIGENVALUE:  # a negative sum of squared eigenvalues shows one that is not real
            sum_of_squares = make_term(Op.TRACE, (build.mul(args[0], args[0]),))
            yield Requirement(make_term(Op.FACT, args[:1], "symmetric"), sum_of_squares < ZERO)
        elif node.op == Op.MATRIX_LOG:
            yield _require_no_negative_eigenvalue(args[0], "positive_definite")
            yield from self._require_invertible(args[0])
        elif node.op == Op.POW and node.shape is not None:
            if args[1].op == Op.NUMBER and args[1].value.denominator != 1:
                yield _require_no_negative_eigenvalue(args[0], "positive_semidefinite")
            if not signs.is_nonnegative(args[1], Context()):
                yield from self._require_invertible(args[0])
        elif node.op == Op.POW and not definedness.is_structurally_positive(args[0]):
            is_negative = args[1].op == Op.NUMBER and args[1].value < 0
            if not signs.is_integer(args[1], Context()):
                yield Requirement(args[0] > ZERO if is_negative else args[0] >= ZERO, args[0] < ZERO)
            if is_negative or (self.all_poles and not signs.is_nonnegative(args[1], Context())):
                yield from self._require_nonzero(args[0])
        elif node.op == Op.PIECEWISE and args[-1] is not TRUE:
            covered = args[1] if len(args) == 2 else make_term(Op.OR, args[1::2])
            for part in covered.args if covered.op == Op.AND else (covered,):
                yield Requirement(part, make_term(Op.NOT, (part,)))
        elif node.function == "beta":
            for argument in args:
                yield from self._collect_call("gamma", argument)
        elif node.op == Op.CALL:
            yield from self._collect_call(node.function, args[-1])

    def _collect_call(self, function: str | None, argument: Term) -> Iterator[Requirement]:
        if function in _POSITIVE_ARGUMENT and not definedness.is_structurally_positive(argument):
            yield Requirement(argument > ZERO, argument < ZERO)
            yield from self._require_nonzero(argument)
        elif function in _LOWER_BOUNDS:
            low, is_open = _LOWER_BOUNDS[function], function in _OPEN_INTERVAL
            yield Requirement(argument > low if is_open else argument >= low, argument < low)
            if is_open:
                yield from self._require_nonzero(build.subtract(ONE, build.power(argument, build.TWO)))
            if function in _AT_MOST_ONE:
                yield Requirement(argument < ONE if is_open else argument <= ONE, argument > ONE)
        elif function in ("gamma", "factorial", "polygamma") and signs.is_integer(argument, Context()):
            low = ZERO if function == "factorial" else ONE
            yield Requirement(argument >= low, argument < low, is_pole=True)
        elif function in ("gamma", "factorial", "polygamma") and self.all_poles:
            pole = MINUS_ONE if function == "factorial" else ZERO
            yield Requirement(argument > pole, (argument <= pole) & build.call("floor", argument).eq(argument))
        elif function == "tan":
            yield from self._require_nonzero(build.call("cos", argument))

    def _require_nonzero(self, value: Term) -> Iterator[Requirement]:
        if value.op == Op.MUL:
            for factor in value.args:
                yield from self._require_nonzero(factor)
        elif value.op == Op.DET:
            yield from self._require_invertible(value.args[0])
        elif value.op == Op.POW or value.function == "abs":
            yield from self._require_nonzero(value.args[0])
        elif not definedness.is_structurally_positive(value) and (self.all_poles or may_be_flat(value)):
            yield Requirement(value.ne(ZERO), value.eq(ZERO), is_pole=True)

    def _require_invertible(self, matrix: Term) -> Iterator[Requirement]:
        if not _is_declared_invertible(matrix) and (self.all_poles or self._may_lack_rank(matrix)):
            singular = make_term(Op.DET, (matrix,)).eq(ZERO)
            yield Requirement(make_term(Op.FACT, (matrix,), "invertible"), singular, is_pole=True)

    def _may_lack_rank(self, matrix: Term) -> bool:
        """Return whether `matrix` may be singular at all points of some size."""
        if _is_declared_invertible(matrix):
            return False
        if matrix.op in (Op.SYMBOL, Op.MEMBER):
            return get_base_symbol(matrix) in self.constrained
        if matrix.op in (Op.TRANSPOSE, Op.MUL):
            return self._may_lack_rank(matrix.args[-1]) or may_be_flat(*matrix.args[:-1])
        if matrix.op == Op.ADD:  # a term of full rank with a parameter of its own makes singular sums exceptional
            for index, summand in enumerate(matrix.args):
                others = (*matrix.args[:index], *matrix.args[index + 1 :])
                own = summand.free_symbols.difference(self.constrained, *(other.free_symbols for other in others))
                if any("integer" not in s.declaration.facts for s in own) and not self._may_lack_rank(summand):
                    return False
        return True


def _require_no_negative_eigenvalue(matrix: Term, sufficient_fact: str) -> Requirement:
    return Requirement(make_term(Op.FACT, (matrix,), sufficient_fact), make_term(Op.DET, (matrix,)) < ZERO)


def _is_declared_invertible(matrix: Term) -> bool:
    if matrix.op in (Op.SYMBOL, Op.MEMBER):
        facts = get_base_symbol(matrix).declaration.facts
        return not {"invertible", "positive_definite", "orthogonal", "full_rank"}.isdisjoint(facts)
    return matrix.op in (Op.IDENTITY, Op.INVERSE)


def _instantiate_requirement(
    requirement: Requirement, binder: Term, variables: tuple[Term, ...]
) -> Iterator[Requirement]:
    """Move `requirement` out of `binder`, by giving sample values to the bound `variables` that it contains."""
    if all(
        part.free_symbols.isdisjoint(variables)
        for part in (requirement.premise, requirement.violation, *requirement.guards)
    ):
        yield requirement
        return
    premise = requirement.premise
    if binder.op in _RANGED and variables[0] in premise.free_symbols:
        premise = make_term(Op.FORALL, (premise, *binder.args[1:]))
    for value in _list_sample_values(binder):
        values = dict.fromkeys(variables, value)
        guards = tuple(substitute(guard, values) for guard in requirement.guards)
        instance = substitute(premise, values) if binder.op in (Op.AT, Op.INTEGRAL, Op.LIMIT) else premise
        source = premise if binder.op in (Op.INTEGRAL, Op.LIMIT) and requirement.source is None else requirement.source
        yield Requirement(instance, substitute(requirement.violation, values), guards, requirement.is_pole, source)


def _list_sample_values(binder: Term) -> list[Term]:
    if binder.op == Op.AT:
        return [binder.args[2]]
    if binder.op in (Op.TABULATE, Op.RULE):
        return [ONE]
    if binder.op in _RANGED:
        return [end for end in binder.args[2:] if end not in (OO, MINUS_OO)] or [ZERO]
    if binder.op == Op.LIMIT:
        point, distance = binder.args[2], build.number(_LIMIT_SCALE)
        if point in (OO, MINUS_OO):
            return [distance if point is OO else build.negate(distance)]
        return [build.add(point, build.number(Fraction(int(f"{side}1"), _LIMIT_SCALE))) for side in binder.label]
    if binder.op != Op.INTEGRAL or binder.args[1].shape is not None:
        return []
    low, high = binder.args[2:]
    if high is OO:
        return [_MARGIN, build.negate(_MARGIN)] if low is MINUS_OO else [build.add(low, _MARGIN)]
    margin = _MARGIN if low is MINUS_OO else build.mul(_MARGIN, build.subtract(high, low))
    return [build.subtract(high, margin), *([] if low is MINUS_OO else [build.add(low, margin)])]
