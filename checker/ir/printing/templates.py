"""Templates with #1, #{12} and #(1) for their arguments, and the plain text of one that is written in LaTeX."""

import re
from functools import lru_cache

_PLACEHOLDER = re.compile(r"(?<!\\)#(?:(\d)|\{(\d+)\}|\((\d+)\))")
_GROUP = re.compile(r"(?:(\\[A-Za-z]+|[_^])\s*)?(?<![\\#])\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\s*⟨([^⟨⟩]*)⟩\s*⟨([^⟨⟩]*)⟩")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_SIMPLE = re.compile(r"\\?[^\W_]+|\([^()]*\)|[*+-]|-1")
_SUPERSCRIPT_LAST = re.compile(r"(\^\s*(\\[A-Za-z]+|#?.)|'|!)\s*(_\s*(\\[A-Za-z]+|#?.))?\s*$")
_ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde"}
_FONTS = ("math", "text", "bold", "bm", "operatorname")
_COMMANDS = {
    **dict.fromkeys(("left", "right", "middle", "big", "Big", "bigl", "bigr", "!", "limits", "displaystyle"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("mid", "vert", "lvert", "rvert"), "|"),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert", "parallel"), "||"),
    **dict.fromkeys(("ldots", "dots", "cdots"), "..."),
    **{"top": "T", "langle": "<", "rangle": ">", "sim": "~", "cdot": "*", "times": "x", "prime": "'", "infty": "oo"},
    **{"leq": "<=", "le": "<=", "geq": ">=", "ge": ">=", "neq": "!=", "to": "->", "nabla": "grad", "partial": "d"},
    **{"perp": "_|_", "ast": "*", "star": "*", "lt": "<", "gt": ">"},
}


@lru_cache(maxsize=4096)
def parse_template(template: str) -> tuple[str | tuple[int, bool], ...]:
    """Return the literal parts of `template`, and between them each argument's index and whether it needs brackets."""
    parts: list[str | tuple[int, bool]] = []
    end = 0
    for match in _PLACEHOLDER.finditer(template):
        parts += [template[end : match.start()], (int(match[1] or match[2] or match[3]) - 1, match[3] is not None)]
        end = match.end()
    return (*parts, template[end:])


@lru_cache(maxsize=4096)
def ends_in_superscript(template: str) -> bool:
    """Whether `template` ends in a superscript, so that a power of it needs brackets."""
    count = 1
    while count:
        template, count = re.subn(r"\{[^{}]*\}", "x", template)
    return _SUPERSCRIPT_LAST.search(template) is not None


@lru_cache(maxsize=4096)
def convert_to_text(template: str) -> str:
    r"""`\mathcal{N}\left(#1 \mid \hat{\mu}\right)` is `N(#1 | mu_hat)`."""
    # Placeholders protect the braces that do not delimit LaTeX groups.
    template = re.sub(r"#\{(\d+)\}", r"#⦃\1⦄", template).replace(r"\{", "⦃").replace(r"\}", "⦄")
    template = re.sub(rf"\\({'|'.join(_ACCENTS)})\s*(\\[A-Za-z]+|(?<=\s)\w)(?![A-Za-z{{])", r"\\\1{\2}", template)
    count = 1
    while count:
        template, count = _GROUP.subn(_convert_group, template)
        template = _FRACTION.sub(r"((\1)/(\2))", template)
    template = re.sub("[⟨⟩]", "", _COMMAND.sub(_convert_command, template))
    template = re.sub(r"(?<=[(\[<]) +| +(?=[)\],_^])", "", " ".join(template.split()))
    return template.replace("^'", "'").replace("⦃", "{").replace("⦄", "}")


def _convert_group(match: re.Match[str]) -> str:
    head, content = match[1] or "", match[2].strip()
    if head in ("_", "^"):
        content = re.sub("[⟨⟩]", "", content)
        if re.fullmatch(r"#\d", content):
            return f"{head}#({content[1]})"
        return head + (content if _SIMPLE.fullmatch(content) else f"({content})")
    if head[1:] in _ACCENTS:
        return f"{content}_{_ACCENTS[head[1:]]}"
    if head[1:].startswith(_FONTS):
        return f"⟨{match[2]}⟩" if match.string[: match.start()][-1:].isalpha() else match[2]
    return f"sqrt({content})" if head == r"\sqrt" else f"{match[0].partition('{')[0]}⟨{content}⟩"


def _convert_command(match: re.Match[str]) -> str:
    text = _COMMANDS.get(match[1], match[1])
    before, after = match.string[: match.start()], match.string[match.end() :]
    return " " * before[-1:].isalpha() + text + " " * after.startswith("#") if text.isalpha() else text
