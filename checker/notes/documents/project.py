"""The files that a document may read, and reading them."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
lazy import tempfile

from checker.notes.documents.source import MappedText

MAX_BYTES = 50_000_000
_MAX_PARENT_LEVELS = 3  # searched for definitions above a document that is in no recognizable project
_REPOSITORY_MARKERS = (".git", ".hg", ".svn", ".jj")
_PROJECT_MARKERS = (
    *("pyproject.toml", "_quarto.yml", "_config.yml", "myst.yml", "mkdocs.yml", "conf.py", "_bookdown.yml"),
    *("latexmkrc", ".latexmkrc", "Tectonic.toml"),
)
_DEFINITION_SUFFIXES = (".tex", ".sty", ".cls", ".def")


class DocumentError(Exception):
    """A file that cannot be read at all."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def resolve_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_regular_file(path: Path) -> bool:
    if os.path.isfile(path):
        return True
    if not os.path.exists(path):
        # The cache records each attempt to open a file, so that creating this one invalidates the result.
        with suppress(OSError, ValueError), open(path, "rb"):
            pass
    return False


def list_enclosing_directories(directory: Path) -> list[Path]:
    """Return `directory` and its ancestors, nearest first, below any that holds unrelated projects."""
    shared = {Path(directory.anchor), resolve_path(Path(tempfile.gettempdir()))}
    home = resolve_path(Path(os.path.expanduser("~")))
    shared.update((home, *home.parents))
    directories = [directory]
    for parent in directory.parents:
        if parent in shared or directory in shared:
            break
        directories.append(parent)
    return directories


def find_marked_directory(directories: Sequence[Path], markers: Sequence[str] = _REPOSITORY_MARKERS) -> Path | None:
    return next((path for path in directories if any(os.path.exists(path / name) for name in markers)), None)


class Project:
    """The project of a document is its repository. Without one, it is the outermost of the document's directory,
    the working directory and the nearest directory with a project's configuration file; then LaTeX files a few
    levels further up may still supply macros, but no content."""

    def __init__(self, document: Path, allowed: Sequence[Path] = (), buffers: Mapping[Path, str] | None = None) -> None:
        enclosing = list_enclosing_directories(resolve_path(document.parent))
        root = outer_root = find_marked_directory(enclosing)
        if root is None or outer_root is None:
            candidates = (enclosing[0], find_marked_directory(enclosing, _PROJECT_MARKERS), resolve_path(Path.cwd()))
            root = next(path for path in reversed(enclosing) if path in candidates)
            outer_root = enclosing[max(enclosing.index(root), min(_MAX_PARENT_LEVELS, len(enclosing) - 1))]
        self.directories = enclosing[: enclosing.index(root) + 1]  # from the document's directory up to the root
        self.outer_directories = enclosing[: enclosing.index(outer_root) + 1]
        self.roots = [root, *map(resolve_path, allowed)]
        self._buffers = {resolve_path(path): text for path, text in (buffers or {}).items()}

    def contains(self, path: Path) -> bool:
        resolved = resolve_path(path)
        return any(resolved.is_relative_to(root) for root in self.roots)

    def allows_definitions(self, path: Path) -> bool:
        resolved = resolve_path(path)
        is_nearby = resolved.suffix in _DEFINITION_SUFFIXES and resolved.is_relative_to(self.outer_directories[-1])
        return is_nearby or self.contains(resolved)

    def has_file(self, path: Path) -> bool:
        return is_regular_file(path) or bool(self._buffers) and resolve_path(path) in self._buffers

    def read_text(self, path: Path, errors: str = "strict") -> MappedText:
        """Return the unsaved buffer of `path`, or else the file's content. `errors` is as for `bytes.decode`."""
        text = self._buffers.get(resolve_path(path)) if self._buffers else None
        try:
            if (path.stat().st_size if text is None else len(text)) > MAX_BYTES:
                raise DocumentError(f"the file is larger than {MAX_BYTES // 10**6} MB; split it")
            if text is None:
                text = path.read_text(encoding="utf-8-sig", errors=errors)
            else:
                text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise DocumentError("the file is not UTF-8 text; save it as UTF-8", line) from None
        except OSError as error:
            raise DocumentError(f"cannot read the file: {error.strerror}") from None
        if "\0" in text:
            raise DocumentError("the file is not UTF-8 text; save it as UTF-8")
        return MappedText.from_string(text, os.path.normpath(path))
