"""A step as a job: only what its verdict depends on, with nothing that changes when its lines move."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from checker.diagnostics import Location
from checker.notes.binding.records import Fact, Step, StepId
from checker.notes.binding.symbols import Assumption, Definition
from checker.notes.search.facts import select_relevant_facts
from checker.notes.syntax.tree import Node


@dataclass(frozen=True)
class StepJob:
    """Jobs are picklable, and equal jobs have equal outcomes. Each location in `step` is a placeholder."""

    step: Step
    line: int = field(compare=False)  # for progress reports

    @cached_property
    def key(self) -> bytes:
        """A digest of `step` that is the same in each process."""
        return hashlib.blake2b(_serialize_value(self.step).encode(), digest_size=20).digest()


class PlannedStep(NamedTuple):
    """A job, with what maps its outcome back to the document."""

    step: Step
    job: StepJob
    facts: tuple[Fact, ...]  # `job.step.facts`, with their real locations
    locations: tuple[Location, ...]  # the placeholder `Location("", i)` stands for `locations[i]`


@lru_cache(4096)
def _serialize_node(node: Node) -> str:
    return f"{node.op}{node.text!r}({','.join(map(_serialize_node, node.args))})"


def _serialize_value(value: object) -> str:
    if isinstance(value, str | int):
        return str(value) if isinstance(value, Enum) else repr(value)
    if isinstance(value, Node):
        return _serialize_node(value)
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(_serialize_value, value)))}}}"
    if is_dataclass(value):
        value = tuple(getattr(value, each.name) for each in fields(value))
    return f"({','.join(map(_serialize_value, value))})" if isinstance(value, tuple) else repr(value)


def _strip_spans(nodes: Iterable[Node]) -> tuple[Node, ...]:
    return tuple([node.strip_spans() for node in nodes])


def plan_step(step: Step) -> PlannedStep:
    """Return the job for `step`. A theorem's job has the facts of its proof, whatever their verdicts."""
    facts = select_relevant_facts(step, (*step.proof_facts, *step.facts))
    trees = [tree for side in step.sides for tree in side.readings]
    symbols = step.symbols.restrict_to([*trees, *step.premises, *(fact.formula for fact in facts)])
    statement_indices = {step.step_id.statement_index, *(fact.step_id.statement_index for fact in facts)}
    ranks = {index: rank for rank, index in enumerate(sorted(statement_indices))}
    placeholders: dict[Location, Location] = {}

    def get_placeholder(location: Location) -> Location:
        return placeholders.setdefault(location, Location("", len(placeholders)))

    def renumber_step(step_id: StepId) -> StepId:
        return StepId(ranks[step_id.statement_index], step_id.sign_index)

    def relocate_fact(fact: Fact) -> Fact:
        left, right, location = fact.left.strip_spans(), fact.right.strip_spans(), get_placeholder(fact.location)
        return replace(fact, left=left, right=right, location=location, step_id=renumber_step(fact.step_id))

    def relocate_assumption(item: Assumption) -> Assumption:
        symbol, arguments = item.symbol.strip_spans(), _strip_spans(item.arguments)
        return item._replace(symbol=symbol, location=get_placeholder(item.location), arguments=arguments)

    def relocate_definition(item: Definition) -> Definition:
        subject, value = item.subject.strip_spans(), item.value.strip_spans()
        return item._replace(subject=subject, value=value, location=get_placeholder(item.location))

    relocated = replace(
        step,
        step_id=renumber_step(step.step_id),
        location=get_placeholder(step.location),
        span=None,
        sides=tuple(side._replace(readings=_strip_spans(side.readings), source_text="") for side in step.sides),
        facts=tuple(map(relocate_fact, facts)),
        premises=_strip_spans(step.premises),
        proof_facts=(),
        symbols=replace(
            symbols,
            assumptions=tuple(map(relocate_assumption, symbols.assumptions)),
            definitions=tuple(map(relocate_definition, symbols.definitions)),
            indices=frozenset(_strip_spans(symbols.indices)),
        ),
    )
    return PlannedStep(step, StepJob(relocated, step.location.line or 1), facts, tuple(placeholders))
