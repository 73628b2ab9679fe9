"""Lines of text on standard output: coloured and wrapped in a terminal, plain in a pipe."""

import io
import os
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple
lazy import textwrap

lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.segment import Segment, Segments
lazy from rich.style import Style

# Control characters, those that reorder text, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    """A `lead` of (text, rich style) pairs, and a `body` that wraps beside it. Neither is parsed as markup."""

    lead: tuple[tuple[str, str], ...] = ()
    body: str = ""
    style: str = ""


def escape_control_characters(text: str) -> str:
    """Return `text` on one line, with the characters that a terminal would interpret escaped."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\r\n" else ascii(match[0])[1:-1], text)


def truncate_text(text: str, max_length: int = 1500) -> str:
    return text if len(text) <= max_length else f"{text[: max_length // 2]} [...] {text[-(max_length // 2) :]}"


def format_count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_plain_line(line: Line) -> str:
    return escape_control_characters("".join(text for text, _ in line.lead) + line.body).rstrip()


def configure_stdout() -> None:
    """Make standard output escape the characters that its encoding cannot represent."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def print_lines(lines: Iterable[Line]) -> None:
    if sys.stdout.isatty() or os.environ.get("FORCE_COLOR"):
        _print_styled_lines(lines)
    else:
        sys.stdout.write("".join(format_plain_line(line) + "\n" for line in lines))
    sys.stdout.flush()


def _print_styled_lines(lines: Iterable[Line]) -> None:
    console = Console()
    width = console.width
    segments = []
    for line in lines:
        lead = [Segment(escape_control_characters(text), Style.parse(style)) for text, style in line.lead]
        indent = sum(cell_len(segment.text) for segment in lead)
        body, available_width = escape_control_characters(line.body), width - indent
        rows = (
            textwrap.wrap(body, available_width, break_on_hyphens=False)
            if 20 <= available_width < len(body)
            else [body]
        )
        segments += [*lead, Segment(("\n" + " " * indent).join(rows), Style.parse(line.style)), Segment.line()]
    console.print(Segments(segments), crop=False)
