"""Named distributions. Each family gives its density and its support, from which the engine computes its moments."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, NamedTuple

from checker.ir.build import ONE, OO, TRUE, ZERO, conjunction, symbol
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term, make_term, term
from checker.ir.traversal import make_fresh_variable
from checker.language.measures import INDEPENDENT_SUFFIX, Expectation, declare_value, expect_sample
from checker.language.notation import make_model, notation
from checker.language.operators import (
    Max,
    Min,
    beta,
    binomial,
    cases,
    column,
    det,
    exp,
    factorial,
    floor,
    gamma,
    get_range_conditions,
    indicator,
    integral,
    is_definite,
    log,
    pi,
    reduce_entries,
    sqrt,
    tr,
    zeros,
)
from checker.language.signatures import (
    BinaryFunction,
    Operand,
    UnaryFunction,
    assign_function_names,
)
from checker.language.symbols import index

_LINE, _HALF_LINE, _UNIT = (-OO, OO), (0, OO), (0, 1)


class Slot(NamedTuple):
    """The variable or a parameter of a family."""

    domain: str  # real, positive (definite, of a matrix), unit, count (from 0) or size (from 1)
    shape: str = "11"  # a letter for the row count and one for the column count; equal letters are equal sizes
    may_be_scalar: bool = False  # of the variable: the family also has a scalar form


_REAL, _POSITIVE, _PROBABILITY, _COUNT, _SIZE = map(Slot, ("real", "positive", "unit", "count", "size"))
_VECTOR, _DEFINITE, _SIMPLEX = Slot("real", "a1", True), Slot("positive", "aa"), Slot("unit", "a1")


@dataclass(frozen=True)
class DistributionFamily:
    """A family of distributions. Calling it with values for its `parameters` returns one distribution."""

    latex: str
    parameters: tuple[str, ...]
    formula: Callable[..., Term]  # of the variable and the parameters, inside the support
    support: Callable[..., tuple[Any, Any]] | tuple[Any, Any] | None
    discrete: bool = False
    cubature: str | None = None  # the engine's law for a variable that is not a number
    region: Callable[..., Term] | None = None  # the support of a vector or a matrix, as a condition like `formula`
    signature: tuple[Slot, ...] = field(default=(), kw_only=True)  # the variable, and then each parameter

    def __call__(self, *values: Any) -> Distribution:
        if len(values) != len(self.parameters):
            raise ClaimError(f"This distribution takes {', '.join(self.parameters)}, but got {len(values)} values.")
        return Distribution(self, tuple(map(term, values)))


@dataclass(frozen=True)
class Distribution:
    family: DistributionFamily
    parameters: tuple[Term, ...]

    def __repr__(self) -> str:
        return f"a distribution with parameters {self.parameters}: for its density at x, add (x)"

    @property
    def _parameter_placeholders(self) -> str:
        return ", ".join(f"#{index + 2}" for index in range(len(self.parameters)))

    def density(self, x: Operand) -> Term:
        """The density or probability at x. Outside the support it is undefined, or 0 if that moves with a parameter."""
        return notation(self._density_template, self._expand_density)(x, *self.parameters)

    __call__ = density

    def restrict_density(self, x: Operand) -> Term:
        """Return the density at `x` as one case: on the interior of the support."""
        return notation(self._density_template, self._build_support_case)(x, *self.parameters)

    @property
    def _density_template(self) -> str:
        return rf"{self.family.latex}\left(#1 \mid {self._parameter_placeholders}\right)"

    def _build_support_case(self, x: Term, *parameters: Term) -> Term:
        if self.family.support is None:
            region = self.family.region
            return cases((self._expand_density(x, *parameters), TRUE if region is None else region(x, *parameters)))
        low, high = Distribution(self.family, parameters).support
        above, below = (x >= low, x <= high) if self.family.discrete else (x > low, x < high)
        return cases(
            (self._expand_density(x, *parameters), conjunction([above] * (low is not -OO) + [below] * (high is not OO)))
        )

    @property
    def support(self) -> tuple[Term, Term]:
        if self.family.support is None:
            raise ClaimError("The engine has no expectations under this distribution. Use its density.")
        low, high = self.family.support(*self.parameters) if callable(self.family.support) else self.family.support
        return term(low), term(high)

    def of(self, variable: Operand) -> Expectation:
        """The expectation for a variable with this distribution: E = Gamma(a, b).of(x).

        For data `x`, the members are independent. With `.of(x[n])`, the parameters may depend on `n`.
        """
        x = term(variable)
        template = rf"#1 \sim {self.family.latex}\left({self._parameter_placeholders}\right)"
        if x.op == Op.SYMBOL and x.declaration.axes and self.family is not Dirichlet:
            x = x[self._make_indices(x)]
        if x.op == Op.MEMBER:
            value = declare_value(x)
            if value.shape is not None and self.family is not Normal:
                raise ClaimError(f"`{x}` is not a number. Only `Normal` gives a sample of vectors.")
            model = make_model("E", template + INDEPENDENT_SUFFIX, x, *self.parameters)
            return expect_sample(x, self._build_mean(value, ONE), model)
        if x.op != Op.SYMBOL:
            raise ClaimError(f"A random variable is a plain symbol or a sample of data, not `{x}`.")
        return Expectation(lambda f: self._build_mean(x, f), make_model("E", template, x, *self.parameters))

    def _make_indices(self, family: Term) -> tuple[Term, ...]:
        """Return an index for each axis of `family` that occurs in no parameter."""
        indices: list[Term] = []
        for name in islice(cycle("ijk"), len(family.declaration.axes)):
            indices.append(make_fresh_variable(symbol(name, "integer"), *self.parameters, *indices))
        return tuple(indices)

    def _build_mean(self, x: Term, body: Term) -> Term:
        if self.family.cubature and (x.shape is not None or x.declaration.axes):
            first, *rest = map(_as_column, self.parameters)
            centred = first is ZERO and x.shape is not None  # a 0 fits any shape
            law = make_term(Op.LAW, (zeros(*get_dimensions(x)) if centred else first, *rest), self.family.cubature)
            return make_term(Op.EXPECT, (body, x, law))
        low, high = self.support
        mass = self.family.formula(x, *self.parameters)
        return make_term(Op.SUM if self.family.discrete else Op.INTEGRAL, (mass * body, x, low, high))

    def mgf(self, argument: Operand) -> Term:
        """The moment generating function at `argument`, a number or, for a normal vector, a column."""
        template = rf"M_{{{self.family.latex}\left({self._parameter_placeholders}\right)}}\left(#1\right)"
        return notation(template, lambda t, *values: Distribution(self.family, values)._expand_mgf(t))(
            argument, *self.parameters
        )

    def _expand_mgf(self, argument: Term) -> Term:
        x = make_fresh_variable(symbol("x", shape=argument.shape), argument, *self.parameters)
        return self._build_mean(x, exp(argument * x if x.shape is None else argument.T * x))

    def cdf(self, upper: Operand) -> Term:
        template = rf"F_{{{self.family.latex}\left({self._parameter_placeholders}\right)}}\left(#1\right)"
        return notation(template, lambda end, *values: Distribution(self.family, values)._expand_cdf(end))(
            upper, *self.parameters
        )

    def _expand_cdf(self, upper: Term) -> Term:
        x = make_fresh_variable(symbol("t"), upper, *self.parameters)
        mass = self.family.formula(x, *self.parameters)
        low, high = self.support
        end = Min(upper, high) if get_range_conditions(upper, -OO, high) else upper
        if self.family.discrete:
            return x.sum(mass, low, floor(end))
        return integral(mass, x, low, Max(end, low) if get_range_conditions(upper, low, OO) else end)

    def _expand_density(self, x: Term, *parameters: Term) -> Term:
        inside = self.family.formula(x, *parameters)
        if self.family.support is None or x.shape is not None:
            return inside
        if not callable(self.family.support) or self.family.discrete:
            conditions = get_range_conditions(x, *Distribution(self.family, parameters).support)
            return cases((inside, conjunction(conditions))) if conditions else inside
        low, high = self.family.support(*parameters)
        return inside * indicator(x >= low if high is OO else (x >= low) & (x <= high))


def _as_column(parameter: Term) -> Term:
    """Return `parameter` as a column if it is a family."""
    if parameter.op != Op.SYMBOL or not parameter.declaration.axes:
        return parameter
    k = index("k", term(parameter.declaration.axes[0]))
    return column(k, parameter[k])


def _normal_density(x: Term, mean: Term, variance: Term) -> Term:
    if x.shape is None:
        return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
    scale = (2 * pi) ** (-x.shape[0] / 2) / sqrt(det(variance))
    return scale * exp(-((x - mean).T * variance.I * (x - mean)) / 2)


def _student_density(x: Term, mean: Term, scale: Term, nu: Term) -> Term:
    size = get_dimensions(x)[0]
    distance = (x - mean) ** 2 / scale if x.shape is None else (x - mean).T * scale.I * (x - mean)
    normaliser = gamma((nu + size) / 2) / (gamma(nu / 2) * (nu * pi) ** (size / 2) * sqrt(det(scale)))
    return normaliser * (1 + distance / nu) ** (-(nu + size) / 2)


def _expand_multigamma(size: Term, a: Term) -> Term:
    i = make_fresh_variable(symbol("i", "integer"), size, a)
    return pi ** (size * (size - 1) / 4) * i.product(gamma(a + (1 - i) / 2), 1, size)


multigamma: BinaryFunction = notation(r"\Gamma_{#1}\left(#2\right)", _expand_multigamma)
multibeta: UnaryFunction = notation(
    r"B\left(#1\right)", lambda a: reduce_entries(Op.PRODUCT, gamma, a) / gamma(reduce_entries(Op.SUM, lambda v: v, a))
)


def _wishart_density(x: Term, scale: Term, nu: Term) -> Term:
    size = get_dimensions(x)[0]
    normaliser = 2 ** (nu * size / 2) * det(scale) ** (nu / 2) * multigamma(size, nu / 2)
    return det(x) ** ((nu - size - 1) / 2) * exp(-tr(scale.I * x) / 2) / normaliser


def _inverse_wishart_density(x: Term, scale: Term, nu: Term) -> Term:
    size = get_dimensions(x)[0]
    normaliser = 2 ** (nu * size / 2) * multigamma(size, nu / 2)
    return det(scale) ** (nu / 2) * det(x) ** (-(nu + size + 1) / 2) * exp(-tr(scale * x.I) / 2) / normaliser


def _matrix_normal_density(x: Term, mean: Term, rows: Term, columns: Term) -> Term:
    n, p = get_dimensions(x)
    normaliser = (2 * pi) ** (n * p / 2) * det(rows) ** (p / 2) * det(columns) ** (n / 2)
    return exp(-tr(columns.I * (x - mean).T * rows.I * (x - mean)) / 2) / normaliser


def _dirichlet_density(x: Term, alpha: Term) -> Term:
    return reduce_entries(Op.PRODUCT, lambda a, p: p ** (a - 1), alpha, x) / multibeta(alpha)


def _multinomial_mass(x: Term, n: Term, theta: Term) -> Term:
    return factorial(n) * reduce_entries(Op.PRODUCT, lambda p, k: p**k / factorial(k), theta, x)


def _build_simplex_condition(x: Term, _: Term) -> Term:
    return reduce_entries(Op.FORALL, lambda entry: entry > 0, x) & reduce_entries(Op.SUM, lambda entry: entry, x).eq(1)


def _build_counts_condition(x: Term, trials: Term, _: Term) -> Term:
    signs = reduce_entries(Op.FORALL, lambda entry: entry >= 0, x)
    integers = reduce_entries(Op.FORALL, lambda entry: floor(entry).eq(entry), x)
    return signs & integers & reduce_entries(Op.SUM, lambda entry: entry, x).eq(trials)


def _build_definite_condition(x: Term, *_: Term) -> Term:
    return is_definite(x)


def _format_name(name: str) -> str:
    return rf"\operatorname{{{name}}}"


# fmt: off
Normal = DistributionFamily(
    r"\mathcal{N}", ("mean", "variance"), _normal_density, _LINE, cubature="normal",
    signature=(_VECTOR, _VECTOR, _DEFINITE),
)
StudentT = DistributionFamily(
    _format_name("St"), ("mean", "scale squared", "degrees of freedom"), _student_density, _LINE,
    signature=(_VECTOR, _VECTOR, _DEFINITE, _POSITIVE),
)
Cauchy = DistributionFamily(
    _format_name("Cauchy"), ("location", "scale"), lambda x, m, s: 1 / (pi * s * (1 + ((x - m) / s) ** 2)), _LINE,
    signature=(_REAL, _REAL, _POSITIVE),
)
Laplace = DistributionFamily(
    _format_name("Lap"), ("location", "scale"), lambda x, m, b: exp(-abs(x - m) / b) / (2 * b), _LINE,
    signature=(_REAL, _REAL, _POSITIVE),
)
LogNormal = DistributionFamily(
    _format_name("LN"), ("mean", "variance"), lambda x, m, v: _normal_density(log(x), m, v) / x, _HALF_LINE,
    signature=(_POSITIVE, _REAL, _POSITIVE),
)
Exponential = DistributionFamily(
    _format_name("Exp"), ("rate",), lambda x, rate: rate * exp(-rate * x), _HALF_LINE,
    signature=(_POSITIVE, _POSITIVE),
)
Gamma = DistributionFamily(
    _format_name("Ga"), ("shape", "rate"), lambda x, a, b: b**a / gamma(a) * x ** (a - 1) * exp(-b * x), _HALF_LINE,
    signature=(_POSITIVE, _POSITIVE, _POSITIVE),
)
InverseGamma = DistributionFamily(
    _format_name("IG"), ("shape", "scale"), lambda x, a, b: b**a / gamma(a) * x ** (-a - 1) * exp(-b / x), _HALF_LINE,
    signature=(_POSITIVE, _POSITIVE, _POSITIVE),
)
ChiSquared = DistributionFamily(
    r"\chi^2", ("degrees of freedom",), lambda x, k: Gamma.formula(x, k / 2, ONE / 2), _HALF_LINE,
    signature=(_POSITIVE, _POSITIVE),
)
Beta = DistributionFamily(
    _format_name("Beta"), ("a", "b"), lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / beta(a, b), _UNIT,
    signature=(_PROBABILITY, _POSITIVE, _POSITIVE),
)
Uniform = DistributionFamily(
    _format_name("Unif"), ("low", "high"), lambda x, a, b: 1 / (b - a), lambda a, b: (a, b),
    signature=(_REAL, _REAL, _REAL),
)
Pareto = DistributionFamily(
    _format_name("Pareto"), ("shape", "minimum"), lambda x, k, m: k * m**k * x ** (-k - 1), lambda k, m: (m, OO),
    signature=(_POSITIVE, _POSITIVE, _POSITIVE),
)
Bernoulli = DistributionFamily(
    _format_name("Ber"), ("probability",), lambda x, p: p**x * (1 - p) ** (1 - x), _UNIT, True,
    signature=(_COUNT, _PROBABILITY),
)
Binomial = DistributionFamily(
    _format_name("Bin"), ("trials", "probability"),
    lambda x, n, p: binomial(n, x) * p**x * (1 - p) ** (n - x), lambda n, p: (0, n), True,
    signature=(_COUNT, _SIZE, _PROBABILITY),
)
BetaBinomial = DistributionFamily(
    _format_name("Bb"), ("a", "b", "trials"),
    lambda x, a, b, n: binomial(n, x) * beta(x + a, n - x + b) / beta(a, b), lambda a, b, n: (0, n), True,
    signature=(_COUNT, _POSITIVE, _POSITIVE, _SIZE),
)
Poisson = DistributionFamily(
    _format_name("Poi"), ("rate",), lambda x, rate: exp(-rate) * rate**x / factorial(x), _HALF_LINE, True,
    signature=(_COUNT, _POSITIVE),
)
Geometric = DistributionFamily(  # of the failures
    _format_name("Geom"), ("probability",), lambda x, p: (1 - p) ** x * p, _HALF_LINE, True,
    signature=(_COUNT, _PROBABILITY),
)
Multinomial = DistributionFamily(
    _format_name("Mu"), ("trials", "probabilities"), _multinomial_mass, None, True, region=_build_counts_condition,
    signature=(Slot("count", "a1"), _SIZE, _SIMPLEX),
)
Dirichlet = DistributionFamily(
    _format_name("Dir"), ("concentrations",), _dirichlet_density, None, cubature="dirichlet",
    region=_build_simplex_condition, signature=(_SIMPLEX, Slot("positive", "a1")),
)
Wishart = DistributionFamily(
    _format_name("Wi"), ("scale", "degrees of freedom"), _wishart_density, None, cubature="wishart",
    region=_build_definite_condition, signature=(_DEFINITE, _DEFINITE, _POSITIVE),
)
InverseWishart = DistributionFamily(
    _format_name("IW"), ("scale", "degrees of freedom"), _inverse_wishart_density, None,
    region=_build_definite_condition, signature=(_DEFINITE, _DEFINITE, _POSITIVE),
)
MatrixNormal = DistributionFamily(
    r"\mathcal{MN}", ("mean", "row covariance", "column covariance"), _matrix_normal_density, None,
    signature=(Slot("real", "ab"), Slot("real", "ab"), _DEFINITE, Slot("positive", "bb")),
)
# fmt: on
FAMILIES = {name: value for name, value in globals().items() if isinstance(value, DistributionFamily)}

assign_function_names(globals())
