"""A stale verdict is a wrong result: after any edit, a run with the cache must equal a run without it."""

import random
from functools import cache
from unittest.mock import Mock

import pytest

from checker.notes import checking, pipeline
from checker.notes.binding import binder
from checker.notes.checking import check_file
from checker.notes.pipeline import check_documents, format_record_paths
from checker.runner.batches import ItemFailure
from checker.settings import Settings

# Each paragraph has variants that change its own verdict or that of a later one.
PARAGRAPHS = [
    [r"$$\newcommand{\two}{2}$$", r"$$\newcommand{\two}{3}$$"],
    ["Let $x > 0$.", "Let $x < 0$.", "Let $x$ be real.", "<!-- check: given x > 1 -->"],
    [r"Then $$ \sqrt{x^2} = x $$", r"Then $$ |x| = -x $$"],
    ["Define $$ f(t) = t^2 $$", "Define $$ f(t) = t^3 $$"],
    ["# A heading", "## Exercise 2", "Some prose."],
    [r"Thus $$ \frac{d}{dt} f(t) = \two t $$", r"Thus $$ f(t) + f(t) = \two t^2 $$"],
    [r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric.", r"Let $A \in \mathbb{R}^{n \times n}$."],
    [r"So $$ A + A^T = \two A $$", "<!-- check: skip -->"],
    [r"Hence $$ (a + b)^2 = a^2 + \two ab + b^2 \\ = (b + a)^2 $$", "Hence $$ (a + b)^2 = a^2 - 2ab + b^2 $$"],
]

# These cross the boundaries of sections, or move the lines and the columns of later ones.
SECTION_PARAGRAPHS = [
    [r"\section{A}", r"\subsection{B}", r"\subsubsection{C}", r"\section{D} \[ x = x \] \section{E}"],
    [r"\subsection{F} So \[ 1 = 1 \]", r"\section{G} So \[ 1 \approx 1 \]", "\\subsection{F}\n\n\n\\[ 1 = 1 \\]"],
    [r"Let \[ u = a + b \label{u} \]", r"Let \[ u = a - b \label{u} \]", r"Let \[ u = a + b \label{v} \]"],
    [r"By \eqref{u}, \[ 2u = 2a + 2b \]", r"By \eqref{v}, \[ 2u = 2a + 2b \]", r"So \[ 2u =   2a + 3b \]"],
    ["Let $x > 0$.", "Let $x < 0$.", "Let $u$ be a vector.", "% check: positive x\n", "% check: wrong x\n"],
    [r"So \[ \sqrt{x^2} + 1 = x + 1 \]", "So \\[ \\sqrt{x^2} + 1\n= x + 1 \\]"],
    ["% check: off\n", "% check: on\n", "% check: skip\n", "% check: claim\n", "Text.", "\n\n"],
    [r"So \[ w = (a + b)^2 = a^2 + b^2 \]", r"So \[ w = (a + b)^2 = a^2 + 2ab + b^2 \]"],
    [r"So \[ 2w = 2a^2 + 2b^2 \]", r"\def\two{2} So \[ \two w = 2a^2 + 2b^2 \]"],
    [
        r"\begin{theorem} \[ c = 3 \] \end{theorem} \begin{proof} \[ c = d + 1 = 3 \] \end{proof}",
        r"\begin{theorem} \[ c = 3 \] \end{theorem} \begin{proof} \[ c = 2 + 1 = 3 \] \end{proof}",
    ],
]


def edit_randomly(paragraphs, generator, groups=PARAGRAPHS):
    index = generator.randrange(len(paragraphs))
    match generator.randrange(5):
        case 0:
            paragraphs.insert(index, generator.choice(generator.choice(groups)))
        case 1:
            paragraphs.insert(generator.randrange(len(paragraphs)), paragraphs.pop(index))
        case _:
            paragraphs[index] = generator.choice(next(group for group in groups if paragraphs[index] in group))


@pytest.fixture
def checked_jobs(monkeypatch):
    """Run the jobs in this process, and list them."""
    jobs = []

    def map_in_process(pool, function, items, on_progress):
        jobs.extend(items)
        return list(map(function, items))

    monkeypatch.setattr(pipeline, "map_on_pool", map_in_process)
    monkeypatch.setattr(pipeline, "_ENGINE_MODULE", "")
    return jobs


@pytest.mark.slow
@pytest.mark.usefixtures("checked_jobs")
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_incremental_run_equals_cold_run_after_random_edits(project, seed):
    generator, paragraphs, verdicts = random.Random(seed), [group[0] for group in PARAGRAPHS], set()
    for _ in range(15):
        edit_randomly(paragraphs, generator)
        path = project.write("page.md", "\n\n".join(paragraphs))
        (record,), _ = check_documents([path], Settings())
        assert record == format_record_paths(check_file(path))
        verdicts |= {step.verdict for display in record.displays for step in display.steps}
    assert {"proved", "refuted"} <= verdicts


@pytest.mark.slow
@pytest.mark.usefixtures("checked_jobs")
@pytest.mark.parametrize(("seed", "separator"), [(1, "\n"), (2, "\n\n"), (3, " ")])
def test_cached_sections_equal_a_cold_run_after_random_edits(project, monkeypatch, seed, separator):
    monkeypatch.setattr(checking, "check_step", cache(checking.check_step))
    generator = random.Random(seed)
    groups = [group for other in SECTION_PARAGRAPHS * 2 for group in (SECTION_PARAGRAPHS[seed % 2], other)]
    paragraphs = [generator.choice(group) for group in groups]
    for _ in range(25):
        edit_randomly(paragraphs, generator, SECTION_PARAGRAPHS)
        path = project.write("page.tex", separator.join(paragraphs))
        (record,), _ = check_documents([path], Settings())
        assert record == format_record_paths(check_file(path))


@pytest.mark.usefixtures("checked_jobs")
def test_only_the_sections_near_an_edit_are_parsed_again(project, monkeypatch):
    sections = [f"# Part\n\nThus $$ {number} + 1 = {number + 1} $$\n\n" for number in range(20)]
    check_documents([project.write("page.md", "".join(sections))], Settings())
    monkeypatch.setattr(binder, "parse_section", parse_section := Mock(wraps=binder.parse_section))
    sections[10] = "# Part\n\nThus\n\n$$ 10 + 1 = 12 $$\n\n"
    (record,), _ = check_documents([path := project.write("page.md", "".join(sections))], Settings())
    assert [call.args[0].scope.section_index for call in parse_section.call_args_list] == [*range(6, 15)]
    assert record == format_record_paths(check_file(path))


def test_only_the_edited_step_is_checked_again(project, checked_jobs):
    displays = [f"Thus $$ ({name} + 1)^2 = {name}^2 + 2 {name} + 1 $$" for name in "abcuv"]
    check_documents([project.write("page.md", "\n\n".join(displays))], Settings())
    assert len(checked_jobs) == 5
    displays = ["", *displays[:-1], "Thus $$ (v + 1)^2 = v^2 + 3 v + 1 $$"]
    (record,), _ = check_documents([project.write("page.md", "\n\n".join(displays))], Settings())
    assert len(checked_jobs) == 6
    assert [(step.line, step.verdict) for display in record.displays[3:] for step in display.steps] == [
        (9, "proved"),
        (11, "refuted"),
    ]


def test_worker_failure_loses_one_step_and_is_not_cached(project, checked_jobs, monkeypatch):
    path = project.write("page.md", "Thus $$ x + x = 2x $$\n\nThus $$ y y = y^2 $$")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "map_on_pool", lambda _, run, jobs, __: [run(jobs[0]), ItemFailure("it died")])
        (record,), _ = check_documents([path], Settings())
    assert [(failure.location.line, failure.message) for failure in record.failures] == [(3, "it died")]
    assert [display.steps[0].verdict for display in record.displays] == ["proved", "undecided"]
    assert not check_documents([path], Settings())[0][0].failures and len(checked_jobs) == 1
