"""Finds the speakers who make up a `biz` or a plural `siz`."""

from collections import Counter

from schemas.document import Mention
from transforms.schemes.draft import Draft, move, place_of
from transforms.schemes.voices import quoted_words

_GUESSED = 0.7
_FEW = 3  # Up to so many speakers at one task, the turns alone tell who a plural is.


def find_speaker_groups(draft: Draft) -> None:
    if len(draft.participants) < 2:
        return
    anchors = {each.entity for each in draft if each.kind == "anchor"}
    if len(draft.participants) <= _FEW and anchors.issuperset(draft.participants.values()):
        _at_one_task(draft)
        return
    persons = Counter(map(draft.person, draft))
    is_informal = persons["2sg"] > persons["2pl"]
    for entity, chain in draft.chains().items():
        if len(members := _members(draft, chain, is_informal)) > 1:
            draft.parts.setdefault(entity, members)


def _at_one_task(draft: Draft) -> None:
    """A plural `siz` is the others. `biz` is those whom someone calls so, or else everybody."""
    everybody, quoted = tuple(draft.participants.values()), quoted_words(draft)
    said = [
        (each, draft.participants.get(draft.speaker(each) or ""))
        for each in draft
        if each.entity not in everybody and place_of(each) not in quoted[each.sentence]
    ]
    callers = Counter(speaker for each, speaker in said if draft.person(each) == "2pl")
    leader = max(callers, key=callers.__getitem__, default=None)
    for mention, speaker in said:
        person = draft.person(mention)
        left_out = speaker if person == "2pl" else leader if speaker != leader else None
        members = tuple(each for each in everybody if each != left_out)
        if person == "1pl" and len(members) < 2:
            members = everybody
        if person in ("1pl", "2pl") and len(members) > 1:
            move(mention, draft.group_of(members), _GUESSED)


def _members(draft: Draft, chain: list[Mention], is_informal: bool) -> tuple[str, ...]:
    """`biz` is those who say it. Between two who say `sen`, it holds the other too."""
    persons = Counter(map(draft.person, chain))
    if 2 * (persons["1pl"] + persons["2pl"]) <= len(chain):
        return ()
    saying = dict.fromkeys(draft.speaker(m) for m in chain if draft.person(m) == "1pl")
    speakers = draft.participants
    if len(speakers) == 2:
        is_both = any(draft.talk.is_the_two_of_us(draft.last_word(each)) for each in chain)
        is_all = is_both or (is_informal and saying and not persons["2pl"])
    else:
        is_all = len(saying) > max(len(speakers) / 2, 2)
    return tuple(entity for name, entity in speakers.items() if is_all or name in saying)
