"""File paths as reports print them."""

import os
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]


def format_path(path: Path | str) -> str:
    """Return `path` with forward slashes, relative to the current directory if it lies inside."""
    return str(path).removeprefix(os.path.join(os.getcwd(), "")).replace(os.sep, "/")
