"""The errors that a claim can raise, and the limits past which it is refused."""

MAX_DEPTH = 120
MAX_NODES = 500_000


class ClaimError(ValueError):
    """The claim is not well-formed. The message states the cause and the fix."""


class UnsupportedError(Exception):
    """The claim is unsupported or exceeds a limit. Its verdict is `undecided`, with this message as the reason."""


class UnsupportedReason(str):
    """The `error_message` of a term that could not be converted. It does not indicate an error in the claim."""
