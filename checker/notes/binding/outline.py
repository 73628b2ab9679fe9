"""A document's sections, and the earlier sections that each may use. No formula is parsed here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from checker.notes.binding.directives import SWITCHES, iterate_inner_comments, parse_directive
from checker.notes.binding.statements import Scope, ScopeKind
from checker.notes.documents.blocks import Block, BlockKind, EnvironmentKind

MAX_SCOPE_DEPTH = 20
MAX_SECTION_DISTANCE = 4  # of a definition; a declaration without a definition outlives one heading
REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}")
LABEL = re.compile(r"\\label\{([^{}]*)\}")
_STATEMENTS_PER_SECTION = 2**32


@dataclass(eq=False)
class SectionOutline:
    """All that binding reads of one section. A section ends at a heading that follows a display."""

    scope: Scope
    first_block_index: int  # in `Document.blocks`
    first_passage: int  # the number of displays before it, without inline ones
    blocks: list[Block] = field(default_factory=list)
    marks: dict[int, str] = field(default_factory=dict)  # for the index of a display in `blocks`: claim or premise
    skipped_indices: set[int] = field(default_factory=set)  # in `blocks`
    dependencies: Sequence[SectionOutline] = ()  # the only sections whose facts and declarations it sees, in order

    @property
    def first_statement_index(self) -> int:
        """Each section has a range of its own, so that it can be read without those before it."""
        return self.scope.section_index * _STATEMENTS_PER_SECTION


def outline_sections(blocks: Iterable[Block]) -> list[SectionOutline]:
    sections = _split_sections(blocks)
    _apply_switches(sections)
    label_indices: dict[str, int] = {}  # of the last section with each label
    for index, section in enumerate(sections):
        indices = {*range(max(index - MAX_SECTION_DISTANCE, 0), index), *_iterate_enclosing_indices(section.scope)}
        references = (label for block in section.blocks for label in REFERENCE.findall(block.text))
        indices.update(label_indices[label] for label in references if label in label_indices)
        section.dependencies = [sections[each] for each in sorted(indices)]
        displays = (block for block in section.blocks if block.kind == BlockKind.DISPLAY)
        label_indices.update((label, index) for block in displays for label in LABEL.findall(block.text))
    return sections


def _iterate_enclosing_indices(scope: Scope) -> Iterator[int]:
    while scope.parent is not None:
        scope = scope.parent
        yield scope.section_index


def _split_sections(blocks: Iterable[Block]) -> list[SectionOutline]:
    sections = [SectionOutline(Scope(ScopeKind.SECTION, None, 0), 0, 0)]
    environment_depth, display_count, has_display = 0, 0, False
    for block_index, block in enumerate(blocks):
        is_exercise = block.kind == BlockKind.BEGIN and block.environment == EnvironmentKind.EXERCISE
        if (block.kind == BlockKind.HEADING or is_exercise) and not environment_depth:
            if has_display:
                scope = _create_next_scope(sections[-1].scope, MAX_SCOPE_DEPTH if is_exercise else block.level)
                sections.append(SectionOutline(scope, block_index, display_count))
                has_display = False
            elif not is_exercise:
                sections[-1].scope.level = block.level
        sections[-1].blocks.append(block)
        environment_depth = max(environment_depth + (block.kind == BlockKind.BEGIN) - (block.kind == BlockKind.END), 0)
        has_display |= block.kind == BlockKind.DISPLAY
        display_count += block.kind == BlockKind.DISPLAY and not block.is_inline
    return sections


def _create_next_scope(previous: Scope, level: int) -> Scope:
    enclosing: Scope | None = previous
    while enclosing is not None and enclosing.level >= level:
        enclosing = enclosing.parent
    return Scope(ScopeKind.SECTION, enclosing, previous.section_index + 1, level)


def _iterate_switches(block: Block) -> Iterator[tuple[str, int]]:
    """Yield the word and the line of each comment such as `check: off` in `block`, but for a skip of one row."""
    if block.kind == BlockKind.COMMENT and (directive := parse_directive(block.text)) and directive.word in SWITCHES:
        yield directive.word, block.lines[0]
    for comment, line in iterate_inner_comments(block) if block.kind == BlockKind.DISPLAY else ():
        if (directive := parse_directive(comment)) and directive.word in SWITCHES and directive.word != "skip":
            yield directive.word, line


def _apply_switches(sections: Iterable[SectionOutline]) -> None:
    """Set the `marks` and the `skipped_indices` of `sections`. A switch outlives a heading."""
    pending_word, is_off = "", False
    for section in sections:
        last_index = None  # of a display
        for index, block in enumerate(section.blocks):
            for word, line in _iterate_switches(block):
                last = block if last_index is None else section.blocks[last_index]
                if word == "skip" and last_index is not None and (last.file, last.lines[-1]) == (block.file, line):
                    section.skipped_indices.add(last_index)  # it trails the display that it is about
                else:
                    pending_word, is_off = word, word == "off" or is_off and word != "on"
            if block.kind != BlockKind.DISPLAY:
                continue
            last_index = index
            if not block.is_inline:
                section.marks[index], pending_word = pending_word, ""
            if is_off or section.marks.get(index) == "skip":
                section.skipped_indices.add(index)
