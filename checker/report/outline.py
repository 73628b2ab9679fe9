"""An audit arranged for reading: sources, chapters, exercises and errors, each with an anchor to link to."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from checker.audit import gate
from checker.audit.labels import get_chapter, get_natural_sort_key
from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, RemarkRecord, ScriptRecord
from checker.ir.results import Formula

Sources = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Context:
    """The premises and definitions that claims use, and the premises that they take from outside the page."""

    premises: tuple[Formula, ...] = ()
    definitions: tuple[Formula, ...] = ()
    textbook: tuple[str, ...] = ()


def find_common_context(claims: Sequence[ClaimRecord], shown: Sequence[ClaimRecord] = ()) -> Context:
    """Return what all `claims` use, without what all of `shown`, the claims of the enclosing section, use."""

    def intersect[T](get_items: Callable[[ClaimRecord], tuple[T, ...]]) -> tuple[T, ...]:
        return tuple(
            item
            for item in (get_items(claims[0]) if claims else ())
            if all(item in get_items(claim) for claim in claims)
            and not (shown and all(item in get_items(claim) for claim in shown))
        )

    return Context(
        intersect(lambda claim: (*claim.shared_premises, *claim.given)),
        intersect(lambda claim: claim.definitions),
        intersect(lambda claim: claim.textbook),
    )


@dataclass(frozen=True)
class Display:
    """The claims and remarks about one display of an exercise."""

    at: int | str | None
    claims: list[ClaimRecord] = field(default_factory=list)
    remarks: list[RemarkRecord] = field(default_factory=list)


@dataclass(eq=False)
class ErratumEntry:
    """A confirmed erratum, at the first claim that confirms it."""

    entry: ExerciseEntry
    erratum: ErratumRecord
    claim: ClaimRecord
    anchor: str
    origin: ErratumEntry | ExerciseEntry | None = None  # where it is inherited from, if that is part of this run
    dependents: list[ErratumEntry] = field(default_factory=list)

    @property
    def location(self) -> str:
        return format_location(self.entry.exercise.label, self.claim.display)

    @property
    def origin_location(self) -> str:
        label, _, display = (self.erratum.follows or "").partition("#")
        return format_location(
            label or self.entry.exercise.label, int(display) if display.isdecimal() else display or None
        )


@dataclass(eq=False)
class ExerciseEntry:
    script: ScriptRecord
    exercise: ExerciseRecord
    anchor: str
    author: str = ""  # of its source
    standing: gate.ExerciseStatus = field(init=False)
    errors: dict[int, ErratumEntry] = field(init=False)  # by the erratum's key
    solution: ExerciseEntry | None = None  # in another source, if that is part of this run
    solved: ExerciseEntry | None = None  # the reverse link

    def __post_init__(self) -> None:
        self.standing = gate.get_exercise_status(self.exercise)
        self.errors = {
            erratum.key: ErratumEntry(self, erratum, claim, f"{self.anchor}_e{erratum.key}")
            for erratum, claim in gate.find_confirmed_errata(self.exercise)
        }

    @property
    def displays(self) -> list[Display]:
        """The numbered displays in their order, then the others in the order of the script."""
        displays_by_number: dict[int | str | None, Display] = {}
        for claim in self.exercise.claims:
            displays_by_number.setdefault(claim.display, Display(claim.display)).claims.append(claim)
        for remark in self.exercise.remarks:
            if remark in (*self.exercise.caveats, *self.exercise.unchecked_parts):  # shown beside the status
                continue
            displays_by_number.setdefault(remark.display, Display(remark.display)).remarks.append(remark)
        return sorted(
            displays_by_number.values(), key=lambda d: (0, d.at) if isinstance(d.at, int) and d.at else (1, 0)
        )


@dataclass(eq=False)
class Source:
    title: str
    author: str
    note: str
    scripts: list[ScriptRecord] = field(default_factory=list)
    entries: list[ExerciseEntry] = field(default_factory=list)

    @property
    def chapters(self) -> dict[str, list[ExerciseEntry]]:
        """Exercises whose labels name no chapter are together under the empty name."""
        chapters: dict[str, list[ExerciseEntry]] = {}
        for entry in self.entries:
            label = entry.exercise.label
            chapters.setdefault(get_chapter(label) if "." in label or label.isdecimal() else "", []).append(entry)
        return chapters

    @property
    def is_solutions(self) -> bool:
        return bool(self.entries) and all(entry.exercise.solution_of for entry in self.entries)

    @property
    def errors(self) -> list[ErratumEntry]:
        return [error for entry in self.entries for error in entry.errors.values()]

    @property
    def error_groups(self) -> dict[str, list[ErratumEntry]]:
        """The errors under their headings, the gravest first."""
        groups: dict[str, list[ErratumEntry]] = {"Wrong results": [], "Inherited errors": [], "Wrong steps": []}
        for error in self.errors:
            own = "Wrong results" if error.erratum.kind == "result" else "Wrong steps"
            groups["Inherited errors" if error.erratum.follows else own].append(error)
        return {heading: errors for heading, errors in groups.items() if errors}


GROUP_NOTES = {
    "Wrong results": "A result is false as printed. Use the correction.",
    "Inherited errors": "These follow from an earlier error, and are not counted as errors of their own.",
    "Wrong steps": "A row is false or ill-formed as printed, and the answer stands.",
}
CAVEATS_NOTE = "Faults that no claim refutes, such as a slip in the prose, and what the audit leaves unchecked."
TRANSCRIPTION_NOTE = (
    "Rows are transcribed in one notation. A left side may be the row before, or the derived quantity written out. "
    "Index names are made consistent, and a dropped constant is shown by ∝ or by “+ const”. "
    "A formula under “Checked as” is the script's, not the author's."
)


def format_display_name(at: int | str | None) -> str:
    return "" if at is None else "in the prose" if at == 0 else f"display {at}"


def format_location(label: str, at: int | str | None) -> str:
    return label if at is None else f"{label}, {format_display_name(at)}"


def build_outline(scripts: Sequence[ScriptRecord], sources: Sources) -> list[Source]:
    """Group the exercises of `scripts` by source, the largest source first and solutions last."""
    sources_by_name: dict[str, Source] = {}
    anchors: set[str] = set()
    for script in scripts:
        metadata = sources.get(script.source, {})
        title, author, note = (
            metadata.get("title") or script.source,
            metadata.get("author", ""),
            metadata.get("note", ""),
        )
        source = sources_by_name.setdefault(script.source, Source(title, author, note))
        source.scripts.append(script)
        for exercise in script.exercises:
            anchor = re.sub(r"[^a-z0-9.]+", "-", f"{script.source}-{exercise.label}".lower())
            while anchor in anchors:
                anchor += f"-{len(anchors)}"
            anchors.add(anchor)
            source.entries.append(ExerciseEntry(script, exercise, anchor, author))
    for source in sources_by_name.values():
        source.entries.sort(key=lambda entry: get_natural_sort_key(entry.exercise.label))
        _link_origins(source)
    _link_solutions([entry for source in sources_by_name.values() for entry in source.entries])
    return sorted(sources_by_name.values(), key=lambda source: (source.is_solutions, -len(source.entries)))


def _link_solutions(entries: Sequence[ExerciseEntry]) -> None:
    entries_by_name = {(entry.script.source, entry.exercise.label): entry for entry in entries}
    for entry in entries:
        if solved := entries_by_name.get((entry.exercise.solution_of, entry.exercise.label)):
            entry.solved, solved.solution = solved, entry


def _link_origins(source: Source) -> None:
    entries = {entry.exercise.label: entry for entry in source.entries}
    for error in source.errors:
        if error.erratum.follows:
            label, _, display = error.erratum.follows.partition("#")
            error.origin = entry = entries.get(label) if label else error.entry
            for earlier in entry.errors.values() if entry else ():
                if earlier is not error and str(earlier.claim.display) == display:
                    error.origin = earlier
                    earlier.dependents.append(error)
                    break
