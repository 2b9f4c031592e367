"""Finds split antecedents: `biz`, `ikisi`, `onlar` and the like, for entities mentioned apart."""

from collections import Counter

from schemas.document import Mention
from transforms.languages.turkish import talk
from transforms.languages.turkish.word_classes import CLASSES, classes_of
from transforms.schemes.draft import Draft, move, place_of

_GUESSED = 0.6
_SENTENCES_BACK = 3
_COLLECTIVE = CLASSES["group"] | CLASSES["organisation"]


def find_groups(draft: Draft) -> None:
    _groups_of_others(draft)
    _groups_of_speakers(draft)


def _groups_of_speakers(draft: Draft) -> None:
    """`biz` is the speakers who say it, and `siz` those who answer it with `biz`."""
    sentences, speakers = draft.document.sentences, draft.participants
    chains = [chain for chain in draft.chains().values() if _is_we(draft, chain)]
    anchors = {each.entity for each in draft if each.kind == "anchor"}
    if chains and len(speakers) == 2 and anchors.issuperset(speakers.values()):
        # Two people at one task have no other `we`.
        entity = draft.new_entity()
        for mention in draft:
            if draft.person(mention) == "1pl":
                move(mention, entity, mention.confidence or _GUESSED)
        draft.parts[entity] = tuple(speakers.values())
        return
    for chain in chains:
        saying = (sentences[m.sentence].speaker for m in chain if draft.person(m) == "1pl")
        members = list(dict.fromkeys(filter(None, saying)))
        if len(speakers) == 2 and any(talk.is_the_two_of_us(draft.last_word(m)) for m in chain):
            members = list(speakers)
        if len(members) > 1:
            draft.parts.setdefault(chain[0].entity, tuple(speakers[each] for each in members))


def _is_we(draft: Draft, chain: list[Mention]) -> bool:
    persons = Counter(map(draft.person, chain))
    return persons["1pl"] > 0 and 2 * (persons["1pl"] + persons["2pl"]) > len(chain)


def _groups_of_others(draft: Draft) -> None:
    plural: set[str] = set(draft.parts)  # the entities that are known to be several
    groups = {frozenset(parts): entity for entity, parts in draft.parts.items()}
    moved: dict[str, Mention] = {}  # by the ranker's entity: the pronoun that left it
    for index in draft.spoken:
        for mention in sorted(draft.by_sentence[index], key=place_of):
            chain, word = mention.entity, draft.last_word(mention)
            if not mention.link_predicted:
                plural.update([chain] * _is_plural(draft, mention))
            elif parts := _conjuncts(draft, mention):
                plural.add(chain)
                if chain not in parts and chain not in draft.participants.values():
                    draft.parts.setdefault(chain, parts)
            elif chain in moved and _goes_with(draft, mention, moved[chain]):
                move(mention, moved[chain].entity, _GUESSED)
            elif (
                (talk.is_both(word) or talk.is_they(word))
                and len(mention.words) == 1
                and chain not in plural
            ):
                if parts := _latest_two(draft, mention, plural):
                    entity = groups.get(frozenset(parts)) or draft.new_entity()
                    groups[frozenset(parts)], draft.parts[entity] = entity, parts
                    plural.add(entity)
                    move(mention, entity, _GUESSED)
                    moved[chain] = mention
            elif mention.words and _is_plural(draft, mention):
                plural.add(chain)


def _goes_with(draft: Draft, mention: Mention, pronoun: Mention) -> bool:
    """A chain's plural mentions follow `onlar` out of it, and so does its predicate's marker."""
    is_marker = mention.is_zero and mention.sentence == pronoun.sentence and mention.tag != "Obj"
    return is_marker or _is_plural(draft, mention)


def _is_plural(draft: Draft, mention: Mention) -> bool:
    if not mention.words:
        return str(mention.tag).endswith("pl")
    head, words = draft.head(mention), draft.plain[mention.sentence]
    texts = [words[word - 1] for word in mention.words]
    return (
        head.features.get("Number") == "Plur"
        or bool(talk.is_both(texts[-1]) or talk.is_they(texts[-1]))
        or bool(classes_of(head.lemma, False) & _COLLECTIVE)
        or any(text in talk.COUNTS or text in talk.JOINERS for text in texts)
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
            has_joiner = words[at - 1] in talk.JOINERS or words[at - 1] == ","
            if not (has_joiner or draft.head(inner).features.get("Case") == "Ins"):
                return ()
            is_joined, at = True, at + has_joiner
    is_whole = is_joined and at == phrase.words[-1] + 1
    return tuple(parts) if is_whole and len(set(parts)) == len(parts) else ()


def _latest_two(draft: Draft, pronoun: Mention, plural: set[str]) -> tuple[str, ...]:
    """Gives the two single entities that were mentioned last, unless a plural is nearer."""
    found: list[str] = []
    speaker = draft.participants.get(draft.document.sentences[pronoun.sentence].speaker or "")
    for index in range(
        pronoun.sentence, max(pronoun.sentence - _SENTENCES_BACK, draft.spoken[0]) - 1, -1
    ):
        if draft.finds_phrases:
            _add_missed_names(draft, index)
        for mention in reversed(draft.by_sentence[index]):
            is_later = index == pronoun.sentence and place_of(mention) >= place_of(pronoun)
            if is_later or draft.person(mention) or mention.entity in (speaker, *found):
                continue
            if (index, place_of(mention)) in draft.vocatives:
                continue
            if mention.entity in plural:
                return ()
            found.append(mention.entity)
            if len(found) == 2:
                return tuple(reversed(found))
    return ()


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
