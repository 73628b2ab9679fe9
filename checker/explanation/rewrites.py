"""Rewrites that apply one textbook law to a formula as it is written. Their results are verified by the caller."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product as cartesian_product
from math import prod

from checker.engine.tidying import (
    Product,
    build_product,
    build_sum,
    is_quadratic_form,
    negate_term,
    split_product,
    split_sum,
    tidy_operation,
)
from checker.explanation.notations import get_text, is_expectation, rewrite_subterms, substitute_values
from checker.ir import build
from checker.ir.build import ONE, ZERO, call, number
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import get_base_symbol, replace_args

_MAX_EXPANDED_TERMS = 9


def replace_body(binder: Term, body: Term) -> Term:
    return replace_args(binder, (body, *binder.args[1:]))


def is_linear_operator(node: Term) -> bool:
    return node.op in (Op.SUM, Op.INTEGRAL) or is_expectation(node)


def get_bound_symbols(operator: Term) -> frozenset[Term]:
    """Return the symbols that the sum, product, integral or expectation `operator` binds in its body."""
    return operator.args[0].free_symbols - operator.free_symbols


def _depends_on(node: Term, symbols: Iterable[Term]) -> bool:
    return not node.free_symbols.isdisjoint(symbols)


def _partition_product(node: Term, symbols: Collection[Term]) -> tuple[Term, Term]:
    """Return the scalar factors of `node` that are free of `symbols`, and the other factors."""
    product = split_product(node)
    varying = {
        base: exponent
        for base, exponent in product.powers.items()
        if _depends_on(base, symbols) or _depends_on(exponent, symbols)
    }
    constants = {base: exponent for base, exponent in product.powers.items() if base not in varying}
    return Product(product.coefficient, constants).to_term(), Product(
        powers=varying, matrices=product.matrices
    ).to_term()


def apply_linearity(operator: Term) -> Term:
    """Return the sum, integral or expectation `operator` split into its terms, with constant factors outside."""
    bound, parts = get_bound_symbols(operator), []
    for summand in split_sum(operator.args[0]):
        if not _depends_on(summand, bound) and operator.op != Op.INTEGRAL:
            parts.append(build_product([count_terms(operator), summand]))
        else:
            constant, varying = _partition_product(summand, bound)
            parts.append(build_product([constant, replace_body(operator, varying)]))
    return build_sum(parts)


def count_terms(operator: Term) -> Term:
    """Return the sum or the expectation `operator` of the constant 1."""
    if operator.op == Op.NOTATION:
        return ONE
    return build_sum([operator.args[3], negate_term(operator.args[2]), ONE])


def enumerate_terms(node: Term) -> tuple[Term, ...]:
    """Return the terms of the sum `node`, or none unless it has a fixed small number of them."""
    body, index, low, high = node.args
    first, last = get_integer_value(low), get_integer_value(high)
    if first is None or last is None or not 0 < last - first < _MAX_EXPANDED_TERMS:
        return ()
    return tuple(substitute_values(body, {index: number(value)}) for value in range(first, last + 1))


def expand_logarithms(root: Term, variables: Collection[Term] = ()) -> Term:
    """Return `root` with each logarithm of a product, quotient, power or exponential expanded. If `variables` are
    given, a product that is free of them stays whole.
    """

    def expand_node(node: Term) -> Term | None:
        if node.function == "log" and node.shape is None:
            expanded = _expand_logarithm(node.args[0], variables)
            return node if expanded.function == "log" else expanded
        if (
            node.op in (Op.ADD, Op.NEG)
            and (args := tuple(expand_logarithms(arg, variables) for arg in node.args)) != node.args
        ):
            return tidy_operation(replace_args(node, args))
        return None

    return rewrite_subterms(root, expand_node)


def _expand_logarithm(argument: Term, variables: Collection[Term]) -> Term:
    if variables and not _depends_on(argument, variables):
        return call("log", argument)
    if argument.function == "exp":
        return argument.args[0]
    if argument.op == Op.PRODUCT:
        return make_term(Op.SUM, (_expand_logarithm(argument.args[0], variables), *argument.args[1:]))
    product = split_product(argument)
    if product.coefficient <= 0 or (product.coefficient == 1 and product.powers == {argument: ONE}):
        return call("log", argument)
    if is_quadratic_form(argument) or not product.powers or list(product.powers) == [build.PI]:
        return call("log", argument)
    has_pi = product.powers.get(build.PI) is ONE
    parts = [
        build_product([exponent, _expand_logarithm(base, variables)])
        for base, exponent in product.powers.items()
        if not (has_pi and base is build.PI)
    ]
    if has_pi:
        parts.insert(0, call("log", build_product([number(product.coefficient), build.PI])))
    elif product.coefficient != 1:
        is_reciprocal = product.coefficient.numerator == 1
        logarithm = call("log", number(1 / product.coefficient if is_reciprocal else product.coefficient))
        parts.insert(0, negate_term(logarithm) if is_reciprocal else logarithm)
    return build_sum(parts)


def convert_to_gammas(root: Term) -> Term:
    """Return `root` with each beta function and binomial coefficient written with gamma functions or factorials."""

    def convert_node(node: Term) -> Term | None:
        if node.function not in ("beta", "binomial"):
            return None
        a, b = node.args
        if node.function == "beta":
            return call("gamma", a) * call("gamma", b) / call("gamma", build_sum([a, b]))
        return call("factorial", a) / (call("factorial", b) * call("factorial", build_sum([a, negate_term(b)])))

    return rewrite_subterms(root, convert_node)


def combine_powers(root: Term) -> Term:
    """Return `root` with the exponents of equal bases added, also across a product over an index."""

    def combine_node(node: Term) -> Term | None:
        if node.shape is not None or node.op not in (Op.MUL, Op.DIV, Op.PRODUCT):
            return None
        product = _collect_powers(node)
        exponent = product.powers.pop(build.E, ZERO)
        if exponent is not ZERO:
            product.multiply_power(call("exp", exponent), ONE)
        combined = split_product(product.to_term()).to_term()
        return combined if _count_powers(combined) < _count_powers(node) or _has_product(node) else None

    return rewrite_subterms(root, combine_node)


def _has_product(node: Term) -> bool:
    return any(base.op == Op.PRODUCT for base in split_product(node).powers)


def _count_powers(node: Term) -> int:
    return sum(map(_count_powers, node.args)) if node.op in (Op.MUL, Op.DIV, Op.NEG) else node.op != Op.NUMBER


def _collect_powers(node: Term) -> Product:
    """Return `node` as a product in which all exponentials have the base E."""
    source = split_product(node)
    result = Product(source.coefficient)
    for base, exponent in source.powers.items():
        if base.function == "exp":
            factors = [(build.E, base.args[0])]
        elif base.op == Op.PRODUCT:
            factors = _distribute_product(base)
        else:
            factors = [(base, ONE)]
        for inner_base, inner_exponent in factors:
            result.multiply_power(inner_base, build_product([exponent, inner_exponent]))
    return result


def _distribute_product(node: Term) -> list[tuple[Term, Term]]:
    """Return the powers of the product over an index `node`. A base that is free of the index sums its exponents."""
    body, index = _collect_powers(node.args[0]), node.args[1]
    powers = [(number(body.coefficient), count_terms(node))]
    for base in [base for base in body.powers if index not in base.free_symbols]:
        powers.append((base, apply_linearity(make_term(Op.SUM, (body.powers.pop(base), *node.args[1:])))))
    rest = Product(powers=body.powers).to_term()
    return powers if rest is ONE else [*powers, (replace_body(node, rest), ONE)]


def drop_constant_factors(node: Term, variables: Collection[Term]) -> Term:
    """Return `node` without the factors, and the terms of exponents, that are free of `variables`."""
    varying = split_product(_partition_product(node, variables)[1])
    result = Product(matrices=varying.matrices)
    for base, exponent in varying.powers.items():
        if base.function == "exp":
            base = call("exp", drop_constant_terms(base.args[0], variables))
        elif base.op == Op.PRODUCT and not _depends_on(exponent, variables):
            base = replace_body(base, drop_constant_factors(base.args[0], variables))
        elif base.op in (Op.MUL, Op.DIV) and not _depends_on(exponent, variables):
            base = drop_constant_factors(base, variables)
        result.multiply_power(base, exponent)
    return result.to_term()


def drop_constant_terms(node: Term, variables: Collection[Term]) -> Term:
    """Return `node` without the summands that are free of `variables`, also inside linear operations."""
    parts = []
    for summand in split_sum(node):
        if not _depends_on(summand, variables):
            continue
        constant, varying = _partition_product(summand, variables)
        if varying.op == Op.ADD:
            varying = drop_constant_terms(varying, variables)
        elif is_linear_operator(varying) and _depends_on(varying.args[0], variables):
            varying = replace_body(varying, drop_constant_terms(varying.args[0], variables))
        parts.append(build_product([constant, varying]))
    return build_sum(parts)


def convert_forms_to_traces(root: Term, kept: Collection[str], *, rotate: bool) -> Term:
    """Return `root` with each quadratic form, unless its text is in `kept`, as a trace. With `rotate`, its first
    factor moves to the end.
    """

    def convert_node(node: Term) -> Term | None:
        if node.op == Op.TRACE:
            return node
        if node.op != Op.MUL or node.shape is not None:
            return None
        product, powers = split_product(node), {}
        for base, exponent in product.powers.items():
            if is_quadratic_form(base) and get_text(base) not in kept:
                factors = (*base.args[1:], base.args[0]) if rotate else base.args
                powers[make_term(Op.TRACE, (make_term(Op.MUL, factors),))] = exponent
            else:
                powers[convert_forms_to_traces(base, kept, rotate=rotate) if base is not node else base] = exponent
        return node if powers == product.powers else replace(product, powers=powers).to_term()

    return rewrite_subterms(root, convert_node)


def multiply_out(root: Term) -> Term:
    """Return `root` with each product or square of sums multiplied out, without collecting like terms."""

    def expand_node(node: Term) -> Term | None:
        if node.op not in (Op.ADD, Op.MUL, Op.NEG, Op.POW):
            return None
        summands = _list_expanded_terms(node)
        return make_term(Op.ADD, tuple(summands)) if summands[1:] else summands[0]

    return rewrite_subterms(root, expand_node)


def _list_expanded_terms(node: Term) -> list[Term]:
    match node.op:
        case Op.ADD:
            return [summand for arg in node.args for summand in _list_expanded_terms(arg)]
        case Op.NEG:
            return list(map(negate_term, _list_expanded_terms(node.args[0])))
        case Op.TRANSPOSE if node.args[0].op == Op.ADD:
            return list(map(_transpose_product, _list_expanded_terms(node.args[0])))
        case Op.MUL | Op.POW:
            is_power = node.op == Op.POW and node.args[1] in (build.TWO, number(3))
            factors = node.args if node.op == Op.MUL else node.args[:1] * int(node.args[1].value) if is_power else ()
            options = list(map(_list_expanded_terms, factors))
            if not options or prod(map(len, options)) > _MAX_EXPANDED_TERMS:
                return [node]
            return list(map(build_product, cartesian_product(*options)))
    return [multiply_out(node)]


def _transpose_product(node: Term) -> Term:
    product = split_product(node)
    return replace(product, matrices=[tidy_operation(matrix.T) for matrix in reversed(product.matrices)]).to_term()


def apply_derivative_rule(node: Term) -> tuple[Term, str] | None:
    """Return the scalar derivative `node` after one use of the product, quotient or chain rule, and its name."""
    body, variable = node.args
    constant, varying = _partition_product(body, [get_base_symbol(variable)])
    operands = [arg for arg in varying.args if _depends_on(arg, [get_base_symbol(variable)])]
    if node.shape is not None or any(arg.shape is not None for arg in varying.args) or not operands:
        return None
    derivatives = [replace_body(node, operand) for operand in operands]
    if varying.op == Op.MUL and len(operands) == 2:
        result, rule = derivatives[0] * operands[1] + operands[0] * derivatives[1], "the product rule"
    elif varying.op == Op.DIV and len(operands) == 2:
        numerator = derivatives[0] * operands[1] - operands[0] * derivatives[1]
        result, rule = numerator / operands[1] ** 2, "the quotient rule"
    elif operands[1:] or operands[0] is variable or (outer := _differentiate_outer(varying, operands[0])) is None:
        return None
    else:
        result, rule = outer * derivatives[0], "the chain rule"
    return result if constant is ONE else build_product([constant, result]), rule


def _differentiate_outer(node: Term, inner: Term) -> Term | None:
    if node.op == Op.POW and node.args[0] is inner:
        return build_product([node.args[1], inner ** build_sum([node.args[1], build.MINUS_ONE])])
    if node.op == Op.DIV and node.args[0] is ONE:
        return -(ONE / inner**2)
    derivatives = {
        "exp": node,
        "log": ONE / inner,
        "sqrt": ONE / (2 * node),
        "sin": call("cos", inner),
        "cos": -call("sin", inner),
    }
    return derivatives.get(node.function)


def distribute_derivatives(root: Term) -> Term:
    """Return `root` with each derivative of a sum taken term by term, and constant factors outside."""

    def distribute_node(node: Term) -> Term | None:
        if node.op != Op.DERIVATIVE or node.args[0].shape is not None:
            return None
        body, variable = node.args
        symbols = [get_base_symbol(variable)]
        parts = []
        for summand in split_sum(body):
            if _depends_on(summand, symbols):
                constant, varying = _partition_product(summand, symbols)
                if varying.op == Op.SUM and varying.args[1] not in variable.free_symbols:
                    derivative = replace_body(varying, distribute_derivatives(replace_body(node, varying.args[0])))
                elif varying.op == Op.ADD:
                    derivative = distribute_derivatives(replace_body(node, varying))
                else:
                    derivative = replace_body(node, varying)
                parts.append(build_product([constant, derivative]))
        return build_sum(parts) if parts else None

    return rewrite_subterms(root, distribute_node)
