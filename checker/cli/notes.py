"""`check notes` and `check formula`: mathematics as it is written, with no script."""

import gc
import os
import re
import sys
import time
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from checker.cli import options, output
from checker.diagnostics import Diagnostic, ExitCode
from checker.report.console import Line, print_lines
from checker.runner.inputs import Inputs, compute_digest
from checker.runner.scheduler import run_tasks
from checker.runner.tasks import Task
from checker.settings import Settings, UsageError
lazy from checker.notes.baseline import apply_baseline, format_baseline, load_baseline
lazy from checker.notes.documents.discovery import find_documents
lazy from checker.notes.gate import NotesGate
lazy from checker.notes.pipeline import check_documents, make_failed_record
lazy from checker.notes.records import SUFFIXES, NotesRecord
lazy from checker.report.notes import findings, html, json, terminal

_FORMULA_FILE = "formula"  # the file name that reports give a formula from the shell
_POLL_SECONDS = 0.2
_LATEX_MARKER = re.compile(r"^\s*(%|\\(documentclass|begin\{document\}|(chapter|(sub)*section)\*?\{))", re.MULTILINE)


def add_commands(commands: Any) -> None:
    notes = commands.add_parser(
        "notes",
        help="check each step of the displays in LaTeX, Markdown and notebooks",
        description="Check each step of each displayed derivation. Exit 1 if a step is refuted.",
    )
    notes.add_argument(
        "files", nargs="+", metavar="FILE", help=".tex, .md, .qmd, .rst or .ipynb files, directories, or -"
    )
    notes.add_argument(
        "--allow", action="append", default=[], metavar="DIRECTORY", help="a further directory that includes may lie in"
    )
    notes.add_argument(
        "--macros",
        action="append",
        default=[],
        dest="macro_files",
        metavar="FILE",
        help="a file that defines macros: LaTeX, Markdown, YAML, JSON, JavaScript, HTML or conf.py",
    )
    notes.add_argument(
        "--stdin-filename", metavar="FILE", help="the path, and so the format, of the text on standard input"
    )
    notes.add_argument("--watch", action="store_true", help="check again whenever a file changes")
    notes.add_argument("--strict", action=BooleanOptionalAction, help="fail on warnings too")
    notes.add_argument(
        "--baseline",
        type=options.validate_data_path,
        metavar="FILE",
        help="fail only on changes since this JSON file was written",
    )
    notes.add_argument("--update-baseline", action="store_true", help="accept the present state as the baseline")
    notes.set_defaults(run=_check_notes)

    formula = commands.add_parser(
        "formula",
        help="check one line of LaTeX",
        description="Check one equation, inequality or chain of them. Exit 0 only if it is confirmed. "
        "Put -- before one that starts with a minus.",
    )
    options.add_latex_arguments(formula)
    formula.set_defaults(run=_check_formula)
    for parser in (notes, formula):
        options.add_report_options(parser)
        options.add_run_options(parser)


def _find_documents(names: Sequence[str]) -> list[Path]:
    paths: list[Path] = []
    for name in names:
        path = Path(os.path.abspath(name))
        if not (documents := find_documents(path) if path.is_dir() else [path]):
            raise UsageError(f"The directory {name} has no file that ends in {', '.join(SUFFIXES)} and is not ignored.")
        paths += documents
    return list(dict.fromkeys(paths))


def _read_standard_input(file_name: str | None) -> dict[Path, str]:
    """Return the text of standard input under the path `file_name`, or else under a name that fits its format."""
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"Standard input is not UTF-8: {error.reason} at byte {error.start}.") from None
    return {Path(file_name or ("stdin.tex" if _LATEX_MARKER.search(text) else "stdin.md")).absolute(): text}


def _validate_options(args: Namespace, settings: Settings) -> None:
    for directory in args.allow:
        if not os.path.isdir(directory):
            raise UsageError(f"--allow names {directory}, which is not a directory.")
    for file in settings.macros:
        if not os.path.isfile(file):
            raise UsageError(f"--macros or the setting `macros` names {file}, which is not a file.")
    if args.update_baseline and not args.baseline:
        raise UsageError("--update-baseline needs --baseline FILE.")
    if args.watch and "-" in args.files:
        raise UsageError("--watch cannot watch standard input.")


def _check_notes(args: Namespace, settings: Settings) -> int:
    settings = replace(settings, macros=(*settings.macros, *args.macro_files))
    _validate_options(args, settings)
    gc.set_threshold(50_000, 20, 100)  # a document's trees live until its report, so frequent collections find nothing
    buffers = _read_standard_input(args.stdin_filename) if "-" in args.files else {}
    names, allowed_directories = (
        [name for name in args.files if name != "-"],
        [Path(name).absolute() for name in args.allow],
    )
    while True:
        paths = _find_documents(names)
        with output.show_progress(settings) as on_progress:
            records, inputs = check_documents([*paths, *buffers], settings, allowed_directories, buffers, on_progress)
        if args.watch and sys.stdout.isatty():
            print("\x1b[H\x1b[2J", end="")  # clears the screen
        exit_code = _report_records(records, _build_gate(records, args, settings), args, settings.verbose)
        if not args.watch:
            return exit_code
        if not output.is_quiet(args):
            print_lines([Line(body="Watching for changes. Ctrl-C stops.", style="dim")])
        _wait_for_change(names, paths, inputs)


def _wait_for_change(names: Sequence[str], paths: Sequence[Path], inputs: Inputs) -> None:
    """Return once `names` no longer resolve to `paths`, or a digest in `inputs` is out of date."""
    while _find_documents(names) == paths and all(compute_digest(key) == digest for key, digest in inputs.items()):
        time.sleep(_POLL_SECONDS)


def _build_gate(records: Sequence[NotesRecord], args: Namespace, settings: Settings) -> NotesGate:
    """Return the gate under `args.baseline`, which is written if it is missing or an update is requested."""
    gate = NotesGate(settings.strict)
    if not args.baseline:
        return gate
    path = Path(args.baseline)
    exists = path.exists()
    if (args.update_baseline or not exists) and not any(record.failures for record in records):
        output.write_report(args.baseline, format_baseline(path, records, load_baseline(path) if exists else ()))
        print(f"check: wrote the baseline {path}. Commit it: later runs fail only on changes.", file=sys.stderr)
    # A baseline that was merely missing accepts nothing, so that a wrong path in CI cannot hide errors.
    is_applied = exists or (args.update_baseline and path.exists())
    return apply_baseline(gate, path, load_baseline(path), records) if is_applied else gate


def _check_formula(args: Namespace, settings: Settings) -> int:
    task = Task("checker.notes.checking:check_formula", Path(_FORMULA_FILE), (args.latex, tuple(args.given)))
    value = run_tasks([task], replace(settings, cache=False))[0].value
    records = [make_failed_record(task.path, None, value.message) if isinstance(value, Diagnostic) else value]
    return _report_records(records, NotesGate(require_confirmed=True), args, verbose=True)


def _report_records(records: Sequence[NotesRecord], gate: NotesGate, args: Namespace, verbose: bool) -> ExitCode:
    if not output.is_quiet(args):
        print_lines(terminal.render_notes_terminal(records, gate, verbose))
    output.write_reports(
        args,
        build_json=lambda: json.render_notes_json(records, gate),
        build_html=lambda: html.render_notes_html(records, gate),
        build_diagnostics=lambda: findings.collect_notes_diagnostics(records, gate),
        build_summary=lambda: map(
            ": ".join, (*findings.summarize_notes(records, gate), findings.get_notes_conclusion(records, gate))
        ),
    )
    return gate.compute_exit_code(records)
