"""The steps of documents as one HTML file."""

import re
from collections import Counter
from collections.abc import Sequence

from checker.audit.gate import Outcome
from checker.ir.results import Formula
from checker.notes.gate import NotesGate
from checker.notes.records import CONFIRMED, DisplayRecord, NotesRecord, StepRecord, iter_steps
from checker.report.notes.findings import (
    describe_omissions,
    get_notes_conclusion,
    get_step_label,
    list_failures,
    summarize_notes,
)
from checker.report.templating import OUTCOMES, VerdictStyle, get_environment

# From the most severe label to the least. A display takes the style of its most severe step.
_STYLES = {
    "refuted": OUTCOMES[Outcome.REFUTED],
    "warning": VerdictStyle("slip", "!", "warning", "It fails as written, and is probably wrong."),
    "undecided": OUTCOMES[Outcome.UNDECIDED],
    "unread": VerdictStyle("blank", "–", "unread", "Its mathematics could not be read."),
    "premise": VerdictStyle("plain", "○", "premise", "A definition or a given, which is not checked."),
    **{verdict: OUTCOMES[Outcome(verdict)] for verdict in reversed(CONFIRMED)},
}
_UNTYPESET = re.compile(
    r"\\(?:label|tag\*?|intertext|shortintertext)\{[^{}]*\}|\\(?:nonumber|notag|qedhere|displaybreak)\b"
    r"|\\(?:begin|end)\{(?:split|aligned|(?:fl)?align|equation|gather|multline|eqnarray|displaymath)\*?\}"
)
_MIDDLE_COLUMN = re.compile(r"&(\s*(?:[:=<>+-]+|\\[a-zA-Z]+|)\s*)&")  # as in eqnarray
_SIZED_DELIMITER = re.compile(r"\\(?:left|right)(?![a-zA-Z])\s*\.?")


def _clean_latex(latex: str) -> str:
    """Return `latex` without numbering and outer environments, and with each reference as a mark."""
    return re.sub(r"\\(?:eq)?ref\{[^{}]*\}", r"(\\ast)", _UNTYPESET.sub("", latex)).strip().removesuffix("\\\\")


def _format_display(display: DisplayRecord) -> Formula:
    rows = _clean_latex(display.latex)
    rows = rows if r"\begin" in rows else _MIDDLE_COLUMN.sub(r"&\1", rows)
    return Formula(rf"{{\displaystyle\begin{{aligned}}{rows}\end{{aligned}}}}", display.latex)


def _format_step(step: StepRecord, replacement: str | None = None) -> Formula:
    """Return `step` on one line, with its wrong part, or `replacement` in place of that, in a box."""
    latex = step.written
    if step.error_source.strip() and latex.count(step.error_source) == 1:
        part = step.error_source if replacement is None else replacement
        latex = latex.replace(step.error_source, rf"\boxed{{{part or r'\phantom{x}'}}}")
    elif replacement is not None and step.repaired:
        return step.repaired
    latex = _clean_latex(latex)
    if r"\begin" not in latex:
        latex = re.sub(r"\\\\(?:\[[^\]]*\])?|(?<!\\)&", " ", latex)
    return Formula(_SIZED_DELIMITER.sub("", latex) if r"\boxed" in latex else latex, step.written)


def render_notes_html(records: Sequence[NotesRecord], gate: NotesGate) -> str:
    return (
        get_environment()
        .get_template("notes.html.j2")
        .render(
            records=records,
            styles=_STYLES,
            counts=Counter(get_step_label(step) for _, step in iter_steps(records)),
            size=summarize_notes(records, gate)[0][1],
            conclusion=get_notes_conclusion(records, gate),
            failures=list_failures(records),
            omissions=list(describe_omissions(records, verbose=True)),
            get_label=get_step_label,
            format_display=_format_display,
            format_step=_format_step,
        )
    )
