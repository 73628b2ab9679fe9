"""Integrals in several dimensions and expectations, by products of rules after a change to independent variables."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from math import prod
from operator import add, mul

from flint import arb, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.samples import INDEPENDENT
from checker.ir.shapes import Shape, get_dimensions
from checker.ir.terms import Term, make_term
from checker.ir.traversal import make_fresh_variable, substitute, transform_term, walk_terms
from checker.numeric.analysis import gauss_rules, singularities
from checker.numeric.analysis.gauss_rules import Axis, Rule
from checker.numeric.analysis.independent import expect_independent
from checker.numeric.analysis.structure import get_degree, get_factors, get_log_degree
from checker.numeric.errors import PrecisionError, StepLimitError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation import matrices
from checker.numeric.evaluation.evaluator import Evaluator, LazyFamily
from checker.numeric.evaluation.functions import gamma, log
from checker.numeric.evaluation.values import (
    HALF,
    ONE,
    ZERO,
    Infinite,
    Value,
    add_error,
    compute_power,
    compute_reciprocal,
    get_magnitude,
)

Integrand = Callable[[Sequence[Value]], Value]

_LEVEL = 600  # above the bound variables of any claim
_MAX_ORDER = 40
_MAX_NESTED = 2
_NODE_COST = 12


def _apply_product_rule(evaluator: Evaluator, function: Integrand, axes: Sequence[Rule]) -> Value:
    evaluator.consume_steps(prod(map(len, axes)) * _NODE_COST * (1 + len(axes)))
    total = None
    for combination in product(*axes):
        value, weight = function([node for node, _ in combination]), prod([w for _, w in combination], start=ONE)
        if type(value) is Infinite:
            raise UnreliableEstimateError("an inner integral or series diverges")
        term = matrices.scale_matrix(weight, value)
        total = term if total is None else total + term
    return total


def _integrate_adaptively(evaluator: Evaluator, function: Integrand, axes: Sequence[Axis]) -> Value:
    """Refine each of `axes` until the estimate is stable. The sum of the last changes is the error."""
    estimates: dict[tuple[int, ...], Value] = {}
    size = [-(2**60)]

    def evaluate_and_track(nodes: Sequence[Value]) -> Value:
        value = function(nodes)
        if not estimates and type(value) is not Infinite:
            size[0] = max(size[0], *map(get_magnitude, matrices.get_entries(value)))
        return value

    def estimate_at(levels: list[int]) -> list[Value]:
        if tuple(levels) not in estimates:
            estimates[tuple(levels)] = _apply_product_rule(
                evaluator, evaluate_and_track, [axis(i) for axis, i in zip(axes, levels, strict=True)]
            )
        return matrices.get_entries(estimates[tuple(levels)])

    def measure_change(levels: list[int], i: int) -> list[Value]:
        finer = estimate_at([level + (j == i) for j, level in enumerate(levels)])
        return [new - old for new, old in zip(finer, estimate_at(levels), strict=True)]

    def is_small(changes: list[Value], levels: list[int]) -> bool:
        scale = max(size[0] - 12, *map(get_magnitude, estimate_at(levels)))
        return all(arb(c).contains(0) or get_magnitude(c) <= scale - evaluator.target_bits for c in changes)

    levels = [0] * len(axes)
    estimate_at(levels)
    for i in range(len(axes)):  # first refine each axis with the others at level 0
        axis_levels = [0] * len(axes)
        while not is_small(measure_change(axis_levels, i), axis_levels):
            axis_levels[i] += 1
        levels[i] = axis_levels[i]
    while True:
        changes = [measure_change(levels, i) for i in range(len(axes))]
        unconverged_axes = [i for i, axis_changes in enumerate(changes) if not is_small(axis_changes, levels)]
        if not unconverged_axes:
            break
        levels = [level + (i in unconverged_axes) for i, level in enumerate(levels)]
    flat = [
        add_error(value + sum(parts, ZERO), sum(map(abs, parts), ZERO))
        for value, *parts in zip(estimate_at(levels), *changes, strict=True)
    ]
    sample = estimates[tuple(levels)]
    return matrices.build_matrix(*matrices.get_shape(sample), flat) if matrices.is_matrix(sample) else flat[0]


def _compile_flat_function(evaluator: Evaluator, body: Term, variables: Sequence[Term]) -> tuple[Integrand, int]:
    """Return `body` as a function of the concatenated entries of `variables`, and the number of entries."""
    shapes = [tuple(map(evaluator.evaluate_integer, get_dimensions(variable))) for variable in variables]
    code, cost = evaluator.compile_term(body), evaluator.estimate_steps(body) + _NODE_COST

    def evaluate_flat(flat: Sequence[Value]) -> Value:
        evaluator.consume_steps(cost)
        with evaluator.bind_symbols(*variables) as cells:
            used = 0
            for cell, variable, (height, width) in zip(cells, variables, shapes, strict=True):
                entries, used = list(flat[used : used + height * width]), used + height * width
                cell.set_value(entries[0] if variable.shape is None else matrices.build_matrix(height, width, entries))
            return code()

    return evaluate_flat, sum(height * width for height, width in shapes)


def _compute_normal_mean(
    evaluator: Evaluator, function: Integrand, mean: list[Value], root: Value, order: int | None
) -> Value:
    """Return the mean of `function` under N(`mean`, `root` `root`'). `order` is its degree, if it is a polynomial."""
    rows = matrices.get_rows(root)

    def evaluate_whitened(z: Sequence[Value]) -> Value:
        return function([sum(map(mul, row, z, strict=False), center) for row, center in zip(rows, mean, strict=True)])

    if order is None or order > 2 * _MAX_ORDER:
        return _integrate_adaptively(evaluator, evaluate_whitened, [gauss_rules.get_normal_rule] * len(mean))
    return _apply_product_rule(evaluator, evaluate_whitened, [gauss_rules.get_hermite_rule(order // 2 + 1)] * len(mean))


def _is_whole_space(node: Term) -> bool:
    return node.op == Op.INTEGRAL and (node.args[1].shape is not None or node.args[2:] == (build.MINUS_OO, build.OO))


def integrate_gaussian(evaluator: Evaluator, node: Term, any_factor: bool = False) -> Value | None:
    """Integrate exp(concave quadratic) times a polynomial, or any smooth factor if `any_factor`, over the whole
    space.
    """
    variables: list[Term] = []
    while _is_whole_space(node):
        variables.append(node.args[1])
        node = node.args[0]
    bound = frozenset(variables)
    kernel = [
        f for f in get_factors(node) if not f.free_symbols.isdisjoint(bound) and (get_log_degree(f, bound) or 3) <= 2
    ]
    if not kernel:
        return None
    other_factors = build.mul(*(factor for factor in get_factors(node) if factor not in kernel))
    order = get_degree(other_factors, bound)
    if order is None and not any_factor:
        return None
    density, count = _compile_flat_function(evaluator, build.mul(*kernel), variables)
    try:
        origin = density([ZERO] * count)
        mean, root = _complete_square(lambda x: log(density(x) * compute_reciprocal(origin)), count)
    except UndefinedError, PrecisionError:
        return None
    mass = density(mean) * root.det() * compute_power(2 * arb.pi(), fmpq(count, 2))
    return matrices.scale_matrix(
        mass,
        _compute_normal_mean(
            evaluator, _compile_flat_function(evaluator, other_factors, variables)[0], mean, root, order
        ),
    )


def _complete_square(quadratic: Integrand, count: int) -> tuple[list[Value], Value]:
    """Return the maximiser m of the concave `quadratic`, and R such that it decreases by z'z/2 from m to m + R z."""
    origin = quadratic([ZERO] * count)

    def evaluate_offset(*moves: tuple[int, int]) -> Value:
        return quadratic([fmpq(sum(step for axis, step in moves if axis == i)) for i in range(count)]) - origin

    up, down = [evaluate_offset((i, 1)) for i in range(count)], [evaluate_offset((i, -1)) for i in range(count)]
    cross = {(i, j): up[i] + up[j] - evaluate_offset((i, 1), (j, 1)) for i in range(count) for j in range(i)}
    precision = matrices.tabulate_matrix(
        count, count, lambda i, j: -up[i] - down[i] if i == j else cross[max(i, j), min(i, j)]
    )
    slope = matrices.tabulate_matrix(count, 1, lambda i, j: (up[i] - down[i]) * HALF)
    root = matrices.invert_matrix(matrices.compute_cholesky(precision)).transpose()
    return matrices.get_entries(root * (root.transpose() * slope)), root


def _integrate_radially(evaluator: Evaluator, body: Term, variable: Term) -> Value | None:
    """Reduce to a radial integral if `body` is a function of one quadratic form times a cubic, as for Student's t.

    The mean of a cubic over a sphere equals its mean over the endpoints of the axes.
    """
    only = frozenset((variable,))
    radius, minimum_value, center, ray = _make_placeholders(
        [None, None, variable.shape, variable.shape], body, variable
    )
    for form in walk_terms(body):
        if form.shape is None and form.free_symbols <= body.free_symbols and get_degree(form, only) == 2:
            level = build.add(minimum_value, build.power(radius, build.TWO))
            outer = transform_term(body, lambda node, form=form, level=level: level if node is form else node)  # type: ignore[misc]
            order = get_degree(outer, only)
            if order is not None and order <= 3 and not any(node.op == Op.DERIVATIVE for node in walk_terms(body)):
                break
    else:
        return None
    quadratic, count = _compile_flat_function(evaluator, form, [variable])
    try:
        mean, root = _complete_square(lambda x: -quadratic(x) * HALF, count)
    except UndefinedError, PrecisionError:
        return None
    along = substitute(outer, {variable: build.add(center, build.mul(radius, ray))})
    shell = make_term(
        Op.INTEGRAL, (build.mul(build.power(radius, build.number(count - 1)), along), radius, build.ZERO, build.OO)
    )
    axes = matrices.get_rows(root.transpose())
    rays = [[side * x for x in axis] for axis in axes for side in (1, -1)] if order else axes[:1]
    (height, width), values = map(evaluator.evaluate_integer, get_dimensions(variable)), []
    with evaluator.bind_symbols(minimum_value, center, ray) as cells:
        cells[0].set_value(quadratic(mean))
        cells[1].set_value(matrices.build_matrix(height, width, mean))
        for direction in rays:
            cells[2].set_value(matrices.build_matrix(height, width, direction))
            values.append(evaluator.evaluate_term(shell))
    if len({value.sign for value in values if type(value) is Infinite}) > 1:
        return Infinite(0)
    sphere = 2 * compute_power(arb.pi(), fmpq(count, 2)) / gamma(fmpq(count, 2))
    return matrices.scale_matrix(sphere * root.det() / len(rays), reduce(add, values))


def _make_placeholders(shapes: Sequence[Shape], *avoid: Term) -> list[Term]:
    placeholders: list[Term] = []
    for shape in shapes:
        placeholders.append(make_fresh_variable(build.symbol("t", shape=shape, level=_LEVEL), *avoid, *placeholders))
    return placeholders


def _is_smooth(evaluator: Evaluator, body: Term, variable: Term) -> bool:
    features = singularities.find_features(evaluator, body, variable)
    return not (features.breakpoints or features.step_arguments or features.is_incomplete)


def integrate_over_space(evaluator: Evaluator, body: Term, variable: Term) -> Value:
    """Integrate `body` over all values of the vector or matrix `variable`."""
    full_integral = make_term(Op.INTEGRAL, (body, variable, build.MINUS_OO, build.OO))
    if (estimate := integrate_gaussian(evaluator, full_integral)) is not None:
        return estimate
    height, width = map(evaluator.evaluate_integer, get_dimensions(variable))
    if height * width > 1 and (estimate := _integrate_radially(evaluator, body, variable)) is not None:
        return estimate
    smooth = height * width > 1 and _is_smooth(evaluator, body, variable)
    try:
        if smooth and (estimate := integrate_gaussian(evaluator, full_integral, any_factor=True)) is not None:
            return estimate
    except StepLimitError:
        raise
    except UnreliableEstimateError:
        pass
    return _integrate_nested(evaluator, body, variable)


def _integrate_nested(evaluator: Evaluator, body: Term, variable: Term) -> Value:
    height, width = map(evaluator.evaluate_integer, get_dimensions(variable))
    if height * width > _MAX_NESTED:
        raise StepLimitError(f"an integral without a Gaussian factor is evaluated in up to {_MAX_NESTED} dimensions")
    i, j, *coordinates = _make_placeholders([None] * (2 + height * width), body, variable)
    chosen = (build.mul(make_term(Op.INDICATOR, (build.add(i, j).eq(k + 2),)), x) for k, x in enumerate(coordinates))
    value = (
        coordinates[0]
        if variable.shape is None
        else make_term(Op.TABULATE, (build.add(*chosen), i, j, *variable.shape))
    )
    nested = substitute(body, {variable: value})
    for x in coordinates:
        nested = make_term(Op.INTEGRAL, (nested, x, build.MINUS_OO, build.OO))
    return evaluator.evaluate_term(nested)


def evaluate_expectation(evaluator: Evaluator, node: Term) -> Value:
    body, variable, distribution = node.args
    if distribution.label == INDEPENDENT:
        return expect_independent(evaluator, node)
    parameters = [evaluator.evaluate_term(parameter) for parameter in distribution.args]
    return _EXPECTATION_RULES[distribution.label](
        evaluator, node, get_degree(body, frozenset((variable,))), *parameters
    )


def _expect_normal(evaluator: Evaluator, node: Term, order: int | None, mean: Value, covariance: Value) -> Value:
    body, variable, distribution = node.args
    function, count = _compile_flat_function(evaluator, body, [variable])
    if order is not None or (count > 1 and _is_smooth(evaluator, body, variable)):
        center = matrices.get_entries(mean) * (1 if matrices.is_matrix(mean) else count)
        try:
            return _compute_normal_mean(evaluator, function, center, matrices.compute_cholesky(covariance), order)
        except StepLimitError:
            raise
        except UnreliableEstimateError:
            pass
    offset, covariance_term = build.subtract(variable, distribution.args[0]), distribution.args[1]
    if variable.shape is None:
        distance, volume = build.divide(build.mul(offset, offset), covariance_term), covariance_term
    else:
        distance, volume = build.mul(offset.T, covariance_term.I, offset), make_term(Op.DET, (covariance_term,))
    norm = build.mul(build.power(build.mul(build.TWO, build.PI), build.number(count)), volume)
    density = build.mul(
        build.power(norm, build.negate(build.HALF)), build.call("exp", build.mul(build.negate(build.HALF), distance))
    )
    return _integrate_nested(evaluator, build.mul(density, body), variable)


def _expect_dirichlet(evaluator: Evaluator, node: Term, order: int | None, concentrations: Value) -> Value:
    """Use the stick-breaking construction, whose fractions are independent beta variables."""
    body, variable = node.args[:2]
    alphas, of_weights = matrices.get_entries(concentrations), evaluator.compile_function(body, variable)
    pairs = [(alpha, sum(alphas[k + 1 :], ZERO)) for k, alpha in enumerate(alphas[:-1])]

    def evaluate_fractions(fractions: Sequence[Value]) -> Value:
        weights, remainder = [], ONE
        for fraction, complement in fractions:
            weights.append(remainder * fraction)
            remainder *= complement
        weights.append(remainder)
        if not variable.declaration.axes:
            return of_weights(matrices.build_matrix(len(weights), 1, weights))
        family = LazyFamily(_raise_undefined)
        family.update({(k,): weight for k, weight in enumerate(weights, 1)})
        return of_weights(family)

    if order is not None and order < 2 * _MAX_ORDER:
        return _apply_product_rule(
            evaluator, evaluate_fractions, [gauss_rules.build_jacobi_rule(a, b, order // 2 + 1) for a, b in pairs]
        )
    return _integrate_adaptively(
        evaluator, evaluate_fractions, [gauss_rules.build_beta_axis(a, b, evaluator.target_bits) for a, b in pairs]
    )


def _raise_undefined(index: tuple[int, ...]) -> Value:
    raise UndefinedError


def _expect_wishart(evaluator: Evaluator, node: Term, order: int | None, scale: Value, freedom: Value) -> Value:
    """Use the Bartlett decomposition: chi variables on the diagonal, and standard normals below it."""
    body, variable = node.args[:2]
    root, size = matrices.compute_cholesky(scale), matrices.get_shape(scale)[0]
    of_matrix = evaluator.compile_function(body, variable)
    shapes = [(freedom - i) * HALF for i in range(size)]
    below = size * (size - 1) // 2

    def evaluate_nodes(nodes: Sequence[Value]) -> Value:
        def get_factor_entry(i: int, j: int) -> Value:
            return (
                compute_power(2 * nodes[i], HALF) if i == j else nodes[size + i * (i - 1) // 2 + j] if i > j else ZERO
            )

        factor = root * matrices.tabulate_matrix(size, size, get_factor_entry)
        value = factor * factor.transpose()
        return of_matrix(value[0, 0] if variable.shape is None else value)

    if order is not None and order < _MAX_ORDER:
        return _apply_product_rule(
            evaluator,
            evaluate_nodes,
            [gauss_rules.build_laguerre_rule(a, order // 2 + 1) for a in shapes]
            + [gauss_rules.get_hermite_rule(order + 1)] * below,
        )
    return _integrate_adaptively(
        evaluator,
        evaluate_nodes,
        [gauss_rules.build_gamma_axis(a, evaluator.target_bits) for a in shapes]
        + [gauss_rules.get_normal_rule] * below,
    )


_EXPECTATION_RULES: dict[str, Callable[..., Value]] = {
    "normal": _expect_normal,
    "dirichlet": _expect_dirichlet,
    "wishart": _expect_wishart,
}
