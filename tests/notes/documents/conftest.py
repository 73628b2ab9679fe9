import pytest

from checker.notes.documents import read_document


@pytest.fixture
def write_files(tmp_path):
    """Write a dictionary of relative paths and texts under a repository, and return the first path."""
    (tmp_path / ".git").mkdir()

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / next(iter(files))

    return write


@pytest.fixture
def read_files(write_files):
    return lambda files, **options: read_document(write_files(files), **options)


@pytest.fixture
def read_displays(read_files):
    """Return the displays of the first file without white space, and assert that reading had no error."""

    def read(files, **options):
        document = read_files(files, **options)
        displays = [block for block in document.blocks if block.kind == "display"]
        assert not document.problems
        assert not [block.error_message for block in displays if block.error_message]
        return ["".join(block.text.split()) for block in displays]

    return read
