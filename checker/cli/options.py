"""The options that commands share. An omitted option takes its value from `[tool.checker]`."""

import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from checker.settings import SETTING_VALIDATORS, Settings, load_settings, validate_setting


def _make_report_path_validator(*rejected_suffixes: str) -> Callable[[str], str]:
    """Reject a source file as a report's path: in `check --json a.py b.py` the report's path was omitted."""

    def validate_path(name: str) -> str:
        if not name or name.lower().endswith((".py", ".tex", ".ipynb", *rejected_suffixes)):
            raise ArgumentTypeError(f"`{name}` is no name for this report. Name the file to write, or - to print it.")
        return name

    return validate_path


validate_data_path = _make_report_path_validator(".md", ".markdown", ".qmd", ".rmd", ".rst")


def add_run_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("running").add_argument
    add("-v", "--verbose", action="store_true", help="show everything that was checked, and what scripts print")
    add("-j", "--jobs", type=int, metavar="N", help="worker processes (default: one for each core)")
    add("--no-cache", dest="cache", action="store_false", default=None, help="neither read nor write the cache")
    add("--timeout", type=float, metavar="SECONDS", help=f"for loading, and for each claim ({Settings.timeout})")
    add("--memory", type=int, metavar="MB", help=f"for each worker ({Settings.memory})")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", type=validate_data_path, metavar="FILE", help="write a JSON report; - is standard output"
    )


def add_report_options(parser: ArgumentParser) -> None:
    add_json_option(parser)
    parser.add_argument("--html", type=validate_data_path, metavar="FILE", help="write a self-contained HTML report")
    parser.add_argument("--junit", type=validate_data_path, metavar="FILE", help="write JUnit XML")
    parser.add_argument(
        "--github",
        action=BooleanOptionalAction,
        default=os.environ.get("GITHUB_ACTIONS") == "true",
        help="annotations and a job summary (default: on in GitHub Actions)",
    )


def add_latex_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("latex", metavar="LATEX", help="in single quotes, so that the shell keeps its backslashes")
    parser.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="PREMISE",
        help="such as 'x > 0', 'y = x + 1', 'A \\in \\mathbb{R}^{n \\times n}' or 'symmetric A'",
    )


def add_source_option(parser: ArgumentParser) -> None:
    parser.add_argument("--source", metavar="NAME", help="only this directory of derivations/, such as lecture")


def add_audit_options(parser: ArgumentParser) -> None:
    add_source_option(parser)
    add_report_options(parser)
    parser.add_argument(
        "--errata", type=_make_report_path_validator(), metavar="FILE", help="write the errata as Markdown"
    )
    add = parser.add_argument_group("the gate").add_argument
    add("--strict", action=BooleanOptionalAction, help="fail on confirmed errata too")
    add("--require", choices=("proved", "numeric"), help="the weakest verdict that passes (numeric)")
    add_run_options(parser)


def find_command(arguments: Sequence[str]) -> str | None:
    """Return the first of `arguments` that is neither an option nor an option's value."""
    if arguments and not arguments[0].startswith("-"):
        return arguments[0]
    parser = ArgumentParser(prog="check", usage="check COMMAND ... | check PATH...", add_help=False)
    add_audit_options(parser)
    return next((argument for argument in parser.parse_known_args(arguments)[1] if not argument.startswith("-")), None)


def resolve_settings(args: Namespace) -> Settings:
    overrides = {key: value for key in SETTING_VALIDATORS if (value := getattr(args, key, None)) is not None}
    for key, value in overrides.items():
        validate_setting(key, value, f"--{key}")
    return replace(load_settings(Path.cwd()), verbose=getattr(args, "verbose", False), **overrides)
