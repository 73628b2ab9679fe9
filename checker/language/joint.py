"""A joint distribution, from which p(x, y | z), entropies and mutual information are computed."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from operator import mul
from typing import Any

from checker.ir import printing
from checker.ir.build import CONDITIONS, conjunction, symbol
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.shapes import normalize_size
from checker.ir.terms import Term, term
from checker.ir.traversal import resolve_errata, substitute
from checker.language import symbols
from checker.language.measures import Expectation, split_tuple
from checker.language.notation import Model, define_model_notation, make_model
from checker.language.operators import cases, floor, get_range_conditions, get_support, indicator, log, total
from checker.language.signatures import (
    Operand,
)

Side = tuple[Term, ...]


def outcome(name: str) -> Term:
    """A discrete random variable with any number of values."""
    return symbols.index(name, symbols.size(f"K_{name}"))


class Joint:
    """The distribution of some variables: any table at all, one that factorises by `parents`, or a given `mass`.

    `parents={y: [x], z: [y]}` is p(x) p(y | x) p(z | y). Tables are positive, so every conditional exists.
    With `mass`, the variables may be continuous.
    """

    def __init__(
        self, *variables: Operand, parents: Mapping[Any, Sequence[Any]] | None = None, mass: Any = None, name: str = "p"
    ) -> None:
        self.variables = tuple(map(term, variables))
        self.name = name
        if not variables or any(variable.op != Op.SYMBOL for variable in self.variables):
            raise ClaimError("Joint takes its variables, such as x = outcome('x'), as its first arguments.")
        self._symbol_latex = printing.format_symbol_latex(name)
        sized_variables = tuple((f"K_{x}", str(x)) for x in self.variables if x is outcome(x.declaration.name))
        if mass is not None:
            self.mass = term(mass)
            self._model = self._build_model(f" = #{{{len(variables) + 1}}}", self.mass)
        elif parents is None:
            self.mass = self._declare_table(name, (), self.variables)
            self._model = self._build_model(r"\text{ is any positive table}")._replace(sized_variables=sized_variables)
        else:
            parent_variables = {term(child): tuple(map(term, terms)) for child, terms in parents.items()}
            self.mass = self._multiply_factors(parent_variables)
            factors = (self._format_probability((x,), parent_variables.get(x, ())) for x in self.variables)
            self._model = self._build_model(" = " + " ".join(factors))._replace(
                table_labels=tuple(
                    (f"{name}_{x}", _label_table(name, x, parent_variables.get(x, ()))) for x in self.variables
                ),
                sized_variables=sized_variables,
            )
        self.E = Expectation(lambda f: total(self.mass * f, *self.variables), self._model, subscript=self._symbol_latex)

    def __call__(self, *parts: Any) -> Term:
        """p(x), p(x, y | z), p(x.eq(1) | y), or the probability of any condition, such as p(x > y)."""
        return self._apply_conditional(self._symbol_latex, parts, self._build_conditional, self._unfold_probability)

    def H(self, *parts: Any) -> Term:
        """H(x), H(x, y), H(x | y)."""
        return self._apply_conditional(
            "H",
            parts,
            lambda of, given: -self._build_mean(log(self._build_conditional(of, given)), of + given),
            self._unfold_entropy,
        )

    def I(self, first: Operand, second: Operand) -> Term:  # noqa: E743
        """The mutual information of two variables."""

        def expand_information(x: Term, y: Term) -> Term:
            return self._build_mean(
                log(self._build_marginal((x, y)) / (self._build_marginal((x,)) * self._build_marginal((y,)))), (x, y)
            )

        def unfold_information(x: Term, y: Term) -> Term:
            return total(self(x, y) * log(self(x, y) / (self(x) * self(y))), x, y)

        return define_model_notation(r"I\left(#1; #2\right)", expand_information, (self._model,), unfold_information)(
            first, second
        )

    def independent(self, *parts: Any) -> Term:
        """The condition that the variables before the bar are independent, given those after it."""
        of, given = _split_at_bar(parts)
        rest = (of[-1] | given[0], *given[1:]) if given else of[-1:]
        return self(*of[:-1], *rest).eq(reduce(mul, (self(x | given[0], *given[1:]) if given else self(x) for x in of)))

    def _format_probability(self, of: Side, given: Side = ()) -> str:
        return _format_conditional(
            self._symbol_latex, *([self.variables.index(x) for x in side] for side in (of, given))
        )

    def _build_model(self, rest: str, *parts: Term) -> Model:
        return make_model(self.name, self._format_probability(self.variables) + rest, *self.variables, *parts)

    def _apply_conditional(
        self,
        sign: str,
        parts: Sequence[Any],
        expand: Callable[[Side, Side], Term],
        unfold: Callable[[Side, Side], Term | None],
    ) -> Term:
        of, given = _split_at_bar(parts)
        template = _format_conditional(sign, range(len(of)), range(len(of), len(of + given)))
        return define_model_notation(
            template,
            lambda *all_: expand(all_[: len(of)], all_[len(of) :]),
            (self._model,),
            lambda *all_: unfold(all_[: len(of)], all_[len(of) :]),
        )(*of, *given)

    def _unfold_probability(self, of: Side, given: Side) -> Term | None:
        """Return a conditional by the product rule, a marginal by the sum rule, or else None."""
        if given:
            return self(*of, *given) / self(*given)
        named = [part.args[0] if part.op == Op.EQ else part for part in of]
        others = [x for x in self.variables if x not in named]
        return total(self(*of, *others), *others) if others and set(named) <= set(self.variables) else None

    def _unfold_entropy(self, of: Side, given: Side) -> Term:
        conditional = self(*of[:-1], of[-1] | given[0], *given[1:]) if given else self(*of)
        return -total(self(*of, *given) * log(conditional), *dict.fromkeys(of + given))

    def _declare_table(self, name: str, given: Side, of: Side) -> Term:
        lengths, indices = [], []
        for variable in given + of:
            if variable.declaration.bounds is None:
                raise ClaimError(f"A table needs a range for `{variable}`. Use outcome or index, or give mass=.")
            low, high = get_support(variable)
            lengths.append(normalize_size(high - low + 1))
            indices.append(normalize_size(variable - low + 1))
        return symbol(name, "positive", axes=tuple(lengths), simplex=len(of))[tuple(indices)]

    def _multiply_factors(self, parents: dict[Term, Side]) -> Term:
        for child, parent_variables in parents.items():
            if child not in self.variables or not set(parent_variables) <= set(
                self.variables[: self.variables.index(child)]
            ):
                raise ClaimError(f"List `{child}` among the variables of the Joint, after all of its parents.")
        tables = (
            self._declare_table(f"{self.name}_{x.declaration.name}", parents.get(x, ()), (x,)) for x in self.variables
        )
        return reduce(mul, tables)

    def _build_marginal(self, parts: Side) -> Term:
        values: dict[Term, Term] = {}
        events = []
        for part in map(resolve_errata, parts):
            variable, value = part.args if part.op == Op.EQ else (part, part)
            if (
                variable in self.variables
                and variable not in values
                and (value is variable or not self._is_random(value))
            ):
                values[variable] = value
            elif part.op in CONDITIONS:
                events.append(indicator(part))
            elif part not in self.variables:
                raise ClaimError(f"`{part}` is not a variable of {self.name}. For a value, write x.eq(1).")
        summed = total(reduce(mul, events, self.mass), *(x for x in self.variables if x not in values))
        values = {x: value for x, value in values.items() if value is not x}
        support_conditions = [
            condition for x, value in values.items() for condition in _get_support_conditions(x, value)
        ]
        mass = substitute(summed, values)
        return cases((mass, conjunction(support_conditions)), (0, True)) if support_conditions else mass

    def _is_random(self, value: Term) -> bool:
        return not value.free_symbols.isdisjoint(self.variables)

    def _build_conditional(self, of: Side, given: Side) -> Term:
        return self._build_marginal(of + given) / self._build_marginal(given) if given else self._build_marginal(of)

    def _build_mean(self, value: Term, parts: Side) -> Term:
        variables = tuple(dict.fromkeys(map(resolve_errata, parts)))
        return total(self._build_marginal(variables) * value, *variables)


def _get_support_conditions(variable: Term, value: Term) -> list[Term]:
    """Return the conditions under which `variable` can take `value`. Any other value has probability 0."""
    if variable.shape is not None or variable.declaration.axes:
        return []
    is_integer = (
        value.value.denominator == 1
        if value.op == Op.NUMBER
        else value.op == Op.SYMBOL and "integer" in value.declaration.facts
    )
    fractional = "integer" in variable.declaration.facts and not is_integer
    return get_range_conditions(value, *get_support(variable)) + [floor(value).eq(value)] * fractional


def _split_at_bar(parts: Sequence[Any]) -> tuple[Side, Side]:
    """Python reads p(x, y | z, w) as the three arguments x, (y | z) and w. A tuple stands for its items."""
    terms = tuple(term(item) for part in parts for item in (part if isinstance(part, tuple) else (part,)))
    for index, part in enumerate(terms):
        if part.op == Op.BAR:
            return (*terms[:index], *split_tuple(part.args[0])), (*split_tuple(part.args[1]), *terms[index + 1 :])
    return terms, ()


def _format_conditional(sign: str, *sides: Sequence[int]) -> str:
    inside = r" \mid ".join(", ".join(f"#{{{index + 1}}}" for index in side) for side in sides if side)
    return rf"{sign}\left({inside}\right)"


def _label_table(name: str, variable: Term, parents: Sequence[Term]) -> str:
    return f"{name}({variable}{' | ' * bool(parents)}{', '.join(map(str, parents))})"
