"""The syntax of quantified premises about sequences, such as m[t] = b m[t - 1] + g[t] for t in 1..T."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from checker.ir.build import subtract
from checker.ir.operators import Op
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import walk_terms

type Quantifier = tuple[Term, Term, Term]  # the index, and its lower and upper limit


@dataclass(frozen=True)
class Schema:
    """A `condition` under any number of `quantifiers`, the outermost first."""

    condition: Term
    quantifiers: tuple[Quantifier, ...] = ()

    @property
    def indices(self) -> tuple[Term, ...]:
        return tuple(index for index, _, _ in self.quantifiers)

    @property
    def term(self) -> Term:
        condition = self.condition
        for quantifier in reversed(self.quantifiers):
            condition = make_term(Op.FORALL, (condition, *quantifier))
        return condition

    def get_offsets(self, family: Term, index: Term) -> set[int]:
        """Return each c for which `index` + c is a subscript of `family` in the condition."""
        return collect_offsets([self.condition], family, index)

    @property
    def span(self) -> int:
        """The greatest distance between two subscripts of one family: the order, if this is a recurrence."""
        families = {member.args[0] for member in collect_members(self.condition)}
        offsets = [self.get_offsets(family, index) for family in families for index in self.indices]
        return max((max(values) - min(values) for values in offsets if values), default=0)


@dataclass(frozen=True)
class MemberDefinition:
    """The `schema` relates `target`, a member whose subscripts determine all indices, to `value`."""

    schema: Schema
    target: Term
    value: Term

    @property
    def family(self) -> Term:
        return self.target.args[0]

    @property
    def is_backward(self) -> bool:
        """Whether `value` has a later member of the family, as in the backward pass of a hidden Markov model."""
        return any(distance > 0 for distance in self._get_distances(self.value))

    @property
    def is_explicit(self) -> bool:
        """Whether the members of the family in `value` are all earlier, or all later, than `target`."""
        distances = [self._get_distances(member) for member in collect_members(self.value) if self.owns(member)]
        return any(all(any(sign * d > 0 for d in row) for row in distances) for sign in (-1, 1))

    def owns(self, member: Term) -> bool:
        return member.args[0] is self.family

    def _get_distances(self, root: Term) -> list[int]:
        return [
            distance
            for member in collect_members(root)
            if self.owns(member)
            for subscript, own in zip(member.args[1:], self.target.args[1:], strict=True)
            if (distance := get_distance(subscript, own))
        ]


def parse_schema(premise: Term) -> Schema:
    quantifiers = []
    while premise.op == Op.FORALL:
        premise, index, low, high = premise.args
        quantifiers.append((index, low, high))
    return Schema(premise, tuple(quantifiers))


def get_distance(first: Term, second: Term) -> int | None:
    """Return `first` - `second` if that is an integer literal."""
    if first is second:
        return 0
    if first.free_symbols != second.free_symbols:
        return None
    return get_integer_value(normalize_size(subtract(first, second)))


def collect_members(*roots: Term) -> list[Term]:
    return [node for node in walk_terms(*roots) if node.op == Op.MEMBER and node.args[0].op == Op.SYMBOL]


def collect_offsets(roots: Iterable[Term], family: Term, index: Term) -> set[int]:
    """Return each c for which `index` + c is a subscript of `family` in `roots`."""
    subscripts = (s for member in collect_members(*roots) if member.args[0] is family for s in member.args[1:])
    return {offset for subscript in subscripts if (offset := get_distance(subscript, index)) is not None}


def match_definition(schema: Schema) -> MemberDefinition | None:
    """Return the comparison `schema` as an explicit definition of a member that is one of its sides, or None."""
    sides = schema.condition.args
    candidates = [
        definition
        for target, value in (sides, sides[::-1])
        if target.op == Op.MEMBER and target.args[0].op == Op.SYMBOL and not target.args[0].declaration.level
        if _determines_indices(target, schema.indices)
        if (definition := MemberDefinition(schema, target, value)).is_explicit
    ]
    return min(candidates, key=lambda definition: definition.is_backward, default=None)


def _determines_indices(target: Term, indices: Sequence[Term]) -> bool:
    """Return whether each of `indices`, plus a number, is exactly one subscript of `target` and occurs in no other."""
    uses = [(index, s) for index in indices for s in target.args[1:] if index in s.free_symbols]
    return [index for index, _ in uses] == list(indices) and all(get_distance(s, i) is not None for i, s in uses)


def find_recursive_families(definitions: Sequence[MemberDefinition]) -> set[Term]:
    """Return the families whose quantified `definitions` depend on the family itself, directly or through others."""
    dependencies: dict[Term, set[Term]] = {}
    for definition in definitions:
        if definition.schema.quantifiers:
            dependencies.setdefault(definition.family, set()).update(definition.value.free_symbols)
    for middle, onward in dependencies.items():  # Warshall's transitive closure
        for reached in dependencies.values():
            if middle in reached:
                reached |= onward
    return {family for family, reached in dependencies.items() if family in reached}
