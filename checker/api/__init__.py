"""The public names that join several layers. Importing this package registers the notebook renderer."""

from checker.ir.results import NotebookValue
lazy from checker.report import notebook

NotebookValue.renderers.append(lambda value: notebook.render_fragment(value))
