"""The displays of a source, each with the place by which a script names it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from checker.notes.documents.blocks import Block

_LABEL = re.compile(r"\s*([^#\n]*[^#\s])#(\S+)\s*")
_HEADING = re.compile(r"[\s*_]*(?:(?:exercise|problem|section|chapter|ex\.?)\s+)?([^\s*:]*[^\s*_:.)])", re.IGNORECASE)
_NUMBERED = re.compile(r"([0-9]+|[A-Z](?=\.))(\.[0-9]+)*")


@dataclass(frozen=True)
class Display:
    exercise: str | None  # None before the first numbered heading
    number: str | None  # None where counting would give it the label of another display
    line: int
    latex: str


def number_displays(blocks: Sequence[Block], labels: Collection[str]) -> list[Display]:
    """A comment such as <!-- 4.9#3 --> names the next display. Without one, displays count from 1 under each
    heading that starts with a number, or with one of `labels`."""
    numbered_displays: list[tuple[Display, bool]] = []
    counts: Counter[str | None] = Counter()
    exercise = label_match = None
    for previous_block, block in pairwise([None, *blocks]):
        assert block is not None
        if previous_block is not None and previous_block.kind == "heading":
            heading_match = _HEADING.match(block.text)
            if heading_match and (_NUMBERED.fullmatch(heading_match[1]) or heading_match[1] in labels):
                exercise, label_match = heading_match[1], None
        if block.kind == "comment":
            label_match = _LABEL.fullmatch(block.text) or label_match
        elif block.kind == "display" and not block.is_inline:
            exercise = label_match[1] if label_match else exercise
            counts[exercise] = (
                int(label_match[2]) if label_match and label_match[2].isdecimal() else counts[exercise] + 1
            )
            number = label_match[2] if label_match else str(counts[exercise])
            numbered_displays.append(
                (Display(exercise, number, block.lines[0], " ".join(block.text.split())), label_match is not None)
            )
            label_match = None
    labelled_keys = {(display.exercise, display.number) for display, labelled in numbered_displays if labelled}
    return [
        d if labelled or (d.exercise, d.number) not in labelled_keys else replace(d, number=None)
        for d, labelled in numbered_displays
    ]
