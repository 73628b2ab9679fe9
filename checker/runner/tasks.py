"""A unit of work on one file, and its result."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from checker.diagnostics import Diagnostic
from checker.runner.inputs import Inputs

Heartbeat = Callable[[int], None]  # says which line comes next, and starts the time limit anew
current_heartbeat: ContextVar[Heartbeat] = ContextVar(
    "heartbeat", default=lambda line: None
)  # for code that is handed none


@dataclass(frozen=True)
class Task:
    """A worker calls `function(path, *arguments, heartbeat)`."""

    function: str  # as module:name, so that only the worker imports it
    path: Path
    arguments: tuple[Any, ...] = ()  # plain data


@dataclass(frozen=True)
class TaskResult:
    value: Any  # what the function returned, or a Diagnostic
    inputs: Inputs = field(default_factory=dict)
    cached: bool = False

    @property
    def is_complete(self) -> bool:
        """Whether the task ran without a failure. A failure may be caused by the machine, so it is never cached."""
        return not isinstance(self.value, Diagnostic) and not getattr(self.value, "failures", ())
