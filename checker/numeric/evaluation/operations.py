"""Compilers for scalar operations, and the table of all compilers."""

from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul

from flint import arb, ctx, fmpq

from checker.ir import build
from checker.ir.decimals import get_relative_radius
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.numeric.errors import (
    DomainError,
    IndexRangeError,
    MemberIndexError,
    UndefinedError,
    UnreliableEstimateError,
)
from checker.numeric.evaluation import binders, conditions, derivatives, matrices, matrix_operations
from checker.numeric.evaluation.evaluator import Code, Compiler, Evaluator
from checker.numeric.evaluation.functions import ELEMENTARY, FUNCTIONS, evaluate_power
from checker.numeric.evaluation.values import (
    ONE,
    ZERO,
    Infinite,
    Value,
    add_error,
    compute_reciprocal,
    convert_fraction,
    count_fraction_steps,
    limit_length,
)

_EXACT_POWER_PRECISIONS = 4
_LONG_FRACTION_BITS = 1000
_SPECIAL_COST = 16
_MAX_UNCHECKED_DEPTH = 8  # products nested deeper than this could double the length of a fraction at every level

_CONSTANTS: dict[str, Code] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "euler_gamma": arb.const_euler,
    "catalan": arb.const_catalan,
    "oo": lambda: Infinite(1, divergent=False),
    "true": lambda: True,
    "false": lambda: False,
}


def _compile_number(evaluator: Evaluator, node: Term) -> Code:
    value = convert_fraction(node.value)
    if node.op == Op.INEXACT:
        radius = value * convert_fraction(get_relative_radius(node.value))
        return lambda: add_error(value, radius)
    return lambda: value


def _compile_symbol(evaluator: Evaluator, node: Term) -> Code:
    cell = evaluator.get_cell(node)
    return lambda: cell.value


def _compile_member(evaluator: Evaluator, node: Term) -> Code:
    family = evaluator.compile_operand(node.args[0], node)
    indices = [evaluator.compile_index(index, node) for index in node.args[1:]]
    single_index = indices[0] if len(indices) == 1 else None

    def evaluate_member() -> Value:
        try:
            return family()[(single_index(),) if single_index else tuple([index() for index in indices])]
        except MemberIndexError as error:
            index, length = node.args[1 + error.axis], node.args[0].declaration.axes[error.axis]
            raise evaluator.build_domain_error(
                index >= 1 if error.below else index <= length, IndexRangeError
            ) from None

    return evaluate_member


def _compile_application(evaluator: Evaluator, node: Term) -> Code:
    function, *arguments = evaluator.compile_operands(node)
    return lambda: function().member(tuple(argument() for argument in arguments))


def _compile_fold(combine: Callable[[Value, Value], Value], parts: list[Code], is_deep: bool = False) -> Code:
    if len(parts) == 1:
        return parts[0]
    if len(parts) == 2 and not is_deep:
        a, b = parts
        return (lambda: a() + b()) if combine is add else (lambda: a() * b())
    if len(parts) == 3 and not is_deep:
        a, b, c = parts
        return (lambda: limit_length(a() + b() + c())) if combine is add else (lambda: a() * b() * c())
    return lambda: limit_length(reduce(combine, [part() for part in parts]))


def _compile_product(evaluator: Evaluator, node: Term) -> Code:
    parts = evaluator.compile_operands(node)
    if node.shape is None:
        product = _compile_fold(mul, parts, is_deep=node.depth > _MAX_UNCHECKED_DEPTH)
    else:
        factor, matrix = _compile_fold(mul, parts[:-1]), parts[-1]

        def product() -> Value:
            return matrices.scale_matrix(factor(), matrix())

    codes = dict(zip(node.args, parts, strict=True))
    indicators, unmasked_factors = (
        [codes[factor] for factor in factors] for factors in build.split_indicator_factors(node)
    )
    if not indicators or node.shape is not None:
        return product

    def evaluate_masked() -> Value:
        if all(indicator() for indicator in indicators):
            return product()
        for part in unmasked_factors:
            part()
        return ZERO

    return evaluate_masked


def _compile_call(evaluator: Evaluator, node: Term, function: Callable[..., Value]) -> Code:
    """Compile `function` of the arguments of `node`, so that a domain error carries the violated condition."""
    parts = evaluator.compile_operands(node)
    first = parts[0] if len(parts) == 1 else None
    is_special = node.op == Op.CALL and node.function not in ELEMENTARY

    def call_function() -> Value:
        if is_special:
            evaluator.consume_steps(_SPECIAL_COST * (1 + ctx.prec // 600))
        try:
            return function(first()) if first else function(*[part() for part in parts])
        except DomainError as error:
            raise evaluator.build_domain_error(
                make_term(error.relation, (node.args[error.argument], build.number(error.bound)))
            ) from None
        except UndefinedError as error:
            # Among the integers, the poles of a function such as gamma are not isolated points.
            if (
                is_special
                and error.condition is None
                and all("integer" in s.declaration.facts for s in node.free_symbols)
            ):
                raise evaluator.build_domain_error(abs(node) < build.OO) from None
            raise

    return call_function


def _compile_power(evaluator: Evaluator, node: Term) -> Code:
    if node.shape is not None:
        return _compile_call(evaluator, node, partial(matrix_operations.compute_matrix_power, evaluator))
    base = evaluator.compile_operand(node.args[0], node)
    if node.args[1] is build.MINUS_ONE:
        return lambda: compute_reciprocal(base())
    if node.args[1] is build.TWO:
        return lambda: limit_length((x := base()) * x)
    if any(symbol.declaration.level for symbol in node.args[1].free_symbols):
        return _compile_call(evaluator, node, _evaluate_indexed_power)
    return _compile_call(evaluator, node, partial(_evaluate_counted_power, evaluator))


def _evaluate_counted_power(evaluator: Evaluator, base: Value, exponent: Value) -> Value:
    """Return the power, and count the steps of the arithmetic that follows if it is a long fraction."""
    result = evaluate_power(base, exponent)
    if type(result) is fmpq and result.height_bits() > _LONG_FRACTION_BITS:
        evaluator.consume_steps(count_fraction_steps(result, result))
    return result


def _evaluate_indexed_power(base: Value, exponent: Value) -> Value:
    """Return a long power of a fraction as a ball, because a sum of exact ones takes quadratic time or more."""
    is_fraction = type(base) is fmpq and base.q != 1 and type(exponent) is fmpq
    is_long = is_fraction and abs(exponent) * base.height_bits() > _EXACT_POWER_PRECISIONS * ctx.prec
    return evaluate_power(arb(base) if is_long else base, exponent)


def _compile_indicator(evaluator: Evaluator, node: Term) -> Code:
    condition = evaluator.compile_operand(node.args[0], node)
    return lambda: ONE if condition() else ZERO


def _compile_piecewise(evaluator: Evaluator, node: Term) -> Code:
    parts = evaluator.compile_operands(node)
    cases = list(zip(parts[::2], parts[1::2], strict=True))

    def evaluate_branch() -> Value:
        for value, condition in cases:
            if condition():
                return value()
        raise evaluator.build_domain_error(node.args[1] if len(cases) == 1 else make_term(Op.OR, node.args[1::2]))

    return evaluate_branch


def _compile_unsupported(evaluator: Evaluator, node: Term) -> Code:
    def raise_unsupported() -> Value:
        raise UnreliableEstimateError(
            f"`{node}` cannot be evaluated inside another formula; state it as a claim of its own"
        )

    return raise_unsupported


COMPILERS: dict[str, Compiler] = {
    Op.NUMBER: _compile_number,
    Op.INEXACT: _compile_number,
    Op.CONSTANT: lambda evaluator, node: _CONSTANTS[node.label],
    Op.SYMBOL: _compile_symbol,
    Op.MEMBER: _compile_member,
    Op.APPLY: _compile_application,
    Op.ADD: lambda evaluator, node: _compile_fold(add, evaluator.compile_operands(node)),
    Op.MUL: _compile_product,
    Op.POW: _compile_power,
    Op.CALL: lambda evaluator, node: _compile_call(evaluator, node, FUNCTIONS[node.function]),
    Op.INDICATOR: _compile_indicator,
    Op.PIECEWISE: _compile_piecewise,
    **binders.COMPILERS,
    **matrix_operations.COMPILERS,
    Op.DERIVATIVE: derivatives.compile_derivative,
    **dict.fromkeys(
        (*build.COMPARISONS, Op.FACT, Op.APPROX, Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.IFF),
        conditions.compile_condition,
    ),
    **dict.fromkeys((Op.OPTIMUM, Op.PROPORTIONAL, Op.OFFSET, Op.SAME_OPTIMUM, Op.WITNESS), _compile_unsupported),
}
