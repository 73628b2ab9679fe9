"""The output of every reader: a flat sequence of blocks in reading order."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from checker.diagnostics import Diagnostic
from checker.notes.documents.source import MappedText
from checker.notes.records import Span, UncheckedMath


class BlockKind(StrEnum):
    PROSE = auto()  # inline mathematics is `$...$`, and a reference to an equation is `\eqref{label}`
    DISPLAY = auto()  # LaTeX without its delimiters; labels are `\label{label}`
    HEADING = auto()
    COMMENT = auto()
    BEGIN = auto()  # of an environment; each has a matching END, and they nest
    END = auto()


class EnvironmentKind(StrEnum):
    THEOREM = auto()  # also a lemma, proposition, corollary or claim
    DEFINITION = auto()
    EXAMPLE = auto()
    EXERCISE = auto()
    PROOF = auto()
    SOLUTION = auto()


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    content: MappedText  # with macros expanded
    level: int = 0  # of a heading; a smaller level encloses a larger one
    environment: EnvironmentKind | None = None  # of BEGIN and END
    is_inline: bool = False  # a display that is a derivation in `$...$`
    error_message: str = ""  # why the macros of a display could not be expanded
    default_macros: tuple[str, ...] = ()  # undefined macros that got a default meaning, as in "\E as \mathbb{E}"

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def file(self) -> str:
        return self.content.file.path

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """The file's line number for each line of `text`."""
        offsets = (0, *(match.end() for match in re.finditer("\n", self.text)))
        return tuple(self.get_position(offset)[0] for offset in offsets)

    def get_attributes(self) -> tuple[object, ...]:
        """Return the value of each field but `content`."""
        return tuple(getattr(self, name) for name in self.__match_args__ if name != "content")

    def get_span(self, start: int = 0, end: int | None = None) -> Span:
        """Return the span of `text[start:end]` in the file. Text from a macro's body has the span of the call."""
        return self.content.get_span(start, end)

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of `text[offset]` in the file."""
        return self.get_span(offset, offset + 1)[:2]


def create_block(kind: BlockKind, text: str, file: str, line: int = 1) -> Block:
    """Return a block of literal `text` that starts at column 1 of `line`."""
    return Block(kind, MappedText.from_string(text, file, line))


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    problems: list[Diagnostic] = field(default_factory=list)  # includes and configuration files that could not be read
    unchecked: list[UncheckedMath] = field(default_factory=list)
