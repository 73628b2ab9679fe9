"""An exercise or a result as a fragment of HTML, for Jupyter. Its styles affect nothing outside it."""

from checker.audit.records import ExerciseRecord, ScriptRecord
from checker.ir.results import NotebookValue
from checker.report.outline import build_outline
from checker.report.templating import get_environment


def render_fragment(value: NotebookValue) -> str:
    template = get_environment().get_template("notebook.html.j2")
    if not isinstance(value, ExerciseRecord):
        return template.render(entry=None, result=value)
    (source,) = build_outline([ScriptRecord("exercise", "", "", (value,))], {})
    return template.render(entry=source.entries[0], result=None)
