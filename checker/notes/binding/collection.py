"""Collects the facts and the assumptions that one section states."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.notes.binding import usage
from checker.notes.binding.assumptions import SectionDeclarations
from checker.notes.binding.declarations import (
    Predication,
    iterate_mutual_independences,
    iterate_predications,
    iterate_subjects,
)
from checker.notes.binding.dependence import iterate_loose_dependences
from checker.notes.binding.distributions import make_density
from checker.notes.binding.facts import (
    get_subject,
    is_definable,
    iterate_annotation_facts,
    iterate_chain_facts,
    make_fact,
)
from checker.notes.binding.mentions import SectionProse
from checker.notes.binding.nodes import collect_stems, is_relation
from checker.notes.binding.records import Fact, FactKind
from checker.notes.binding.scopes import AssumptionEntry, FactEntry
from checker.notes.binding.sections import Section
from checker.notes.binding.statements import Scope, Statement
from checker.notes.binding.symbols import Assumption, Origin
from checker.notes.prose import hints
from checker.notes.prose.records import Hint, Predicate, Role
from checker.notes.prose.sentences import Modality
from checker.notes.syntax.lexer import format_tokens
from checker.notes.syntax.tree import Node, NodeKind, is_capital, make_relation

_SIGN_PREDICATES = (Predicate.POSITIVE, Predicate.NONNEGATIVE, Predicate.NEGATIVE, Predicate.NONPOSITIVE)


def iterate_fact_entries(section: Section, prose: SectionProse) -> Iterator[FactEntry]:
    defined: set[tuple[Scope, Node]] = set()
    for statement in section.statements:
        if (display := statement.display) is not None and not display.block.is_inline:
            display_hints = set(hints.iterate_display_hints(display.lead, display.following_text))
            statement.is_introduction = Hint.SAID_DEFINITION in display_hints and statement.role == Role.GIVEN
            statement.modality = Modality.DENIED if Hint.SAID_WRONG in display_hints else Modality.ASSERTED
        statement.is_introduction |= any(sign.text == ":=" for sign in statement.chain.signs[:1])
        for fact in iterate_chain_facts(statement):
            subject = get_subject(fact.left)
            is_equation = fact.sign == "=" and not fact.first_sign_index and is_definable(fact.left)
            is_new = statement.is_introduction or (statement.scope, subject) not in defined
            is_assignment = statement.display is None and not statement.is_directive and fact.right.node_count == 1
            is_local = statement.modality == Modality.CONDITIONAL and not statement.is_hypothesis or is_assignment
            is_definition = is_equation and is_new and not is_local and not fact.step_id.sign_index
            defined.update([(statement.scope, subject)] * is_definition)
            fact = replace(fact, is_definition=is_definition, is_local=is_local and fact.sign == "=")
            yield _make_entry(fact, statement, statement.modality, statement.is_introduction and is_equation)
        for fact in iterate_annotation_facts(statement, prose.usage) if statement.display else ():
            yield _make_entry(replace(fact, is_local=True), statement, Modality.ASSERTED)
    for equation, statement in prose.equations:
        yield _make_entry(make_fact(equation.formula, statement, FactKind.PROSE), statement, equation.modality)


def _make_entry(fact: Fact, source: Statement, modality: Modality, is_introduction: bool = False) -> FactEntry:
    return FactEntry(fact, source, modality, collect_stems(fact.formula), is_introduction)


def add_declarations(section: Section, prose: SectionProse, index: SectionDeclarations) -> list[AssumptionEntry]:
    """Add the declarations of `section` to `index`, and return those that apply in reading order."""
    entries = []
    is_discrete = any(hints.mentions_discrete_values(part) for passage in section.passages for part in passage.parts)
    for declaration, statement in prose.declarations:
        symbol, predicate = declaration.symbol, declaration.predicate
        if predicate == Predicate.ORTHOGONAL and not is_capital(symbol):
            continue  # vectors are orthogonal to each other, which is a relation
        origin = Origin.USAGE if declaration.is_implied else Origin.PROSE
        location = statement.get_location()
        assumption = Assumption(symbol, predicate, origin, location, declaration.arguments, declaration.polarity)
        is_goal = statement.modality == Modality.GOAL and declaration.modality != Modality.ASSUMED
        modality = Modality.GOAL if is_goal else declaration.modality
        entries.append(AssumptionEntry(assumption, statement, modality, declaration.is_introduction))
    for statement in section.statements:
        for symbol, predicate, arguments in _iterate_stated_predications(statement):
            if predicate == Predicate.DISTRIBUTED and is_discrete and arguments[0].text == "Uniform":
                continue
            origin = Origin.DIRECTIVE if statement.is_directive else Origin.FORMULA
            assumption = Assumption(symbol, predicate, origin, statement.get_location(), arguments)
            is_introduction = statement.is_introduction and predicate in (Predicate.SHAPE, Predicate.SCALAR)
            if statement.is_directive:
                index.add_to_scope(section.scope, assumption)
            elif predicate not in _SIGN_PREDICATES or _is_assumed(statement):
                entries.append(AssumptionEntry(assumption, statement, statement.modality, is_introduction))
            if predicate == Predicate.DISTRIBUTED:
                _add_domains(make_density(symbol, arguments[0]).subtrees, statement, index)
    index.add_entries(entries)
    return entries


def _is_assumed(statement: Statement) -> bool:
    """Return whether the sign that `statement` gives a symbol outlasts the next display."""
    is_membership = "\\in" in statement.signs
    return is_membership or statement.is_hypothesis or statement.modality != Modality.ASSERTED or not statement.passage


def _iterate_stated_predications(statement: Statement) -> Iterator[Predication]:
    subjects = statement.trees[0]
    if statement.directive_predicate == Predicate.INDEPENDENT and subjects is not None:
        yield from iterate_mutual_independences(subjects)
    elif statement.directive_predicate is not None and subjects is not None:
        yield from (Predication(each, statement.directive_predicate) for each in iterate_subjects(subjects))
    label = format_tokens(statement.chain.label)
    has_times = any(token.text == "\\times" for side in statement.chain.sides[1:] for token in side)
    for relation in statement.iterate_relations():
        yield from iterate_predications(relation, label, has_times)
        is_about_name = subjects is not None and subjects.op == NodeKind.NAME and subjects != relation.args[0]
        if subjects is not None and is_about_name and is_relation(relation, "\\in", "\\sim"):  # y = A x \in R^n
            yield from iterate_predications(make_relation(relation.text, subjects, relation.args[1]), label, has_times)


def add_usage(section: Section, index: SectionDeclarations) -> None:
    """Add what the formulas of `section` show by use. A domain holds from its formula on."""
    for statement in section.statements:
        domains = list(iterate_domains(statement))
        counts = {each.symbol for each in domains if each.predicate == Predicate.INTEGER}
        for domain in domains:
            origin = Origin.USAGE if domain.symbol in counts else Origin.OTHER_STEP
            index.add_to_scope(statement.scope, domain._replace(origin=origin), statement.index)
        for dependence in iterate_loose_dependences(statement):
            index.add_to_scope(statement.scope, dependence, statement.index)
        parts = _list_subtrees(statement)
        parts += statement.iterate_relations()
        for predication in (*usage.iterate_random_predications(parts), *usage.iterate_dependence_predications(parts)):
            index.add_to_scope(statement.scope, make_usage_assumption(predication, statement))


def _list_subtrees(statement: Statement) -> list[Node]:
    return list(dict.fromkeys(part for tree in statement.trees if tree is not None for part in tree.subtrees))


def iterate_domains(statement: Statement) -> Iterator[Assumption]:
    """Yield the signs under which the chain of `statement` is defined."""
    for predication in dict.fromkeys(usage.iterate_domain_predications(_list_subtrees(statement))):
        yield make_usage_assumption(predication, statement)


def _add_domains(parts: Sequence[Node], statement: Statement, index: SectionDeclarations) -> None:
    for predication in usage.iterate_domain_predications(parts):
        index.add_to_scope(statement.scope, make_usage_assumption(predication, statement), statement.index)


def make_usage_assumption(predication: Predication, statement: Statement) -> Assumption:
    symbol, predicate, arguments = predication
    return Assumption(symbol, predicate, Origin.USAGE, statement.get_location(), arguments)
