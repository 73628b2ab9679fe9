"""The Jinja environment of every HTML view, and the functions that templates may call.

A view extends `frame.html.j2` and imports the macros of `claims.html.j2`. All output is escaped.
"""

import base64
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from checker.audit.gate import ExerciseStatus, Outcome, get_outcome, is_empty_chapter
from checker.report import counterexamples, findings, mathml, outline, plots, values


class VerdictStyle(NamedTuple):
    """A verdict is shown by a sign and a word as well as by a colour."""

    tone: str  # a class in the style sheet
    sign: str
    word: str
    meaning: str


STANDINGS = {
    ExerciseStatus.RIGHT: VerdictStyle("good", "✓", "right", "Every claim that was checked holds."),
    ExerciseStatus.WRONG_RESULT: VerdictStyle(
        "bad", "✗", "wrong result", "A result is wrong as printed. Use the correction."
    ),
    ExerciseStatus.WRONG_STEP: VerdictStyle(
        "slip", "!", "wrong step", "A step is wrong as printed, and the answer stands."
    ),
    ExerciseStatus.REFUTED: VerdictStyle("alarm", "≠", "refuted", "A claim is false, and no erratum says so."),
    ExerciseStatus.UNSETTLED: VerdictStyle(
        "open", "?", "unsettled", "A claim is undecided, or an erratum is not confirmed."
    ),
    ExerciseStatus.UNCHECKED: VerdictStyle(
        "plain", "○", "remarks only", "Nothing here was checked; the remarks say why."
    ),
    ExerciseStatus.BLANK: VerdictStyle("blank", "–", "nothing printed", "There is nothing to check."),
}
OUTCOMES = {
    Outcome.PROVED: VerdictStyle("good", "✓", "proved", "It holds for all values and all sizes, by symbolic rules."),
    Outcome.NUMERIC: VerdictStyle("tried", "≈", "numeric", "It has no proof, but it held at every point tried."),
    Outcome.ERRATUM: VerdictStyle("bad", "✗", "erratum", "It is false as printed, and it holds as corrected."),
    Outcome.REFUTED: VerdictStyle("alarm", "≠", "refuted", "It is false at a point that meets every premise."),
    Outcome.UNDECIDED: VerdictStyle("open", "?", "undecided", "It could be neither shown nor refuted."),
    Outcome.UNCONFIRMED: VerdictStyle("open", "?", "erratum not confirmed", "The printed form was not refuted."),
    Outcome.UNCORRECTED: VerdictStyle("alarm", "≠", "correction fails", "The corrected form is refuted or undecided."),
}


@cache
def load_math_font() -> str:
    """Return the font in base 64. MathML needs a font with a MATH table, and many machines have none."""
    return base64.b64encode(files("checker.report").joinpath("fonts/checker-math.woff2").read_bytes()).decode()


@cache
def get_environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("checker.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(math=mathml.typeset_formula, thousands="{:,}".format)
    jinja.globals.update(
        STANDINGS=STANDINGS,
        OUTCOMES=OUTCOMES,
        CAVEATS_NOTE=outline.CAVEATS_NOTE,
        TRANSCRIPTION_NOTE=outline.TRANSCRIPTION_NOTE,
        location=outline.format_location,
        GROUP_NOTES=outline.GROUP_NOTES,
        outcome=get_outcome,
        is_empty_chapter=is_empty_chapter,
        split_repeated_side=mathml.split_repeated_side,
        common_context=outline.find_common_context,
        qualifiers=findings.list_qualifiers,
        summarize_proof=findings.summarize_proof,
        ISOLATED_NOTE=findings.ISOLATED_NOTE,
        display_name=outline.format_display_name,
        draw=plots.draw_plot,
        canvas=plots,
        name_formula=values.parse_name_formula,
        value_formula=values.parse_value_formula,
        witness=counterexamples.present_counterexample,
        by_value=counterexamples.group_by_value,
        math_font=load_math_font,
    )
    return jinja
