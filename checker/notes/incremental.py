"""The cache key of a section, and the reuse of a checked section whose lines have moved."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from checker.diagnostics import Location
from checker.notes.binding.outline import SectionOutline
from checker.notes.binding.records import StepId
from checker.notes.checks.assembly import CheckedSection, ResolvedStep
from checker.notes.records import Span


class LineRange(NamedTuple):
    file: str
    first_line: int
    last_line: int


class SectionPosition(NamedTuple):
    """All that may differ between two sections with the same key."""

    line_ranges: tuple[LineRange, ...]  # of the section, and then of its dependencies
    first_block_index: int
    first_statement_index: int


class SectionIdentity(NamedTuple):
    key: bytes  # sections with the same key have the same jobs
    position: SectionPosition


class CachedSection(NamedTuple):
    section: CheckedSection
    position: SectionPosition
    job_keys: tuple[bytes, ...]


class _Content(NamedTuple):
    digest: bytes
    line_ranges: tuple[LineRange, ...]  # one for each file


def _compute_digest(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=20).digest()


def _summarize_content(section: SectionOutline) -> _Content:
    """The digest covers each block with its source map, relative to the first line of `section` in its file."""
    ranges: dict[str, LineRange] = {}
    origins: dict[str, int] = {}
    parts: list[object] = [section.marks, sorted(section.skipped_indices), section.first_passage == 0]
    for block in section.blocks:
        content, file = block.content, block.file
        start, end = content.get_source_range()
        (line, column), (end_line, _) = content.file.get_position(start), content.file.get_position(end)
        _, first_line, last_line = ranges.get(file, (file, line, end_line))
        ranges[file] = LineRange(file, min(first_line, line), max(last_line, end_line))
        segments = [(each.offset, each.start - start, each.end - start, each.is_copy) for each in content.segments]
        source = (file, line - origins.setdefault(file, line), column, content.file.text[start:end], segments)
        parts.append((*block.get_attributes(), content.text, source))
    return _Content(_compute_digest(parts), tuple(ranges.values()))


def identify_sections(sections: Sequence[SectionOutline]) -> list[SectionIdentity]:
    contents = {section: _summarize_content(section) for section in sections}
    identities = []
    for section in sections:
        members = (section, *section.dependencies)
        indices = {each.scope: index for index, each in enumerate(members)}
        parts = [
            (
                contents[each].digest,
                section.scope.section_index - each.scope.section_index,
                section.first_passage - each.first_passage,
                each.scope.section_index == 0,
                each.scope.parent and indices.get(each.scope.parent),
            )
            for each in members
        ]
        ranges = tuple(line_range for each in members for line_range in contents[each].line_ranges)
        ends = [(file, line) for file, *lines in ranges for line in lines]
        ranks = {end: rank for rank, end in enumerate(sorted(set(ends)))}  # two sections may share a line
        key = _compute_digest((parts, [ranks[end] for end in ends]))
        position = SectionPosition(ranges, section.first_block_index, section.first_statement_index)
        identities.append(SectionIdentity(key, position))
    return identities


def move_section(cached: CachedSection, position: SectionPosition) -> CachedSection:
    """Return `cached` as it would be if it had been checked at `position`."""
    if position == cached.position:
        return cached
    mover, section = _Mover(cached.position, position), cached.section
    displays = tuple(
        replace(
            display,
            block_index=display.block_index + position.first_block_index - cached.position.first_block_index,
            location=mover.move_location(display.location),
            steps=tuple(map(mover.move_step, display.steps)),
        )
        for display in section.displays
    )
    problems = tuple(replace(each, location=mover.move_location(each.location)) for each in section.problems)
    unchecked = tuple(
        each._replace(line=each.line + mover.get_line_shift(each.file, each.line)) for each in section.unchecked
    )
    return CachedSection(CheckedSection(displays, problems, unchecked), position, cached.job_keys)


class _Mover(NamedTuple):
    old: SectionPosition
    new: SectionPosition

    def get_line_shift(self, file: str, line: int) -> int:
        pairs = zip(self.old.line_ranges, self.new.line_ranges, strict=True)
        shifts = (
            new.first_line - old.first_line for old, new in pairs if old.file == file and old[1] <= line <= old[2]
        )
        return next(shifts, 0)

    def move_location(self, location: Location) -> Location:
        file, line = location.file, location.line
        return location if line is None else Location(file, line + self.get_line_shift(file, line))

    def move_step(self, resolved: ResolvedStep) -> ResolvedStep:
        step, outcome, has_proof, proof_gap = resolved
        location, span = self.move_location(step.location), step.span
        shift = (location.line or 0) - (step.location.line or 0)
        statement_shift = self.new.first_statement_index - self.old.first_statement_index
        step = replace(
            step,
            step_id=StepId(step.step_id.statement_index + statement_shift, step.step_id.sign_index),
            location=location,
            span=span and Span(span.line + shift, span.column, span.end_line + shift, span.end_column),
        )
        sources = tuple(self.move_location(each) if isinstance(each, Location) else each for each in outcome.sources)
        outcome = outcome if sources == outcome.sources else replace(outcome, sources=sources)
        return ResolvedStep(step, outcome, has_proof, proof_gap and self.move_location(proof_gap))
