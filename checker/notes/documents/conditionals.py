"""TeX's `\\if ... \\else ... \\fi`, and the commands that choose between two arguments."""

import operator
import re
from collections.abc import Callable

from checker.notes.documents.builtin_macros import STANDARD_MACROS
from checker.notes.documents.input_stack import InputStack
from checker.notes.documents.macros import BOOLEAN_TRUE, NO_VALUE, Macro, MacroTable
from checker.notes.documents.source import MappedText

# A TeX conditional. `\iff` is a relation, and the tests of etoolbox and ifthen take braced arguments and no \fi.
CONDITIONAL = re.compile(r"\\if(?!f(?![a-zA-Z@])|thenelse)[a-zA-Z@]*+(?!\s*\{)|\\if(?:false|true|mmode)(?![a-zA-Z@])")
_BRANCH_TOKEN = re.compile(
    rf"\\(?:newif|let)\s*\\[a-zA-Z@]+(?:\s*=?\s*\\if(?:true|false))?|(?P<opening>{CONDITIONAL.pattern})"
    r"|\\[a-zA-Z@]+|\\.|%[^\n]*"
)
_NUMBER = r"(-?[0-9]{1,9}|\\[a-zA-Z@]+)"
_COMPARISON = re.compile(rf"{_NUMBER}\s*([<=>])\s*{_NUMBER}")
_EMPTY_TEST = re.compile(r"\\relax\s*(?:\\detokenize\{(.{0,500}?)\}|(.{0,500}?))\s*\\relax")
_OPERATORS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_BOOLEAN_COMMANDS = {True: Macro("\\iftrue", is_alias=True), False: Macro("\\iffalse", is_alias=True)}


def skip_branch(stack: InputStack, table: MacroTable, stops_at_else: bool) -> tuple[MappedText, str]:
    """Advance `stack` past the matching `\\fi` or `\\else`, and return the skipped text and that command.

    If there is none, skip nothing: the conditional was misread, and must not hide the rest of the file.
    """
    frame = stack.frames[-1]
    start, depth = frame.position, 0
    for match in _BRANCH_TOKEN.finditer(frame.content.text, start, stack.get_scan_end(frame, start)):
        token = match[0]
        if not depth and (token == "\\fi" or token == "\\else" and stops_at_else):
            frame.position = match.end()
            return frame.content.slice(start, match.start()), token
        macro = table.macros.get(token)
        depth += (macro in _BOOLEAN_COMMANDS.values() if macro else bool(match["opening"])) - (token == "\\fi")
    stack.failed_scan_count += len(stack.frames) == 1
    return frame.content.slice(start, start), ""


def set_boolean(table: MacroTable, name: str, value: bool) -> None:
    table.define(f"\\if{name}", _BOOLEAN_COMMANDS[value], is_global=True)


def declare_boolean(table: MacroTable, name: str) -> None:
    set_boolean(table, name, False)
    for value in ("true", "false"):
        table.define(f"\\{name}{value}", Macro(f"\\let\\if{name}\\if{value} "), is_global=True)


def _get_boolean(table: MacroTable, name: str) -> bool | None:
    macro = table.macros.get(f"\\if{name}")
    return None if macro is None else macro == _BOOLEAN_COMMANDS[True]


def _resolve_text(table: MacroTable, text: str) -> str:
    """Return the body of `text` if it is a macro without parameters, else `text`."""
    macro = table.macros.get(text.strip()) or STANDARD_MACROS.get(text.strip())
    return (macro.body if macro and not macro.parameters else text).strip()


def _compare_numbers(table: MacroTable, match: re.Match[str] | None) -> bool | None:
    if match is None:
        return None
    left, right = _resolve_text(table, match[1]), _resolve_text(table, match[3])
    are_numbers = all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in (left, right))
    return bool(_OPERATORS[match[2]](int(left), int(right))) if are_numbers else None


def evaluate_conditional(name: str, stack: InputStack, table: MacroTable, is_math: bool) -> bool | None:
    """Consume the test of the TeX conditional `name` and return its value, or None if it is unknown."""
    match name:
        case "\\iftrue" | "\\iffalse":
            return name == "\\iftrue"
        case "\\ifmmode":
            return is_math
        case "\\ifdefined":
            return stack.read_token() in table.macros
        case "\\ifnum":
            return _compare_numbers(table, stack.read_pattern(_COMPARISON))
        case "\\if" | "\\ifx" if empty_test := stack.read_pattern(_EMPTY_TEST):
            return not (empty_test[1] or empty_test[2] or "").strip()
        case "\\if" | "\\ifx" if stack.peek() != "\\csname":
            left, right = stack.read_token(), stack.read_token()
            if undefined := {left, right} & {"\\undefined", "\\@undefined"}:
                return not any(token in table.macros for token in {left, right} - undefined)
            return left == right or _resolve_text(table, left) == _resolve_text(table, right)
    return None


def _evaluate_ifthen(stack: InputStack, table: MacroTable) -> bool | None:
    test = stack.read_name()
    if match := re.fullmatch(r"\\equal\s*\{(.*?)\}\s*\{([^{}]*)\}", test[:1000]):
        return _resolve_text(table, match[1]) == _resolve_text(table, match[2])
    if match := re.fullmatch(r"\\(isempty|boolean|isundefined)\s*\{(.*)\}", test):
        argument = match[2].strip()
        if match[1] == "boolean":
            return _get_boolean(table, argument)
        return not argument if match[1] == "isempty" else argument not in table.macros
    return _compare_numbers(table, _COMPARISON.fullmatch(test))


type Test = Callable[[InputStack, MacroTable], bool | None]

_XPARSE_TESTS: dict[str, Test] = {
    "\\IfNoValue": lambda stack, _: stack.read_name() == NO_VALUE,
    "\\IfValue": lambda stack, _: stack.read_name() != NO_VALUE,
    "\\IfBoolean": lambda stack, _: stack.read_name() == BOOLEAN_TRUE,
    "\\IfBlank": lambda stack, _: not stack.read_name(),
}

# For each command: its test, and which branches follow the test ("T", "F" or "TF").
CHOICES: dict[str, tuple[Test, str]] = {
    **{name + branches: (test, branches) for name, test in _XPARSE_TESTS.items() for branches in ("T", "F", "TF")},
    **dict.fromkeys(("\\ifblank", "\\ifstrempty", "\\@ifmtarg"), (_XPARSE_TESTS["\\IfBlank"], "TF")),
    **dict.fromkeys(("\\iftoggle", "\\ifbool"), (lambda stack, table: _get_boolean(table, stack.read_name()), "TF")),
    "\\ifstrequal": (lambda stack, _: stack.read_name() == stack.read_name(), "TF"),
    "\\ifdef": (lambda stack, table: stack.read_name() in table.macros, "TF"),
    "\\ifundef": (lambda stack, table: stack.read_name() not in table.macros, "TF"),
    "\\@ifundefined": (lambda stack, table: f"\\{stack.read_name()}" not in table.macros, "TF"),
    "\\ifthenelse": (_evaluate_ifthen, "TF"),
}
