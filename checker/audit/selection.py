"""The exercises that a command selects, and their records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from checker.audit.discovery import Script, read_declared_labels
from checker.audit.labels import get_chapter, get_natural_sort_key
from checker.audit.records import ScriptRecord
from checker.diagnostics import Diagnostic, Location
from checker.diagnostics.paths import format_path
from checker.runner.tasks import TaskResult
from checker.settings import UsageError

_NO_DERIVATION = (
    'The script makes no claim. Start with ex = Derivation("label", "title") at its top level, and add '
    "ex.equal(lhs, rhs). If it is a module for other scripts, begin its name with _."
)


@dataclass(frozen=True)
class Selection:
    unit: str = "exercise"  # or chapter
    names: tuple[str, ...] = ()  # none: everything
    source: str | None = None
    recursive: bool = False  # search the whole project for directories of scripts

    def _get_unit_name(self, label: str) -> str:
        return get_chapter(label) if self.unit == "chapter" else label

    def includes_label(self, label: str) -> bool:
        return not self.names or self._get_unit_name(label) in self.names

    def filter_scripts(self, scripts: Sequence[Script]) -> list[Script]:
        """Return those of `scripts` whose text does not rule out a selected label."""
        selected_scripts = [script for script in scripts if self.source in (None, script.source)]
        if scripts and not selected_scripts:
            sources = _format_names(script.source for script in scripts)
            raise UsageError(f"There is no source `{self.source}`. The sources are {sources}.")
        if not self.names:
            return selected_scripts
        declared = read_declared_labels(selected_scripts)
        return [
            script for script, labels in declared.items() if labels is None or any(map(self.includes_label, labels))
        ]

    def validate_names(self, found_labels: Iterable[str], scripts: Sequence[Script]) -> None:
        """Raise `UsageError`, with the valid choices, for a selected name that matches none of `found_labels`."""
        names = set(map(self._get_unit_name, found_labels))
        for name in self.names:
            if name not in names:
                declared = read_declared_labels(script for script in scripts if self.source in (None, script.source))
                labels = [label for labels in declared.values() for label in labels or ()]
                chapter_labels = [
                    label for label in labels if self.unit == "exercise" and get_chapter(label) == get_chapter(name)
                ]
                choices = _format_names(map(self._get_unit_name, chapter_labels or labels))
                advice = f"Choose from {choices}." if choices else "`check all` lists what there is."
                raise UsageError(f"There is no {self.unit} `{name}`. {advice}")

    def select_records(self, scripts: Sequence[Script], results: Sequence[TaskResult]) -> list[ScriptRecord]:
        """Return the selected exercises of `results`, sorted by source and label."""
        pairs = list(zip(scripts, results, strict=True))
        imported = {path for script, result in pairs for path in result.inputs if path != str(script.path)}
        records = []
        for script, result in pairs:
            record = (
                ScriptRecord("", "", "", (), (result.value,)) if isinstance(result.value, Diagnostic) else result.value
            )
            if not record.exercises and not record.failures and not self.names and str(script.path) not in imported:
                record = replace(record, failures=(Diagnostic(Location(format_path(script.path)), _NO_DERIVATION),))
            exercises = tuple(exercise for exercise in record.exercises if self.includes_label(exercise.label))
            if exercises or record.failures:
                records.append(
                    replace(record, source=script.source, file=format_path(script.path), exercises=exercises)
                )
        return sorted(records, key=_get_sort_key)


def _get_sort_key(script: ScriptRecord) -> tuple[object, ...]:
    label = script.exercises[0].label if script.exercises else script.file
    return script.source, not script.exercises, get_natural_sort_key(label)


def _format_names(names: Iterable[str], max_count: int = 40) -> str:
    ordered = sorted(set(names), key=get_natural_sort_key)
    return ", ".join(ordered[:max_count]) + (
        f" and {len(ordered) - max_count} more" if len(ordered) > max_count else ""
    )
