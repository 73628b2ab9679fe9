"""TeX's input: a file's text, with the bodies of the macros that are being expanded stacked above it."""

import re
from dataclasses import dataclass

from checker.notes.documents.source import MappedText, Segment

MAX_EXPANSION_DEPTH = 100
_MAX_FAILED_SCANS = 20  # after this many, a scan is bounded, so that unclosed groups cannot take quadratic time
_BOUNDED_SCAN_LENGTH = 500

TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|.", re.DOTALL)
_SPACE = re.compile(r"(?:[ \t]+|%[^\n]*|\n(?![ \t]*\n))*+")
_BLANK_TO_END = re.compile(r"\s*+\Z")
_GROUP_TOKEN = re.compile(r"\\(?:url|href)\{[^{}\n]*\}|\\.|%[^\n]*|[{}\[\]()<>]|\n[ \t]*\n", re.DOTALL)


class ExpansionError(Exception):
    """A macro call is malformed, or exceeds a limit."""


@dataclass(slots=True, eq=False)
class Frame:
    content: MappedText
    position: int = 0


class InputStack:
    def __init__(self, content: MappedText, position: int = 0) -> None:
        self.frames = [Frame(content, position)]
        self.allows_paragraphs = True  # whether an argument may contain a blank line
        self._last_frame = self.frames[0]
        self.failed_scan_count = 0

    def push(self, content: MappedText) -> None:
        # Exhausted frames stay on the stack, so that tail recursion also reaches the limit.
        if len(self.frames) > MAX_EXPANSION_DEPTH:
            raise ExpansionError(f"macros are nested more than {MAX_EXPANSION_DEPTH} deep")
        self.frames.append(Frame(content))

    def pop_exhausted_frames(self) -> None:
        while len(self.frames) > 1 and _BLANK_TO_END.match(self.frames[-1].content.text, self.frames[-1].position):
            self.frames.pop()

    def start_call(self) -> None:
        self._last_frame = self.frames[-1]

    def get_call_range(self, command: MappedText) -> MappedText:
        """Return an empty text that maps to the range from `command` to the last argument read since `start_call`."""
        start, end = command.get_source_range()
        frame = self._last_frame
        end = max(end, frame.content.slice(max(frame.position - 1, 0), frame.position).segments[-1].end)
        return MappedText("", command.file, [Segment(0, start, end, False)])

    def _find_token(self) -> tuple[Frame, re.Match[str]] | None:
        for frame in reversed(self.frames):
            space = _SPACE.match(frame.content.text, frame.position)
            if space and (match := TOKEN.match(frame.content.text, space.end())):
                return None if match[0] == "\n" else (frame, match)
        return None

    def _advance(self, frame: Frame, position: int) -> None:
        for inner_frame in reversed(self.frames):
            if inner_frame is frame:
                break
            inner_frame.position = len(inner_frame.content.text)
        frame.position, self._last_frame = position, frame

    def peek(self) -> str:
        """Return the next token after spaces and comments, or "" at a blank line or the end of the input."""
        location = self._find_token()
        return location[1][0] if location else ""

    def read_token(self) -> str:
        if not (location := self._find_token()):
            return ""
        frame, match = location
        self._advance(frame, match.end())
        return match[0]

    def skip_token(self, token: str) -> bool:
        return self.peek() == token and bool(self.read_token())

    def read_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume and return a match of `pattern` at the next token, if there is one."""
        if not (location := self._find_token()):
            return None
        frame, token = location
        if match := pattern.match(frame.content.text, token.start()):
            self._advance(frame, match.end())
        return match

    def read_argument(self) -> MappedText:
        """Consume a group, which is returned without its braces, or else one token."""
        location = self._find_token()
        if not location or location[1][0] == "}":
            raise ExpansionError("an argument is missing")
        frame, match = location
        if match[0] == "{":
            return self._read_group(frame, match.end(), "{", "}")
        self._advance(frame, match.end())
        return frame.content.slice(*match.span())

    def read_name(self) -> str:
        return self.read_argument().text.strip()

    def read_optional(self, opening: str = "[", closing: str = "]") -> MappedText | None:
        location = self._find_token()
        if not location or location[1][0] != opening:
            return None
        return self._read_group(location[0], location[1].end(), opening, closing)

    def get_scan_end(self, frame: Frame, start: int) -> int:
        is_bounded = self.failed_scan_count > _MAX_FAILED_SCANS
        return start + _BOUNDED_SCAN_LENGTH if is_bounded else len(frame.content.text)

    def find_group_end(self, frame: Frame, start: int, opening: str = "{", closing: str = "}") -> int | None:
        """Return the offset in `frame` of the `closing` that ends the group whose content begins at `start`."""
        brace_depth = nesting_depth = 0
        for match in _GROUP_TOKEN.finditer(frame.content.text, start, self.get_scan_end(frame, start)):
            token = match[0]
            if token == closing and not brace_depth:
                if not nesting_depth:
                    return match.start()
                nesting_depth -= 1
            elif token in "{}":
                brace_depth += 1 if token == "{" else -1
            elif token == opening and not brace_depth:
                nesting_depth += 1
            if brace_depth < 0 or token[0] == "\n" and (opening != "{" or not self.allows_paragraphs):
                break
        self.failed_scan_count += 1
        return None

    def _read_group(self, frame: Frame, start: int, opening: str, closing: str) -> MappedText:
        end = self.find_group_end(frame, start, opening, closing)
        if end is None:
            raise ExpansionError(f"an argument has no closing {closing}")
        self._advance(frame, end + 1)
        return frame.content.slice(start, end)

    def read_until(self, delimiter: str, is_verbatim: bool = False) -> MappedText:
        """Consume the text up to and including `delimiter`, which must be outside braces unless `is_verbatim`."""
        location = self._find_token()
        frame = location[0] if location else self.frames[-1]
        boundary = r"(?![a-zA-Z@])" if delimiter[0] == "\\" and delimiter[-1].isalpha() else ""
        pattern = f"(?P<delimiter>{re.escape(delimiter)}{boundary})" + ("" if is_verbatim else r"|\\.|[{}]")
        start, depth = frame.position, 0
        for match in re.compile(pattern).finditer(frame.content.text, start, self.get_scan_end(frame, start)):
            if match["delimiter"] and not depth:
                self._advance(frame, match.end())
                return frame.content.slice(start, match.start())
            depth += (match[0] == "{") - (match[0] == "}")
        self.failed_scan_count += 1
        raise ExpansionError(f"an argument has no closing {delimiter}")
