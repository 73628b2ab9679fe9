"""The LaTeX commands that read other files: inputs, imports, local packages and classes."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from checker.notes.documents.builder import DocumentBuilder
from checker.notes.documents.builtin_macros import split_commands
from checker.notes.documents.expansion import Expander, Handler
from checker.notes.documents.macros import Macro
from checker.notes.documents.project import resolve_path
from checker.notes.documents.source import MappedText

_DRAWING_SUFFIXES = (".pstex_t", ".pdf_t", ".pdf_tex", ".eps_tex", ".pgf", ".tikz", ".bbl")  # they hold no displays
_DISTRIBUTION_FILES = re.compile(
    r"(?:glyphtounicode(?:-cmr)?|xy|xypic|epsf|psfig|amssym|pdfcolor|supp-pdf|insbox|binhex|random|tikz|pictex|"
    r"ushyphex|colordvi|[A-Za-z]+\.fd)(?:\.tex|\.def|\.sty)?"
)
_FIGURE_PATH = re.compile(r"(?:^|/)(?:fig(?:ure)?s?|tab(?:le)?s?|images?|imgs?|plots?|tikz|graphics|diagrams?)/", re.I)
# A local copy of one of these defines standard commands in low-level TeX.
_STANDARD_PACKAGES = re.compile(
    r"ams(?:math|symb|thm|fonts|opn|bsy|text)|mathtools|bm|physics|braket|cancel|nicefrac|natbib|hyperref|url|"
    r"fancyhdr|algorithm(?:ic|icx|2e)?|x?color|comment|ifthen|etoolbox|xparse|listings|import|subfiles|cleveref"
)
_UNBRACED_NAME = re.compile(r'"[^"\n]+"|[\w./-]+')


class TargetReached(Exception):
    """Stops reading a root document after the chapter that is being checked."""


class IncludeReader:
    def __init__(
        self, expander: Expander, builder: DocumentBuilder, path: Path, read_file: Callable[[MappedText], None]
    ) -> None:
        self.expander, self.builder, self.read_file = expander, builder, read_file
        self.directories = [path.parent]  # the root document's, and then those of the open imports
        self.target: Path | None = None  # the only file whose content is reported, if the root is read for context
        self.selected_includes: set[str] | None = None
        self.loaded_packages: set[str] = set()
        self.is_in_preamble = self.reads_preamble_only = False
        self.float_depth = 0
        expander.table.define("\\jobname", Macro(path.stem))
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(split_commands("input include subfile subfileinclude"), self.read_input),
            **dict.fromkeys(split_commands("import inputfrom includefrom"), self.read_import),
            **dict.fromkeys(split_commands("subimport subinputfrom subincludefrom"), self.read_import),
            **dict.fromkeys(split_commands("IfFileExists InputIfFileExists"), self.read_file_test),
            **dict.fromkeys(split_commands("usepackage RequirePackage usetheme"), self.read_packages),
            **dict.fromkeys(split_commands("documentclass LoadClass LoadClassWithOptions"), self.read_packages),
            "\\includeonly": self.read_selection,
        }

    def read_path(self) -> str:
        stack = self.expander.stack
        match = stack.read_pattern(_UNBRACED_NAME)
        return (match[0] if match else self.expander.expand_to_string(stack.read_argument())).replace('"', "").strip()

    def list_candidates(self, name: str, command: MappedText, suffix: str = ".tex") -> list[Path]:
        search_path = self.expander.table.macros.get("\\input@path")
        root = self.directories[0]
        directories = [
            *reversed(self.directories),
            Path(command.file.path).parent,
            *(root / directory for directory in re.findall(r"\{([^{}]+)\}", search_path.body if search_path else "")),
            *self.builder.project.directories,
        ]
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        return [directory / each_name for directory in dict.fromkeys(directories) for each_name in names]

    def read_input(self, name: str, command: MappedText) -> None:
        path = self.read_path()
        selected = self.selected_includes
        if name == "\\include" and selected is not None and self.target is None and _get_stem(path) not in selected:
            self.builder.add_unchecked(command, "include-not-followed", f"\\includeonly leaves out {path}")
        elif name.startswith("\\subfile"):
            self.import_file(self.directories[-1] / os.path.dirname(path), os.path.basename(path), command)
        else:
            self.include_file(path, command)

    def read_import(self, name: str, command: MappedText) -> None:
        self.expander.stack.skip_token("*")
        directory, path = self.read_path(), self.read_path()
        self.import_file(self.directories[-1 if name.startswith("\\sub") else 0] / directory, path, command)

    def import_file(self, directory: Path, name: str, command: MappedText) -> None:
        self.directories.append(directory)
        self.include_file(name, command, has_unknown_macro="\\" in directory.name)
        self.directories.pop()

    def include_file(self, name: str, command: MappedText, has_unknown_macro: bool = False) -> None:
        if name.endswith(_DRAWING_SUFFIXES):
            return
        candidates = self.list_candidates(name, command)
        if not self.builder.find_file(candidates):
            if _DISTRIBUTION_FILES.fullmatch(name):
                return
            reason = self.get_reason_to_tolerate(name, has_unknown_macro)
            if reason and self.builder.project.allows_definitions(candidates[0]):
                self.builder.add_unchecked(command, "include-not-followed", f"{name} was not found; {reason}")
                return
        self.builder.include_file(name, candidates, command, self.read_included_file)

    def get_reason_to_tolerate(self, name: str, has_unknown_macro: bool) -> str:
        """Return why the missing file `name` is no error, or ""."""
        if has_unknown_macro or "\\" in name or name.startswith("|"):
            return "its path is computed when LaTeX runs"
        if self.float_depth or _FIGURE_PATH.search(name):
            return "it is taken to be a figure or a table"
        return "it may belong to the TeX installation" if self.is_in_preamble else ""

    def read_included_file(self, path: Path) -> None:
        builder = self.builder
        if resolve_path(path) != self.target:
            self.read_file(builder.project.read_text(path))
            return
        builder.is_muted = self.is_in_preamble = False
        builder.project.roots.append(resolve_path(self.directories[0]))
        self.read_file(builder.project.read_text(path))
        raise TargetReached

    def read_file_test(self, name: str, command: MappedText) -> None:
        path, stack = self.read_path(), self.expander.stack
        if_present, if_absent = stack.read_argument(), stack.read_argument()
        exists = self.builder.find_file(self.list_candidates(path, command)) is not None
        if exists and name == "\\InputIfFileExists":
            self.expander.push(command.replace_text(f"\\input{{{path}}}"))
        self.expander.push(if_present if exists else if_absent)

    def read_selection(self, *_: object) -> None:
        self.selected_includes = {_get_stem(name) for name in self.read_path().split(",")}

    def read_packages(self, name: str, command: MappedText) -> None:
        options = self.expander.stack.read_optional()
        packages = [package.strip() for package in self.read_path().split(",")]
        self.is_in_preamble |= name == "\\documentclass"
        if packages == ["subfiles"] and options and len(self.builder.open_paths) == 1:
            self.read_root_preamble(options.text.strip(), command)
        for package in packages:
            if package not in self.loaded_packages and not _STANDARD_PACKAGES.fullmatch(os.path.basename(package)):
                self.loaded_packages.add(package)
                stem = f"beamertheme{package}" if name == "\\usetheme" else package
                self.read_definitions(
                    self.list_candidates(stem, command, ".cls" if "lass" in name else ".sty"), command
                )

    def read_root_preamble(self, name: str, command: MappedText) -> None:
        if path := self.builder.find_file(self.list_candidates(name, command)):
            self.directories.insert(0, path.parent)
            self.reads_preamble_only = True
            self.read_definitions([path], command)
            self.reads_preamble_only = False

    def read_definitions(self, candidates: list[Path], command: MappedText) -> None:
        """Read the first of `candidates` that exists for its definitions. Its comments may be in any encoding."""
        builder, expander = self.builder, self.expander
        if path := builder.find_file(candidates):
            builder.flush_prose()
            was_muted, builder.is_muted = builder.is_muted, True
            conditional_count = len(expander.open_conditionals)
            builder.include_file(
                path.name, [path], command, lambda file: self.read_file(builder.project.read_text(file, "replace"))
            )
            del expander.open_conditionals[conditional_count:]
            builder.is_muted = was_muted


def _get_stem(name: str) -> str:
    return os.path.normpath(name.strip()).removesuffix(".tex")
