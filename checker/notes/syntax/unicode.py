"""Unicode mathematics, such as ², ½ and 𝑥, as LaTeX tokens."""

import re
import unicodedata
from collections.abc import Sequence

from checker.notes.syntax.commands import ALIASES, LETTER_COMMANDS
from checker.notes.syntax.lexer import Token

_SCRIPT_MARKERS = {"<super>": "^", "<sub>": "_"}
_TYPEFACES = {"DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal", "FRAKTUR": "\\mathcal", "BOLD": "\\mathbf"}
_COMBINING_ACCENTS = {
    "\u0302": "\\hat", "\u0303": "\\tilde", "\u0304": "\\bar", "\u0305": "\\bar", "\u0307": "\\dot", "\u0308": "\\ddot",
    "\u20d7": "\\vec",
}  # fmt: skip
_SEQUENCES = {"°": ("^", "\\circ"), "″": ("'", "'"), "√": ("\\surd",)}
_GREEK_NAME = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")


def translate_character(token: Token, pending: list[Token], output: list[Token]) -> list[Token] | None:
    """Return the LaTeX tokens for the non-ASCII `token`, or None if it has none.

    A superscript or subscript takes those that follow it from `pending`. A combining accent takes its letter from
    `output`.
    """
    character = token.text
    tag = _get_decomposition_tag(character)
    plain = unicodedata.normalize("NFKD", character)
    texts: Sequence[str]
    if unicodedata.category(character) == "Cf":
        return []
    if character in _SEQUENCES:
        texts = _SEQUENCES[character]
    elif character in _COMBINING_ACCENTS and output:
        letter = output.pop()
        return [letter.with_text(_COMBINING_ACCENTS[character]), letter.extend_to(token)]
    elif tag in _SCRIPT_MARKERS:
        while pending and _get_decomposition_tag(pending[-1].text) == tag:
            plain += unicodedata.normalize("NFKD", pending[-1].text)
            token = token.extend_to(pending.pop())
        texts = (_SCRIPT_MARKERS[tag], "{", *plain, "}")
    elif tag == "<fraction>":
        numerator, _, denominator = plain.partition("\u2044")
        texts = ("\\frac", "{", *numerator, "}", "{", *denominator, "}")
    elif tag == "<font>":
        name = unicodedata.name(character)
        texts = (*[command for word, command in _TYPEFACES.items() if word in name][:1], plain)
    elif len(plain) == 2 and plain[1] in _COMBINING_ACCENTS:
        texts = (_COMBINING_ACCENTS[plain[1]], plain[0])
    elif command := _get_greek_command(character):
        texts = (command,)
    elif tag == "<wide>" and (plain.isascii() or plain in ALIASES):
        texts = plain
    else:
        return None
    return [token.with_text(text) for text in texts]


def _get_decomposition_tag(text: str) -> str:
    return unicodedata.decomposition(text).partition(" ")[0] if len(text) == 1 else ""


def _get_greek_command(character: str) -> str:
    match = _GREEK_NAME.fullmatch(unicodedata.name(character, "").replace("LAMDA", "LAMBDA"))
    command = "" if match is None else "\\" + (match[2].lower() if match[1] == "SMALL" else match[2].capitalize())
    return command if command in LETTER_COMMANDS else ""
