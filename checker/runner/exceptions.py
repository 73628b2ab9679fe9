"""Converts an exception to a diagnostic that names the script's line and the cause."""

import re
import traceback
from difflib import get_close_matches
from pathlib import Path

import checker
from checker.diagnostics import Diagnostic, Location
from checker.diagnostics.paths import PACKAGE_DIRECTORY, format_path
from checker.ir.errors import ClaimError
from checker.runner.inputs import is_library

_MAX_MESSAGE_LENGTH = 2000


def diagnose_exception(error: BaseException, path: Path, line: int | None = None) -> Diagnostic:
    """Describe `error` at its line in `path`, or at `line` if the traceback does not pass through that file."""
    frames = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno))
    script_lines = [number for file, number in frames if file == str(path)]
    user_frames = [(file, number) for file, number in frames if not file.startswith("<") and not is_library(file)]
    message = _describe_cause(error)[:_MAX_MESSAGE_LENGTH]
    if user_frames and user_frames[-1][0] != str(path):
        message += f" (in {format_path(Path(user_frames[-1][0]))}, line {user_frames[-1][1]})"
    elif not script_lines and line is not None and not isinstance(error, ClaimError | MemoryError):
        file, number = [frame for frame in frames if frame[0].startswith(str(PACKAGE_DIRECTORY))][-1]
        message += f" (a bug in derivation-checker, at {Path(file).relative_to(PACKAGE_DIRECTORY).as_posix()}:{number})"
    return Diagnostic(Location(format_path(path), script_lines[-1] if script_lines else line), message)


def _describe_cause(error: BaseException) -> str:
    if isinstance(error, ClaimError):
        return str(error)
    if isinstance(error, SystemExit):
        return f"The script called sys.exit({error.code!r}). Remove that call: the command sets the exit code."
    if isinstance(error, MemoryError):
        return "It ran out of memory."
    if isinstance(error, SyntaxError):
        advice = ". Save the script as UTF-8." if "utf-8" in error.msg or "null bytes" in error.msg else ""
        return f"{type(error).__name__}: {error.msg}{advice}"
    message = " ".join(traceback.format_exception_only(error)[0].split())
    return f"{message.rstrip('.')}. {advice}" if (advice := _suggest_fix(error)) else message


def _suggest_fix(error: BaseException) -> str:
    name = getattr(error, "name", None) or ""
    if isinstance(error, NameError) and name in checker.__all__:
        return f"Add: from checker import {name}"
    if isinstance(error, AttributeError) and (close_names := get_close_matches(name, dir(error.obj), 1, 0.75)):
        return f"Did you mean {close_names[0]}?"
    if isinstance(error, ImportError) and name == "checker":
        return "The script language does not have that name; SymPy's own names come from sympy."
    if isinstance(error, TypeError) and "must be a Boolean, not `Term`" in str(error):
        return "SymPy's Piecewise takes SymPy's conditions only. Use cases((value, condition), ...) from checker."
    if isinstance(error, TypeError) and re.match(r"(DerivationBuilder\.\w+|erratum)\(\) takes", str(error)):
        return "Options go by name, as in at=3 or erratum(printed=..., correct=..., why=...)."
    return ""
