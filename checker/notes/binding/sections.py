"""The blocks of a section as statements, each in its scope."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from checker.diagnostics import Diagnostic, Location
from checker.notes.binding.directives import SWITCHES, iterate_inner_comments, parse_directive
from checker.notes.binding.outline import LABEL, MAX_SCOPE_DEPTH, REFERENCE, SectionOutline
from checker.notes.binding.statements import (
    GOAL_ENVIRONMENTS,
    PROOF_ENVIRONMENTS,
    Display,
    Scope,
    ScopeKind,
    Statement,
)
from checker.notes.documents.blocks import Block, BlockKind, EnvironmentKind, create_block
from checker.notes.prose import hints
from checker.notes.prose.records import Role
from checker.notes.prose.sentences import INLINE_MATH, normalize_prose
from checker.notes.syntax.chains import Chain, Link, read_chains, split_chains
from checker.notes.syntax.errors import ErrorCode, ParseError
from checker.notes.syntax.lexer import Token, format_tokens, scan_tokens

_PARAGRAPH_BREAK = re.compile(r"(?<=[\w⟧])[ \t]*\n[ \t]*\n\s*(?=[A-Z])")
_LINK_ROLES = {Link.IF: Role.CONDITION, Link.WHERE: Role.GIVEN}
_MAX_LEAD_LENGTH = 4_000


@dataclass(eq=False)
class Passage:
    """The prose between two displays or environment boundaries."""

    index: int  # as in `Statement.passage`
    scope: Scope
    follows_display: bool
    parts: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Section:
    scope: Scope
    displays: list[Display] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    mentions: list[list[Statement]] = field(default_factory=list)  # the chains of each inline formula
    problems: list[Diagnostic] = field(default_factory=list)


def parse_section(outline: SectionOutline) -> Section:
    builder = _SectionBuilder(outline)
    for index, block in enumerate(outline.blocks):
        builder.add_block(block, index)
    return builder.finish_section()


class _SectionBuilder:
    def __init__(self, outline: SectionOutline) -> None:
        self.outline, self.section = outline, Section(outline.scope)
        self.scope = self.section.scope
        self.environments: list[tuple[EnvironmentKind | None, Scope]] = []  # each with the scope outside it
        self.goal_scope: Scope | None = None  # of the last theorem or exercise, which a proof joins
        self.statement_count, self.display_count = outline.first_statement_index, outline.first_passage
        self.passage: Passage | None = None
        self.previous_display: Display | None = None  # if only prose has come since
        self.cited_labels: set[str] = set()
        self.role: Role | None = None

    @property
    def environment(self) -> EnvironmentKind | None:
        return self.environments[-1][0] if self.environments else None

    def finish_section(self) -> Section:
        self._end_passage()
        section = self.section
        displays = [display for display in section.displays if not display.block.is_inline]
        for display, following in zip(displays[-2::-1], displays[:0:-1], strict=False):
            if following.is_aside and not following.lead.startswith("and "):
                display.aside_end = following.aside_end
        return section

    def add_block(self, block: Block, block_index: int) -> None:
        match block.kind:
            case BlockKind.PROSE:
                self._add_prose(block)
            case BlockKind.DISPLAY:
                self._add_display(block, block_index)
            case BlockKind.COMMENT:
                self._add_comment(block)
            case BlockKind.BEGIN:
                self._begin_environment(block.environment)
            case BlockKind.END if self.environments:
                self._end_environment()

    def _begin_environment(self, kind: EnvironmentKind | None) -> None:
        self._end_passage()
        self.role, self.previous_display = None, None
        is_in_goal = self.scope.kind == ScopeKind.GOAL
        self.environments.append((kind, self.scope))
        if kind in PROOF_ENVIRONMENTS and not is_in_goal and self.goal_scope is not None:
            self.scope = self.goal_scope
        elif kind != EnvironmentKind.DEFINITION and not (is_in_goal and kind in PROOF_ENVIRONMENTS):
            parent = self.scope if len(self.environments) < MAX_SCOPE_DEPTH else self.section.scope
            scope_kind = ScopeKind.EXAMPLE if kind == EnvironmentKind.EXAMPLE else ScopeKind.GOAL
            self.scope = Scope(scope_kind, parent, parent.section_index)

    def _end_environment(self) -> None:
        self._end_passage()
        self.role, self.previous_display = None, None
        kind, outer_scope = self.environments.pop()
        if kind in PROOF_ENVIRONMENTS:
            self.scope.proof_ends.append(self.statement_count)
        elif kind in GOAL_ENVIRONMENTS:
            self.goal_scope = self.scope
        self.scope = outer_scope

    def _get_passage(self) -> Passage:
        if self.passage is None:
            self.passage = Passage(self.display_count, self.scope, self.previous_display is not None)
            self.section.passages.append(self.passage)
        return self.passage

    def _end_passage(self) -> str:
        text = " ".join(self.passage.parts) if self.passage is not None else ""
        if self.previous_display is not None:
            self.previous_display.following_text = text[:_MAX_LEAD_LENGTH]
        self.passage = None
        return text[-_MAX_LEAD_LENGTH:]

    def _add_comment(self, block: Block) -> None:
        if (directive := parse_directive(block.text)) is None or directive.word in SWITCHES:
            return
        is_known = directive.word == "given" or directive.predicate is not None
        statements = self._add_inline(scan_tokens(directive.latex, block.lines), block) if is_known else []
        for statement in statements:
            statement.is_directive, statement.directive_predicate = True, directive.predicate
        is_empty = directive.word == "given" and not all(statement.chain.signs for statement in statements)
        has_errors = any(isinstance(tree, ParseError) for each in statements for tree in each.parse_trees)
        if is_empty or has_errors or directive.has_words or not statements:
            self.section.problems.append(Diagnostic(Location(block.file, block.lines[0]), directive.format_error()))

    def _add_prose(self, block: Block) -> None:
        parts, position, row = [], 0, 0
        self.cited_labels.update(REFERENCE.findall(block.text))
        for match in INLINE_MATH.finditer(block.text):
            row += block.text.count("\n", position, match.start())
            lines = block.lines[row : row + match[0].count("\n") + 1]
            tokens = scan_tokens(match[1] or match[2], lines, match.start(match.lastindex or 0))
            parts.append(_remove_mention_marks(block.text[position : match.start()]))
            parts.append(self._add_mention(self._add_inline(tokens, block)))
            position, row = match.end(), row + len(lines) - 1
        text = "".join((*parts, _remove_mention_marks(block.text[position:])))
        self._get_passage().parts.append(normalize_prose(_PARAGRAPH_BREAK.sub(". ", text)))

    def _add_mention(self, statements: list[Statement]) -> str:
        self.section.mentions.append(statements)
        return f"⟦{len(self.section.mentions) - 1}⟧"

    def _add_inline(self, tokens: Sequence[Token], block: Block) -> list[Statement]:
        try:
            chains = read_chains(tokens)
        except ParseError:
            return []
        return [self._add_statement(chain, block, Role.GIVEN, None) for chain in chains]

    def _add_display(self, block: Block, block_index: int) -> None:
        lead = " ".join(self._get_passage().parts[-20:]) if block.is_inline else self._end_passage()
        display = Display(
            block, self.outline.first_block_index + block_index, lead, cited_labels=frozenset(self.cited_labels)
        )
        display.cited_labels |= frozenset(REFERENCE.findall(block.text))
        display.labels = frozenset(LABEL.findall(block.text))
        for comment, line in iterate_inner_comments(block):
            if comment.split()[:2] == ["check:", "skip"]:
                display.skipped_lines.add(line)
            else:
                self._add_comment(create_block(BlockKind.COMMENT, comment, block.file, line))
        role = self._infer_role(lead)
        display.case_start = self.display_count
        if not block.is_inline:
            display.is_aside = self.previous_display is not None and hints.is_aside(lead)
            if self.previous_display is not None and hints.continues_case(lead):
                display.case_start = self.previous_display.case_start
            display.mark = self.outline.marks[block_index]
            self.role, self.previous_display, self.cited_labels = role, display, set()
            self.display_count += 1
        display.aside_end = self.display_count
        display.skipped_lines.update(block.lines if block_index in self.outline.skipped_indices else ())
        self.section.displays.append(display)
        self._add_chains(display, {"claim": Role.DERIVED, "premise": Role.GIVEN}.get(display.mark, role))
        if block.is_inline:
            self._get_passage().parts.append(self._add_mention(display.statements))

    def _infer_role(self, lead: str) -> Role:
        if self.environment == EnvironmentKind.THEOREM:
            return hints.infer_theorem_role(lead, self.role)
        if self.environment == EnvironmentKind.EXERCISE:
            return hints.infer_exercise_role(lead, self.role)
        return Role.GIVEN if self.environment == EnvironmentKind.DEFINITION else hints.infer_role(lead, self.role)

    def _add_chains(self, display: Display, role: Role) -> None:
        tokens = scan_tokens(display.block.text, display.block.lines)
        display.latex = format_tokens(tokens)
        failure = None
        try:
            chains = read_chains(tokens)
        except (ParseError, RecursionError) as error:  # each sign still counts, as an unread step
            too_deep = ParseError(ErrorCode.SIZE_LIMIT, "the display is nested too deeply")
            failure = error if isinstance(error, ParseError) else too_deep
            chains = split_chains([token for token in tokens if token.text.strip()])
        for chain, following in zip(chains, (*chains[1:], None), strict=False):
            is_antecedent = following is not None and following.link == Link.IMPLIES and chain is chains[0]
            is_given = chain.label or is_antecedent and role == Role.CLAIM
            chain_role = Role.GIVEN if is_given else _LINK_ROLES.get(chain.link, role)
            statement = self._add_statement(
                chain, display.block, Role.CONDITION if _is_range(chain) else chain_role, display
            )
            if failure is not None:
                statement.parse_trees = [failure] * len(chain.sides)
            display.statements.append(statement)

    def _add_statement(self, chain: Chain, block: Block, role: Role, display: Display | None) -> Statement:
        statement = Statement(
            self.statement_count, chain, block, self.scope, self.environment, self.display_count, role, display
        )
        statement.parse_sides()
        self.statement_count += 1
        self.section.statements.append(statement)
        return statement


def _is_range(chain: Chain) -> bool:
    """Return whether `chain` reads like `i = 1, ..., n`."""
    values = chain.sides[-1]
    has_dots = any(token.text == "\\ldots" for token in values[:7])
    is_list = any(token.text == "," for token in values[:2])
    return has_dots and is_list and len(chain.sides[0]) < 4 and values[0].text.isdigit()


def _remove_mention_marks(text: str) -> str:
    """Keep an author's own brackets from being read as mentions."""
    return text.replace("⟦", "(").replace("«", "(")
