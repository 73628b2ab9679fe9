"""The syntax of `check:` comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checker.notes.documents.blocks import Block
from checker.notes.prose.records import Predicate

SWITCHES = ("skip", "claim", "premise", "off", "on")
# The first word of each declaration, with `_` for `-`.
DECLARATION_WORDS = frozenset(Predicate) - {
    Predicate.SHAPE,
    Predicate.ENUMERATED,
    Predicate.DISTRIBUTED,
    Predicate.DEPENDENT,
    Predicate.UNPARSED,
    Predicate.DENSITY,
    Predicate.IDENTITY,
}
_INNER_DIRECTIVE = re.compile(r"(?<!\\)%(\s*check:.*)")
_COMMAND = re.compile(r"\\(?:text|math|operator)\w*\{[^{}]*\}|\\[a-zA-Z]+")
_WORD = re.compile(r"\b(and|or|for|all|is|are|the|with|where|not)\b")
_DIRECTIVE = re.compile(r"\s*check:\s*(\S*)(.*)", re.DOTALL)


class Directive(NamedTuple):
    word: str
    latex: str

    @property
    def predicate(self) -> Predicate | None:
        word = self.word.replace("-", "_")
        return Predicate(word) if word in DECLARATION_WORDS else None

    @property
    def has_words(self) -> bool:
        """Whether `latex` has English words outside any command, which would be read as a product of letters."""
        return bool(_WORD.search(_COMMAND.sub(" ", self.latex)))

    def format_error(self) -> str:
        words = ", ".join((*SWITCHES, "given", *sorted(word.replace("_", "-") for word in DECLARATION_WORDS)))
        return (
            f"cannot read the comment `check: {self.word} {self.latex}`; its first word is one of {words}, then LaTeX"
        )


def iterate_inner_comments(display: Block) -> Iterator[tuple[str, int]]:
    """Yield the text and the line of each `% check:` comment in `display`."""
    for line, row in zip(display.lines, display.text.split("\n"), strict=False) if "check:" in display.text else ():
        if match := _INNER_DIRECTIVE.search(row):
            yield match[1], line


def parse_directive(comment: str) -> Directive | None:
    """Return the directive in the text of a `comment`, or None if it is an ordinary comment."""
    match = _DIRECTIVE.fullmatch(comment)
    return Directive(match[1], match[2].replace("$", "").strip()) if match else None
