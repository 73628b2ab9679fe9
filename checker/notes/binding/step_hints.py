"""The hints of each step, from its markup, its structure and the prose around it."""

from collections.abc import Iterator

from checker.notes.binding.facts import get_subject
from checker.notes.binding.sections import Section
from checker.notes.binding.statements import Display, Scope, ScopeKind, Statement
from checker.notes.prose import hints
from checker.notes.prose.records import Hint, Role
from checker.notes.prose.sentences import MENTION, get_first_sentence, get_last_sentence
from checker.notes.syntax.annotations import AnnotationKind
from checker.notes.syntax.tree import Node, NodeKind

_MARKS = {"claim": Hint.MARKED_CLAIM, "premise": Hint.MARKED_PREMISE}
_REASON_KINDS = (AnnotationKind.REMARK, AnnotationKind.RELATION)
_MAX_MENTIONS = 40


class SectionHints:
    def __init__(self, section: Section) -> None:
        self.section = section
        self.first_passages: dict[tuple[Scope, Hint], int] = {}  # where the prose of a scope first gives a hint
        self.claims: dict[tuple[Scope, Node], set[Display | None]] = {}  # the displays that assert a left side
        self.goals: set[tuple[Scope, frozenset[Node | None]]] = set()
        self._display_hints: dict[Display, frozenset[Hint]] = {}
        for passage in section.passages:
            for hint in hints.iterate_section_hints(" ".join(passage.parts)):
                self.first_passages.setdefault((passage.scope, hint), passage.index)
        for claim in (statement for statement in section.statements if statement.role == Role.CLAIM):
            self.goals.add((claim.scope, frozenset((claim.trees[0], claim.trees[-1]))))
            if (left := claim.trees[0]) is not None and claim.display is not None:
                self.claims.setdefault((claim.scope, get_subject(left)), set()).add(claim.display)

    def get_chain_hints(self, statement: Statement, display: Display) -> frozenset[Hint]:
        if display not in self._display_hints:
            self._display_hints[display] = frozenset(self._iterate_display_hints(statement, display))
        left, scope = statement.trees[0], statement.scope
        is_claim = statement.role == Role.CLAIM
        flags = {
            Hint.MARKED_DEFINITION: any(sign.text == ":=" for sign in statement.chain.signs[:1]),
            Hint.LABELLED: statement.chain.label,
            Hint.RESTATES_GOAL: not is_claim and (scope, frozenset((left, statement.trees[-1]))) in self.goals,
            Hint.MULTIPLE_CASES: is_claim and left and len(self.claims.get((scope, get_subject(left)), ())) > 1,
            Hint.CONSTANTS_DROPPED: any(
                tree is not None and tree.op == NodeKind.ADD and tree.args[-1].text == "C" for tree in statement.trees
            ),
        }
        return self._display_hints[display].union(hint for hint, flag in flags.items() if flag)

    def _iterate_display_hints(self, statement: Statement, display: Display) -> Iterator[Hint]:
        yield from hints.iterate_display_hints(display.lead, display.following_text)
        yield from [Hint.IN_PROOF] * (statement.scope.kind == ScopeKind.GOAL) + [Hint.INLINE] * display.block.is_inline
        yield from [Hint.ASIDE] * display.is_aside
        yield from [_MARKS[display.mark]] if display.mark in _MARKS else []
        for hint in hints.SECTION_HINTS:
            passages = (self.first_passages.get((scope, hint)) for scope in (statement.scope, self.section.scope))
            if any(
                passage is not None and passage < statement.passage + display.block.is_inline for passage in passages
            ):
                yield hint
        if Hint.UNPARSED_PROSE in hints.iterate_section_hints(get_first_sentence(display.following_text)):
            yield Hint.UNPARSED_PROSE

    @staticmethod
    def iterate_sign_hints(statement: Statement, display: Display, sign_index: int) -> Iterator[Hint]:
        if statement.chain.signs[sign_index].line in display.skipped_lines:
            yield Hint.SKIPPED
        own, previous = (statement.chain.annotations.get(index, ()) for index in (sign_index, sign_index - 1))
        cancels = any(annotation.kind == AnnotationKind.CANCEL for annotation in (*previous, *own))
        if cancels or any(annotation.kind in _REASON_KINDS for annotation in own):
            yield Hint.ANNOTATED_ROW

    def find_mentioned_names(self, display: Display) -> frozenset[Node]:
        indices = (*MENTION.findall(display.lead)[-_MAX_MENTIONS:], *MENTION.findall(display.following_text)[:10])
        return self._collect_names(*map(int, indices))

    def find_existential_names(self, display: Display) -> frozenset[Node]:
        sentence = f"{get_last_sentence(display.lead)} {get_first_sentence(display.following_text)}"
        statements = (
            each for index in hints.find_existential_mentions(sentence) for each in self.section.mentions[index]
        )
        return frozenset(name for each in statements if (tree := each.trees[0]) for name in tree.free_names)

    def _collect_names(self, *mention_indices: int) -> frozenset[Node]:
        statements = (statement for index in mention_indices for statement in self.section.mentions[index])
        return frozenset(name for each in statements for tree in each.trees if tree for name in tree.free_names)
