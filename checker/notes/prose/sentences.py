"""Prose as sentences in lower case, with `⟦k⟧` in place of the k-th inline formula."""

import re
from enum import Enum, auto
from typing import NamedTuple

from checker.notes.syntax.tree import Node

INLINE_MATH = re.compile(r"(?<!\\)\$((?:[^$\\]|\\.)+?)\$|\\\((.+?)\\\)", re.DOTALL)
MENTION = re.compile(r"⟦(\d+)⟧")
CITATION_MARK = "⟦cite⟧"
_CITATION = re.compile(r"\]\([^()\s]*\)|\\cite\w*(?:\[[^\[\]]*\])*\{[^{}]*\}")
_MARKUP = re.compile(r"\\(?:eqref|[cC]?ref|label|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|<br ?/?>|[*\[\]{}\"~`_]")
_SENTENCE_END = re.compile(
    r"(?<!i\.e)(?<!e\.g)(?<!w\.r\.t)(?<!i\.i\.d)(?<!s\.t)(?<!\beq)(?<!\bcf)(?<!resp)[.?!。](?: |$)"
)
_MAX_CONTEXT_LENGTH = 300


class Mention(NamedTuple):
    """An inline formula. `subjects` are the items of its first side, and `value` is its last side."""

    subjects: tuple[Node, ...] = ()
    value: Node | None = None
    dimensions: tuple[Node, ...] = ()  # if it is a size such as `n \times p`


class Modality(Enum):
    """How a sentence presents a part of itself."""

    ASSERTED = auto()
    ASSUMED = auto()  # "let", "suppose", "where": it holds from here on
    CONDITIONAL = auto()  # "if", "when", "for example": it holds in one case
    GOAL = auto()  # "show that": it is yet to be proved
    DENIED = auto()  # negated, counterfactual, or asked about


_MODALITY_CUES = re.compile(
    r"\b(?:(?P<DENIED>whether|unless|were|not (?:true|the case|assum\w+|requir\w+|imply|mean|follow|have|hold)|"
    r"(?:cannot|n't|never|without|no longer) (?:assum\w+|requir\w+|conclude|say|have)|might (?:think|expect|guess)|"
    r"either(?= (?:⟦|$))|tempt\w+|instead of|rather than)"
    r"|(?P<GOAL>(?:show|prove|verify|check|claim|demonstrate)(?: next| now| below)? that|(?:want|need|remains) to show)"
    r"|(?P<CONDITIONAL>^case (?:\d+|[iv]+|[a-d])|if|when(?:ever)?|in (?:the )?(?:special )?case"
    r"|for (?:example|instance)|e\.g|such as|at|setting)"
    r"|(?P<ASSUMED>let|assum\w+|suppos\w+|consider\w*|defin\w+|denot\w+|where|with|given|fix|take|for|such that|"
    r"subject to|since|because|here))\b"
)


def normalize_prose(text: str) -> str:
    """Return `text` without markup, in lower case, with `CITATION_MARK` for each link or citation."""
    return " ".join(_MARKUP.sub(" ", _CITATION.sub(f" {CITATION_MARK}", text)).lower().split())


def remove_citations(text: str) -> str:
    return text.replace(f" {CITATION_MARK}", "").replace(CITATION_MARK, "")


def split_sentences(text: str) -> list[str]:
    """Split `text` at each full stop. The last item is the unfinished sentence, which may be empty."""
    return _SENTENCE_END.split(text)


def get_last_sentence(text: str) -> str:
    return split_sentences(text.rstrip(" .:")[-4 * _MAX_CONTEXT_LENGTH :])[-1]


def get_first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text.lstrip(" ."), maxsplit=1)[0]


def get_modality(prefix: str) -> Modality:
    """Return the modality of what follows `prefix`, the start of its sentence."""
    cues = [Modality[match.lastgroup or ""] for match in _MODALITY_CUES.finditer(prefix[-_MAX_CONTEXT_LENGTH:])]
    # "with", "for" and "where" inside a condition, a goal or a denial do not end it.
    return next((cue for cue in reversed(cues) if cue != Modality.ASSUMED), cues[-1] if cues else Modality.ASSERTED)
