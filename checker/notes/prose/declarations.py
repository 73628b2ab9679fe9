"""What one sentence says of the symbols that it mentions. A word affects only the symbols that it is about."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.notes.prose.phrases import Description, iterate_descriptions
from checker.notes.prose.records import Predicate
from checker.notes.prose.sentences import MENTION, Mention, Modality, get_modality
from checker.notes.syntax.commands import split_words
from checker.notes.syntax.tree import ONE, TWO, Node, NodeKind


class Declaration(NamedTuple):
    symbol: Node
    predicate: Predicate
    modality: Modality
    mention_index: int
    arguments: tuple[Node, ...] = ()
    polarity: bool = True
    is_implied: bool = False  # as in `Description`
    is_introduction: bool = False  # "let x be a ...": it shadows what was said of the symbol before


MENTION_GROUP = r"⟦\d+⟧(?:(?: ?,)?(?: and)? ⟦\d+⟧)*"
_GROUP = re.compile(MENTION_GROUP)
_SIZE = re.compile(r"«(\d+)»")
_WORD = re.compile(r"«\d+»|[^\W\d][\w'-]*|\S")
_PREPOSITIONS = split_words("of in for on to by from with at over into between than under about through")
_PHRASE_BOUNDARIES = _PREPOSITIONS | split_words(
    "and or that which following as is are be where let if then given such whose has have using distributed but "
    "when while since because so we it"
)
_DETERMINERS = split_words("a an the any some every each all two this")
_COPULA = re.compile(
    r" ?(?:, )?(?:(?:which|that) )?(?P<negation>(?:need|may|might|does|do|is|are)(?: not|n't)(?: need| have)? )?"
    r"(?:(?:is|are) (?:assumed|taken|known|required|chosen|constrained) )?(?:must |will )?"
    r"(?P<verb>is|are|(?:to |can |may )?be|being|denotes?|represents?|isn't|aren't|(?=an? ))(?:(?![\w'])|(?<= ))"
)
_PREDICATE_WORDS = split_words("and but or that which is are ,")
_MAX_PHRASE_WORDS = 14
_MAX_CONTEXT_LENGTH = 160
_SQUARED_PREDICATES = (Predicate.POSITIVE, Predicate.SCALAR, Predicate.CONSTANT)


def iterate_declarations(sentence: str, mentions: Sequence[Mention]) -> Iterator[Declaration]:
    text = _mark_sizes(sentence, mentions)
    for group in _GROUP.finditer(text):
        before = text[max(group.start() - _MAX_CONTEXT_LENGTH, 0) : group.start()]
        after = text[group.end() : group.end() + _MAX_CONTEXT_LENGTH]
        indices = [int(index) for index in MENTION.findall(group[0])]
        words = _WORD.findall(before)
        premodifier = _take_premodifier(words)
        previous_word = "".join(words[: len(words) - len(premodifier)][-1:])
        modality = get_modality(before)
        phrase = " ".join(premodifier)
        is_plural = phrase.endswith("s")
        described = [(phrase, indices if is_plural else indices[:1])]
        if (copula := _COPULA.match(after)) and (previous_word not in _PREPOSITIONS or "that" in copula[0]):
            complement = _take_complement(after[copula.end() :])
            if copula["verb"] in ("can be", "may be") and not copula["negation"]:
                complement = f"possibly {complement}"
            is_negated = bool(copula["negation"]) or "n't" in copula["verb"]
            is_singular = copula["verb"] in ("is", "isn't", "denotes", "represents", "")
            described.append((f"{'not ' * is_negated}{complement}", indices[-1:] if is_singular else indices))
        elif previous_word in ("with", "for") and not premodifier and after[1:2].isalpha():  # "with A symmetric"
            adjectives = re.match(
                r"(?: (?:symmetric|positive|negative|semi-?definite|definite|invertible|real|and)\b)+(?! [a-z]{4})",
                after,
            )
            described.append((adjectives[0].strip().removesuffix(" and") if adjectives else "", indices))
        is_introduced = bool(re.search(r"\b(let|consider|any|arbitrary|general)\b", f"{previous_word} {phrase}"))
        for phrase, subject_indices in described:
            descriptions = list(iterate_descriptions(_SIZE.sub("", phrase).strip()))
            size = _SIZE.search(phrase)
            has_noun = any(each.predicate in (Predicate.MATRIX, Predicate.VECTOR) for each in descriptions)
            is_introduction = is_introduced and (has_noun or bool(re.search(r"\b(an?|any|arbitrary)\b", phrase)))
            for index in subject_indices:
                template = Declaration(ONE, Predicate.SHAPE, modality, index, is_introduction=is_introduction)
                for subject in mentions[index].subjects:
                    yield from _describe_subject(template._replace(symbol=subject), descriptions)
                    if size and has_noun and (shape := _get_shape(mentions[int(size[1])], descriptions)):
                        yield template._replace(symbol=subject, arguments=shape)


def _mark_sizes(sentence: str, mentions: Sequence[Mention]) -> str:
    """Write `«k»` for each mention that is a size, as in "an $n \\times p$ matrix" and "$d$-dimensional"."""
    text = re.sub(r"⟦(\d+)⟧ ?-? ?(?:dim\w*|(?=vector))", r"«\1» ", sentence)
    return MENTION.sub(lambda match: f"«{match[1]}»" if mentions[int(match[1])].dimensions else match[0], text)


def _take_premodifier(words: Sequence[str]) -> list[str]:
    """Return the noun phrase at the end of `words`, as "a symmetric, invertible matrix"."""
    phrase: list[str] = []
    for word in reversed(words[-_MAX_PHRASE_WORDS:]):
        is_link = word in (",", "and") and len(phrase) > 1
        if not is_link and (word in _PHRASE_BOUNDARIES or not (word[0].isalpha() or word[0] == "«")):
            break
        phrase.insert(0, word)
        if word in _DETERMINERS:
            return phrase
    links = [index for index, word in enumerate(phrase) if word in (",", "and")]
    return phrase[links[-1] + 1 :] if links else phrase


def _take_complement(text: str) -> str:
    """Return the adjectives and the noun phrase at the start of `text`, up to the next clause."""
    words = _WORD.findall(text)[: _MAX_PHRASE_WORDS + 1]
    phrase: list[str] = []
    for word in words:
        starts_clause = word in ("is", "are") and phrase[-1:] not in (["that"], ["which"])
        is_boundary = word in _PHRASE_BOUNDARIES or not (word[0].isalpha() or word[0] == "«")
        if starts_clause or is_boundary and word not in _PREDICATE_WORDS:
            links = [index for index, each in enumerate(phrase) if each in (",", "and", "but", "or")]
            if word == "⟦" or starts_clause:  # the last conjunct describes another subject
                phrase = phrase[: links[-1]] if links else phrase if word == "⟦" else []
            elif word in ("to", "on", "for", "when", "if") and phrase[-1:] != ["matrix"] and not links:
                is_restricted = word == "to" or not _DETERMINERS.intersection(phrase)  # "positive for x > 1"
                phrase = [] if is_restricted else phrase
            elif word == "of" and phrase[-1:] in (["diagonal"], ["negative"], ["square"], ["function"]):
                phrase = []
            break
        phrase.append(word)
    # A later conjunct with a determiner has a subject of its own, as in "A is symmetric and the noise positive".
    return re.split(r" (?:,|and|but) (?:the|its|their|this|these)\b", " ".join(phrase))[0].strip(" ,")


def _describe_subject(template: Declaration, descriptions: Sequence[Description]) -> Iterator[Declaration]:
    symbol = template.symbol.args[0] if template.symbol.op == NodeKind.RUN else template.symbol
    for predicate, polarity, is_implied in descriptions:
        subject = symbol
        if symbol.op == NodeKind.POW and symbol.args[1] == TWO and predicate in _SQUARED_PREDICATES:
            subject, is_implied = symbol.args[0], predicate == Predicate.POSITIVE
        if subject.op in (NodeKind.NAME, NodeKind.APPLY):
            yield template._replace(symbol=subject, predicate=predicate, polarity=polarity, is_implied=is_implied)


def _get_shape(size: Mention, descriptions: Sequence[Description]) -> tuple[Node, ...]:
    if len(size.dimensions) == 2:
        return size.dimensions
    is_vector = any(description.predicate == Predicate.VECTOR for description in descriptions)
    return (size.value, ONE) if is_vector and size.value is not None and not size.dimensions else ()
