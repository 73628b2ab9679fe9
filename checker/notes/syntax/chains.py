"""The tokens of a display as chains: sides with relation signs between them, across rows."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from checker.notes.syntax.annotations import Annotation, AnnotationKind
from checker.notes.syntax.commands import (
    CHECKED_RELATIONS,
    INFIX_OPERATORS,
    LOGICAL_CONNECTIVES,
    RELATIONS,
    ROW_BREAK,
    SCRIPT_MARKERS,
    SIGNS,
    get_first_word,
    get_word,
    is_closer,
    is_connective,
    is_number,
    is_opener,
    is_text,
    split_words,
)
from checker.notes.syntax.lexer import Span, Token, get_span
from checker.notes.syntax.names import is_function_word
from checker.notes.syntax.normalization import normalize_tokens


class Link(StrEnum):
    """How a chain is joined to the one before it."""

    FIRST = ""
    ROW = "row"
    AND = "and"
    OR = "or"
    IF = "if"  # a side condition, such as `\forall i` or `\text{for } x > 0`
    WHERE = "where"
    IMPLIES = "implies"


_OPERATORS = SIGNS | INFIX_OPERATORS
_GAPS = ("&", "\\quad")
_LAYOUT = (*_GAPS, ROW_BREAK)
_SYMBOL_LINKS = {text: Link.IMPLIES if "arrow" in text else Link.IF for text in LOGICAL_CONNECTIVES}
_WORD_LINKS = {
    **dict.fromkeys(split_words("if for when whenever given s.t. s.t such subject at as iff provided unless"), Link.IF),
    **dict.fromkeys(split_words("where with since because using by from recall note assuming"), Link.WHERE),
    **dict.fromkeys(("so", "then", "thus", "hence", "i.e.", "therefore", "implies"), Link.IMPLIES),
    "or": Link.OR,
}


@dataclass
class Chain:
    """`signs[i]` stands between `sides[i]` and `sides[i + 1]`. A chain without signs is a lone expression."""

    link: Link = Link.FIRST
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    label: list[Token] = field(default_factory=list)  # as in "H_0: ..."
    # By the index of the last sign that starts at or before the annotation. The left side's belong to sign 0.
    annotations: dict[int, list[Annotation]] = field(default_factory=dict)

    @property
    def is_continuation(self) -> bool:
        """Whether the chain starts with a sign, so that its left side is the last side of the previous display."""
        return bool(self.signs) and not self.sides[0]

    def get_side_span(self, side_index: int) -> Span | None:
        return get_span(self.sides[side_index])

    def get_step_span(self, sign_index: int) -> Span | None:
        return get_span([*self.sides[sign_index], self.signs[sign_index], *self.sides[sign_index + 1]])

    def get_unchecked_signs(self) -> list[Token]:
        """Return the signs that make no step, such as `\\approx` and `\\in`."""
        return [sign for sign in self.signs if sign.text not in CHECKED_RELATIONS]


def read_chains(tokens: Sequence[Token]) -> list[Chain]:
    """Normalize the scanned `tokens` of a display, and return its chains with their annotations."""
    annotations: list[Annotation] = []
    return split_chains(normalize_tokens(tokens, annotations), annotations)


def split_chains(tokens: Sequence[Token], annotations: Sequence[Annotation] = ()) -> list[Chain]:
    """Split the normalized `tokens` into chains, and attach `annotations` and the words of the rows to their signs."""
    splitter = _ChainSplitter(_mark_top_level(_remove_layout_wrappers(tokens)))
    chains = splitter.split_tokens()
    signs = sorted(
        ((sign.start, index, chain) for chain in chains for index, sign in enumerate(chain.signs)),
        key=lambda entry: entry[0],
    )
    # An annotation in a first side comes before its sign.
    starts = [start if index or not chain.sides[0] else chain.sides[0][0].start for start, index, chain in signs]
    for annotation in (*annotations, *splitter.remarks) if signs else ():
        _, index, chain = signs[max(bisect_right(starts, annotation.span.start if annotation.span else 0) - 1, 0)]
        chain.annotations.setdefault(index, []).append(annotation)
    return chains


class _MarkedToken(NamedTuple):
    token: Token
    text: str  # the token's text if it stands outside all brackets, else ""


class _Segment(NamedTuple):
    """The tokens up to the next relation sign, comma, gap, row break or connective."""

    tokens: list[Token]
    end: int
    is_left_side: bool  # a relation sign ends it


def _remove_layout_wrappers(tokens: Sequence[Token]) -> list[Token]:
    """Remove each array or table of cases that is no operand, and only aligns a system of relations."""
    closers = _match_brackets(tokens)
    texts = [*(token.text for token in tokens), ROW_BREAK]  # the last also serves as texts[-1]
    boundaries = {*_LAYOUT[1:], *LOGICAL_CONNECTIVES, ",", "."}
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        end = closers.get(index, index)
        is_alone = texts[index].startswith("\\begin") and {texts[index - 1], texts[end + 1]} <= boundaries
        if is_alone and _is_system(tokens[index + 1 : end], texts[index] == "\\begin{cases}"):
            result += tokens[index + 1 : end]
        else:
            result += tokens[index : end + 1]
        index = end + 1
    return result


def _is_system(tokens: Sequence[Token], is_cases: bool) -> bool:
    """Return whether the rows `tokens` are relations. In a table of cases, a later column holds conditions."""
    texts = [marked.text for marked in _mark_top_level(tokens)]
    sign_index = next((index for index, text in enumerate(texts) if text in RELATIONS), None)
    return sign_index is not None and not (is_cases and "&" in texts[1 : max(sign_index - 1, 1)])


def _match_brackets(tokens: Sequence[Token]) -> dict[int, int]:
    """Map the index of each matched opener to that of its closer.

    No bracket but an environment extends over an aligned relation sign, so that an unclosed one affects one side.
    """
    closers: dict[int, int] = {}
    levels: list[list[int]] = [[]]  # the open brackets within each open environment
    environment_starts: list[int] = []
    texts = ["", *(token.text for token in tokens), ""]
    for index, token in enumerate(tokens):
        text = token.text
        if text.startswith("\\begin{"):
            environment_starts.append(index)
            levels.append([])
        elif text.startswith("\\end{"):
            if environment_starts:
                closers[environment_starts.pop()] = index
                levels.pop()
        elif is_opener(text):
            levels[-1].append(index)
        elif is_closer(text):
            if levels[-1]:
                closers[levels[-1].pop()] = index
        elif text in RELATIONS and (texts[index] in ("&", ROW_BREAK) or texts[index + 2] == "&"):
            levels[-1].clear()
    return closers


def _mark_top_level(tokens: Sequence[Token]) -> list[_MarkedToken]:
    """Mark the tokens outside all brackets. Within brackets, drop the layout that is not that of a matrix."""
    closers = _match_brackets(tokens)
    marked_tokens = []
    bracket_end = environment_end = -1
    for index, token in enumerate(tokens):
        bracket_end = max(bracket_end, closers.get(index, -1))
        if token.text.startswith("\\begin{"):
            environment_end = max(environment_end, closers.get(index, -1))
        if index > bracket_end:
            marked_tokens.append(_MarkedToken(token, token.text))
        elif token.text not in _LAYOUT or index < environment_end:
            marked_tokens.append(_MarkedToken(token, ""))
    return marked_tokens


class _ChainSplitter:
    def __init__(self, tokens: Sequence[_MarkedToken]) -> None:
        self.tokens = tokens
        self.index = 0
        self.chains = [Chain()]
        self.remarks: list[Annotation] = []
        self.row_chains: list[Chain] = []  # those with a sign in the current row, by column
        self.previous_row_chains: list[Chain] = []
        self.is_row_start = True  # the current row has only had layout so far

    def get_text(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ROW_BREAK

    def skip_layout(self, index: int, layout: Sequence[str] = _LAYOUT) -> int:
        while index < len(self.tokens) and self.tokens[index].text in layout:
            index += 1
        return index

    def split_tokens(self) -> list[Chain]:
        while self.index < len(self.tokens):
            token, text = self.tokens[self.index]
            self.index += 1
            if (link := self.read_token(token, text)) is not None:
                self.start_chain(link)
            if text == ROW_BREAK and self.row_chains:
                self.previous_row_chains, self.row_chains = self.row_chains, []
            self.is_row_start = text == ROW_BREAK or self.is_row_start and text in _GAPS
        return [chain for chain in self.chains if chain.signs or chain.sides[0]]

    def start_chain(self, link: Link) -> None:
        chain = self.chains[-1]
        link = chain.link if link == Link.AND and chain.link in (Link.IF, Link.WHERE) else link
        if chain.signs or chain.sides[0]:
            self.chains.append(Chain(link))
        elif link != Link.AND and (link != Link.ROW or chain.link == Link.AND):
            chain.link = link

    def read_token(self, token: Token, text: str) -> Link | None:
        """Add `token` to the current chain, or return the link of the chain that it starts."""
        chain = self.chains[-1]
        side = chain.sides[-1]
        if side and side[-1].text in SCRIPT_MARKERS and text not in _LAYOUT:
            side.append(token)
        elif text in RELATIONS:
            self.add_sign(token)
        elif text in _LAYOUT:
            return self.read_layout(text)
        elif text in (";", ".") or text == "?" and side or text == "," and not self.is_list_comma():
            return Link.AND if side or not chain.signs else None
        elif text == ":" and not chain.signs:
            chain.label, chain.sides = side, [[]]
        elif text in _SYMBOL_LINKS or text == ":":
            return _SYMBOL_LINKS.get(text, Link.AND)
        elif is_text(text) and not self.is_text_operand(text):
            self.remarks.append(Annotation(AnnotationKind.REMARK, (token,), token.span))
            return _WORD_LINKS.get(get_first_word(text), Link.AND) if side or not chain.signs else None
        elif not (self.is_row_start and text in SIGNS and side and side[-1].text == text):  # repeated after a break
            side.append(token)
        return None

    def add_sign(self, sign: Token) -> None:
        chain = self.chains[-1]
        side_texts = [token.text for token in chain.sides[-1][:2]]
        if chain.signs and not side_texts and self.is_row_start:  # repeated after a row break
            chain.signs[-1] = sign if sign.text != "=" or chain.signs[-1].text == "=" else chain.signs[-1]
            return
        if chain.signs and side_texts == ["\\ldots"] and (sign.text in ("=", chain.signs[-1].text)):
            chain.sides[-1] = []  # omitted steps
            return
        is_new_column = self.get_text(self.index - 2) == self.get_text(self.index - 3) == "&"
        has_own_left_side = not chain.signs and (bool(side_texts) or chain.link == Link.IMPLIES)
        if not has_own_left_side and (self.is_row_start or is_new_column or not chain.signs):
            chain = self.resume_chain()
        if chain.link == Link.IMPLIES and not chain.signs:
            self.row_chains = [chain]
        elif not any(chain is other for other in self.row_chains[-2:]) and (
            chain.link != Link.IF and (chain.link != Link.WHERE or not self.row_chains)
        ):
            self.row_chains.append(chain)
        chain.signs.append(sign)
        chain.sides.append([])

    def resume_chain(self) -> Chain:
        """A sign without a left side continues the chain above it, and not a remark or another column of that row."""
        chains = self.chains
        if not chains[-1].signs and len(chains) > 1:
            chains.pop()
        if len(self.row_chains) < len(self.previous_row_chains):
            above = self.previous_row_chains[len(self.row_chains)]
            chains.append(chains.pop(next(i for i in reversed(range(len(chains))) if chains[i] is above)))
        return chains[-1]

    def is_text_operand(self, text: str) -> bool:
        """Return whether the words just read name a quantity, as in `\\text{total error} = a + b`."""
        chain = self.chains[-1]
        side = chain.sides[-1]
        following = self.get_text(self.skip_layout(self.index, _GAPS))
        if side and side[-1].text in _OPERATORS or not side and chain.signs:
            return not is_connective(text) or following == ROW_BREAK
        if is_connective(text):
            return False
        is_attached = self.get_text(self.index) in ("+", "\\cdot", "\\times", "/", *SCRIPT_MARKERS)
        return is_attached or not side and following in RELATIONS and self.get_text(self.index - 2) not in _GAPS[1:]

    def find_segment(self) -> _Segment:
        tokens: list[Token] = []
        for index in range(self.index, len(self.tokens)):
            token, text = self.tokens[index]
            if text in RELATIONS:
                return _Segment(tokens, index, True)
            is_stop = text == ROW_BREAK or text in ("\\quad", ",") and bool(tokens)
            if is_stop or text in _SYMBOL_LINKS or is_text(text):
                return _Segment(tokens, index, False)
            if text not in _GAPS:
                tokens.append(token)
        return _Segment(tokens, len(self.tokens), False)

    def read_layout(self, text: str) -> Link | None:
        """A row break or a gap starts a chain only between a complete side and another left side."""
        chain = self.chains[-1]
        side = chain.sides[-1]
        is_new_row = text == ROW_BREAK
        is_indented = self.get_text(self.index) in _GAPS
        self.index = self.skip_layout(self.index, _GAPS)
        if is_new_row and self.skip_ellipsis_row():
            return None
        if not side:
            return Link.ROW if is_new_row and not chain.signs else None
        if side[-1].text in _OPERATORS and (len(side) < 2 or side[-2].text not in SCRIPT_MARKERS):
            return None
        if not chain.signs and not is_new_row:
            return None
        segment = self.find_segment()
        if not segment.tokens:
            is_named_row = is_text(self.get_text(segment.end)) and not is_connective(self.get_text(segment.end))
            return Link.ROW if is_new_row and is_named_row and chain.signs else None
        first, last = segment.tokens[0].text, segment.tokens[-1].text
        if first in _OPERATORS and (first != "-" or not segment.is_left_side or is_indented or not is_new_row):
            return None
        if segment.is_left_side:
            return Link.ROW if is_new_row else Link.AND
        if is_new_row:  # a left side may stand alone in the first column, above its signs
            sign_index = self.skip_layout(segment.end)
            is_above_sign = self.get_text(sign_index) in RELATIONS and self.get_text(sign_index - 1) == "&"
            return Link.ROW if chain.signs and not is_indented and is_above_sign else None
        if self.is_row_start:
            return None
        texts = [token.text for token in segment.tokens]
        if (first, last) == ("(", ")") and not RELATIONS.isdisjoint(texts) and "|" not in texts:
            return Link.IF
        if _is_remark(texts):
            self.remarks.append(Annotation(AnnotationKind.REMARK, tuple(segment.tokens), get_span(segment.tokens)))
            self.index = segment.end
            return Link.AND
        # A list, as in `\quad i, j \in S`
        return Link.AND if self.get_text(segment.end) == "," and len(texts) <= 3 and first != "(" else None

    def skip_ellipsis_row(self) -> bool:
        """Skip the next row if it has only dots, unless it continues a sum or a product."""
        end = self.skip_layout(self.index, (*_GAPS, "\\ldots"))
        is_ellipsis_row = end > self.index and self.get_text(end) == ROW_BREAK
        if not is_ellipsis_row or self.get_text(self.skip_layout(end)) in _OPERATORS:
            return False
        side = self.chains[-1].sides[-1]
        if side and side[-1].text in _OPERATORS:
            return False
        self.index = end
        return True

    def is_list_comma(self) -> bool:
        """Return whether the comma just read lies within a side, as in `i = 1, ..., n` and `a, b > 0`."""
        chain = self.chains[-1]
        if not chain.sides[-1] or self.get_text(self.index) in _GAPS:
            return False
        segment = self.find_segment()
        return bool(segment.tokens) and not (chain.signs and segment.is_left_side)


def _is_remark(texts: Sequence[str]) -> bool:
    """Return whether `texts`, which follow a gap, are words or an equation number, and not a further factor."""
    is_bracketed = texts[0] in ("(", "[") and texts[-1] in (")", "]") and len(texts) > 2
    content = texts[1:-1] if is_bracketed else texts
    word = get_word(content[0])
    if is_text(content[0]) or len(word) > 1 and not is_function_word(word):
        return is_bracketed or _OPERATORS.isdisjoint(content) and "(" not in content
    return is_bracketed and (len(content) == 1 and is_number(content[0]) or set(content) <= {"*", "\\dagger"})
