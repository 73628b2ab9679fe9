"""The documents in a directory."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from checker.notes.documents.project import find_marked_directory, list_enclosing_directories
from checker.notes.records import SUFFIXES

_GENERATED_DIRECTORIES = frozenset(
    ("node_modules", "site-packages", "__pycache__", "_build", "_site", "_book", "_freeze", "_extensions", "renv")
)
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_EDITOR_FILE = re.compile(r"[.#]|~\$")

type _IgnoreRules = list[tuple[Path, GitIgnoreSpec]]


def find_documents(directory: Path) -> list[Path]:
    """Return the documents under the absolute `directory`, sorted, without hidden, generated and ignored ones."""
    enclosing = list_enclosing_directories(directory)
    repository = find_marked_directory(enclosing)
    rules: _IgnoreRules = []
    for parent in reversed(enclosing[1 : enclosing.index(repository) + 1] if repository else []):
        rules += _read_ignore_rules(parent)
    if _is_ignored(directory, rules, is_directory=True):  # the user named it, so the rules above it do not apply
        rules = []
    documents = []
    inherited_rules = {directory: rules}
    for parent, directory_names, file_names in directory.walk():
        rules = inherited_rules.pop(parent) + _read_ignore_rules(parent)
        directory_names[:] = [name for name in directory_names if _is_source_directory(parent / name, rules)]
        inherited_rules |= {parent / name: rules for name in directory_names}
        paths = (
            parent / name for name in file_names if name.lower().endswith(SUFFIXES) and not _EDITOR_FILE.match(name)
        )
        documents += [path for path in paths if os.path.isfile(path) and not _is_ignored(path, rules)]
    return sorted(documents)


def _is_source_directory(path: Path, rules: _IgnoreRules) -> bool:
    return not (
        path.name.startswith(".")
        or path.name in _GENERATED_DIRECTORIES
        or any(os.path.exists(path / marker) for marker in _ENVIRONMENT_MARKERS)
        or _is_ignored(path, rules, is_directory=True)
    )


def _read_ignore_rules(directory: Path) -> _IgnoreRules:
    with suppress(OSError, ValueError):
        lines = (directory / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
        return [(directory, GitIgnoreSpec.from_lines(lines))]
    return []


def _is_ignored(path: Path, rules: _IgnoreRules, is_directory: bool = False) -> bool:
    for directory, specification in reversed(rules):
        decision = specification.check_file(path.relative_to(directory).as_posix() + "/" * is_directory).include
        if decision is not None:
            return decision
    return False
