"""The alternatives to the checker. Each returns one of the four verdicts."""

import random
import signal
from collections.abc import Callable, Sequence
from typing import Any

import sympy

TIMEOUT_SECONDS = 5  # for each call of SymPy, which may otherwise never return


class _TimeoutExpired(BaseException):
    pass


def _call_with_timeout(function: Callable[[], Any]) -> Any:
    def raise_timeout(*_: Any) -> None:
        raise _TimeoutExpired

    signal.signal(signal.SIGALRM, raise_timeout)
    try:
        signal.setitimer(signal.ITIMER_REAL, TIMEOUT_SECONDS, 0.2)
        try:
            return function()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _TimeoutExpired, Exception:
        return None


def check_with_sympy(claim: Any, given: Sequence[Any]) -> str:
    """`doit` and `simplify`; failing that, `evalf` (mpmath) at three random points inside the premises."""
    if claim.is_Equality and _call_with_timeout(lambda: _simplifies_to_zero(claim.lhs.doit() - claim.rhs.doit())):
        return "proved"
    return _call_with_timeout(lambda: _check_by_sampling(claim, given)) or "undecided"


def _simplifies_to_zero(difference: Any) -> bool:
    simplified = sympy.simplify(difference)
    return bool(
        simplified == 0 or getattr(simplified, "is_ZeroMatrix", False) or getattr(simplified, "is_zero_matrix", False)
    )


def _check_by_sampling(claim: Any, given: Sequence[Any]) -> str:
    generator = random.Random(1)
    definite = {fact.arguments[0].name for fact in given if not fact.is_Relational}
    conditions = [condition for condition in given if condition.is_Relational]
    agreement_count = 0
    for _ in range(200):
        sides = _substitute_random_point(sympy.Tuple(claim.lhs, claim.rhs, *conditions), definite, generator)
        if all(sides[2:]):
            for left, right in zip(_to_floats(sides[0]), _to_floats(sides[1]), strict=True):
                is_close = abs(left - right) <= 1e-9 * (abs(left) + abs(right)) + 1e-12
                if not (claim.func(0, 0) if is_close else claim.func(left, right)):
                    return "refuted"
            agreement_count += 1
            if agreement_count == 3:
                return "numeric"
    return "undecided"


def _substitute_random_point(formulas: Any, definite: set[str], generator: random.Random) -> Any:
    """Substitute the sizes first, so that sums unroll and matrices have entries to differentiate by."""
    integer_symbols = {size for matrix in formulas.atoms(sympy.MatrixSymbol) for size in matrix.shape if size.is_Symbol}
    integer_symbols |= {symbol for symbol in formulas.free_symbols if symbol.is_Symbol and symbol.is_integer}
    formulas = formulas.xreplace(
        {size: sympy.Integer(generator.randint(2, 3)) for size in sorted(integer_symbols, key=str)}
    )
    formulas = formulas.replace(_is_finite_sum, lambda finite: finite.doit(deep=False))

    entries, values = {}, {}
    for matrix in sorted(formulas.atoms(sympy.MatrixSymbol), key=str):
        names = sympy.symbols(f"{matrix.name}:{matrix.rows * matrix.cols}", real=True)
        entries[matrix] = sympy.ImmutableMatrix(*matrix.shape, names)
        random_matrix = sympy.randMatrix(*matrix.shape, min=-20, max=20, prng=generator) / 10
        values |= zip(
            names,
            random_matrix.T * random_matrix + sympy.eye(matrix.cols) if matrix.name in definite else random_matrix,
            strict=True,
        )
    if formulas.has(sympy.Derivative):
        formulas = formulas.xreplace(entries).replace(
            lambda part: isinstance(part, sympy.Derivative), _evaluate_derivative
        )
    else:
        formulas = formulas.xreplace({matrix: explicit.xreplace(values) for matrix, explicit in entries.items()})

    for symbol in sorted(formulas.atoms(sympy.Indexed) | formulas.free_symbols, key=str):
        if isinstance(symbol, sympy.Symbol | sympy.Indexed):
            sign = 1 if symbol.is_nonnegative else generator.choice((1, -1))
            values.setdefault(symbol, sympy.Rational(sign * generator.randint(10, 300), 100))
    return formulas.xreplace(values)


def _is_finite_sum(part: Any) -> bool:
    return isinstance(part, sympy.Sum | sympy.Product) and part.limits[0][2].is_finite


def _evaluate_derivative(derivative: Any) -> Any:
    result = derivative.expr.doit() if derivative.expr.has(sympy.MatrixExpr) else derivative.expr
    for variable in derivative.variables:
        result = variable.applyfunc(result.diff) if variable.is_Matrix else result.diff(variable)
    return result


def _to_floats(side: Any) -> list[float]:
    value = side.doit() if side.has(sympy.MatrixExpr, sympy.Limit) else side
    return [float(entry.evalf(15)) for entry in (sympy.Matrix(value) if value.is_Matrix else [value])]


def check_with_math_verify(claim: Any, given: Sequence[Any]) -> str:
    """Math-Verify compares two expressions, accepts no premises, and returns a Boolean."""
    from math_verify import verify

    if not claim.is_Equality:
        return "undecided"
    return "numeric" if verify(claim.lhs, claim.rhs, timeout_seconds=TIMEOUT_SECONDS) else "refuted"


def check_with_checker(claim: Any, given: Sequence[Any]) -> str:
    from checker import verify

    return verify(claim, given).verdict
