"""Collects what a reader finds into a `Document`, in the same form for every format."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from checker.diagnostics import Diagnostic, Location
from checker.notes.documents.blocks import Block, BlockKind, Document, EnvironmentKind
from checker.notes.documents.environments import DISPLAY_ENVIRONMENT
from checker.notes.documents.expansion import Formula
from checker.notes.documents.inline_derivations import RELATION, is_inline_derivation
from checker.notes.documents.project import DocumentError, Project, resolve_path
from checker.notes.documents.source import MappedText, concatenate
from checker.notes.records import UncheckedMath

MAX_INCLUDES = 1_000
MAX_INCLUDE_DEPTH = 30
OUTSIDE_PROJECT = "it lies outside the project; allow its directory with --allow"

DISPLAY_OPENING = re.compile(rf"\$\$|(?<!\\)\\\[|\\begin\s*\{{{DISPLAY_ENVIRONMENT}\}}|\.\. math::|\{{math\}}\n")
_MATH_IN_PROSE = re.compile(
    r"&\s?=|\\(?:[dt]?frac|sum|prod|int|partial|nabla|sqrt|mathbb|mathbf|leq?|geq?)(?![a-zA-Z])"
)
_BOLD_BOX = re.compile(r"\\(?:mbox|hbox|text)\s*\{\s*\\boldmath\s*\{?\$([^$]*)\$\}?\s*\}")
_DOLLAR = re.compile(r"(?<!\\)\$")
_CONTENT = re.compile(r"[^\s{}]")


class DocumentBuilder:
    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.document = project, Document()
        self.is_muted = False  # while a file is read for its definitions only
        self.muted_display_count = 0
        self.open_paths = [resolve_path(path)]
        self._include_count = 0
        self._prose_parts: list[MappedText] = []
        self._has_stray_math = False
        self._environments: list[tuple[EnvironmentKind, bool]] = []  # each with whether it has no explicit end
        self._last_content: MappedText | None = None

    def finish(self) -> Document:
        self.flush_prose()
        if self._last_content:
            self._close_environments(0, self._last_content.slice(len(self._last_content.text)))
        return self.document

    def add_block(self, block: Block) -> None:
        if not self.is_muted:
            self.flush_prose()
            self.document.blocks.append(block)
            self._last_content = block.content

    def add_prose(self, content: MappedText, environment: str = "") -> None:
        """`content` has no inline mathematics. `environment` names the unknown environment around it, if any."""
        if self.is_muted or not content.text:
            return
        match = None if self._has_stray_math else _MATH_IN_PROSE.search(content.text)
        if match and not (match[0][0] == "&" and environment.startswith("tabular")):
            self._has_stray_math = True
            if environment:
                message = f"the environment {environment} is not known to be a display"
                self.add_unchecked(content.slice(match.start()), "unknown-environment", message)
            else:
                message = f"{match[0]} is outside any known delimiters of mathematics"
                self.add_unchecked(content.slice(match.start()), "undelimited-math", message)
        self._prose_parts.append(content)

    def flush_prose(self) -> None:
        parts, self._prose_parts, self._has_stray_math = self._prose_parts, [], False
        if parts and (content := concatenate(parts)).text.strip():
            self.add_block(Block(BlockKind.PROSE, content))

    def add_inline_math(self, formula: Formula, is_whole_paragraph: bool = False) -> None:
        if self.is_muted:
            return
        content = _get_content(formula)
        if is_inline_derivation(content.text, is_whole_paragraph):
            self.add_display(formula, is_inline=True)
        elif _CONTENT.search(content.text) and not formula.error_message:
            if "$" in content.text:
                content = content.substitute(_DOLLAR, lambda _: " ")
            opening, closing = content.slice(0, 0), content.slice(len(content.text))
            self._prose_parts += [opening.replace_text("$"), content, closing.replace_text("$")]

    def add_display(self, formula: Formula, is_inline: bool = False, label: str = "") -> None:
        block = create_display(formula, is_inline, label)
        if _CONTENT.search(block.text):  # otherwise it held only definitions
            self.muted_display_count += self.is_muted
            self.add_block(block)

    def add_comment(self, content: MappedText) -> None:
        self.add_block(Block(BlockKind.COMMENT, content))

    def add_heading(self, location: MappedText, level: int) -> None:
        """The heading's title follows as prose."""
        self.end_implicit_environment(location)
        self.add_block(Block(BlockKind.HEADING, location.slice(0, 0), level))

    def begin_environment(self, kind: EnvironmentKind, location: MappedText, is_implicit: bool = False) -> None:
        """An implicit environment, such as a paragraph that starts with **Proof**, ends at the next one or heading."""
        if not self.is_muted:
            self.end_implicit_environment(location)
            self._environments.append((kind, is_implicit))
            self.add_block(Block(BlockKind.BEGIN, location.slice(0, 0), environment=kind))

    def end_environment(self, kind: EnvironmentKind, location: MappedText | None) -> None:
        """End the innermost explicit environment of `kind` at `location`, or else after the last block."""
        self.flush_prose()
        if location is None and self._last_content:
            location = self._last_content.slice(len(self._last_content.text))
        for index in range(len(self._environments) - 1, max(len(self._environments) - 20, -1), -1):
            if location and self._environments[index] == (kind, False):
                self._close_environments(index, location)
                return

    def end_implicit_environment(self, location: MappedText) -> None:
        if self._environments and self._environments[-1][1]:
            self._close_environments(len(self._environments) - 1, location)

    def _close_environments(self, depth: int, location: MappedText) -> None:
        while len(self._environments) > depth and not self.is_muted:
            self.add_block(Block(BlockKind.END, location.slice(0, 0), environment=self._environments.pop()[0]))

    def add_unchecked(self, location: MappedText, code: str, message: str) -> None:
        if not self.is_muted:
            line, column, *_ = location.get_span(0, 1)
            self.document.unchecked.append(UncheckedMath(location.file.path, line, column, code, message))

    def skip_text(self, content: MappedText, code: str, message: str) -> None:
        """Record each display of `content`, which is not read, that appears to contain a relation."""
        text, has_open_dollars = content.text, False
        for match, next_match in pairwise([*DISPLAY_OPENING.finditer(text), None]):
            assert match is not None
            has_open_dollars ^= match[0] == "$$"
            end = next_match.start() if next_match else len(text)
            if (match[0] != "$$" or has_open_dollars) and RELATION.search(text, match.end(), end):
                self.add_unchecked(content.slice(*match.span()), code, message)

    def add_problem(self, location: MappedText, message: str) -> None:
        if not self.is_muted:
            self.document.problems.append(
                Diagnostic(Location(location.file.path, location.get_span(0, 1).line), message)
            )

    def include_file(
        self, name: str, candidates: Sequence[Path], location: MappedText, read: Callable[[Path], None]
    ) -> None:
        """Call `read` with the first of `candidates` that exists, or record at `location` why that is refused."""
        self._include_count += 1
        self.flush_prose()
        was_muted, display_count, depth = self.is_muted, self.muted_display_count, len(self.open_paths)
        try:
            if self._include_count > MAX_INCLUDES or depth > MAX_INCLUDE_DEPTH:
                raise DocumentError(
                    f"the document has more than {MAX_INCLUDES:,} includes, or nests them {MAX_INCLUDE_DEPTH} deep"
                )
            path = self.find_file(candidates)
            if path is None:
                is_inside = any(map(self.project.allows_definitions, candidates[:1]))
                raise DocumentError("there is no such file" if is_inside else OUTSIDE_PROJECT)
            if resolve_path(path) in self.open_paths:
                raise DocumentError("the files include each other in a cycle")
            self.is_muted = was_muted or not self.project.contains(path)
            if not self.is_muted:
                self.document.includes.append(str(resolve_path(path)))
            self.open_paths.append(resolve_path(path))
            read(path)
            self.flush_prose()
            if self.muted_display_count > display_count and not self.project.contains(path):
                raise DocumentError(OUTSIDE_PROJECT)
        except DocumentError as error:
            self.is_muted = was_muted
            if self._include_count <= MAX_INCLUDES + 1:
                line = f" (line {error.line})" if error.line else ""
                self.add_problem(location, f"cannot include {name}{line}: {error}")
        finally:
            self.is_muted = was_muted
            del self.open_paths[depth:]

    def find_file(self, candidates: Sequence[Path]) -> Path | None:
        project = self.project
        return next((path for path in candidates if project.allows_definitions(path) and project.has_file(path)), None)


def _get_content(formula: Formula) -> MappedText:
    content = concatenate(formula.parts)
    if "\\boldmath" in content.text:
        content = content.substitute(_BOLD_BOX, lambda match: f"\\boldsymbol{{{match[1]}}}")
    return content


def create_display(formula: Formula, is_inline: bool = False, label: str = "") -> Block:
    content = _get_content(formula)
    if label:
        content = concatenate([content, content.slice(len(content.text)).replace_text(f" \\label{{{label}}}")])
    defaults = tuple(f"{name} as {meaning}" for name, meaning in formula.default_macros.items())
    return Block(
        BlockKind.DISPLAY, content, is_inline=is_inline, error_message=formula.error_message, default_macros=defaults
    )
