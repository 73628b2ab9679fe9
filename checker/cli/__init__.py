"""The `check` command. Only workers import the engine, and only on a cache miss."""

import argparse
import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
lazy from importlib.metadata import version

from checker.cli import audit, compute, coverage, lsp, mutate, new, notes, options
from checker.diagnostics import ExitCode
from checker.report.console import configure_stdout, escape_control_characters
from checker.settings import UsageError

_EPILOG = """\
examples:
  check chapter 4                      audit a chapter
  check exercise 4.9 -v                one exercise, with every claim
  check all --html reports/audit.html  everything, with a report to read
  check my_script.py                   your own scripts, or directories of them

`check COMMAND --help` lists the options, such as --json, --junit, --strict and --jobs.
Exit 0: every claim holds or is a confirmed erratum. 1: a claim fails the gate. 2: the run is broken.
Scripts are Python code, and run with your rights."""


def _build_parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="check",
        usage="check COMMAND ... | check PATH...",
        description="Prove or refute the formulas of a derivation.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="check")
    for module in (audit, notes, compute, new, mutate, coverage, lsp):
        module.add_commands(commands)
    return parser, commands.choices


def _dispatch_command(arguments: list[str]) -> int:
    parser, commands = _build_parsers()
    command = options.find_command(arguments)
    if command is None:
        if not parser.parse_known_args(arguments)[0].version:
            parser.print_help(sys.stderr)
            return ExitCode.BROKEN
        print(f"derivation-checker {version('derivation-checker')}")
        return ExitCode.PASSED
    if command in commands:
        arguments.remove(command)
    args = commands.get(command, audit.build_paths_parser()).parse_intermixed_args(arguments)
    return int(args.run(args, options.resolve_settings(args)))


def main(arguments: Sequence[str] | None = None) -> int:
    configure_stdout()
    if arguments is None:
        gc.set_threshold(50_000, 20, 100)  # parsed documents live until exit, so frequent collections find nothing
    if arguments is None and threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGHUP"):  # they end the workers as Ctrl-C does
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
                signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        return int(_dispatch_command(list(sys.argv[1:] if arguments is None else arguments)))
    except UsageError as error:
        print(f"check: {escape_control_characters(str(error))}", file=sys.stderr)
        return ExitCode.BROKEN.value
    except KeyboardInterrupt:
        print("check: interrupted", file=sys.stderr)
        return ExitCode.INTERRUPTED.value
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.BROKEN.value
