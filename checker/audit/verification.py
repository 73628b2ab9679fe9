"""Verifies a derivation: each claim as printed and as corrected, and each erratum separately."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from checker.audit import preamble
from checker.audit.counterexamples import restate_counterexample
from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, RemarkRecord
from checker.engine import verify
from checker.ir import printing
from checker.ir.errors import UnsupportedReason
from checker.ir.operators import Op
from checker.ir.results import Counterexample, Formula, Result, Verdict
from checker.ir.terms import Erratum, Term, get_bound_variables
from checker.ir.traversal import collect_symbols, find_errata, resolve_errata, walk_terms
from checker.language.derivation import Assertion, DerivationBuilder
lazy from checker.audit.repair import repair
lazy from checker.explanation.answers import find_right_answer
lazy from checker.explanation.internal_names import remove_internal_names
lazy from checker.explanation.rows import build_rows


def verify_derivation(
    derivation: DerivationBuilder, on_claim: Callable[[int], None] | None = None, *, explain: bool = False
) -> ExerciseRecord:
    """Verify each claim of `derivation`. `on_claim` is called with a claim's line before it is verified, and again
    while it is explained. With `explain`, each proof that a report shows has its `rows`.
    """
    verifier = _DerivationVerifier(derivation)
    claims = []
    for index, assertion in enumerate(derivation.assertions):
        if on_claim is not None:
            on_claim(assertion.line)
        claims.append(verifier.build_claim_record(index))
        if explain:
            on_progress = None if on_claim is None else partial(on_claim, assertion.line)
            claims[-1] = verifier.explain_claim(claims[-1], assertion, on_progress)
    terms = [*derivation.premises, *(part for a in derivation.assertions for part in (a.statement, *a.given))]
    return ExerciseRecord(
        derivation.label,
        derivation.title,
        derivation.line,
        symbols=preamble.describe_symbols(terms),
        definitions=preamble.describe_definitions(terms),
        premises=tuple(map(printing.format_formula, (*verifier.models, *derivation.premises))),
        claims=tuple(claims),
        remarks=tuple(RemarkRecord(r.at, r.line, r.kind, r.why) for r in derivation.remarks),
        blank=derivation.blank_reason,
        solution_of=derivation.solution_of,
        problem=derivation.problem,
    )


def verify_claim(derivation: DerivationBuilder, index: int) -> ClaimRecord:
    return _DerivationVerifier(derivation).build_claim_record(index)


class _DerivationVerifier:
    def __init__(self, derivation: DerivationBuilder) -> None:
        self.derivation = derivation
        self.errata = [find_errata(a.statement, *a.given) for a in derivation.assertions]
        self.keys = {
            e: key for key, e in enumerate(dict.fromkeys(e for claim_errata in self.errata for e in claim_errata), 1)
        }
        self.terms = [
            (a.statement, *a.given, *preamble.select_related_premises((a.statement, *a.given), derivation.premises))
            for a in derivation.assertions
        ]
        self.models, self.own_models = preamble.describe_distributions(self.terms)
        self.results: dict[tuple[int, frozenset[Erratum]], Result] = {}

    def build_claim_record(self, index: int) -> ClaimRecord:
        assertion, errata = self.derivation.assertions[index], self.errata[index]
        result = self.verify_variant(index, errata)
        reported_errata = [erratum for erratum in errata if self.is_reported_at(erratum, index)]
        if result.verdict == Verdict.REFUTED and not reported_errata:
            reported_errata = list(errata)
        used = {*self.terms[index], *(model.statement for model in preamble.collect_models(*self.terms[index]))}
        shared_premises = [premise for premise in (*self.models, *self.derivation.premises) if premise in used]
        is_unexplained = result.verdict == Verdict.REFUTED and not errata
        edited_claim = self.repair(assertion) if is_unexplained else None
        given = [*self.derivation.premises, *assertion.given]
        answer = find_right_answer(assertion.statement, given) if is_unexplained and edited_claim is None else None
        return ClaimRecord(
            assertion.at,
            assertion.line,
            printing.format_formula(assertion.statement, errata),
            result,
            assertion.step,
            tuple(printing.format_formula(premise, errata) for premise in (*self.own_models[index], *assertion.given)),
            tuple(self.build_erratum_record(index, erratum) for erratum in reported_errata),
            self.verify_variant(index, ()) if errata else None,
            assertion.case,
            tuple(filter(None, (*self.derivation.textbook_premises, assertion.textbook))),
            edited_claim,
            tuple(map(printing.format_formula, shared_premises)),
            preamble.describe_definitions(self.terms[index]),
            assertion.checked_as,
            _format_quotation(assertion, is_printed=True),
            answer,
        )

    def explain_claim(
        self, record: ClaimRecord, assertion: Assertion, on_progress: Callable[[], None] | None
    ) -> ClaimRecord:
        """Return `record` with the rows of its proof as printed, and of its correction if it reports an erratum."""

        def add_rows(result: Result, *, is_printed: bool) -> Result:
            if result.verdict != Verdict.PROVED or result.proof is None:
                return result
            errata = find_errata(assertion.statement, *assertion.given) if is_printed else ()
            statement, *given = (resolve_errata(part, errata) for part in (assertion.statement, *assertion.given))
            given = [*self.derivation.premises, *given]
            proof = remove_internal_names(result.proof, [statement, *given])
            return replace(result, proof=replace(proof, row_source=build_rows(statement, given, on_progress)))

        correction = (
            add_rows(record.correction, is_printed=False) if record.correction and record.errata else record.correction
        )
        return replace(record, result=add_rows(record.result, is_printed=True), correction=correction)

    def repair(self, assertion: Assertion) -> Formula | None:
        return repair(assertion, self.derivation.premises)

    def verify_variant(self, index: int, printed: Collection[Erratum]) -> Result:
        key = index, frozenset(printed)
        if key not in self.results:
            assertion = self.derivation.assertions[index]
            terms = (assertion.statement, *assertion.given)
            statement, *given = parts = [resolve_errata(part, printed) for part in terms]
            error_message = _find_structural_error(parts, [resolve_errata(part) for part in terms]) if printed else None
            self.results[key] = (
                Result(
                    Verdict.REFUTED, counterexample=Counterexample(note=f"as printed it is ill-formed: {error_message}")
                )
                if error_message
                else restate_counterexample(
                    verify(statement, [*self.derivation.premises, *given], plot=True), self.terms[index]
                )
            )
        return self.results[key]

    def is_reported_at(self, erratum: Erratum, index: int) -> bool:
        """Return whether to report `erratum` on the claim at `index`: the steps that it breaks, or else the first that
        has it.
        """
        step = self.derivation.assertions[index].step
        if step is None or self.breaks_claim(erratum, index):
            return True
        first = last = index - step + 1
        while last + 1 < len(self.errata) and self.derivation.assertions[last + 1].step == last - first + 2:
            last += 1
        affected_indices = [step_index for step_index in range(first, last + 1) if erratum in self.errata[step_index]]
        return index == affected_indices[0] and not any(
            self.breaks_claim(erratum, step_index) for step_index in affected_indices
        )

    def breaks_claim(self, erratum: Erratum, index: int) -> bool:
        return self.verify_variant(index, [erratum]).verdict == Verdict.REFUTED

    def build_erratum_record(self, index: int, erratum: Erratum) -> ErratumRecord:
        assertion = self.derivation.assertions[index]
        statement = assertion.statement
        printed, correct = self.errata[index][erratum].args
        follows = erratum.follows
        printed_claim = printing.format_formula(statement, self.errata[index], [erratum])
        isolated_claim = printing.format_formula(statement, [erratum], [erratum])
        return ErratumRecord(
            self.keys[erratum],
            erratum.kind,
            erratum.why,
            f"{self.derivation.label}#{follows}" if follows is not None and follows.isdigit() else follows,
            printing.format_formula(printed, self.errata[index]),
            printing.format_formula(correct),
            printed_claim,
            printing.format_formula(statement, (), [erratum]),
            self.verify_variant(index, [erratum]),
            None if isolated_claim == printed_claim else isolated_claim,
            _format_quotation(assertion, erratum, is_printed=True),
            _format_quotation(assertion, erratum, is_printed=False),
        )


def _format_quotation(assertion: Assertion, *marked: Erratum, is_printed: bool) -> Formula | None:
    """Highlight `marked` in the quotation of `assertion`, or the quotation's own errata if it lacks `marked`."""
    if assertion.quotation is None:
        return None
    errata = find_errata(assertion.quotation)
    return printing.format_formula(
        assertion.quotation, errata if is_printed else (), marked if errata.keys() >= set(marked) else errata
    )


def _find_structural_error(printed: Sequence[Term], correct: Sequence[Term]) -> str | None:
    for part in printed:
        if part.error_message is not None:
            return None if isinstance(part.error_message, UnsupportedReason) else part.error_message
    summed = {v for node in walk_terms(*correct) if node.op in (Op.SUM, Op.PRODUCT) for v in get_bound_variables(node)}
    escaped = summed.intersection(collect_symbols(*printed)).difference(collect_symbols(*correct))
    return f"the index {min(map(str, escaped))} is not bound by any sum" if escaped else None
