"""Finds scripts, and reads the labels of their exercises without running them."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.audit.labels import get_natural_sort_key
from checker.settings import Settings, UsageError, read_toml

DEFAULT_DIRECTORY = "derivations"

# A call whose label is a plain string, or else any other call or a renaming of the class.
_DERIVATION = re.compile(
    rb"""\bDerivation\s*\(\s*(?:label\s*=\s*)?(["'])([^"'\\\n]*)\1\s*[,)]"""
    rb"""|\bDerivation\s*(?:\(|as\b)|=\s*Derivation\b\s*[^\s(]"""
)


@dataclass(frozen=True)
class Script:
    path: Path
    source_directory: Path  # the directory of its source

    @property
    def source(self) -> str:
        return self.source_directory.name


def is_script_name(name: str) -> bool:
    return name.endswith(".py") and not name.startswith(("_", ".")) and name != "conftest.py"


def _find_python_files(directory: Path) -> Iterator[Path]:
    def raise_usage_error(error: OSError) -> None:
        raise UsageError(f"The directory {error.filename} cannot be read: {error.strerror}.")

    seen = set()
    for parent, directories, names in os.walk(directory, onerror=raise_usage_error, followlinks=True):
        real_path = os.path.realpath(parent)
        if real_path in seen or "pyvenv.cfg" in names:
            directories.clear()
            continue
        seen.add(real_path)
        directories[:] = sorted(name for name in directories if not name.startswith(("_", ".")))
        parent_path = Path(parent)
        yield from (parent_path / name for name in sorted(names, key=get_natural_sort_key) if is_script_name(name))


def find_derivations_root(directory: Path, settings: Settings) -> Path | None:
    """Return the directory of derivations that is or contains `directory`."""
    return next(
        (
            ancestor
            for ancestor in (directory, *directory.parents)
            if ancestor.name == DEFAULT_DIRECTORY or ancestor == settings.derivations
        ),
        None,
    )


def _get_source_directory(directory: Path, settings: Settings) -> Path:
    root = find_derivations_root(directory, settings)
    return directory if root is None else root.joinpath(*directory.relative_to(root).parts[:1])


def make_script(path: Path, settings: Settings) -> Script:
    return Script(path, _get_source_directory(path.parent, settings))


def find_scripts(paths: Iterable[Path], settings: Settings) -> list[Script]:
    """Return each file in `paths`, and each script under the directories in `paths`, without duplicates."""
    files: list[Path] = []
    for argument in paths:
        path = Path(os.path.abspath(argument))
        if path.is_dir():
            files += _find_python_files(path)
        elif not path.is_file():
            raise UsageError(f"There is no file, directory or command `{argument}`. `check --help` lists the commands.")
        elif path.suffix.lower() != ".py":
            raise UsageError(
                f"{argument} is not a Python script. For LaTeX, Markdown or a notebook: check notes {argument}"
            )
        else:
            files.append(path)
    directories = {file: file.parent for file in files}
    source_directories = {
        directory: _get_source_directory(directory, settings) for directory in set(directories.values())
    }
    return [Script(file, source_directories[directory]) for file, directory in directories.items()]


def _scan_labels(path: Path) -> list[str | None]:
    try:
        text = path.read_bytes()
    except OSError:
        return [None]
    return [match[2].decode(errors="replace") if match[1] else None for match in _DERIVATION.finditer(text)]


def read_declared_labels(scripts: Iterable[Script]) -> dict[Script, list[str] | None]:
    """Return the labels in the text of each script, or None for a script whose labels are computed."""
    labels_by_script: dict[Script, list[str] | None] = {}
    has_factory: dict[Path, bool] = {}
    for script in scripts:
        directory = script.path.parent
        if directory not in has_factory:
            has_factory[directory] = any(map(_scan_labels, directory.glob("_*.py")))
        labels = _scan_labels(script.path)
        is_static = labels and None not in labels and not has_factory[directory]
        labels_by_script[script] = [label for label in labels if label is not None] if is_static else None
    return labels_by_script


def load_source_metadata(scripts: Iterable[Script]) -> dict[str, dict[str, Any]]:
    """Return the `title`, `author` and `note` in the source.toml of each source of `scripts`."""
    files = {
        source_directory.name: source_directory / "source.toml"
        for source_directory in dict.fromkeys(script.source_directory for script in scripts)
    }
    tables = {name: read_toml(file) if file.is_file() else {} for name, file in files.items()}
    for name, table in tables.items():
        for key in ("title", "author", "note"):
            if not isinstance(table.get(key, ""), str):
                raise UsageError(f"{files[name]}: `{key}` must be a string.")
    return tables
