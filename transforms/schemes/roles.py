"""Gives a mention its grammatical role and the level of its clause.

The tree of a spoken sentence is often wrong, so case and the chains decide first: a phrase is a
subject where a predicate's marker is in its chain. As in the paper's labels, only subjects and
objects have a level.
"""

from schemas.document import MARKER_TAGS, Mention
from schemas.sentence import Word
from transforms.schemes.draft import Draft, is_agreement, place_of

_SUBORDINATE = ("Conv", "Part", "Vnoun")


def add_roles(draft: Draft) -> None:
    for mention in draft:
        if mention.link_predicted and not mention.role and place_of(mention):
            mention.role, predicate = (
                _of_phrase(draft, mention) if mention.words else _of_zero(draft, mention)
            )
            if mention.role in ("subj", "obj"):
                is_lower = predicate and _is_subordinate(draft, mention.sentence, predicate)
                mention.clause = "subordinate" if is_lower else "matrix"


def is_clause_subject(draft: Draft, mention: Mention) -> bool:
    """Says whether a possessive is the subject of a participle or a verbal noun."""
    if mention.tag not in MARKER_TAGS or is_agreement(mention):
        return False
    word = draft.head(mention)
    return word.upos == "VERB" and word.features.get("VerbForm") in _SUBORDINATE


def _of_zero(draft: Draft, zero: Mention) -> tuple[str, int | None]:
    if zero.tag == "Obj":
        return "obj", zero.owner
    if zero.tag not in MARKER_TAGS or is_agreement(zero) or is_clause_subject(draft, zero):
        return "subj", zero.owner
    return "poss", None


def _of_phrase(draft: Draft, phrase: Mention) -> tuple[str, int | None]:
    index, head = phrase.sentence, draft.head(phrase)
    case, words = head.features.get("Case", "Nom"), draft.plain[index]
    zeros = [each for each in draft.by_sentence[index] if each.is_zero and each.owner]
    markers = (m for m in zeros if m.entity == phrase.entity and m.tag in MARKER_TAGS)
    later = [each for each in markers if place_of(each) > head.id]
    if draft.talk.postpositions.intersection(words[head.id : head.id + 1]):
        return "other", None
    if case == "Gen":
        is_subject = later and is_clause_subject(draft, later[0])
        return ("subj", later[0].owner) if is_subject else ("poss", None)
    if case not in ("Nom", "Acc") or (index, head.id) in draft.vocatives:
        return "other", None
    predicate = _predicate(draft, index, head)
    if case == "Acc":
        return "obj", predicate
    subjects = {each.owner: each for each in zeros if is_agreement(each)}
    if head.id in subjects:
        return "other", None  # A predicate itself.
    if agreeing := [each for each in later if is_agreement(each) or is_clause_subject(draft, each)]:
        return "subj", agreeing[0].owner
    if later and later[0].owner == head.id + 1:
        return "other", None  # The first noun of a compound.
    if predicate and predicate in subjects:
        if subjects[predicate].entity == phrase.entity:
            return "subj", predicate
        if draft.person(phrase) or draft.talk.is_demonstrative(words[head.id - 1]):
            return "subj", None  # A bare pronoun is no object.
        return ("obj", predicate) if predicate > head.id else ("other", None)
    rest = (each for each in words[head.id :] if not draft.talk.is_question_particle(each))
    is_subject = any(map(str.isalpha, rest)) or "subj" in head.deprel
    return ("subj", predicate) if is_subject else ("other", None)


def _predicate(draft: Draft, index: int, head: Word) -> int | None:
    """Gives the next verb or marked predicate before a comma, or else the last one before.

    In `kabloyu çıkarıp ver` the object is the main verb's too, and counts as that.
    """
    sentence = draft.document.sentences[index]
    marked = {m.owner for m in draft.by_sentence[index] if is_agreement(m)}
    with_object = {m.owner for m in draft.by_sentence[index] if m.tag == "Obj"}

    def is_predicate(word: int) -> bool:
        return word in marked or sentence.upos[word - 1] == "VERB"

    for word in range(head.id + 1, len(sentence) + 1):
        is_shared = word + 1 in marked - with_object and draft.talk.is_converb(
            draft.plain[index][word - 1]
        )
        if is_predicate(word) and not is_shared:
            return word
        if sentence.forms[word - 1] == ",":
            break
    return next(filter(is_predicate, range(head.id - 1, 0, -1)), None)


def _is_subordinate(draft: Draft, index: int, predicate: int) -> bool:
    features = draft.document.sentences[index].word(predicate).features
    is_finite = any(is_agreement(m) and m.owner == predicate for m in draft.by_sentence[index])
    is_conditional = "Cnd" in features.get("Mood", "")
    return is_conditional or (not is_finite and features.get("VerbForm") in _SUBORDINATE)
