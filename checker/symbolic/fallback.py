"""The fallback prover: SymPy's simplification, integration, summation and limits.

Its result counts only if numeric evaluation agrees. SymPy cannot be interrupted, so each routine receives only small
formulas of the kinds on which it is fast.
"""

from collections.abc import Callable
from typing import Any

lazy import sympy

from checker.ir.build import MINUS_OO, ONE, OO, ZERO, negate
from checker.ir.claim import Claim
from checker.ir.operators import BINDERS, Op
from checker.ir.results import Proof
from checker.ir.terms import Term
from checker.ir.traversal import walk_terms
from checker.symbolic import signs
from checker.symbolic.core.context import Context, StepLimitError
lazy from checker.ir.to_sympy import create_symbol, to_sympy

_MAX_NODES = 60
_MAX_BODY_NODES = 22
_MAX_SYMBOLS = 3
_MAX_MAGNITUDE = 12  # of a numerator or a denominator
_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_SPECIAL = (
    "erf",
    "erfc",
    "gamma",
    "factorial",
    "beta",
    "binomial",
    "rf",
    "ff",
    "polygamma",
    "zeta",
    "lowergamma",
    "uppergamma",
    "besseli",
    "besselj",
    "besselk",
)
_FUNCTIONS = ("exp", "log", "atan", *_TRIGONOMETRIC, *_SPECIAL)
_CONSTANTS = ("pi", "e", "euler_gamma", "catalan", "oo")
_OPERATIONS = (Op.ADD, Op.MUL, Op.POW)


def prove_claim(claim: Claim) -> Proof | None:
    statement = claim.statement
    if statement.op != Op.EQ or statement.node_count > _MAX_NODES or len(statement.free_symbols) > _MAX_SYMBOLS:
        return None
    nodes = [node for side in statement.args for node in walk_terms(side)]
    binders = [node for node in nodes if node.op in BINDERS]
    if len(binders) > 1 or not all(map(_is_supported, nodes)):
        return None
    if not (_BINDER_FILTERS[binders[0].op](*binders[0].args) if binders else _has_transcendental_calls(nodes)):
        return None
    ctx = Context(claim.given)
    try:
        lhs, rhs = (_evaluate_with_sympy(side, ctx) for side in statement.args)
        difference = lhs - rhs
        if difference.has(sympy.Integral, sympy.Sum, sympy.Limit, sympy.Piecewise, sympy.hyper, sympy.meijerg):
            return None
        is_proved = difference == 0 or (sympy.count_ops(difference) <= _MAX_NODES and _simplifies_to_zero(difference))
    except (
        StepLimitError,
        ArithmeticError,
        ValueError,
        TypeError,
        NotImplementedError,
        sympy.PoleError,
        sympy.PolynomialError,
    ):
        return None
    return (
        Proof(f"SymPy's {_METHODS[binders[0].op] if binders else 'simplification'}", needs_agreement=True)
        if is_proved
        else None
    )


def _is_supported(node: Term) -> bool:
    """Return whether `node` is a smooth scalar with small numbers. SymPy's calculus is unreliable at breakpoints."""
    match node.op:
        case Op.NUMBER:
            return max(abs(node.value.numerator), node.value.denominator) <= 10 * _MAX_MAGNITUDE
        case Op.SYMBOL:
            return node.shape is None and not node.declaration.axes and not node.declaration.arity
        case Op.CALL:
            return node.function in _FUNCTIONS and all(_has_small_numbers(arg) and arg.depth <= 4 for arg in node.args)
        case Op.POW:
            return _has_small_numbers(node.args[1]) and node.args[0].depth <= 5
    return node.op in _OPERATIONS or node.op in _BINDER_FILTERS or (node.op == Op.CONSTANT and node.label in _CONSTANTS)


def _has_small_numbers(term: Term) -> bool:
    numbers = (node.value for node in walk_terms(term) if node.op == Op.NUMBER)
    return all(max(abs(value.numerator), value.denominator) <= _MAX_MAGNITUDE // 2 for value in numbers)


def _has_transcendental_calls(nodes: list[Term]) -> bool:
    return 0 < sum(node.op == Op.CALL and node.function in (*_TRIGONOMETRIC, *_SPECIAL) for node in nodes) <= 6


def _flatten_factors(body: Term) -> tuple[Term, ...]:
    return tuple(factor for part in body.args for factor in _flatten_factors(part)) if body.op == Op.MUL else (body,)


def _is_monomial(term: Term, x: Term) -> bool:
    """Return whether `term` is a constant times `x` to a numeric power."""
    powers = (factor for factor in _flatten_factors(term) if x in factor.free_symbols and factor is not x)
    return all(factor.op == Op.POW and factor.args[0] is x and factor.args[1].op == Op.NUMBER for factor in powers)


def _is_rational_fourier_integrand(body: Term, x: Term) -> bool:
    """Return whether `body` has a sinusoid and a power of a sum. SymPy takes minutes on cos(x) / (1 + x^4)."""
    nodes = [node for node in walk_terms(body) if x in node.free_symbols]
    has_sinusoid = any(node.function in ("sin", "cos") for node in nodes)
    return has_sinusoid and any(node.op == Op.POW and node.args[0].op == Op.ADD for node in nodes)


def _is_meijer_integral(body: Term, x: Term, low: Term, high: Term) -> bool:
    """Return whether `body` is a power of `x` times at most two Meijer G functions, over a half or the whole line."""
    functions = [factor for factor in _flatten_factors(body) if not _is_monomial(factor, x)]

    def is_meijer(factor: Term) -> bool:
        if factor.op == Op.POW and factor.args[0].op == Op.ADD and x not in factor.args[1].free_symbols:
            return len(factor.args[0].args) == 2 and all(_is_monomial(part, x) for part in factor.args[0].args)
        is_supported_call = factor.op == Op.CALL and factor.function in (
            "exp",
            "sin",
            "cos",
            "erf",
            "erfc",
            "besselj",
            "besselk",
        )
        return (
            is_supported_call
            and _is_monomial(factor.args[-1], x)
            and all(x not in order.free_symbols for order in factor.args[:-1])
        )

    is_infinite_range = high is OO and low in (ZERO, MINUS_OO)
    has_special_function = any(factor.op == Op.CALL and factor.function != "exp" for factor in functions)
    return (
        is_infinite_range
        and has_special_function
        and not _is_rational_fourier_integrand(body, x)
        and body.node_count <= _MAX_BODY_NODES
        and len(functions) <= 2
        and all(map(is_meijer, functions))
    )


def _is_hypergeometric(body: Term, k: Term, low: Term, high: Term) -> bool:
    """Return whether `body` is a geometric factor over at most two factorials or linear terms without parameters."""
    denominators: list[Term] = []
    for factor in _flatten_factors(body):
        base, order = factor.args if factor.op == Op.POW else (factor, None)
        if k in base.free_symbols:
            if order is None or order.op != Op.NUMBER or order.value not in (-1, -2):
                return False
            denominators += _flatten_factors(base)
    bases = (part.args[0] if part.op == Op.POW else part for part in denominators if k in part.free_symbols)
    linear = [base.args[0] if base.function == "factorial" else base for base in bases]
    is_polynomial = all(
        part.free_symbols == {k} and all(node.op not in (Op.CALL, Op.POW) for node in walk_terms(part))
        for part in linear
    )
    return (
        is_polynomial
        and 0 < len(linear) <= 2
        and high is OO
        and low in (ZERO, ONE)
        and body.node_count <= _MAX_BODY_NODES
    )


def _is_exp_log(body: Term, *_: Term) -> bool:
    """Return whether `body` is short, has no parameter and calls only exp and log. Gruntz's algorithm is fast on
    those.
    """
    calls = {node.function for node in walk_terms(body) if node.op == Op.CALL}
    return (
        calls <= {"exp", "log"}
        and len(body.free_symbols) == 1
        and body.node_count <= _MAX_BODY_NODES
        and body.depth <= 6
    )


_BINDER_FILTERS: dict[str, Callable[..., bool]] = {
    Op.INTEGRAL: _is_meijer_integral,
    Op.SUM: _is_hypergeometric,
    Op.LIMIT: _is_exp_log,
}
_METHODS = {Op.INTEGRAL: "integration", Op.SUM: "summation", Op.LIMIT: "limits"}


def _evaluate_with_sympy(side: Term, ctx: Context) -> Any:
    def convert_symbol(symbol: Term) -> Any:
        facts = {"positive": signs.is_positive(symbol, ctx), "negative": signs.is_positive(negate(symbol), ctx)}
        return create_symbol(symbol, **{fact: True for fact, holds in facts.items() if holds})

    return to_sympy(side, convert_symbol).doit(meijerg=True)


def _simplifies_to_zero(difference: Any) -> bool:
    """Apply single rewriting passes to `difference`, since `sympy.simplify` may not terminate."""
    if difference.has(*(getattr(sympy, name) for name in _TRIGONOMETRIC)) and not difference.has(sympy.gamma):
        difference = difference.rewrite(sympy.exp)
    else:
        difference = sympy.gammasimp(sympy.expand_func(difference))
    return bool(sympy.expand(sympy.together(difference).as_numer_denom()[0]) == 0)
