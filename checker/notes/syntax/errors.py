"""Why a formula cannot be read."""

from enum import StrEnum

from checker.notes.syntax.lexer import Span


class ErrorCode(StrEnum):
    """The values are stable: reports show them."""

    UNKNOWN_MACRO = "unknown-macro"
    UNKNOWN_CHARACTER = "unknown-character"
    MACRO_EXPANSION_LIMIT = "macro-expansion-limit"
    SIZE_LIMIT = "size-limit"
    EMPTY_SIDE = "empty-side"
    UNBALANCED_BRACKET = "unbalanced-bracket"
    UNEXPECTED_TOKEN = "unexpected-token"
    MISSING_OPERAND = "missing-operand"
    MALFORMED_MATRIX = "malformed-matrix"
    UNCLEAR_SHAPE = "unclear-shape"
    UNSUPPORTED_NOTATION = "unsupported-notation"


class ParseError(Exception):
    """A formula that cannot be read. `span` marks the cause, and `name` is the unknown macro or character."""

    def __init__(self, code: ErrorCode, message: str, span: Span | None = None, name: str = "") -> None:
        super().__init__(code, message, span, name)
        self.code, self.message, self.span, self.name = code, message, span, name

    def __str__(self) -> str:
        return self.message
