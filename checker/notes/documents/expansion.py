"""Macro expansion with bounded work. Definitions are parsed and substituted; nothing is executed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from checker.notes.documents import conditionals
from checker.notes.documents.builtin_macros import DEFAULT_MACROS, PROTECTED_COMMANDS, STANDARD_MACROS
from checker.notes.documents.definitions import DEFINITION_COMMAND, DEFINITION_READERS
from checker.notes.documents.input_stack import ExpansionError, Frame, InputStack
from checker.notes.documents.macros import Macro, MacroTable
from checker.notes.documents.source import MappedText, concatenate

MAX_EXPANSIONS = 5_000  # in one formula, or in one call outside a formula
MAX_EXPANDED_LENGTH = 100_000  # characters that macros add to one formula
_INITIAL_WORK_LIMIT = 4_000_000  # characters of expansion in a document, to which each input character adds
_WORK_PER_INPUT_CHARACTER = 40
_WORK_PER_EXPANSION = 40
_MAX_ISOLATION_DEPTH = 10

_COMMAND = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*", re.DOTALL)
_OPERAND = r"(?:\\[a-zA-Z]+|\w|\{[^{}]*\})"
_COMMAND_AWAITING_ARGUMENT = re.compile(
    rf"(?:\\(?:[dt]?frac|binom)\s*{_OPERAND}?|\\(?:sqrt|(?:wide)?(?:hat|tilde)|bar|overline|d?dot|vec|bm|boldsymbol"
    r"|math(?:bf|rm|cal|bb)))\s*\Z"
)
_OPEN_OVERLAY = re.compile(r"<[^<>]*-\s*>")
_COMMAND_BEFORE_CSNAME = re.compile(r"(\\[a-zA-Z@]+\*?)\s*\\csname(?![a-zA-Z@])")
_COMMAND_BEFORE_BRANCH_END = re.compile(r"(\\[a-zA-Z@]+)\s*(\\fi|\\else)(?![a-zA-Z@])")
_LOOP_HEADER = re.compile(r"(\\[a-zA-Z]+)\s*in\s*\{([^{}]{0,1000})\}(?=\s*\{)")

type Handler = Callable[[str, MappedText], None]


@dataclass
class Formula:
    """A formula that is being expanded."""

    parts: list[MappedText]
    default_macros: dict[str, str] = field(default_factory=dict)
    error_message: str = ""
    expansion_count: int = 0
    added_length: int = 0


class Expander:
    """Expands formulas. `LatexReader` extends it to the text between them."""

    def __init__(self, table: MacroTable) -> None:
        self.table = table
        self.stack = InputStack(MappedText.from_string("", ""))
        self.formula: Formula | None = None
        self.remaining_work = _INITIAL_WORK_LIMIT
        self.text_expansion_count = 0
        self.uses_defaults = True
        self.isolation_depth = 0  # the number of enclosing calls of `expand_formula`
        self.open_conditionals: list[bool] = []  # whether the value of each is known
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(DEFINITION_READERS, self.read_definition),
            **dict.fromkeys(conditionals.CHOICES, self.choose_branch),
            **dict.fromkeys(("\\else", "\\fi"), self.end_branch),
            **dict.fromkeys(("\\@ifstar", "\\@ifnextchar"), self.choose_by_next_token),
            **dict.fromkeys(("\\newif", "\\newboolean", "\\newtoggle", "\\newbool"), self.declare_boolean),
            **dict.fromkeys(("\\setboolean", "\\settoggle", "\\setbool"), self.set_boolean),
            **dict.fromkeys(("\\toggletrue", "\\togglefalse", "\\booltrue", "\\boolfalse"), self.set_boolean),
            **dict.fromkeys(("\\begin", "\\end"), self.read_environment_command),
            **dict.fromkeys(("\\foreach", "\\forcsvlist", "\\docsvlist"), self.repeat_body),
            "\\global": self.read_global_definition,
            "\\csname": self.read_control_sequence,
            "\\expandafter": self.expand_after,
            "\\noexpand": lambda _, command: self.emit(command.replace_text(self.stack.read_token() + " ")),
            "\\ensuremath": self.ensure_math,
            "\\only": self.read_overlay,
        }

    def expand_formula(self, content: MappedText, uses_defaults: bool = True) -> Formula:
        """Expand `content` in isolation from the current input. Its definitions are added to `table`."""
        expander = self if type(self) is Expander and self.formula is None else Expander(self.table)
        expander.remaining_work = self.remaining_work
        expander.formula = formula = Formula([content.slice(0, 0)])
        expander.uses_defaults, expander.open_conditionals = uses_defaults, []
        expander.isolation_depth = self.isolation_depth + (expander is not self)
        if expander.isolation_depth > _MAX_ISOLATION_DEPTH:
            raise ExpansionError(f"expanded definitions are nested more than {_MAX_ISOLATION_DEPTH} deep")
        expander.run(content)
        expander.formula, self.remaining_work = None, expander.remaining_work
        return formula

    def expand_to_string(self, content: MappedText) -> str:
        formula = self.expand_formula(content, uses_defaults=False)
        if formula.error_message:
            raise ExpansionError(formula.error_message)
        return concatenate(formula.parts).text

    def expand_comment(self, content: MappedText) -> MappedText:
        """Return the text of a comment, with macros expanded if it is a `check:` directive."""
        is_directive = content.text.lstrip().startswith("check:")
        return concatenate(self.expand_formula(content).parts) if is_directive else content

    def add_input_allowance(self, length: int) -> None:
        self.remaining_work += _WORK_PER_INPUT_CHARACTER * length

    def define_at(self, content: MappedText, offset: int) -> int:
        """Read the definition whose command is at `offset` of `content`, and return the offset after it."""
        failed_scan_count, self.stack = self.stack.failed_scan_count, InputStack(content, offset)
        self.stack.failed_scan_count = failed_scan_count
        name = self.stack.read_token()
        with suppress(ExpansionError):
            self.read_definition(name, content.slice(offset, offset + len(name)))
        return self.stack.frames[0].position

    def run(self, content: MappedText) -> None:
        outer_stack, self.stack = self.stack, InputStack(content)
        frames = self.stack.frames
        try:
            while frames:
                frame = frames[-1]
                match = self.find_command(frame)
                end = match.start() if match else len(frame.content.text)
                if end > frame.position:
                    self.emit(frame.content.slice(frame.position, end))
                if match is None:
                    frames.pop()
                    continue
                frame.position = match.end()
                if len(frames) == 1:
                    self.text_expansion_count = 0
                command = frame.content.slice(end, match.end())
                self.stack.start_call()
                try:
                    self.dispatch(match[0], command)
                except ExpansionError as error:
                    self.recover(command, error)
        finally:
            self.stack = outer_stack

    def is_active(self, token: str) -> bool:
        return (
            token in self.table.macros
            or token in self.handlers
            or token in STANDARD_MACROS
            or token in DEFAULT_MACROS
            or token.startswith(("%", "\\if"))
        )

    def find_command(self, frame: Frame) -> re.Match[str] | None:
        matches = _COMMAND.finditer(frame.content.text, frame.position)
        return next((match for match in matches if self.is_active(match[0])), None)

    def emit(self, content: MappedText) -> None:
        if self.formula:
            self.formula.parts.append(content)

    def discard(self, content: MappedText) -> None:
        """Called with text that is never typeset."""

    def recover(self, command: MappedText, error: ExpansionError) -> None:
        del self.stack.frames[1:]
        self.fail_formula(command, error)

    def fail_formula(self, command: MappedText, error: ExpansionError) -> None:
        if self.formula:
            self.formula.error_message = self.formula.error_message or f"cannot expand {command.text}: {error}"
            self.emit(command)

    def dispatch(self, name: str, command: MappedText) -> None:
        if name[0] == "%":
            if name[1:].lstrip().startswith("check:"):
                self.emit(concatenate([command.slice(0, 1), self.expand_comment(command.slice(1))]))
            return
        macro = self.table.macros.get(name)
        if macro and macro.is_alias:
            name, command = macro.body, command.replace_text(macro.body)
            macro = None
        macro = macro or STANDARD_MACROS.get(name)
        if macro:
            self.expand_macro(macro, command)
        elif handler := self.handlers.get(name):
            handler(name, command)
        elif self.formula and self.uses_defaults and name in DEFAULT_MACROS:
            self.formula.default_macros[name], macro = DEFAULT_MACROS[name]
            self.expand_macro(macro, command)
        elif self.is_conditional(name):
            self.begin_conditional(name, command)
        else:
            self.emit(command)

    def push(self, content: MappedText) -> None:
        """Put `content` in front of the remaining input, and count it against the limits."""
        self.remaining_work -= len(content.text) + _WORK_PER_EXPANSION
        if formula := self.formula:
            formula.expansion_count += 1
            formula.added_length += len(content.text)
        else:
            self.text_expansion_count += 1
        if (formula.expansion_count if formula else self.text_expansion_count) > MAX_EXPANSIONS:
            raise ExpansionError(f"it takes more than {MAX_EXPANSIONS:,} expansions")
        if formula and formula.added_length > MAX_EXPANDED_LENGTH:
            raise ExpansionError(f"it expands to more than {MAX_EXPANDED_LENGTH:,} characters")
        self.check_work_limit(0)
        self.stack.push(content)

    def check_work_limit(self, required_work: int) -> None:
        if required_work > self.remaining_work:
            raise ExpansionError("the document's macros exceed the limit on total expansion")

    def expand_macro(self, macro: Macro, command: MappedText) -> None:
        self.check_work_limit(len(macro.body))
        if not macro.parameters:
            # In `\frac\a\b`, each macro is one argument, however many tokens its body has.
            preceding_text = "".join(part.text[-40:] for part in self.formula.parts[-5:]) if self.formula else ""
            is_argument = len(macro.body) > 1 and _COMMAND_AWAITING_ARGUMENT.search(preceding_text[-60:])
            body = macro.substitute([], command.replace_text(""))
            self.push(body.replace_text(f"{{{body.text}}}") if is_argument else body)
            return
        arguments = macro.read_arguments(self.stack)
        for index, argument in enumerate(arguments):
            use_count = macro.template.count(index)
            self.check_work_limit(use_count * len(argument if isinstance(argument, str) else argument.text))
            if not use_count and isinstance(argument, MappedText):
                self.discard(argument)
        self.push(macro.substitute(arguments, self.stack.get_call_range(command)))

    def read_definition(self, name: str, command: MappedText, is_global: bool = False) -> None:
        allowed_paragraphs, self.stack.allows_paragraphs = self.stack.allows_paragraphs, True
        try:
            definitions = DEFINITION_READERS[name](self.stack, self.table)
        finally:
            self.stack.allows_paragraphs = allowed_paragraphs
        for macro_name, macro in definitions.items():
            is_defined = macro_name in self.table.macros
            if macro_name in PROTECTED_COMMANDS or macro_name[:1] != "\\":
                continue
            if name.lower().startswith("\\provide") and is_defined:
                continue
            if name in ("\\edef", "\\xdef"):
                macro = replace(macro, body=self.expand_to_string(command.replace_text(macro.body)))
            # A name that \newcommand introduces has no outer meaning to restore, and the braces around the
            # definition may be the argument of an unknown command instead of a group.
            is_new = name.startswith(("\\new", "\\New", "\\Declare")) and not is_defined
            self.table.define(macro_name, macro, is_global or is_new or name in ("\\gdef", "\\xdef"))

    def read_global_definition(self, _: str, command: MappedText) -> None:
        self.stack.skip_token("\\long")
        if self.stack.peek() in DEFINITION_READERS:
            self.read_definition(self.stack.read_token(), command, is_global=True)

    def read_control_sequence(self, _: str, command: MappedText) -> None:
        self.push(command.replace_text(self.read_constructed_name()))

    def read_constructed_name(self) -> str:
        return "\\" + "".join(self.expand_to_string(self.stack.read_until("\\endcsname")).split())

    def expand_after(self, _: str, command: MappedText) -> None:
        """Support `\\expandafter` across `\\csname`, `\\else` and `\\fi`. Other uses keep the order of their tokens."""
        if match := self.stack.read_pattern(_COMMAND_BEFORE_CSNAME):
            self.push(command.replace_text(match[1] + self.read_constructed_name()))
        elif self.open_conditionals and (match := self.stack.read_pattern(_COMMAND_BEFORE_BRANCH_END)):
            self.end_branch(match[2], command)
            self.stack.pop_exhausted_frames()  # a loop may have more iterations than the depth limit
            self.push(command.replace_text(match[1]))

    def repeat_body(self, name: str, command: MappedText) -> None:
        """Expand a loop over a literal list. Documents use one to define a macro for each letter."""
        if name.endswith("csvlist"):
            handler = "\\do" if name == "\\docsvlist" else self.stack.read_name()
            iterations = [f"{handler}{{{item}}}" for item in _parse_list(self.stack.read_name())]
        elif header := self.stack.read_pattern(_LOOP_HEADER):
            body = self.stack.read_argument()
            if not DEFINITION_COMMAND.search(body.text):
                self.push(body)
                return
            items = _parse_list(header[2])
            self.check_work_limit(len(items) * len(body.text))
            iterations = [f"{{\\def{header[1]}{{{item}}}{body.text}}}" for item in items]
        else:
            self.emit(command)
            return
        self.push(command.replace_text(" ".join(iterations)))

    def read_environment_command(self, name: str, command: MappedText) -> None:
        environment = self.stack.read_name()
        call = self.stack.get_call_range(command).replace_text(f"{name}{{{environment}}}")
        self.handle_environment(name == "\\begin", environment, call)

    def handle_environment(self, is_begin: bool, environment: str, call: MappedText) -> None:
        macro = self.table.macros.get(call.text)
        if macro and not re.fullmatch(r"[pbBvV]?matrix|cases|array|aligned|split", environment):
            self.expand_macro(macro, call)
        else:
            self.emit(call)

    def ensure_math(self, _: str, command: MappedText) -> None:
        argument, dollar = self.stack.read_argument(), command.replace_text("$")
        self.push(argument if self.formula else concatenate([dollar, argument, dollar]))

    def read_overlay(self, _: str, command: MappedText) -> None:
        """In a formula, text that disappears on a later slide may be an alternative to its neighbour."""
        if not self.stack.read_pattern(_OPEN_OVERLAY):
            if self.formula:
                raise ExpansionError("the formula differs between slides")
            self.stack.read_optional("<", ">")
        self.push(self.stack.read_argument())

    def is_conditional(self, name: str) -> bool:
        frame = self.stack.frames[-1]
        return bool(conditionals.CONDITIONAL.match(name + frame.content.text[frame.position : frame.position + 1]))

    def begin_conditional(self, name: str, command: MappedText) -> None:
        value = conditionals.evaluate_conditional(name, self.stack, self.table, self.formula is not None)
        if value is None and self.formula:
            self.fail_formula(command, ExpansionError("the value of the condition is unknown"))
        if value is not False or self.skip_branch(stops_at_else=True) == "\\else":
            self.open_conditionals.append(value is not None)

    def skip_branch(self, stops_at_else: bool) -> str:
        self.stack.pop_exhausted_frames()
        skipped, terminator = conditionals.skip_branch(self.stack, self.table, stops_at_else)
        if self.formula and not terminator:
            raise ExpansionError("a conditional has no \\fi")
        self.discard(skipped)
        return terminator

    def end_branch(self, name: str, _: MappedText) -> None:
        """Both branches of a conditional of unknown value are read."""
        if self.open_conditionals and (name == "\\fi" or self.open_conditionals[-1]):
            self.open_conditionals.pop()
            if name == "\\else":
                self.skip_branch(stops_at_else=False)

    def choose_branch(self, name: str, command: MappedText) -> None:
        test, branch_names = conditionals.CHOICES[name]
        value = test(self.stack, self.table)
        branches = {letter == "T": self.stack.read_argument() for letter in branch_names}
        if value is None and self.formula:
            raise ExpansionError("the value of the condition is unknown")
        for branch_value, branch in reversed(branches.items()):
            if value in (None, branch_value):
                self.push(branch)
            else:
                self.discard(branch)

    def choose_by_next_token(self, name: str, _: MappedText) -> None:
        token = "*" if name == "\\@ifstar" else self.stack.read_name().replace("\\bgroup", "{")
        if_present, if_absent = self.stack.read_argument(), self.stack.read_argument()
        is_present = self.stack.skip_token(token) if name == "\\@ifstar" else self.stack.peek() == token
        self.push(if_present if is_present else if_absent)

    def declare_boolean(self, name: str, _: MappedText) -> None:
        boolean_name = self.stack.read_name()
        conditionals.declare_boolean(self.table, boolean_name.removeprefix("\\if"))

    def set_boolean(self, name: str, _: MappedText) -> None:
        boolean_name = self.stack.read_name()
        value = self.stack.read_name() if name.startswith("\\set") else name
        conditionals.set_boolean(self.table, boolean_name, value.lower().endswith("true"))


def _parse_list(text: str) -> list[str]:
    """Return the items of a comma-separated list, in which `a,...,z` stands for a range of letters."""

    def expand_range(match: re.Match[str]) -> str:
        return ",".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))

    text = re.sub(r"\b([a-zA-Z])\s*,(?:\s*[a-zA-Z]\s*,)?\s*\.\.\.\s*,\s*([a-zA-Z])\b", expand_range, text[:1000])
    return [item.strip() for item in text.split(",") if item.strip()]
