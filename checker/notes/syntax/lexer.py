"""LaTeX source as tokens, each with its span in the source.

A `pending` list holds tokens in reverse order, so that the next token is removed in constant time.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"%[^\n]*|\\(?:begin|end)\s*\{[a-zA-Z*]+\}|\\[a-zA-Z@]+|\\.|#\d|\s+|.", re.DOTALL)


class Span(NamedTuple):
    """The characters `source[start:end]` of the text that was scanned."""

    start: int
    end: int


class Token(NamedTuple):
    """A command or a character. A token from a macro's body has the span of the macro's use, with its arguments."""

    text: str
    line: int
    start: int = -1  # negative if the token has no source
    end: int = -1

    @property
    def span(self) -> Span | None:
        return Span(self.start, self.end) if self.start >= 0 else None

    def with_text(self, text: str) -> Token:
        return Token(text, self.line, self.start, self.end)

    def extend_to(self, other: Token | None) -> Token:
        """Return this token with a span that also contains that of `other`."""
        if other is None or other.start < 0 or self.start < 0:
            return self
        return Token(self.text, self.line, min(self.start, other.start), max(self.end, other.end))


def merge_spans(spans: Iterable[Span | None]) -> Span | None:
    """Return the smallest span that contains all of `spans`, or None if none is known."""
    known_spans = [span for span in spans if span is not None]
    if len(known_spans) < 2:
        return known_spans[0] if known_spans else None
    starts, ends = zip(*known_spans, strict=True)
    return Span(min(starts), max(ends))


def get_span(tokens: Iterable[Token]) -> Span | None:
    return merge_spans(token.span for token in tokens)


def scan_tokens(source: str, lines: Sequence[int] = (), offset: int = 0) -> list[Token]:
    """Split `source` into commands and single characters. A run of white space is one " ", and comments are dropped.

    `lines` gives the line number of each line of `source`. `offset` is added to each span.
    """
    tokens, row = [], 0
    for text in _TOKEN.findall(source):
        if text[0] != "%":
            compact = " " if text.isspace() or text == "\\\n" else text if len(text) < 6 else "".join(text.split())
            line = lines[min(row, len(lines) - 1)] if lines else row + 1
            tokens.append(Token(compact, line, offset, offset + len(text)))
        row += text.count("\n")
        offset += len(text)
    return tokens


def format_tokens(tokens: Sequence[Token]) -> str:
    """Return LaTeX that scans to `tokens`."""
    parts = []
    for token, following in zip(tokens, (*tokens[1:], None), strict=False):
        needs_space = following is not None and following.text[0].isalpha() and token.text[1:].isalpha()
        parts.append(token.text + " " * (needs_space and token.text[0] == "\\"))
    return re.sub(" +", " ", "".join(parts)).strip()


def pop_argument(pending: list[Token], opening: str = "{", closing: str = "}") -> list[Token]:
    """Remove one argument from `pending`: a group, which is returned without its brackets, or else a single token."""
    return pop_spanned_argument(pending, opening, closing)[0]


def pop_spanned_argument(
    pending: list[Token], opening: str = "{", closing: str = "}"
) -> tuple[list[Token], Token | None]:
    """Like `pop_argument`, and also return the last token that was removed, such as the closing brace."""
    if not is_next(pending, opening):
        return ([pending[-1]], pending.pop()) if pending else ([], None)
    token = pending.pop()
    argument, depth = [], 1
    while pending:
        token = pending.pop()
        depth += (token.text == opening) - (token.text == closing)
        if not depth:
            break
        argument.append(token)
    return argument, token


def is_next(pending: list[Token], text: str) -> bool:
    """Remove leading white space from `pending`, and return whether the next token is `text`."""
    while pending and pending[-1].text == " ":
        pending.pop()
    return bool(pending) and pending[-1].text == text


def skip_token(pending: list[Token], text: str) -> bool:
    """Remove the next token of `pending` if it is `text`, and return whether it was."""
    return is_next(pending, text) and bool(pending.pop())
