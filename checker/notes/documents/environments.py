"""The names by which the formats refer to displays and to theorem-like environments."""

import re

from checker.notes.documents.blocks import EnvironmentKind

DISPLAY_ENVIRONMENT = (
    r"(?:equation|align|x{0,2}alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
# Directives whose content is not prose.
CODE_DIRECTIVES = frozenset(
    ("code", "code-block", "code-cell", "sourcecode", "literalinclude", "toctree", "mermaid", "graphviz", "tikz")
    + ("bibliography", "doctest", "testcode", "testoutput", "ipython", "jupyter-execute", "plot", "autosummary")
)
_KINDS = {
    name: kind
    for kind, names in {
        EnvironmentKind.THEOREM: "theorem lemma proposition corollary claim thm theo prop prp lem cor coro "
        "satz théorème teorema lemme lema korollar corollaire",
        EnvironmentKind.DEFINITION: "definition defn def defi dfn définition definición",
        EnvironmentKind.EXAMPLE: "example exm exmp examp eg beispiel exemple ejemplo",
        EnvironmentKind.EXERCISE: "exercise ex exr exer problem question homework aufgabe exercice ejercicio",
        EnvironmentKind.PROOF: "proof pf prf ieeeproof proofof proofsketch beweis preuve démonstration demostración",
        EnvironmentKind.SOLUTION: "solution sol soln answer loesung lösung solución",
    }.items()
    for name in names.split()
}


def get_environment_kind(name: str) -> EnvironmentKind | None:
    """Return the kind for a name or title, such as `lemma*`, `prf:theorem`, `mytheorem` or `Example 2`."""
    word = re.match(r"[^\W\d_]*", name.strip().lower().removeprefix("prf:"))
    return _KINDS.get(word[0]) or _KINDS.get(word[0].removeprefix("my")) if word else None
