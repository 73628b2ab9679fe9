"""Integrals of a rational function times sines and cosines of linear arguments, by the residue theorem.

The integrand is the real part of a sum of terms c R(x) exp(i w x) with w >= 0, and the contour closes in the upper
half-plane. A real pole contributes half of its residue, and must cancel in the sum.
"""

from collections import defaultdict
from math import factorial
from typing import NamedTuple

from flint import acb, acb_poly, arb, fmpq, fmpq_poly

from checker.ir.build import TRUE, subtract
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value
from checker.numeric.analysis.roots import Interval, interpolate_polynomial
from checker.numeric.analysis.structure import get_degree
from checker.numeric.errors import PrecisionError, UndefinedError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ZERO, Value

_MAX_TERMS = 4096
_MAX_EXPONENT = 16
_TERM_STEPS = 6
_PARITY_POINTS = (fmpq(37, 101), fmpq(613, 211))
_CANCELLED_BITS = 100
_ONE = fmpq_poly([1])


class _NoClosedFormError(Exception):
    """The integrand is not of the supported form, or its integral may diverge."""


class _Harmonic(NamedTuple):
    """coefficient * exp(i frequency x) * numerator(x) / denominator(x)"""

    coefficient: Value
    frequency: Value = ZERO
    numerator: fmpq_poly = _ONE
    denominator: fmpq_poly = _ONE

    def multiply_by(self, other: _Harmonic) -> _Harmonic:
        return _Harmonic(
            self.coefficient * other.coefficient,
            self.frequency + other.frequency,
            self.numerator * other.numerator,
            self.denominator * other.denominator,
        )


def integrate_by_residues(evaluator: Evaluator, body: Term, variable: Term, interval: Interval) -> arb | None:
    """Integrate `body` over the real line, or over a half-line from 0 if it is even. Return None if unsupported."""
    ends = [end for end in interval if end is not None]
    if len(ends) == 2 or not all(end == 0 for end in ends):
        return None
    try:
        harmonics = _expand_term(evaluator, body, variable)
        if ends and not _is_even(evaluator, body, variable):
            return None
        return _sum_residues(evaluator, harmonics) / (1 + len(ends))
    except _NoClosedFormError, UndefinedError, PrecisionError:
        return None


def _is_even(evaluator: Evaluator, body: Term, variable: Term) -> bool:
    """Compare `body` at two pairs of generic points, which decides the parity of a meromorphic function."""
    function = evaluator.compile_function(body, variable)
    pairs = [(arb(function(x)), arb(function(-x))) for x in _PARITY_POINTS]
    return all(a.overlaps(b) and (a.is_exact() or a.rel_accuracy_bits() > _CANCELLED_BITS) for a, b in pairs)


def _expand_term(evaluator: Evaluator, node: Term, variable: Term) -> list[_Harmonic]:
    if variable not in node.free_symbols:
        value = evaluator.evaluate_term(node)
        if type(value) not in (fmpq, arb):
            raise _NoClosedFormError
        return [_Harmonic(acb(value))] if value != 0 or type(value) is arb else []
    if node is variable:
        return [_Harmonic(acb(1), numerator=fmpq_poly([0, 1]))]
    if node.op == Op.ADD:
        return [harmonic for arg in node.args for harmonic in _expand_term(evaluator, arg, variable)]
    if node.op == Op.MUL:
        return _multiply_sums(evaluator, [_expand_term(evaluator, arg, variable) for arg in node.args])
    if node.op == Op.POW and (count := get_integer_value(node.args[1])) and abs(count) <= _MAX_EXPONENT:
        base = (_expand_term if count > 0 else _expand_reciprocal)(evaluator, node.args[0], variable)
        return _multiply_sums(evaluator, [base] * abs(count))
    if node.function in ("sin", "cos") and get_degree(node.args[0], frozenset((variable,))) == 1:
        compute_phase = evaluator.compile_function(node.args[0], variable)
        offset = compute_phase(ZERO)
        frequency = compute_phase(fmpq(1)) - offset
        coefficient = acb(0, offset).exp() / (2 if node.function == "cos" else acb(0, 2))
        return [_Harmonic(coefficient, frequency), _Harmonic(coefficient.conjugate(), -frequency)]
    if node.op == Op.PIECEWISE and len(node.args) == 4 and node.args[1].op == Op.EQ and node.args[3] is TRUE:
        # As in sinc, the first branch applies at finitely many points.
        condition = interpolate_polynomial(evaluator, subtract(*node.args[1].args), variable)
        if condition is not None and condition[0].degree() > 0:
            return _expand_term(evaluator, node.args[2], variable)
    raise _NoClosedFormError


def _expand_reciprocal(evaluator: Evaluator, node: Term, variable: Term) -> list[_Harmonic]:
    if variable not in node.free_symbols:
        return [
            _Harmonic(1 / harmonic.coefficient)
            for harmonic in _require_nonzero(_expand_term(evaluator, node, variable))
        ]
    if node.op == Op.MUL:
        return _multiply_sums(evaluator, [_expand_reciprocal(evaluator, arg, variable) for arg in node.args])
    polynomial = interpolate_polynomial(evaluator, node, variable)
    if polynomial is None or polynomial[1] is not None or polynomial[0].is_zero():
        raise _NoClosedFormError
    return [_Harmonic(acb(1), denominator=polynomial[0])]


def _require_nonzero(harmonics: list[_Harmonic]) -> list[_Harmonic]:
    if not harmonics or harmonics[0].coefficient.contains(0):
        raise _NoClosedFormError
    return harmonics


def _multiply_sums(evaluator: Evaluator, factors: list[list[_Harmonic]]) -> list[_Harmonic]:
    result = factors[0]
    for factor in factors[1:]:
        if len(result) * len(factor) > _MAX_TERMS:
            raise _NoClosedFormError
        evaluator.consume_steps(_TERM_STEPS * len(result) * len(factor))
        result = [left.multiply_by(right) for left in result for right in factor]
    return result


def _sum_residues(evaluator: Evaluator, harmonics: list[_Harmonic]) -> arb:
    poles_by_function: dict[tuple[str, str], list[tuple[Value, list[acb]]]] = {}
    singular_terms: dict[tuple[str, int], list[arb]] = defaultdict(list)  # by real pole and order
    total = acb(0)
    for harmonic in harmonics:
        coefficient, frequency = harmonic.coefficient, harmonic.frequency
        decay = harmonic.denominator.degree() - harmonic.numerator.degree()
        if decay < 1 or (decay == 1 and not (frequency > 0 or frequency < 0)):
            raise _NoClosedFormError
        if frequency < 0:  # the conjugate has the same real part
            coefficient, frequency = coefficient.conjugate(), -frequency
        elif type(frequency) is arb and not frequency > 0:
            frequency = frequency.union(-frequency)  # covers either sign, as the integral is continuous at 0
        key = str(harmonic.numerator), str(harmonic.denominator)
        if key not in poles_by_function:
            evaluator.consume_steps(20 * harmonic.denominator.degree() ** 2)
            poles_by_function[key] = _find_principal_parts(harmonic.numerator, harmonic.denominator)
        rate = acb(0, frequency)
        for pole, principal_part in poles_by_function[key]:
            is_real = type(pole) is fmpq
            factor = coefficient * (rate * pole).exp()
            for order in range(len(principal_part) if is_real else 1):
                evaluator.consume_steps(len(principal_part))
                laurent = factor * acb_poly([c / factorial(k) for k, c in enumerate(principal_part[order:])])(rate)
                if is_real:
                    singular_terms[str(pole), order].append(laurent.real)
                if order == 0:
                    total += laurent if is_real else 2 * laurent
    for terms in singular_terms.values():
        if not sum(terms, arb(0)).contains(0):
            raise _NoClosedFormError
    return -arb.pi() * total.imag


def _find_principal_parts(numerator: fmpq_poly, denominator: fmpq_poly) -> list[tuple[Value, list[acb]]]:
    """Return each real or upper pole, with the coefficients of (x - pole)**-1, (x - pole)**-2, ... there."""
    results = []
    for factor, multiplicity in denominator.factor()[1]:
        roots: list[Value] = [(-factor[0] / factor[1], 1)] if factor.degree() == 1 else factor.complex_roots()
        for pole, _ in roots:
            if type(pole) is acb and pole.imag.contains(0):
                raise _NoClosedFormError
            if type(pole) is fmpq or pole.imag > 0:
                dividend, divisor = (_shift_polynomial(polynomial, pole) for polynomial in (numerator, denominator))
                dividend, divisor = dividend + [acb(0)] * multiplicity, divisor[multiplicity:] + [acb(0)] * multiplicity
                quotient: list[acb] = []
                for k in range(multiplicity):
                    quotient.append((dividend[k] - sum(quotient[j] * divisor[k - j] for j in range(k))) / divisor[0])
                results.append((pole, quotient[::-1]))
    return results


def _shift_polynomial(polynomial: fmpq_poly, center: Value) -> list[acb]:
    """Return the Taylor coefficients of `polynomial` at `center`."""
    coefficients = []
    for order in range(polynomial.degree() + 1):
        value: Value = (
            polynomial(center) if type(center) is fmpq else acb_poly(list(map(acb, polynomial.coeffs())))(center)
        )
        coefficients.append(acb(value) / factorial(order))
        polynomial = polynomial.derivative()
    return coefficients
