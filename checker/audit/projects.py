"""Which directories hold a user's scripts. The command, the pre-commit hook and the pytest plugin share these rules."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from checker.audit.discovery import DEFAULT_DIRECTORY, is_script_name
from checker.diagnostics.paths import PACKAGE_DIRECTORY, format_path
from checker.settings import Settings, UsageError, load_settings

_CHECKER_IMPORT = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*(?:lazy +)?(?:from|import) +checker\b", re.MULTILINE)
_MAX_DEPTH_OUTSIDE_PROJECT = 3  # the current directory may be a whole home directory


def _read_source(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def imports_checker(directory: Path) -> bool:
    """Return whether any Python file under `directory` imports this package."""
    return any(_CHECKER_IMPORT.search(_read_source(path)) for path in directory.rglob("*.py"))


def _calls_derivation(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "Derivation":
        return True
    return not isinstance(node, ast.FunctionDef | ast.Lambda) and any(
        map(_calls_derivation, ast.iter_child_nodes(node))
    )


def creates_derivation(path: Path) -> bool:
    """Return whether the file at `path` imports this package and calls `Derivation` at its top level."""
    source = _read_source(path)
    try:
        return bool(_CHECKER_IMPORT.search(source)) and _calls_derivation(ast.parse(source))
    except SyntaxError, ValueError, RecursionError:  # loading the script reports the error
        return b"Derivation(" in source


def _walk_directories(root: Path, max_depth: float) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `Path.walk`, without hidden directories, installed packages, or anything more than `max_depth` deep."""
    for directory, directory_names, file_names in root.walk():
        if "pyvenv.cfg" in file_names or directory == PACKAGE_DIRECTORY or "conda-meta" in directory_names:
            directory_names.clear()
            continue
        is_deepest = len(directory.parts) - len(root.parts) >= max_depth
        excluded_names = ("node_modules", "site-packages", "__pycache__")
        directory_names[:] = sorted(
            n for n in directory_names if not (is_deepest or n[0] == "." or n in excluded_names)
        )
        yield directory, directory_names, file_names


def _search_project(root: Path) -> Iterator[Path]:
    """Yield each directory under `root` that a pyproject.toml names, or that has the default name and scripts."""
    for directory, directory_names, file_names in _walk_directories(root, float("inf")):
        if "pyproject.toml" in file_names and b"checker" in _read_source(directory / "pyproject.toml"):
            yield from filter(None, [_get_configured_directory(load_settings(directory))])
        if directory.name == DEFAULT_DIRECTORY and imports_checker(directory):
            directory_names.clear()
            yield directory


def _get_configured_directory(settings: Settings) -> Path | None:
    if settings.derivations is not None and not settings.derivations.is_dir():
        raise UsageError(f"[tool.checker] names the directory {settings.derivations}, which does not exist.")
    return settings.derivations


def _find_project_root(directory: Path) -> Path | None:
    """Return the nearest repository or Python project that contains `directory`. An empty `directory` has none."""
    markers = (".git", "pyproject.toml")
    candidates = (directory, *directory.parents) if os.listdir(directory) else ()
    return next((root for root in candidates if any((root / marker).exists() for marker in markers)), None)


def find_script_directories(settings: Settings, *, recursive: bool = False) -> list[Path]:
    """Return the user's directories of scripts.

    That is the configured directory, or else `derivations/` in the current one. If there is neither, or if
    `recursive` is set, the whole enclosing project is searched.
    """
    default = _get_configured_directory(settings) or Path.cwd() / DEFAULT_DIRECTORY
    directories = [default] if default.is_dir() else []
    if recursive or not directories:
        root = _find_project_root(Path.cwd()) or (Path.cwd() if recursive else None)
        directories += _search_project(root) if root else ()
    return list(dict.fromkeys(directories))


def reject_gate_without_scripts(*, recursive: bool = False) -> None:
    """Raise `UsageError` where a pass of the bundled audits could be mistaken for a pass of the user's own work."""
    root = _find_project_root(Path.cwd()) or (Path.cwd() if recursive else None)
    paths = (
        directory / name
        for directory, _, file_names in _walk_directories(Path.cwd(), _MAX_DEPTH_OUTSIDE_PROJECT)
        for name in sorted(file_names)
    )
    if script := next((path for path in paths if is_script_name(path.name) and creates_derivation(path)), None):
        raise UsageError(
            f"Nothing was checked: {format_path(script)} is a script, but there is no ./{DEFAULT_DIRECTORY}/. "
            "Name its directory on the command line, or set `derivations` under [tool.checker]."
        )
    if root:
        raise UsageError(
            f"Nothing to check: the project in {root} has no {DEFAULT_DIRECTORY}/ with scripts. `check new NAME` "
            "starts one. For the bundled audits, name a chapter or a --source, or run in an empty directory."
        )


def get_bundled_directory() -> Path:
    """Return the directory of the bundled audits: inside the package in a wheel, beside it in an editable install."""
    return (
        PACKAGE_DIRECTORY / DEFAULT_DIRECTORY
        if (PACKAGE_DIRECTORY / DEFAULT_DIRECTORY).is_dir()
        else PACKAGE_DIRECTORY.parent / DEFAULT_DIRECTORY
    )
