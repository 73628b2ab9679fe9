"""The argument of a typeface command, such as `\\mathbf` or `\\text`, as names, words and prose."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from checker.notes.syntax.commands import SCRIPT_MARKERS, is_connective, is_letter, make_commands
from checker.notes.syntax.lexer import Token, format_tokens

type Normalize = Callable[[Sequence[Token]], list[Token]]

_TEXT_COMMANDS = make_commands(
    "text textrm textit textsf textnormal textsc texttt textup textsl textmd textbf emph mbox hbox"
)
_UPRIGHT_COMMANDS = make_commands("mathrm operatorname operatornamewithlimits mathsf mathit mathtt mathup mathnormal")
_STYLES = {
    **dict.fromkeys(make_commands("mathbf boldsymbol bm pmb textbf bold vec mathbfit symbf symbfit"), "\\mathbf"),
    **dict.fromkeys(make_commands("mathbb mathbbm mathds Bbb symbb"), "\\mathbb"),
    **dict.fromkeys(make_commands("mathcal mathscr mathfrak symcal"), "\\mathcal"),
}
TYPEFACE_COMMANDS = _TEXT_COMMANDS | _UPRIGHT_COMMANDS | set(_STYLES)
TYPEFACE_SWITCHES = {
    "\\rm": "\\mathrm",
    "\\bf": "\\mathbf",
    "\\cal": "\\mathcal",
    "\\sf": "\\mathrm",
    "\\tt": "\\mathrm",
}

_SPACING = re.compile(r"\\[,;:! ]|~|\\(?:tiny|small|scriptsize|footnotesize|normalfont|rm|q?quad)\b")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9.-]*")
_DIFFERENTIAL = re.compile("d[stuvwxyz]")
_MATH_DELIMITERS = ("$", "\\(", "\\)")


def apply_typeface(command: Token, content: Sequence[Token], normalize: Normalize) -> list[Token]:
    """Return the normalized tokens of `content` in the typeface `command`, whose span includes `content`."""
    source = _format_words(content).replace("\\_", "-")
    is_word = _WORD.fullmatch(source) is not None
    is_text = command.text in _TEXT_COMMANDS
    if style := _STYLES.get(command.text):
        if is_word and style == "\\mathcal":
            return [command.with_text(f"{style}{{{source}}}")]
        is_long_word = is_word and (len(source) > 2 and not source.isupper() or source in ("KL", "tr", "Tr", "Pr"))
        if not is_long_word and not (is_text and len(source) > 1):
            return _group_tokens(_style_letters(style, normalize(content)), command)
    if re.fullmatch(r"arg ?(max|min)", source):
        return [command.with_text(f"\\mathrm{{arg{source[-3:]}}}")]
    if _DIFFERENTIAL.fullmatch(source) and command.text == "\\mathrm":
        return [command.with_text("\\mathrm{d}"), command.with_text(source[1])]
    if is_word and not is_connective(f"\\text{{{source}}}") and source != "ind." or re.fullmatch(r"\(\w+\)", source):
        return [command.with_text(f"\\mathrm{{{source.rstrip('.')}}}")]
    if not is_text and not re.fullmatch(r"[a-z. ]+|[A-Za-z]{2,}( [A-Za-z]{2,})+", source):
        return _group_tokens(normalize(content), command)
    return _split_text(command, content, normalize)


def _format_words(tokens: Sequence[Token]) -> str:
    return " ".join(_SPACING.sub(" ", format_tokens(tokens)).split())


def _group_tokens(tokens: list[Token], command: Token) -> list[Token]:
    if len(tokens) == 1:
        return [tokens[0].extend_to(command)]
    return [command.with_text("{"), *tokens, command.with_text("}")]


def _style_letters(style: str, tokens: Sequence[Token]) -> list[Token]:
    """Style the letters of `tokens`, but not those of scripts."""
    styled_tokens = []
    script_depth, previous = 0, ""
    for token in tokens:
        in_script = script_depth > 0 or previous in SCRIPT_MARKERS
        script_depth += in_script * ((token.text == "{") - (token.text == "}"))
        is_styled = not in_script and (is_letter(token.text) or token.text == "1")
        styled_tokens.append(token.with_text(f"{style}{{{token.text}}}") if is_styled else token)
        previous = token.text
    return styled_tokens


def _split_text(command: Token, content: Sequence[Token], normalize: Normalize) -> list[Token]:
    """Split the argument of `\\text` into prose and `$...$`. Prose without letters is read as mathematics."""
    tokens: list[Token] = []
    in_math = False
    for is_delimiter, run in groupby(content, lambda token: token.text in _MATH_DELIMITERS):
        part = list(run)
        if is_delimiter:
            in_math ^= len(part) % 2 == 1
        elif not in_math and tokens and set(_format_words(part)) <= set(")].,; ") and _format_words(content)[0] in "([":
            continue  # the bracket that closes a remark
        elif in_math or not any(character.isalpha() or character == '"' for character in _format_words(part)):
            tokens += normalize(part)
        else:
            source = command if len(part) == len(content) else part[0].extend_to(part[-1])
            tokens.append(source.with_text(f"\\text{{{_format_words(part)}}}"))
    return tokens
