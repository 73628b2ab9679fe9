"""Splits LaTeX into parts that are each valid LaTeX, so that a browser can wrap a formula between them."""

import re
from collections.abc import Iterator
from itertools import pairwise

RELATIONS = frozenset(("=", "<", ">", r"\leq", r"\geq", r"\neq", r"\propto", r"\iff", r"\implies"))

_TOKEN = re.compile(
    r"\\(?:left|right)(?![a-z])\s*(?:\\[A-Za-z]+|\\?.)|\\boxed\{|\\[A-Za-z]+|\\.|[{}()\[\]]|(?<= )[-+=<>](?= )| "
)
_OPENS = re.compile(r"\\left(?![a-z])|\\begin$|\\boxed\{|[{(\[]")
_CLOSES = re.compile(r"\\right(?![a-z])|\\end$|[})\]]")
_BREAKS = RELATIONS | {"+", "-", r"\quad", r"\cdot", r"\exp", r"\;"}
_INVISIBLE = re.compile(
    r"\\(?:(?:begin|end)\{\w+\}|left|right|[bB]igg?[lr]|math[a-z]+|boldsymbol|frac|boxed|operatorname|text|,)|[{}^_ ]"
)
_TALL = re.compile(r"\\(?:sum|prod|int|frac|begin)")
_COMMAND = re.compile(r"\\[A-Za-z]+")
# A line is not broken at an operator until it holds this much LaTeX, since each part costs its own element.
_MIN_PART_LENGTH = 45
# About the width of a phone's screen. A wider part is also split between its factors and inside its brackets.
_MAX_GLYPH_COUNT = 30
_MAX_BRACKET_DEPTH = 8


def split_formula(latex: str, bracket_depth: int = _MAX_BRACKET_DEPTH) -> list[str]:
    """Split `latex` at its top-level operators, and split wide parts inside up to `bracket_depth` nested brackets."""
    offsets = [0]
    for offset, operator in find_top_level_operators(latex):
        if offset - offsets[-1] >= (_MIN_PART_LENGTH // 3 if operator in RELATIONS else _MIN_PART_LENGTH):
            offsets.append(offset)
    parts = ["{}" * bool(start) + latex[start:end] for start, end in pairwise([*offsets, len(latex)])]
    return [piece for part in parts for piece in _split_wide_part(part, bracket_depth)]


def find_top_level_operators(latex: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each relation and operator of `latex` that is outside all brackets."""
    for token, depth in _scan_tokens(latex):
        if depth == 0 and token[0] in _BREAKS and (token[0] != r"\;" or latex.startswith(r"\text", token.end())):
            yield token.start(), token[0]


def _scan_tokens(latex: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each token of `latex`, with the bracket depth after it."""
    depth = 0
    for token in _TOKEN.finditer(latex):
        depth += bool(_OPENS.match(token[0])) - bool(_CLOSES.match(token[0]))
        yield token, depth


def _count_glyphs(latex: str) -> int:
    return len(_COMMAND.sub("x", _INVISIBLE.sub(" ", latex)).replace(" ", ""))


def _split_wide_part(part: str, bracket_depth: int) -> list[str]:
    if not bracket_depth or _count_glyphs(part) <= _MAX_GLYPH_COUNT:
        return [part]
    pieces: list[str] = []
    for factor in _split_factors(part):
        first, *rest = _split_inside_brackets(factor, bracket_depth)
        if pieces and (_count_glyphs(pieces[-1] + first) <= _MAX_GLYPH_COUNT or _count_glyphs(pieces[-1]) < 4):
            pieces[-1] += first
        else:
            pieces.append("{}" * bool(pieces) + first)
        pieces += rest
    return pieces


def _split_factors(part: str) -> list[str]:
    """Split `part` at each top-level space that follows a closing bracket and precedes no argument or script."""
    offsets = [
        token.start()
        for token, depth in _scan_tokens(part)
        if depth == 0
        and token[0] == " "
        and re.fullmatch(r"[})\]|] [^{^_' ]", part[token.start() - 1 : token.end() + 1])
    ]
    return [part[start:end] for start, end in pairwise([0, *offsets, len(part)])]


def _split_inside_brackets(factor: str, bracket_depth: int) -> list[str]:
    r"""Split the widest top-level `\left ... \right` or `\boxed` group of `factor`, if `factor` is too wide."""
    if _count_glyphs(factor) <= _MAX_GLYPH_COUNT or r"\middle" in factor:
        return [factor]
    groups, opening = [], None
    for token, depth in _scan_tokens(factor):
        if opening is None and depth == 1 and token[0].startswith((r"\left", r"\boxed")) and _OPENS.match(token[0]):
            opening = token
        elif opening is not None and depth == 0:
            groups.append((opening, token))
            opening = None
    if not groups:
        return [factor]
    opening, closing = max(groups, key=lambda group: group[1].start() - group[0].end())
    pieces = split_formula(factor[opening.end() : closing.start()], bracket_depth - 1)
    if len(pieces) == 1:
        return [factor]
    before, after = factor[: opening.start()], factor[closing.end() :]
    if opening[0].startswith(r"\boxed"):
        pieces = [rf"\boxed{{{piece}}}" for piece in pieces]
    else:  # a stretchy bracket cannot span two elements
        size = r"\bigg" if _TALL.search(factor, opening.end(), closing.start()) else r"\Big"
        before += _format_fixed_bracket(opening[0].removeprefix(r"\left"), f"{size}l")
        after = _format_fixed_bracket(closing[0].removeprefix(r"\right"), f"{size}r") + after
    return [before + pieces[0], *pieces[1:-1], pieces[-1] + after]


def _format_fixed_bracket(delimiter: str, command: str) -> str:
    return "" if delimiter.strip() == "." else f"{command}{delimiter} "
