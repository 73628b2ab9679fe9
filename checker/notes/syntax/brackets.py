"""Passes over normalized tokens that decide which symbols are brackets, and which brackets match."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from checker.notes.syntax.commands import (
    ACCENTS,
    BINARY_COMMANDS,
    INFIX_OPERATORS,
    POSTFIX_OPERATORS,
    RELATIONS,
    ROW_BREAK,
    SCRIPT_MARKERS,
    SIGNS,
    is_closer,
    is_name,
    is_number,
    is_opener,
    is_operand_end,
)
from checker.notes.syntax.lexer import Token

EVALUATION_BAR = "\\evaluated"
DOUBLE_BAR_SEPARATOR = "\\parallel"

_OPERATORS = SIGNS | INFIX_OPERATORS | RELATIONS
_LAYOUT = frozenset(("&", ROW_BREAK, "\\quad"))
_TAKES_ARGUMENT = SCRIPT_MARKERS | ACCENTS | BINARY_COMMANDS | {"\\sqrt"}
_MAX_MACRO_ARGUMENTS = 9
_PLAIN_BARS = {"\\lvert": "|", "\\rvert": "|", "\\lVert": "\\|", "\\rVert": "\\|"}
_BAR_OPENERS = {"\\rvert": "\\lvert", "\\rVert": "\\lVert"}
_BAR_ROLES = {"|": ("\\lvert", "\\rvert", "\\mid"), "\\|": ("\\lVert", "\\rVert", DOUBLE_BAR_SEPARATOR)}


def demote_unmatched_bars(tokens: list[Token]) -> None:
    """Replace each `\\lvert` or `\\rvert` without a partner, as in `p(x \\lvert y)`, by a plain bar."""
    open_indices: list[int] = []

    def demote_bar(index: int) -> None:
        tokens[index] = tokens[index].with_text(_PLAIN_BARS.get(tokens[index].text, tokens[index].text))

    for index, token in enumerate(tokens):
        if is_opener(token.text):
            open_indices.append(index)
        elif token.text in _BAR_OPENERS:
            if open_indices and tokens[open_indices[-1]].text == _BAR_OPENERS[token.text]:
                open_indices.pop()
            else:
                demote_bar(index)
        elif is_closer(token.text):
            while open_indices and tokens[open_indices[-1]].text in _PLAIN_BARS:
                demote_bar(open_indices.pop())
            del open_indices[-1:]
    for index in open_indices:
        demote_bar(index)


def mark_angle_brackets(tokens: list[Token]) -> None:
    """Replace `<` and `>` by angle brackets where one of them lacks an operand as a relation, as in `= <x, y>`."""
    starts: list[int | None] = [None]  # for each open bracket, the index of a `<` that no relation has followed
    for index, token in enumerate(tokens):
        if is_opener(token.text):
            starts.append(None)
        elif is_closer(token.text) and len(starts) > 1:
            starts.pop()
        elif token.text == ">" and (start := starts[-1]) is not None:
            previous = tokens[start - 1].text if start else "("
            following = tokens[index + 1].text if index + 1 < len(tokens) else ")"
            lacks_left = previous in _OPERATORS and tokens[start - 2].text not in SCRIPT_MARKERS or is_opener(previous)
            has_comma = any(inner.text == "," for inner in tokens[start:index])
            lacks_right = following in INFIX_OPERATORS or following == "+" and has_comma
            if (
                lacks_left
                or lacks_right
                or following in RELATIONS
                or following in SCRIPT_MARKERS
                or is_closer(following)
            ):
                tokens[start], tokens[index] = tokens[start].with_text("\\langle"), token.with_text("\\rangle")
            starts[-1] = None
        elif token.text in RELATIONS or token.text in _LAYOUT:
            starts[-1] = index if token.text == "<" else None


def separate_row_vector(tokens: list[Token], start: int, gap_indices: Container[int]) -> None:
    """If `tokens[start:]` open a row vector whose entries only spaces separate, as in `[a \\; b`, insert commas."""
    if start >= len(tokens) or tokens[start].text != "[" or start and is_name(tokens[start - 1].text):
        return
    entries: list[list[Token]] = [[]]
    depth = operand_count = 0
    for index in range(start + 1, len(tokens)):
        text = tokens[index].text
        if not depth and entries[-1] and (index in gap_indices or "\\ldots" in (text, entries[-1][-1].text)):
            entries.append([])
            operand_count = 0
        if not depth and tokens[index - 1].text not in SCRIPT_MARKERS:
            is_operand = is_name(text) or is_number(text) or text == "\\ldots"
            operand_count += is_operand
            is_mark = text in SCRIPT_MARKERS or text in ACCENTS or text in ("{", "'", "\\quad")
            if operand_count > 1 or not (is_operand or is_mark or text == "-" and not entries[-1]):
                return
        depth += (text == "{") - (text == "}")
        entries[-1] += [tokens[index]] * (text != "\\quad")
    if any(index in gap_indices for index in range(start + 2, len(tokens))):
        tokens[start + 1 :] = [token for entry in filter(None, entries) for token in (entry[0].with_text(","), *entry)][
            1:
        ]


@dataclass
class _BraceGroup:
    start: int
    remaining_arguments: int  # how many arguments of a command start here or follow; 0 if the group is no argument
    bracket_depth: int = 0
    has_relation: bool = False


def remove_redundant_braces(tokens: Sequence[Token], is_unknown_macro: Callable[[str], bool]) -> list[Token]:
    """Remove the braces that cannot delimit an operand, as in `={}`, `{=}`, `a {+ b}` and `{\\sum}_i`."""
    output: list[Token] = []
    removed_indices: set[int] = set()
    groups: list[_BraceGroup] = []
    remaining_arguments = 0
    for index, token in enumerate(tokens):
        text = token.text
        output.append(token)
        if text == "{":
            groups.append(_BraceGroup(len(output) - 1, remaining_arguments))
        remaining_arguments = 2 if text in BINARY_COMMANDS else int(text in _TAKES_ARGUMENT)
        if not remaining_arguments and is_unknown_macro(text):  # a sign in its arguments must not split the chain
            remaining_arguments = _MAX_MACRO_ARGUMENTS
        if not groups or text == "{":
            continue
        group = groups[-1]
        if text != "}":
            if text not in _PLAIN_BARS:  # `\lvert` may be a conditioning bar, which nothing closes
                group.bracket_depth += is_opener(text) - is_closer(text)
            group.has_relation |= text in RELATIONS and not group.bracket_depth
            continue
        groups.pop()
        length = len(output) - group.start - 2
        previous = output[group.start - 1].text if group.start else ""
        following = tokens[index + 1].text if index + 1 < len(tokens) else ""
        has_script = following in SCRIPT_MARKERS or following in POSTFIX_OPERATORS
        if group.remaining_arguments or previous == "]" and _is_root_index(output, group.start):
            remaining_arguments = max(group.remaining_arguments - 1, 0)
            if not length and previous in SCRIPT_MARKERS:
                del output[-3:]
        elif not length:
            if not has_script or is_operand_end(previous):  # else it is a prescript, as in {}_2F_1
                del output[-2:]
        elif length == 1:
            output[-3:] = [output[-2]]
        elif group.bracket_depth or not has_script and _is_fragment(output, group, previous):
            removed_indices.add(group.start)
            output.pop()
            if groups:
                groups[-1].bracket_depth += group.bracket_depth
                groups[-1].has_relation |= group.has_relation
    return [token for index, token in enumerate(output) if index not in removed_indices]


def _is_root_index(tokens: Sequence[Token], end: int) -> bool:
    return any(token.text == "\\sqrt" for token in tokens[max(end - 8, 0) : end])


def _is_fragment(tokens: Sequence[Token], group: _BraceGroup, previous: str) -> bool:
    """Return whether `group`, which ends `tokens`, is a part of a sum or a chain and not an operand."""
    first, last = tokens[group.start + 1].text, tokens[-2].text
    continues_row = first in _OPERATORS and (first not in SIGNS or is_operand_end(previous))
    is_open_ended = (last in _OPERATORS or last in (",", ".", ":")) and tokens[-3].text not in SCRIPT_MARKERS
    return group.has_relation or continues_row or is_open_ended


def resolve_bars(tokens: Sequence[Token]) -> list[Token]:
    """Decide for each bar of one side whether it opens, closes, separates, or evaluates an antiderivative."""
    texts = [token.text for token in tokens]
    for index in range(1, len(texts) - 1):
        if texts[index] == "|" and _is_cell_boundary(texts[index - 1]) and _is_cell_boundary(texts[index + 1]):
            texts[index] = "\\bullet"  # a line that draws a column of a matrix
    levels: list[list[int]] = [[]]
    bar_groups = [levels[0]]
    for index, text in enumerate(texts):
        if is_opener(text):
            levels.append([])
            bar_groups.append(levels[-1])
        elif is_closer(text) and len(levels) > 1:
            levels.pop()
        elif text in ("&", ROW_BREAK):
            levels[-1] = []
            bar_groups.append(levels[-1])
        elif text in ("|", "\\|", "\\mid"):
            levels[-1].append(index)
    for bar_indices in filter(None, bar_groups):
        _resolve_level(texts, bar_indices)
    return [
        token.with_text(text).extend_to(tokens[index - 1] if index and not texts[index - 1] else None)
        for index, (token, text) in enumerate(zip(tokens, texts, strict=True))
        if text
    ]


def _is_cell_boundary(text: str) -> bool:
    return text in ("&", ROW_BREAK) or text.startswith(("\\begin{", "\\end{"))


def _resolve_level(texts: list[str], bar_indices: list[int]) -> None:
    """Replace the bars at `bar_indices`, which lie in one pair of brackets. The first half of `||` becomes ""."""
    for index in bar_indices:
        if texts[index] == "\\mid" and texts[index + 1 : index + 2] == ["_"]:
            texts[index] = "|"
    if any(texts[index] == "\\mid" and not _follows_operand(texts, index) for index in bar_indices):
        for index in bar_indices:  # \mid is used for an absolute value
            texts[index] = texts[index].replace("\\mid", "|")
    single_indices = [index for index in bar_indices if texts[index] == "|"]
    pairs = list(zip(single_indices[::2], single_indices[1::2], strict=False))
    if len(pairs) * 2 == len(single_indices) and all(first + 1 == second for first, second in pairs):
        for first, second in pairs:
            texts[first], texts[second] = "", "\\|"
    indices = [index for index in bar_indices if texts[index] in _BAR_ROLES]
    remaining_counts = {bar: sum(texts[index] == bar for index in indices) for bar in _BAR_ROLES}
    open_bars: list[str] = []
    for index in indices:
        bar = texts[index]
        opener, closer, separator = _BAR_ROLES[bar]
        follows_operand = _follows_operand(texts, index)
        if follows_operand and open_bars[-1:] == [bar]:
            texts[index] = closer
            open_bars.pop()
        elif follows_operand and bar == "|" and texts[index + 1 : index + 2] in (["_"], ["^"]):
            texts[index] = EVALUATION_BAR
        elif follows_operand and (remaining_counts[bar] - open_bars.count(bar)) % 2:
            texts[index] = separator
        else:
            texts[index] = opener
            open_bars.append(bar)
        remaining_counts[bar] -= 1


def _follows_operand(texts: Sequence[str], index: int) -> bool:
    before_previous, previous = ["(", "(", *filter(None, texts[max(index - 4, 0) : index])][-2:]
    if previous in _OPERATORS:  # the star of x^*, or the placeholder of p(\cdot | x)
        is_placeholder = previous in ("\\cdot", "\\bullet") and not is_operand_end(before_previous)
        return is_placeholder or before_previous in SCRIPT_MARKERS
    return is_operand_end(previous) or previous == "."
