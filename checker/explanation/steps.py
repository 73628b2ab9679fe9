"""A step of an explanation, and the scope in which steps are verified."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from checker import engine, symbolic
from checker.explanation.notations import find_internal_symbols, walk_printed
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.memoization import memoize
from checker.ir.operators import Op
from checker.ir.results import Proof, Result, Verdict
from checker.ir.terms import Term, make_term

_EVALUATION_STEPS, _PROOF_STEPS = 400_000, 40_000
_MAX_ABLATED_PREMISES = 12


@dataclass(frozen=True)
class Step:
    """`term`, which stands in `relation` to the step before it by `rule`. Without a relation it starts a chain."""

    term: Term
    rule: str
    uses: tuple[Term, ...] = ()
    relation: Op | None = Op.EQ
    claim: Term | None = None  # what the step asserts, once it is verified
    is_unfolding: bool = False


@dataclass(frozen=True)
class Scope:
    statement: Term
    given: tuple[Term, ...]
    assignment: Term | None = None  # the values at which a witness or an optimum is evaluated
    on_progress: Callable[[], None] | None = None  # called before each verification, whose work is bounded

    @cached_property
    def internal_symbols(self) -> frozenset[Term]:
        return find_internal_symbols((self.statement, *self.given))

    @cached_property
    def _results(self) -> dict[Term, Result]:
        return {}

    def is_printable(self, node: Term) -> bool:
        """Return whether `node` is well-formed, and shows no internal symbol."""
        return node.error_message is None and self.internal_symbols.isdisjoint(walk_printed(node))

    def apply_assignment(self, claim: Term) -> Term:
        return claim if self.assignment is None else make_term(Op.WITNESS, (claim, self.assignment))

    def verify_claim(self, claim: Term) -> Result:
        if self.on_progress is not None:
            self.on_progress()
        if claim not in self._results:
            try:
                self._results[claim] = engine.verify(claim, self.given, steps=_EVALUATION_STEPS)
            except ClaimError as error:
                self._results[claim] = Result(Verdict.UNDECIDED, reason=str(error))
        return self._results[claim]

    def prove_claim(self, claim: Term, given: Sequence[Term] | None = None) -> Proof | None:
        """Return a symbolic proof of `claim` under `given`, which defaults to all premises."""
        return _prove_obligations(claim, self.given if given is None else tuple(given))

    def find_used_premises(self, claim: Term) -> tuple[Term, ...]:
        """Return a minimal subset of the premises from which `claim` is proved, or none if it has no proof."""
        if not self.given or self.prove_claim(claim, ()) or not self.prove_claim(claim):
            return ()
        used = self.given
        for premise in self.given if 1 < len(self.given) <= _MAX_ABLATED_PREMISES else ():
            others = tuple(other for other in used if other is not premise)
            used = others if others and self.prove_claim(claim, others) else used
        return used


@memoize  # naming a step and finding its premises prove the same claims
def _prove_obligations(claim: Term, given: tuple[Term, ...]) -> Proof | None:
    try:
        obligations = engine.reduce_claim(claim, given)
    except ClaimError, UnsupportedError:
        return None
    proofs = []
    for obligation in obligations:
        if not obligation.must_fail:
            proofs.append(symbolic.prove(obligation.claim, _PROOF_STEPS))
            if proofs[-1] is None:
                return None
    return proofs[0] if proofs else None


def join_phrases(phrases: Sequence[str]) -> str:
    *others, last = dict.fromkeys([phrase for phrase in phrases if phrase != "simplification"] or phrases)
    return f"{', '.join(others)} and {last}" if others else last
