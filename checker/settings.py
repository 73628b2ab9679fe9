"""The settings of a run: the defaults, under `[tool.checker]` of the nearest pyproject.toml."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import tomllib


class UsageError(Exception):
    """The run cannot start. The message names the cause and the fix."""


@dataclass(frozen=True)
class Settings:
    derivations: Path | None = None  # None: derivations/ of the current directory
    strict: bool = False
    require: str = "numeric"
    jobs: int | None = None  # None: one for each core
    timeout: float = 20  # seconds for loading a script, and again for each claim
    memory: int = 2048  # megabytes for a worker
    cache: bool = True
    verbose: bool = False
    macros: tuple[Path, ...] = ()  # files that define macros for `check notes`


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _is_duration(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value) and 0 < value <= 86_400


def _is_path_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


# What each key of [tool.checker] takes.
SETTING_VALIDATORS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "derivations": ("the path of a directory", lambda value: isinstance(value, str)),
    "strict": ("true or false", lambda value: isinstance(value, bool)),
    "require": ('"proved" or "numeric"', lambda value: value in ("proved", "numeric")),
    "jobs": ("a whole number above 0", _is_count),
    "timeout": ("a number of seconds above 0, and at most a day", _is_duration),
    "memory": ("a whole number of megabytes above 0", _is_count),
    "cache": ("true or false", lambda value: isinstance(value, bool)),
    "macros": ("a list of file paths", _is_path_list),
}


def validate_setting(key: str, value: Any, name: str) -> None:
    """Raise `UsageError` unless `value` is valid for the setting `key`. The message calls the setting `name`."""
    expected, is_valid = SETTING_VALIDATORS[key]
    if not is_valid(value):
        raise UsageError(f"{name} must be {expected}, but is {value!r}.")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path} cannot be read: {error}") from None


def load_settings(directory: Path) -> Settings:
    """Return the settings in the pyproject.toml of `directory` or its nearest ancestor, or else the defaults."""
    file = next(
        (file for parent in (directory, *directory.parents) if (file := parent / "pyproject.toml").is_file()), None
    )
    if file is None:
        return Settings()
    tools = read_toml(file).get("tool", {})
    table = tools.get("checker", {}) if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        raise UsageError(f"{file}: [tool.checker] must be a table.")
    for key, value in table.items():
        if key not in SETTING_VALIDATORS:
            raise UsageError(f"{file}: [tool.checker] has no setting `{key}`. It has {', '.join(SETTING_VALIDATORS)}.")
        validate_setting(key, value, f"{file}: `{key}` of [tool.checker]")
    if "derivations" in table:
        table["derivations"] = (file.parent / table["derivations"]).resolve()
    if "macros" in table:
        table["macros"] = tuple(file.parent / name for name in table["macros"])
    return Settings(**table)
