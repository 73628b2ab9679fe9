"""Conversion of the operators of `sympy.stats` to sums and integrals. Distinct random symbols are independent."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.stats import CentralMoment, Covariance, Expectation, Moment, Probability, Variance
from sympy.stats.compound_rv import CompoundDistribution
from sympy.stats.crv import SingleContinuousDistribution
from sympy.stats.drv import SingleDiscreteDistribution
from sympy.stats.frv import SingleFiniteDistribution
from sympy.stats.rv import RandomSymbol

from checker.ir import build
from checker.ir.errors import UnsupportedError
from checker.ir.operators import Op
from checker.ir.sympy_wrapper import wrap_term
from checker.ir.terms import Term, make_term
from checker.ir.traversal import substitute

type Converter = Callable[[Any], Term]

_OPERATORS = (Expectation, Variance, Covariance, Probability, Moment, CentralMoment)
_FIRST_LEVEL = 200  # above the bound variables of any integrand


def convert_statistic(node: Any, convert: Converter) -> Term:
    """Convert `node`, an instance of a class of `sympy.stats`."""
    if type(node) not in _OPERATORS:
        raise UnsupportedError(
            f"the random value {node} is not read by itself; put it in Expectation, Variance, Covariance or Probability"
        )
    operand_count = {Covariance: 2, Moment: 3, CentralMoment: 2}.get(type(node), 1)
    space = _ProbabilitySpace(node.args, convert)
    first, *operands = map(space.convert_expression, node.args[:operand_count])
    condition = build.conjunction(map(space.convert_expression, node.args[operand_count:]))

    def average(body: Term) -> Term:
        if condition is build.TRUE:
            return space.build_mean(body)
        weight = make_term(Op.INDICATOR, (condition,))
        return space.build_mean(weight * body) / space.build_mean(weight)

    match node:
        case Probability():
            return average(make_term(Op.INDICATOR, (first,)))
        case Variance():
            return average((first - average(first)) ** 2)
        case Covariance():
            return average((first - average(first)) * (operands[0] - average(operands[0])))
        case Moment():
            return average((first if operands[1] is build.ZERO else first - operands[1]) ** operands[0])
        case CentralMoment():
            return average((first - average(first)) ** operands[0])
    return average(first)


class _ProbabilitySpace:
    """The random symbols of some expressions, each after those on which its parameters depend."""

    def __init__(self, expressions: tuple[Any, ...], convert: Converter) -> None:
        self.convert = convert
        self.variables: dict[Any, Term] = {}
        self.replacements: dict[Any, Any] = {}
        for expression in expressions:
            self._collect_symbols(expression)

    def _collect_symbols(self, node: Any) -> None:
        if isinstance(node, _OPERATORS):
            self.replacements[node] = node  # an inner operator binds its own random symbols
        elif isinstance(node, RandomSymbol) and node not in self.variables:
            for parameter in _get_distribution(node).args:
                self._collect_symbols(parameter)
            self.variables[node] = build.symbol(str(node.symbol), level=_FIRST_LEVEL + len(self.variables))
            self.replacements[node] = wrap_term(self.variables[node])
        elif isinstance(node, sympy.Basic) and not isinstance(node, RandomSymbol):
            for arg in node.args:
                self._collect_symbols(arg)

    def convert_expression(self, expression: Any) -> Term:
        return self.convert(sympy.S(expression).xreplace(self.replacements))

    def build_mean(self, body: Term) -> Term:
        for random_symbol, variable in reversed(self.variables.items()):
            if variable in body.free_symbols:
                body = self._average_over(_get_distribution(random_symbol), variable, body)
        return body

    def _average_over(self, distribution: Any, variable: Term, body: Term) -> Term:
        convert = self.convert_expression
        if isinstance(distribution, SingleFiniteDistribution) and not distribution.is_symbolic:
            masses = sorted(distribution.dict.items(), key=lambda item: sympy.default_sort_key(item[0]))
            return build.add(*(convert(mass) * substitute(body, {variable: convert(value)}) for value, mass in masses))
        is_continuous = isinstance(distribution, SingleContinuousDistribution)
        point = sympy.Dummy(real=True) if is_continuous else sympy.Dummy(integer=True)
        if isinstance(distribution, SingleFiniteDistribution):
            mass, limits = distribution.pmf(point), (distribution.low, distribution.high)
        else:
            mass, limits = distribution.pdf(point), _get_limits(distribution.set, is_continuous)
        weight = convert(_drop_support_case(mass, point, *limits).xreplace({point: wrap_term(variable)}))
        return make_term(Op.INTEGRAL if is_continuous else Op.SUM, (weight * body, variable, *map(convert, limits)))


def _get_distribution(random_symbol: Any) -> Any:
    distribution = getattr(random_symbol.pspace, "distribution", None)
    distribution = distribution.args[0] if isinstance(distribution, CompoundDistribution) else distribution
    is_scalar = isinstance(
        distribution, SingleContinuousDistribution | SingleDiscreteDistribution | SingleFiniteDistribution
    )
    if type(random_symbol) is not RandomSymbol or not is_scalar:
        raise UnsupportedError(f"the distribution of {random_symbol} is not read; use one of a single number")
    return distribution


def _get_limits(support: Any, is_continuous: bool) -> tuple[Any, Any]:
    if is_continuous and isinstance(support, sympy.Interval):
        return support.start, support.end
    is_unit_range = isinstance(support, sympy.Range) and abs(support.step) == 1
    if not is_continuous and (is_unit_range or support in (sympy.S.Naturals, sympy.S.Naturals0, sympy.S.Integers)):
        return support.inf, support.sup
    raise UnsupportedError(f"the support {support} is not read; it must be an interval or a range of integers")


def _drop_support_case(mass: Any, point: Any, low: Any, high: Any) -> Any:
    """Return the first case of `mass` if its condition only says that `point` is between `low` and `high`."""
    if not isinstance(mass, sympy.Piecewise):
        return mass
    conditions = {part.canonical if part.is_Relational else part for part in sympy.And.make_args(mass.args[0].cond)}
    limits = {part.canonical for part in (point >= low, point <= high) if part.is_Relational}
    return mass.args[0].expr if conditions <= limits else mass
