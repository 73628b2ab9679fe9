from checker.notes.documents.discovery import find_documents


def test_ignored_generated_and_editor_files_are_skipped(write_files, tmp_path):
    skipped = ["._a.md", ".#a.md", "#a.md", "env/pyvenv.cfg", "env/a.md", "_build/a.md", "out/a.md", "b/draft.md"]
    expected = ["a.md", "b/c.rst", "b/draft2.md"]
    write_files({".gitignore": "out/\ndraft*", "b/.gitignore": "!draft2.md", **dict.fromkeys(skipped + expected, "")})
    assert find_documents(tmp_path) == [tmp_path / name for name in expected]
    assert find_documents(tmp_path / "b") == [tmp_path / name for name in expected[1:]]
    assert find_documents(tmp_path / "out") == [tmp_path / "out/a.md"]
