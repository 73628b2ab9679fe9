"""Macros: their parameters, the substitution of arguments, and a table with TeX's group scope."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from checker.notes.documents.input_stack import ExpansionError, InputStack
from checker.notes.documents.source import MappedText, concatenate

NO_VALUE = "-NoValue-"
BOOLEAN_TRUE = "\\BooleanTrue"
_BODY_TOKEN = re.compile(r"\\.|##|#[1-9]", re.DOTALL)


class ParameterKind(Enum):
    REQUIRED = auto()
    OPTIONAL = auto()  # between `opening` and `closing`
    FLAG = auto()  # whether the token `opening` is present
    EMBELLISHMENT = auto()  # an optional argument after the token `opening`, as in `_{x}`
    DELIMITED = auto()  # up to `closing`
    LITERAL = auto()  # the token `opening`, which must be present


class Parameter(NamedTuple):
    kind: ParameterKind = ParameterKind.REQUIRED
    opening: str = ""
    closing: str = ""
    default: str = NO_VALUE
    is_numbered: bool = True  # False if the body cannot refer to it

    def read_argument(self, stack: InputStack) -> MappedText | str:
        match self.kind:
            case ParameterKind.REQUIRED:
                return stack.read_argument()
            case ParameterKind.OPTIONAL:
                return stack.read_optional(self.opening, self.closing) or self.default
            case ParameterKind.FLAG:
                return BOOLEAN_TRUE if stack.skip_token(self.opening) else "\\BooleanFalse"
            case ParameterKind.EMBELLISHMENT:
                return stack.read_argument() if stack.skip_token(self.opening) else self.default
            case ParameterKind.DELIMITED:
                return stack.read_until(self.closing)
            case ParameterKind.LITERAL:
                if not stack.skip_token(self.opening):
                    raise ExpansionError(f"the call lacks the {self.opening} of the definition")
                return ""


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[Parameter, ...] = ()
    is_alias: bool = False  # `body` is a built-in command that `\let` copied, and is not looked up again

    @cached_property
    def template(self) -> list[str | int]:
        """The body as literal texts and 0-based argument indices."""
        parts: list[str | int] = []
        position = 0
        for match in _BODY_TOKEN.finditer(self.body):
            if match[0][0] == "#":
                parts += [self.body[position : match.start()], "#" if match[0] == "##" else int(match[0][1]) - 1]
                position = match.end()
        return [part for part in (*parts, self.body[position:]) if part != ""]

    def read_arguments(self, stack: InputStack) -> list[MappedText | str]:
        arguments = [(parameter, parameter.read_argument(stack)) for parameter in self.parameters]
        return [argument for parameter, argument in arguments if parameter.is_numbered]

    def substitute(self, arguments: list[MappedText | str], call: MappedText) -> MappedText:
        """Return the body with `arguments`, which keep their source map. The rest maps to the range of `call`."""
        parts = [call]
        for part in self.template:
            if isinstance(part, int) and part >= len(arguments):
                raise ExpansionError(f"the body uses #{part + 1}, but there are {len(arguments)} parameters")
            value = arguments[part] if isinstance(part, int) else part
            parts.append(call.replace_text(value) if isinstance(value, str) else value)
        return concatenate(parts)


def create_parameters(count: int, default: str | None = None) -> tuple[Parameter, ...]:
    """Return the parameters of `\\newcommand{...}[count][default]`."""
    optional = () if default is None or not count else (Parameter(ParameterKind.OPTIONAL, "[", "]", default),)
    return (*optional, *[Parameter()] * (count - len(optional)))


class MacroTable:
    """Macros by name with its backslash. An environment is the two macros `\\begin{name}` and `\\end{name}`."""

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self._saved: list[dict[str, Macro | None]] = []  # for each open group, the meanings to restore

    @property
    def depth(self) -> int:
        return len(self._saved)

    def copy(self) -> MacroTable:
        table = MacroTable()
        table.macros = dict(self.macros)
        return table

    def define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if is_global:
            for saved in self._saved:
                saved.pop(name, None)
        elif self._saved:
            self._saved[-1].setdefault(name, self.macros.get(name))
        self.macros[name] = macro

    def begin_group(self) -> None:
        self._saved.append({})

    def end_groups(self, depth: int) -> None:
        """Close groups until `depth` of them are open."""
        while len(self._saved) > max(depth, 0):
            for name, macro in self._saved.pop().items():
                if macro is None:
                    self.macros.pop(name, None)
                else:
                    self.macros[name] = macro
