"""Decides a reduced claim. This is the one place where evaluation and proof meet."""

from dataclasses import replace

from checker import numeric, symbolic
from checker.engine.reductions import Obligation
from checker.ir.claim import Claim
from checker.ir.operators import Op
from checker.ir.results import Counterexample, Proof, Result, Verdict
lazy from checker.symbolic.residual import build_residual_claim

_RESIDUAL_STEPS = 300_000
BUG_MESSAGE = "a bug in derivation-checker, which we would like to hear of"


def decide_claim(claim: Claim, *, prove: bool = True, plot: bool = False, steps: int | None = None) -> Result:
    """Probe `claim` at a few points, which refutes most false claims, and then try to prove it. The full search runs
    only if no proof is found.
    """
    tester = numeric.RandomTester(claim, plot=plot, steps=steps)
    try:
        return _decide_with_tester(claim, tester, prove, steps)
    finally:
        tester.evaluator.release_code()


def _decide_with_tester(claim: Claim, tester: numeric.RandomTester, prove: bool, steps: int | None) -> Result:
    evidence = tester.probe_points()
    is_certified = evidence.counterexample is not None and evidence.counterexample.certified
    proof = symbolic.prove(claim) if prove and not is_certified else None
    # A proof of an optimum says nothing about the data that it excludes, so evaluation must search there.
    is_partial = proof is not None and bool(proof.domain) and claim.statement.op == Op.OPTIMUM
    if evidence.counterexample is None and (not proof or proof.needs_agreement or is_partial or not evidence.feasible):
        evidence = tester.search_points()
        if prove and steps is None and proof is None and evidence.counterexample is None and not evidence.doubt:
            proof = symbolic.prove_with_sympy(claim)
    if evidence.counterexample is not None:
        if proof is None or proof.needs_agreement or is_partial:
            return Result(Verdict.REFUTED, evidence=evidence, counterexample=evidence.counterexample)
        reason = f"{BUG_MESSAGE}: it has a proof by {proof.method}, but {evidence.counterexample}"
        return Result(Verdict.UNDECIDED, reason=reason)
    if claim.statement.op == Op.OPTIMUM and evidence.domain and (size := _find_excluded_size(claim, tester)):
        reason = f"the objective is undefined at the claimed optimum unless {size} is 1"
        return Result(Verdict.UNDECIDED, evidence=evidence, reason=reason, domain=(f"{size} = 1",))
    if proof is not None and evidence.feasible and not (proof.needs_agreement and evidence.doubt):
        return Result(Verdict.PROVED, proof, evidence, domain=proof.domain or evidence.domain)
    if (
        prove
        and steps is None
        and evidence.feasible
        and (counterexample := _refute_residual(claim, not evidence.doubt))
    ):
        return Result(
            Verdict.REFUTED, evidence=replace(evidence, counterexample=counterexample), counterexample=counterexample
        )
    if evidence.doubt:
        return Result(Verdict.UNDECIDED, evidence=evidence, reason=evidence.doubt)
    return Result(Verdict.NUMERIC, evidence=evidence, domain=evidence.domain)


def _refute_residual(claim: Claim, evaluable: bool) -> Counterexample | None:
    """Return a point at which the symbolic difference of the sides is nonzero, though too small for evaluation to
    resolve.
    """
    counterexample = (residual_claim := build_residual_claim(claim, evaluable)) and numeric.RandomTester(
        residual_claim, steps=_RESIDUAL_STEPS
    ).probe_points().counterexample
    note = "these are the difference of the two sides, worked out symbolically, and 0"
    return replace(counterexample, note=note, certified=False) if counterexample else None


def _find_excluded_size(claim: Claim, tester: numeric.RandomTester) -> str:
    """Return the name of a size that no premise restricts, and that was 1 at every point of a finished search."""
    restricted = {symbol for premise in claim.given for symbol in premise.free_symbols}
    sizes = tester.statistics.sizes.items() if tester.searched else ()
    return next((str(size) for size, values in sizes if values == {1} and size not in restricted), "")


def decide_obligation(obligation: Obligation, prove: bool, plot: bool, steps: int | None) -> Result:
    if obligation.must_fail:
        return _decide_negation(obligation, steps)
    result = decide_claim(obligation.claim, prove=prove, plot=plot, steps=steps)
    if obligation.sufficient:
        for claim in obligation.alternatives:
            result = result if result.verdict.holds else decide_claim(claim, prove=prove, steps=steps)
        return result if result.verdict.holds else Result(Verdict.UNDECIDED, reason=obligation.note)
    if result.counterexample and not obligation.shows_sides:
        counterexample = replace(result.counterexample, lhs="", rhs="", note=obligation.note, plot=None)
        return replace(result, counterexample=counterexample)
    if result.counterexample and obligation.note:
        note = "; ".join(filter(None, (obligation.note, result.counterexample.note)))
        return replace(result, counterexample=replace(result.counterexample, note=note))
    return result


def _decide_negation(obligation: Obligation, steps: int | None) -> Result:
    """Return `proved` if the claim of `obligation` has a counterexample, and `refuted` if it has a proof."""
    tester = numeric.RandomTester(obligation.claim, shrink=False, steps=steps)
    if tester.probe_points().counterexample or tester.search_points().counterexample:
        return Result(Verdict.PROVED)
    if symbolic.prove(obligation.claim):
        return Result(Verdict.REFUTED, counterexample=Counterexample(note=obligation.note))
    return Result(Verdict.UNDECIDED, reason=f"it could not be ruled out that {obligation.note}")


def combine_results(results: list[Result]) -> Result:
    """Return the weakest of `results`, none of which is refuted."""
    if undecided := [result for result in results if result.verdict == Verdict.UNDECIDED]:
        return undecided[0]
    domain = tuple(dict.fromkeys(condition for result in results for condition in result.domain))
    if numeric_results := [result for result in results if result.verdict == Verdict.NUMERIC]:
        return replace(numeric_results[0], domain=domain)
    proofs = [result.proof for result in results if result.proof]
    if len(proofs) == 1:
        return results[0]
    proof = Proof(
        " and ".join(dict.fromkeys(proof.method for proof in proofs)),
        tuple(dict.fromkeys(step for proof in proofs for step in proof.steps)),
        tuple(dict.fromkeys(condition for proof in proofs for condition in proof.conditions)),
    )
    return replace(results[0], proof=proof, domain=domain)
