"""Text that maps each of its offsets to a line and column of the file that it came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, Self

from checker.notes.records import Span

_get_offset = itemgetter(0)
_TRAILING_CONTROL_WORD = re.compile(r"(?<!\\)(?:\\\\)*\\[a-zA-Z@]+\Z")
_MAX_CONTROL_WORD_LENGTH = 64


class SourceFile:
    def __init__(self, path: str, text: str, first_line: int = 1) -> None:
        self.path, self.text, self.first_line = path, text, first_line

    @cached_property
    def line_offsets(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the 1-based line and column of `offset`."""
        line_index = bisect_right(self.line_offsets, offset) - 1
        return line_index + self.first_line, offset - self.line_offsets[line_index] + 1

    def get_line(self, line: int) -> str:
        return self.text[self.line_offsets[line - self.first_line] :].partition("\n")[0]


class Segment(NamedTuple):
    """The text from `offset` up to the next segment comes from the file's range `start` to `end`."""

    offset: int
    start: int
    end: int
    is_copy: bool  # maps character by character; otherwise each character maps to the whole range


class MappedText:
    """An immutable string with a source map. `segments` is sorted by offset, and its first offset is 0."""

    __slots__ = ("file", "segments", "text")

    def __init__(self, text: str, file: SourceFile, segments: list[Segment]) -> None:
        self.text, self.file, self.segments = text, file, segments

    @classmethod
    def from_string(cls, text: str, path: str, first_line: int = 1) -> Self:
        return cls(text, SourceFile(path, text, first_line), [Segment(0, 0, len(text), True)])

    def slice(self, start: int, end: int | None = None) -> MappedText:
        end = len(self.text) if end is None else min(end, len(self.text))
        start = min(start, end)
        segments = self.segments
        first = bisect_right(segments, start, key=_get_offset) - 1
        last = max(bisect_right(segments, end - 1, key=_get_offset), first + 1)
        sliced = []
        for offset, source_start, source_end, is_copy in segments[first:last]:
            if is_copy:
                source_end = min(source_end, source_start + end - offset)
                source_start += max(start - offset, 0)
            sliced.append(Segment(max(offset - start, 0), source_start, source_end, is_copy))
        return MappedText(self.text[start:end], self.file, sliced)

    def strip(self) -> MappedText:
        return self.slice(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def get_source_range(self) -> tuple[int, int]:
        """Return the smallest range of file offsets that covers the whole text."""
        return min(segment.start for segment in self.segments), max(segment.end for segment in self.segments)

    def get_span(self, start: int = 0, end: int | None = None) -> Span:
        source_start, source_end = self.slice(start, end).get_source_range()
        return Span(*self.file.get_position(source_start), *self.file.get_position(source_end))

    def replace_text(self, text: str) -> MappedText:
        """Return `text`, with each character mapped to the whole source range of this text."""
        return MappedText(text, self.file, [Segment(0, *self.get_source_range(), False)])

    def substitute(self, pattern: re.Pattern[str], get_replacement: Callable[[re.Match[str]], str]) -> MappedText:
        """Like `pattern.sub`. Each replacement maps to the range of its match."""
        parts, position = [], 0
        for match in pattern.finditer(self.text):
            parts += [
                self.slice(position, match.start()),
                self.slice(*match.span()).replace_text(get_replacement(match)),
            ]
            position = match.end()
        return concatenate([*parts, self.slice(position)]) if parts else self


def concatenate(parts: Iterable[MappedText]) -> MappedText:
    """Join one or more `parts` of the same file. A space keeps a control word apart from a letter that follows it."""
    texts: list[str] = []
    segments: list[Segment] = []
    length = 0
    for part in parts:
        if not part.text:
            continue
        if texts and part.text[0].isalpha() and _TRAILING_CONTROL_WORD.search(texts[-1][-_MAX_CONTROL_WORD_LENGTH:]):
            segments.append(Segment(length, part.segments[0].start, part.segments[0].start, False))
            texts.append(" ")
            length += 1
        segments += [Segment(offset + length, start, end, is_copy) for offset, start, end, is_copy in part.segments]
        texts.append(part.text)
        length += len(part.text)
    return MappedText("".join(texts), part.file, segments) if texts else part


class LineIndex:
    """Maps text that a block parser has stripped of indentation and markers back to `source`."""

    def __init__(self, source: MappedText) -> None:
        self.source = source
        self._offsets = [0, *(match.end() for match in re.finditer("\n", source.text)), len(source.text) + 1]

    def _get_offset(self, line_index: int) -> int:
        return self._offsets[max(min(line_index, len(self._offsets) - 1), 0)]

    def get_lines(self, start_index: int, end_index: int) -> MappedText:
        return self.source.slice(self._get_offset(start_index), self._get_offset(end_index))

    def map_text(self, text: str, line_index: int) -> MappedText:
        """Return `text`, whose lines are parts of consecutive lines of `source` from the 0-based `line_index`."""
        source, lines = self.source, text.split("\n")
        start = source.text.find(text, self._get_offset(line_index), self._get_offset(line_index + len(lines)))
        if start >= 0:
            return source.slice(start, start + len(text))
        parts = []
        for index, line in enumerate(lines, line_index):
            line_start, line_end = self._get_offset(index), self._get_offset(index + 1) - 1
            stripped = line.lstrip()
            start = source.text.rfind(stripped, line_start, line_end)
            if start < 0:  # tabs were expanded
                parts.append(source.slice(line_start, line_end).replace_text(line))
            else:
                parts.append(source.slice(start, start).replace_text(line[: len(line) - len(stripped)]))
                parts.append(source.slice(start, start + len(stripped)))
            parts.append(source.slice(line_end, line_end).replace_text("\n"))
        return concatenate(parts[:-1])
