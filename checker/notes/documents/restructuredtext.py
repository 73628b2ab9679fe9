"""reStructuredText with Sphinx's directives. docutils parses the blocks, and no directive of its own is run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, override

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, states

from checker.notes.documents.environments import CODE_DIRECTIVES, get_environment_kind
from checker.notes.documents.paragraphs import ParagraphReader
from checker.notes.documents.project import DocumentError
from checker.notes.documents.source import LineIndex, MappedText

_UNPARSED_DIRECTIVES = CODE_DIRECTIVES | {"math", "include", "raw", "default-role", "image", "csv-table", "highlight"}
_LOOKUP_LOCK = Lock()
_MAX_LINE_DRIFT = 3  # docutils numbers the lines of table cells and of some titles slightly off


def _create_inliner() -> Any:
    """Return an inliner that keeps text unparsed, with its line. `Inliner` does not support subclasses."""
    inliner: Any = states.Inliner()
    inliner.parse = lambda text, lineno, *_: ([nodes.inline(text, text, line_index=lineno - 1)], [])
    return inliner


class _GenericDirective(rst.Directive):
    has_content = True

    @override
    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        node = nodes.container("\n".join(self.content), directive=name, line_index=self.content_offset)
        if name not in _UNPARSED_DIRECTIVES:
            self.state.nested_parse(self.content, self.content_offset, node)
        return [node]


@contextmanager
def _use_generic_directives() -> Iterator[None]:
    """docutils has no per-parser registry of directives. Sphinx replaces this function in the same way."""
    registry: Any = directives
    with _LOOKUP_LOCK:
        original, registry.directive = registry.directive, lambda *_: (_GenericDirective, [])
        try:
            yield
        finally:
            registry.directive = original


def _parse_document(text: str) -> nodes.document:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = len(text) * 8 + 1
    document = utils.new_document("", settings)
    try:
        with _use_generic_directives():
            # docutils splits lines at these characters too, which would shift its line numbers.
            rst.Parser(inliner=_create_inliner()).parse(re.sub("[\x1c-\x1e\x85\u2028\u2029]", " ", text), document)
    except RecursionError:
        raise DocumentError("the blocks of the file are nested too deeply") from None
    except Exception as error:  # docutils raises assorted built-in errors on malformed tables and substitutions
        raise DocumentError(f"docutils cannot parse the file: {error!r}") from None
    return document


class RestructuredTextReader(ParagraphReader):
    suffixes = (".rst", ".txt", ".inc", ".rest")

    @override
    def read_file(self, content: MappedText) -> None:
        self.expander.add_input_allowance(len(content.text))
        self.has_default_math_role |= self.loader.has_default_math_role
        self.read_children(_parse_document(content.text), LineIndex(content), 0)

    def read_children(self, parent: nodes.Element, index: LineIndex, level: int) -> None:
        for node in parent.children:
            if isinstance(node, nodes.inline) and "line_index" in node:
                content = _locate_text(node.rawsource, node["line_index"], index)
                if isinstance(parent, nodes.title):
                    self.builder.add_heading(content, level)
                self.read_paragraph(content)
            elif isinstance(node, nodes.container):
                self.read_directive(node, index, level)
            elif isinstance(node, nodes.comment):
                content = _locate_text(node.astext(), (node.line or 1) - 1, index)
                if content.text.startswith("math:"):
                    self.builder.add_unchecked(content, "not-typeset", "with one colon, `.. math:` is a comment")
                self.add_comment(content)
            elif isinstance(node, nodes.system_message):
                content = index.get_lines(node.get("line", 1) - 1, node.get("line", 1)).replace_text(node.astext())
                self.builder.skip_text(content, "invalid-markup", "docutils cannot parse this block")
            elif isinstance(node, nodes.Element) and not isinstance(node, nodes.substitution_definition):
                is_list = isinstance(node, nodes.Sequential | nodes.table)
                self.list_depth += is_list
                self.read_children(node, index, level + isinstance(node, nodes.section))
                self.list_depth -= is_list

    def read_directive(self, node: nodes.Element, index: LineIndex, level: int) -> None:
        name, content = node["directive"], _locate_text(node.rawsource, node["line_index"], index)
        argument = content.text.partition("\n")[0].strip()
        if name == "math":
            self.read_math_directive(content)
        elif name == "include":
            if not argument.startswith("<") and not re.search(r":(?:literal|code):", content.text):
                self.include_file(argument, content, is_required=False)
        elif name == "default-role":
            self.has_default_math_role = argument == "math"
        elif name == "raw":
            self.loader.load_content(content)
            self.builder.skip_text(content, "raw-block", "only the macros of a raw block are read")
        else:
            is_titled = name in ("admonition", "topic", "dropdown")
            if kind := get_environment_kind(argument if is_titled else name.removeprefix("proof:")):
                self.builder.begin_environment(kind, content)
            self.read_children(node, index, level)
            if kind:
                self.builder.end_environment(kind, content.slice(len(content.text)))


def _locate_text(text: str, line_index: int, index: LineIndex) -> MappedText:
    first_line = text.partition("\n")[0].strip()
    drifts = sorted(range(-_MAX_LINE_DRIFT - text.count("\n"), _MAX_LINE_DRIFT + 1), key=abs)
    candidates = (line_index + drift for drift in drifts if line_index + drift >= 0)
    return index.map_text(
        text, next((i for i in candidates if first_line in index.get_lines(i, i + 1).text), line_index)
    )
