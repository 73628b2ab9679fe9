"""The command, pytest and the report against `import sympy`, and how time grows with the input."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.processes import ROOT, Measurement, format_memory, measure_command, measure_sympy_import

SCRIPT_HEADER = 'from checker import *\nx, y = real("x"), positive("y")\nex = Derivation("1", "Growth")\n'


def _write_chapter_copies(directory: Path, copies: int) -> None:
    for copy in range(copies):
        shutil.copytree(ROOT / "derivations" / "mlapp" / "ch04", directory / "derivations" / f"copy{copy}")


def _write_chain(directory: Path, scale: int) -> None:
    rows = f"[(x + k) * (y - k) + k * (x - y + k) for k in range({100 * scale})]"
    (directory / "derivations" / "chain.py").write_text(f"{SCRIPT_HEADER}ex.chain(*{rows})\n")


def _write_long_sum(directory: Path, scale: int) -> None:
    terms = f"for k in range(1, {200 * scale})"
    claim = f"ex.gradient(sum(sin(k * x) * y {terms}), x, y * sum(k * cos(k * x) {terms}))"
    (directory / "derivations" / "long.py").write_text(f"{SCRIPT_HEADER}{claim}\n")


def _measure_growth(write_scripts: Callable[[Path, int], None]) -> list[Measurement]:
    measurements = []
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as temporary_directory:
            (Path(temporary_directory) / "derivations").mkdir()
            write_scripts(Path(temporary_directory), scale)
            measurements.append(
                measure_command("-m", "checker", "all", "--no-cache", directory=Path(temporary_directory))
            )
    return measurements


def generate_command_table() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.environ["CHECKER_CACHE_DIR"] = temporary_directory
        import_seconds = measure_sympy_import()
        yield "| Command | Seconds | Times `import sympy` | Main process, MB | Largest worker, MB |"
        yield "|---|---|---|---|---|"
        yield f'| `python -c "import sympy"` | {import_seconds:.2f} | 1 | | |'
        html_arguments = ("checker", "chapter", "4", "--html", f"{temporary_directory}/audit.html")
        measure_command("-m", "checker", "all")  # fills the cache
        cold_html = measure_command("-m", *html_arguments)
        ratio = cold_html.seconds / import_seconds
        label = "`check chapter 4 --html`, first run"
        yield f"| {label} | {cold_html.seconds:.2f} | {ratio:.1f} | {format_memory(cold_html)} |"
        for label, repetitions, arguments in (
            ("`check all --no-cache`", 2, ("checker", "all", "--no-cache")),
            ("`check chapter 4 --no-cache`", 5, ("checker", "chapter", "4", "--no-cache")),
            ("`check all`, nothing changed", 9, ("checker", "all")),
            (
                "`check chapter 4 --html`, nothing changed",
                3,
                html_arguments,
            ),
            ("`check --help`", 9, ("checker", "--help")),
            ("`pytest derivations -n 2`", 1, ("pytest", "derivations", "-n", "2", "-q")),
        ):
            result = measure_command("-m", *arguments, repetitions=repetitions)
            ratio = result.seconds / import_seconds
            yield f"| {label} | {result.seconds:.2f} | {ratio:.1f} | {format_memory(result)} |"


def generate_growth_table() -> Iterator[str]:
    yield "| Ten times as much | Seconds before | Seconds after | Ratio | Main process, MB | Largest worker, MB |"
    yield "|---|---|---|---|---|---|"
    for label, write_scripts in (
        ("Chapter 4's scripts", _write_chapter_copies),
        ("A chain of 100 rows", _write_chain),
        ("A sum of 200 terms", _write_long_sum),
    ):
        before, after = _measure_growth(write_scripts)
        ratio = after.seconds / before.seconds
        yield f"| {label} | {before.seconds:.2f} | {after.seconds:.2f} | {ratio:.1f} | {format_memory(after)} |"
