"""Macros that need no definition in the document."""

from string import ascii_letters, ascii_uppercase

from checker.notes.documents.macros import Macro, Parameter, ParameterKind, create_parameters


def split_commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


# Documents redefine these to adjust spacing or style, often with low-level TeX. They keep their standard meaning.
PROTECTED_COMMANDS = split_commands(
    "left right middle big Big bigg Bigg frac dfrac tfrac binom sqrt sum prod int label tag ref eqref cite nonumber "
    "notag mathbf mathrm mathcal mathbb boldsymbol text operatorname quad qquad hat bar tilde widehat widetilde "
    "overline underbrace overbrace dots ldots cdots vdots ddots item par \\ , ; : ! { } begin end ensuremath"
)

_OVERLAY = Parameter(ParameterKind.OPTIONAL, "<", ">", is_numbered=False)

STANDARD_MACROS: dict[str, Macro] = {
    **dict.fromkeys(
        split_commands("relax protect xspace delimsize nonscript ignorespaces unskip leavevmode long outer protected"),
        Macro(""),
    ),
    **dict.fromkeys(split_commands("empty @empty makeatletter makeatother"), Macro("")),
    **dict.fromkeys(
        split_commands("AtBeginDocument AtEndPreamble AtEndOfPackage AtEndOfClass @firstofone unexpanded detokenize"),
        Macro("#1", create_parameters(1)),
    ),
    **dict.fromkeys(split_commands("uncover visible alert structure"), Macro("#1", (_OVERLAY, Parameter()))),
    **{f"\\{name}": Macro(f"\\begin{{{name}}}") for name in ("equation", "align", "gather", "eqnarray")},
    **{f"\\end{name}": Macro(f"\\end{{{name}}}") for name in ("equation", "align", "gather", "eqnarray")},
    "\\onslide": Macro("#1", (_OVERLAY, Parameter(ParameterKind.OPTIONAL, "{", "}", ""))),
    "\\pause": Macro(""),
    "\\alt": Macro("#1", (_OVERLAY, *create_parameters(2))),
    "\\mathchoice": Macro("#1", create_parameters(4)),
    "\\texorpdfstring": Macro("#1", create_parameters(2)),
    "\\@firstoftwo": Macro("#1", create_parameters(2)),
    "\\@secondoftwo": Macro("#2", create_parameters(2)),
    "\\@gobble": Macro("", create_parameters(1)),
}

_OPTIONAL_GROUP = Parameter(ParameterKind.OPTIONAL, "{", "}")
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta theta kappa lambda mu nu xi pi rho sigma tau phi psi omega "
    "Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
_COMMANDS_LIKE_BOLD_LETTERS = split_commands("bb be bf bm bs va vb vu vv")
_DEFAULT_MEANINGS = {
    **{f"\\{prefix}{letter}": f"\\mathbf{{{letter}}}" for letter in ascii_letters for prefix in ("b", "bf", "v")},
    **{f"\\{prefix}{name}": f"\\boldsymbol{{\\{name}}}" for name in _GREEK_NAMES.split() for prefix in ("b", "v")},
    **{f"\\m{letter}": f"\\mathbf{{{letter}}}" for letter in ascii_uppercase},
    **{f"\\{prefix}{letter}": f"\\mathcal{{{letter}}}" for letter in ascii_uppercase for prefix in ("c", "cal", "mc")},
    **{f"\\{name}": f"\\mathbb{{{letter}}}" for letter in "RZQCP" for name in (letter, letter * 2, f"bb{letter}")},
    **dict.fromkeys(split_commands("reals Reals real Real"), "\\mathbb{R}"),
    **dict.fromkeys(split_commands("NN bbN"), "\\mathbb{N}"),
    **dict.fromkeys(split_commands("Normal normal Norm"), "\\mathcal{N}"),
    **dict.fromkeys(split_commands("T transpose trans"), "\\top"),
    **{
        f"\\{name}": f"\\operatorname{{{name}}}"
        for name in ("argmax", "argmin", "diag", "sign", "sgn", "softmax", "logit", "sigmoid", "Corr")
    },
    "\\eps": "\\epsilon",
    "\\veps": "\\varepsilon",
    "\\half": "\\frac{1}{2}",
    "\\given": "\\mid",
    "\\d": "\\mathrm{d}",
    "\\ud": "\\mathrm{d}",
    "\\diff": "\\mathrm{d}",
}


def _create_operator(meaning: str, one_argument: str, two_arguments: str) -> tuple[str, Macro]:
    """Return an operator whose operands follow either in brackets or as one or two groups."""
    body = f"{meaning}\\IfValueTF{{#2}}{{{two_arguments}}}{{\\IfValueT{{#1}}{{{one_argument}}}}}"
    return meaning, Macro(body, (_OPTIONAL_GROUP, _OPTIONAL_GROUP))


_BRACKETED, _SUBSCRIPTED = "\\left[#1\\right]", "_{#1}\\left[#2\\right]"

# The usual meaning of common macros, for mathematics in which they are undefined: its description, and the macro.
DEFAULT_MACROS: dict[str, tuple[str, Macro]] = {
    **{
        name: (body, Macro(body)) for name, body in _DEFAULT_MEANINGS.items() if name not in _COMMANDS_LIKE_BOLD_LETTERS
    },
    **dict.fromkeys(split_commands("E EE bbE Ex Expect"), _create_operator("\\mathbb{E}", _BRACKETED, _SUBSCRIPTED)),
    **dict.fromkeys(split_commands("Var var"), _create_operator("\\operatorname{Var}", _BRACKETED, _SUBSCRIPTED)),
    **dict.fromkeys(split_commands("Cov cov"), _create_operator("\\operatorname{Cov}", _BRACKETED, "[#1, #2]")),
    **dict.fromkeys(split_commands("Prob prob"), _create_operator("\\mathbb{P}", "(#1)", "_{#1}(#2)")),
    "\\KL": _create_operator("\\operatorname{KL}", "(#1)", "(#1 \\| #2)"),
    "\\N": (
        "\\mathcal{N} before a bracket, else \\mathbb{N}",
        Macro("\\@ifnextchar({\\mathcal{N}}{\\@ifnextchar\\left{\\mathcal{N}}{\\mathbb{N}}}"),
    ),
}
