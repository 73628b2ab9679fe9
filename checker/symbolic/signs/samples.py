"""Sample values of the atoms that satisfy their facts. They prune searches that cannot succeed.

No proof depends on them, so floats are sufficient.
"""

import math

from checker.ir.operators import Op
from checker.ir.polynomials import Polynomial, collect_atoms
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.signs import facts
from checker.symbolic.signs.polynomials import to_polynomial

_SAMPLE_COUNT = 6
_QUANTILES = (0.03, 0.21, 0.43, 0.58, 0.82, 0.96, 0.11)
_MEMBER_DEPTH = 2  # the depth of a member of a family
_RELATIVE_TOLERANCE = 1e-9
SAMPLES: MemoKey[int, _Sample] = MemoKey()


class _Sample:
    def __init__(self, number: int, ctx: Context) -> None:
        self.number, self.ctx = number, ctx
        self.values: dict[Term, float] = {}
        self.is_infeasible = False

    def evaluate_monomials(self, p: Polynomial) -> list[float]:
        return [
            float(c) * math.prod([self.evaluate_atom(atom) ** n for atom, n in monomial]) for monomial, c in p.items()
        ]

    def evaluate_sign(self, p: Polynomial) -> int:
        terms = self.evaluate_monomials(p)
        total = sum(terms)
        return 0 if abs(total) <= _RELATIVE_TOLERANCE * sum(map(abs, terms)) else 1 if total > 0 else -1

    def evaluate_atom(self, atom: Term) -> float:
        if atom not in self.values:
            constraints = [fact.difference for fact in facts.get_atom_facts(atom, self.ctx) if fact.relation != Op.NE]
            if self.ctx.variable is not None:  # facts about whole sums would recurse through the binder
                constraints = [
                    difference
                    for difference in constraints
                    if all(a is atom or a.depth <= _MEMBER_DEPTH for a in collect_atoms(difference))
                ]
            self.values[atom] = (
                sum(self.evaluate_monomials(to_polynomial(atom)))
                if atom.op == Op.ADD
                else self._choose_value(atom, constraints)
            )
            if any(self.evaluate_sign(difference) < 0 for difference in constraints):
                self.is_infeasible = True
        return self.values[atom]

    def _choose_value(self, atom: Term, constraints: list[Polynomial]) -> float:
        low, high = map(float, signs.infer_interval(atom, self.ctx)[:2])
        for difference in constraints:
            if all(a in self.values or a is atom for a in collect_atoms(difference)) and all(
                dict(m).get(atom, 1) == 1 for m in difference
            ):
                self.values[atom] = 0
                rest = sum(self.evaluate_monomials(difference))
                self.values[atom] = 1
                slope = sum(self.evaluate_monomials(difference)) - rest
                low = max(low, -rest / slope) if slope > 0 else low
                high = min(high, -rest / slope) if slope < 0 else high
        quantile = _QUANTILES[(atom.stable_hash >> 5 * self.number) % len(_QUANTILES)]
        if low > -math.inf:
            return low + (quantile * (high - low) if high < math.inf else (quantile / (1 - quantile)) ** 2)
        return high - (quantile / (1 - quantile)) ** 2 if high < math.inf else 20 * (quantile - 0.5)


def sample_signs(p: Polynomial, ctx: Context) -> set[int]:
    """Return the signs, 1 and -1, that `p` has at the samples that satisfy the facts."""
    samples, sampled_signs = ctx.get_memo(SAMPLES), set()
    for number in range(_SAMPLE_COUNT):
        sample = samples.get(number) or samples.setdefault(number, _Sample(number, ctx))
        try:
            if not sample.is_infeasible and (sign := sample.evaluate_sign(p)) and not sample.is_infeasible:
                sampled_signs.add(sign)
        except ArithmeticError:
            continue
        if len(sampled_signs) == 2:
            break
    return sampled_signs
