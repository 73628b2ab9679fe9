"""Verifies a script that plain `python` runs when it ends, and exits with the gate's code."""

import atexit
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from checker.audit.discovery import load_source_metadata, make_script
from checker.audit.gate import Gate
from checker.audit.scripts import process_derivations
from checker.audit.verification import verify_derivation
from checker.diagnostics import ExitCode
from checker.diagnostics.paths import format_path
from checker.language.derivation import DerivationBuilder
from checker.report import console, terminal
from checker.settings import UsageError, load_settings

_pending_derivations: list[DerivationBuilder] = []


def verify_at_exit(derivation: DerivationBuilder, file: str) -> None:
    if hasattr(sys, "ps1") or sys.flags.interactive or "IPython" in sys.modules:
        return
    if not _pending_derivations:
        atexit.register(_verify_pending, Path(os.path.abspath(file)))
    _pending_derivations.append(derivation)


def _verify_pending(path: Path) -> None:
    if hasattr(sys, "last_value"):  # the script ended in a traceback, so some of its claims are missing
        return
    code = ExitCode.BROKEN
    try:
        settings = load_settings(Path.cwd())
        script = make_script(path, settings)
        record = replace(
            process_derivations(
                _pending_derivations, partial(verify_derivation, explain=True), path, lambda line: None
            ),
            source=script.source,
            file=format_path(path),
        )
        console.configure_stdout()
        console.print_lines(
            terminal.render_terminal(
                [record], load_source_metadata([script]), Gate.from_settings(settings), verbose=True
            )
        )
        code = Gate.from_settings(settings).compute_exit_code([record])
    except UsageError as error:
        print(error, file=sys.stderr)
    finally:
        if code != ExitCode.PASSED:  # an exit handler has no other way to set the code
            sys.stderr.flush()
            os._exit(code)
