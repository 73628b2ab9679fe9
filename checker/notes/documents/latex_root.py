"""Reads a LaTeX file. A chapter is read in the context of the root document that includes it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from checker.notes.documents.blocks import Document
from checker.notes.documents.builder import DocumentBuilder
from checker.notes.documents.latex import LatexReader
from checker.notes.documents.latex_includes import TargetReached
from checker.notes.documents.macros import MacroTable
from checker.notes.documents.project import DocumentError, Project, resolve_path
from checker.notes.documents.source import MappedText

_MAX_ROOT_CANDIDATES = 8
_MAX_FILES_PER_DIRECTORY = 200
_ROOT_COMMAND = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\})", re.MULTILINE)
_ROOT_COMMENT = re.compile(r"^%+ *!\s*TEX root *= *(.+)|^%+ *TeX-master: *\"(.+)\"", re.MULTILINE | re.IGNORECASE)
_INCLUDE_COMMAND = re.compile(r"\\(?:input|include|(?:sub)?import|subfile)(?![a-zA-Z])")


def is_root_document(text: str) -> bool:
    return bool(_ROOT_COMMAND.search(text))


def has_body_includes(text: str) -> bool:
    return bool(_INCLUDE_COMMAND.search(text.rpartition("\\begin{document}")[2]))


def read_latex(content: MappedText, project: Project, table: MacroTable) -> Document:
    path = Path(content.file.path)
    if not is_root_document(content.text):
        mention = re.compile(rf"{_INCLUDE_COMMAND.pattern}[^\n]{{0,200}}[{{/]{re.escape(path.stem)}(?:\.tex)?\}}")
        fallback = None  # a root in which the chapter's include is commented out or disabled
        for root in islice(_find_root_candidates(content, project), _MAX_ROOT_CANDIDATES):
            root_path = Path(root.file.path)
            builder = DocumentBuilder(project, root_path)
            builder.is_muted = True
            reader = LatexReader(builder, table.copy(), root_path)
            reader.includes.target = resolve_path(path)
            try:
                reader.read_file(root)
            except TargetReached:
                builder.is_muted = False
                return builder.finish()
            if fallback is None and (mention.search(root.text) or _ROOT_COMMENT.search(content.text)):
                fallback = reader
        if fallback:
            fallback.builder.open_paths.append(resolve_path(path))
            with suppress(TargetReached):
                fallback.includes.read_included_file(path)
            return fallback.builder.finish()
    builder = DocumentBuilder(project, path)
    LatexReader(builder, table, path).read_file(content)
    return builder.finish()


def _find_root_candidates(chapter: MappedText, project: Project) -> Iterator[MappedText]:
    """Yield the file that a `% !TEX root` comment names, then files nearby that may include `chapter`."""
    path = resolve_path(Path(chapter.file.path))

    def read_candidate(candidate: Path) -> list[MappedText]:
        with suppress(DocumentError):
            if (
                resolve_path(candidate) != path
                and project.allows_definitions(candidate)
                and project.has_file(candidate)
            ):
                return [project.read_text(candidate)]
        return []

    if comment := _ROOT_COMMENT.search(chapter.text):
        yield from read_candidate(path.parent / ((comment[1] or comment[2]).strip().removesuffix(".tex") + ".tex"))
    indirect_candidates = []
    for directory in project.outer_directories:
        names: list[str] = []
        with suppress(OSError):
            names = sorted((name for name in os.listdir(directory) if name.endswith(".tex")), key=_get_priority)
        for name in names[:_MAX_FILES_PER_DIRECTORY]:
            for candidate in read_candidate(directory / name):
                if name != "main.tex" and not is_root_document(candidate.text):
                    continue
                if path.stem in candidate.text:
                    yield candidate
                elif has_body_includes(candidate.text):
                    indirect_candidates.append(candidate)
    yield from indirect_candidates


def _get_priority(name: str) -> tuple[bool, str]:
    return name not in ("main.tex", "thesis.tex", "book.tex", "paper.tex"), name
