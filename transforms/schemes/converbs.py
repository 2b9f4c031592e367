"""Adds the unwritten subjects of converbs, which no suffix shows."""

from schemas.document import Mention
from transforms.schemes.draft import Draft, is_agreement, move, place_of
from transforms.schemes.roles import is_clause_subject

# About how often each rule is right on corpus/dialogs/train.
_SAME_SUBJECT, _MAY_CHANGE = 0.9, 0.65


def add_converb_subjects(draft: Draft) -> None:
    """A converb has the subject of the predicate that it leads up to, unless one is written."""
    for index in draft.spoken:
        feats = draft.document.sentences[index].feats
        for word, text in enumerate(draft.plain[index], 1):
            if "VerbForm=Conv" in feats[word - 1] and draft.talk.is_converb(text):
                _add_subject(draft, index, word)


def _add_subject(draft: Draft, index: int, word: int) -> None:
    mentions = draft.by_sentence[index]
    subjects = [m for m in mentions if is_agreement(m) or is_clause_subject(draft, m)]
    before = [each for each in subjects if place_of(each) < word]
    main = next(
        (each for each in subjects if place_of(each) > word), before[-1] if before else None
    )
    if not main or any(each.owner == word for each in subjects):
        return
    may_change = draft.talk.may_change_subject(draft.plain[index][word - 1])
    confidence = _MAY_CHANGE if may_change else _SAME_SUBJECT
    if given := [m for m in mentions if m.is_zero and m.owner == word and m.tag in (None, "Pro")]:
        move(given[0], main.entity, confidence)
        return
    start = place_of(before[-1]) if before else 0
    written = [m for m in mentions if start < place_of(m) < word and _is_bare(draft, m)]
    if draft.finds_zeros and not (may_change and written):
        draft.add(Mention(main.entity, index, kind="zero", owner=word, tag="Pro"), confidence)


def _is_bare(draft: Draft, mention: Mention) -> bool:
    if not mention.words or draft.plain[mention.sentence][mention.words[-1]] == ",":
        return False
    return draft.head(mention).features.get("Case", "Nom") == "Nom"
