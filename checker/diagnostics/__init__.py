"""The outcome of a check at a source location. Scripts and notes both produce it, and CI formats consume it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Location(NamedTuple):
    """A file, or a span in it. Lines and columns count from 1, and `end_column` is one past the last character."""

    file: str
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Status(Enum):
    PASSED = auto()
    EXPECTED = auto()  # a confirmed erratum
    SKIPPED = auto()  # not checked, which does not fail the run
    WARNING = auto()  # probably wrong, which does not fail the run
    FAILED = auto()
    BROKEN = auto()  # the input could not be loaded or parsed


@dataclass(frozen=True)
class Diagnostic:
    location: Location
    message: str
    status: Status = Status.BROKEN
    group: str = ""  # the test suite in JUnit
    name: str = ""  # the test name in JUnit, and the title of an annotation
    detail: str = ""
    domain: tuple[str, ...] = ()  # the conditions to which a verdict is restricted


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    BROKEN = 2
    INTERRUPTED = 130


def get_exit_code(statuses: Iterable[Status]) -> ExitCode:
    """Return the exit code for the most severe of `statuses`."""
    distinct = set(statuses)
    return ExitCode.BROKEN if Status.BROKEN in distinct else ExitCode(Status.FAILED in distinct)
