"""Joins mentions to the anchors that they describe, and the rest of their chains with them.

A chain follows a description until the next one. A colour, size or shape that contradicts rules an
anchor out, and `diğeri` is the other of its kind.
"""

from schemas.document import Mention
from transforms.schemes.descriptions import Fit, Thing, Things
from transforms.schemes.draft import Draft, is_agreement, move, place_of

# About how often each rule is right on corpus/dialogs/train.
_DESCRIBED, _LATEST = 0.95, 0.65
_REMEMBERED, _FRESH = 20, 2  # of the anchors that were last mentioned


def join_anchors(draft: Draft) -> None:
    things = Things(draft)
    if not things.by_entity:
        return
    if draft.finds_phrases:
        _add_missed_descriptions(draft, things)
    _Joining(draft, things).run()


def _add_missed_descriptions(draft: Draft, things: Things) -> None:
    for index in draft.spoken:
        for first, last in things.phrases(index):
            fit = things.fit(index, tuple(range(first, last + 1)))
            if fit and fit.is_plain:
                draft.add_phrase(index, first, last, _DESCRIBED)


class _Joining:
    """Goes through the text. A mention follows the one before it in the ranker's chain."""

    def __init__(self, draft: Draft, things: Things) -> None:
        self._draft, self._things = draft, things
        self._now: dict[str, str] = {}  # what each of the ranker's entities last turned out to be
        self._recent: list[str] = []  # anchors, the latest first
        self._given = {m.entity for m in draft if m.kind != "anchor" and not m.link_predicted}

    def run(self) -> None:
        draft, speakers = self._draft, set(self._draft.participants.values())
        for index in draft.spoken:
            mentions = sorted(draft.by_sentence[index], key=_in_order_of_resolution)
            for at, mention in enumerate(mentions):
                if (
                    mention.link_predicted
                    and mention.entity not in speakers
                    and not draft.person(mention)
                ):
                    chain = mention.entity
                    self._settle(mention, mentions[:at])
                    self._now[chain] = mention.entity
                if mention.entity in self._things.by_entity:
                    others = [each for each in self._recent if each != mention.entity]
                    self._recent = [mention.entity, *others[:_REMEMBERED]]

    def _settle(self, mention: Mention, earlier: list[Mention]) -> None:
        draft = self._draft
        followed = self._now.get(mention.entity, mention.entity)
        word = draft.last_word(mention)
        if mention.words and (fit := self._things.fit(mention.sentence, mention.words)):
            self._describe(mention, fit, followed)
        elif self._draft.talk.is_the_other(word) and (other := self._the_other()):
            move(mention, other, _LATEST)
        elif (
            self._draft.talk.is_headless(word)
            and self._is_new(mention)
            and (like := self._one_of_a_kind())
        ):
            move(mention, like, _LATEST)
        elif self._is_loose(mention) and (latest := self._latest(mention, earlier)):
            move(mention, latest, _LATEST)
        else:
            mention.entity = followed

    def _describe(self, mention: Mention, fit: Fit, followed: str) -> None:
        names = tuple(thing.entity for thing in fit.things)
        if fit.is_several:
            move(mention, self._draft.group_of(names), _DESCRIBED)
        elif len(names) == 1:
            move(mention, names[0], _DESCRIBED)
        elif followed in names and not fit.is_other:
            mention.entity = followed
        else:
            move(mention, self._by_recency(fit.things)[fit.is_other], _LATEST)

    def _by_recency(self, things: list[Thing]) -> list[str]:
        """After the forks, `küçüğü` is the small fork, though a small plate came before them."""
        ranks = {entity: rank for rank, entity in enumerate(self._recent)}
        nouns = [self._things.by_entity[entity].noun for entity in self._recent]

        def rank(thing: Thing) -> tuple[int, int]:
            of_kind = nouns.index(thing.noun) if thing.noun in nouns else len(nouns)
            return of_kind, ranks.get(thing.entity, len(ranks))

        return [thing.entity for thing in sorted(things, key=rank)]

    def _the_other(self) -> str | None:
        for entity in self._recent[:_FRESH]:
            if siblings := self._things.siblings(self._things.by_entity[entity]):
                return self._by_recency(siblings)[0]
        return None

    def _one_of_a_kind(self) -> str | None:
        things = map(self._things.by_entity.__getitem__, self._recent[:_FRESH])
        return next((each.entity for each in things if self._things.siblings(each)), None)

    def _is_new(self, mention: Mention) -> bool:
        known = (self._now, self._things.by_entity, self._given)
        return not any(mention.entity in each for each in known)

    def _is_loose(self, mention: Mention) -> bool:
        """Says whether a singular pronoun or a zero has no antecedent."""
        word = self._draft.last_word(mention)
        is_pronoun = len(mention.words) == 1 and bool(self._draft.talk.is_demonstrative(word))
        return self._is_new(mention) and (is_pronoun or mention.tag in ("A3sg", "P3sg", "Obj"))

    def _latest(self, mention: Mention, earlier: list[Mention]) -> str | None:
        """Gives the anchor that was mentioned last, but for the other arguments of its verb."""
        place = place_of(mention)
        start = max(
            (place_of(m) for m in earlier if is_agreement(m) and place_of(m) < place), default=0
        )
        taken = (
            {m.entity for m in earlier if place_of(m) > start}
            if mention.tag == "Obj" or mention.words
            else ()
        )
        return next((entity for entity in self._recent if entity not in taken), None)


def _in_order_of_resolution(mention: Mention) -> tuple[int, bool]:
    return place_of(mention), bool(mention.words)
