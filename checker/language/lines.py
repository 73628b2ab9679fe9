"""Finds the line of the script on which a claim, or a row of a chain, is written."""

import ast
import linecache
import sys
from functools import lru_cache
from itertools import islice
from types import FrameType


def find_script_frame() -> FrameType:
    """Return the frame of the script, even if it makes its claims through a helper module."""
    frame = sys._getframe(1)
    while frame.f_globals.get("__package__") == __package__ and frame.f_back is not None:
        frame = frame.f_back
    outer: FrameType | None = frame
    while outer is not None and outer.f_globals.get("__name__") != "__derivation__":
        outer = outer.f_back
    return outer or frame


def find_argument_lines(frame: FrameType, count: int) -> list[int]:
    """Return the line of each of the `count` arguments of the current call in `frame`, or else the line of the call."""
    first, last, _, end = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    if first != last:
        linecache.checkcache(frame.f_code.co_filename)
        lines = _index_calls("".join(linecache.getlines(frame.f_code.co_filename))).get((last, end), [])
        if len(lines) == count:
            return lines
    return [frame.f_lineno] * count


@lru_cache(maxsize=4)
def _index_calls(source: str) -> dict[tuple[int | None, int | None], list[int]]:
    """Return the lines of each call's arguments in `source`, keyed by the position at which the call ends."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except SyntaxError:  # a notebook's cell with a magic, or a file that has been edited since
        return {}
    return {
        (call.end_lineno, call.end_col_offset): [argument.lineno for argument in call.args]
        for call in calls
        if not any(isinstance(argument, ast.Starred) for argument in call.args)
    }
