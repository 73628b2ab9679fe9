"""The protocol handlers. Checks run one at a time in a thread, and only the latest text of a file is checked."""

import asyncio
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from checker.audit.projects import creates_derivation
from checker.diagnostics import Diagnostic, Location, Status
from checker.diagnostics.paths import format_path
from checker.lsp.findings import Finding, check_buffer, check_script
from checker.notes.records import SUFFIXES
from checker.settings import UsageError, load_settings

_DEBOUNCE_SECONDS = 0.15
_SEVERITIES = {
    Status.BROKEN: types.DiagnosticSeverity.Error,
    Status.FAILED: types.DiagnosticSeverity.Error,
    Status.WARNING: types.DiagnosticSeverity.Warning,
    Status.EXPECTED: types.DiagnosticSeverity.Information,
}


def _convert_location(location: Location, document: TextDocument, lines: list[str]) -> types.Range:
    """Return `location` in the client's position encoding. One without columns covers its whole line."""

    def convert_position(line: int, column: int | None) -> types.Position:
        index = min(line, len(lines)) - 1
        prefix = lines[index].rstrip("\r")[: None if column is None else column - 1]
        return types.Position(index, document.position_codec.client_num_units(prefix))

    line = location.line or 1
    end_line = location.end_line or line
    return types.Range(convert_position(line, location.column or 1), convert_position(end_line, location.end_column))


class CheckerServer(LanguageServer):
    def __init__(self, run_scripts: bool) -> None:
        super().__init__("derivation-checker", version("derivation-checker"))
        self.run_scripts = run_scripts
        self.findings: dict[str, list[tuple[Finding, types.Range]]] = {}  # by URI, for the current text only
        self.revisions: dict[str, int] = {}  # by URI; a check whose revision is outdated is discarded
        self.lock = asyncio.Lock()

    def invalidate_findings(self, uri: str) -> int:
        self.findings.pop(uri, None)
        self.revisions[uri] = self.revisions.get(uri, 0) + 1
        return self.revisions[uri]

    def list_documents(self) -> list[TextDocument]:
        """Return the open files that `check notes` reads. A notebook is left out: its cells are not its JSON text."""
        suffixes = tuple(suffix for suffix in SUFFIXES if suffix != ".ipynb")
        return [
            document for document in self.workspace.text_documents.values() if document.path.lower().endswith(suffixes)
        ]

    async def check_file(self, uri: str, *, is_saved: bool = False, delay: float = 0) -> None:
        revision = self.invalidate_findings(uri)
        await asyncio.sleep(delay)
        async with self.lock:
            if self.revisions[uri] != revision:
                return
            document = self.workspace.get_text_document(uri)
            path = Path(document.path).absolute()
            buffers = {Path(item.path).absolute(): item.source for item in self.list_documents()}
            try:
                if path in buffers:
                    findings = await asyncio.to_thread(check_buffer, path, buffers, load_settings(path.parent))
                elif is_saved and self.run_scripts and path.suffix == ".py" and creates_derivation(path):
                    findings = await asyncio.to_thread(check_script, path, load_settings(path.parent))
                else:
                    return
            except UsageError as error:
                location = Location(format_path(path))
                findings = [Finding(Diagnostic(location, str(error)), location)]
            if self.revisions[uri] == revision:
                self.publish_findings(document, findings)

    def publish_findings(self, document: TextDocument, findings: list[Finding]) -> None:
        lines = document.source.split("\n")
        self.findings[document.uri] = [(item, _convert_location(item.extent, document, lines)) for item in findings]
        diagnostics = [
            types.Diagnostic(
                _convert_location(finding.diagnostic.location, document, lines),
                "\n".join(filter(None, (finding.diagnostic.message, finding.diagnostic.detail))),
                _SEVERITIES[finding.diagnostic.status],
                code=str(finding.code) or None,
                source="check",
            )
            for finding in findings
            if finding.diagnostic.status in _SEVERITIES
        ]
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        )

    def find_overlapping(self, uri: str, start: types.Position, end: types.Position) -> Iterator[Finding]:
        return (item for item, extent in self.findings.get(uri, ()) if extent.start <= end and start <= extent.end)


async def _handle_open(server: CheckerServer, params: types.DidOpenTextDocumentParams) -> None:
    await server.check_file(params.text_document.uri)


async def _handle_change(server: CheckerServer, params: types.DidChangeTextDocumentParams) -> None:
    await server.check_file(params.text_document.uri, delay=_DEBOUNCE_SECONDS)


async def _handle_save(server: CheckerServer, params: types.DidSaveTextDocumentParams) -> None:
    """Check the saved file, and then the other open documents, which may use its macros."""
    uri = params.text_document.uri
    await server.check_file(uri, is_saved=True)
    documents = server.list_documents()
    for document in documents if not uri.endswith(".py") else ():
        if document.uri != uri:
            await server.check_file(document.uri)


def _handle_close(server: CheckerServer, params: types.DidCloseTextDocumentParams) -> None:
    server.invalidate_findings(params.text_document.uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


def _handle_hover(server: CheckerServer, params: types.HoverParams) -> types.Hover | None:
    findings = server.find_overlapping(params.text_document.uri, params.position, params.position)
    text = "\n\n".join(f"{item.diagnostic.message}\n{item.diagnostic.detail}".strip() for item in findings)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))  # the user's text stays text
    return (
        types.Hover(types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")) if text else None
    )


def _handle_code_action(server: CheckerServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    document = server.workspace.get_text_document(uri)
    lines = document.source.split("\n")
    newline = "\r\n" if lines[0].endswith("\r") else "\n"
    # The whole of each selected line counts, so that the cursor need not be inside the formula.
    start, end = types.Position(params.range.start.line, 0), types.Position(params.range.end.line + 1, 0)
    fixes = dict.fromkeys(fix for finding in server.find_overlapping(uri, start, end) for fix in finding.fixes)
    return [
        types.CodeAction(
            fix.title,
            types.CodeActionKind.QuickFix,
            edit=types.WorkspaceEdit(
                {
                    uri: [
                        types.TextEdit(
                            _convert_location(fix.location, document, lines), fix.text.replace("\n", newline)
                        )
                    ]
                }
            ),
        )
        for fix in fixes
    ]


def serve_editor(run_scripts: bool) -> None:
    """Serve the protocol on standard input and output. A script runs only when saved, and only with `run_scripts`."""
    server = CheckerServer(run_scripts)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_handle_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_handle_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_handle_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_handle_close)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_handle_hover)
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_handle_code_action)
    server.start_io()
