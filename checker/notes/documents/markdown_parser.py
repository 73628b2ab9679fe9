"""The block structure of Markdown: markdown-it, with rules that keep a display in one paragraph."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, paragraph
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from checker.notes.documents.environments import CODE_DIRECTIVES
from checker.notes.documents.paragraphs import get_unclosed_delimiter

_MAX_DISPLAY_LINES = 300
_PROSE_LINE = re.compile(r"[^\w\\]*[A-Za-z]{2,},? [a-z]{2,}|#+ |```|\$\$.*\S.*\$\$")
_DIV_MARKER = re.compile(r"(?::{3,}+|/{3,}+(?= \w|$))\s*(.*)")
_DIRECTIVE_NAME = re.compile(r"\{([\w:-]+)\}")
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")


def _get_line(state: StateBlock, line_index: int) -> str:
    return state.src[state.bMarks[line_index] + state.tShift[line_index] : state.eMarks[line_index]]


def _find_closing_line(state: StateBlock, start_index: int, closing: str) -> int | None:
    """Return the index of the line with `closing`, unless prose after a blank line shows that the display ended."""
    for line_index in range(start_index, min(state.lineMax, start_index + _MAX_DISPLAY_LINES)):
        line = _get_line(state, line_index)
        if state.isEmpty(line_index - 1) and _PROSE_LINE.match(line):
            break
        if closing in line:
            return line_index
    return None


def _parse_paragraph(state: StateBlock, start_index: int, end_index: int, silent: bool) -> bool:
    """Extend a paragraph to the end of an open display, whose rows may look like a list or a quotation."""
    paragraph(state, start_index, end_index, silent)
    token = state.tokens[-2]
    tail = token.content
    while (closing := get_unclosed_delimiter(tail)) and (index := _find_closing_line(state, state.line, closing)):
        state.line = index + 1
        tail = _get_line(state, index).partition(closing)[2]
    if tail is not token.content:
        token.content = state.getLines(start_index, state.line, state.blkIndent, False).strip()
    return True


def _parse_underlined_heading(state: StateBlock, start_index: int, end_index: int, silent: bool) -> bool:
    """Accept only a title of one line, since `=` alone on a line is also a row of a display."""
    if start_index + 1 >= end_index or not re.fullmatch(r"={2,}\s*|-{2,}\s*", _get_line(state, start_index + 1)):
        return False
    return not re.search(r"\$\$|\\\[|\\begin", _get_line(state, start_index)) and lheading(
        state, start_index, end_index, silent
    )


def _parse_div_marker(state: StateBlock, start_index: int, end_index: int, silent: bool) -> bool:
    """Emit a token for each `:::` line. Unlike fences, Pandoc's divs nest with markers of the same length."""
    marker = _DIV_MARKER.fullmatch(_get_line(state, start_index))
    name = _DIRECTIVE_NAME.match(marker[1]) if marker else None
    if not marker or name and (name[1] in CODE_DIRECTIVES or name[1] in ("math", "include", "eval-rst", "raw")):
        return False
    if not silent:
        token = state.push("div_marker", "", 0)
        token.info, token.map = marker[1].strip(": "), [start_index, start_index + 1]
        state.line = start_index + 1
        while name and state.line < end_index and _OPTION.match(_get_line(state, state.line)):
            state.line += 1
    return True


@cache
def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).disable("reference")
    for plugin in (front_matter_plugin, admon_plugin, colon_fence_plugin, myst_block_plugin, deflist_plugin):
        parser.use(plugin)
    parser.use(footnote_plugin)
    ruler = parser.block.ruler
    ruler.at("paragraph", _parse_paragraph)
    ruler.at("lheading", _parse_underlined_heading)
    ruler.before("colon_fence", "div_marker", _parse_div_marker, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def parse_blocks(text: str) -> list[Token]:
    parser, tokens = _create_parser(), list[Token]()
    parser.block.parse(text, parser, {}, tokens)
    return tokens
