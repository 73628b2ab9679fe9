"""The two layouts of the derivative of a column by a column."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.results import Result
from checker.ir.shapes import is_one
from checker.ir.terms import Term
from checker.ir.traversal import transform_term, walk_terms

_LAYOUT_NOTE = (
    "it holds in denominator layout, which SymPy uses; here the derivative of a column by a column is the Jacobian "
    "(numerator layout), with a row for each output, so transpose the derivative"
)


def verify_with_layout_note(formulas: Sequence[Term], verify_formulas: Callable[[Sequence[Term]], Result]) -> Result:
    """Return `verify_formulas(formulas)`. A failure says whether the claim holds in the other layout."""

    def holds_when_transposed() -> bool:
        transposed = [_transpose_jacobians(formula) for formula in formulas]
        with suppress(ClaimError, UnsupportedError):
            return transposed != list(formulas) and verify_formulas(transposed).verdict.holds
        return False

    try:
        result = verify_formulas(formulas)
    except ClaimError as error:
        if holds_when_transposed():
            raise ClaimError(f"{error} Note that {_LAYOUT_NOTE}.") from None
        raise
    if result.counterexample is None or not holds_when_transposed():
        return result
    note = "; ".join(filter(None, (result.counterexample.note, _LAYOUT_NOTE)))
    return replace(result, counterexample=replace(result.counterexample, note=note))


def _transpose_jacobians(formula: Term) -> Term:
    """Return `formula` with each derivative of a column by a column transposed."""

    def transpose_node(node: Term) -> Term:
        is_jacobian = node.op == Op.DERIVATIVE and all(arg.shape and is_one(arg.shape[1]) for arg in node.args)
        return node.T if is_jacobian else node

    has_derivative = any(node.op == Op.DERIVATIVE for node in walk_terms(formula))
    return transform_term(formula, transpose_node) if has_derivative else formula
