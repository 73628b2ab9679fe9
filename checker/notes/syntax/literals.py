"""Runs of characters that are one token: numbers, words without a backslash, and signs such as `:=`."""

import re
from decimal import Decimal

from checker.notes.syntax.commands import CONNECTIVE_WORDS
from checker.notes.syntax.lexer import Token

_DIGITS = frozenset("0123456789")
_MAX_WORD_LENGTH = 40
_LOOKAHEAD_TOKENS = 10

_DIGIT_GROUP = re.compile(r" ?(?:\\[,;: ]|~| |\{,\}|,\\!|\\thinspace) ?([0-9]{3})(?![0-9])")
_COMMA_GROUP = re.compile(r",([0-9]{3})(?![0-9])")
_ZERO_COMMA_GROUP = re.compile(r",(0[0-9]{2})(?![0-9])")
_DECIMAL_POINT = re.compile(r"(?:\.|\{[,.]\})(?=[0-9])")
_DECIMAL_GROUP = re.compile(r"\\,([0-9]{1,3})(?![0-9])")
_EXPONENT = re.compile(r"[eE]([-+]?[0-9]{1,2})(?![0-9.])")
_UNSIGNED_EXPONENT = re.compile(r"e([0-9]{1,2})(?![0-9.])")
_BARE_WORD = re.compile(
    "log|ln|exp|sin|cos|tan|det|max|min|sup|lim|arg|erf|sgn|[Tt]r|[Vv]ar|[Cc]ov|Pr|KL|Dir|Bin|Ber|Cat|Poi|Ga|"
    "G[DN]P|MRS|MP[CKL]|NPV|CPI|TFP|[LC]?ATE|AUC|[TF]PR?|[TF]N|VIF|S[ED]|do|"
    "ReLU|[RTE]SS|SS[ERT]|NLL|R?MSE|ELBO|MLE|MAP|OLS|[AB]IC|(?=.*[aeou])[A-Za-z][a-z]{3,}"
)
_ABBREVIATIONS = {word[0]: re.compile(re.escape(word[1:])) for word in ("s.t.", "i.e.", "e.g.", "a.s.", "w.r.t.")}
_COMPOUND_SIGNS = {
    ":=": ":=", "=:": ":=", "<=>": "\\Leftrightarrow", "<=": "\\leq", ">=": "\\geq", "==": "=", "=>": "\\Rightarrow",
    "->": "\\to", "<<": "\\ll", ">>": "\\gg", "+=": "\\gets", "-=": "\\gets",
}  # fmt: skip
COMPOUND_SIGN_STARTS = frozenset(sign[0] for sign in _COMPOUND_SIGNS)


def pop_match(pattern: re.Pattern[str], pending: list[Token], removed: list[Token]) -> re.Match[str] | None:
    """If the next tokens of `pending` match `pattern`, move them to `removed`."""
    match = pattern.match("".join([token.text for token in pending[: -_LOOKAHEAD_TOKENS - 1 : -1]]))
    length = match.end() if match else 0
    while length > 0:
        removed.append(pending.pop())
        length -= len(removed[-1].text)
    return match


def _pop_digits(pending: list[Token], removed: list[Token]) -> str:
    start = len(removed)
    while pending and pending[-1].text in _DIGITS:
        removed.append(pending.pop())
    return "".join([token.text for token in removed[start:]])


def pop_number(pending: list[Token], in_brackets: bool) -> Token:
    """Remove a number, such as `.5`, `10\\,000` or `1e-3`, and return it in plain decimal notation.

    If `in_brackets`, a comma separates arguments unless a zero follows it.
    """
    removed: list[Token] = []
    digits = _pop_digits(pending, removed) or "0"
    if len(digits) <= 3 and digits[0] != "0":
        comma_group = _ZERO_COMMA_GROUP if in_brackets else _COMMA_GROUP
        while match := pop_match(_DIGIT_GROUP, pending, removed) or pop_match(comma_group, pending, removed):
            digits += match[1]
    if pop_match(_DECIMAL_POINT, pending, removed):
        decimals = _pop_digits(pending, removed)
        while len(decimals) % 3 == 0 and (match := pop_match(_DECIMAL_GROUP, pending, removed)):
            decimals += match[1]
        digits += "." + decimals
    # In 2e-1, e is more likely Euler's number.
    if match := pop_match(_EXPONENT if digits == "1" or "." in digits else _UNSIGNED_EXPONENT, pending, removed):
        digits = f"{Decimal(f'{digits}e{match[1]}'):f}"
    return removed[0].extend_to(removed[-1]).with_text(digits)


def pop_word(letter: Token, pending: list[Token]) -> Token:
    """Return the word that starts with `letter`, removing its rest from `pending`, or else `letter`."""
    removed = [letter]
    if pending and pending[-1].text == "." and letter.text in _ABBREVIATIONS:
        match = pop_match(_ABBREVIATIONS[letter.text], pending, removed)
        return letter.extend_to(removed[-1]).with_text(f"\\text{{{letter.text}{match[0]}}}") if match else letter
    word = letter.text
    while len(word) <= min(len(pending), _MAX_WORD_LENGTH) and (text := pending[-len(word)].text).isalpha():
        if not text.isascii():
            break
        word += text
    is_called = len(word) <= len(pending) and pending[-len(word)].text in ("(", "\\left")
    if len(word) == 1 or not _BARE_WORD.fullmatch(word) or word in ("SE", "SD", "do") and not is_called:
        return letter
    letter = letter.extend_to(pending[1 - len(word)])
    del pending[1 - len(word) :]
    return letter.with_text(f"\\text{{{word}}}" if word in CONNECTIVE_WORDS else f"\\mathrm{{{word}}}")


def pop_compound_sign(first: Token, pending: list[Token]) -> Token:
    """Return the sign that starts with `first`, removing its rest from `pending`, or else `first`."""
    for count in (2, 1):
        text = first.text + "".join([token.text for token in pending[: -count - 1 : -1]])
        if len(pending) >= count and text in _COMPOUND_SIGNS:
            first = first.extend_to(pending[-count])
            del pending[-count:]
            return first.with_text(_COMPOUND_SIGNS[text])
    return first
