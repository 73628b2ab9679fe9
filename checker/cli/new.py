"""`check new`: a first script that works."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from checker.audit.discovery import DEFAULT_DIRECTORY, is_script_name
from checker.diagnostics import ExitCode
from checker.diagnostics.paths import format_path
from checker.report.console import Line, print_lines
from checker.settings import Settings, UsageError

_SCRIPT = '''\
"""The gradient of the logistic loss. Replace the symbols and the claims with your own."""

from checker import Derivation, d, log, real, sigmoid, unit

w = real("w")
x = real("x")
y = unit("y")  # between 0 and 1

ex = Derivation({label}, "The gradient of the logistic loss")

p = sigmoid(w * x)
loss = -y * log(p) - (1 - y) * log(1 - p)

# On the left, what follows from the model: the checker does the calculus. On the right, what you wrote down.
ex.equal(d(p, w), p * (1 - p) * x, at=1)
ex.equal(d(loss, w), (p - y) * x, at=2)
'''


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("new", help="write a first script")
    parser.add_argument("name", metavar="NAME", help="a label, for derivations/NAME.py; or a path that ends in .py")
    parser.set_defaults(run=_write_script)


def _write_script(args: Namespace, settings: Settings) -> int:
    name: str = args.name
    path = Path(name) if name.endswith(".py") else (settings.derivations or Path(DEFAULT_DIRECTORY)) / f"{name}.py"
    if not is_script_name(path.name) or not name.isprintable() or not path.stem.strip():
        raise UsageError(f"`{name}` is no name for a script: it must be printable, and not start with _ or a dot.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(_SCRIPT.format(label=json.dumps(path.stem, ensure_ascii=False)))
    except OSError as error:
        cause = "it exists already. Choose another name" if path.exists() else error.strerror
        raise UsageError(f"{format_path(path)} cannot be written: {cause}.") from None
    quoted = f'"{format_path(path)}"' if " " in format_path(path) else format_path(path)
    print_lines([Line(body=f"Wrote {format_path(path)}. Check it with: check {quoted}")])
    return ExitCode.PASSED
