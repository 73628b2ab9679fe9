"""Expectations under any number of independent variables, in terms of expectations under one of them."""

from collections.abc import Iterator, Sequence
from math import factorial
from typing import NamedTuple, TypeIs

from checker.ir import build
from checker.ir.build import ONE, add, mul, number, power
from checker.ir.operators import Op
from checker.ir.recurrences import Quantifier
from checker.ir.samples import INDEPENDENT, build_mean, get_marginal
from checker.ir.terms import Term, get_bound_variables, make_term
from checker.ir.traversal import make_fresh_variable, replace_subterms, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.calculus.expectations.gaussian import compute_sample_moments
from checker.symbolic.calculus.expectations.statistics import reduce_to_statistic
from checker.symbolic.core.context import Context
from checker.symbolic.normal import binders, conversion, forms

_MAX_FACTORS = 4


class Factor(NamedTuple):
    """A `function` that depends on the sample through one `member`."""

    function: Term
    member: Term


def compute_sample_mean(body: Term, family: Term, parameters: tuple[Term, ...], ctx: Context) -> Term | None:
    law = make_term(Op.LAW, parameters, INDEPENDENT)
    if parameters[0].args[0].op not in binders.LINEAR:  # a rewrite rule has replaced the total mass by its value
        return None
    if family.shape is not None:
        return compute_sample_moments(body, family, law, ctx)
    if body.shape is not None:
        return None
    try:
        value = _Sample(family, law, body, ctx).expect_term(body, ctx.enter_binder(family))
    except forms.UndefinedError:
        return None
    if value is not None:
        ctx.record_method("independence")
    return value


class _Sample:
    def __init__(self, family: Term, law: Term, body: Term, ctx: Context) -> None:
        self.family, self.law = family, law
        self.reserved = [node for node in walk_terms(body, family, law, *ctx.ranges) if node.op == Op.SYMBOL]

    def _make_variable(self, like: Term) -> Term:
        self.reserved.append(make_fresh_variable(like, *self.reserved))
        return self.reserved[-1]

    def expect_term(self, body: Term, ctx: Context) -> Term | None:
        """Return the mean of `body`, by linearity over its monomials and finite sums."""
        values = []
        for monomial, coefficient in conversion.to_form(body, ctx).items():
            random, constant = forms.split_monomial(monomial, self.family)
            value = self._expect_monomial(random, ctx)
            if value is None:
                mean = reduce_to_statistic(forms.monomial_to_term(random), self.family, self.law, self.reserved, ctx)
                value = None if mean is None else _simplify_if_finite(mean, ctx)
            if value is None:
                return None
            values.append(mul(forms.monomial_to_term(constant, coefficient), value))
        return add(*values)

    def _expect_monomial(self, monomial: forms.Monomial, ctx: Context) -> Term | None:
        powers = sorted(monomial, key=lambda pair: pair[0].stable_hash)
        for atom, exponent in powers:
            if self._is_finite_binder(atom, Op.SUM) and isinstance(exponent, int) and 0 < exponent <= _MAX_FACTORS:
                summand, old, low, high = atom.args
                index = self._make_variable(old)
                rest = forms.to_term(forms.from_powers(1, {**dict(monomial), atom: exponent - 1}, ctx))
                inner = ctx.enter_binder(index, low, high)
                value = self.expect_term(mul(substitute(summand, {old: index}), rest), inner)
                return None if value is None else make_term(Op.SUM, (value, index, low, high))
        return self._expect_product([power(atom, number(exponent)) for atom, exponent in powers], ctx)

    def _is_finite_binder(self, node: Term, op: Op) -> bool:
        return (
            node.op == op
            and binders.get_binder(node).is_finite
            and all(self.family not in end.free_symbols for end in node.args[2:])
        )

    def _find_member(self, node: Term) -> Term | None:
        """Return the one member through which `node` depends on the sample, if its subscripts are not bound there."""
        members = [part for part in walk_terms(node) if part.op == Op.MEMBER and part.args[0] is self.family]
        bound = {variable for part in walk_terms(node) for variable in get_bound_variables(part)} | {self.family}
        if len(members) != 1 or any(not s.free_symbols.isdisjoint(bound) for s in members[0].args[1:]):
            return None
        return members[0] if self.family not in replace_subterms(node, {members[0]: ONE}).free_symbols else None

    def _expect_product(self, parts: Sequence[Term], ctx: Context) -> Term | None:
        by_member: dict[Term, list[Term]] = {}
        products = []
        for part in parts:
            if (member := self._find_member(part)) is not None:
                by_member.setdefault(member, []).append(part)
            elif (product := self._match_product(part, ctx)) is not None:
                products.append(product)
            else:
                return None
        factors = [Factor(mul(*functions), member) for member, functions in by_member.items()]
        if products:
            return self._expect_tilted(products, factors, ctx)
        return self._apply_cumulants(factors, None, ctx)

    def _match_product(self, part: Term, ctx: Context) -> tuple[Term, Quantifier] | None:
        """Return `part` as a product over a range, whose factor depends on the sample through the indexed member."""
        base, exponent = part.args if part.op == Op.POW else (part, ONE)
        if (
            self._is_finite_binder(base, Op.PRODUCT)
            and signs.is_integer(exponent, ctx)
            and self.family not in exponent.free_symbols
        ):
            binder, factor = base, power(base.args[0], exponent)
        elif base.op == Op.INDICATOR and base.args[0].op == Op.FORALL:
            binder, factor = base.args[0], make_term(Op.INDICATOR, base.args[0].args[:1])
        elif base.function == "exp":
            scales = base.args[0].args if base.args[0].op == Op.MUL else base.args[:1]
            binder, *others = sorted(scales, key=lambda scale: self.family not in scale.free_symbols)
            if not self._is_finite_binder(binder, Op.SUM) or self.family in mul(exponent, *others).free_symbols:
                return None
            if binder.args[1] in mul(exponent, *others).free_symbols:
                return None
            factor = build.call("exp", mul(exponent, *others, binder.args[0]))
        else:
            return None
        member = self._find_member(factor)
        if member is None or member.args[1:] != binder.args[1:2] or not binders.get_binder(binder).is_finite:
            return None
        return factor, (binder.args[1], binder.args[2], binder.args[3])

    def _expect_tilted(
        self, products: Sequence[tuple[Term, Quantifier]], factors: Sequence[Factor], ctx: Context
    ) -> Term | None:
        """A product of one factor for each variable tilts the distributions, under which they stay independent."""
        old, low, high = products[0][1]
        index = self._make_variable(old)
        if any(quantifier[1:] != (low, high) for _, quantifier in products):
            return None
        weight = Factor(mul(*(substitute(f, {q[0]: index}) for f, q in products)), self.family[index])
        inner = ctx.enter_binder(index, low, high)
        mass = self._expect_single([weight], inner)
        if mass is None or (factors and not signs.is_nonzero(mass, inner)):
            return None
        if not all(binders.are_ordered(ctx, low, factor.member.args[1], high) for factor in factors):
            return None
        value = self._apply_cumulants(factors, (weight, mass), ctx)
        return None if value is None else mul(make_term(Op.PRODUCT, (mass, index, low, high)), value)

    def _apply_cumulants(
        self, factors: Sequence[Factor], tilt: tuple[Factor, Term] | None, ctx: Context
    ) -> Term | None:
        """A mean of a product is the sum, over the partitions of its factors, of the products of joint cumulants.

        By independence, a joint cumulant is zero unless all of its members are the same.
        """
        if len(factors) > _MAX_FACTORS:
            return None
        terms = []
        for partition in _generate_partitions(factors):
            conditions = [
                a.eq(b)
                for first, *rest in partition
                for other in rest
                for a, b in zip(first.member.args[1:], other.member.args[1:], strict=True)
            ]
            if all(signs.decide_condition(condition, ctx) is not False for condition in conditions):
                cumulants = [self._compute_cumulant(block, tilt, ctx) for block in partition]
                if None in cumulants:
                    return None
                deltas = [make_term(Op.INDICATOR, (condition,)) for condition in conditions]
                terms.append(mul(*deltas, *filter(_is_term, cumulants)))
        return add(*terms)

    def _compute_cumulant(self, block: Sequence[Factor], tilt: tuple[Factor, Term] | None, ctx: Context) -> Term | None:
        # All members of the block are the same wherever the cumulant counts.
        member = block[0].member
        block = [Factor(replace_subterms(f.function, {f.member: member}), member) for f in block]
        weights, mass = [], ONE
        if tilt is not None:
            subscript = {tilt[0].member.args[1]: member.args[1]}
            weights, mass = [Factor(substitute(tilt[0].function, subscript), member)], substitute(tilt[1], subscript)
        terms = []
        for partition in _generate_partitions(block):
            moments = [self._expect_single([*weights, *part], ctx) for part in partition]
            if None in moments:
                return None
            coefficient = number((-1) ** (len(partition) - 1) * factorial(len(partition) - 1))
            terms.append(mul(coefficient, *(build.divide(moment, mass) for moment in filter(_is_term, moments))))
        return add(*terms)

    def _expect_single(self, factors: Sequence[Factor], ctx: Context) -> Term | None:
        """Return the mean of the product of `factors`, which have one member, unless it may diverge."""
        function, member = mul(*(factor.function for factor in factors)), factors[0].member
        mean = build_mean(
            get_marginal(self.law, member.args[1:]),
            lambda value: replace_subterms(function, {member: value}),
            function,
            *self.reserved,
        )
        return _simplify_if_finite(mean, ctx)


def _is_term(value: Term | None) -> TypeIs[Term]:
    return value is not None


def _simplify_if_finite(mean: Term, ctx: Context) -> Term | None:
    """Return `mean` simplified, or None if an explicit integral or series remains. An uninterpreted one converges."""
    value = normal.simplify(mean, ctx)
    remaining = [n for n in walk_terms(value) if n.op in binders.LINEAR and not binders.get_binder(n).is_finite]
    if not remaining and build.OO in walk_terms(value):
        return None
    return value if all(conversion.has_uninterpreted(node.args[0], node.args[1]) for node in remaining) else None


def _generate_partitions[Item](items: Sequence[Item]) -> Iterator[list[list[Item]]]:
    if not items:
        yield []
        return
    for partition in _generate_partitions(items[1:]):
        yield [[items[0]], *partition]
        for position, block in enumerate(partition):
            yield [*partition[:position], [items[0], *block], *partition[position + 1 :]]
