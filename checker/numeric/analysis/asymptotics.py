"""The magnitude of a term at arguments far beyond those that a limit, a series or a quadrature samples.

Growth or convergence over the sampled range can reverse later. Logarithms stay representable where values overflow.
"""

from contextlib import suppress
from functools import lru_cache

from flint import arb

from checker.ir.operators import Op
from checker.ir.terms import Term, get_bound_variables
from checker.ir.traversal import walk_terms
from checker.numeric.errors import EvaluationError, PrecisionError, StepLimitError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ZERO, Infinite, Value

FAR_LEVEL = 1000  # the argument is 2**(2**FAR_LEVEL)
_GUARD_BITS = 200
_PROBE_TARGET_BITS = 26


def compute_far_log_magnitude(
    machine: Evaluator, body: Term, variable: Term, side: int, target: Value | None = None, level: int = FAR_LEVEL
) -> arb | None:
    """Return log|body| at `side` * 2**(2**level), or at the reciprocal offset from `target`; None if it is unknown."""
    if _has_binder(body):
        return None
    with machine.use_precision(level + _GUARD_BITS), machine.bind_symbols(variable) as (cell,):
        distance = arb(2) ** 2**level
        cell.set_value(side * distance if target is None else target + side / distance)
        try:
            result = _compute_log_magnitude(machine, body)
        except StepLimitError:
            raise
        except EvaluationError:
            return None
    return result if result.is_finite() else None


def check_tail(machine: Evaluator, body: Term, variable: Term, side: int, diverges: bool, is_oscillating: bool) -> None:
    """Raise if the far magnitude of `body` contradicts `diverges`, the estimate for its sum or integral."""
    # A counterexample is always confirmed at more target bits, so the probe need not check a finite value.
    is_required = diverges or (not is_oscillating and machine.target_bits > _PROBE_TARGET_BITS)
    if is_required and _is_tail_integrable(machine, body, variable, side) is diverges:
        raise UnreliableEstimateError(
            "a series or an integrand changes its growth beyond the range that can be evaluated; rescale it"
        )


def _is_tail_integrable(machine: Evaluator, body: Term, variable: Term, side: int) -> bool | None:
    """Compare |body| with 1/(x log x) and 1/(x log(x)**2) at the far argument; None if that is inconclusive."""
    log_magnitude = compute_far_log_magnitude(machine, body, variable, side)
    if log_magnitude is None:
        return None
    with machine.use_precision(FAR_LEVEL + _GUARD_BITS):
        log_argument = arb(2).log() * 2**FAR_LEVEL
        exponent = -(log_magnitude + log_argument) / log_argument.log()
        return True if exponent > 2 else False if exponent < 1 else None


@lru_cache(maxsize=1024)
def _has_binder(body: Term) -> bool:
    return any(get_bound_variables(node) or node.shape for node in walk_terms(body))


def _evaluate_ball(machine: Evaluator, node: Term) -> arb:
    value = machine.evaluate_term(node)
    if type(value) is Infinite:
        raise PrecisionError
    return arb(value)


def _compute_log_magnitude(machine: Evaluator, node: Term) -> arb:
    if node.op == Op.MUL:
        return arb(sum((_compute_log_magnitude(machine, factor) for factor in node.args), ZERO))
    if node.op == Op.POW:
        return _compute_log_magnitude(machine, node.args[0]) * _evaluate_ball(machine, node.args[1])
    if node.op == Op.CALL and node.function == "exp":
        return _evaluate_ball(machine, node.args[0])
    if node.op == Op.CALL and node.function in ("gamma", "factorial"):
        return (_evaluate_ball(machine, node.args[0]) + int(node.function == "factorial")).lgamma()
    with suppress(PrecisionError):
        if (result := abs(_evaluate_ball(machine, node)).log()).is_finite():
            return result
    if node.op == Op.ADD:
        logarithms = sorted((_compute_log_magnitude(machine, summand) for summand in node.args), key=arb.mid)
        if all(other + _GUARD_BITS < logarithms[-1] for other in logarithms[:-1]):
            return logarithms[-1] + arb(0, 2.0**-_GUARD_BITS)
    raise PrecisionError
