"""Reading a symbol's name, such as `sigma_post^2` or `xbar`, as a letter with accents and scripts.

A name is its author's text: nothing in it is passed on as a LaTeX command.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_LETTERS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
_GREEK = {name: f"\\{name} " for name in _LETTERS.split()} | {"lamda": r"\lambda ", "Lamda": r"\Lambda "}
_ACCENTS = ("bar", "hat", "tilde", "dot")
_SIGNS = {
    **{sign: sign for sign in "+-*/=,.()[]|!"},
    **{sign: "\\" + sign for sign in "{}$%&#_"},
    **{"\\": r"\backslash ", "<": r"\lt ", ">": r"\gt ", "^": r"\wedge ", "~": r"\sim ", "'": r"\prime "},
}
_SCRIPT = r"[_^](?:\{[^{}]+\}|\([^()]+\)|[^_^'{}]+)|'"
_NAME = re.compile(rf"\\?([^\W\d_]+)(\d*)((?:{_SCRIPT})*)")
_TOKEN = re.compile(r"[A-Za-z]+|[0-9]+|.", re.DOTALL)


class SymbolName(NamedTuple):
    letter: str
    accents: tuple[str, ...] = ()
    subscripts: tuple[str, ...] = ()
    superscript: str = ""
    is_word: bool = False

    def format_latex(self, bold: bool = False, indices: Sequence[str] = ()) -> str:
        text = self.letter
        if bold:
            upright = text.removeprefix(r"\mathrm{").removesuffix("}")
            text = rf"\mathbf{{{upright}}}" if upright.isascii() and upright.isalpha() else rf"\boldsymbol{{{text}}}"
        for accent in self.accents:
            text = rf"\{accent}{{{text}}}"
        subscripts = ",".join((*self.subscripts, *indices))
        return (
            text
            + (f"_{{{subscripts}}}" if subscripts else "")
            + (f"^{{{self.superscript}}}" if self.superscript else "")
        ).strip()


def format_symbol_latex(name: str, bold: bool = False) -> str:
    return parse_name(name).format_latex(bold)


@lru_cache(maxsize=4096)
def parse_name(name: str) -> SymbolName:
    parts = _NAME.fullmatch(name)
    if parts is None:
        return SymbolName(f"{{{_escape_text(name)}}}", is_word=True)
    stem, digits, scripts = parts.groups()
    stem, accents = _split_accent(stem)
    subscripts, superscript = [digits] if digits else [], ""
    for script in re.findall(_SCRIPT, scripts):
        content = script[1:].removeprefix("{").removesuffix("}")
        if script == "'" or content == "prime":
            superscript += r"\prime "
        elif content == "star":
            superscript += "*"
        elif content in _ACCENTS:
            accents.append(content)
        elif script[0] == "_":
            subscripts.append(_escape_text(content, italic=2).strip())
        else:
            superscript += _escape_text(content, italic=2)
    is_word = len(stem) > 1 and stem not in _GREEK
    return SymbolName(_escape_text(stem).strip(), tuple(accents), tuple(subscripts), superscript.strip(), is_word)


def _split_accent(word: str) -> tuple[str, list[str]]:
    """Return `word` without its accent suffix, and the accents: `xbar` is x with a bar, but `sidebar` has none."""
    for accent in _ACCENTS:
        letter = word.removesuffix(accent)
        if letter != word and (len(letter) == 1 or letter in _GREEK):
            return letter, [accent]
    return word, []


def _escape_text(text: str, italic: int = 1) -> str:
    """Up to `italic` small letters are variables, as in `A_ij`; a longer run is an upright word."""

    def escape_token(match: re.Match[str]) -> str:
        part = match[0]
        if part in _GREEK or part in _SIGNS:
            return _GREEK.get(part) or _SIGNS[part]
        if _split_accent(part)[1]:
            return format_symbol_latex(part)
        if part.isascii() and part.isalnum():
            plain = part.isdigit() or len(part) == 1 or (len(part) <= italic and part.islower())
            return part if plain else rf"\mathrm{{{part}}}"
        if "Α" <= part <= "ω" and part.isalpha():
            return part
        return r"\ " if part.isspace() or not part.isprintable() else rf"\text{{{part.replace('`', 'ˋ')}}}"

    return _TOKEN.sub(escape_token, text)
