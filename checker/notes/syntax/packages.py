"""The commands of LaTeX packages that are abbreviations: physics, braket, commath, derivative, siunitx and others."""

import re
from functools import cache

from checker.notes.syntax.commands import split_words
from checker.notes.syntax.lexer import Token, is_next, pop_spanned_argument, scan_tokens, skip_token

_MAX_ORDER_TOKENS = 5
_BRACKETS = {"(": ")", "[": "]"}


def _make_derivative_templates(d: str) -> tuple[str, ...]:
    """Return the templates for one and two arguments. #0 is the order."""
    return rf"\frac{{{d}#0}}{{{d} #1#0}}", rf"\frac{{{d}#0 #1}}{{{d} #2#0}}"


# For each command, a template for each argument count. A command takes as many braced arguments as it can.
_TEMPLATES: dict[str, tuple[str, ...]] = {
    f"\\{name}": templates
    for names, templates in {
        "dv derivative od odv dod tod": _make_derivative_templates(r"\mathrm{d}"),
        "fdv functionalderivative": _make_derivative_templates(r"\delta"),
        "pdv partialderivative pderivative pd dpd tpd": (
            *_make_derivative_templates(r"\partial"), r"\frac{\partial^2 #1}{\partial #2 \partial #3}"
        ),
        "dd differential dif": (r"\mathrm{d}#0",), "odif": (r"\mathrm{d}#0 #1",), "laplacian": (r"\nabla^2",),
        "abs absolutevalue envert vqty": (r"\left|#1\right|",), "norm enVert": (r"\left\|#1\right\|",),
        "floor": (r"\lfloor#1\rfloor",), "ceil": (r"\lceil#1\rceil",), "pqty del": ("(#1)",), "bqty sbr": ("[#1]",),
        "Bqty cbr set Set": (r"\{#1\}",), "qty quantity": (r"\{#1\}", r"{#1\mathrm{#2}}"),
        "SI": ("", r"{#1\mathrm{#2}}"), "si unit": (r"\mathrm{#1}",), "num numprint": ("{#1}",),
        "eval evaluated": (r"{#1}|",), "order": (r"\mathcal{O}(#1)",), "pmod pod": (r"\bmod{#1}",),
        "vb vectorbold va vectorarrow": (r"\mathbf{#1}",), "vu vectorunit": (r"\hat{\mathbf{#1}}",),
        "expval ev expectationvalue Braket": (r"\langle#1\rangle",),
        "braket ip innerproduct": (r"\langle#1\rangle", r"\langle#1\mid#2\rangle"),
        "mqty matrixquantity smqty": (r"\begin{matrix}#1\end{matrix}",),
        "pmqty bmqty": (r"\begin{pmatrix}#1\end{pmatrix}",), "vmqty mdet": (r"\begin{vmatrix}#1\end{vmatrix}",),
        "qq qqtext": (r"\quad\text{#1}\quad",), "qc qcomma": (r",\quad",), "because": (r"\text{because}",),
        "textcircled": (r"\mathrm{(#1)}",),
        "idotsint": (r"\int\ldots\int",), "splitfrac splitdfrac": ("", "#1#2"),
        "textsuperscript": (r"^{\text{#1}}",), "textsubscript": (r"_{\text{#1}}",),
        **{f"q{word}": (rf"\qq{{{word}}}",) for word in split_words("if then else otherwise for and or since")},
    }.items()
    for name in names.split()
}  # fmt: skip
PACKAGE_COMMANDS = frozenset(_TEMPLATES)


@cache
def _scan_template(template: str) -> tuple[str, ...]:
    return tuple(token.text for token in scan_tokens(template))


def expand_package_command(command: Token, pending: list[Token]) -> list[Token]:
    """Remove the arguments of `command` from `pending`, and return its expansion."""
    templates = _TEMPLATES[command.text]
    skip_token(pending, "*")
    arguments: dict[str, list[Token]] = {"#0": []}
    if "#0" in templates[0] and is_next(pending, "[") and any(t.text == "]" for t in pending[-_MAX_ORDER_TOKENS:]):
        order, last_token = pop_spanned_argument(pending, "[", "]")
        command = command.extend_to(last_token)
        arguments["#0"] = [command.with_text("^"), command.with_text("{"), *order, command.with_text("}")]
    opening = next((bracket for bracket in _BRACKETS if is_next(pending, bracket)), "")
    if command.text in ("\\qty", "\\quantity") and not is_next(pending, "{"):
        return []  # it only sizes the brackets that follow
    argument_count = 0
    while argument_count < len(templates) and re.search("#[1-3]", templates[-1]):
        if argument_count and templates[argument_count - 1] and not is_next(pending, "{"):
            break
        brackets = (opening, _BRACKETS[opening]) if opening and not argument_count else ("{", "}")
        argument_count += 1
        arguments[f"#{argument_count}"], last_token = pop_spanned_argument(pending, *brackets)
        command = command.extend_to(last_token)
    template = _scan_template(templates[max(argument_count - 1, 0)])
    return [token for text in template for token in arguments.get(text, [command.with_text(text)])]
