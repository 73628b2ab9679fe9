"""Macros from a site's configuration: YAML, MathJax and KaTeX scripts, Sphinx's conf.py. Files are only parsed."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
lazy import ast

lazy import yaml

from checker.notes.documents.builtin_macros import PROTECTED_COMMANDS
from checker.notes.documents.definitions import DEFINITION_COMMAND
from checker.notes.documents.expansion import Expander
from checker.notes.documents.macros import Macro, create_parameters
from checker.notes.documents.project import DocumentError, Project, resolve_path
from checker.notes.documents.source import MappedText

_MAX_FILES = 200
_MAX_SCRIPT_LENGTH = 200_000  # a longer script is a library, not a configuration
_CONFIGURATION_FILES = (
    *("_config.yml", "_config.yaml", "_quarto.yml", "_quarto.yaml", "_metadata.yml", "myst.yml", "mkdocs.yml"),
    *("_output.yml", "conf.py"),
)
_CONVENTIONAL_MACRO_FILES = [
    f"{prefix}macros{suffix}" for prefix in ("", "_") for suffix in (".tex", ".qmd", ".md", ".html")
]
_BOOK_INDEX_FILES = {"_quarto.yml": "index.qmd", "_bookdown.yml": "index.Rmd"}
_TEMPLATE_DIRECTORIES = ("_layouts", "_includes", "_templates", "layouts/partials", "layouts/_partials", "theme")
_TEMPLATE_SUFFIXES = (".html", ".liquid", ".hbs", ".js")
_MACRO_FILE_SUFFIXES = (
    *_TEMPLATE_SUFFIXES,
    *(".tex", ".sty", ".md", ".qmd", ".rmd", ".txt", ".yml", ".yaml", ".json", ".mjs", ".py"),
)
_MACRO_KEYS = ("macros", "math", "tex_macros", "katex_macros", "mathjax_macros")
_FILE_KEY = re.compile(
    r".*macro.*|include.*|in_header|before_body|metadata-files?|extends|extra_javascript|html_js_files|header.*"
)
_RELEVANT_YAML = re.compile(r"(?i)macros|math:|include|header|_body|metadata-file|extends|javascript|js_files|\\")
_INPUT_COMMAND = re.compile(r"\\(input|usepackage)\{([^{}]+)\}|\{\{<\s*include\s+([^<>\s]+)")
_LATEX_TOKEN = re.compile(rf"(?P<definition>{DEFINITION_COMMAND.pattern})|\\.|^[ \t]*%.*", re.MULTILINE)
_SCRIPT_STRING = r"""String\.raw`[^`]*`|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_SCRIPT_TABLE = re.compile(r"""[Mm]acros["']?\s*[:=]\s*\{""")
_SCRIPT_ENTRY = re.compile(
    rf"(?:[\s,]|//.*|/\*[\s\S]*?\*/)*+(?P<name>\w+|{_SCRIPT_STRING})\s*:\s*(?:(?P<body>{_SCRIPT_STRING})|"
    rf"\[\s*(?P<list_body>{_SCRIPT_STRING})\s*(?:,\s*[\"']?(?P<count>\d)[\"']?\s*)?"
    rf"(?:,\s*(?P<default>{_SCRIPT_STRING})\s*)?,?\s*\])"
)


class MacroLoader:
    def __init__(self, project: Project, expander: Expander) -> None:
        self.project, self.expander = project, expander
        self.is_jekyll_site = self.has_default_math_role = False
        self.errors: list[tuple[Path, DocumentError]] = []
        self._loaded_paths: set[Path] = set()

    def load_site(self, document: Path) -> None:
        """Load the configuration of each directory that encloses `document`, the outermost first."""
        self._loaded_paths.add(resolve_path(document))
        for directory in reversed(self.project.directories):
            if any(os.path.isfile(directory / name) for name in (*_CONFIGURATION_FILES, *_BOOK_INDEX_FILES)):
                for name in _CONVENTIONAL_MACRO_FILES:  # a filter or an extension may load it
                    self.load_optional_file(directory / name)
            for name in _TEMPLATE_DIRECTORIES:
                for path in _list_templates(directory / name):
                    self.load_optional_file(path)
            for name in _CONFIGURATION_FILES:
                self.load_optional_file(directory / name)
            for name, index_name in _BOOK_INDEX_FILES.items():
                if os.path.isfile(directory / name):
                    self.load_optional_file(directory / index_name)
            self.is_jekyll_site |= any(os.path.isdir(directory / name) for name in ("_layouts", "_posts"))

    def load_optional_file(self, path: Path) -> None:
        if len(self._loaded_paths) > _MAX_FILES or not self.project.has_file(path) or not self.project.contains(path):
            return
        if resolve_path(path) not in self._loaded_paths and path.suffix.lower() in _MACRO_FILE_SUFFIXES:
            self._loaded_paths.add(resolve_path(path))
            try:
                self.load_content(self.project.read_text(path, "replace"))
            except DocumentError as error:
                self.errors.append((path, error))

    def load_content(self, content: MappedText) -> None:
        path, text = Path(content.file.path), content.text
        if path.suffix in (".yml", ".yaml", ".json"):
            self.load_yaml(text, path)
        elif path.suffix == ".py":
            self.load_python(text, path)
        elif path.suffix in (".js", ".mjs"):
            self.load_script(text)
        else:
            if front_matter := re.match(r"---\n(.*?)\n---", text, re.DOTALL):
                self.load_yaml(front_matter[1], path)
            self.load_text(text[front_matter.end() if front_matter else 0 :], path)

    def load_text(self, text: str, path: Path) -> None:
        """Load the LaTeX definitions, script tables and inputs of `text`, which is in the file `path`."""
        self.load_script(text)
        for match in _INPUT_COMMAND.finditer(text):
            name = match[2] or match[3]
            self.load_reference(name if Path(name).suffix else name + (".tex" if match[1] == "input" else ".sty"), path)
        content, position = MappedText.from_string(text, str(path)), 0
        while token := _LATEX_TOKEN.search(text, position):
            position = self.expander.define_at(content, token.start()) if token["definition"] else token.end()

    def load_reference(self, name: str, path: Path) -> None:
        if "://" not in name and re.fullmatch(r"[^\n\0\\]{1,200}\.\w{1,5}", name):
            for subdirectory in ("", "docs", "_static"):
                self.load_optional_file(path.parent / subdirectory / name.lstrip("/"))

    def load_script(self, text: str) -> None:
        """Load each `macros: {...}` table of MathJax or KaTeX in the JavaScript `text`."""
        for table in _SCRIPT_TABLE.finditer(text if len(text) <= _MAX_SCRIPT_LENGTH else ""):
            position = table.end()
            while entry := _SCRIPT_ENTRY.match(text, position):
                position = entry.end()
                body = _decode_script_string(entry["body"] or entry["list_body"])
                default = [_decode_script_string(entry["default"])] if entry["default"] else []
                self.define_macro(_decode_script_string(entry["name"]), [body, entry["count"], *default])

    def load_yaml(self, text: str, path: Path) -> None:
        if not _RELEVANT_YAML.search(text):
            return
        try:
            # BaseLoader builds only strings, lists and dictionaries, whatever the tags.
            data = yaml.load(text.expandtabs(2), yaml.BaseLoader)
            self.load_data({"math": data}, path)  # the file may itself be a table of macros
        except (yaml.YAMLError, RecursionError) as error:
            problem = getattr(error, "problem", None) or "it cannot be parsed"
            self.errors.append((path, DocumentError(f"the YAML is not valid: {problem}")))

    def load_python(self, text: str, path: Path) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse(text)
            values: dict[str, object] = {}
            for statement in ast.walk(module):
                if isinstance(statement, ast.Assign | ast.AugAssign):
                    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
                    name = str(_evaluate_literal(target.slice, {})) if isinstance(target, ast.Subscript) else ""
                    name = name or ast.unparse(target)
                    values[name] = _evaluate_literal(statement.value, values)
                    self.load_data({name: values[name]}, path)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.errors.append((path, DocumentError(f"the Python source cannot be parsed: {error}")))
        else:
            self.has_default_math_role |= values.get("default_role") == "math"

    def load_data(self, data: object, path: Path) -> None:
        pending: list[tuple[object, bool]] = [(data, False)]  # each with whether its key names files
        visited: set[int] = set()  # YAML aliases can make the data cyclic or exponentially large
        while pending:
            value, names_files = pending.pop()
            if id(value) in visited:
                continue
            visited.add(id(value))
            if isinstance(value, str):
                if names_files:
                    self.load_reference(value.strip(), path)
                self.load_text(value, path)
            elif isinstance(value, list):
                pending += [(item, names_files) for item in reversed(value)]
            elif isinstance(value, dict):
                for key, item in reversed(value.items()):
                    if str(key).lower() in _MACRO_KEYS and isinstance(item, dict):
                        for name, definition in item.items():
                            if key != "math" or str(name).startswith("\\"):
                                self.define_macro(str(name), definition)
                    pending.append((item, names_files or bool(_FILE_KEY.fullmatch(str(key)))))

    def define_macro(self, name: str, definition: object) -> None:
        """`definition` is a body, MathJax's `[body, count, default]`, or MyST's `{macro: body}`."""
        if isinstance(definition, dict):
            definition = definition.get("macro")
        items: list[object] = definition if isinstance(definition, list) else [definition]
        body, count, default, *_ = [*items, None, None, None]
        name = "\\" + name.removeprefix("\\")
        if isinstance(body, str) and name not in PROTECTED_COMMANDS:
            digits: list[str] = [count] if isinstance(count, str) and re.fullmatch("[0-9]", count) else []
            parameter_count = max(map(int, digits or re.findall(r"(?<![\\#])#([1-9])", body)), default=0)
            parameters = create_parameters(parameter_count, default if isinstance(default, str) else None)
            self.expander.table.define(name, Macro(body.replace("\n", " "), parameters))


def _list_templates(directory: Path) -> Iterator[Path]:
    if os.path.isdir(directory):
        with suppress(OSError):
            for path in sorted(directory.iterdir()):
                if path.suffix in _TEMPLATE_SUFFIXES:
                    yield path
                elif path.name in ("head", "scripts", "math", "helpers"):
                    yield from (inner for inner in sorted(path.iterdir()) if inner.suffix in _TEMPLATE_SUFFIXES)


def _decode_script_string(literal: str) -> str:
    if literal.startswith("String.raw`"):
        return literal.removeprefix("String.raw")[1:-1]
    return re.sub(r"\\([\\'\"`])", r"\1", literal[1:-1]) if literal[0] in "\"'`" else literal


def _evaluate_literal(node: ast.expr, values: dict[str, object]) -> object:
    """Return the constant parts of `node` as strings, lists and dictionaries. `values` has the earlier assignments."""
    match node:
        case ast.Constant(value):
            return str(value)
        case ast.Name(name):
            return values.get(name)
        case ast.List(items) | ast.Tuple(items):
            return [_evaluate_literal(item, values) for item in items]
        case ast.Dict(keys, items):
            pairs = ((key, item) for key, item in zip(keys, items, strict=True) if isinstance(key, ast.Constant))
            return {key.value: _evaluate_literal(item, values) for key, item in pairs}
        case ast.Call(ast.Name("dict"), _, keywords):
            return {keyword.arg: _evaluate_literal(keyword.value, values) for keyword in keywords}
        case ast.Call(ast.Name("open"), [ast.Constant(str(name)), *_]):
            return f"\\input{{{name}}}"
        case ast.Call(ast.Attribute(receiver, "read"), _, _):
            return _evaluate_literal(receiver, values)
        case ast.BinOp(left, ast.Add(), right):
            return [_evaluate_literal(left, values), _evaluate_literal(right, values)]
    return None
