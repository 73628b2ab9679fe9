def test_loading_restores_interpreter_state(project):
    project.write("sub/_model.py", "import wave")
    project.script("sub/a.py", "import _model, sys", "sys.setrecursionlimit(500)", "ex.blank()")
    project.write(
        "main.py",
        """
        import sys
        from pathlib import Path
        from checker.audit.loading import load_script

        def get_state():
            return list(sys.path), list(sys.meta_path), sys.getrecursionlimit(), "_model" in sys.modules

        before = get_state()
        with load_script(Path("sub/a.py").resolve()) as derivations:
            print(derivations[0].label)
        print(get_state() == before)
        """,
    )
    assert project.python("main.py").stdout.split() == ["1.1", "True"]
