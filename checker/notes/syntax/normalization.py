"""From the tokens of LaTeX to those of the mathematics: spacing and sizes are dropped, and aliases are replaced.

A number is one token. So is a styled letter, a word (`\\mathrm{word}`), and a run of prose (`\\text{some words}`).
"""

import re
from collections.abc import Callable, Sequence

from checker.notes.syntax import brackets, literals, presentation
from checker.notes.syntax.annotations import Annotation, AnnotationKind
from checker.notes.syntax.commands import (
    ALIASES,
    BINARY_COMMANDS,
    LOGICAL_CONNECTIVES,
    MATRIX_ENVIRONMENTS,
    MAX_NESTING,
    PREFIX_OPERATORS,
    RELATIONS,
    ROW_BREAK,
    SCRIPT_MARKERS,
    get_word,
    is_letter,
    is_number,
    is_operand_end,
    make_commands,
)
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.grammar import is_unknown_macro
from checker.notes.syntax.lexer import (
    Token,
    format_tokens,
    get_span,
    is_next,
    pop_argument,
    pop_spanned_argument,
    skip_token,
)
from checker.notes.syntax.packages import PACKAGE_COMMANDS, expand_package_command
from checker.notes.syntax.typefaces import TYPEFACE_COMMANDS, TYPEFACE_SWITCHES, apply_typeface
from checker.notes.syntax.unicode import translate_character


def normalize_tokens(tokens: Sequence[Token], annotations: list[Annotation] | None = None) -> list[Token]:
    """Return the normalized `tokens`, and append what they carry besides mathematics to `annotations`."""
    output = _Normalizer(_hide_unclosed_braces(tokens), [] if annotations is None else annotations).consume_tokens()
    output = brackets.remove_redundant_braces(
        [token for token in output if token.text not in presentation.ALIGNMENT_MARKERS], is_unknown_macro
    )
    output = [token.with_text("{") if token.text == presentation.UNCLOSED_BRACE else token for token in output]
    brackets.demote_unmatched_bars(output)
    brackets.mark_angle_brackets(output)
    return output


def _hide_unclosed_braces(tokens: Sequence[Token]) -> list[Token]:
    """Rename each brace that is never closed, so that no command takes the rest of the display as its argument."""
    open_indices: list[int] = []
    for index, token in enumerate(tokens):
        if token.text == "{":
            open_indices.append(index)
            if len(open_indices) > MAX_NESTING:
                raise ParseError(ErrorCode.SIZE_LIMIT, f"braces are nested more than {MAX_NESTING} deep", token.span)
        elif token.text == "}":
            del open_indices[-1:]
    result = list(tokens)
    for index in open_indices:
        result[index] = result[index].with_text(presentation.UNCLOSED_BRACE)
    return result


def _takes_limits(text: str) -> bool:
    return text in PREFIX_OPERATORS or text in ("E", "\\mathbb{E}", "\\mathbb{P}", "\\Sigma") or bool(get_word(text))


class _Normalizer:
    def __init__(self, tokens: Sequence[Token], annotations: list[Annotation]) -> None:
        self.pending = list(reversed(tokens))
        self.output: list[Token] = []
        self.annotations = annotations
        self.left_delimiters: list[tuple[str, int]] = []  # each open \left, with its index in `output`
        self.bracket_starts: list[int] = []  # the index in `output` of each open bracket
        self.gap_indices: set[int] = set()  # the indices in `output` that follow a wide space

    def consume_tokens(self) -> list[Token]:
        while self.pending:
            token = self.pending.pop()
            if token.text in presentation.WIDE_SPACES:
                self.gap_indices.add(len(self.output))
            if token.text in presentation.IGNORED:
                continue
            if token.text in ALIASES:
                token = token.with_text(ALIASES[token.text])
            if handler := _HANDLERS.get(token.text):
                handler(self, token)
            elif token.text.startswith(("\\begin{", "\\end{")):
                self.read_environment(token)
            elif len(token.text) == 1:
                self.read_character(token)
            else:
                self.emit_token(token)
        return self.output

    def normalize_argument(self, tokens: Sequence[Token]) -> list[Token]:
        return _Normalizer(tokens, self.annotations).consume_tokens()

    @property
    def previous_text(self) -> str:
        return self.output[-1].text if self.output else ""

    def emit_token(self, token: Token) -> None:
        text, previous = token.text, self.previous_text
        if text in ("(", "[", "\\{"):
            self.bracket_starts.append(len(self.output))
        elif text in (")", "]", "\\}") and self.bracket_starts:
            start = self.bracket_starts.pop()
            if text == "]" and self.gap_indices:
                brackets.separate_row_vector(self.output, start, self.gap_indices)
        if word := presentation.JOINED_WORDS.get((previous, text)):
            token = self.output.pop().extend_to(token).with_text(f"\\mathrm{{{word}}}")
        elif text == "\\perp" and previous in ("\\perp", "\\nperp") or text == "=" and previous == ":":
            token = self.output.pop().extend_to(token).with_text(":=" if text == "=" else previous)
        self.output.append(token)

    def push_tokens(self, tokens: Sequence[Token]) -> None:
        self.pending += reversed(tokens)

    def push_group(self, tokens: Sequence[Token], source: Token) -> None:
        """Read `tokens` next, in braces that have the span of `source`."""
        self.push_tokens([source.with_text("{"), *tokens, source.with_text("}")])

    def pop_command_argument(self, command: Token) -> tuple[list[Token], Token]:
        """Return the next argument, and `command` with its span extended over it."""
        argument, last_token = pop_spanned_argument(self.pending)
        return argument, command.extend_to(last_token)

    def pop_option(self) -> list[Token]:
        return pop_argument(self.pending, "[", "]") if is_next(self.pending, "[") else []

    def add_annotation(
        self, kind: AnnotationKind, tokens: Sequence[Token], command: Token, target: Sequence[Token] = ()
    ) -> None:
        self.annotations.append(Annotation(kind, tuple(tokens), command.span, get_span(target)))

    def read_character(self, token: Token) -> None:
        text = token.text
        if not text.isascii():
            if (translation := translate_character(token, self.pending, self.output)) is not None:
                return self.push_tokens(translation)
        elif self.previous_text in SCRIPT_MARKERS or self.previous_text == "\\sqrt":
            pass  # the argument is this one character
        elif text.isdigit():
            self.pending.append(token)
            token = literals.pop_number(self.pending, bool(self.bracket_starts))
        elif (
            text == "i"
            and self.previous_text == "&"
            and literals.pop_match(presentation.BARE_IF_REST, self.pending, [])
        ):
            token = token.with_text("\\text{if}")
        elif text.isalpha():
            token = literals.pop_word(token, self.pending)
        elif text in literals.COMPOUND_SIGN_STARTS:
            token = literals.pop_compound_sign(token, self.pending)
        return self.emit_token(token)

    def read_period(self, token: Token) -> None:
        """A period is an ellipsis, a decimal point, a product sign between adjacent operands, or punctuation."""
        removed = [token]
        following = self.pending[-1].text if self.pending else ""
        follows_operand = is_operand_end(self.previous_text)
        is_attached = follows_operand and self.output[-1].end == token.start
        if follows_operand and not is_attached and following == " " and len(self.pending) > 1:  # as in a . b
            is_attached, following = True, self.pending[-2].text
        if literals.pop_match(presentation.DOTS, self.pending, removed):
            token = token.extend_to(removed[-1]).with_text("\\ldots")
        elif is_number(following) and not is_attached:
            self.pending.append(token)
            token = literals.pop_number(self.pending, True)
        elif is_attached and is_number(self.previous_text) and following in ("\\overline", "\\bar", "\\dot"):
            token = token.with_text("\\ldots")  # a repeating decimal: two ellipses match no pattern
            self.emit_token(token)
        elif is_attached and (is_letter(following) or is_number(following) or following in ("(", "\\frac", "\\left")):
            token = token.with_text("\\cdot")
        self.emit_token(token)

    def read_radical_sign(self, token: Token) -> None:
        """Unlike `\\sqrt`, the sign √ applies to a whole number."""
        self.emit_token(token.with_text("\\sqrt"))
        if self.pending and is_number(self.pending[-1].text):
            number = literals.pop_number(self.pending, True)
            self.output += [number.with_text("{"), number, number.with_text("}")]

    def read_binary_command(self, token: Token) -> None:
        self.emit_token(token)
        literals.pop_match(presentation.POSITION, self.pending, [])
        groups = []
        for _ in range(2):
            if is_next(self.pending, presentation.UNCLOSED_BRACE):
                break
            opening = self.pending[-1] if is_next(self.pending, "{") else None
            argument, last_token = pop_spanned_argument(self.pending)
            if last_token is not None:
                groups += [(opening or last_token).with_text("{"), *argument, last_token.with_text("}")]
        self.push_tokens(groups)

    def read_generalized_fraction(self, token: Token) -> None:
        """`\\genfrac` without a rule is a binomial coefficient if it has parentheses, and else has no known meaning."""
        opening, _, thickness, _ = (format_tokens(pop_argument(self.pending)) for _ in range(4))
        if re.fullmatch(r"0(\.0*)?[a-z]*", thickness):
            return self.push_tokens([token.with_text("\\binom")]) if opening == "(" else self.emit_token(token)
        return self.push_tokens([token.with_text("\\frac")]) if opening in ("", "(", "[") else self.emit_token(token)

    def read_operator_name(self, token: Token) -> None:
        self.emit_token(token.with_text(f"\\mathrm{{{token.text[1:]}}}"))

    def read_package_command(self, token: Token) -> None:
        self.push_tokens(expand_package_command(token, self.pending))

    def drop_arguments(self, token: Token) -> None:
        skip_token(self.pending, "*")
        self.pop_option()
        for _ in range(presentation.DROPPED_ARGUMENT_COUNTS[token.text]):
            pop_argument(self.pending)

    def drop_dimension(self, _: Token) -> None:
        literals.pop_match(presentation.DIMENSION, self.pending, [])

    def read_row_break(self, token: Token) -> None:
        self.emit_token(token)
        if self.pending and self.pending[-1].text == "*":
            self.pending.pop()
        literals.pop_match(presentation.ROW_SPACING, self.pending, [])

    def read_box(self, token: Token) -> None:
        value = pop_argument(self.pending) if token.text == "\\cancelto" else []
        if token.text == "\\smash":
            self.pop_option()
        content, token = self.pop_command_argument(token)
        if "cancel" in token.text:
            self.add_annotation(AnnotationKind.CANCEL, value, token, content)
        if token.text == "\\substack":
            content = [part.with_text(",") if part.text == ROW_BREAK else part for part in content]
        if self.previous_text in SCRIPT_MARKERS:
            self.push_group(content, token)
        else:
            self.push_tokens(content)

    def read_annotation(self, token: Token) -> None:
        kind = presentation.ANNOTATION_KINDS[token.text]
        skip_token(self.pending, "*")
        content, token = self.pop_command_argument(token)
        if kind == AnnotationKind.REMARK:
            content = [token.with_text(f"\\text{{{format_tokens(content)}}}")]
        self.add_annotation(kind, content, token)
        if kind == AnnotationKind.REFERENCE:
            self.emit_token(token.with_text(f"\\text{{eq. {format_tokens(content)}}}"))

    def read_brace(self, token: Token) -> None:
        self.pop_option()
        content, token = self.pop_command_argument(token)
        if skip_token(self.pending, "_") or skip_token(self.pending, "^"):
            remark, token = self.pop_script(token)
            self.add_annotation(AnnotationKind.BRACE, remark, token, content)
        self.push_group(content, token)

    def pop_script(self, command: Token) -> tuple[list[Token], Token]:
        """Like `pop_command_argument`, but a script without braces may be a command with an argument."""
        script, command = self.pop_command_argument(command)
        if len(script) == 1 and script[0].text in TYPEFACE_COMMANDS | presentation.BOXES:
            argument, command = self.pop_command_argument(command)
            script += [command.with_text("{"), *argument, command.with_text("}")]
        return script, command

    def read_stack(self, token: Token) -> None:
        """By an operator, or over a letter, stands a script. By anything else stands an annotation."""
        remark, token = self.pop_command_argument(token)
        base, token = self.pop_command_argument(token)
        normalized_base = self.normalize_argument(base)
        signs = [part for part in normalized_base if part.text not in ("{", "}")]
        if len(signs) == 1 and (signs[0].text in RELATIONS or signs[0].text in LOGICAL_CONNECTIVES):
            return self.emit_marked_relation(signs[0].extend_to(token), remark)
        is_operator = bool(signs) and all(_takes_limits(part.text) for part in signs)
        if is_operator or len(signs) == 1 and token.text != "\\underset":
            self.output += signs
            self.emit_token(token.with_text("_" if token.text == "\\underset" else "^"))
            return self.push_group(remark, token)
        self.output += [token.with_text("{"), *normalized_base, token.with_text("}")]
        return self.add_annotation(AnnotationKind.BRACE, remark, token, base)

    def read_extensible_arrow(self, token: Token) -> None:
        below = self.pop_option()
        above, token = self.pop_command_argument(token)
        self.emit_marked_relation(token.with_text(presentation.EXTENSIBLE_ARROWS[token.text]), [*above, *below])

    def emit_marked_relation(self, sign: Token, remark: Sequence[Token]) -> None:
        self.add_annotation(AnnotationKind.RELATION, remark, sign, [sign])
        if sign.text == "=":
            plain = presentation.STYLING.sub(" ", format_tokens(remark)).strip()
            sign = sign.with_text(
                next((text for pattern, text in presentation.MARKED_EQUALITIES if pattern.fullmatch(plain)), "=")
            )
        self.emit_token(sign)

    def read_negation(self, token: Token) -> None:
        while self.pending and self.pending[-1].text in presentation.IGNORED:
            self.pending.pop()
        following = self.pending[-1].text if self.pending else ""
        if negation := presentation.NEGATIONS.get(ALIASES.get(following, following)):
            token = token.extend_to(self.pending.pop()).with_text(negation)
        self.emit_token(token)

    def read_typeface_switch(self, token: Token) -> None:
        """`\\rm` and the like apply up to the end of their group or cell."""
        content, depth = [], 0
        while self.pending and (depth or self.pending[-1].text not in ("}", "&", ROW_BREAK, *TYPEFACE_SWITCHES)):
            content.append(self.pending.pop())
            depth += (content[-1].text == "{") - (content[-1].text == "}")
        command = token.extend_to(content[-1] if content else None).with_text(TYPEFACE_SWITCHES[token.text])
        for styled_token in apply_typeface(command, content, self.normalize_argument):
            self.emit_token(styled_token)

    def read_typeface(self, token: Token) -> None:
        skip_token(self.pending, "*")
        content, token = self.pop_script(token) if not is_next(self.pending, "{") else self.pop_command_argument(token)
        for styled_token in apply_typeface(token, content, self.normalize_argument):
            self.emit_token(styled_token)
        removed: list[Token] = []
        if self.previous_text in presentation.NUMBER_SETS and (
            match := literals.pop_match(presentation.HALF_LINE, self.pending, removed)
        ):
            # The positive numbers get the script _+, and the non-negative ones _0_+.
            source = removed[0].extend_to(removed[-1])
            self.output += [source.with_text(text) for text in ("_+" if match["positive"] else "_0_+")]

    def pop_delimiter(self, command: Token) -> Token:
        delimiter, command = self.pop_command_argument(command)
        text = "".join(token.text for token in delimiter).strip()
        text = ALIASES.get(text, text)
        return command.with_text(presentation.ANGLE_BRACKETS.get(text, text) or ".")

    def read_sized_delimiter(self, token: Token) -> None:
        delimiter = self.pop_delimiter(token)
        bars = {"l": presentation.OPENING_BARS, "r": presentation.CLOSING_BARS}.get(token.text[-1], {})
        if delimiter.text != ".":
            self.emit_token(delimiter.with_text(bars.get(delimiter.text, delimiter.text)))

    def read_left_delimiter(self, token: Token) -> None:
        delimiter = self.pop_delimiter(token)
        self.left_delimiters.append((delimiter.text, len(self.output)))
        if delimiter.text != ".":
            self.emit_token(delimiter.with_text(presentation.OPENING_BARS.get(delimiter.text, delimiter.text)))

    def read_right_delimiter(self, token: Token) -> None:
        delimiter = self.pop_delimiter(token)
        opening, start = self.left_delimiters.pop() if self.left_delimiters else ("", 0)
        while self.previous_text in (",", ".") and delimiter.text == "." and len(self.output) > start + 1:
            self.output.pop()
        is_table = self.previous_text.startswith("\\end{") and len(self.output) > start + 2
        if is_table and (opening, delimiter.text) == ("\\{", ".") and self.output[start + 1].text.startswith("\\begin"):
            self.output[-1] = self.output[-1].extend_to(delimiter).with_text("\\end{cases}")
            self.output[start] = self.output[start].with_text("\\begin{cases}")
            self.output[start + 1] = self.output[start + 1].with_text(presentation.ALIGNMENT_MARKERS[0])
            del self.bracket_starts[-1:]
        elif is_table and (opening, delimiter.text) == (".", "\\}"):
            pass  # a brace that gathers the rows of a system
        elif delimiter.text != ".":
            self.emit_token(delimiter.with_text(presentation.CLOSING_BARS.get(delimiter.text, delimiter.text)))

    def read_environment(self, token: Token) -> None:
        command, name = token.text[:-1].rstrip("*").split("{")
        name = presentation.ENVIRONMENT_ALIASES.get(name, name)
        if command == "\\begin":
            literals.pop_match(presentation.POSITION, self.pending, [])
            if name in presentation.ENVIRONMENTS_WITH_COLUMNS:
                pop_argument(self.pending)
        elif self.previous_text == ROW_BREAK:
            self.output.pop()
        self.emit_token(token.with_text(f"{command}{{{name if name in MATRIX_ENVIRONMENTS else 'aligned'}}}"))


_HANDLERS: dict[str, Callable[[_Normalizer, Token], None]] = {
    text: handler
    for texts, handler in (
        (PACKAGE_COMMANDS, _Normalizer.read_package_command),
        (presentation.DROPPED_ARGUMENT_COUNTS, _Normalizer.drop_arguments),
        (make_commands("kern mkern hskip mskip vskip"), _Normalizer.drop_dimension),
        (presentation.BOXES, _Normalizer.read_box),
        (presentation.ANNOTATION_KINDS, _Normalizer.read_annotation),
        (make_commands("underbrace overbrace underbracket overbracket"), _Normalizer.read_brace),
        (make_commands("overset underset stackrel"), _Normalizer.read_stack),
        (presentation.EXTENSIBLE_ARROWS, _Normalizer.read_extensible_arrow),
        (TYPEFACE_SWITCHES, _Normalizer.read_typeface_switch),
        (TYPEFACE_COMMANDS, _Normalizer.read_typeface),
        (presentation.OPERATOR_NAMES, _Normalizer.read_operator_name),
        (BINARY_COMMANDS, _Normalizer.read_binary_command),
        (presentation.SIZED_DELIMITERS, _Normalizer.read_sized_delimiter),
        (("\\left", "\\mleft"), _Normalizer.read_left_delimiter),
        (("\\right", "\\mright"), _Normalizer.read_right_delimiter),
        (("\\not", "\\centernot"), _Normalizer.read_negation),
        (("\\genfrac",), _Normalizer.read_generalized_fraction),
        (("\\surd",), _Normalizer.read_radical_sign),
        ((ROW_BREAK,), _Normalizer.read_row_break),
        ((".",), _Normalizer.read_period),
    )
    for text in texts
}
