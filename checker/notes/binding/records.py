"""The output of binding. Each record is immutable, picklable and hashable by content."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from checker.diagnostics import Diagnostic, Location
from checker.notes.binding.symbols import SymbolTable
from checker.notes.prose.records import Hint, Role
from checker.notes.records import Span, UncheckedMath
from checker.notes.syntax.tree import Node, make_relation


class StepId(NamedTuple):
    statement_index: int  # of the chain, increasing in reading order; chains in the prose count too
    sign_index: int  # of the relation sign in its chain


class FactKind(StrEnum):
    DISPLAY = auto()
    INLINE = auto()  # a relation in `$...$`
    PROSE = auto()  # stated in words, as in "x is orthogonal to y"
    CONDITION = auto()  # beside the step in its own display, as in "for x > 0"
    DIRECTIVE = auto()  # `check: given`


@dataclass(frozen=True)
class Fact:
    """A relation that the document has stated. `sign` is `=`, `\\propto` or an inequality sign."""

    left: Node
    sign: str
    right: Node
    kind: FactKind
    role: Role
    location: Location  # of the last sign that it rests on
    step_id: StepId  # of that sign
    first_sign_index: int = 0  # it rests on the signs of its chain from this one to `step_id.sign_index`
    is_definition: bool = False  # it introduces its left side
    is_local: bool = False  # it may hold only in the case that one sentence is about, as in "if n = 1"
    is_cited: bool = False  # the step refers to its label
    section_distance: int = 0  # the number of sections that have ended between it and the step

    @cached_property
    def formula(self) -> Node:
        return make_relation(self.sign, self.left, self.right)


class Side(NamedTuple):
    """One side of a chain. If it cannot be parsed, `readings` is empty and the other fields give the cause."""

    readings: tuple[Node, ...]  # the usual parse, and then one for each ambiguity that is resolved the other way
    source_text: str
    error_code: str = ""
    error_message: str = ""
    unknown_macro: str = ""

    @property
    def tree(self) -> Node | None:
        return self.readings[0] if self.readings else None


@dataclass(frozen=True)
class Step:
    """One checked relation sign, with everything that its verdict may depend on."""

    step_id: StepId
    location: Location  # of the sign
    span: Span | None
    sides: tuple[Side, ...]  # of the whole chain
    signs: tuple[str, ...]  # of the whole chain, with `:=` as `=`
    link: str  # as in `Chain.link`
    role: Role
    hints: frozenset[Hint]
    symbols: SymbolTable
    facts: tuple[Fact, ...]  # comments and cited facts first, then the nearest; none from the step's own chain
    premises: tuple[Node, ...]  # the conditions among `facts` and in the prose, for `lower_relation`
    proof_facts: tuple[Fact, ...] = ()  # for a CLAIM: the facts of its proof, the last first
    mentioned_names: frozenset[Node] = frozenset()  # in the prose next to the display
    existential_names: frozenset[Node] = frozenset()  # as in "for some xi"
    introduces_name: bool = False  # one side is a name or a function that has no value yet

    @property
    def sign(self) -> str:
        return self.signs[self.step_id.sign_index]

    @property
    def left(self) -> Side:
        return self.sides[self.step_id.sign_index]

    @property
    def right(self) -> Side:
        return self.sides[self.step_id.sign_index + 1]


@dataclass(frozen=True)
class BoundDisplay:
    block_index: int  # in `Document.blocks`; `Node.span` is a range of that block's text
    location: Location
    latex: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class BoundSection:
    displays: tuple[BoundDisplay, ...]
    problems: tuple[Diagnostic, ...]  # `check:` comments that cannot be read
    unchecked: tuple[UncheckedMath, ...] = ()  # relation signs that get no verdict, such as `\\approx`
