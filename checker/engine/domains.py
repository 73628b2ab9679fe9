"""Checks that a confirmed claim has not dropped points at which one of its parts is undefined."""

from dataclasses import dataclass, replace

from checker.ir.build import ONE
from checker.ir.operators import Op
from checker.ir.requirements import Requirement
from checker.ir.results import Counterexample, Result, Verdict
from checker.ir.terms import Term
from checker.ir.traversal import collect_symbols
from checker.numeric.domains import DomainSearch
from checker.symbolic.requirements import find_requirements
from checker.symbolic.signs import definedness

_MAX_PREMISES = 4


@dataclass(frozen=True)
class DomainCheck:
    """`formula` must have a value wherever `given` holds and `reference` has one, isolated points aside."""

    formula: Term
    given: tuple[Term, ...]
    description: str  # of a point that fails the check, for the reason or the counterexample
    reference: Term = ONE
    all_poles: bool = False  # any denominator may be zero on a region, also one without a piecewise function
    isolated: bool = False  # an isolated point fails the check too
    zeros_allowed: bool = False  # log(0) and other poles pass the check, even on a region
    singular_allowed: bool = False  # a singular matrix passes the check, even for whole sizes
    refutes: bool = False  # a failure refutes the claim, and no premise would repair it

    def allows(self, requirement: Requirement) -> bool:
        """Return whether a violation of `requirement` passes this check."""
        is_singularity = any(node.op == Op.DET for node in requirement.violation.args[:1])
        return requirement.is_pole and (self.zeros_allowed or (self.singular_allowed and is_singularity))


def apply_domain_check(check: DomainCheck, result: Result) -> Result:
    """Return `result` if `check` passes, and otherwise a result that names the missing premises."""
    all_poles = check.all_poles or check.isolated
    requirements = find_requirements(check.formula, check.given, check.reference, all_poles=all_poles)
    requirements = [need for need in requirements if not check.allows(need)]
    if not requirements:
        return result
    conditions = definedness.limit_conditions(definedness.get_implied_conditions(check.reference))
    search = DomainSearch(check.formula, check.reference, check.given, requirements, conditions)
    violations: dict[str, Counterexample] = {}
    for need in requirements:
        is_new = str(need) not in violations and len(violations) < _MAX_PREMISES
        if is_new and (found := search.find_violation(need, isolated=check.isolated)):
            violations[str(need)] = found
    if not violations:
        # Existence is not proved unless the witness is proved to have a value.
        return replace(result, verdict=Verdict.NUMERIC, proof=None) if check.isolated else result
    example = replace(next(iter(violations.values())), note=check.description)
    if check.refutes:
        names = {symbol.declaration.name for symbol in collect_symbols(check.formula)}
        point = tuple(pair for pair in example.point if pair[0].partition("[")[0] in names)
        return Result(Verdict.REFUTED, counterexample=replace(example, point=point))
    location = f", as {Counterexample(example.point)}" if example.point else ""
    reason = f"{check.description}{location}; add the premise {' and '.join(violations)}"
    return Result(Verdict.UNDECIDED, reason=reason, domain=tuple(violations))
