"""Seeded errors in the LaTeX of confirmed steps. The edits are textual, and share no code with the repairs."""

import random
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.notes.corpus import LocatedStep, Root, check_lines, classify_step

_RELATION = re.compile(r"=|\\leq?\b|\\geq?\b|<|>|\\propto")
# Arguments that are not mathematics, and scripts whose edit may only rename a bound variable.
_PROTECTED = re.compile(
    r"\\(?:text\w*|label|tag|eqref|ref|mathrm|operatorname|begin|end|color)\*?\{[^{}]*\}"
    r"|\\(?:sum|prod|lim)(?:\\limits)?_\{[^{}]*\}"
)
_MUTATIONS = {
    "sign": [(r"(?<=[\w})\] ])\+", "-"), (r"(?<=[\w})\] ])-", "+")],
    "factor": [(r"\\frac", r"2\\frac"), (r"(?<![\^_\d.])(?<![\^_]\{)2(?![\d.])", "3")],
    "exponent": [(r"\^2", "^3"), (r"\^\{2\}", "^{3}"), (r"\^\{-1\}", "")],
    "index": [(r"_i\b", "_j"), (r"_j\b", "_i"), (r"_1(?!\d)", "_2"), (r"_0", "_1"), (r"_t\b", "_{t-1}")],
    "transpose": [(r"\^(?:\\top\b|T\b|\{\\top\}|\{T\}|\\mathrm\{T\})", "")],
    "function": [(r"\\(?:log|ln|exp)\b(?![_^])", ""), (r"\\sqrt(?!\[)", ""), (r"\\sin\b", r"\\cos")],
}


class Injection(NamedTuple):
    kind: str
    original: LocatedStep
    mutant: LocatedStep | None  # None if the edit leaves no step on that line


def _get_offset(text: str, line: int, column: int) -> int:
    return sum(len(row) + 1 for row in text.split("\n")[: line - 1]) + column - 1


def _mutate_right_side(source: str, generator: random.Random) -> tuple[str, str] | None:
    """Return the kind of one edit after the last relation sign of the step `source`, and the edited step."""
    masked = _PROTECTED.sub(lambda match: "\0" * len(match[0]), source)
    start = max((match.end() for match in _RELATION.finditer(masked)), default=len(source))
    edits = {
        kind: [
            source[: match.start()] + match.expand(replacement) + source[match.end() :]
            for pattern, replacement in patterns
            for match in re.compile(pattern).finditer(masked, start)
        ]
        for kind, patterns in _MUTATIONS.items()
    }
    kinds = [kind for kind in edits if edits[kind]]
    if not kinds:
        return None
    kind = generator.choice(kinds)
    return kind, generator.choice(edits[kind])


def _check_mutant(step: LocatedStep, text: str, copy_directory: Path) -> LocatedStep | None:
    """Check `step` in `copy_directory`, a copy of its root's directory, with `text` as the content of its file."""
    root, file = (copy_directory / Path(path).relative_to(step.root.directory) for path in (step.root.path, step.file))
    file.write_text(text)
    try:
        mutants = check_lines(Root(root, copy_directory), file, [step.record.line])
    finally:
        shutil.copyfile(step.file, file)
    assert step.record.span is not None
    records = (mutant.record for mutant in mutants)
    matches = (record for record in records if record.span and record.span[:2] == step.record.span[:2])
    return next((LocatedStep(step.root, step.file, record) for record in matches), None)


def inject_errors(steps: Sequence[LocatedStep], count: int, seed: int) -> Iterator[Injection]:
    """Yield up to `count` injections, each in a different confirmed equation of `steps`.

    An edit may leave a step true, as in a transposed symmetric matrix, so read each mutant that is confirmed.
    """
    generator = random.Random(seed)
    confirmed = [step for step in steps if classify_step(step.record) == "confirmed" and step.record.span]
    generator.shuffle(confirmed)
    copies: dict[Path, Path] = {}
    with tempfile.TemporaryDirectory() as temporary_directory:
        for step in confirmed:
            root: Root = step.root
            text, span = Path(step.file).read_text(), step.record.span
            assert span is not None
            start, end = _get_offset(text, *span[:2]), _get_offset(text, *span[2:])
            is_equation = set(_RELATION.findall(text[start:end])) == {"="}
            if not is_equation or (mutation := _mutate_right_side(text[start:end], generator)) is None:
                continue
            if root.directory not in copies:
                copy_directory = Path(temporary_directory, str(len(copies))).resolve()
                copies[root.directory] = shutil.copytree(root.directory, copy_directory)
            kind, source = mutation
            yield Injection(kind, step, _check_mutant(step, text[:start] + source + text[end:], copies[root.directory]))
            if not (count := count - 1):
                return
