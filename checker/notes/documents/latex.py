"""LaTeX, read as a stream and not as a tree, so that a missing brace costs only its own display."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, override

from checker.notes.documents.blocks import EnvironmentKind
from checker.notes.documents.builder import DISPLAY_OPENING, DocumentBuilder
from checker.notes.documents.builtin_macros import DEFAULT_MACROS, split_commands
from checker.notes.documents.environments import DISPLAY_ENVIRONMENT, get_environment_kind
from checker.notes.documents.expansion import Expander, Formula, Handler
from checker.notes.documents.input_stack import ExpansionError, Frame
from checker.notes.documents.latex_includes import IncludeReader
from checker.notes.documents.macros import MacroTable
from checker.notes.documents.source import MappedText

_TEXT_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*|[${}]", re.DOTALL)
_MATH_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*|\$|\n(?=[ \t]*\n)", re.DOTALL)
_DELIMITERS = {"$": "$", "$$": "$$", "\\[": "\\]", "\\(": "\\)"}
_MATH_DELIMITERS = frozenset(("$", "\\[", "\\]", "\\(", "\\)", "\n"))
_DISPLAY_ENVIRONMENT = re.compile(DISPLAY_ENVIRONMENT)
_DISPLAY_END = re.compile(rf"\\end\s*\{{{DISPLAY_ENVIRONMENT}\}}|\\\]")
_TEXT_BOXES = split_commands("text textrm textit textbf textnormal textsf mbox hbox fbox intertext shortintertext tag")
_HEADING_LEVELS = {"\\part": 0, "\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4}
_EXERCISE_COMMANDS = split_commands("ex exercise problem question")
_RUN_IN_TITLE = re.compile(r"\{\s*(\w+)[\s\d.:~]{0,12}\}")
_VERBATIM_ENVIRONMENTS = frozenset(
    ("verbatim", "Verbatim", "BVerbatim", "lstlisting", "minted", "alltt", "semiverbatim", "Sinput", "Soutput")
    + ("filecontents", "pycode", "luacode", "tcblisting")
)
_DRAWING_ENVIRONMENTS = frozenset(("tikzpicture", "tikzcd", "pgfpicture", "pspicture", "picture", "asy"))
_FLOAT_ENVIRONMENTS = frozenset(("figure", "table", "wrapfigure", "subfigure", "tabular", "sidewaystable"))
_MAX_LOOKAHEAD = 2_000


@dataclass
class _OpenMath:
    closing: str
    is_display: bool
    frame_count: int
    group_depth: int
    text_box: tuple[Frame, int] | None = None  # the frame and end offset of a `\text{...}`, in which `$` nests


class _OpenGroup(NamedTuple):
    name: str  # of an environment, or "{"
    group_depth: int


class LatexReader(Expander):
    def __init__(self, builder: DocumentBuilder, table: MacroTable, path: Path) -> None:
        super().__init__(table)
        self.builder = builder
        self.includes = IncludeReader(self, builder, path, self.read_file)
        self.math: _OpenMath | None = None
        self.groups: list[_OpenGroup] = []
        self.last_group_end: tuple[Frame, int] | None = None
        self.environment_kinds: dict[str, EnvironmentKind | None] = {}
        self.excluded_environments = {"comment"}
        self.verbatim_environments = set(_VERBATIM_ENVIRONMENTS)
        self.structure_handlers: dict[str, Handler] = {  # these apply even if a class or package redefines the command
            **dict.fromkeys(_HEADING_LEVELS, self.read_heading),
            **dict.fromkeys(split_commands("verb Verb lstinline mintinline url href nolinkurl"), self.skip_verbatim),
            **dict.fromkeys(
                split_commands("newtheorem declaretheorem newtcbtheorem newmdtheoremenv"), self.add_theorem
            ),
            **dict.fromkeys(split_commands("excludecomment includecomment"), self.set_exclusion),
            **dict.fromkeys(split_commands("excludeversion includeversion"), self.set_exclusion),
            **dict.fromkeys(split_commands("lstnewenvironment DefineVerbatimEnvironment"), self.add_verbatim),
            **dict.fromkeys(("{", "\\begingroup", "\\bgroup"), self.begin_group),
            **dict.fromkeys(("}", "\\endgroup", "\\egroup"), self.end_group),
            **dict.fromkeys(("$", "\\[", "\\("), self.read_math_opening),
            **dict.fromkeys(split_commands("textbf paragraph emph textit"), self.read_run_in_title),
            **self.includes.handlers,
            "\\endinput": lambda *_: self.end_file(),
        }
        self.math_commands = {*_MATH_DELIMITERS, *_TEXT_BOXES, *_HEADING_LEVELS, *self.includes.handlers}

    def read_file(self, content: MappedText) -> None:
        self.add_input_allowance(len(content.text))
        self.run(content)
        self.close_math(is_closed=False)
        self.builder.flush_prose()

    def end_file(self) -> None:
        base = self.stack.frames[0]
        self.discard(base.content.slice(base.position))
        self.stack.frames.clear()

    @override
    def find_command(self, frame: Frame) -> re.Match[str] | None:
        text, macros = frame.content.text, self.table.macros
        if self.math:
            for match in _MATH_TOKEN.finditer(text, frame.position):
                if match[0] in self.math_commands or self.is_active(match[0]):
                    return match
            return None
        for match in _TEXT_TOKEN.finditer(text, frame.position):
            token = match[0]
            if token in self.structure_handlers or token in macros or token in _EXERCISE_COMMANDS:
                return match
            if token not in DEFAULT_MACROS and self.is_active(token):
                return match
        return None

    @override
    def dispatch(self, name: str, command: MappedText) -> None:
        macro = self.table.macros.get(name)
        builtin_name = macro.body if macro and macro.is_alias else name
        if self.math:
            self.dispatch_in_math(self.math, name, builtin_name, command)
        elif name.startswith("%"):
            if "check:" in name or "#" in name:  # a directive, or a label for `check coverage`
                self.builder.add_comment(self.expand_comment(command.slice(1)))
        elif handler := self.structure_handlers.get(builtin_name):
            handler(builtin_name, command)
        elif name in _EXERCISE_COMMANDS and not macro:
            self.builder.begin_environment(EnvironmentKind.EXERCISE, command, is_implicit=True)
        else:
            super().dispatch(name, command)

    def dispatch_in_math(self, math: _OpenMath, name: str, builtin_name: str, command: MappedText) -> None:
        frame = self.stack.frames[-1]
        box = math.text_box
        is_in_box = box is not None and box[0].position <= box[1] and box[0] in self.stack.frames
        if name == "\n":
            self.read_blank_line(math, frame, command)
        elif not is_in_box and (builtin_name == math.closing or name == "$" == math.closing[0] and self.skip_dollar()):
            self.close_math()
        elif self.interrupts_math(math, name):
            self.close_math(is_closed=False)
            self.dispatch(name, command)
        else:
            if name in _TEXT_BOXES and not is_in_box and frame.content.text.startswith("{", frame.position):
                end = self.stack.find_group_end(frame, frame.position + 1)
                math.text_box = None if end is None else (frame, end)
            super().dispatch(name, command)

    def interrupts_math(self, math: _OpenMath, name: str) -> bool:
        """Return whether the command `name` cannot be in a formula, and so shows that `math` is not closed."""
        is_text_command = name in self.includes.handlers or name in _HEADING_LEVELS
        return (is_text_command or name == "\\[" and not math.is_display) and name not in self.table.macros

    def read_blank_line(self, math: _OpenMath, frame: Frame, command: MappedText) -> None:
        """A blank line ends a formula, unless the display's end follows before another display starts."""
        following_text = frame.content.text[frame.position : frame.position + _MAX_LOOKAHEAD]
        end = _DISPLAY_END.search(following_text) if math.closing.startswith(("\\end", "\\]")) else None
        if end and not DISPLAY_OPENING.search(following_text, 0, end.start()):
            self.emit(command)
        else:
            self.close_math(is_closed=False)

    def skip_dollar(self) -> bool:
        frame = self.stack.frames[-1]
        is_next = frame.content.text.startswith("$", frame.position)
        frame.position += is_next
        return is_next

    @override
    def emit(self, content: MappedText) -> None:
        if self.formula:
            self.formula.parts.append(content)
        elif not self.includes.is_in_preamble:
            environment = next((group.name for group in reversed(self.groups[-5:]) if group.name != "{"), "")
            self.builder.add_prose(content, environment)

    @override
    def discard(self, content: MappedText) -> None:
        self.builder.skip_text(content, "not-typeset", "this text is never typeset")

    @override
    def recover(self, command: MappedText, error: ExpansionError) -> None:
        frame_count = self.math.frame_count if self.math else 1
        for frame in self.stack.frames[frame_count:]:
            message = f"cannot expand {command.text}: {error}"
            self.builder.skip_text(frame.content.slice(frame.position), "macro-expansion", message)
        del self.stack.frames[frame_count:]
        self.fail_formula(command, error)

    def read_math_opening(self, name: str, command: MappedText) -> None:
        opening = "$$" if name == "$" and self.skip_dollar() else name
        self.open_math(_DELIMITERS[opening], opening in ("$$", "\\["), command)

    def open_math(self, closing: str, is_display: bool, command: MappedText) -> None:
        frames = self.stack.frames
        self.math = _OpenMath(closing, is_display, len(frames), self.table.depth)
        self.formula = Formula([command.slice(len(command.text))])
        self.stack.allows_paragraphs = False
        if not self.includes.is_in_preamble:  # there, a `$` is often unpaired, as in a column type
            self.table.begin_group()

    def close_math(self, is_closed: bool = True) -> None:
        math, formula = self.math, self.formula
        if math is None or formula is None:
            return
        self.math = self.formula = None
        self.stack.allows_paragraphs = True
        self.table.end_groups(math.group_depth)
        if not is_closed:
            formula.error_message = formula.error_message or f"the formula has no closing {math.closing}"
        if math.is_display:
            self.builder.add_display(formula)
        elif not self.includes.is_in_preamble:
            self.builder.add_inline_math(formula)

    @override
    def handle_environment(self, is_begin: bool, environment: str, call: MappedText) -> None:
        if _DISPLAY_ENVIRONMENT.fullmatch(environment) or environment == "math":
            self.close_math(is_closed=not is_begin)
            if is_begin:
                self.begin_math_environment(environment, call)
        elif environment == "document":
            self.close_math(is_closed=False)
            self.includes.is_in_preamble = False
            if not is_begin or self.includes.reads_preamble_only:
                self.end_file()
        elif self.math and not (not is_begin and self.groups and self.groups[-1].name == environment):
            super().handle_environment(is_begin, environment, call)
        elif is_begin:
            self.begin_text_environment(environment, call)
        else:
            self.end_text_environment(environment, call)

    def begin_math_environment(self, environment: str, call: MappedText) -> None:
        if environment.startswith(("empheq", "dmath", "IEEE")):
            self.stack.read_optional()
        if environment.startswith("empheq") or "alignat" in environment or environment.startswith("IEEE"):
            self.stack.read_optional("{", "}")
        self.open_math(f"\\end{{{environment}}}", environment != "math", call)

    def begin_text_environment(self, environment: str, call: MappedText) -> None:
        name, macro = environment.removesuffix("*"), self.table.macros.get(call.text)
        is_excluded = name in self.excluded_environments or macro is not None and macro.body.strip() == "\\comment"
        frame = self.stack.frames[-1]
        is_split = len(self.stack.frames) > 1 and f"\\end{{{environment}}}" not in frame.content.text  # across macros
        if not is_split and (is_excluded or name in self.verbatim_environments or name in _DRAWING_ENVIRONMENTS):
            content = self.stack.read_until(f"\\end{{{environment}}}", is_verbatim=True)
            if is_excluded:
                self.discard(content)
            elif name in _DRAWING_ENVIRONMENTS:
                self.builder.skip_text(content, "drawing", "displays in a drawing are not read")
            return
        self.groups.append(_OpenGroup(environment, self.table.depth))
        self.table.begin_group()
        self.includes.float_depth += name in _FLOAT_ENVIRONMENTS
        if kind := self.get_kind(name):
            self.builder.begin_environment(kind, call)
        if macro:
            self.expand_macro(macro, call)

    def end_text_environment(self, environment: str, call: MappedText) -> None:
        name = environment.removesuffix("*")
        macro = self.table.macros.get(call.text)
        for index in range(len(self.groups) - 1, max(len(self.groups) - 20, -1), -1):
            if self.groups[index].name == environment:
                self.table.end_groups(self.groups[index].group_depth)
                self.includes.float_depth -= name in _FLOAT_ENVIRONMENTS
                del self.groups[index:]
                break
        if kind := self.get_kind(name):
            self.builder.end_environment(kind, call)
        if macro:
            self.expand_macro(macro, call)
        else:
            self.close_math(is_closed=False)

    def get_kind(self, environment: str) -> EnvironmentKind | None:
        return self.environment_kinds.get(environment) or get_environment_kind(environment)

    def begin_group(self, name: str, command: MappedText) -> None:
        """Braces directly after a command or an argument are an argument, which need not be a group."""
        frame = self.stack.frames[-1]
        preceding_text = frame.content.text[max(frame.position - 2, 0) : frame.position - 1]
        self.groups.append(_OpenGroup("{", self.table.depth))
        follows_group = self.last_group_end == (frame, frame.position - 1)
        if name != "{" or not (follows_group or preceding_text.isalpha() or preceding_text in ("]", ">", "*")):
            self.table.begin_group()
        self.emit(command)

    def end_group(self, _: str, command: MappedText) -> None:
        if self.groups and self.groups[-1].name == "{":
            self.table.end_groups(self.groups.pop().group_depth)
        self.last_group_end = self.stack.frames[-1], self.stack.frames[-1].position
        self.emit(command)

    def read_heading(self, name: str, command: MappedText) -> None:
        self.builder.add_heading(command, _HEADING_LEVELS[name])

    def read_run_in_title(self, _: str, command: MappedText) -> None:
        """Begin an implicit environment at a line that starts like `\\textbf{Proof.}`."""
        frame = self.stack.frames[-1]
        text, start = frame.content.text, frame.position - len(command.text)
        title = _RUN_IN_TITLE.match(text, frame.position)
        if title and title[1].istitle() and (kind := get_environment_kind(title[1])):
            line_prefix = text[max(start - 40, 0) : start].rpartition("\n")[2]
            if line_prefix.strip() in ("", "\\noindent"):
                self.builder.begin_environment(kind, command, is_implicit=True)
        self.emit(command)

    def skip_verbatim(self, name: str, _: MappedText) -> None:
        frame = self.stack.frames[-1]
        options = {"\\lstinline": r"(?:\[[^\]\n]{0,200}\])?", "\\mintinline": r"(?:\[[^\]\n]{0,200}\])?\{\w+\}"}
        is_verb = name.lower() == "\\verb"
        braced = "" if is_verb else r"\{(?:[^{}\n]|\{[^{}\n]*\}){0,2000}+\}|"
        pattern = re.compile(rf"{options.get(name, r'\*?+')}(?:{braced}([^\sa-zA-Z])[^\n]{{0,2000}}?\1)")
        if match := pattern.match(frame.content.text, frame.position):
            frame.position = match.end()

    def add_theorem(self, name: str, _: MappedText) -> None:
        self.stack.skip_token("*")
        options = self.stack.read_optional()
        environment = self.stack.read_name()
        options = self.stack.read_optional() or options
        if name == "\\declaretheorem":
            title_option = re.search(r"(?:name|title)\s*=\s*\{?(\w+)", options.text if options else "")
            title = title_option[1] if title_option else environment
        else:
            title = self.stack.read_name()
        self.environment_kinds[environment] = get_environment_kind(re.sub(r"\\[a-z]+|[{}]", "", title))

    def set_exclusion(self, name: str, _: MappedText) -> None:
        update = self.excluded_environments.add if name.startswith("\\exclude") else self.excluded_environments.discard
        update(self.stack.read_name())

    def add_verbatim(self, *_: object) -> None:
        self.verbatim_environments.add(self.stack.read_name())
