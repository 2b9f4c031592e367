"""Finds split antecedents: `ikisi`, `onlar` and coordinations, for entities mentioned apart."""

from schemas.document import Mention
from transforms.schemes.draft import Draft, move, place_of

_GUESSED = 0.6
_SENTENCES_BACK = 4
_COLLECTIVE = ("group", "organisation")


def find_groups(draft: Draft) -> None:
    anchors = [each for each in draft if each.kind == "anchor"]
    # The entities that are known to be several.
    plural = set(draft.parts) | {each.entity for each in anchors if _is_plural(draft, each)}
    things = {each.entity for each in anchors} - set(draft.participants.values())
    moved: dict[str, Mention] = {}  # by the ranker's entity: the pronoun that left it
    for index in draft.spoken:
        for mention in sorted(draft.by_sentence[index], key=place_of):
            chain = mention.entity
            if parts := mention.link_predicted and _conjuncts(draft, mention):
                plural.add(chain)
                if chain not in (*parts, *draft.participants.values()) and chain not in things:
                    draft.parts.setdefault(chain, parts)
            elif chain in moved and _goes_with(draft, mention, moved[chain]):
                move(mention, moved[chain].entity, _GUESSED)
            elif chain not in plural and mention.link_predicted and _is_pronoun(draft, mention):
                if entity := _antecedent(draft, mention, plural, things):
                    plural.add(entity)
                    move(mention, entity, _GUESSED)
                    moved[chain] = mention
            elif mention.words and _is_plural(draft, mention) and not draft.person(mention):
                plural.add(chain)


def _is_pronoun(draft: Draft, mention: Mention) -> bool:
    word = draft.last_word(mention)
    return len(mention.words) == 1 and bool(draft.talk.is_both(word) or draft.talk.is_they(word))


def _goes_with(draft: Draft, mention: Mention, pronoun: Mention) -> bool:
    """A chain's plural mentions follow `onlar` out of it, and so does its predicate's marker."""
    is_marker = mention.is_zero and mention.sentence == pronoun.sentence and mention.tag != "Obj"
    return is_marker or _is_plural(draft, mention)


def _is_plural(draft: Draft, mention: Mention) -> bool:
    classes = draft.language.word_classes
    if not mention.words:
        return str(mention.tag).endswith("pl")
    head, words = draft.head(mention), draft.plain[mention.sentence]
    texts = [words[word - 1] for word in mention.words]
    return (
        head.features.get("Number") == "Plur"
        or bool(draft.talk.is_both(texts[-1]) or draft.talk.is_they(texts[-1]))
        or bool(classes.classes_of(head.lemma, False) & classes.mask(*_COLLECTIVE))
        or any(text in draft.talk.counts or text in draft.talk.joiners for text in texts)
    )


def _conjuncts(draft: Draft, phrase: Mention) -> tuple[str, ...]:
    """Gives the entities of `Ali ve Ayşe` or `Ali'yle Ayşe`, where each is a mention."""
    if len(phrase.words) < 2:
        return ()
    words, parts, at = draft.plain[phrase.sentence], [], phrase.words[0]
    is_joined = False
    for inner in draft.by_sentence[phrase.sentence]:
        if inner.words and inner.words != phrase.words and inner.words[0] == at <= phrase.words[-1]:
            parts.append(inner.entity)
            at = inner.words[-1] + 1
            if at > phrase.words[-1]:
                break
            has_joiner = words[at - 1] in draft.talk.joiners or words[at - 1] == ","
            if not (has_joiner or draft.head(inner).features.get("Case") == "Ins"):
                return ()
            is_joined, at = True, at + has_joiner
    is_whole = is_joined and at == phrase.words[-1] + 1
    return tuple(parts) if is_whole and len(set(parts)) == len(parts) else ()


def _antecedent(draft: Draft, pronoun: Mention, plural: set[str], things: set[str]) -> str | None:
    """Gives the group of the last two single entities, or a plural one that is near.

    `ikisi` takes whichever is nearer, and `onlar` any plural first. Where there are anchors, only
    they and their groups count.
    """
    before = [
        entity
        for entity in _entities_before(draft, pronoun)
        if not things or entity in things or entity in draft.parts
    ]
    is_both = draft.talk.is_both(draft.last_word(pronoun))
    if several := [entity for entity in before[: 2 if is_both else None] if entity in plural]:
        return several[0]
    return draft.group_of((before[1], before[0])) if len(before) > 1 else None


def _entities_before(draft: Draft, pronoun: Mention) -> list[str]:
    """Gives the third persons of the last few sentences, the latest first."""
    found: dict[str, None] = {}
    speaker = draft.participants.get(draft.speaker(pronoun) or "")
    first = max(pronoun.sentence - _SENTENCES_BACK, draft.spoken[0])
    for index in range(pronoun.sentence, first - 1, -1):
        if draft.finds_phrases:
            _add_missed_names(draft, index)
        for mention in reversed(draft.by_sentence[index]):
            is_later = index == pronoun.sentence and place_of(mention) >= place_of(pronoun)
            is_addressed = draft.person(mention) or (index, place_of(mention)) in draft.vocatives
            if not (is_later or is_addressed or mention.entity == speaker):
                found[mention.entity] = None
    return list(found)


def _add_missed_names(draft: Draft, index: int) -> None:
    """A ranker learns to pass over a name that nothing but a group refers to."""
    upos = draft.document.sentences[index].upos
    covered = {word for mention in draft.by_sentence[index] for word in mention.words}
    first = None
    for word, tag in enumerate(upos, 1):
        if tag != "PROPN" or word in covered:
            first = None
            continue
        first = first or word
        if (
            upos[word : word + 1] != ["PROPN"]
            or word + 1 in covered
            or "'" in draft.plain[index][word - 1]
        ):
            draft.add_phrase(index, first, word, _GUESSED)
            first = None
