"""Builds the trees of a section, and reads its sentences with the trees of their inline formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from checker.notes.binding.nodes import INEQUALITIES
from checker.notes.binding.records import Side
from checker.notes.binding.sections import Section
from checker.notes.binding.statements import GOAL_ENVIRONMENTS, Statement
from checker.notes.binding.superscripts import find_iteration_counters, mark_iteration_indices
from checker.notes.prose import hints
from checker.notes.prose.declarations import Declaration, iterate_declarations
from checker.notes.prose.records import Predicate, Role
from checker.notes.prose.relations import ProseEquation, iterate_relations
from checker.notes.prose.sentences import (
    MENTION,
    Mention,
    Modality,
    get_modality,
    remove_citations,
    split_sentences,
)
from checker.notes.syntax.errors import ParseError
from checker.notes.syntax.tree import Node, NodeKind, get_list_items
from checker.notes.syntax.usage import SymbolUsage, get_letter_key

_SIZE_OPS = frozenset(("name", "number", "add", "mul", "neg"))


@dataclass
class SectionProse:
    usage: SymbolUsage = field(default_factory=SymbolUsage)
    declarations: list[tuple[Declaration, Statement]] = field(default_factory=list)
    equations: list[tuple[ProseEquation, Statement]] = field(default_factory=list)


def read_section(section: Section) -> SectionProse:
    """Set the sides of each statement of `section`, and return what its sentences state."""
    prose = SectionProse()
    for statement in section.statements:
        trees = (tree for tree in statement.parse_trees if not isinstance(tree, ParseError))
        prose.usage.record_sides(trees, statement.display is not None)
        if _shadows_constant(statement):
            prose.usage.shadowed_constants.add(statement.chain.sides[0][0].text)
    texts = [[token.text for token in side] for each in section.statements for side in each.chain.sides]
    if ["e"] in texts and not any(("e", "^") in pairwise(side) for side in texts):  # named, and never a base
        prose.usage.shadowed_constants.update(["e"] * any(map(_declares_euler_letter, section.statements)))
    for statement in section.statements:
        if statement.display is None or statement.block.is_inline:
            statement.build_sides(prose.usage)
    mentions = [_build_mention(statements) for statements in section.mentions]
    for sentence in _mark_sentences(section):
        for result in (*iterate_declarations(sentence, mentions), *iterate_relations(sentence, mentions)):
            statement = section.mentions[result.mention_index][0]
            if isinstance(result, Declaration):
                prose.declarations.append((result, statement))
            else:
                prose.equations.append((result, statement))
    has_changed = _record_declared_usage(section, prose)
    for statement in section.statements:
        if has_changed or not statement.sides:
            statement.build_sides(prose.usage)
    _mark_iterations(section)
    _mark_cases(section)
    _join_displays(section)
    return prose


def _mark_cases(section: Section) -> None:
    conditions = (each for each in section.statements if each.modality == Modality.CONDITIONAL and each.is_leading)
    passages = {
        each.passage
        for each in conditions
        if not each.is_hypothesis
        and any(
            relation.text in INEQUALITIES or not relation.args[1].free_names for relation in each.iterate_relations()
        )
    }
    for display in section.displays:
        display.is_case = display.case_start in passages and not display.block.is_inline


def _mark_iterations(section: Section) -> None:
    """Where superscripts count iterations, make that the usual reading of each side, and a power the other."""
    equations = (
        each
        for statement in section.statements
        for each in statement.iterate_relations()
        if each.text in ("=", "\\gets")
    )
    counters = find_iteration_counters(equations)
    for statement in section.statements if counters else ():
        marked = (
            ((*(mark_iteration_indices(tree, counters) for tree in side.readings), *side.readings[:1]), side)
            for side in statement.sides
        )
        statement.sides = tuple(side._replace(readings=tuple(dict.fromkeys(readings))) for readings, side in marked)


def _join_displays(section: Section) -> None:
    """A display that starts or ends with a sign takes the missing side from its neighbour."""
    chains = (
        each for each in section.statements if each.display and not each.block.is_inline and each.role != Role.CONDITION
    )
    for previous, statement in pairwise(chains):
        if previous.display is statement.display:
            continue
        is_open = bool(previous.signs) and not previous.chain.sides[-1]
        if statement.chain.is_continuation:
            statement.sides = (_remove_spans(previous.sides[-1 - is_open]), *statement.sides[1:])
        if is_open:
            previous.sides = (*previous.sides[:-1], _remove_spans(statement.sides[0]))


def _shadows_constant(statement: Statement) -> bool:
    """Return whether `statement` makes e or pi a variable, as `e = y - x` does and `e = 2.718` does not."""
    texts = [[token.text for token in side] for side in statement.chain.sides[:2]]
    if texts[0] not in (["e"], ["\\pi"]) or statement.signs[:1] in ((), ("\\approx",)):
        return False
    return not "".join(texts[1]).startswith(("2.71", "3.14"))


def _declares_euler_letter(statement: Statement) -> bool:
    """Return whether `statement` is an inline `e`, alone or as in `e \\in R^n`."""
    is_letter = [token.text for token in statement.chain.sides[0]] == ["e"]
    return is_letter and statement.display is None and statement.signs in ((), ("\\in",))


def _build_mention(statements: Sequence[Statement]) -> Mention:
    trees = statements[0].trees if statements else [None]
    first, last = trees[0], trees[-1]
    if first is None:
        return Mention()
    is_product = any(token.text == "\\times" for token in statements[0].chain.sides[-1])
    is_size = is_product and set(statements[0].signs) <= {"="} and last is not None and last.ops <= _SIZE_OPS
    if statements[0].signs[:1] in (("<",), ("\\leq",)) and first.op == NodeKind.NUMBER and trees[1] is not None:
        first = trees[1]  # 0 < p < 1
    return Mention(get_list_items(first), last, last.args if is_size and last is not None else ())


def _mark_sentences(section: Section) -> Iterator[str]:
    """Yield each sentence that mentions a formula, after setting the modality and the position of its statements."""
    for passage in section.passages:
        text = remove_citations(" ".join(passage.parts))
        sentences = split_sentences(text.strip(" .:"))
        for sentence_index, sentence in enumerate(sentences):
            remaining_count = len(sentences) - 1 - sentence_index
            is_leading = not remaining_count or remaining_count == 1 and hints.continues_case(sentences[-1])
            is_trailing = passage.follows_display and not sentence_index and hints.explains_display(text)
            for match in MENTION.finditer(sentence):
                prefix = sentence[max(match.start() - 300, 0) : match.start()]
                for statement in section.mentions[int(match[1])]:
                    statement.modality = get_modality(prefix)
                    statement.is_leading, statement.is_trailing = is_leading, is_trailing
                    statement.is_introduction = hints.introduces_symbol(prefix)
                    is_conclusion = statement.environment in GOAL_ENVIRONMENTS and hints.states_conclusion(prefix)
                    if statement.modality == Modality.GOAL or is_conclusion:
                        statement.role, statement.modality = Role.CLAIM, Modality.GOAL
            if "⟦" in sentence:
                yield sentence


def _record_declared_usage(section: Section, prose: SectionProse) -> bool:
    """Tell the parser which letters are declared functions or vectors. Return whether that is new to it."""
    usage = prose.usage
    sizes = len(usage.applied_letters), len(usage.bare_letters), len(usage.vector_letters)
    declared = [(each.symbol, each.predicate) for each, _ in prose.declarations if each.polarity]
    for statement in section.statements:
        if statement.directive_predicate is not None and (tree := statement.sides[0].tree) is not None:
            declared += [(symbol, statement.directive_predicate) for symbol in get_list_items(tree)]
    for symbol, predicate in declared:
        if symbol.op == NodeKind.NAME and predicate == Predicate.FUNCTION:
            usage.applied_letters.add(get_letter_key(symbol))
            usage.bare_letters.discard(get_letter_key(symbol))
        elif symbol.op == NodeKind.NAME and predicate == Predicate.VECTOR:
            usage.vector_letters.add(get_letter_key(symbol))
    return sizes != (len(usage.applied_letters), len(usage.bare_letters), len(usage.vector_letters))


def _remove_spans(side: Side) -> Side:
    """Return `side` for use in another block, where its spans would be wrong."""

    def copy_tree(node: Node) -> Node:
        return Node(node.op, tuple(map(copy_tree, node.args)), node.text)

    return side._replace(readings=tuple(map(copy_tree, side.readings)))
