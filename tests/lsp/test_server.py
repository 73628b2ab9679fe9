import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types

pytestmark = [pytest.mark.asyncio, pytest.mark.slow]

COMMAND = [sys.executable, "-P", "-m", "checker", "lsp"]
PAGE = "We expand 😀 $$ (a + b)^2 = a^2 - 2ab + b^2 $$\n"
SCRIPT = """from checker import Derivation, real
open(__file__ + ".ran", "w").close()
x = real("x")
Derivation("1").equal(x + x, 3 * x)
"""


async def start_session(client):
    await client.initialize_session(types.InitializeParams(capabilities=types.ClientCapabilities()))


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: pytest_lsp.LanguageClient):
    await start_session(lsp_client)
    yield
    await lsp_client.shutdown_session()


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[*COMMAND, "--run-scripts"]))
async def script_client(lsp_client: pytest_lsp.LanguageClient):
    await start_session(lsp_client)
    yield
    await lsp_client.shutdown_session()


def open_file(client, path, text):
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(path.as_uri(), "", 1, text)))


def change_file(client, path, text, version):
    identifier = types.VersionedTextDocumentIdentifier(version, path.as_uri())
    changes = [types.TextDocumentContentChangeWholeDocument(text)]
    client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))


def save_file(client, path):
    client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(path.as_uri())))


async def wait_for_diagnostics(client):
    return await asyncio.wait_for(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 120)


async def list_edits(client, path, span):
    params = types.CodeActionParams(types.TextDocumentIdentifier(path.as_uri()), span, types.CodeActionContext([]))
    return [action.edit.changes[path.as_uri()][0] for action in await client.text_document_code_action_async(params)]


def apply_edit(text, edit):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    points = (edit.range.start, edit.range.end)
    start, end = (sum(map(len, lines[: point.line])) + 2 * point.character for point in points)
    content = b"".join(lines)
    return content[:start].decode("utf-16-le") + edit.new_text + content[end:].decode("utf-16-le")


async def test_error_in_an_unsaved_buffer_is_marked_explained_and_fixed(client, tmp_path):
    path = tmp_path / "my page.md"
    open_file(client, path, PAGE)
    (diagnostic,) = (await wait_for_diagnostics(client)).diagnostics
    assert (diagnostic.severity, diagnostic.code) == (types.DiagnosticSeverity.Error, "sign-error")
    position = types.HoverParams(types.TextDocumentIdentifier(path.as_uri()), diagnostic.range.start)
    hover = await client.text_document_hover_async(position)
    assert "read as" in hover.contents.value and "counterexample" in hover.contents.value
    fixed = apply_edit(PAGE, (await list_edits(client, path, diagnostic.range))[0])
    assert fixed == PAGE.replace("-", "+")
    change_file(client, path, fixed, 2)
    assert not (await wait_for_diagnostics(client)).diagnostics


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "Thus\n\\begin{equation}\n  1 + 1 = 3\n\\end{equation}\n"),
        ("a.md", "Thus\n\n$$\n1 + 1 = 3\n$$\n"),
        ("a.rst", "Thus\n\n.. math::\n\n   1 + 1 = 3\n"),
    ],
)
async def test_skip_comment_removes_the_diagnostic(client, tmp_path, name, text):
    open_file(client, tmp_path / name, text)
    (diagnostic,) = (await wait_for_diagnostics(client)).diagnostics
    edit = (await list_edits(client, tmp_path / name, diagnostic.range))[-1]
    assert "check: skip" in edit.new_text
    change_file(client, tmp_path / name, apply_edit(text, edit), 2)
    assert not (await wait_for_diagnostics(client)).diagnostics


async def test_only_the_latest_edit_is_published(client, tmp_path):
    open_file(client, tmp_path / "a.md", "")
    await wait_for_diagnostics(client)
    for version in range(2, 12):
        change_file(client, tmp_path / "a.md", f"Thus $$ 1 + 1 = {version} $$", version)
    published = await wait_for_diagnostics(client)
    assert (published.version, len(published.diagnostics)) == (11, 1)


async def test_script_does_not_run_by_default(client, project):
    script = project.write("a.py", SCRIPT)
    open_file(client, script, SCRIPT)
    save_file(client, script)
    open_file(client, project.directory / "a.md", PAGE)
    assert (await wait_for_diagnostics(client)).uri.endswith("a.md")
    assert not script.with_suffix(".py.ran").exists()


async def test_enabled_script_runs_only_when_saved(script_client, project):
    script = project.write("a.py", SCRIPT)
    open_file(script_client, script, SCRIPT)
    open_file(script_client, project.directory / "a.md", PAGE)
    await wait_for_diagnostics(script_client)
    assert not script.with_suffix(".py.ran").exists()
    save_file(script_client, script)
    (diagnostic,) = (await wait_for_diagnostics(script_client)).diagnostics
    assert diagnostic.range.start.line == 3 and "counterexample" in diagnostic.message
