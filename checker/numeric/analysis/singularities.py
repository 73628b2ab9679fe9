"""Breakpoints, poles and peaks of a function of one variable, derived from its syntax because quadrature misses
them.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

from flint import arb, fmpq

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.ir.traversal import make_fresh_variable, substitute, transform_term, walk_terms
from checker.numeric.analysis import roots
from checker.numeric.analysis.roots import Interval
from checker.numeric.analysis.structure import get_degree, get_factors, is_infinite, is_oscillating_call
from checker.numeric.errors import PrecisionError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ONE, Value, get_magnitude, get_midpoint, round_to_bits

_STEEP_FUNCTIONS = ("exp", "tanh", "erf", "erfc", "atan", "cosh", "sinh")
_RANGE_BINDERS = (Op.SUM, Op.PRODUCT, Op.LARGEST, Op.SMALLEST, Op.FORALL)
_MAX_BREAKPOINTS = 300
_MAX_LOGARITHM = 5000


def get_switching_terms(node: Term) -> list[Term]:
    """Return the terms at whose zeros `node` changes from one formula to another."""
    if node.op == Op.CALL and node.function in ("abs", "sign"):
        return [node.args[0]]
    if node.op == Op.CALL and node.function in ("max", "min"):
        return [build.subtract(a, b) for a, b in combinations(node.args, 2)]
    if node.op in build.COMPARISONS and node.args[0].shape is None:
        return [] if any(map(is_infinite, node.args)) else [build.subtract(*node.args)]
    return []


@dataclass
class IntegrandFeatures:
    """The subterms of an integrand that locate its singularities and peaks."""

    breakpoints: list[Term] = field(default_factory=list)
    poles: list[Term] = field(default_factory=list)
    step_arguments: list[Term] = field(default_factory=list)  # the body jumps where one of these passes an integer
    exponents: list[Term] = field(default_factory=list)  # the body changes greatly if one changes by 1
    bases: list[Term] = field(default_factory=list)  # the body changes greatly if one doubles
    support_bounds: list[Term] = field(default_factory=list)  # an integer support may end at their zeros
    phases: list[Term] = field(default_factory=list)
    is_incomplete: bool = False  # there may be breakpoints that are not listed
    lengths: list[Term] = field(default_factory=list)  # of the unrolled sums


def find_features(evaluator: Evaluator, body: Term, variable: Term) -> IntegrandFeatures:
    cached = evaluator.analysis_cache.get((body, variable))
    if cached is None or cached[1] != [evaluator.compile_term(length)() for length in cached[0].lengths]:
        features = IntegrandFeatures()
        _collect_features(evaluator, body, variable, features, body.free_symbols, set())
        # A factor exp(a x + b) has no peak, unless it also occurs elsewhere, as in a sigmoid.
        uses = Counter(arg for node in walk_terms(body) for arg in node.args)
        exponential_arguments = [
            f.args[0] for f in get_factors(body) if f.function == "exp" and max(uses[f], uses[f.args[0]]) < 2
        ]
        features.exponents = [
            u
            for u in features.exponents
            if u not in exponential_arguments or get_degree(u, frozenset((variable,))) != 1
        ]
        cached = evaluator.analysis_cache[body, variable] = (
            features,
            [evaluator.compile_term(length)() for length in features.lengths],
        )
    return cached[0]


def _collect_features(
    evaluator: Evaluator,
    node: Term,
    variable: Term,
    features: IntegrandFeatures,
    outer: frozenset[Term],
    seen: set[Term],
) -> None:
    if variable not in node.free_symbols or node in seen:
        return
    seen.add(node)

    def add_features(feature_list: list[Term], *parts: Term) -> None:
        for part in parts:
            if variable in part.free_symbols and part not in feature_list:
                if part.free_symbols <= outer:
                    feature_list.append(part)
                else:
                    features.is_incomplete |= feature_list is features.breakpoints

    children = list(node.args)
    ends = [end for end in node.args[2:] if not is_infinite(end)]
    if node.op in _RANGE_BINDERS and len(ends) == 2 and all(end.free_symbols <= outer - {variable} for end in ends):
        if get_degree(node, frozenset((variable,))) is not None:
            return
        features.lengths += ends
        children = evaluator.unroll_binder(node)
        if node.op in (Op.LARGEST, Op.SMALLEST):
            add_features(features.breakpoints, *(build.subtract(a, b) for a, b in combinations(children, 2)))
    elif node.op == Op.AT:
        children = (
            [substitute(node.args[0], {node.args[1]: node.args[2]})] if _is_derivative_free(node.args[0]) else children
        )
    elif node.op == Op.INTEGRAL:
        # The inner integral has a breakpoint where a breakpoint of its body meets one of its limits.
        inner = [switching_term for part in walk_terms(node.args[0]) for switching_term in get_switching_terms(part)]
        features.is_incomplete |= (
            any(
                node.args[1] in switching_term.free_symbols and variable in switching_term.free_symbols
                for switching_term in inner
            )
            and len(inner) > 1
        )
        add_features(
            features.breakpoints,
            *(substitute(switching_term, {node.args[1]: end}) for switching_term in inner for end in ends),
        )
    add_features(features.breakpoints, *get_switching_terms(node))
    if node.op == Op.POW and node.shape is None:
        base, exponent = node.args
        if exponent.op != Op.NUMBER or exponent.value < 0 or exponent.value.denominator != 1:
            add_features(features.poles, base)
            add_features(features.bases, base)
    elif node.op == Op.CALL:
        argument = node.args[-1]
        add_features(features.exponents, *[argument] * (node.function in _STEEP_FUNCTIONS))
        add_features(features.phases, *[argument] * is_oscillating_call(node, variable))
        add_features(features.poles, *{"log": [argument], "tan": [build.call("cos", argument)]}.get(node.function, ()))
        if node.function in ("binomial", "ff", "rf", "beta"):
            add_features(features.support_bounds, *node.args, build.subtract(*node.args), build.add(*node.args))
        add_features(features.support_bounds, *[argument] * (node.function in ("gamma", "factorial")))
        if node.function in ("floor", "ceiling", "mod"):
            add_features(features.step_arguments, build.divide(*node.args) if node.function == "mod" else argument)
    for child in children:
        _collect_features(evaluator, child, variable, features, outer, seen)


def _is_derivative_free(node: Term) -> bool:
    return not any(part.op == Op.DERIVATIVE for part in walk_terms(node))


def find_peaks(
    evaluator: Evaluator, features: IntegrandFeatures, variable: Term, interval: Interval
) -> list[tuple[Value, Value]]:
    """Return the center and width of each region in which the integrand may change sharply."""
    results = []
    for node in (*features.exponents, *features.bases):
        relative = node in features.bases
        try:
            function = evaluator.compile_function(node, variable)
            for center in _find_peak_centers(evaluator, node, variable, interval, relative):
                if (width := _estimate_peak_width(function, center, relative)) is not None:
                    results.append((center, width))
        except UndefinedError, PrecisionError:
            continue
    return results


def _find_peak_centers(
    evaluator: Evaluator, node: Term, variable: Term, interval: Interval, relative: bool
) -> list[fmpq]:
    if polynomial := roots.interpolate_polynomial(evaluator, node, variable):
        poly = polynomial[0]
        centers = roots.find_real_roots(poly.derivative(), polynomial[1]) + (
            [] if relative else roots.find_real_roots(*polynomial)
        )
    elif (logarithms := _find_logarithmic_centers(evaluator, node, variable)) is not None:
        if any(abs(y) > _MAX_LOGARITHM and (interval[1] is None if y > 0 else interval[0] == 0) for y in logarithms):
            raise UnreliableEstimateError(
                "an integrand has a peak too far out to be reached; substitute for the logarithm"
            )
        centers = [arb(y).exp() for y in logarithms if abs(y) < _MAX_LOGARITHM]
    else:
        squared = [part.args[0] for part in walk_terms(node) if part.op == Op.POW and part.args[1] is build.TWO]
        simple = [part for part in squared if part.shape is None and part.free_symbols <= node.free_symbols]
        parts = simple if relative or simple else [node]
        centers = [x for part in parts for x in roots.find_zeros(evaluator, part, variable, interval)]
    return [round_to_bits(center, 200) for center in centers]


def _find_logarithmic_centers(evaluator: Evaluator, node: Term, variable: Term) -> list[Value] | None:
    """If `node` is a polynomial in log(`variable`), return the logarithms of its zeros and stationary points."""
    logarithm, log_variable = build.call("log", variable), make_fresh_variable(variable, node)
    rewritten = evaluator.memoize_analysis(
        (node, logarithm), lambda: transform_term(node, lambda part: log_variable if part is logarithm else part)
    )
    polynomial = (
        None if variable in rewritten.free_symbols else roots.interpolate_polynomial(evaluator, rewritten, log_variable)
    )
    return polynomial and roots.find_real_roots(polynomial[0].derivative(), polynomial[1]) + roots.find_real_roots(
        *polynomial
    )


def _estimate_peak_width(function: roots.Function, center: fmpq, relative: bool) -> fmpq | None:
    """Return about the distance from `center` over which `function` changes by 1, or by its own value if `relative`."""
    level = function(center)
    unit = abs(get_midpoint(level)) if relative else ONE
    if not unit > 0:
        return None
    exponent = get_magnitude(center) if center and abs(get_magnitude(center)) > 60 else 0
    for _ in range(12):
        try:
            change = abs(get_midpoint(function(center + fmpq(2) ** exponent) - level)) / unit
        except UndefinedError:
            change = arb(2**16)
        if not change > 0:
            return None
        excess = get_magnitude(change)
        if abs(excess) < 3:
            break
        exponent -= max(-200, min(200, excess // 2))
    return fmpq(2) ** exponent


def find_breakpoints(
    evaluator: Evaluator, features: IntegrandFeatures, variable: Term, interval: Interval, hints: list[Value]
) -> list[Value]:
    """Return the breakpoints, jumps and poles inside `interval`."""
    points: list[Value] = []
    for node in sorted(dict.fromkeys((*features.breakpoints, *features.poles)), key=lambda part: part.depth):
        points += roots.find_zeros(evaluator, node, variable, interval, [*hints, *points])
    for node in features.step_arguments:
        points += _find_jumps(evaluator, node, variable, interval)
    if len(points) > _MAX_BREAKPOINTS:
        raise UnreliableEstimateError("an integrand has too many breakpoints; integrate over one period or one step")
    return points


def _find_jumps(evaluator: Evaluator, node: Term, variable: Term, interval: Interval) -> list[Value]:
    function = evaluator.compile_function(node, variable)
    levels = [get_midpoint(function(x)) for x in roots.build_grid(interval, 23)]
    if max(levels) - min(levels) > _MAX_BREAKPOINTS:
        raise UnreliableEstimateError("an integrand has too many jumps; write the integral as a sum over its steps")
    integers = range(int(round_to_bits(min(levels), 60).floor()), int(round_to_bits(max(levels), 60).floor()) + 2)
    return [
        x for k in integers for x in roots.find_zeros(evaluator, build.add(node, build.number(-k)), variable, interval)
    ]


def sort_distinct(points: list[Value]) -> list[Value]:
    """Sort `points`, and keep one, exact if possible, of each group of overlapping balls."""
    kept: list[Value] = []
    for x in sorted(points, key=get_midpoint):
        if not kept or x > kept[-1]:
            kept.append(x)
        elif type(x) is fmpq:
            kept[-1] = x
    return kept
