from xml.etree import ElementTree

from checker.diagnostics import Diagnostic, Location, Status
from checker.report import junit


def test_each_status_is_counted_and_names_are_distinct():
    root = ElementTree.fromstring(
        junit.render_junit(Diagnostic(Location("a.py", 3), "\x00\ud800", status, "g", "1#1") for status in Status)
    )
    assert [root[0].get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "1", "1", "3"]
    assert len({test.get("name") for test in root.iter("testcase")}) == 6


def test_only_attributes_of_the_jenkins_schema_are_used():
    root = ElementTree.fromstring(
        junit.render_junit([Diagnostic(Location("a.py", 3), "refuted", Status.FAILED, "g", "1#1", "x = 1")])
    )
    assert {element.tag: set(element.attrib) for element in root.iter()} == {
        "testsuites": {"name", "tests", "failures", "errors"},
        "testsuite": {"name", "tests", "failures", "errors", "skipped", "file"},
        "testcase": {"classname", "name"},
        "failure": {"message"},
    }
    assert root.findtext(".//failure") == "a.py:3\nx = 1"
