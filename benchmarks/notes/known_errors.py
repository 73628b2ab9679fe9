"""Recall on real errors: those that a `labels.jsonl` lists, and those of an errata report."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.notes.corpus import REPORTED, LocatedStep, Root, check_lines, classify_step

_DISPLAY_LABEL = re.compile(r"<!-- (\d+\.\d+#\d+) -->")
_ERROR_ANCHOR = re.compile(r"^\*\*Wrong (?:results|steps)[^\n]*", re.MULTILINE)
_ERROR_LINK = re.compile(r"\[(\d+\.\d+)(?:, display (\d+))?[^]]*\]\(")


class KnownError(NamedTuple):
    name: str
    outcome: str  # refuted, warning or missed
    steps: list[LocatedStep]  # at the error


def _select_steps(root: Root, lines: Iterable[int]) -> list[LocatedStep]:
    """Return the steps of `root` whose relation sign is at most one line from one of `lines`."""
    nearby = {line + offset for line in lines for offset in (-1, 0, 1)}
    return check_lines(root, root.path, nearby)


def _get_reported_classes(steps: Iterable[LocatedStep]) -> set[str]:
    return {classify_step(step.record) for step in steps}.intersection(REPORTED)


def read_labels(directory: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (directory / "labels.jsonl").read_text().splitlines()]


def check_label(directory: Path, label: dict[str, Any]) -> KnownError:
    """Check one labelled error. An error with a fixed version counts only if that version is not reported alike.

    `label` has `file` and `line`; or `name`, `file`, `wrong_lines` and `fixed_line` for `name/{before,after}/file`.
    """
    if "name" not in label:
        steps = _select_steps(Root(directory / label["file"], directory), [label["line"]])
        return KnownError(label["file"], min(_get_reported_classes(steps), default="missed"), steps)
    before, after = (directory / label["name"] / version for version in ("before", "after"))
    steps = _select_steps(Root(before / label["file"], before), label["wrong_lines"])
    if reported := _get_reported_classes(steps):
        reported -= _get_reported_classes(_select_steps(Root(after / label["file"], after), [label["fixed_line"]]))
    return KnownError(label["name"], min(reported, default="missed"), steps)


def match_errata(report: Path, source: Path, steps: Sequence[LocatedStep]) -> Iterator[KnownError]:
    """Yield each error of the errata `report`, with the `steps` of its display in `source`.

    A comment such as `<!-- 4.9#3 -->` precedes each display of `source`. One diagnostic counts for one error.
    """
    label_by_line, label = {}, ""
    for line, text in enumerate(source.read_text().split("\n"), 1):
        label = match[1] if (match := _DISPLAY_LABEL.match(text)) else label
        label_by_line[line] = label
    unmatched = [step for step in steps if classify_step(step.record) in REPORTED]
    unmatched.sort(key=lambda step: classify_step(step.record))
    for exercise, display in _ERROR_LINK.findall(" ".join(_ERROR_ANCHOR.findall(report.read_text()))):
        name = f"{exercise}#{display}"
        reported = next((step for step in unmatched if label_by_line[step.record.line] == name), None)
        if reported is not None:
            unmatched.remove(reported)
        outcome = classify_step(reported.record) if reported else "missed"
        yield KnownError(name, outcome, [step for step in steps if label_by_line[step.record.line] == name])
