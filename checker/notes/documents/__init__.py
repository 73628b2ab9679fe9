"""Files to blocks: prose, displays, headings, environments and comments, with macros expanded and a source map."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from checker.notes.documents.blocks import Document
from checker.notes.documents.builder import DocumentBuilder
from checker.notes.documents.expansion import Expander
from checker.notes.documents.macros import MacroTable
from checker.notes.documents.project import DocumentError, Project
from checker.notes.documents.site_macros import MacroLoader
from checker.notes.records import SUFFIXES, UncheckedMath
lazy from checker.notes.documents.latex import LatexReader
lazy from checker.notes.documents.latex_root import read_latex
lazy from checker.notes.documents.markdown import MarkdownReader
lazy from checker.notes.documents.notebook import read_text_cells
lazy from checker.notes.documents.restructuredtext import RestructuredTextReader

__all__ = ["DocumentError", "read_document"]


def read_document(
    path: Path,
    allowed_directories: Sequence[Path] = (),
    macro_files: Sequence[Path] = (),
    buffers: Mapping[Path, str] | None = None,
) -> Document:
    """Read the document `path` and the files that it includes.

    Includes may lie in the document's project or under `allowed_directories`. The definitions in `macro_files`
    override the site's, and the document's override both. `buffers` has unsaved text to use in place of a file's.
    """
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise DocumentError(f"cannot tell the format of this file; its name must end in one of {', '.join(SUFFIXES)}")
    project = Project(path, allowed_directories, buffers)
    content = project.read_text(path)
    loader = MacroLoader(project, Expander(MacroTable()))
    if suffix != ".tex":
        loader.load_site(path)
    for macro_file in macro_files:
        _load_macro_file(macro_file, loader)
    if suffix == ".tex":
        document = read_latex(content, project, loader.expander.table)
    else:
        builder = DocumentBuilder(project, path)
        reader = (RestructuredTextReader if suffix == ".rst" else MarkdownReader)(builder, loader.expander, loader)
        for part in read_text_cells(content) if suffix == ".ipynb" else [content]:
            reader.read_file(part)
        document = builder.finish()
    document.unchecked += [
        UncheckedMath(str(file), error.line or 1, 1, "configuration-not-read", f"no macros were read, because {error}")
        for file, error in loader.errors
    ]
    return document


def _load_macro_file(path: Path, loader: MacroLoader) -> None:
    try:
        content = loader.project.read_text(path)
    except DocumentError as error:
        raise DocumentError(f"the macro file {path}: {error}") from None
    if path.suffix in (".tex", ".sty", ".cls"):
        builder = DocumentBuilder(Project(path), path)
        builder.is_muted = True
        LatexReader(builder, loader.expander.table, path).read_file(content)
    else:
        loader.load_content(content)
