"""The symbol table: what is in scope for one statement."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from checker.diagnostics import Location
from checker.notes.binding.nodes import MOMENTS, PLACEHOLDER, collect_stems, get_head, get_stem
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import ZERO, Node, NodeKind, make_name, strip_estimate_marks

_ARRAYS = frozenset((Predicate.VECTOR, Predicate.MATRIX))
# An estimate has the predicates of its parameter, except these.
_NOT_INHERITED = frozenset((Predicate.RANDOM, Predicate.CONSTANT, Predicate.DISTRIBUTED, Predicate.INDEPENDENT))


class Origin(IntEnum):
    """A higher value overrides a lower one."""

    OTHER_STEP = 0  # only the form of another formula suggests it
    USAGE = 1
    PROSE = 2
    FORMULA = 3
    DIRECTIVE = 4


class Assumption(NamedTuple):
    """`predicate` holds of `symbol`, or with `polarity` False it is said not to hold."""

    symbol: Node
    predicate: Predicate
    origin: Origin
    location: Location
    arguments: tuple[Node, ...] = ()
    polarity: bool = True
    is_distant: bool = False  # several displays before the step, so that the letter may have been reused


class Definition(NamedTuple):
    """`subject`, a name or a function applied to its parameters, stands for `value`."""

    subject: Node
    value: Node
    location: Location
    is_stated: bool = False  # introduced in this section, so that no sum, integral or limit holds it constant
    is_independent: bool = False  # data, or a variable at its optimum: a partial derivative may hold it constant


@dataclass(frozen=True)
class SymbolTable:
    assumptions: tuple[Assumption, ...] = ()  # in reading order, without those that are shadowed
    definitions: tuple[Definition, ...] = ()  # the nearest first
    indices: frozenset[Node] = frozenset((make_name("i"), make_name("j")))
    families: frozenset[tuple[str, int]] = frozenset()  # the text and the subscript count of each indexed name
    has_matrices: bool = False  # the section has matrix notation, or its prose speaks of matrices
    mentions_matrices: bool = False  # the statement's own sentence speaks of matrices, and names none

    def __reduce__(self) -> tuple[Any, ...]:
        return SymbolTable, tuple(getattr(self, field.name) for field in fields(self))

    def __hash__(self) -> int:
        return self._content_hash

    @cached_property
    def _content_hash(self) -> int:
        return hash(self.__reduce__()[1])

    @cached_property
    def _assumptions_by_key(self) -> dict[Node, dict[Predicate, list[Assumption]]]:
        """For each predicate of each key, the assumptions of the highest origin."""
        table: dict[Node, dict[Predicate, list[Assumption]]] = defaultdict(dict)
        for assumption in sorted(self.assumptions, key=lambda assumption: -assumption.origin):
            entries = table[self.get_key(assumption.symbol)].setdefault(assumption.predicate, [])
            if not entries or entries[0].origin == assumption.origin or assumption.arguments:
                entries.append(assumption)
        return dict(table)

    @cached_property
    def _deciding_assumptions(self) -> dict[Node, dict[Predicate, Assumption]]:
        """The cache of `get_assumptions`."""
        return {}

    @cached_property
    def _keys(self) -> dict[Node, Node]:
        """The cache of `get_key`."""
        return {}

    def restrict_to(self, nodes: Iterable[Node]) -> SymbolTable:
        """Return the part of the table that can affect formulas over the names in `nodes`."""
        stems: frozenset[str] = frozenset()
        new_stems = collect_stems(*nodes)
        while new_stems != stems:
            stems = new_stems
            assumptions = tuple(entry for entry in self.assumptions if get_stem(get_head(entry.symbol)) in stems)
            definitions = tuple(entry for entry in self.definitions if collect_stems(entry.subject) & stems)
            arguments = (argument for entry in assumptions for argument in entry.arguments)
            new_stems = stems | collect_stems(*arguments, *(entry.value for entry in definitions))
        if not stems:
            return SymbolTable(has_matrices=self.has_matrices, mentions_matrices=self.mentions_matrices)
        return replace(
            self,
            assumptions=assumptions,
            definitions=definitions,
            indices=SymbolTable.indices | {index for index in self.indices if get_stem(index) in stems},
            families=frozenset(family for family in self.families if get_stem(make_name(family[0])) in stems),
        )

    def get_key(self, atom: Node) -> Node:
        """Return what all members of a family, or all values of a function, have in common."""
        if (key := self._keys.get(atom)) is None:
            key = self._keys[atom] = self._compute_key(atom.strip_spans())
        return key

    def _compute_key(self, atom: Node) -> Node:
        if atom.op in (NodeKind.APPLY, NodeKind.INVERSE):
            return Node(NodeKind.APPLY, (self.get_key(atom.args[0]),))
        if atom.op != NodeKind.NAME or not atom.args:
            return atom
        is_family = (atom.text, len(atom.args)) in self.families and ZERO not in atom.args
        return make_name(atom.text, *(PLACEHOLDER if is_family or self.has_index(arg) else arg for arg in atom.args))

    def has_index(self, node: Node) -> bool:
        return not self.indices.isdisjoint(node.free_names)

    def find_assumptions(self, atom: Node, predicate: Predicate) -> list[Assumption]:
        """Return the assumptions of `predicate` on `atom`, of either polarity, from the highest origin down."""
        key = self.get_key(atom)
        entries = self._assumptions_by_key.get(key, {}).get(predicate)
        if entries is None and predicate not in _NOT_INHERITED:
            entries = self._assumptions_by_key.get(strip_estimate_marks(key), {}).get(predicate)
        return entries or []

    def find_assumption(self, atom: Node, predicate: Predicate) -> Assumption | None:
        """Return the last assumption of `predicate` on `atom` among those of the highest origin."""
        entries = self.find_assumptions(atom, predicate)
        return next(entry for entry in reversed(entries) if entry.origin == entries[0].origin) if entries else None

    def has_predicate(self, atom: Node, predicate: Predicate) -> bool:
        assumption = self.find_assumption(atom, predicate)
        return assumption is not None and assumption.polarity

    def get_assumptions(self, atom: Node) -> dict[Predicate, Assumption]:
        """Return the deciding assumption for each predicate that is affirmed or denied of `atom`."""
        key = self.get_key(atom)
        if key not in self._deciding_assumptions:
            names = (
                name for each in (key, strip_estimate_marks(key)) for name in self._assumptions_by_key.get(each, ())
            )
            entries = {name: entry for name in names if (entry := self.find_assumption(atom, name)) is not None}
            self._deciding_assumptions[key] = entries
        return self._deciding_assumptions[key]

    def get_predicates(self, atom: Node) -> frozenset[Predicate]:
        return frozenset(name for name, assumption in self.get_assumptions(atom).items() if assumption.polarity)

    def get_range(self, index: Node) -> tuple[Node, Node] | None:
        """Return the first and the last value of `index`, if the document gives them."""
        ranges = [entry.arguments for entry in self.find_assumptions(index, Predicate.INDEX) if entry.arguments]
        return (ranges[0][0], ranges[0][1]) if ranges else None

    def select_assumptions(self, predicate: Predicate) -> list[Assumption]:
        """Return each affirmed assumption of `predicate`, in reading order."""
        return [entry for entry in self.assumptions if entry.predicate == predicate and entry.polarity]

    def is_random(self, atom: Node) -> bool:
        """Return whether `atom` is a random variable, or an entry of a random vector."""
        random, constant = (self.find_assumption(atom, name) for name in (Predicate.RANDOM, Predicate.CONSTANT))
        if constant is not None and constant.polarity and (random is None or constant.origin >= random.origin):
            return False
        if random is not None:
            return random.polarity
        wholes = (make_name(atom.text), make_name(atom.text.upper())) if atom.op == NodeKind.NAME and atom.args else ()
        return any(self.is_random(whole) and not _ARRAYS.isdisjoint(self.get_predicates(whole)) for whole in wholes)

    def find_random_names(self, node: Node) -> list[Node]:
        """Return the random names on which `node` depends. A moment depends only on those of its conditions."""
        if node.op == NodeKind.NAME:
            return [node] if self.is_random(node) else []
        if node.op in MOMENTS:
            operands = node.args[-1:] if node.args[-1].op == NodeKind.GIVEN else ()
        else:
            operands = () if node.op == NodeKind.PROB else node.args[node.op == NodeKind.APPLY :]
        return list(dict.fromkeys(name for operand in operands for name in self.find_random_names(operand)))
