"""The text cells of a Jupyter notebook, mapped to their positions in its JSON."""

import json
import json.decoder
import json.scanner
import re
from typing import Any

from checker.notes.documents.project import DocumentError
from checker.notes.documents.source import MappedText, concatenate

_ESCAPE = re.compile(r"\\r\\n|(?:\\u[0-9a-fA-F]{4})+|\\.")
_TEXT_MAGIC = re.compile(r"%%(?:latex|markdown)\b")


class _LocatedString(str):
    """A JSON string with the offsets of its content in the file."""

    start = end = 0


def _parse_string(source: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
    located = _LocatedString(value)
    located.start, located.end = start, end - 1
    return located, end


def _decode_escape(match: re.Match[str]) -> str:
    decoded: str = json.loads(f'"{match[0]}"')
    return decoded.replace("\r\n", "\n").replace("\0", " ").encode(errors="replace").decode()


def read_text_cells(content: MappedText) -> list[MappedText]:
    """Return the Markdown and raw cells, and the code cells that start with `%%latex` or `%%markdown`."""
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    cells = []
    try:
        for cell in decoder.decode(content.text)["cells"]:
            source = cell.get("source", [])
            strings: Any = [source] if isinstance(source, str) else source
            magic = _TEXT_MAGIC.match(strings[0]) if strings else None
            if strings and (cell["cell_type"] in ("markdown", "raw") or magic):
                parts = (content.slice(each.start, each.end).substitute(_ESCAPE, _decode_escape) for each in strings)
                cells.append(concatenate(parts).slice(magic.end() if magic else 0))
    except json.JSONDecodeError as error:
        raise DocumentError(f"the notebook is not valid JSON: {error.msg}", error.lineno) from None
    except KeyError, TypeError, AttributeError, RecursionError, ValueError:
        raise DocumentError("this is not a notebook of format 4, with a list of `cells`") from None
    return cells
