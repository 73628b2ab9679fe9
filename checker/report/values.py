"""A counterexample's values, which are recorded as text, as formulas."""

import json
import re
from typing import Any

from checker.ir.printing import format_symbol_latex
from checker.ir.printing.names import parse_name
from checker.ir.printing.numbers import format_decimal
from checker.ir.printing.printer import format_matrix_latex
from checker.ir.printing.styles import LATEX
from checker.ir.results import Formula

_NUMBER = re.compile(r"-?(?:\d+/\d+|\d+(?:\.\d+)?(?:e[-+]?\d+)?|oo|inf)")


def parse_value_formula(value: str) -> Formula | None:
    """Return `value` as a formula, or None unless it is a number or a nested list of numbers."""
    try:
        return Formula(_format_value(json.loads(_NUMBER.sub(r'"\g<0>"', value))), value)
    except ValueError, TypeError:
        return None


def parse_name_formula(name: str) -> Formula:
    """`x[1, 2]` is a member of a family."""
    member = re.fullmatch(r"(.+)\[(-?\d+(?:, -?\d+)*)\]", name)
    return Formula(
        parse_name(member[1]).format_latex(indices=member[2].split(", ")) if member else format_symbol_latex(name), name
    )


def _format_value(value: Any) -> str:
    if not isinstance(value, list):
        return _format_number(value)
    if len(value) == 1:
        return _format_value(value[0])
    rows = [row for row in value if isinstance(row, list) and not any(isinstance(entry, list) for entry in row)]
    if value and rows == value:
        return format_matrix_latex([[_format_number(entry) for entry in row] for row in rows])
    joined_entries = r",\ ".join(map(_format_value, value))
    return LATEX.add_brackets(joined_entries)


def _format_number(value: str) -> str:
    if not _NUMBER.fullmatch(value):
        raise ValueError(value)
    return re.sub("oo|inf", r"\\infty", value) if value[-1].isalpha() else format_decimal(value, LATEX).text
