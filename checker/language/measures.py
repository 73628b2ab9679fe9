"""Expectations, variances and entropies. Each reduces to sums and integrals, and the engine does the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from checker.ir.build import conjunction
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.samples import build_independent_law
from checker.ir.terms import Term, make_term, term
from checker.ir.traversal import replace_subterms, resolve_errata
from checker.language import symbols
from checker.language.notation import Model, define_model_notation, make_model, notation
from checker.language.operators import indicator, log, total

INDEPENDENT_SUFFIX = r"\text{, independently}"
_VALUE_LEVEL = 100  # above the bound variables of any density


class Expectation:
    """E(f), E(f | condition), E.var(f), E.cov(f, g) and E.P(condition), under one distribution."""

    def __init__(self, average: Callable[[Term], Term], *models: Model, subscript: str = "") -> None:
        self.average, self.models = average, models
        define = partial(define_model_notation, models=models)
        sign = rf"\mathbb{{E}}_{{{subscript}}}" if subscript else r"\mathbb{E}"
        self.P = define(r"P\left(#1\right)", lambda condition: average(indicator(condition)))
        self._unconditional = define(sign + r"\left[#1\right]", average)
        self._conditional = define(
            sign + r"\left[#1 \mid #2\right]",
            lambda f, c: average(indicator(c) * f) / self.P(c),
            unfold=lambda f, c: self(indicator(c) * f) / self.P(c),
        )
        self.var = define(
            r"\operatorname{var}\left[#1\right]",
            lambda f: self._expand_covariance(f, f),
            unfold=lambda f: _build_covariance(self, f, f),
        )
        self.cov = define(
            r"\operatorname{cov}\left[#1, #2\right]", self._expand_covariance, unfold=partial(_build_covariance, self)
        )

    def __call__(self, formula: Any) -> Term:
        inner = term(formula)
        if inner.op != Op.BAR:
            return self._unconditional(inner)
        return self._conditional(inner.args[0], conjunction(split_tuple(inner.args[1])))

    def __mul__(self, inner: Expectation) -> Expectation:
        """Both at once. The parameters on the right may depend on the variable on the left."""
        return Expectation(lambda f: self.average(inner.average(f)), *self.models, *inner.models)

    def _expand_covariance(self, f: Term, g: Term) -> Term:
        return _build_covariance(self.average, f, g)


def _build_covariance(average: Callable[[Term], Term], f: Term, g: Term) -> Term:
    centred = g - average(g)
    return average((f - average(f)) * (centred if g.shape is None else centred.T))


def split_tuple(side: Term) -> tuple[Term, ...]:
    """Return the items of one `side` of a bar, which may be a tuple."""
    return side.args if side.op == Op.VARIABLES else (side,)


def under(mass: Any, *variables: Any) -> Expectation:
    """The expectation under a density or a probability of the variables, over their declared ranges.

    With one member of a family, as in under(p(x[n]), x[n]), all members are independent, each with the normalised mass.
    """
    _require_variables(variables, "under(p, x)")
    slots = ", ".join(f"#{{{index + 2}}}" for index in range(len(variables)))
    if len(variables) == 1 and (member := term(variables[0])).op == Op.MEMBER:
        value = declare_value(member)
        model = make_model("E", rf"#2 \sim #1{INDEPENDENT_SUFFIX}", mass, member)
        weight = replace_subterms(term(mass), {member: value})
        return expect_sample(member, total(weight / total(weight, value), value), model)
    return Expectation(
        lambda f: total(term(mass) * f, *variables), make_model("E", rf"{slots} \sim #1", mass, *variables)
    )


def declare_value(member: Term) -> Term:
    """Return a bound variable that is declared like `member`, one variable of a sample."""
    return make_term(Op.SYMBOL, (), replace(member.args[0].declaration, axes=(), level=_VALUE_LEVEL))


def expect_sample(member: Term, total_mass: Term, model: Model) -> Expectation:
    """Return the expectation over the family of `member`, whose variables are independent, with `total_mass`."""
    family, *indices = member.args
    if len(set(indices)) < len(indices) or any(index.op != Op.SYMBOL for index in indices):
        raise ClaimError(f"The subscripts of `{member}` must be distinct indices, which stand for the whole sample.")
    if family.declaration.simplex or family in total_mass.free_symbols:
        raise ClaimError(f"The members of `{family}` depend on each other, so they are not an independent sample.")
    law = build_independent_law(total_mass, indices)
    return Expectation(lambda f: make_term(Op.EXPECT, (f, family, law)), model)


@dataclass(frozen=True)
class RandomFamily:
    label: Term
    wrap_member: Callable[..., Term]

    def __getitem__(self, key: Any) -> Term:
        return self.wrap_member(self.label[key])


class Outcomes(Expectation):
    """Any distribution, as any number of outcomes with any probabilities. Its variables may depend on each other."""

    def __init__(self, name: str = "") -> None:
        suffix = f"_{name}" if name else ""
        count = symbols.size(f"outcomes{suffix}")
        self._outcome, self._count = symbols.index(f"omega{suffix}", count), count
        weights = symbols.simplex(f"chances{suffix}", count)
        sign = rf"\mathbb{{E}}_{{{name}}}" if name else r"\mathbb{E}"
        model_statement = make_model(f"E{suffix}", sign + r"\text{ is under any finite distribution}")._replace(
            table_labels=((weights.declaration.name, f"P{suffix}(outcome)"),),
            sized_variables=((count.declaration.name, ""),),
        )
        super().__init__(lambda f: self._outcome.sum(weights[self._outcome] * f), model_statement, subscript=name)

    def variable(self, declared: str | Term) -> Any:
        """A random number of that name, or a random value of a declared kind: E.variable(vector("z", D, over=N))."""
        label = symbols.real(declared) if isinstance(declared, str) else term(declared)
        if label.op != Op.SYMBOL or label.declaration.arity:
            raise ClaimError(f"A random variable takes a name or a declared symbol, not `{label}`.")
        values = make_term(Op.SYMBOL, (), replace(label.declaration, axes=(self._count, *label.declaration.axes)))
        define = define_model_notation(
            "#1", lambda member: values[(self._outcome, *resolve_errata(member).args[1:])], ()
        )
        return RandomFamily(label, define) if label.declaration.axes else define(label)


def entropy(mass: Any, *variables: Any) -> Term:
    """The entropy of a named distribution, a probability or a density of the variables."""
    _require_variables(variables, "entropy(p, x)")
    return notation(r"H\left[#1\right]", lambda p: -total(p * log(p), *variables))(_get_mass(mass, variables))


def KL(first: Any, second: Any, *variables: Any) -> Term:
    """The Kullback-Leibler divergence of two named distributions, probabilities or densities of the variables."""
    _require_variables(variables, "KL(q, p, x)")
    divergence = notation(r"\mathrm{KL}\left(#1 \,\|\, #2\right)", lambda q, p: total(q * log(q / p), *variables))
    return divergence(_get_mass(first, variables), _get_mass(second, variables))


def _get_mass(given: Any, variables: tuple[Any, ...]) -> Any:
    return given.density(variables[0]) if hasattr(given, "family") and len(variables) == 1 else given


def _require_variables(variables: tuple[Any, ...], example: str) -> None:
    if not variables:
        raise ClaimError(f"Name the variables to sum or integrate over, as in {example}.")
