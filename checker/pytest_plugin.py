"""The pytest plugin. It loads in every project that has the package installed, so its imports are lazy."""

import os
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import pytest

lazy import checker.pytest_items  # not `lazy from`: pytest reads every name of a plugin, which would load the module


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("derivation-checker").addoption
    add("--checker-strict", action="store_true", default=None, help="fail on confirmed errata too")
    add("--checker-require", choices=("proved", "numeric"), help="the weakest verdict that passes")


@cache
def _mentions_checker(directory: Path) -> bool:
    """Return whether a module that a script in `directory` can import may import this package."""
    paths = (*directory.glob("*.py"), *directory.glob("_*/**/*.py"))
    return any(b"checker" in path.read_bytes() for path in paths if path.is_file() and os.access(path, os.R_OK))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
    collectors = yield
    is_test = any(file_path.match(pattern) for pattern in parent.config.getini("python_files"))
    if file_path.suffix != ".py" or is_test or not _mentions_checker(file_path.parent):
        return collectors
    if not checker.pytest_items.is_script(file_path, parent.config):
        return collectors
    # pytest would import any file that is named on its command line, and so run the script a second time.
    others = [collector for collector in collectors if not isinstance(collector, pytest.Module)]
    return [*others, checker.pytest_items.ScriptFile.from_parent(parent, path=file_path)]
