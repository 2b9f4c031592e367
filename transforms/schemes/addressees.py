"""Says to whom each sentence is spoken."""

from dataclasses import dataclass, field
from itertools import groupby

from transforms.languages.turkish import talk
from transforms.schemes.calls import Call
from transforms.schemes.draft import Draft, is_agreement

# What speaks for a listener, where nobody is called by name. Set on corpus/dialogs/train.
WEIGHTS = {
    "spoke last": 2.0,
    "spoke before that": 0.0,
    "speaks next": 1.0,
    "speaks after that": 0.0,
    "answers a question or an order": 1.0,
    "has just asked": 0.5,
    "has just addressed the speaker": 1.0,
    "has just addressed another": -0.5,
    "was the speaker's last addressee": 0.5,
    "answers with the same verb": 3.0,
    "has just used the same verb": 2.0,
    "is spoken of in this turn": -3.0,
    "was called so before": 2.0,
    "answers with you": 0.5,
    "is called later in the turn": 2.0,
}


@dataclass
class Speech:
    """The sentences that one speaker says at a stretch."""

    speaker: str
    sentences: list[int]
    addressees: set[str] = field(default_factory=set)


def speeches_of(draft: Draft) -> list[Speech]:
    sentences = draft.document.sentences
    runs = groupby(
        (at for at in draft.spoken if sentences[at].speaker), lambda at: sentences[at].speaker
    )
    return [Speech(str(speaker), list(run)) for speaker, run in runs]


class Addressees:
    """Follows a conversation. A name that is called holds until the speaker calls another."""

    def __init__(self, draft: Draft, calls: dict[int, list[Call]], named: dict[int, set[str]]):
        self.of: dict[int, str] = {}  # by sentence
        self.called: set[int] = set()  # the sentences whose addressee was called by name
        self.to_all: set[int] = set()  # those that follow a plural vocative
        self._draft, self._calls, self._named = draft, calls, named
        self._speeches = speeches_of(draft)
        self._last: dict[str, str] = {}
        self._nicknames: dict[tuple[str, str], str] = {}
        for at in range(len(self._speeches)):
            self._follow(at)

    def _follow(self, at: int) -> None:
        speech, called, is_to_all = self._speeches[at], None, False
        neighbours = {step: self._neighbour(at, step) for step in (-1, -2, 1, 2)}
        of_turn = self._turn_cues(speech, neighbours)
        for index in speech.sentences:
            for call in self._calls[index]:
                called = None if call.is_plural else call.speaker or called
                is_to_all = call.is_plural
            if is_to_all:
                self.to_all.add(index)
            if called:
                self.called.add(index)
            addressee = called or self._likeliest(
                index, of_turn + self._cues(speech, index, neighbours)
            )
            if not addressee:
                continue
            self.of[index] = addressee
            if self._calls[index] or self._says_you(index):
                speech.addressees.add(addressee)
                self._last[speech.speaker] = addressee
            for call in self._calls[index]:
                self._nicknames.setdefault((speech.speaker, call.text), addressee)

    def _likeliest(self, index: int, cues: list[tuple[str, str]]) -> str | None:
        speaker = self._draft.document.sentences[index].speaker
        scores: dict[str, float] = {}
        for listener, cue in cues:
            if listener and listener != speaker:
                scores[listener] = scores.get(listener, 0) + WEIGHTS[cue]
        return max(scores, key=scores.__getitem__, default=None)

    def _neighbour(self, at: int, step: int) -> Speech:
        return self._speeches[at + step] if 0 <= at + step < len(self._speeches) else Speech("", [])

    def _turn_cues(self, speech: Speech, near: dict[int, Speech]) -> list[tuple[str, str]]:
        before, after = near[-1], near[1]
        cues = [
            (before.speaker, "spoke last"),
            (near[-2].speaker, "spoke before that"),
            (after.speaker, "speaks next"),
            (near[2].speaker, "speaks after that"),
            (self._last.get(speech.speaker, ""), "was the speaker's last addressee"),
        ]
        if before.addressees:
            whom = "the speaker" if speech.speaker in before.addressees else "another"
            cues.append((before.speaker, f"has just addressed {whom}"))
        if any(map(self._asks, before.sentences[-1:])):
            cues.append((before.speaker, "has just asked"))
        if any(map(self._says_you, after.sentences[:1])):
            cues.append((after.speaker, "answers with you"))
        spoken_of = sorted({name for index in speech.sentences for name in self._named[index]})
        return cues + [(name, "is spoken of in this turn") for name in spoken_of]

    def _cues(self, speech: Speech, index: int, near: dict[int, Speech]) -> list[tuple[str, str]]:
        cues = [
            (self._nicknames.get((speech.speaker, call.text), ""), "was called so before")
            for call in self._calls[index]
        ]
        if index == speech.sentences[-1] and self._asks(index):
            cues.append((near[1].speaker, "answers a question or an order"))
        cues += [
            (call.speaker or "", "is called later in the turn")
            for call in self._calls.get(index + 1, ())
            if index != speech.sentences[-1]
        ]
        if verbs := self._verbs([index], "2"):
            for step, other in near.items():
                close = other.sentences[:3] if step > 0 else other.sentences[-3:]
                if verbs & self._verbs(close, "1"):
                    cue = "answers with" if step > 0 else "has just used"
                    cues.append((other.speaker, f"{cue} the same verb"))
        return cues

    def _says_you(self, index: int) -> bool:
        return any(self._draft.person(m) in ("2sg", "2pl") for m in self._draft.by_sentence[index])

    def _asks(self, index: int) -> bool:
        sentence = self._draft.document.sentences[index]
        asks = "?" in sentence.forms or any("Mood=Imp" in each for each in sentence.feats)
        return asks or any(map(talk.is_question_particle, self._draft.plain[index]))

    def _verbs(self, sentences: list[int], person: str) -> set[str]:
        return {
            talk.plain(self._draft.head(mention).lemma)
            for index in sentences
            for mention in self._draft.by_sentence[index]
            if is_agreement(mention) and str(mention.tag)[1] == person
        }
