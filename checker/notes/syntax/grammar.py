"""The parse tree of one side: its brackets, scripts and separators. `expressions` gives juxtaposition a meaning.

list      = relation (SEPARATOR relation)*
relation  = row (RELATION row)*
row       = (atom script*)*
script    = ("^" | "_") atom | POSTFIX
atom      = TOKEN | OPENER list CLOSER | COMMAND atom+ | BEGIN list (("&" | ROW_BREAK) list)* END
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from checker.notes.syntax import commands
from checker.notes.syntax.brackets import DOUBLE_BAR_SEPARATOR, EVALUATION_BAR, resolve_bars
from checker.notes.syntax.commands import MAX_NESTING, RELATIONS, ROW_BREAK, is_closer, is_connective, is_opener
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.lexer import Span, Token, get_span, merge_spans

MAX_SIDE_TOKENS = 4_000

SEPARATORS = commands.LOGICAL_CONNECTIVES | {",", ";", ":", "\\mid", DOUBLE_BAR_SEPARATOR, "\\choose", "\\over"}
_SYMBOLS = (
    commands.SIGNS
    | commands.INFIX_OPERATORS
    | commands.PREFIX_OPERATORS
    | commands.MARKS
    | {"\\ldots", "\\infty", EVALUATION_BAR}
)
_CELL_SEPARATORS = ("&", ROW_BREAK)
_ROW_ENDS = SEPARATORS | RELATIONS | {*_CELL_SEPARATORS, ""}
_MATCHING_CLOSERS = {
    "(": (")", "]"), "[": ("]", ")"), "{": ("}",), "\\{": ("\\}",), "\\langle": ("\\rangle",),
    "\\lvert": ("\\rvert",), "\\lVert": ("\\rVert",), "\\lfloor": ("\\rfloor",), "\\lceil": ("\\rceil",),
}  # fmt: skip
_DISPLAY_NAMES = {"\\lvert": "|", "\\rvert": "|", "\\lVert": "\\|", "\\rVert": "\\|", EVALUATION_BAR: "|"}


class Rule(Enum):
    """Each comment gives `ParseNode.children` in parentheses and `ParseNode.text` in brackets."""

    TOKEN = auto()  # [the token]
    ROW = auto()  # (*items): signs, operators and operands; it may be empty
    SCRIPTED = auto()  # (base, *SCRIPT)
    SCRIPT = auto()  # (argument) [^ or _], or () [a postfix operator]
    GROUP = auto()  # (content, closing TOKEN) [the opening bracket]
    COMMAND = auto()  # (*arguments) [the command]
    ARRAY = auto()  # (cell, separator TOKEN, cell, ...) [the environment]
    RELATION = auto()  # (ROW, sign TOKEN, ROW, ...)
    LIST = auto()  # (item, separator TOKEN, item, ...)


class ParseNode:
    __slots__ = ("children", "rule", "span", "text")

    def __init__(self, rule: Rule, text: str, children: tuple[ParseNode, ...], span: Span | None) -> None:
        self.rule, self.text, self.children, self.span = rule, text, children, span

    def __repr__(self) -> str:
        return f"{self.text}<{' '.join(map(repr, self.children))}>" if self.children else self.text

    @property
    def token(self) -> str:
        """The text of a TOKEN, and "" for any other node."""
        return self.text if self.rule is Rule.TOKEN else ""

    @property
    def base(self) -> ParseNode:
        """The node without its scripts."""
        return self.children[0] if self.rule is Rule.SCRIPTED else self

    @property
    def scripts(self) -> tuple[ParseNode, ...]:
        return self.children[1:] if self.rule is Rule.SCRIPTED else ()

    @property
    def bracket(self) -> str:
        """The opening bracket if `base` is a GROUP, else ""."""
        base = self.base
        return base.text if base.rule is Rule.GROUP else ""

    @property
    def content(self) -> ParseNode:
        """What the brackets of `base` enclose."""
        return self.base.children[0]

    @property
    def items(self) -> tuple[ParseNode, ...]:
        """The items of a ROW, or of a ROW in braces. Any other node is its own only item."""
        if self.rule is Rule.GROUP and self.text == "{" and self.children[0].rule is Rule.ROW:
            return self.children[0].children
        return self.children if self.rule is Rule.ROW else (self,)

    def get_script(self, marker: str) -> ParseNode | None:
        """Return the argument of the first script with `marker`, which is ^ or _."""
        return next((script.children[0] for script in self.scripts if script.text == marker), None)


def make_parse_node(rule: Rule, children: Sequence[ParseNode], text: str = "") -> ParseNode:
    return ParseNode(rule, text, tuple(children), merge_spans([child.span for child in children]))


def parse_side(tokens: Sequence[Token]) -> ParseNode:
    """Parse the normalized `tokens` of one side of a chain."""
    if not tokens:
        raise ParseError(ErrorCode.EMPTY_SIDE, "the relation sign has no expression on one side")
    if len(tokens) > MAX_SIDE_TOKENS:
        raise ParseError(ErrorCode.SIZE_LIMIT, f"a side has more than {MAX_SIDE_TOKENS:,} symbols", get_span(tokens))
    for token in tokens:
        _check_known(token)
    parser = _Parser(resolve_bars(_insert_list_commas(_remove_punctuation(tokens))))
    side = parser.parse_list()
    if parser.next_text:
        raise parser.make_unexpected_token_error()
    if side.rule is Rule.LIST and not all(item.items for item in side.children):
        raise ParseError(ErrorCode.MISSING_OPERAND, "a separator has no expression on one side", side.span)
    return side


_STRUCTURAL_TOKENS = (
    _SYMBOLS
    | _ROW_ENDS
    | commands.SCRIPT_MARKERS
    | commands.ACCENTS
    | commands.BINARY_COMMANDS
    | commands.OPENERS
    | {"\\sqrt", "\\quad", "|", "\\|", "."}
)


def _remove_punctuation(tokens: Sequence[Token]) -> list[Token]:
    """Remove the gaps of `tokens`, and a comma or period that ends a cell of an array."""
    tokens = [token for token in tokens if token.text != "\\quad"]
    following_texts = [*(token.text for token in tokens[1:]), ""]
    return [
        token
        for token, following in zip(tokens, following_texts, strict=False)
        if token.text not in (",", ".", ";") or not (following in _CELL_SEPARATORS or following.startswith("\\end{"))
    ]


def _insert_list_commas(tokens: Sequence[Token]) -> list[Token]:
    """Insert the comma that authors omit beside the ellipsis of a list, as in `x_1, \\ldots x_n`."""
    result: list[Token] = []
    for token, following in zip(tokens, [*(token.text for token in tokens[1:]), ""], strict=False):
        previous = result[-1].text if result else ""
        is_ellipsis = token.text == "\\ldots"
        if is_ellipsis and following == "," and commands.is_operand_end(previous):
            result.append(token.with_text(","))
        result.append(token)
        if is_ellipsis and previous == "," and (commands.is_name(following) or commands.is_number(following)):
            result.append(token.with_text(","))
    return result


def _is_known(text: str) -> bool:
    return text in _STRUCTURAL_TOKENS or commands.is_operand_end(text) or is_opener(text)


def is_unknown_macro(text: str) -> bool:
    return text.startswith("\\") and len(text) > 1 and not _is_known(text)


def _check_known(token: Token) -> None:
    text = token.text
    if _is_known(text):
        return
    if is_unknown_macro(text):
        raise ParseError(ErrorCode.UNKNOWN_MACRO, f"{text} is not known; define it with \\newcommand", token.span, text)
    raise ParseError(ErrorCode.UNKNOWN_CHARACTER, f"the character {text!r} has no meaning here", token.span, text)


class _Parser:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.index = 0
        self.next_text = tokens[0].text if tokens else ""
        self.depth = 0

    def pop_token(self) -> ParseNode:
        token = self.tokens[self.index]
        self.index += 1
        self.next_text = self.tokens[self.index].text if self.index < len(self.tokens) else ""
        return ParseNode(Rule.TOKEN, token.text, (), token.span)

    def make_unexpected_token_error(self) -> ParseError:
        if not self.next_text:
            last = self.tokens[-1]
            return ParseError(ErrorCode.MISSING_OPERAND, f"{last.text} has no argument", last.span)
        text, span = _DISPLAY_NAMES.get(self.next_text, self.next_text), self.tokens[self.index].span
        if is_closer(self.next_text):
            return ParseError(ErrorCode.UNBALANCED_BRACKET, f"{text} has no matching opening bracket", span)
        return ParseError(ErrorCode.UNEXPECTED_TOKEN, f"{text} is unexpected here", span)

    def parse_sequence(
        self, rule: Rule, parse_item: Callable[[], ParseNode], is_separator: Callable[[str], bool]
    ) -> ParseNode:
        children = [parse_item()]
        while is_separator(self.next_text):
            children += self.pop_token(), parse_item()
        return children[0] if len(children) == 1 and rule is not Rule.ARRAY else make_parse_node(rule, children)

    def parse_list(self) -> ParseNode:
        return self.parse_sequence(
            Rule.LIST, self.parse_relation, lambda text: text in SEPARATORS or is_connective(text)
        )

    def parse_relation(self) -> ParseNode:
        return self.parse_sequence(Rule.RELATION, self.parse_row, RELATIONS.__contains__)

    def parse_row(self) -> ParseNode:
        items = []
        while (text := self.next_text) not in _ROW_ENDS and not is_closer(text) and not is_connective(text):
            children = [self.parse_atom()]
            while self.next_text in commands.SCRIPT_MARKERS or self.next_text in commands.POSTFIX_OPERATORS:
                if self.next_text == "\\%" and children[0].token in _SYMBOLS:
                    break  # a percentage change, as in \%\Delta x
                children.append(self.parse_script())
            items.append(children[0] if len(children) == 1 else make_parse_node(Rule.SCRIPTED, children))
        return make_parse_node(Rule.ROW, items)

    def parse_script(self) -> ParseNode:
        marker = self.pop_token()
        if marker.text in commands.POSTFIX_OPERATORS:
            return ParseNode(Rule.SCRIPT, marker.text, (), marker.span)
        # In x^\perp, x_: and x^{'}, the symbol is a mark.
        is_mark = self.next_text in RELATIONS or self.next_text in (":", "'") or is_connective(self.next_text)
        argument = self.pop_token() if is_mark else self.parse_atom()
        return ParseNode(Rule.SCRIPT, marker.text, (argument,), merge_spans((marker.span, argument.span)))

    def parse_atom(self) -> ParseNode:
        text = self.next_text
        if is_opener(text) or text in commands.ACCENTS or text in commands.BINARY_COMMANDS or text == "\\sqrt":
            self.depth += 1
            start = self.pop_token()
            if self.depth > 2 * MAX_NESTING or self.depth > MAX_NESTING and text in ("(", "[", "\\{"):
                raise ParseError(ErrorCode.SIZE_LIMIT, f"brackets are nested more than {MAX_NESTING} deep", start.span)
            node = self.parse_group(start) if is_opener(text) else self.parse_command(start)
            self.depth -= 1
            return node
        is_operand = commands.is_operand_end(text) and not is_closer(text) and text != "!"
        if is_operand or text in _SYMBOLS or text == ".":
            return self.pop_token()
        raise self.make_unexpected_token_error()

    def parse_command(self, command: ParseNode) -> ParseNode:
        has_two_arguments = command.text in commands.BINARY_COMMANDS or (command.text, self.next_text) == (
            "\\sqrt",
            "[",
        )
        arguments = tuple([self.parse_atom() for _ in range(1 + has_two_arguments)])
        return ParseNode(Rule.COMMAND, command.text, arguments, merge_spans((command.span, arguments[-1].span)))

    def parse_group(self, opener: ParseNode) -> ParseNode:
        environment = opener.text.removeprefix("\\begin{")[:-1] if opener.text.startswith("\\begin{") else ""
        if environment:
            content = self.parse_sequence(Rule.ARRAY, self.parse_list, _CELL_SEPARATORS.__contains__)
        else:
            content = self.parse_list()
        if self.next_text not in _MATCHING_CLOSERS.get(opener.text, (f"\\end{{{environment}}}",)):
            message = f"{_DISPLAY_NAMES.get(opener.text, opener.text)} has no matching closing bracket"
            raise ParseError(ErrorCode.UNBALANCED_BRACKET, message, opener.span)
        closer = self.pop_token()
        span = merge_spans((opener.span, closer.span))
        if environment:
            return ParseNode(Rule.ARRAY, environment, content.children, span)
        if (
            opener.text == "{"
            and content.rule is Rule.LIST
            and [part.token for part in content.children[1::2]] == ["\\over"]
        ):
            return ParseNode(Rule.COMMAND, "\\frac", content.children[::2], span)
        return ParseNode(Rule.GROUP, opener.text, (content, closer), span)
