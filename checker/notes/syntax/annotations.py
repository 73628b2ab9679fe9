"""What an author attaches to a formula without making it a part of its value."""

from dataclasses import dataclass
from enum import StrEnum, auto

from checker.notes.syntax.lexer import Span, Token


class AnnotationKind(StrEnum):
    BRACE = auto()  # under or over a brace, as in \underbrace{...}_{=0}
    CANCEL = auto()  # \cancel{...}, or the value of \cancelto
    RELATION = auto()  # over or under a relation sign, as in \overset{(a)}{=}
    REMARK = auto()  # the words of a row, as in \text{by independence}
    TAG = auto()
    LABEL = auto()
    REFERENCE = auto()  # the label in \eqref or \ref


@dataclass(frozen=True)
class Annotation:
    """`tokens` are not normalized, but for a REMARK. `read_chains(tokens)` parses them as mathematics."""

    kind: AnnotationKind
    tokens: tuple[Token, ...]
    span: Span | None  # of the whole command
    target: Span | None = None  # of the expression in the brace, the cancelled expression, or the relation sign
