from checker.notes.records import DisplayRecord, NotesRecord, StepRecord, count_unknown_macros


def test_unknown_macro_is_listed_once_with_its_step_count():
    names = ["\\a", "\\b", "", "\\b"]
    steps = tuple(StepRecord(line, "unread", "", unknown_macro=name) for line, name in enumerate(names, 1))
    macros = count_unknown_macros([NotesRecord("page.md", (DisplayRecord("page.md", 1, "", steps),))])
    assert macros == [("\\b", "page.md", 2, 2), ("\\a", "page.md", 1, 1)]
