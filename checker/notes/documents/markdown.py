"""Markdown, with the extensions of MyST, Quarto, R Markdown, Pandoc, MkDocs and Jekyll."""

import re
from pathlib import Path
from typing import override

lazy from markdown_it.token import Token

from checker.notes.documents.blocks import EnvironmentKind
from checker.notes.documents.builder import DocumentBuilder
from checker.notes.documents.environments import CODE_DIRECTIVES, get_environment_kind
from checker.notes.documents.expansion import Expander
from checker.notes.documents.inline_derivations import RELATION
from checker.notes.documents.paragraphs import ParagraphReader
from checker.notes.documents.site_macros import MacroLoader
from checker.notes.documents.source import LineIndex, MappedText
lazy from checker.notes.documents.markdown_parser import parse_blocks
lazy from checker.notes.documents.restructuredtext import RestructuredTextReader

_MAX_NESTING_DEPTH = 20
_DIRECTIVE = re.compile(r"\{([=\w:-]+)([^{}]*)\}\s*(.*)")
_DIRECTIVE_OPTIONS = re.compile(r"(?:[ \t]*:[\w-]+:.*\n)+|---\n(?:.*\n)*?---\n|")
_PROSE_DIRECTIVE = re.compile(
    r"prf:.*|note|tip|hint|warning|important|attention|caution|danger|error|seealso|admonition|dropdown|toggle|margin|"
    r"sidebar|aside|topic|epigraph|card|grid.*|tab-.*|tabbed|panels|div|container|figure|table|list-table|only|"
    r"block2?|asis|markdown|remark|glossary"
)
_MATH_SCRIPT = re.compile(r"<script[^<>]*math/tex([^<>]*)>(?:\s*%\s*<!\[CDATA\[)?(.*?)(?:%\]\]>\s*)?</script>", re.S)
_CHILD_DOCUMENT = re.compile(r"""\A.*?child\s*=\s*(?:c\()?["']([^"']+)|^#\| *child: *["']?([^"'\s]+)""", re.M)
_SINGLE_DOLLAR = re.compile(r"(?<![$\\])\$(?![$\d\s])")
_DOUBLE_DOLLARS_IN_SENTENCE = re.compile(r"(?:\w )?\$\$(.*?)\$\$(?:,? \w)?", re.DOTALL)


class MarkdownReader(ParagraphReader):
    suffixes = (".md", ".markdown", ".qmd", ".rmd", ".mdx")

    def __init__(self, builder: DocumentBuilder, expander: Expander, loader: MacroLoader) -> None:
        super().__init__(builder, expander, loader)
        self.open_divs: list[EnvironmentKind | None] = []
        self.nesting_depth = 0

    @override
    def read_file(self, content: MappedText) -> None:
        text = content.text
        is_jekyll_page = text.startswith("---") and "\nlayout:" in text[: text.find("\n---")]
        self.has_inline_double_dollars |= bool(is_jekyll_page or self.loader.is_jekyll_site or _has_kramdown_math(text))
        self.expander.add_input_allowance(len(text))
        self.read_blocks(content)

    def read_blocks(self, content: MappedText) -> None:
        if self.nesting_depth > _MAX_NESTING_DEPTH:
            message = f"directives are nested more than {_MAX_NESTING_DEPTH} deep"
            self.builder.skip_text(content, "nesting-limit", message)
            return
        self.nesting_depth += 1
        index, previous_text = LineIndex(content), ""
        for token in parse_blocks(content.text):
            self.read_block(token, index, previous_text)
            previous_text = token.content or previous_text
        self.nesting_depth -= 1

    def read_block(self, token: Token, index: LineIndex, previous_text: str) -> None:
        builder = self.builder
        start, end = token.map or (0, 0)
        match token.type:
            case "inline":
                self.read_paragraph(index.map_text(token.content, start))
            case "heading_open":
                builder.add_heading(index.get_lines(start, end), int(token.tag[1]))
            case "list_item_open" | "list_item_close" | "dl_open" | "dl_close":
                self.list_depth += token.nesting
            case "html_block":
                self.read_html(index.map_text(token.content, start))
            case "fence" | "colon_fence":
                self.read_fence(
                    token.info.strip(), index.map_text(token.content, start + 1), index.get_lines(start, end)
                )
            case "code_block" if previous_text.startswith('=== "') or self.open_divs:  # an indented tab or div
                self.read_blocks(index.map_text(token.content, start))
            case "code_block":
                message = "the indentation makes this a code block"
                builder.skip_text(index.map_text(token.content, start), "code-block", message)
            case "myst_line_comment":
                for line_index in range(start, end):
                    line = index.get_lines(line_index, line_index + 1).strip()
                    self.add_comment(line.slice(line.text.find("%") + 1))
            case "front_matter":
                self.read_front_matter(index.map_text(token.content, start + 1))
            case "admonition_open":
                kind = get_environment_kind(token.content) or get_environment_kind(token.meta["tag"])
                self.open_div(kind, index.get_lines(start, start + 1))
            case "div_marker" if token.info:
                self.open_div(_get_div_kind(token.info), index.get_lines(start, end))
            case "div_marker" | "admonition_close":
                if self.open_divs and (kind := self.open_divs.pop()):
                    builder.end_environment(kind, index.get_lines(start, end) if token.map else None)

    def read_front_matter(self, content: MappedText) -> None:
        if self.nesting_depth == 1 and re.match(r"\s*(?:#.*\n\s*)*[\w\"'-]+\s*:", content.text):
            self.loader.load_yaml(content.text, Path(content.file.path))
        else:  # text between two horizontal rules
            self.read_blocks(content)

    def open_div(self, kind: EnvironmentKind | None, location: MappedText) -> None:
        self.open_divs.append(kind)
        if kind:
            self.builder.begin_environment(kind, location)

    def read_html(self, content: MappedText) -> None:
        if script := _MATH_SCRIPT.match(content.text.rstrip()):
            formula = self.expand_formula(content.slice(*script.span(2)))
            (self.builder.add_display if "display" in script[1] else self.builder.add_inline_math)(formula)
        elif re.match(r"\s*<script\b", content.text):
            self.loader.load_script(content.text)
        elif not re.match(r"\s*<(?:pre|style|code)\b", content.text):
            self.read_paragraph(content)

    def read_fence(self, info: str, body: MappedText, location: MappedText) -> None:
        directive = _DIRECTIVE.match(info)
        name, argument = (directive[1], directive[3]) if directive else (info, "")
        if name == "math":
            if argument:
                offset = location.text.find(argument)
                self.add_display(location.slice(offset, offset + len(argument)))
            self.read_math_directive(body)
        elif directive is None:
            if name in ("latex", "tex", "katex"):
                self.builder.skip_text(body, "code-block", "this is a listing of LaTeX source")
        elif name in ("=latex", "=tex", "=html", "raw"):
            self.loader.load_script(body.text)
            if "<script" not in body.text:
                self.read_paragraph(body)
        elif name == "include":
            self.include_file(argument, location, is_required=True)
        elif name == "eval-rst":
            RestructuredTextReader(self.builder, self.expander, self.loader).read_file(body)
        elif child := _CHILD_DOCUMENT.search(f"{info}\n{body.text}"):
            self.include_file(child[1] or child[2], location, is_required=False)
        elif name not in CODE_DIRECTIVES:
            self.read_directive(name, argument, body, location)

    def read_directive(self, name: str, title: str, body: MappedText, location: MappedText) -> None:
        kind = get_environment_kind(name) or (get_environment_kind(title) if name == "admonition" else None)
        if not kind and not _PROSE_DIRECTIVE.fullmatch(name):
            self.builder.skip_text(body, "unknown-directive", f"the content of {{{name}}} is taken to be code")
            return
        if kind and not name.endswith("-end"):
            self.builder.begin_environment(kind, location)
        options = _DIRECTIVE_OPTIONS.match(body.text)
        self.read_blocks(body.slice(options.end() if options else 0))
        if kind and not name.endswith("-start"):
            self.builder.end_environment(kind, location.slice(len(location.text.rstrip())))


def _get_div_kind(info: str) -> EnvironmentKind | None:
    """Return the kind for `{#thm-name}`, `{.proof}`, `{prf:lemma}`, `solution` or `{.callout title="Proof"}`."""
    names = re.findall(r'^\{?([\w:-]+)|[#.]([\w-]+)|(?:title="|\{admonition\} )(\w+)', info)
    return next(filter(None, (get_environment_kind("".join(groups)) for groups in names)), None)


def _has_kramdown_math(text: str) -> bool:
    """Return whether `text` puts several plain symbols between `$$` within sentences, and never uses a single `$`."""
    if "$$" not in text or _SINGLE_DOLLAR.search(text):
        return False
    matches = _DOUBLE_DOLLARS_IN_SENTENCE.finditer(text)
    formulas = (match[1] for match in matches if match[0][0] != "$" and match[0][-1] != "$")
    return sum(len(formula) < 20 and not RELATION.search(formula) for formula in formulas) >= 3
