"""The note on a refutation that may come from mistaking an entrywise function for a function of a matrix."""

from collections.abc import Sequence
from dataclasses import replace

from checker.ir.results import Result
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms

_MATRIX_FUNCTIONS = {"exp": "exponential", "log": "logarithm", "sqrt": "square root"}


def add_entrywise_note(result: Result, formulas: Sequence[Term]) -> Result:
    """If `result` has a counterexample, name the matrix function for each entrywise one of a square matrix."""
    if result.counterexample is None:
        return result
    notes = {
        f"{name} of a matrix acts on each entry; the matrix {_MATRIX_FUNCTIONS[name]} is {name}m": None
        for node in walk_terms(*formulas)
        if (name := node.function) in _MATRIX_FUNCTIONS and node.shape is not None and node.shape[0] is node.shape[1]
    }
    note = "; ".join(filter(None, (result.counterexample.note, *notes)))
    return replace(result, counterexample=replace(result.counterexample, note=note)) if notes else result
