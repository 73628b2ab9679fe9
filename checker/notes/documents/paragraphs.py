"""The mathematics within a paragraph of Markdown or reStructuredText."""

import html
import re
from abc import ABC, abstractmethod
from pathlib import Path

from checker.notes.documents.builder import DocumentBuilder
from checker.notes.documents.definitions import DEFINITION_COMMAND
from checker.notes.documents.environments import DISPLAY_ENVIRONMENT, get_environment_kind
from checker.notes.documents.expansion import Expander, Formula
from checker.notes.documents.inline_derivations import RELATION
from checker.notes.documents.site_macros import MacroLoader
from checker.notes.documents.source import MappedText

_TEXT_BOX = r"\\(?:text\w*|mbox)\{[^{}]*\}"
_ALTERNATIVES = (
    r"(?:\{math\}|:math:)`(?P<inline_role>[^`]+)`|\$`(?P<inline_github>[^`]+)`\$|`(?P<inline_suffix>[^`]+)`:math:",
    r"(?:\{eq\}|:eq(?:ref)?:)`(?P<reference_role>[^`]+)`|\\@ref\((?P<reference_bookdown>[^()\s]+)\)",
    r"@(?P<reference_quarto>eq[-:][\w-]+)",
    r"(?<!`)(?P<ticks>`++)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)",
    r"<!--(?P<comment>.*?)(?:-->|\Z)|\{%-?\s*comment\s*-?%\}(?P<comment_liquid>.*?)(?:\{%-?\s*endcomment\s*-?%\}|\Z)",
    r"<(?P<tag>code|pre|kbd)\b[^<>]*>.{0,2000}?</(?P=tag)>",
    r"\$\$(?P<display_dollars>.*?)(?:\$\$|(?P<open_dollars>\Z))",
    r"\{%-?\s*(?:math|katex display)\s*-?%\}(?P<display_liquid>.*?)(?:\{%-?\s*end\w+\s*-?%\}|(?P<open_liquid>\Z))",
    r"\{%-?\s*(?:m|katex)\s*-?%\}(?P<inline_liquid>.{0,2000}?)\{%-?\s*(?:em|endm|endkatex)\s*-?%\}",
    r"\\\\\[(?!-?[\d.]+[a-z]{2}\])(?P<display_escaped>(?:(?!\\\\\[\D).)*?)(?:\\\\\]|(?P<open_escaped>\Z))|\\\\\((?P<inline_escaped>.{1,2000}?)\\\\\)",
    r"\\\[(?P<display_brackets>(?:[^\\]|\\[^\[\]])*+)(?:\\\]|(?P<open_brackets>\Z))",
    r"\\\((?P<inline_parentheses>(?:[^\\]|\\[^()])*+)\\\)",
    rf"\\begin\{{(?P<name>{DISPLAY_ENVIRONMENT}|aligned|gathered|split)\}}(?:(?<=at\}})\{{\d+\}}|(?<=at\*\}})\{{\d+\}})?"
    r"(?P<display_environment>.*?)(?:\\end\{(?P=name)\}|(?P<open_environment>\Z))",
    rf"\$(?P<inline_dollars>(?:{_TEXT_BOX}|[^$\\]|\\.)++)(?:(?<!\s)\$(?!\d)|\$(?![$\w\\]))",
    rf"(?P<definition>{DEFINITION_COMMAND.pattern})",
    r"\{\{<\s*include\s+(?P<include_quarto>[^<>\n]{1,300}?)\s*>\}\}|\\input\{(?P<include_latex>[^{}\n]+)\}",
    r"\{%-?\s*include(?:_relative)?\s+(?P<include_liquid>[^\s%{}]+)[^%]{0,300}%\}",
    r"--8<--\s+\"(?P<include_snippet>[^\"\n]+)\"|\{\{#include\s+(?P<include_mdbook>[^{}\s]+)\s*\}\}",
    r"\\(?P<boundary>begin|end)\{(?P<environment>\w+)\*?\}",
    r"\\[\\$`]|(?P<dollar>\$)",
)
PARAGRAPH_TOKEN = re.compile(rf"(?=[$`\\<{{:@-])(?:{'|'.join(_ALTERNATIVES)})", re.DOTALL)
_LABEL_AFTER_DISPLAY = re.compile(
    r"[ \t]*(?:\{#([\w:.-]+)[^{}\n]*\}|\(([\w:.-]+)\)(?=[ \t]*(?:\n|\Z)))|\s*:eqlabel:`([^`]+)`"
)
_MARKUP_IN_MATH = re.compile(r"&(?:lt|gt|amp|nbsp);|<br\s*/?>|\(\\#(eq:[\w-]+)\)|\\\\|\\\*")
_OUTER_ENVIRONMENT = re.compile(rf"\\(?:begin|end)\{{{DISPLAY_ENVIRONMENT}\}}(?:(?<=at\}})\{{\d+\}})?")
_RUN_IN_TITLE = re.compile(r"\s*(?:\*\*?|__?|<(?:b|strong|em)>)([A-Z]\w+)\b[^*_<\n]{0,80}(?:\*|_|</)")
_END_OF_PROOF = re.compile(r"(?:[∎□◻■]|\$\s*\\(?:black)?square\s*\$|\\qed|Q\.?E\.?D\.?)\s*\Z")
_OPTION_LINE = re.compile(r"^[ \t]*:([\w-]+):(?:[ \t]+(.*))?$|\A\s*---\n(?:.*\n)*?---$", re.MULTILINE)
_EQUATION_SEPARATOR = re.compile(r"(?<![\s\\])[ \t]*\n(?:[ \t]*\n)++(?!\s*(?:[&=+-]|\\end|\\right))")


def get_unclosed_delimiter(text: str) -> str:
    """Return the delimiter that would close the display which is open at the end of `text`, or ""."""
    if not any(opening in text for opening in ("$$", "\\[", "\\begin", "{%")):
        return ""
    for match in PARAGRAPH_TOKEN.finditer(text):
        if (match.lastgroup or "").startswith("open"):
            closings = {"open_dollars": "$$", "open_liquid": "{%", "open_brackets": "\\]", "open_escaped": "\\\\]"}
            return closings.get(match.lastgroup or "") or f"\\end{{{match['name']}}}"
    return ""


def _replace_markup(match: re.Match[str]) -> str:
    if match[1]:
        return f"\\label{{{match[1]}}}"
    return " " if match[0][0] == "<" else "*" if match[0] == "\\*" else html.unescape(match[0])


class ParagraphReader(ABC):
    """The base of the readers of formats in which mathematics is embedded, and macros apply only within it."""

    suffixes: tuple[str, ...]  # of included files that are in the reader's own format

    def __init__(self, builder: DocumentBuilder, expander: Expander, loader: MacroLoader) -> None:
        self.builder, self.expander, self.loader = builder, expander, loader
        self.has_inline_double_dollars = False  # as in kramdown
        self.has_default_math_role = False
        self.list_depth = 0

    @abstractmethod
    def read_file(self, content: MappedText) -> None: ...

    def include_file(self, name: str, location: MappedText, is_required: bool) -> None:
        """`name` is relative to the including file, unless it starts with `/`, or to an enclosing directory."""
        builder = self.builder
        directories = [Path(location.file.path).parent, *builder.project.directories]
        candidates = [
            directory / subdirectory / name.lstrip("/")
            for subdirectory in ("", "_includes")
            for directory in directories[name.startswith("/") :]
        ]
        if is_required or builder.find_file(candidates):
            builder.include_file(name, candidates, location, self.read_included_file)
        elif not name.endswith((".html", ".liquid")):
            builder.add_unchecked(location, "include-not-followed", f"{name} was not found")

    def read_included_file(self, path: Path) -> None:
        content = self.builder.project.read_text(path)
        if path.suffix.lower() in self.suffixes:
            self.read_file(content)
        else:
            self.loader.load_content(content)
            self.builder.skip_text(content, "include-not-followed", "only the macros of this file are read")

    def expand_formula(self, content: MappedText) -> Formula:
        if any(match[0] != "\\\\" for match in _MARKUP_IN_MATH.finditer(content.text)):
            content = content.substitute(_MARKUP_IN_MATH, _replace_markup)
        return self.expander.expand_formula(content)

    def add_display(self, content: MappedText, label: str = "", is_closed: bool = True) -> None:
        formula = self.expand_formula(content.substitute(_OUTER_ENVIRONMENT, lambda _: " "))
        if not is_closed:
            formula.error_message = "the display is not closed"
        self.builder.add_display(formula, label=label)

    def add_comment(self, content: MappedText) -> None:
        self.builder.add_comment(self.expander.expand_comment(content))

    def read_math_directive(self, content: MappedText) -> None:
        """Read the body of a `math` directive: options, and equations that blank lines separate."""
        label = re.search(r"^[ \t]*:?(?:label|name):[ \t]+(\S+)", content.text, re.MULTILINE)
        content = content.substitute(_OPTION_LINE, lambda _: "").strip()
        start = 0
        for separator in _EQUATION_SEPARATOR.finditer(content.text):
            equation = content.text[start : separator.start()]
            if equation.count("\\begin") <= equation.count("\\end") and equation.count("{") <= equation.count("}"):
                self.add_display(content.slice(start, separator.start()))
                start = separator.end()
            elif len(equation) > 10_000:
                break
        self.add_display(content.slice(start), label[1] if label else "")

    def read_paragraph(self, content: MappedText) -> None:
        builder, text = self.builder, content.text
        if (title := _RUN_IN_TITLE.match(text)) and (kind := get_environment_kind(title[1])):
            builder.begin_environment(kind, content, is_implicit=True)
        position = 0
        while match := PARAGRAPH_TOKEN.search(text, position):
            builder.add_prose(content.slice(position, match.start()))
            position = self.read_token(content, match)
        builder.add_prose(content.slice(position))
        end = content.slice(len(text))
        builder.add_prose(end.replace_text("\n"))
        builder.flush_prose()
        if _END_OF_PROOF.search(text[-40:]):
            builder.end_implicit_environment(end)

    def read_token(self, content: MappedText, match: re.Match[str]) -> int:
        """Handle a `match` of `PARAGRAPH_TOKEN`, and return the offset at which the paragraph continues."""
        builder, group = self.builder, match.lastgroup or ""
        is_closed = not group.startswith("open")
        group = group.replace("open", "display")
        inner = content.slice(*match.span(group or 0))
        match group.partition("_")[0]:
            case "display":
                return self.read_display(content, match, inner, is_closed)
            case "inline":
                starts_line = match.start() == 0 and not self.list_depth
                is_whole_paragraph = starts_line and content.text[match.end() :] in ("", ".", ",")
                builder.add_inline_math(self.expand_formula(inner), is_whole_paragraph)
            case "code" if self.has_default_math_role and _is_default_role(match):
                builder.add_inline_math(self.expand_formula(inner))
            case "reference":
                builder.add_prose(inner.replace_text(f"\\eqref{{{inner.text}}}"))
            case "comment":
                self.add_comment(inner)
            case "definition":
                return self.expander.define_at(content, match.start())
            case "include":
                self.include_file(inner.text.strip("\"'"), inner, is_required=group == "include_quarto")
            case "environment" if kind := get_environment_kind(inner.text):
                (builder.begin_environment if match["boundary"] == "begin" else builder.end_environment)(kind, inner)
            case "dollar":
                builder.add_prose(inner.replace_text("\\$"))
            case _:
                builder.add_prose(content.slice(*match.span()).replace_text(" "))
        return match.end()

    def read_display(self, content: MappedText, match: re.Match[str], inner: MappedText, is_closed: bool) -> int:
        text, start = content.text, match.start()
        text_before = text[max(start - 200, 0) : start].rpartition("\n")[2]
        label = _LABEL_AFTER_DISPLAY.match(text, match.end())
        text_after = "" if label else text[match.end() : match.end() + 200].partition("\n")[0]
        is_within_line = bool(re.search(r"\w", re.sub(r"<[^<>]*>", "", text_before + text_after)))
        is_bracket = match[0].startswith(("\\[", "\\\\["))
        is_math = is_closed and (RELATION.search(inner.text) or re.search(r"[\\^_]", inner.text))
        if is_bracket and is_within_line and not is_math and (is_closed or text_before.strip()):  # escaped in Markdown
            return start + 2
        is_inline = self.has_inline_double_dollars and match[0].startswith("$$") and is_within_line
        if is_inline and is_closed and "\\begin" not in inner.text and not inner.text.startswith("\n"):
            self.builder.add_inline_math(self.expand_formula(inner))
            return match.end()
        self.add_display(inner, label[label.lastindex or 0] if label else "", is_closed)
        return label.end() if label else match.end()


def _is_default_role(match: re.Match[str]) -> bool:
    text, start, end = match.string, match.start(), match.end()
    return match["ticks"] == "`" and text[start - 1 : start] != ":" and not text.startswith(("_", ":"), end)
