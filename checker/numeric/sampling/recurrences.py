"""Sequences that premises define or bound by their other members. Each member is computed from those that it needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from checker.ir.operators import Op
from checker.ir.recurrences import MemberDefinition, find_recursive_families, match_definition, parse_schema
from checker.ir.relations import REVERSED_INEQUALITIES
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols
from checker.numeric.evaluation.evaluator import Evaluator, LazyFamily
from checker.numeric.evaluation.values import Value, limit_length
from checker.numeric.sampling.points import InfeasiblePointError

type Index = tuple[int, ...]
type Bound = tuple[Op, Value]  # the member stands in this relation to the value
type MemberSampler = Callable[[Index, Sequence[Bound]], Value]
type Constraints = dict[Index, list[tuple[Op, Term]]]


class Recurrences:
    """The families that `given` defines recursively, and those that lie between them."""

    def __init__(self, evaluator: Evaluator, given: Sequence[Term]) -> None:
        self.evaluator = evaluator
        definitions = [definition for premise in given if (definition := _match_constraint(premise)) is not None]
        is_recursive = bool(find_recursive_families(definitions))
        chained = [d for d in definitions if is_recursive and (_is_equation(d) or d.family in d.value.free_symbols)]
        directions = {(d.family, _get_relation(d) in (Op.LT, Op.LE)) for d in chained if not _is_equation(d)}
        # Any other inequality could close a cycle or leave a member no value, so it is repaired like any premise.
        self.definitions = chained + [
            d
            for d in definitions
            if d not in chained and not directions.isdisjoint((d.family, side) for side in _get_guided_directions(d))
            if all(other.family not in d.value.free_symbols for other in chained)
        ]
        self.families = list(dict.fromkeys(definition.family for definition in self.definitions))
        self.inputs = set(collect_symbols(*(d.schema.term for d in self.definitions))) - set(self.families)
        self.equations = {d.schema.term: d.target for d in self.definitions if _is_equation(d)}

    def assign_families(self, samplers: Mapping[Term, MemberSampler]) -> None:
        """Assign all families at once. `samplers` draw the members that no equation defines."""
        evaluator = self.evaluator
        constraints: dict[Term, Constraints] = {family: {} for family in self.families}
        members = {
            f: LazyFamily(partial(self._compute_member, constraints[f], samplers[f], set())) for f in constraints
        }
        for family, lazy_family in members.items():
            evaluator.assign_value(family, lazy_family)
        order: list[tuple[Term, Index]] = []
        for definition in self.definitions:
            instances = list(self._unroll_definition(definition))
            for index, relation, value in reversed(instances) if definition.is_backward else instances:
                constraints[definition.family].setdefault(index, []).append((relation, value))
                order.append((definition.family, index))
        # In this order the recursion stays shallow, and no member is computed later under a binder or a derivative.
        for family, index in order:
            members[family][index]

    def _unroll_definition(self, definition: MemberDefinition) -> Iterator[tuple[Index, Op, Term]]:
        side, relation = definition.schema.condition.args.index(definition.target), _get_relation(definition)
        for instance in unroll_quantifiers(self.evaluator, definition.schema.term):
            index = tuple(map(self.evaluator.evaluate_integer, instance.args[side].args[1:]))
            yield index, relation, instance.args[1 - side]

    def _compute_member(
        self, constraints: Constraints, sampler: MemberSampler, active: set[Index], index: Index
    ) -> Value:
        values = [value for relation, value in constraints.get(index, ()) if relation == Op.EQ]
        if index in active or len(values) > 1:  # the general solver takes over if no point can be loaded
            raise InfeasiblePointError
        active.add(index)
        if values:
            return limit_length(self.evaluator.evaluate_term(values[0]))
        return sampler(index, [(op, self.evaluator.evaluate_term(bound)) for op, bound in constraints.get(index, ())])


def unroll_quantifiers(evaluator: Evaluator, premise: Term) -> Iterator[Term]:
    if premise.op == Op.FORALL:
        for instance in evaluator.unroll_binder(premise):
            yield from unroll_quantifiers(evaluator, instance)
    else:
        yield premise


def _get_relation(definition: MemberDefinition) -> Op:
    """Return the relation in which the target of `definition` stands to its value."""
    condition = definition.schema.condition
    return condition.op if condition.args[0] is definition.target else REVERSED_INEQUALITIES.get(condition.op, Op.EQ)


def _get_guided_directions(definition: MemberDefinition) -> tuple[bool, ...]:
    """Return the directions of a recurrence (True for downwards) that the bound `definition` may guide.

    A bound that varies with another sequence guides both. A monotone sequence would soon cross a constant one.
    """
    is_varying = any(symbol.declaration.axes for symbol in definition.value.free_symbols)
    return (True, False) if is_varying else (_get_relation(definition) in (Op.LT, Op.LE),)


def _is_equation(definition: MemberDefinition) -> bool:
    return definition.schema.condition.op == Op.EQ


def _match_constraint(premise: Term) -> MemberDefinition | None:
    schema = parse_schema(premise)
    if schema.condition.op != Op.EQ and schema.condition.op not in REVERSED_INEQUALITIES:
        return None
    definition = match_definition(schema)
    return None if definition is None or definition.family.declaration.simplex else definition
