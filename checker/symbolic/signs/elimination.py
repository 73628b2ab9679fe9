"""The sign of a polynomial, by subtracting nonnegative multiples of facts until intervals decide the remainder."""

from collections.abc import Iterator
from fractions import Fraction

from checker.ir import build
from checker.ir.build import MINUS_OO, OO
from checker.ir.operators import Op
from checker.ir.polynomials import (
    Monomial,
    Polynomial,
    add_polynomials,
    collect_atoms,
    multiply_monomials,
    multiply_polynomials,
    negate_polynomial,
)
from checker.ir.terms import Term
from checker.ir.traversal import make_fresh_variable, substitute
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.core.sign import Sign
from checker.symbolic.signs import facts, samples
from checker.symbolic.signs.facts import Fact
from checker.symbolic.signs.intervals import NONZERO, ONE_INTERVAL, REALS, SIGN_INTERVALS, ZERO_INTERVAL, Interval
from checker.symbolic.signs.memo_keys import MONOMIAL_INTERVALS, PENDING_TERMS
from checker.symbolic.signs.polynomials import to_polynomial, to_term
from checker.symbolic.signs.structure import count_binders

_MAX_DEPTH = 5
_MAX_NESTING = 2
_MAX_ATTEMPTS = 24
_MAX_TERMS = 16


def refine_interval(term: Term, interval: Interval, ctx: Context) -> Interval:
    """Narrow `interval`, which contains `term`, with the facts about the atoms of `term`."""
    p = to_polynomial(term)
    if len(p) > _MAX_TERMS:
        return interval
    if term.op in (Op.ADD, Op.MUL):
        interval = interval.intersect(_infer_polynomial_interval(p, ctx))
    atom_facts = [fact for atom in collect_atoms(p) for fact in facts.get_atom_facts(atom, ctx)]
    for fact in atom_facts:
        interval = interval.intersect(_get_implied_interval(p, fact))
    if (not atom_facts and len(p) < 2) or interval.positive or interval.negative:
        return interval
    sampled_signs = samples.sample_signs(p, ctx)
    if interval.high > 0:
        interval = interval.intersect(SIGN_INTERVALS[_EliminationSearch(ctx).prove_sign(p, -1 in sampled_signs)])
    if not interval.positive and interval.low < 0:
        interval = interval.intersect(
            SIGN_INTERVALS[_EliminationSearch(ctx).prove_sign(negate_polynomial(p), 1 in sampled_signs)].negate()
        )
    return interval


def _get_implied_interval(p: Polynomial, fact: Fact) -> Interval:
    """Return the interval that `fact` implies for `p`, if p = ratio * fact.difference + constant."""
    varying = [monomial for monomial in p if monomial]
    if len(varying) != len(fact.difference) - (() in fact.difference) or not all(m in fact.difference for m in varying):
        return REALS
    ratio = p[varying[0]] / fact.difference[varying[0]]
    if any(p[m] != ratio * fact.difference[m] for m in varying[1:]):
        return REALS
    constant = p.get((), 0) - ratio * fact.difference.get((), 0)
    if fact.relation == Op.NE:
        return REALS if constant else NONZERO
    strict = fact.relation == Op.GT
    return Interval(constant, low_open=strict) if ratio > 0 else Interval(high=constant, high_open=strict)


def _infer_monomial_interval(monomial: Monomial, coefficient: Fraction, ctx: Context) -> Interval:
    memo = ctx.get_memo(MONOMIAL_INTERVALS)
    interval = memo.get(monomial)
    if interval is None:
        interval = ONE_INTERVAL
        for atom, n in monomial:
            interval = interval.multiply(signs.infer_interval(atom, ctx).power(n))
        if not any(atom in ctx.get_memo(PENDING_TERMS) for atom, _ in monomial):
            memo[monomial] = interval
    return interval.scale(coefficient)


def _infer_polynomial_interval(p: Polynomial, ctx: Context) -> Interval:
    interval = ZERO_INTERVAL
    for monomial, coefficient in p.items():
        part = _infer_monomial_interval(monomial, coefficient, ctx)
        interval = part if interval is ZERO_INTERVAL else interval.add(part)
    return interval


class _EliminationSearch:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.remaining_attempts = _MAX_ATTEMPTS

    def prove_sign(self, p: Polynomial, sampled_negative: bool) -> Sign:
        """Return POSITIVE, NONNEGATIVE or UNKNOWN for `p`. `sampled_negative` says that a sample made `p` negative."""
        # The samples know nothing of how a sum is related to its terms.
        if sampled_negative and not any(self.collect_term_facts(atom, p) for atom in collect_atoms(p)):
            return self.prove_termwise(p)
        sign = self.search_breadth_first(p)
        if sign < Sign.POSITIVE and len(p) > 1 and (other := facts.clear_denominators(p, self.ctx)) != p:
            self.remaining_attempts = _MAX_ATTEMPTS
            p, sign = other, max(sign, self.search_breadth_first(other))
        return sign or self.prove_termwise(p)

    def search_breadth_first(self, start: Polynomial) -> Sign:
        level, seen, sign = [(start, False)], [start], _infer_polynomial_interval(start, self.ctx).sign
        for _ in range(_MAX_DEPTH):
            previous_level, level = level, []
            for p, strict in previous_level:
                for rest, positive in self.generate_remainders(p):
                    if sign == Sign.POSITIVE or self.remaining_attempts == 0:
                        return sign
                    if positive or rest not in seen:
                        self.remaining_attempts -= 1
                        self.ctx.consume_steps(len(rest) + 2)
                        seen.append(rest)
                        interval = _infer_polynomial_interval(rest, self.ctx)
                        sign = max(sign, Sign.POSITIVE if interval.sign and (strict or positive) else interval.sign)
                        if not interval.negative:
                            level.append((rest, strict or positive))
        return sign

    def generate_remainders(self, p: Polynomial) -> Iterator[tuple[Polynomial, bool]]:
        """Yield `p` minus a nonnegative part that cancels one monomial, and whether that part is positive."""
        ctx = self.ctx
        lows = {m: _infer_monomial_interval(m, c, ctx).low for m, c in p.items() if m}
        facts_by_atom = {atom: self.collect_facts(atom, p) for atom in collect_atoms(p)}
        for monomial in sorted(lows, key=lows.__getitem__):
            exponents = dict(monomial)
            for atom in exponents:
                for difference, relation in facts_by_atom[atom]:
                    for part, coefficient in difference.items():
                        if part and part[0][0] is atom and all(exponents.get(a, 0) / n >= 1 for a, n in part):
                            quotient, ratio = multiply_monomials(monomial, part, -1), p[monomial] / coefficient
                            if sign := _infer_monomial_interval(quotient, ratio, ctx).sign:
                                yield (
                                    add_polynomials([p, multiply_polynomials({quotient: -ratio}, difference)]),
                                    sign == Sign.POSITIVE and relation == Op.GT,
                                )

    def collect_facts(self, atom: Term, p: Polynomial) -> list[Fact]:
        atom_facts = [fact for fact in facts.get_atom_facts(atom, self.ctx) if fact.relation != Op.NE]
        atom_facts += self.collect_term_facts(atom, p)
        if any(len(m) > 1 or m[0][1] != 1 for m in p if m and atom in dict(m)):
            interval = signs.infer_interval(atom, self.ctx)
            for end, is_open, sign in ((interval.low, interval.low_open, 1), (interval.high, interval.high_open, -1)):
                if end and not isinstance(end, float):
                    difference: Polynomial = {((atom, 1),): Fraction(sign), (): Fraction(-sign * end)}
                    atom_facts.append(Fact(difference, Op.GT if is_open else Op.GE))
        return atom_facts

    def collect_term_facts(self, atom: Term, p: Polynomial) -> list[Fact]:
        if len(p) < 2 or atom.op not in (Op.SUM, Op.LARGEST, Op.SMALLEST):
            return []
        present = set(collect_atoms(p))
        free_indices = {
            s for a in present for s in a.free_symbols if "integer" in s.declaration.facts and not s.declaration.axes
        }
        candidates = facts.generate_term_facts(
            atom, sorted(free_indices - atom.args[3].free_symbols, key=lambda s: s.stable_hash), self.ctx
        )
        return [fact for fact in candidates if len(present.intersection(collect_atoms(fact.difference))) > 1]

    def prove_termwise(self, p: Polynomial) -> Sign:
        return (
            Sign.UNKNOWN
            if count_binders(self.ctx) > _MAX_NESTING
            else self.prove_at_each_index(p) or self.prove_as_single_sum(p)
        )

    def prove_at_each_index(self, p: Polynomial) -> Sign:
        """A finite maximum or minimum is one of its terms."""
        for atom in collect_atoms(p):
            if (
                atom.op in (Op.LARGEST, Op.SMALLEST)
                and len(p) > 1
                and ((atom, 1),) in p
                and not {OO, MINUS_OO} & {*atom.args}
            ):
                if self.ctx.find_outermost_scope(to_term(p)) is not self.ctx:
                    return Sign.UNKNOWN
                index = make_fresh_variable(atom.args[1], to_term(p))
                term_at_index = build.mul(
                    build.number(p[((atom, 1),)]), substitute(atom.args[0], {atom.args[1]: index})
                )
                rest = to_term({m: c for m, c in p.items() if m != ((atom, 1),)})
                return signs.infer_interval(
                    build.add(rest, term_at_index), self.ctx.enter_binder(index, *atom.args[2:])
                ).sign
        return Sign.UNKNOWN

    def prove_as_single_sum(self, p: Polynomial) -> Sign:
        """Merge the sums of `p` into one, dividing each other monomial by the number of terms."""
        sums = [atom for atom in collect_atoms(p) if atom.op == Op.SUM]
        if not 2 <= len(p) <= 4 or not sums or any([n for a, n in m if a in sums] not in ([], [1]) for m in p):
            return Sign.UNKNOWN
        if (scope := self.ctx.find_outermost_scope(to_term(p))) is not self.ctx:
            return signs.infer_interval(to_term(p), scope).sign
        low, high = sums[0].args[2:]
        count = to_term(to_polynomial(build.add(high, build.negate(low), build.ONE)))
        if OO in collect_atoms(to_polynomial(count)) or not signs.is_positive(count, self.ctx):
            return Sign.UNKNOWN
        index, parts = make_fresh_variable(sums[0].args[1], to_term(p)), []
        for monomial, coefficient in p.items():
            inner = [atom for atom, _ in monomial if atom in sums and atom.args[2:] == (low, high)]
            outer = to_term({tuple(pair for pair in monomial if pair[0] not in inner): coefficient})
            if any(atom in sums for atom, _ in monomial) and not inner:
                return Sign.UNKNOWN
            if inner:
                parts.append(build.mul(outer, substitute(inner[0].args[0], {inner[0].args[1]: index})))
            else:
                parts.append(build.divide(outer, count))
        return signs.infer_interval(build.add(*parts), self.ctx.enter_binder(index, low, high)).sign
