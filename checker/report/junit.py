"""JUnit XML, valid under Jenkins's junit-10.xsd: a suite for each group, and a test for each diagnostic."""

from collections import Counter
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from checker.diagnostics import Diagnostic, Status
from checker.report.console import escape_control_characters

# A confirmed erratum is an expected failure, which JUnit writes as skipped.
_TAGS = {
    Status.FAILED: "failure",
    Status.BROKEN: "error",
    Status.EXPECTED: "skipped",
    Status.SKIPPED: "skipped",
    Status.WARNING: "skipped",
}


def _count_statuses(diagnostics: Sequence[Diagnostic]) -> dict[str, str]:
    tags = Counter(_TAGS.get(diagnostic.status) for diagnostic in diagnostics)
    counts = {
        "tests": len(diagnostics),
        "failures": tags["failure"],
        "errors": tags["error"],
        "skipped": tags["skipped"],
    }
    return {name: str(number) for name, number in counts.items()}


def render_junit(diagnostics: Iterable[Diagnostic]) -> str:
    all_diagnostics = list(diagnostics)
    groups: dict[str, list[Diagnostic]] = {}
    for diagnostic in all_diagnostics:
        groups.setdefault(escape_control_characters(diagnostic.group), []).append(diagnostic)
    root = ElementTree.Element("testsuites", {"name": "derivation-checker", **_count_statuses(all_diagnostics)})
    del root.attrib["skipped"]  # the schema allows it on a suite only
    for group, members in groups.items():
        suite = ElementTree.SubElement(root, "testsuite", {"name": group, **_count_statuses(members)})
        if len(files := {diagnostic.location.file for diagnostic in members}) == 1:
            suite.set("file", escape_control_characters(*files))
        seen: Counter[str] = Counter()
        for diagnostic in members:
            seen[diagnostic.name] += 1  # CI servers merge tests of one name
            name = escape_control_characters(diagnostic.name) + (
                f" ({seen[diagnostic.name]})" if seen[diagnostic.name] > 1 else ""
            )
            test = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
            if diagnostic.status in _TAGS:
                element = ElementTree.SubElement(
                    test, _TAGS[diagnostic.status], message=escape_control_characters(diagnostic.message)
                )
                element.text = "\n".join(
                    map(escape_control_characters, [str(diagnostic.location), *diagnostic.detail.splitlines()])
                )
            elif diagnostic.domain:
                conditions = escape_control_characters(" and ".join(diagnostic.domain))
                ElementTree.SubElement(test, "system-out").text = f"only where {conditions}"
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
