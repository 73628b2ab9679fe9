"""Prints the tables of docs/speed.md."""

import argparse
import compileall
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import commands, documents, engines
from benchmarks.processes import ROOT

_PARTS: dict[str, Callable[[argparse.Namespace], Iterator[str]]] = {
    "engines": lambda _: engines.generate_peer_table(),
    "slowest": lambda _: engines.generate_slowest_table(),
    "commands": lambda _: commands.generate_command_table(),
    "growth": lambda _: commands.generate_growth_table(),
    "documents": lambda arguments: documents.generate_table(arguments.against),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(_PARTS), help="the tables to print (default: all)")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="another checkout, on which `documents` times a cold run too"
    )
    arguments = parser.parse_args()
    if arguments.against and not (arguments.against / "checker").is_dir():
        parser.error(f"--against: {arguments.against} has no directory named checker")
    for checkout in filter(None, (ROOT, arguments.against)):
        compileall.compile_dir(checkout / "checker", quiet=1)  # as an installation does
    for part in arguments.parts or _PARTS:
        for row in _PARTS[part](arguments):
            print(row, flush=True)
        print()


if __name__ == "__main__":
    main()
