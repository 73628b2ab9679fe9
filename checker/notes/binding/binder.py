"""A document's blocks as steps, each with the facts, symbols and hints in its scope."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import batched
from typing import NamedTuple

from checker.diagnostics import Location
from checker.notes.binding import collection, usage
from checker.notes.binding.assumptions import AssumptionIndex, SectionDeclarations
from checker.notes.binding.complex_values import iterate_complex_predications
from checker.notes.binding.declarations import Predication
from checker.notes.binding.dependence import iterate_definitions, iterate_implicit_dependences
from checker.notes.binding.distributions import make_density
from checker.notes.binding.facts import get_subject, is_definable
from checker.notes.binding.mentions import read_section
from checker.notes.binding.nodes import INEQUALITIES, collect_stems, get_head, is_atom, is_call, is_slice
from checker.notes.binding.outline import SectionOutline
from checker.notes.binding.records import BoundDisplay, BoundSection, Fact, FactKind, Step, StepId
from checker.notes.binding.scopes import FactEntry, FactIndex, SectionFacts
from checker.notes.binding.sections import Section, parse_section
from checker.notes.binding.statements import Display, Scope, Statement
from checker.notes.binding.step_hints import SectionHints
from checker.notes.binding.symbols import SymbolTable
from checker.notes.prose import hints
from checker.notes.prose.records import Hint, Predicate, Role
from checker.notes.prose.sentences import Modality, get_last_sentence
from checker.notes.records import UncheckedMath
from checker.notes.syntax.commands import CHECKED_RELATIONS
from checker.notes.syntax.tree import ONE, Node, NodeKind

type ShapeInference = Callable[[Sequence[Node], SymbolTable], Iterable[Predication]]

_BATCH_SIZE = 150  # statements whose shapes are inferred together
_ARITHMETIC_OPS = frozenset(("relation", "name", "number", "add", "neg", "mul", "div", "abs", "pow"))
_MAX_SHORT_NODE_COUNT = 12
_UNDERSTOOD_SIGNS = ("=", "\\sim", "\\in", "\\succ", "\\succeq", "\\perp", "\\to", *INEQUALITIES)


class _ParsedSection(NamedTuple):
    section: Section
    facts: SectionFacts
    declarations: SectionDeclarations


class DocumentBinder:
    """Binds sections in any order, and parses only them and their dependencies."""

    def __init__(self, infer_shapes: ShapeInference) -> None:
        """`infer_shapes` returns the kinds and shapes that the formulas of one scope show."""
        self.infer_shapes = infer_shapes
        self._parsed_sections: dict[SectionOutline, _ParsedSection] = {}

    def _parse_section(self, outline: SectionOutline) -> _ParsedSection:
        if outline not in self._parsed_sections:
            section, declarations = parse_section(outline), SectionDeclarations()
            prose = read_section(section)
            entries = list(collection.iterate_fact_entries(section, prose))
            facts = SectionFacts(entries, collection.add_declarations(section, prose, declarations))
            self._parsed_sections[outline] = _ParsedSection(section, facts, declarations)
        return self._parsed_sections[outline]

    def bind_section(self, outline: SectionOutline) -> BoundSection:
        inherited = list(map(self._parse_section, outline.dependencies))
        section, facts, declarations = self._parse_section(outline)
        collection.add_usage(section, declarations)
        binder = _SectionBinder(
            section,
            FactIndex(facts, [each.facts for each in inherited]),
            AssumptionIndex(declarations, [each.declarations for each in inherited]),
        )
        binder.add_inferred_predicates(self.infer_shapes)
        displays = tuple(map(binder.bind_display, section.displays))
        pairs = zip(section.displays, displays, strict=True)
        unchecked = (item for display, bound in pairs for item in _iterate_unchecked_math(display, bool(bound.steps)))
        return BoundSection(displays, tuple(section.problems), tuple(unchecked))


class _SectionBinder:
    def __init__(self, section: Section, facts: FactIndex, assumptions: AssumptionIndex) -> None:
        self.section, self.facts, self.assumptions = section, facts, assumptions
        self.hints = SectionHints(section)
        self.indices: set[Node] = set(SymbolTable.indices)
        self.families: set[tuple[str, int]] = set()
        self.matrix_scopes = {each.scope for each in section.passages if any(map(hints.mentions_matrices, each.parts))}
        prose_parts = (part for passage in section.passages for part in passage.parts)
        self.mentions_complex_numbers = any(map(hints.mentions_complex_numbers, prose_parts))
        self.statements_by_scope: dict[Scope, list[Statement]] = defaultdict(list)
        self.unparsed_stems: set[str] = set()
        for statement in section.statements:
            self.statements_by_scope[statement.scope].append(statement)
            if statement.is_directive and not set(statement.signs) <= set(_UNDERSTOOD_SIGNS):
                self.unparsed_stems |= collect_stems(*_get_trees(statement))

    def add_inferred_predicates(self, infer_shapes: ShapeInference) -> None:
        for scope, statements in self.statements_by_scope.items():
            parts = list(
                dict.fromkeys(part for each in statements for tree in _get_trees(each) for part in tree.subtrees)
            )
            self.matrix_scopes.update([scope] * usage.has_matrix_notation(parts))
            for predication in usage.iterate_index_predications(parts):
                self.indices.add(predication.symbol)
                self.assumptions.own.add_to_scope(scope, collection.make_usage_assumption(predication, statements[0]))
            for name in (part for part in parts if part.op == NodeKind.NAME and part.args):
                if all(not self.indices.isdisjoint(argument.free_names) for argument in name.args):
                    self.families.add((name.text, len(name.args)))
            for batch in batched(statements, _BATCH_SIZE, strict=False):
                self._infer_batch(batch, infer_shapes)

    def _infer_batch(self, statements: Sequence[Statement], infer_shapes: ShapeInference) -> None:
        formulas = [
            each for statement in statements for each in [*statement.iterate_relations()] or _get_trees(statement)
        ]
        last, stems = statements[-1], collect_stems(*formulas)
        symbols = self._build_table(last, stems, ())
        laws = symbols.select_assumptions(Predicate.DISTRIBUTED)
        formulas += [make_density(entry.symbol, entry.arguments[0]) for entry in laws]
        predications = list(infer_shapes(formulas, symbols))
        predications += iterate_complex_predications(formulas, symbols, self.mentions_complex_numbers)
        equations = [each.args for each in formulas if each.text == "=" and each.args[0].op == NodeKind.NAME]
        random_names: set[Node] = set()
        for name, value in equations * 2:  # a function of random variables is random
            operands = set() if value.ops & {"expect", "variance", "covariance", "prob"} else value.free_names
            is_description = NodeKind.APPLY in value.ops and name.text.islower()  # as in h = H(X)
            if not is_description and (symbols.find_random_names(value) or not random_names.isdisjoint(operands)):
                random_names.add(name)
        predications += [Predication(name, Predicate.RANDOM) for name in sorted(random_names, key=repr)]
        for predication in predications:
            self.assumptions.own.add_to_scope(last.scope, collection.make_usage_assumption(predication, statements[0]))

    def _build_table(self, statement: Statement, stems: frozenset[str], entries: Sequence[FactEntry]) -> SymbolTable:
        sections = {entry.source.scope.section_index for entry in entries}
        assumptions = [*collection.iterate_domains(statement), *iterate_implicit_dependences(statement, entries)]
        pending, known = sorted(stems), set(stems)
        for stem in pending:  # grows by the names in shapes and distributions
            for assumption in self.assumptions.iterate_assumptions(statement, stem, sections):
                assumptions.append(assumption)
                new_stems = collect_stems(*assumption.arguments) - known
                pending += sorted(new_stems)
                known |= new_stems
        declared_indices = {entry.symbol for entry in assumptions if entry.predicate == Predicate.INDEX}
        names = {part for entry in entries for part in entry.fact.formula.subtrees if part.op == NodeKind.NAME}
        names.update(part for tree in _get_trees(statement) for part in tree.subtrees if part.op == NodeKind.NAME)
        names.update(get_head(entry.symbol) for entry in assumptions)
        families = {(name.text, len(name.args)) for name in names} & self.families
        lead = get_last_sentence(statement.display.lead) if statement.display else ""
        return SymbolTable(
            tuple(assumptions),
            tuple(iterate_definitions([entry.fact for entry in entries])),
            SymbolTable.indices | declared_indices,
            frozenset(families),
            statement.scope in self.matrix_scopes
            or any(ONE not in each.arguments for each in assumptions if each.predicate == Predicate.SHAPE),
            hints.mentions_unnamed_matrices(lead),
        )

    def bind_display(self, display: Display) -> BoundDisplay:
        steps = [step for statement in display.statements for step in self._iterate_steps(statement, display)]
        location = Location(display.block.file, display.block.lines[0])
        steps.sort(key=lambda step: (step.location.line, step.step_id))
        return BoundDisplay(display.block_index, location, display.latex, tuple(steps))

    def _iterate_steps(self, statement: Statement, display: Display) -> Iterator[Step]:
        sign_indices = [index for index, sign in enumerate(statement.chain.signs) if sign.text in CHECKED_RELATIONS]
        if not sign_indices:
            return
        trees, signs = statement.trees, statement.signs
        own_stems = collect_stems(*(tree for side in statement.sides for tree in side.readings))
        sought_stems = own_stems | self.assumptions.find_argument_stems(statement, own_stems)
        entries = self.facts.find_facts(statement, sought_stems) if statement.role != Role.CONDITION else []
        proof_facts = tuple(self.facts.find_proof_facts(statement)) if statement.role == Role.CLAIM else ()
        stems = own_stems.union(*(entry.stems for entry in entries), *(collect_stems(f.formula) for f in proof_facts))
        symbols, facts = self._build_table(statement, stems, entries), tuple(entry.fact for entry in entries)
        chain_hints = self.hints.get_chain_hints(statement, display)
        chain_hints |= {Hint.UNSTATED_CONSTRAINT} if own_stems & self.unparsed_stems else set()
        mentioned, existential = self.hints.find_mentioned_names(display), self.hints.find_existential_names(display)
        equations = (fact for fact in facts if fact.sign == "=" and not _is_superseded(fact, statement))
        equated = {get_subject(side) for fact in equations for side in (fact.left, fact.right)}
        is_valued = partial(_has_value, symbols, equated)
        premises = {is_inequality: _select_premises(entries, is_inequality) for is_inequality in (False, True)}
        for index in sign_indices:
            ends = [trees[0]] * (not index) + [trees[-1]] * (index + 2 == len(trees))
            span = statement.chain.get_step_span(index)
            yield Step(
                StepId(statement.index, index),
                statement.get_location(index),
                span and display.block.get_span(*span),
                statement.sides,
                signs,
                statement.chain.link,
                statement.role,
                chain_hints.union(self.hints.iterate_sign_hints(statement, display, index)),
                symbols,
                facts,
                premises[signs[index] in INEQUALITIES],
                proof_facts,
                mentioned,
                existential,
                signs[index] == "=" and any(_is_new_name(end, trees, is_valued) for end in ends),
            )


def _get_trees(statement: Statement) -> list[Node]:
    return [tree for tree in statement.trees if tree is not None]


def _is_superseded(fact: Fact, statement: Statement) -> bool:
    """Return whether `statement` gives the left side of `fact` a new value, and does not rewrite the old one."""
    left, value = statement.trees[0], statement.trees[1]
    if left is None or value is None or get_subject(left) != get_subject(fact.left):
        return False
    are_literals = value.op == fact.right.op == NodeKind.MATRIX and not value.free_names and not fact.right.free_names
    is_distant = fact.section_distance > 0 and not fact.is_cited
    is_stated = statement.role != Role.DERIVED or value.free_names != fact.right.free_names
    return are_literals or is_distant and is_stated or statement.is_introduction


def _has_value(symbols: SymbolTable, equated: set[Node], subject: Node) -> bool:
    """Return whether `subject` is among the `equated` names, or a general definition or a declaration covers it."""
    head = get_head(subject)
    if subject in equated or symbols.has_predicate(head, Predicate.SIGMOID) or any(map(is_slice, head.args)):
        return True
    key = symbols.get_key(subject)
    general = (
        each.subject
        for each in symbols.definitions
        if each.subject.op == NodeKind.APPLY or symbols.has_index(each.subject)
    )
    return any(
        symbols.get_key(each) == key and len(each.args) == len(subject.args) for each in general if each != subject
    )


def _is_new_name(side: Node | None, trees: Sequence[Node | None], is_valued: Callable[[Node], bool]) -> bool:
    """Return whether the first or last `side` of a chain gets its first value there."""
    if side is None or not is_definable(side) or is_valued(get_subject(side)):
        return False
    if side is trees[0]:  # log x = ... defines x only by other names
        others_names = (name for tree in trees[1:] if tree is not None for name in tree.free_names)
        return not is_call(side, "log") or get_subject(side) not in others_names
    others = (tree for tree in trees[:-1] if tree is not None)
    return side.op in (NodeKind.NAME, NodeKind.APPLY) and not any(get_head(side) in tree.subtrees for tree in others)


def _select_premises(entries: Sequence[FactEntry], is_inequality: bool) -> tuple[Node, ...]:
    """Return the nearest inequality on each set of names, and the stated constraints.

    A long inequality bears only on a step that `is_inequality`.
    """
    premises: dict[tuple[object, ...], Node] = {}
    for entry in entries:
        fact, formula = entry.fact, entry.fact.formula
        is_short = formula.ops <= _ARITHMETIC_OPS and formula.node_count < _MAX_SHORT_NODE_COUNT
        is_stated = fact.kind in (FactKind.DIRECTIVE, FactKind.PROSE, FactKind.CONDITION)
        is_assumed = fact.kind == FactKind.INLINE and entry.modality != Modality.ASSERTED
        if fact.sign in INEQUALITIES and formula.free_names and (is_short or is_inequality or is_stated):
            case = -entry.source.index if entry.modality == Modality.CONDITIONAL else entry.source.passage
            earlier = (key for key in premises if key[0] == formula.free_names and key[1] != case)
            if is_stated or not any(earlier):
                premises[formula.free_names, case, formula] = formula
        elif fact.sign == "=" and formula.free_names and not is_atom(fact.left) and (is_stated or is_assumed):
            premises[None, None, formula] = formula
    return tuple(dict.fromkeys(premises.values()))


def _iterate_unchecked_math(display: Display, has_steps: bool) -> Iterator[UncheckedMath]:
    """Yield each approximation in `display`, or else the display itself if it has no step."""
    block = display.block
    signs = [sign for statement in display.statements for sign in statement.chain.signs if sign.text == "\\approx"]
    for sign in signs:
        line, column = block.get_position(max(sign.start, 0))
        yield UncheckedMath(block.file, line, column, "approximation", "an approximation gets no verdict")
    if not signs and not has_steps:
        line, column, *_ = block.content.strip().get_span()
        message = block.error_message or "the display has no =, inequality sign or \\propto outside brackets"
        yield UncheckedMath(
            block.file, line, column, "malformed-display" if block.error_message else "no-step", message
        )
