"""A baseline: the steps of an existing document with their states, against which later runs are compared.

An entry is identified by its file and its LaTeX, never by its line, so it survives moved lines.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from checker.notes.gate import NotesGate
from checker.notes.records import CONFIRMED, NotesRecord, StepRecord, iter_steps
from checker.settings import UsageError

_FORMAT = 1
_STATES = ("error", "warning", "confirmed", "unchecked")
_MIN_SIMILARITY = 0.7  # between a step that has disappeared and a new one, for the new one to count as its edit


class Entry(NamedTuple):
    file: str  # relative to the directory of the baseline
    step: str  # its LaTeX, without white space
    state: str


def _make_relative(file: str, baseline_path: Path) -> str:
    return Path(os.path.relpath(file, baseline_path.parent)).as_posix()


def _make_entry(file: str, step: StepRecord, baseline_path: Path) -> Entry:
    state = "confirmed" if step.verdict in CONFIRMED else "error" if step.verdict == "refuted" else step.severity
    return Entry(_make_relative(file, baseline_path), "".join(step.written.split()), str(state or "unchecked"))


def load_baseline(path: Path) -> list[Entry]:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        entries = [Entry(**entry) for entry in content["steps"]]
        if content["format"] != _FORMAT:
            raise ValueError(f"its format is {content['format']!r}, expected {_FORMAT}")
        if invalid := [e for e in entries if e.state not in _STATES or not all(isinstance(x, str) for x in e)]:
            raise ValueError(f"the entry {invalid[0]} is invalid")
    except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise UsageError(f"The baseline {path} cannot be read: {error}. Restore it, or delete it.") from None
    return entries


def _partition_entries(
    entries: Iterable[Entry], records: Sequence[NotesRecord], path: Path
) -> tuple[list[Entry], list[Entry]]:
    """Return the `entries` whose file is among `records` or no longer exists, and the entries of other files."""
    files = {file for record in records for file in (record.file, *(display.file for display in record.displays))}
    checked_files = {_make_relative(file, path) for file in files}
    in_run: list[Entry] = []
    others: list[Entry] = []
    for entry in entries:
        (others if entry.file not in checked_files and (path.parent / entry.file).exists() else in_run).append(entry)
    return in_run, others


def format_baseline(path: Path, records: Sequence[NotesRecord], previous_entries: Iterable[Entry]) -> str:
    """Return the baseline for `records`, with one entry a line. It keeps `previous_entries` of other files."""
    entries = [_make_entry(file, step, path) for file, step in iter_steps(records)]
    entries += _partition_entries(previous_entries, records, path)[1]
    rows = ",\n".join(json.dumps(entry._asdict(), ensure_ascii=False) for entry in sorted(entries))
    return f'{{"format": {_FORMAT}, "steps": [\n{rows}\n]}}\n'


def _match_entries(current: Sequence[Entry], previous: Sequence[Entry]) -> Iterator[tuple[int, Entry]]:
    """Yield the index of an entry of `current` and its counterpart in `previous`. Each is used at most once."""
    unmatched, remaining = dict(enumerate(current)), list(previous)
    # Equal entries pair up first, so that a step that occurs twice keeps both of its states.
    for fields in (slice(0, 3), slice(0, 2), slice(1, 3), slice(1, 2)):
        groups = defaultdict(list)
        for entry in remaining:
            groups[entry[fields]].append(entry)
        for index, entry in list(unmatched.items()):
            if groups[entry[fields]]:
                del unmatched[index]
                yield index, groups[entry[fields]].pop()
        remaining = [entry for group in groups.values() for entry in group]
    new_steps: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for index, entry in unmatched.items():
        new_steps[entry.file][entry.step] = index
    for entry in remaining:
        if entry.state == "confirmed":
            for text in get_close_matches(entry.step, new_steps[entry.file], 1, _MIN_SIMILARITY):
                yield new_steps[entry.file].pop(text), entry


def apply_baseline(gate: NotesGate, path: Path, entries: Sequence[Entry], records: Sequence[NotesRecord]) -> NotesGate:
    """Return `gate` with the steps of `records` that the baseline's `entries` accept, and those that have regressed."""
    steps = list(iter_steps(records))
    current = [_make_entry(file, step, path) for file, step in steps]
    known_steps, regressed_steps = set(), set()
    for index, previous in _match_entries(current, _partition_entries(entries, records, path)[0]):
        state = current[index].state
        if previous.state == "confirmed" and state != "confirmed":
            regressed_steps.add(steps[index])
        elif state in ("error", "warning") and previous.state in ("error", state):
            known_steps.add(steps[index])
    return replace(gate, known_steps=frozenset(known_steps), regressed_steps=frozenset(regressed_steps))
