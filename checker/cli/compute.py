"""`check compute`."""

from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from checker.cli import options, output
from checker.diagnostics import Diagnostic, ExitCode
from checker.report.console import Line, print_lines
from checker.report.terminal import format_details
from checker.runner.scheduler import run_tasks
from checker.runner.tasks import Task
from checker.settings import Settings, UsageError


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "compute",
        help="evaluate the derivatives, integrals, sums, limits and expectations in one line of LaTeX",
        description="Print a closed form that is verified to equal the expression. Exit 1 if none is found.",
    )
    options.add_latex_arguments(parser)
    options.add_json_option(parser)
    options.add_run_options(parser)
    parser.set_defaults(run=_run_compute)


def _run_compute(args: Namespace, settings: Settings) -> int:
    task = Task("checker.api.latex_closed_form:compute_latex", Path("formula"), (args.latex, tuple(args.given)))
    result = run_tasks([task], replace(settings, cache=False))[0].value
    if isinstance(result, Diagnostic):
        raise UsageError(result.message)
    reading, value, assumptions = result
    exit_code = ExitCode.PASSED if value else ExitCode.FAILED
    if args.json:
        content = {"reading": asdict(reading), "value": value and asdict(value), "assuming": assumptions}
        output.write_json(args.json, {"format": 1, "exit_code": exit_code, **content})
    if not output.is_quiet(args):
        details = [*([("as text", value.text)] if value else []), ("read as", reading.text)]
        details += [("assuming", assumption) for assumption in assumptions]
        # The result is a lead, which is never wrapped, so that it can be copied.
        print_lines(
            [Line(((value.latex if value else "No closed form was found.", "bold"),)), *format_details(details)]
        )
    return exit_code
