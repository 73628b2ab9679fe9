"""Which facts are visible from a statement. Each lookup inspects a bounded number of entries."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from checker.notes.binding.facts import get_subject
from checker.notes.binding.nodes import collect_stems, get_head, is_atom, is_symbol
from checker.notes.binding.outline import MAX_SECTION_DISTANCE
from checker.notes.binding.records import Fact, FactKind
from checker.notes.binding.statements import PROOF_ENVIRONMENTS, Scope, ScopeKind, Statement
from checker.notes.binding.symbols import Assumption
from checker.notes.prose.records import Role
from checker.notes.prose.sentences import Modality
from checker.notes.syntax.chains import Link
from checker.notes.syntax.tree import Node, NodeKind

MAX_FACTS = 80
_FACT_WINDOW = (250, 40)  # facts inspected before and after a statement


class FactEntry(NamedTuple):
    fact: Fact
    source: Statement
    modality: Modality
    stems: frozenset[str]
    is_introduction: bool = False  # it shadows earlier facts about its left side


class AssumptionEntry(NamedTuple):
    assumption: Assumption
    source: Statement
    modality: Modality = Modality.ASSUMED
    is_introduction: bool = False


def get_source_index(entry: FactEntry | AssumptionEntry) -> int:
    return entry.source.index


def get_section_distance(source: Statement, statement: Statement) -> int | None:
    """Return how many sections lie between the two, or None if the scope of `source` has closed for good."""
    is_within = statement.scope.is_within(source.scope)
    if not is_within and (source.scope.kind != ScopeKind.SECTION or source.block.file != statement.block.file):
        return None
    distance = statement.scope.section_index - source.scope.section_index
    return min(distance, 1) if is_within else distance


def _is_aside_of(source: Statement, statement: Statement) -> bool:
    """Return whether the later `source` belongs to the sentence of `statement`, as in "where a = ..."."""
    if source.display is statement.display or statement.display is None:
        return source.chain.link == Link.WHERE
    if statement.block.is_inline:
        return False
    if source.display is None or source.block.is_inline:
        return source.is_trailing and source.passage <= statement.display.aside_end
    return source.passage <= statement.display.aside_end and source.role != Role.CLAIM


def _governs(condition: Statement, statement: Statement) -> bool:
    """A condition is about the chains of its own row."""
    if condition.display is None or condition.display is not statement.display:
        return False
    if condition.index < statement.index:  # it stands in a row of the chain, which a later row resumes
        return any(
            token.start < condition.chain.sides[0][0].start
            for token in statement.chain.signs[:1]
            if condition.chain.sides[0]
        )
    chains = condition.display.statements
    first, last = statement.index - chains[0].index, condition.index - chains[0].index
    return last - first < 20 and all(other.chain.link != Link.ROW for other in chains[first + 1 : last + 1])


def is_in_effect(source: Statement, modality: Modality, statement: Statement) -> bool:
    """Return whether what `source` states with `modality` applies to `statement`, given that it is in scope."""
    if source.role == Role.CONDITION:
        return _governs(source, statement)
    if modality in (Modality.GOAL, Modality.DENIED):
        return False
    if source.index > statement.index:
        return _is_aside_of(source, statement)
    if modality != Modality.CONDITIONAL or source.is_hypothesis:
        return True
    return source.is_leading and statement.display is not None and source.passage >= statement.display.case_start


class SectionFacts:
    """The facts that one section states."""

    def __init__(self, entries: Iterable[FactEntry], declarations: Iterable[AssumptionEntry]) -> None:
        self.entries: list[FactEntry] = []  # in reading order
        self.directives: list[FactEntry] = []
        self.entries_by_label: dict[str, list[FactEntry]] = defaultdict(list)
        self.introductions: dict[Node, list[Statement]] = {}  # the declarations of each symbol that start afresh
        self.derived_subjects: set[tuple[Scope, Node]] = set()
        for declaration in sorted(declarations, key=get_source_index):
            if declaration.is_introduction and declaration.modality == Modality.ASSUMED:
                self.introductions.setdefault(declaration.assumption.symbol, []).append(declaration.source)
        for entry in sorted(entries, key=get_source_index):
            (self.directives if entry.source.is_directive else self.entries).append(entry)
            for label in entry.source.display.labels if entry.source.display else ():
                self.entries_by_label[label].append(entry)
            if entry.source.role == Role.DERIVED:
                self.derived_subjects.add((entry.source.scope, get_subject(entry.fact.left)))


class FactIndex:
    """The facts that the statements of one section may see."""

    def __init__(self, own: SectionFacts, inherited: Sequence[SectionFacts]) -> None:
        self.own, self.sections = own, (*inherited, own)
        self.entries = [*(entry for each in inherited for entry in each.entries[-_FACT_WINDOW[0] :]), *own.entries]
        self._introductions: dict[Node, list[Statement]] = {}

    def _get_introductions(self, symbol: Node) -> list[Statement]:
        if symbol not in self._introductions:
            inherited = (last for each in self.sections[:-1] for last in each.introductions.get(symbol, [])[-1:])
            self._introductions[symbol] = [*inherited, *self.own.introductions.get(symbol, ())]
        return self._introductions[symbol]

    def _find_labelled(self, label: str) -> list[FactEntry]:
        """Return the facts of the last section that has `label`."""
        candidates = (each.entries_by_label.get(label) for each in reversed(self.sections))
        return next(filter(None, candidates), [])[:MAX_FACTS]

    def find_facts(self, statement: Statement, stems: frozenset[str]) -> list[FactEntry]:
        """Return the facts that `statement`, with names of `stems`, may use: declared and cited, then the nearest."""
        start = bisect_left(self.entries, statement.index, key=get_source_index)
        earlier = self.entries[max(start - _FACT_WINDOW[0], 0) : start][::-1]
        later = self.entries[start : start + _FACT_WINDOW[1]]
        subjects = {get_subject(tree) for tree in statement.trees if tree is not None}
        cited_labels = sorted(statement.display.cited_labels) if statement.display else []
        cited = [entry for label in cited_labels for entry in self._find_labelled(label)]
        visible = [*self.own.directives[:MAX_FACTS]]
        visible += filter(None, (self._cite_entry(entry, statement) for entry in cited))
        visible += (entry for entry in later if self._is_explanation(entry, statement, subjects))
        visible += self._iterate_earlier(earlier, statement, subjects)
        unique = {(entry.fact.step_id, entry.fact.formula): entry for entry in reversed(visible)}
        return _select_related(
            [entry for entry in visible if unique[entry.fact.step_id, entry.fact.formula] is entry], stems
        )

    def find_proof_facts(self, claim: Statement) -> list[Fact]:
        """Return the displayed facts of the proof of `claim`, the last first."""
        start = bisect_right(self.entries, claim.index, key=get_source_index)
        ends = claim.scope.proof_ends
        position = bisect_right(ends, claim.index)
        end = ends[position] if position < len(ends) else None
        facts = [
            entry.fact
            for entry in self.entries[start : start + _FACT_WINDOW[0]]
            if entry.source.scope is claim.scope
            and entry.source.role not in (Role.CLAIM, Role.CONDITION)
            and (end is None or entry.source.index < end and entry.source.environment in PROOF_ENVIRONMENTS)
            and (entry.fact.kind == FactKind.DISPLAY or entry.fact.is_definition)
        ]
        return facts[::-1][:MAX_FACTS]

    @staticmethod
    def _cite_entry(entry: FactEntry, statement: Statement) -> FactEntry | None:
        source = entry.source
        is_unproved = source.role == Role.CLAIM and not _is_proved(source, statement)
        if source.index >= statement.index or is_unproved or entry.fact.kind == FactKind.CONDITION:
            return None
        is_closed = get_section_distance(source, statement) is None  # its hypotheses are out of scope
        return entry._replace(fact=replace(entry.fact, is_cited=True, is_local=entry.fact.is_local or is_closed))

    @staticmethod
    def _is_explanation(entry: FactEntry, statement: Statement, subjects: Collection[Node]) -> bool:
        """Return whether the fact, which does not precede `statement`, is one of its conditions or definitions."""
        fact, source = entry.fact, entry.source
        if source is statement:
            return fact.kind == FactKind.CONDITION and statement.role != Role.CONDITION
        if source.scope is not statement.scope or not is_in_effect(source, entry.modality, statement):
            return False
        subject = get_subject(fact.left)
        is_operand = any(NodeKind.DERIVATIVE in each.ops and subject in each.subtrees for each in subjects)
        is_restatement = {subject, get_subject(fact.right)} <= set(subjects) or (
            fact.sign == "=" and subject in subjects and not is_operand and source.role != Role.CONDITION
        )
        return not is_restatement and (source.display is None or source.role == Role.CONDITION or is_atom(fact.left))

    def _iterate_earlier(
        self, entries: Iterable[FactEntry], statement: Statement, subjects: Collection[Node]
    ) -> Iterator[FactEntry]:
        redefinitions: dict[Node, Statement] = {}
        for entry in entries:
            fact, source = entry.fact, entry.source
            distance, subject = get_section_distance(source, statement), get_subject(fact.left)
            if source.role == Role.CLAIM:
                if source.scope.section_index == statement.scope.section_index and _is_proved(source, statement):
                    yield entry._replace(fact=replace(fact, is_local=distance is None))
                elif distance == 0 and self._is_notation(entry, statement, subjects):
                    yield entry
                continue
            if distance is None or distance > MAX_SECTION_DISTANCE or not self._reaches(entry, statement, distance):
                continue
            symbol = get_head(subject) if subject.op == NodeKind.APPLY else subject
            shadowing = redefinitions.get(symbol)
            if shadowing is not None and _shadows(shadowing, source) or self._is_redeclared(symbol, source, statement):
                continue
            is_given = shadowing is None and (source.role == Role.GIVEN or fact.is_definition) and not fact.is_local
            if is_atom(fact.left) and fact.sign == "=" and (entry.is_introduction or is_given):
                redefinitions[symbol] = source
            yield entry._replace(fact=replace(fact, section_distance=distance)) if distance else entry

    def _is_redeclared(self, symbol: Node, source: Statement, statement: Statement) -> bool:
        """Return whether a sentence such as "let y be a vector" lies between `source` and `statement`."""
        if not (introductions := self._get_introductions(symbol)):
            return False
        position = bisect_left(introductions, statement.index, key=attrgetter("index"))
        latest = introductions[position - 1] if position else source
        is_later = latest.passage > source.passage or latest.scope is not source.scope and latest.index > source.index
        return is_later and get_section_distance(latest, statement) is not None and not restates_theorem(latest, source)

    def _is_notation(self, entry: FactEntry, statement: Statement, subjects: Collection[Node]) -> bool:
        """A proof may use the names that its theorem introduces, but not the theorem."""
        fact, subject = entry.fact, get_subject(entry.fact.left)
        if not is_symbol(fact.left) or fact.sign != "=" or entry.source.display is None:
            return False
        if entry.source.display is statement.display:
            return subject not in subjects
        is_restated = subject in subjects or get_subject(fact.right) in subjects
        return not is_restated and (entry.source.scope, subject) not in self.own.derived_subjects

    @staticmethod
    def _reaches(entry: FactEntry, statement: Statement, distance: int) -> bool:
        fact, source = entry.fact, entry.source
        if fact.kind == FactKind.CONDITION and source.role != Role.CONDITION:  # under a brace
            return not distance and (fact.left.op == NodeKind.NAME or statement.passage - source.passage <= 1)
        if not is_in_effect(source, entry.modality, statement):
            return False
        is_case = (
            fact.left.op not in (NodeKind.NAME, NodeKind.APPLY, NodeKind.PROB)
            and source.display
            and source.display.is_case
        )
        if (
            is_case
            and source.display
            and statement.display
            and source.display.case_start != statement.display.case_start
        ):
            return False
        is_assignment = fact.left.op == NodeKind.NAME and not fact.right.free_names
        if distance:
            return fact.sign == "=" and is_atom(fact.left) and not is_assignment and not fact.is_local
        if fact.kind != FactKind.INLINE or source.is_hypothesis or fact.sign == "=" and fact.right.free_names:
            return True
        passage_count = statement.passage - source.passage
        if entry.modality == Modality.ASSUMED:
            return not (is_assignment and fact.sign == "=") or passage_count <= 3
        return passage_count <= 1 or entry.modality == Modality.CONDITIONAL


def _shadows(later: Statement, earlier: Statement) -> bool:
    """Return whether the definition in `later` replaces one of the same name in `earlier`."""
    if later.scope is not earlier.scope:
        return True
    is_later = later.passage > earlier.passage - (later.display is None)
    return later.is_introduction and is_later and not restates_theorem(later, earlier)


def restates_theorem(later: Statement, earlier: Statement) -> bool:
    """A proof that introduces the symbols of its theorem again shadows nothing."""
    return later.scope is earlier.scope and later.environment != earlier.environment


def _is_proved(claim: Statement, statement: Statement) -> bool:
    """Return whether the proof of `claim` has ended before `statement`."""
    ends = claim.scope.proof_ends
    position = bisect_right(ends, claim.index)
    if position < len(ends):
        return ends[position] <= statement.index
    return statement.scope.section_index > claim.scope.section_index + 1


def _select_related(entries: list[FactEntry], stems: frozenset[str]) -> list[FactEntry]:
    """Return the first `MAX_FACTS` of `entries` that share a name with `stems`, directly or through a definition."""
    defining = [entry for entry in entries if entry.fact.sign == "=" and is_atom(entry.fact.left)]
    for _ in range(3):
        new = (entry for entry in defining if not entry.stems <= stems)
        stems = stems.union(*(entry.stems for entry in new if collect_stems(get_head(entry.fact.left)) & stems))
    nearest = next((entry for entry in entries if entry.fact.kind == FactKind.DISPLAY), None)
    return [entry for entry in entries if entry is nearest or not entry.stems.isdisjoint(stems)][:MAX_FACTS]
