"""What the words around a display say of it: its role, and hints on its steps."""

import re
from collections.abc import Iterator

from checker.notes.prose.records import Hint, Role
from checker.notes.prose.sentences import (
    CITATION_MARK,
    MENTION,
    Modality,
    get_first_sentence,
    get_last_sentence,
    get_modality,
    remove_citations,
    split_sentences,
)
from checker.notes.syntax.commands import split_words

_DERIVED = re.compile(
    r"\b(thus|hence|therefore|so|then|we (have|get|obtain|find|arrive|see|derive|can)|one (has|gets|obtains|arrives)|"
    r"gives?|yield\w*|becomes?|follows?|plug\w*|substitut\w*|appl\w+|combin\w+|rearrang\w+|deriv\w+|finally|"
    r"simplif\w+|rewrit\w+|equivalent\w*|solv\w+|results?|leads?|impl\w+|reads|develop\w*|reduces?|expand\w*|"
    r"multiply\w*|collect\w*|ergo|complet\w+|consequently|calculated?|comput\w+|evaluat\w+|using|obtained|turns|means|"
    r"conclude|differentiat\w+|integrating)\b"
)
_GIVEN = re.compile(
    r"\b(let(?!'s| us)|assum\w+|suppos\w+|consider\w*|defin\w+|denot\w+|subject to|constraints?|introduc\w+|choos\w+|"
    r"recall\w*|hypothes[ie]s|requir\w+|conditions?|parametri[sz]\w+|writing)\b"
)
_ASIDE = re.compile(r"\W*(and |as well as )?(where|with|in which|for|if|whenever|given|and|as well as)\b")
_EXPLANATION = re.compile(
    r"\W*(and )?(where|with|in which|for|if|when(ever)?|given|here|since|because|as|assuming|provided|subject to)\b"
)
_ASSERTS = re.compile(r"\b(then|show|prove|verify)\b")
_ASKS = re.compile(r"\b(show|prove|verify|derive|check|deduce|confirm|demonstrate)\b")
_FORMULA_NOUN = r"(formula|equation|equality|identity|derivation|claim|answer|result|statement|step|proof|expression)"
_WRONG = r"(wrong|incorrect|false|invalid|erroneous|flawed)"
_SAID_WRONG = re.compile(
    r"\b(mistakes? (is|would be|here)|(common|frequent|typical|classic) (mistake|error|misconception)|tempt(ing|ed)|"
    r"fallacy|contradiction|absurd|might (think|expect|guess)|not (true|the case) that|(find|spot) the (error|mistake)|"
    rf"(wrongly|incorrectly|erroneously|mistakenly) (writ|wrote|conclud|claim|assum|deriv|think|stat)\w*|"
    rf"{_WRONG} {_FORMULA_NOUN}|(this|that|which|it|following|{_FORMULA_NOUN}),? (is|are|would be) (\w+ly |also )?"
    rf"({_WRONG}|not (true|correct|valid)|a mistake)|"
    rf"(this|that|which|following|{_FORMULA_NOUN}) (does not|doesn't) hold)"
)
_REASON = re.compile(
    r"\b(because|since|if|when|assum\w+|zero|orthogonal\w*|orthonormal\w*|independen\w+|vanish\w*|under|case|fact|"
    r"propert\w+|sums? to|symmetr\w+|idempoten\w+|constraints?|equally|setting|limit|large)\b"
)
_ALGEBRA = re.compile(
    r"\b(expand|multiply|collect|simplif|rearrang|regroup|factor(ing|i[sz])|differentiat|complet\w+ the square)"
)
_INDEPENDENCE = re.compile(r"independen|\bi\.?i\.?d\b|uncorrelated|markov|only (through|on|via)|d-separat|factori[sz]")
_STRUCTURE = re.compile(r"orthonormal|orthogonal|unit (norm|length|vector)|eigenvec|idempoten|normali[sz]ed vec")
_SPECIAL_MATRICES = re.compile(
    r"\b(projection|projector|rotation|permutation|diagonal|symmetric|commut\w+|involut\w+|triangular)\b"
)
_SPECIAL_VALUES = re.compile(
    r"\bone.hot|\b(1|one).of.(k|⟦)|\b(are|is|be) (an? )?(binary|boolean|indicators?)\b|"
    r"\bbinary (label|variable|target|data)|\bin (binary|ternary|octal|hexadecimal)\b|"
    r"\b(0 or 1|zero or one|rademacher|spins?|gf ?\(|modulo|dual numbers?|nilpotent)"
)
_COMPLEX_NUMBERS = re.compile(r"\bcomplex.(number|valued|conjugate|root|eigen|plane|exponential)|imaginary|\bfourier")
_MATRICES = re.compile(r"matri(x|ces|z)|multivariate")
_EXISTENTIAL = re.compile(r"\b(?:for (?:some|a suitable|a certain)|there (?:exists?|is|are))\b[^⟦.]{0,30}(?:⟦(\d+)⟧)?")
_VANISHES = re.compile(r"\b(zero|vanish\w*|drops? out)\b")
_GENERAL_CASE = re.compile(r"\b(general(?:ly)?|arbitrary|otherwise|conversely|on the other hand|now)\b")
_LINK_WORDS = split_words(
    "and or so thus hence therefore then now next finally also we one it this that which is are be has have get "
    "gets gives yields obtain find see follows becomes let the as in of to all cite"
)
_LEAD_CUES = {
    Hint.SAID_DERIVED: _DERIVED,
    Hint.SAID_ALGEBRA: _ALGEBRA,
    Hint.REASON_BEFORE: _REASON,
    Hint.SAID_UNIVERSAL: re.compile(r"\bfor (all|any|every|each|arbitrary)\b|\bidentit(y|ies)\b(?! matri)|\balways\b"),
    Hint.SET_TO_ZERO: re.compile(
        r"\b(sett?(ing)?|equat(e|ing)|is|be|equals?|becomes)\b.{0,90}\b(zero|to 0|⟦\d+⟧ ?$)|"
        r"\broots?\b|stationar|optimality|first.order condition"
    ),
    Hint.SOLVING: re.compile(r"\b(solv\w+|equat(e|ing)|satisf\w+|requir\w+|must|conditions?|if)\b"),
    Hint.SPECIAL_CASE: re.compile(
        r"\b(skew|anti-?symmetric|for (very )?(large|small)|asymptotically|shares? (one|a|the)|exchangeable|"
        r"identically distributed|standardi[sz]ed|stationarity|intersect|cross(es)? (at|where|when)|"
        r"at (the|an?|its) (optimum|minimum|maximum|equilibrium|steady state|fixed point)|special case)\b"
    ),
    Hint.VARIANT: re.compile(r"\b(instead|alternative\w*|without|variants?|versions?|similarly|likewise|whereas)\b"),
}
_DEFINITION = re.compile(r"\b(let(?!'s| us)|defin(e[sd]?|ing)|denot\w+|introduc\w+|(is|are) called|shorthand|put)\b")
_CITED = re.compile(rf"\b(recall|remember|known|(by|from) (the )?(\w+'s )?(theorem|lemma|law))\b|{CITATION_MARK}")
_SENTENCE_CUES = {
    Hint.SAID_WRONG: _SAID_WRONG,
    Hint.CONSTANTS_DROPPED: re.compile(
        r"\b((additive|normali[sz]\w+|a|the|some) constants?(?! ⟦)|constant (terms?|factors?)|constants|drop\w*|"
        r"ignor\w+|omit\w*|negl\w+|irrelevant|up to|proportional|(not|n't) depend\w*|terms (that )?depend\w*|"
        r"(keep|retain)\w* only)\b"
    ),
    Hint.RESCALED: re.compile(
        r"\b(absorb\w*|rescal\w+|flip\w*|negat(e|ed|ing)|redefin\w+|up to|(constant|overall) factors?|"
        r"(drop|ignor|omit)\w* (the |all )?constants?|not (move|change|affect))\b"
    ),
    Hint.APPROXIMATE: re.compile(r"\b(approximat\w+|roughly|to (first|second|leading) order|negligible)\b"),
    Hint.SAID_EXISTENTIAL: _EXISTENTIAL,
    Hint.UNSTATED_INDEPENDENCE: _INDEPENDENCE,
}
_SECTION_CUES = {
    Hint.UNSTATED_INDEPENDENCE: _INDEPENDENCE,
    Hint.UNSTATED_STRUCTURE: _STRUCTURE,
    Hint.UNSTATED_VALUES: _SPECIAL_VALUES,
}
SECTION_HINTS = (*_SECTION_CUES, Hint.UNPARSED_PROSE)


def infer_role(lead: str, previous_role: Role | None) -> Role:
    """Return the role of a display from the words that `lead` to it and the role of the display before them."""
    lead = remove_citations(lead)
    sentence = get_last_sentence(lead)
    if previous_role is not None and _is_conjunction(lead):
        return previous_role
    if previous_role is not None and re.fullmatch(r"\W*(such|so) that\W*", lead):
        return Role.DERIVED
    if get_modality(sentence) == Modality.GOAL:
        return Role.CLAIM
    derived, given = (max((match.end() for match in cue.finditer(sentence)), default=0) for cue in (_DERIVED, _GIVEN))
    return Role.DERIVED if derived > given else Role.GIVEN


def infer_theorem_role(lead: str, previous_role: Role | None) -> Role:
    """Return the role of a display in the statement of a theorem."""
    lead = remove_citations(lead)
    sentence = get_last_sentence(lead)
    if previous_role is not None and _is_conjunction(lead):
        return previous_role
    if previous_role is not None and is_aside(lead) and not sentence.startswith("and"):
        return Role.GIVEN
    is_opening = previous_role is None and not _GIVEN.search(sentence) and "given " not in sentence[:20]
    is_hypothesis = bool(re.search(r"\b(if|let|suppose|assume)\b[^,;]*$", sentence)) and not _ASSERTS.search(sentence)
    is_asserted = _ASSERTS.search(lead) or previous_role == Role.CLAIM or is_opening
    return Role.CLAIM if is_asserted and not is_hypothesis else Role.GIVEN


def infer_exercise_role(lead: str, previous_role: Role | None) -> Role:
    """Return the role of a display in the statement of an exercise."""
    sentence = get_last_sentence(remove_citations(lead))
    asks, gives = (max((match.end() for match in cue.finditer(sentence)), default=0) for cue in (_ASKS, _GIVEN))
    return Role.CLAIM if asks > gives else infer_role(lead, previous_role)


def _is_conjunction(lead: str) -> bool:
    return lead.strip(" ,:") in ("", "and", "or", "as well as")


def is_aside(lead: str) -> bool:
    """Return whether `lead` continues the sentence of the display before it, to say what its symbols are."""
    return bool(_ASIDE.match(lead)) and get_last_sentence(lead) == lead.rstrip(" .:")


def explains_display(following_text: str) -> bool:
    """Return whether the first sentence of `following_text` says what holds in the display before it."""
    return bool(_EXPLANATION.match(following_text))


def introduces_symbol(prefix: str) -> bool:
    """Return whether the formula after `prefix`, the start of its sentence, gives a symbol a new meaning."""
    cue = r"(\b(let|define|consider|put|for (all|any|every))|^writ(e|ing))"
    return bool(re.search(cue + r"( (now|an?|the|[a-z]+ [a-z]+))? $", prefix))


def states_conclusion(prefix: str) -> bool:
    """In a theorem, return whether the formula after `prefix` is a conclusion, and not a hypothesis."""
    return bool(re.search(r"\b(then|it holds that|we have)\b(?!.*\b(where|with|for|if|given|of|between)\b)", prefix))


def continues_case(lead: str) -> bool:
    """Return whether the display after `lead` is still about the case that an earlier "if" opened."""
    is_consequence = _is_conjunction(lead) or is_aside(lead) or bool(_DERIVED.search(get_last_sentence(lead)))
    opens_case = _GENERAL_CASE.search(lead) or get_modality(lead) == Modality.CONDITIONAL
    return is_consequence and not opens_case and len(split_sentences(lead.strip(" ."))) == 1


def iterate_display_hints(lead: str, following_text: str) -> Iterator[Hint]:
    """Yield the hints of the sentence that a display stands in."""
    cited_sentence = get_last_sentence(lead)
    before, after = remove_citations(cited_sentence), remove_citations(get_first_sentence(following_text))
    yield from (hint for hint, cue in _LEAD_CUES.items() if cue.search(before))
    yield from (hint for hint, cue in _SENTENCE_CUES.items() if cue.search(before) or cue.search(after))
    definition, derived = (max((m.end() for m in cue.finditer(before)), default=0) for cue in (_DEFINITION, _DERIVED))
    is_explained = _VANISHES.search(" ".join(split_sentences(following_text.lstrip(" ."))[:2][:-1] or [after]))
    flags = {
        Hint.SAID_DEFINITION: definition > derived,
        Hint.SAID_CITED: _CITED.search(cited_sentence),
        Hint.REASON_AFTER: _REASON.search(after),
        Hint.ANNOTATED_ROW: is_explained and following_text.strip()[-1:] in (".", "!") or _VANISHES.search(after[:60]),
        Hint.UNSTATED_STRUCTURE: _SPECIAL_MATRICES.search(lead),
    }
    yield from (hint for hint, flag in flags.items() if flag)


def iterate_section_hints(text: str) -> Iterator[Hint]:
    """Yield the hints that the prose `text` gives to every later step of its section."""
    yield from (hint for hint, cue in _SECTION_CUES.items() if cue.search(text))
    if any(_has_content_words(sentence) and not _ALGEBRA.search(sentence) for sentence in split_sentences(text)):
        yield Hint.UNPARSED_PROSE


def _has_content_words(sentence: str) -> bool:
    return not _LINK_WORDS.issuperset(re.findall(r"[^\W\d]{2,}", sentence))


def mentions_matrices(text: str) -> bool:
    return bool(_MATRICES.search(text))


def mentions_unnamed_matrices(sentence: str) -> bool:
    """Return whether `sentence` speaks of matrices without naming them, as in "for the matrices above"."""
    return "matrices" in sentence and not MENTION.search(sentence)


def mentions_complex_numbers(text: str) -> bool:
    return bool(_COMPLEX_NUMBERS.search(text))


def mentions_discrete_values(text: str) -> bool:
    return "discrete" in text


def find_existential_mentions(text: str) -> list[int]:
    """Return the index of each mention that `text` introduces by "for some" or "there exists"."""
    return [int(match[1]) for match in _EXISTENTIAL.finditer(text) if match[1]]
