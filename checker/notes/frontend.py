"""The stages before the search: prose, binding, and the inference of shapes from each scope's formulas."""

from collections.abc import Iterable

from checker.notes.binding.binder import DocumentBinder
from checker.notes.binding.outline import outline_sections
from checker.notes.binding.records import BoundSection
from checker.notes.documents.blocks import Block
from checker.notes.inference.usage import infer_scope_shapes


def create_binder() -> DocumentBinder:
    return DocumentBinder(infer_scope_shapes)


def bind_document(blocks: Iterable[Block]) -> list[BoundSection]:
    return list(map(create_binder().bind_section, outline_sections(blocks)))
