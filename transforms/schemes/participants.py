"""Gives `I` to the speaker and `you` to the addressee, whatever the ranker made of them."""

from collections import Counter

from schemas.document import Mention
from transforms.formats.dialog.anchors import name_of
from transforms.schemes.addressees import Addressees
from transforms.schemes.calls import Call, Names, calls_in
from transforms.schemes.draft import Draft, is_agreement, is_found, move, place_of
from transforms.schemes.voices import Quoted, quoted_words

# About how often each rule is right on corpus/dialogs/train.
_SPEAKER, _NAMED, _GUESSED = 0.99, 0.95, 0.8

_Decided = dict[int, tuple[str, float]]  # a speaker and the confidence, by the mention's `id`


def join_participants(draft: Draft) -> None:
    sentences = draft.document.sentences
    speakers = list(dict.fromkeys(filter(None, (sentences[at].speaker for at in draft.spoken))))
    if not speakers:
        return
    quoted = quoted_words(draft)
    if draft.finds_zeros:
        _read_particles(draft)
        _add_missed_speakers(draft, quoted)
    names = Names(speakers, draft.talk)
    calls = {index: list(calls_in(draft, index, names)) for index in draft.spoken}
    own_words = [
        mention
        for mention in draft
        if mention.kind != "anchor" and place_of(mention) not in quoted[mention.sentence]
    ]
    decided: _Decided = {}
    spoken_of: dict[int, set[str]] = {index: set() for index in calls}
    for mention in own_words:
        speaker = sentences[mention.sentence].speaker
        if speaker and draft.person(mention) == "1sg":
            decided[id(mention)] = speaker, _SPEAKER
        elif mention.words and (named := names.named_by(draft, mention)):
            decided[id(mention)] = named, _NAMED
            if not _call_in(mention, calls):
                spoken_of[mention.sentence].add(named)
    draft.vocatives = {(m.sentence, place_of(m)) for m in own_words if _call_in(m, calls)}
    addressees = Addressees(draft, calls, spoken_of)
    decided = _listeners(draft, own_words, addressees, calls, len(speakers)) | decided
    draft.participants = _entities(draft, speakers, decided)
    _regroup(draft, decided, quoted)


def _read_particles(draft: Draft) -> None:
    """In `alır mısın` the verb looks like a third person, and only the particle tells."""
    for mention in draft:
        if is_agreement(mention) and is_found(mention) and mention.owner:
            particle = "".join(draft.plain[mention.sentence][mention.owner : mention.owner + 1])
            if person := draft.talk.person_of_particle(particle):
                mention.tag = f"A{person}"


def _add_missed_speakers(draft: Draft, quoted: Quoted) -> None:
    """The analyser is seldom wrong about the agreement of `I`."""
    for marker in draft.document.markers:
        index = marker.sentence
        if marker.tag != "A1sg" or marker.word in quoted[index]:
            continue
        owners = {m.owner for m in draft.by_sentence[index] if m.is_zero and m.tag != "Obj"}
        is_particle = bool(draft.talk.is_question_particle(draft.plain[index][marker.word - 1]))
        owner = max(marker.word - is_particle, 1)
        if draft.document.sentences[index].speaker and owners.isdisjoint((marker.word, owner)):
            draft.add(Mention("", index, kind="zero", owner=owner, tag="A1sg"), _GUESSED)


def _call_in(mention: Mention, calls: dict[int, list[Call]]) -> Call | None:
    return next((c for c in calls[mention.sentence] if c.word in mention.words[-2:]), None)


def _listeners(
    draft: Draft,
    mentions: list[Mention],
    addressees: Addressees,
    calls: dict[int, list[Call]],
    speakers: int,
) -> _Decided:
    """Finds the vocatives, `sen`, and the `siz` that is said to one person."""
    sentences = draft.document.sentences
    said = Counter(
        (sentences[m.sentence].speaker, addressees.of.get(m.sentence), draft.person(m))
        for m in mentions
    )
    persons = Counter((m.entity, draft.person(m)) for m in mentions)
    informal = {speaker for speaker, _, person in said if person == "2sg"}
    decided: _Decided = {}
    for mention in mentions:
        index, person = mention.sentence, draft.person(mention)
        addressee = addressees.of.get(index)
        is_sure = speakers == 2 or index in addressees.called
        if person == "2pl":
            pair = sentences[index].speaker, addressee
            is_one = (
                said[*pair, "2pl"] > 2 * said[*pair, "2sg"]
                and index not in addressees.to_all
                and not draft.talk.is_several_of_you(draft.last_word(mention))
                # The other side's `biz`, as a firm's.
                and persons[mention.entity, "1pl"] <= persons[mention.entity, "2pl"]
                and (is_sure or (persons[mention.entity, "1sg"] > 0 and pair[0] not in informal))
            )
        else:
            call = _call_in(mention, calls)
            is_one = person == "2sg" or bool(call and not call.is_plural)
        if addressee and is_one:
            decided[id(mention)] = addressee, _NAMED if is_sure else _GUESSED
    return decided


def _entities(draft: Draft, speakers: list[str], decided: _Decided) -> dict[str, str]:
    """A speaker is the anchor of her name, or the given entity that says her `I`, or a new one."""
    anchors = {
        draft.talk.plain(name_of(draft.document, each)): each.entity
        for each in draft
        if each.kind == "anchor"
    }
    given = Counter(
        (decided[id(each)][0], each.entity)
        for each in draft
        if not each.link_predicted and id(each) in decided
    )
    entities = {speaker: entity for (speaker, entity), _ in reversed(given.most_common())}
    for speaker in speakers:
        name = draft.talk.plain(speaker)
        # The paper's transcripts have `p` for `presenter`, which is the first anchor to begin so.
        initial = (entity for each, entity in anchors.items() if len(name) == 1 and each[0] == name)
        anchor = anchors.get(name) or next(initial, None)
        entities[speaker] = anchor or entities.get(speaker) or draft.new_entity(speaker)
    return entities


def _regroup(draft: Draft, decided: _Decided, quoted: Quoted) -> None:
    """Moves what was decided. The rest of a ranker's chain may go with the last such mention."""
    participants = set(draft.participants.values())
    for entity, chain in draft.chains().items():
        known = [decided[id(each)][0] for each in chain if id(each) in decided]
        if not known and entity not in participants:
            continue
        nearest = draft.participants[known[0]] if known else entity
        is_theirs = entity in participants or 2 * len(known) > len(chain)
        rest = draft.new_entity() if entity in participants else entity
        named_in = None
        for mention in chain:
            if id(mention) in decided:
                speaker, confidence = decided[id(mention)]
                nearest = draft.participants[speaker]
                move(mention, nearest, confidence)
                named_in = mention.sentence if not draft.person(mention) else named_in
            elif mention.link_predicted:
                is_quoted = place_of(mention) in quoted[mention.sentence]
                fits = is_theirs and (is_quoted or _may_be(draft, mention, nearest))
                agrees = mention.sentence == named_in and mention.tag in ("A3sg", "P3sg")
                mention.entity = nearest if fits or agrees else rest
    for mention in draft:
        saying = quoted[mention.sentence].get(place_of(mention))
        if saying and draft.person(mention) == "1sg":
            move(mention, saying.entity, _GUESSED)


def _may_be(draft: Draft, mention: Mention, participant: str) -> bool:
    """Says whether a mention that no rule decided can be a participant."""
    person = draft.person(mention)
    if person or mention.tag in ("A3pl", "P3pl"):
        return person == "2sg"
    if mention.tag in ("Obj", "Pro"):
        return True
    speaker = draft.speaker(mention)
    is_bystander = len(draft.participants) > 2 and participant != draft.participants.get(
        speaker or ""
    )
    if mention.is_zero or draft.talk.is_demonstrative(draft.last_word(mention)):
        return is_bystander
    # `ben Derya`, `Orhan Bey`, `kendin`: a phrase, unless it has a case that a vocative lacks.
    head = draft.head(mention)
    return is_bystander or head.upos in ("PROPN", "PRON") or head.features.get("Case") == "Nom"
