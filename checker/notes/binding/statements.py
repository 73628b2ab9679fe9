"""Chains with their positions in the document: the builder's mutable records, which never leave binding."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from checker.diagnostics import Location
from checker.notes.binding.distributions import find_signature, make_density
from checker.notes.binding.records import Side
from checker.notes.documents.blocks import Block, EnvironmentKind
from checker.notes.prose.records import Predicate, Role
from checker.notes.prose.sentences import Modality
from checker.notes.syntax.chains import Chain
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.expressions import TreeBuilder
from checker.notes.syntax.grammar import ParseNode, parse_side
from checker.notes.syntax.lexer import Token, format_tokens
from checker.notes.syntax.tree import Node, NodeKind, make_relation
from checker.notes.syntax.usage import SymbolUsage

GOAL_ENVIRONMENTS = (EnvironmentKind.THEOREM, EnvironmentKind.EXERCISE)
PROOF_ENVIRONMENTS = (EnvironmentKind.PROOF, EnvironmentKind.SOLUTION)


class ScopeKind(Enum):
    SECTION = auto()
    GOAL = auto()  # a theorem or an exercise, with its proofs
    EXAMPLE = auto()


@dataclass(eq=False)
class Scope:
    kind: ScopeKind
    parent: Scope | None
    section_index: int
    level: int = 0  # of a section's heading
    proof_ends: list[int] = field(default_factory=list)  # the statement count at the end of each proof

    def is_within(self, other: Scope) -> bool:
        scope: Scope | None = self
        while scope is not None and scope is not other:
            scope = scope.parent
        return scope is other


@dataclass(eq=False)
class Display:
    block: Block
    block_index: int
    lead: str  # the prose since the display before
    following_text: str = ""  # the prose up to the next display
    latex: str = ""
    skipped_lines: set[int] = field(default_factory=set)
    mark: str = ""  # the word of a comment: claim or premise
    cited_labels: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    statements: list[Statement] = field(default_factory=list)
    is_aside: bool = False  # it continues the sentence of the display before it
    is_case: bool = False  # its sentence confines it to a case, as in "if x > 0"
    case_start: int = 0  # the first passage whose conditions, as in "if x > 0", still apply
    aside_end: int = 0  # the last passage that continues its sentence, as in "where a = ..."


@dataclass(eq=False)
class Statement:
    """A chain in a display, in the prose, or in a comment."""

    index: int
    chain: Chain
    block: Block
    scope: Scope
    environment: EnvironmentKind | None
    passage: int  # the number of displays that start at or before it
    role: Role
    display: Display | None = None
    is_directive: bool = False
    directive_predicate: Predicate | None = None
    modality: Modality = Modality.ASSERTED  # of a chain in the prose
    is_leading: bool = False  # in the sentence that leads to the next display
    is_trailing: bool = False  # in a clause such as "where ..." after a display
    is_introduction: bool = False  # after "let" or "define"
    parse_trees: list[ParseNode | ParseError] = field(default_factory=list)
    sides: tuple[Side, ...] = ()

    @property
    def signs(self) -> tuple[str, ...]:
        return tuple("=" if sign.text == ":=" else sign.text for sign in self.chain.signs)

    @property
    def trees(self) -> list[Node | None]:
        return [side.tree for side in self.sides]

    @property
    def is_hypothesis(self) -> bool:
        return self.environment in GOAL_ENVIRONMENTS and self.role != Role.CLAIM

    def get_location(self, sign_index: int = 0) -> Location:
        tokens = self.chain.signs[sign_index:] or self.chain.sides[0]
        return Location(self.block.file, tokens[0].line)

    def iterate_relations(self) -> Iterator[Node]:
        trees = self.trees
        for left, sign, right in zip(trees, self.signs, trees[1:], strict=False):
            if left is not None and right is not None:
                yield make_relation(sign, left, right)

    def parse_sides(self) -> None:
        for tokens in self.chain.sides:
            try:
                if self.block.error_message:
                    raise ParseError(ErrorCode.MACRO_EXPANSION_LIMIT, self.block.error_message)
                self.parse_trees.append(parse_side(tokens))
            except ParseError as error:
                self.parse_trees.append(error)

    def build_sides(self, usage: SymbolUsage) -> None:
        pairs = zip(self.parse_trees, self.chain.sides, strict=True)
        self.sides = tuple(_build_side(tree, tokens, usage, self.display is not None) for tree, tokens in pairs)
        first = self.sides[0].tree
        if (
            first is not None
            and first.op == NodeKind.PROB
            and len(events := first.args[1].args) == 1
            and "\\sim" not in self.signs
        ):
            self.sides = tuple(
                side._replace(readings=tuple(_apply_law(each, events[0]) for each in side.readings))
                for side in self.sides
            )


def _apply_law(side: Node, event: Node) -> Node:
    """In `p(x) = N(m, s)`, the distribution stands for its density at x."""
    is_density = side.op == NodeKind.LAW and event.op == NodeKind.NAME and find_signature(side) is not None
    return make_density(event, side).with_span(side.span) if is_density else side


def _build_side(source: ParseNode | ParseError, tokens: list[Token], usage: SymbolUsage, is_checked: bool) -> Side:
    """Only a side that `is_checked` gets its alternative readings."""
    source_text, builder = format_tokens(tokens), TreeBuilder(usage)
    try:
        if isinstance(source, ParseError):
            raise source
        readings = [builder.build_tree(source)]
    except ParseError as error:
        unknown_macro = error.name if error.code == ErrorCode.UNKNOWN_MACRO else ""
        return Side((), source_text, error.code, error.message, unknown_macro)
    for ambiguity in sorted(builder.ambiguities) if is_checked else ():
        with suppress(ParseError):
            readings.append(TreeBuilder(usage, (ambiguity,)).build_tree(source))
    return Side(tuple(dict.fromkeys(readings)), source_text)
