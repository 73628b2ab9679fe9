"""`check lsp`."""

from argparse import Namespace
from typing import Any

from checker.diagnostics import ExitCode
from checker.settings import Settings
lazy from checker.lsp.server import serve_editor


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("lsp", help="run a language server for an editor, on standard input and output")
    # This is deliberately no setting: a cloned repository must not be able to make an editor run its scripts.
    parser.add_argument("--run-scripts", action="store_true", help="also run a Python script each time it is saved")
    parser.add_argument("--stdio", action="store_true", help="accepted for clients that pass it; it is the default")
    parser.set_defaults(run=_run_server)


def _run_server(args: Namespace, _: Settings) -> int:
    serve_editor(args.run_scripts)
    return ExitCode.PASSED
