"""Which assumptions are visible from a statement. Each lookup inspects a bounded number of entries."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from checker.notes.binding.nodes import collect_stems, get_head, get_stem
from checker.notes.binding.scopes import (
    AssumptionEntry,
    get_section_distance,
    get_source_index,
    is_in_effect,
    restates_theorem,
)
from checker.notes.binding.statements import Scope, Statement
from checker.notes.binding.symbols import Assumption, Origin
from checker.notes.documents.blocks import EnvironmentKind
from checker.notes.prose.records import Predicate, Role
from checker.notes.syntax.tree import ONE, Node

_MAX_RECENT_PASSAGES = 3
_ASSUMPTION_WINDOW = (40, 12)  # for each stem
_MAX_SCOPE_ENTRIES = 60  # directives, or results of usage, for each stem
_KINDS = (Predicate.SCALAR, Predicate.VECTOR, Predicate.MATRIX, Predicate.SHAPE)
_SIGN_GROUPS = {
    **dict.fromkeys((Predicate.POSITIVE, Predicate.NONNEGATIVE, Predicate.UNIT), 1),
    **dict.fromkeys((Predicate.NEGATIVE, Predicate.NONPOSITIVE), -1),
}


class SectionDeclarations:
    """The assumptions that one section states or shows."""

    def __init__(self) -> None:
        self.entries: dict[str, list[AssumptionEntry]] = defaultdict(list)  # by stem, in reading order
        # Directives, and results of usage. They hold before their source too, if that is how they were added.
        self.scope_entries: dict[tuple[Scope, str], dict[tuple[object, ...], tuple[Assumption, int]]] = defaultdict(
            dict
        )

    def add_entries(self, entries: Iterable[AssumptionEntry]) -> None:
        for entry in sorted(entries, key=get_source_index):
            self.entries[get_stem(get_head(entry.assumption.symbol))].append(entry)

    def add_to_scope(self, scope: Scope, assumption: Assumption, first_index: int = 0) -> None:
        """Make `assumption` hold for each statement of `scope` from `first_index` on."""
        entries = self.scope_entries[scope, get_stem(get_head(assumption.symbol))]
        if len(entries) < _MAX_SCOPE_ENTRIES or assumption.origin == Origin.DIRECTIVE:
            key = (assumption.symbol, assumption.predicate, assumption.origin, assumption.arguments)
            entries.setdefault(key, (assumption, first_index))


class AssumptionIndex:
    """The assumptions that the statements of one section may see."""

    def __init__(self, own: SectionDeclarations, inherited: Sequence[SectionDeclarations]) -> None:
        self.own, self.inherited = own, inherited
        self._entries: dict[str, list[AssumptionEntry]] = {}

    def _get_entries(self, stem: str) -> list[AssumptionEntry]:
        """Return the declarations of `stem` in reading order."""
        if stem not in self._entries:
            windows = (each.entries.get(stem, [])[-_ASSUMPTION_WINDOW[0] :] for each in self.inherited)
            self._entries[stem] = [*(entry for window in windows for entry in window), *self.own.entries.get(stem, ())]
        return self._entries[stem]

    def find_argument_stems(self, statement: Statement, stems: Iterable[str]) -> frozenset[str]:
        """Return the stems in the nearby declarations of `stems`: the sizes, and the parameters of distributions."""
        arguments: list[Node] = []
        for entries in map(self._get_entries, stems):
            end = bisect_right(entries, statement.index, key=get_source_index)
            arguments += (each for entry in entries[max(end - 8, 0) : end] for each in entry.assumption.arguments)
        return collect_stems(*arguments)

    def iterate_assumptions(self, statement: Statement, stem: str, sections: Collection[int]) -> Iterator[Assumption]:
        """`sections` are the indices of the earlier sections whose definitions `statement` may use."""
        scope: Scope | None = statement.scope
        while scope is not None and scope.section_index == statement.scope.section_index:
            entries = self.own.scope_entries.get((scope, stem), {}).values()
            yield from (assumption for assumption, first_index in entries if first_index <= statement.index)
            scope = scope.parent
        yield from reversed(list(self._iterate_declared(statement, stem, sections)))

    def _iterate_declared(self, statement: Statement, stem: str, sections: Collection[int]) -> Iterator[Assumption]:
        """Yield the declarations of `stem` that nothing shadows, the nearest first."""
        entries = self._get_entries(stem)
        start = bisect_right(entries, statement.index, key=get_source_index)
        earlier, later = (
            entries[max(start - _ASSUMPTION_WINDOW[0], 0) : start],
            entries[start : start + _ASSUMPTION_WINDOW[1]],
        )
        asides = [entry for entry in later if entry.source.scope is statement.scope]
        kept: dict[Node, list[AssumptionEntry]] = defaultdict(list)
        for entry in (*asides, *reversed(earlier)):
            assumption, source = entry.assumption, entry.source
            distance = get_section_distance(source, statement)
            if distance is None or distance > 1 and source.scope.section_index not in sections:
                continue
            if source is statement or source.role == Role.CLAIM:  # only its kinds are not yet to be proved
                is_valid = assumption.predicate in (*_KINDS, Predicate.RANDOM)
            else:
                is_valid = is_in_effect(source, entry.modality, statement)
            if is_valid and not any(_overrides(other, entry) for other in kept[assumption.symbol]):
                kept[assumption.symbol].append(entry)
                is_stale = distance > 0 and assumption.predicate in _KINDS
                is_hypothesis = source.environment == EnvironmentKind.THEOREM
                if statement.passage - source.passage > _MAX_RECENT_PASSAGES and not is_hypothesis:
                    assumption = assumption._replace(is_distant=True)
                yield assumption._replace(origin=Origin.USAGE) if is_stale else assumption
        for assumption in (entry.assumption for entry in asides):  # a kind may be declared after its first use
            has_kind = any(other.assumption.predicate in _KINDS for other in kept[assumption.symbol])
            if assumption.predicate in (*_KINDS, Predicate.FUNCTION, Predicate.SIGMOID) and not has_kind:
                yield assumption._replace(origin=Origin.USAGE)


def _overrides(later: AssumptionEntry, earlier: AssumptionEntry) -> bool:
    """Return whether `later` shadows `earlier`, which is about the same symbol."""
    first, second = earlier.assumption, later.assumption
    is_same_passage = later.source.passage == earlier.source.passage and later.source.scope is earlier.source.scope
    is_restated = restates_theorem(later.source, earlier.source)
    is_new_section = later.source.scope.section_index > earlier.source.scope.section_index
    if not is_same_passage and (
        later.is_introduction and not is_restated or is_new_section and second.predicate in _KINDS
    ):
        return True
    if first.predicate == second.predicate:
        is_repeatable = first.predicate in (Predicate.INDEPENDENT, Predicate.DEPENDENT, Predicate.DISTRIBUTED)
        return (
            not is_repeatable
            or first.predicate == Predicate.DISTRIBUTED
            and (not is_same_passage and first.arguments[1:] == second.arguments[1:])
        )
    if first.predicate in _KINDS and second.predicate in _KINDS and first.polarity and second.polarity:
        return not is_same_passage and _get_kind(first) != _get_kind(second)
    return _SIGN_GROUPS.get(first.predicate, 0) * _SIGN_GROUPS.get(second.predicate, 0) < 0 and second.polarity


def _get_kind(assumption: Assumption) -> Predicate:
    if assumption.predicate != Predicate.SHAPE:
        return assumption.predicate
    return (Predicate.MATRIX, Predicate.VECTOR, Predicate.SCALAR)[assumption.arguments.count(ONE)]
