import re
from pathlib import Path

import pytest

from checker.audit.coverage import number_displays
from checker.notes.documents import read_document

PAGE = """\
# 4 Gaussians

## 4.9 Fusion

<!-- 4.9#1 -->
$$a = b$$

Inline $c$ is no display.
<!-- 4.9#2 -->
$$c
- d = 0$$

### Part b

```
$$not mathematics$$
```

<!-- 4.9#3 -->
$$e = f$$

## Exercise 4.10: more

<!-- 4.10#1 -->
$$g = h$$
"""


def get_display_keys(text, labels=()):
    blocks = read_document(Path("page.md"), buffers={Path("page.md"): text}).blocks
    return [(display.exercise, display.number) for display in number_displays(blocks, labels)]


def test_numbering_under_headings_matches_labels():
    expected = [("4.9", "1"), ("4.9", "2"), ("4.9", "3"), ("4.10", "1")]
    assert get_display_keys(PAGE) == get_display_keys(re.sub(r"<!--.*-->\n", "", PAGE)) == expected


def test_unnumbered_headings_and_unlabelled_displays():
    assert get_display_keys("$$a$$\n\n# kalman: the gain\n\n$$b$$", {"kalman"}) == [(None, "1"), ("kalman", "1")]
    assert get_display_keys("# 1.1\n\n$$new$$\n\n<!-- 1.1#1 -->\n$$old$$") == [("1.1", None), ("1.1", "1")]


@pytest.mark.slow
def test_displays_with_neither_claim_nor_remark_are_listed(project):
    project.write("page.md", PAGE)
    project.script("derivations/a.py", "ex.equal(x, x, at=1)", "ex.premise('Given.', at=[2, 7])", label="4.9")
    done = project.check("coverage", "page.md")
    assert done.returncode == 1
    assert re.findall(r"page.md:(\d+): (\S+)  missing", done.stdout) == [("20", "4.9#3"), ("25", "4.10#1")]
    assert "not in the document: 4.9#7" in done.stdout
    project.script(
        "derivations/b.py", "ex.equal(x, x, at=3)", "Derivation('4.10').uncheckable('Vague.', at=1)", label="4.9"
    )
    report = project.report("coverage", "page.md")
    assert report["exit_code"] == 0
    assert [display["state"] for display in report["displays"]] == ["claim", "remark", "claim", "remark"]
