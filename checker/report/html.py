"""The audit as one HTML file that needs no network and no JavaScript."""

from collections.abc import Sequence

from checker.audit import gate
from checker.audit.records import ScriptRecord
from checker.report.findings import summarize_scripts
from checker.report.outline import Sources, build_outline
from checker.report.templating import get_environment


def render_html(scripts: Sequence[ScriptRecord], sources: Sources) -> str:
    template = get_environment().get_template("audit.html.j2")
    return template.render(
        sources=build_outline(scripts, sources),
        totals=gate.count_totals(scripts),
        summary=list(summarize_scripts(scripts)),
        broken=[script for script in scripts if script.failures],
    )
