"""Terms as plain text and as LaTeX, in the order and with the brackets that they were written with."""

from collections.abc import Collection

from checker.ir.printing.declarations import format_declaration, format_declarations
from checker.ir.printing.names import format_symbol_latex
from checker.ir.printing.printer import Printer
from checker.ir.printing.styles import LATEX, TEXT
from checker.ir.results import Formula
from checker.ir.terms import Erratum, Term

__all__ = [
    "format_declaration",
    "format_declarations",
    "format_formula",
    "format_latex",
    "format_symbol_latex",
    "format_text",
]


def format_text(node: Term) -> str:
    return Printer(TEXT).format_node(node).text


def format_latex(node: Term) -> str:
    return Printer(LATEX).format_node(node).text


def format_formula(node: Term, printed: Collection[Erratum] = (), marked: Collection[Erratum] = ()) -> Formula:
    """Format `node`. Errata in `printed` take their printed form, and the others their correct form.

    Errata in `marked` are highlighted: with a box in LaTeX, and «these marks» in text.
    """
    return Formula(
        Printer(LATEX, printed, marked).format_node(node).text, Printer(TEXT, printed, marked).format_node(node).text
    )
