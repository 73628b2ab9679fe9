import gc
import pickle
import weakref

import pytest

from checker.notes.syntax.tree import ONE, Node, NodeKind, make_name, make_sum


def test_equal_trees_without_spans_are_one_object():
    tree = make_sum((make_name("x"), ONE))
    assert make_sum((make_name("x"), ONE)) is tree is pickle.loads(pickle.dumps(tree))
    assert tree != make_sum((ONE, make_name("x")))


def test_a_parsed_tree_equals_its_interned_tree(build_tree):
    parsed, interned = build_tree("x + 1"), make_sum((make_name("x"), ONE))
    assert parsed.strip_spans() is interned
    assert parsed == interned and interned == parsed and interned in {parsed} and parsed in {interned}
    assert parsed != build_tree("x + 2") and interned != build_tree("x + 2")
    assert all(part.span is None for part in interned.subtrees)


def test_a_new_parent_keeps_the_spans_of_its_arguments(build_tree):
    first, second = build_tree("x + x").args
    assert first.span != second.span
    assert [Node(NodeKind.NEG, (arg,)).args[0].span for arg in (first, second)] == [first.span, second.span]


@pytest.mark.slow
def test_one_collection_frees_an_unused_tree():
    tree = Node(NodeKind.NEG, (make_name("unused name"),))
    references = [weakref.ref(part) for part in tree.subtrees]
    del tree
    gc.collect()
    assert [reference() for reference in references] == [None, None]
