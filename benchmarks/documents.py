"""`check notes` on a generated long document: cold, after one edit, and at ten times the displays."""

import os
import statistics
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from string import Template

from benchmarks.processes import ROOT, Measurement, format_memory, measure_command, measure_sympy_import

_DISPLAY_COUNT = 120
_EDIT_COUNT = 5
_DISPLAYS_PER_SECTION = 6

# Each passage holds for all positive integers @a and @b. @c is their product and @s their sum.
_PASSAGES = (
    (
        "Expand the product.",
        r"(x + @a)(x + @b) &= x^2 + @a x + @b x + @c \\ &= x^2 + @s x + @c",
    ),
    (
        r"Let $\sigma > 0$. The score of the mean is",
        r"\frac{\partial}{\partial \mu} \left( -\frac{(@a x - @b \mu)^2}{2 \sigma^2} \right)"
        r" &= \frac{@b (@a x - @b \mu)}{\sigma^2} \\ &= \frac{@c x - @b^2 \mu}{\sigma^2}",
    ),
    (
        r"Let $\lambda > 0$. The first moment is",
        r"\int_0^\infty @a t \, e^{-@b \lambda t} \, dt &= \frac{@a}{(@b \lambda)^2} \\ &= \frac{@a}{@b^2 \lambda^2}",
    ),
    (
        "Expand the sum of squares.",
        r"\sum_{n=1}^N (@a y_n - @b m)^2 &= \sum_{n=1}^N (@a^2 y_n^2 - 2 \cdot @c m y_n + @b^2 m^2) \\"
        r" &= @a^2 \sum_{n=1}^N y_n^2 - 2 \cdot @c m \sum_{n=1}^N y_n + @b^2 N m^2",
    ),
    (
        r"Let $\mathbf{A}$ be a symmetric matrix and $\mathbf{w}$ a vector.",
        r"\nabla_{\mathbf{w}} \left( @a \mathbf{w}^T \mathbf{A} \mathbf{w} + @b \mathbf{w}^T \mathbf{w} \right)"
        r" &= @a (\mathbf{A} + \mathbf{A}^T) \mathbf{w} + 2 \cdot @b \mathbf{w} \\"
        r" &= 2 (@a \mathbf{A} \mathbf{w} + @b \mathbf{w})",
    ),
    (
        "Differentiate the softplus function.",
        r"\frac{d}{dz} \log(@a + e^{@b z}) &= \frac{@b e^{@b z}}{@a + e^{@b z}} \\ &= \frac{@b}{1 + @a e^{-@b z}}",
    ),
    (
        r"Let $\mathbf{B}$ and $\mathbf{C}$ be square matrices.",
        r"\operatorname{tr}(@a \mathbf{B} \mathbf{C} + @b \mathbf{C} \mathbf{B})"
        r" &= @a \operatorname{tr}(\mathbf{B} \mathbf{C}) + @b \operatorname{tr}(\mathbf{C} \mathbf{B}) \\"
        r" &= @s \operatorname{tr}(\mathbf{B} \mathbf{C})",
    ),
    (
        r"Let $0 < p < 1$. The log-likelihood is",
        r"\log \left( p^{@a} (1 - p)^{@b} \right) &= @a \log p + @b \log(1 - p) \\"
        r" &= @a \log \frac{p}{1 - p} + @s \log(1 - p)",
    ),
)


class _Passage(Template):
    delimiter = "@"


def _format_passage(index: int, edit_count: int) -> str:
    """Return passage `index`. No two have the same formula, so no two steps share a cache key."""
    round_index, template_index = divmod(index, len(_PASSAGES))
    a, b = 2 + round_index % 12, 2 + round_index // 12 + 20 * edit_count
    prose, display = _PASSAGES[template_index]
    rows = _Passage(display).substitute(a=a, b=b, c=a * b, s=a + b)
    return f"{prose}\n\n$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$\n"


def generate_document(display_count: int, *, has_headings: bool, edit_count: int = 0) -> str:
    """Return Markdown with `display_count` correct displays. `edit_count` changes the middle one alone."""
    parts = []
    for index in range(display_count):
        if has_headings and index % _DISPLAYS_PER_SECTION == 0:
            parts.append(f"## Section {index // _DISPLAYS_PER_SECTION + 1}\n")
        parts.append(_format_passage(index, edit_count if index == display_count // 2 else 0))
    return "\n".join(parts)


def _measure_notes(
    directory: Path, text: str, *options: str, checkout: Path = ROOT, repetitions: int = 1
) -> Measurement:
    (directory / "notes.md").write_text(text, encoding="utf-8")
    arguments = ("-m", "checker", "notes", "notes.md", *options)
    return measure_command(*arguments, directory=directory, checkout=checkout, repetitions=repetitions)


def _format_row(label: str, measurement: Measurement, ratio: str = "") -> str:
    import_count = measurement.seconds / measure_sympy_import()
    return f"| {label} | {measurement.seconds:.2f} | {import_count:.1f} | {ratio} | {format_memory(measurement)} |"


def generate_table(other_checkout: Path | None) -> Iterator[str]:
    yield "| `check notes` | Seconds | Times `import sympy` | Ratio | Main process, MB | Largest worker, MB |"
    yield "|---|---|---|---|---|---|"
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        os.environ["CHECKER_CACHE_DIR"] = str(directory / "cache")
        cold_seconds: dict[bool, float] = {}
        for has_headings, scale in product((True, False), (1, 10)):
            text = generate_document(scale * _DISPLAY_COUNT, has_headings=has_headings)
            label = f"{scale * _DISPLAY_COUNT:,} displays {'with' if has_headings else 'without'} headings, no cache"
            cold = _measure_notes(directory, text, "--no-cache", repetitions=3 if scale == 1 else 1)
            ratio = cold.seconds / cold_seconds.setdefault(has_headings, cold.seconds)
            yield _format_row(label, cold, f"{ratio:.1f} times as long" if scale > 1 else "")
            if other_checkout and scale == 1:
                other = _measure_notes(directory, text, "--no-cache", checkout=other_checkout)
                yield _format_row(
                    "The same, other checkout", other, f"{other.seconds / cold.seconds:.1f} times as long"
                )
        _, *edited = (
            _measure_notes(directory, generate_document(_DISPLAY_COUNT, has_headings=True, edit_count=edit_count))
            for edit_count in range(_EDIT_COUNT + 1)
        )
        median_seconds = statistics.median_low(measurement.seconds for measurement in edited)
        median = next(measurement for measurement in edited if measurement.seconds == median_seconds)
        yield _format_row(f"{_DISPLAY_COUNT} displays with headings, one edited", median)
