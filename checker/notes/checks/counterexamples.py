"""A counterexample in the author's symbols, with values that they can have."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from checker.ir.build import ONE, symbol
from checker.ir.printing import format_text
from checker.ir.results import Counterexample, Result, Verdict
from checker.ir.terms import Term
from checker.notes.binding.nodes import MOMENTS, is_atom
from checker.notes.checks.candidates import FailureCandidate
from checker.notes.lowering.records import LoweredRelation, LoweringError
from checker.notes.search.attempts import lower_goal, verify_statement
from checker.notes.search.goals import GoalKind
from checker.notes.syntax.tree import NodeKind

_MAX_NAMED_QUANTITIES = 8
_QUANTITY_OPS = (NodeKind.PROB, *MOMENTS)


def _lower_in_model(candidate: FailureCandidate) -> Iterator[LoweredRelation]:
    """Yield the goal of `candidate` with the definitions of its names as premises or substituted, then as it is."""
    goal, attempt = candidate.goal, candidate.attempt
    if goal.kind == GoalKind.WRITTEN and candidate.fails_in_model:
        model = candidate.searcher.rewrites.build_model_goal(goal)
        definitions = [fact.formula for fact in model.facts if fact not in goal.sources and is_atom(fact.left)]
        constrained = replace(goal, constraints=(*definitions, *model.constraints))
        with suppress(LoweringError):
            lowered = lower_goal(constrained, attempt.interpretation, candidate.step)
            is_complete = set(definitions) <= set(lowered.used_premises)
            yield lowered if is_complete else lower_goal(model, attempt.interpretation, candidate.step)
    assert attempt.lowered is not None
    yield attempt.lowered


def _name_quantities(lowered: LoweredRelation) -> tuple[list[Term], list[Term]]:
    """Return premises that give each probability and moment a symbol, and premises that bound each probability."""
    quantities = [(node, term) for node, term in lowered.terms.items() if node.op in _QUANTITY_OPS]
    quantities = [(node, term) for node, term in quantities if term.free_symbols <= lowered.statement.free_symbols]
    definitions = [
        symbol(f"{format_text(term)} ", shape=term.shape).eq(term) for node, term in quantities[:_MAX_NAMED_QUANTITIES]
    ]
    return definitions, [term <= ONE for node, term in quantities if node.op == NodeKind.PROB]


def _hide_model_symbols(counterexample: Counterexample, lowered: LoweredRelation) -> Counterexample:
    hidden = {model.declaration.name for model, shown in lowered.display_symbols.items() if shown is None}
    point = ((name.strip(), value) for name, value in counterexample.point if not _is_member(name, hidden))
    return replace(counterexample, point=tuple(dict(point).items()))


def _is_member(name: str, families: set[str]) -> bool:
    """Return whether the coordinate `name` is one of `families`, an entry of one, or a value of one."""
    return any(name == family or name.startswith((f"{family}[", f"{family}(")) for family in families)


def find_counterexample(candidate: FailureCandidate) -> Result | None:
    """Return the refutation of `candidate`, or None if its failure does not survive a full check."""
    if candidate.attempt.lowered is None:
        return Result(Verdict.REFUTED, counterexample=Counterexample(note=str(candidate.attempt.error)))
    for lowered in _lower_in_model(candidate):
        definitions, bounds = _name_quantities(lowered)
        for premises in dict.fromkeys(((*definitions, *bounds), tuple(bounds), ())):
            result = verify_statement(lowered.statement, (*lowered.given, *premises), prove=False)
            if result.counterexample is not None:
                counterexample = _hide_model_symbols(result.counterexample, lowered)
                return Result(Verdict.REFUTED, counterexample=counterexample)
    return None
