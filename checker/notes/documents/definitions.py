"""The commands that define macros and environments. Each reads its definition from the input."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from checker.notes.documents.builtin_macros import STANDARD_MACROS, split_commands
from checker.notes.documents.input_stack import TOKEN, ExpansionError, InputStack
from checker.notes.documents.macros import NO_VALUE, Macro, MacroTable, Parameter, ParameterKind, create_parameters
from checker.notes.documents.source import MappedText

type Definitions = dict[str, Macro]

_COMMENT_OR_NEWLINE = re.compile(r"(\\[^\n])|%[^\n]*\n?[ \t]*|\n\s*")
_PARAMETER_TEXT = re.compile(r"(?:\\.|[^{}\\]){0,200}+(?=\{)", re.DOTALL)
_CONTROL_SEQUENCE_NAME = re.compile(r"\\csname\s*([\w@*:-]+)\s*\\endcsname")
_SIZE_OPTIONS = (
    Parameter(ParameterKind.FLAG, "*", is_numbered=False),
    Parameter(ParameterKind.OPTIONAL, "[", "]", is_numbered=False),
)


def _read_body(stack: InputStack) -> str:
    """Read one argument as a single line without comments."""
    return _COMMENT_OR_NEWLINE.sub(lambda match: match[1] or " ", stack.read_argument().text)


def _read_macro_name(stack: InputStack) -> str:
    match = stack.read_pattern(_CONTROL_SEQUENCE_NAME)
    return f"\\{match[1]}" if match else stack.read_name()


def _read_parameters(stack: InputStack) -> tuple[Parameter, ...]:
    count = stack.read_optional()
    default = stack.read_optional()
    if count and not re.fullmatch(r"\s*[0-9]\s*", count.text):
        raise ExpansionError(f"the parameter count is {count.text}, expected a digit")
    return create_parameters(int(count.text) if count else 0, default.text if default else None)


def _read_command(stack: InputStack, _: MacroTable) -> Definitions:
    stack.skip_token("*")
    name, parameters = _read_macro_name(stack), _read_parameters(stack)
    return {name: Macro(_read_body(stack), parameters)}


def _read_operator(stack: InputStack, _: MacroTable) -> Definitions:
    stack.skip_token("*")
    name = _read_macro_name(stack)
    return {name: Macro(f"\\operatorname{{{_read_body(stack)}}}")}


def _read_def(stack: InputStack, _: MacroTable) -> Definitions:
    name = _read_macro_name(stack)
    if not (parameter_text := stack.read_pattern(_PARAMETER_TEXT)):
        raise ExpansionError("the definition has no body")
    prefix, *delimiters = (part.strip() for part in re.split(r"#[1-9]", re.sub(r"(?<!\\)%.*", "", parameter_text[0])))
    parameters = [Parameter(ParameterKind.LITERAL, token, is_numbered=False) for token in TOKEN.findall(prefix)]
    parameters += [Parameter(ParameterKind.DELIMITED, closing=text) if text else Parameter() for text in delimiters]
    return {name: Macro(_read_body(stack), tuple(parameters))}


def _read_let(stack: InputStack, table: MacroTable) -> Definitions:
    name = _read_macro_name(stack)
    stack.skip_token("=")
    match = stack.read_pattern(_CONTROL_SEQUENCE_NAME)
    target = f"\\{match[1]}" if match else stack.read_token()
    if target in ("\\relax", "\\undefined", "\\@undefined"):  # frees the name for a new definition
        return {name: Macro(name, is_alias=True)}
    return {name: table.macros.get(target) or STANDARD_MACROS.get(target) or Macro(target, is_alias=True)}


def _read_copy(stack: InputStack, table: MacroTable) -> Definitions:
    name, target = stack.read_name(), stack.read_name()
    return {name: table.macros.get(target) or Macro(target, is_alias=True)}


def _read_paired_delimiter(stack: InputStack, _: MacroTable, has_body: bool, has_affixes: bool) -> Definitions:
    name = _read_macro_name(stack)
    parameters = _read_parameters(stack) if has_body else create_parameters(1)
    prefix = _read_body(stack) if has_affixes else ""
    left, right = _read_body(stack).strip() or ".", _read_body(stack).strip() or "."
    suffix = _read_body(stack) if has_affixes else ""
    body = _read_body(stack) if has_body else "#1"
    return {name: Macro(f"{prefix}\\left{left} {body}\\right{right}{suffix}", (*_SIZE_OPTIONS, *parameters))}


def parse_argument_specification(specification: MappedText, environment: str = "") -> Iterator[Parameter]:
    """Yield the parameters of an xparse `specification`, such as `s O{2} m`."""
    stack = InputStack(specification)
    while letter := stack.read_token():
        match letter:
            case "m":
                yield Parameter()
            case "o" | "O" | "g" | "G" | "d" | "D" | "r" | "R":
                brackets = {"o": "[]", "g": "{}"}.get(letter.lower()) or (stack.read_token(), stack.read_token())
                default = stack.read_argument().text if letter.isupper() else NO_VALUE
                yield Parameter(ParameterKind.OPTIONAL, brackets[0], brackets[1], default)
            case "s" | "t":
                yield Parameter(ParameterKind.FLAG, "*" if letter == "s" else stack.read_name())
            case "e":
                yield from (Parameter(ParameterKind.EMBELLISHMENT, token) for token in TOKEN.findall(stack.read_name()))
            case "b":
                yield Parameter(ParameterKind.DELIMITED, closing=f"\\end{{{environment}}}")
            case "+" | "!":
                pass
            case _:
                raise ExpansionError(f"the argument type {letter} is not supported")


def _read_document_command(stack: InputStack, _: MacroTable) -> Definitions:
    name, specification, body = _read_macro_name(stack), stack.read_argument(), _read_body(stack)
    return {name: Macro(body, tuple(parse_argument_specification(specification)))}


def _create_environment(name: str, begin: Macro, end_body: str) -> Definitions:
    end_name = f"\\end{{{name}}}"
    if any(parameter.closing == end_name for parameter in begin.parameters):  # the argument consumes the \end
        begin = replace(begin, body=begin.body + end_name)
    return {f"\\begin{{{name}}}": begin, end_name: Macro(re.sub(r"#[1-9]", "", end_body))}


def _read_environment(stack: InputStack, _: MacroTable) -> Definitions:
    stack.skip_token("*")
    name, parameters = stack.read_name(), _read_parameters(stack)
    return _create_environment(name, Macro(_read_body(stack), parameters), _read_body(stack))


def _read_document_environment(stack: InputStack, _: MacroTable) -> Definitions:
    name, specification, begin, end = stack.read_name(), stack.read_argument(), _read_body(stack), _read_body(stack)
    return _create_environment(name, Macro(begin, tuple(parse_argument_specification(specification, name))), end)


def _read_collecting_environment(stack: InputStack, _: MacroTable) -> Definitions:
    name, parameters = stack.read_name(), _read_parameters(stack)
    body = _read_body(stack).replace("\\BODY", f"#{len(parameters) + 1}")
    content = Parameter(ParameterKind.DELIMITED, closing=f"\\end{{{name}}}")
    return _create_environment(name, Macro(body, (*parameters, content)), "")


def _read_math_alphabet(stack: InputStack, _: MacroTable) -> Definitions:
    name, _encoding, family, series, _shape = (stack.read_name() for _ in range(5))
    is_script = family in ("pzc", "cmsy", "rsfs")
    return {name: Macro("\\mathcal" if is_script else "\\mathbf" if series.startswith("b") else "\\mathrm")}


DEFINITION_READERS: dict[str, Callable[[InputStack, MacroTable], Definitions]] = {
    **dict.fromkeys(
        split_commands("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"),
        _read_command,
    ),
    **dict.fromkeys(split_commands("def gdef edef xdef"), _read_def),
    **dict.fromkeys(split_commands("NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro"), _read_copy),
    **dict.fromkeys(split_commands("newenvironment renewenvironment"), _read_environment),
    **dict.fromkeys(split_commands("NewEnviron RenewEnviron"), _read_collecting_environment),
    **{
        f"\\{verb}{noun}": reader
        for verb in ("New", "Renew", "Provide", "Declare")
        for noun, reader in (
            ("DocumentCommand", _read_document_command),
            ("ExpandableDocumentCommand", _read_document_command),
            ("DocumentEnvironment", _read_document_environment),
        )
    },
    "\\let": _read_let,
    "\\DeclareMathOperator": _read_operator,
    "\\DeclareMathAlphabet": _read_math_alphabet,
    "\\DeclarePairedDelimiter": partial(_read_paired_delimiter, has_body=False, has_affixes=False),
    "\\DeclarePairedDelimiterX": partial(_read_paired_delimiter, has_body=True, has_affixes=False),
    "\\DeclarePairedDelimiterXPP": partial(_read_paired_delimiter, has_body=True, has_affixes=True),
}
DEFINITION_COMMAND = re.compile(rf"\\(?:{'|'.join(name[1:] for name in DEFINITION_READERS)})(?![a-zA-Z@])")
