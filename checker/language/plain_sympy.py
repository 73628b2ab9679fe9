"""An erratum between SymPy expressions is a SymPy expression, so that SymPy's methods and conventions apply to it.

It wraps an erratum of two placeholders, with the two forms as their values. So SymPy sees every symbol of the forms,
and substitutes in them.
"""

from typing import Any, NoReturn

import sympy
from sympy.logic.boolalg import Boolean
from sympy.tensor.array.expressions import ZeroArray
from sympy.tensor.array.expressions.arrayexpr_derivatives import array_derive

from checker.ir import sympy_wrapper
from checker.ir.build import symbol
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Erratum, make_term, term

_PRINTED, _CORRECT = symbol("printed form"), symbol("correct form")


class _ErratumExpression(sympy.Basic):  # type: ignore[misc]
    @property
    def correct(self) -> Any:
        return sympy_wrapper.unwrap_term(self)[1][_CORRECT]

    def diff(self, *variables: Any, **_: Any) -> Any:
        return sympy.Derivative(self, *variables)

    def _eval_derivative_matrix_lines(self, variable: Any) -> NoReturn:
        raise ClaimError("SymPy cannot differentiate matrices with an erratum. Write Derivative(f, x), not f.diff(x).")

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.correct)})"

    def _latex(self, printer: Any) -> str:
        return rf"\boxed{{{printer._print(self.correct)}}}"


@array_derive.register(_ErratumExpression)  # type: ignore[untyped-decorator]
def _differentiate_by_matrix(erratum: _ErratumExpression, variable: Any) -> Any:
    """Without this handler, SymPy would treat the opaque expression as a constant."""
    if erratum.is_Matrix or erratum.has(variable):
        erratum._eval_derivative_matrix_lines(variable)
    return ZeroArray(*variable.shape)


class ScalarErratum(_ErratumExpression, sympy_wrapper.TermWrapper, Boolean):  # type: ignore[misc]
    """A number or, as in a Piecewise, a condition."""


class MatrixErratum(_ErratumExpression, sympy_wrapper.MatrixTermWrapper):
    _eval_derivative = _ErratumExpression._eval_derivative_matrix_lines

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.correct.shape)


def wrap_erratum(printed: Any, correct: Any, details: Erratum) -> Any:
    if getattr(printed, "is_Matrix", False) and correct == 0:  # a matrix that should not be there
        correct = sympy.ZeroMatrix(*printed.shape)
    forms = {
        placeholder: sympy.sympify(form) if hasattr(form, "free_symbols") else sympy_wrapper.wrap_term(term(form))
        for placeholder, form in ((_PRINTED, printed), (_CORRECT, correct))
    }
    wrapper = sympy_wrapper.wrap_term(make_term(Op.ERRATUM, (_PRINTED, _CORRECT), details))
    kind = MatrixErratum if getattr(correct, "is_Matrix", False) else ScalarErratum
    return kind(wrapper.args[0], *(forms[placeholder] for placeholder in sympy_wrapper.unwrap_term(wrapper)[1]))
