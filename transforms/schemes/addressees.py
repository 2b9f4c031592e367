"""Says to whom each sentence is spoken.

A call holds for the rest of the turn. Without one, the order of turns, a repeated verb and earlier
calls decide.
"""

from dataclasses import dataclass, field
from itertools import groupby

from transforms.schemes.calls import Call
from transforms.schemes.draft import Draft, is_agreement

# What speaks for a listener, where nobody is called by name. Set on corpus/dialogs/train.
WEIGHTS = {
    "spoke last": 2.6,
    "spoke before that": 0.0,
    "speaks next": 0.7,
    "answers a question or an order": 0.8,
    "has just addressed another": -1.4,
    "was the speaker's last addressee": 0.4,
    "answers with the same verb": 1.9,
    "has just used the same verb": 1.3,
    "is spoken of in this turn": -1.6,
    "was called so by the speaker": 2.0,
    "was called so by anyone": 1.5,
    "has a name of the other sex than the call": -3.0,
}

_CALL_REACH = 3  # sentences; further on, a speech may have turned to the whole room

Cue = tuple[str, str]  # a listener, and a key of WEIGHTS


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
        self.called: set[int] = set()  # the sentences whose addressee has just been called
        self.to_all: set[int] = set()  # those that follow a plural vocative
        self._draft, self._calls, self._named = draft, calls, named
        self._speeches = speeches_of(draft)
        self._last: dict[str, str] = {}
        self._nicknames: dict[tuple[str, str], str] = {}
        for at in range(len(self._speeches)):
            self._follow(at)

    def _follow(self, at: int) -> None:
        speech, called, is_to_all = self._speeches[at], None, False
        called_in = 0
        near = {step: self._neighbour(at, step) for step in (-1, -2, 1)}
        of_turn = self._turn_cues(speech, near)
        for index in speech.sentences:
            calls = self._calls[index]
            if calls:
                named = next((call.speaker for call in reversed(calls) if call.speaker), None)
                is_to_all = calls[-1].is_plural
                called_in = index
                is_new = is_to_all or (speech.speaker, calls[-1].text) in self._nicknames
                called = named or (None if is_new else called)
            if is_to_all:
                self.to_all.add(index)
            cues = [] if called else of_turn + self._cues(speech, index, near)
            if not (addressee := called or _likeliest(speech.speaker, cues)):
                continue
            self.of[index] = addressee
            if calls and not is_to_all:
                called = addressee
                for call in calls:
                    self._nicknames.setdefault((speech.speaker, call.text), addressee)
                    self._nicknames["", call.text] = addressee
            if called and index - called_in <= _CALL_REACH:
                self.called.add(index)
            if called or self._says_you(index):
                speech.addressees.add(addressee)
                self._last[speech.speaker] = addressee

    def _neighbour(self, at: int, step: int) -> Speech:
        return self._speeches[at + step] if 0 <= at + step < len(self._speeches) else Speech("", [])

    def _turn_cues(self, speech: Speech, near: dict[int, Speech]) -> list[Cue]:
        cues = [
            (near[-1].speaker, "spoke last"),
            (near[-2].speaker, "spoke before that"),
            (near[1].speaker, "speaks next"),
            (self._last.get(speech.speaker, ""), "was the speaker's last addressee"),
        ]
        if near[-1].addressees and speech.speaker not in near[-1].addressees:
            cues.append((near[-1].speaker, "has just addressed another"))
        spoken_of = {name for index in speech.sentences for name in self._named[index]}
        return cues + [
            (name, "is spoken of in this turn") for name in dict(cues) if name in spoken_of
        ]

    def _cues(self, speech: Speech, index: int, near: dict[int, Speech]) -> list[Cue]:
        cues = []
        for call in self._calls[index]:
            for caller, who in ((speech.speaker, "the speaker"), ("", "anyone")):
                cues.append(
                    (self._nicknames.get((caller, call.text), ""), f"was called so by {who}")
                )
            cues += [
                (name, "has a name of the other sex than the call")
                for name in dict.fromkeys(other.speaker for other in near.values())
                if self._draft.talk.is_for_the_other_sex(call.text, name)
            ]
        if index == speech.sentences[-1] and self._asks(index):
            cues.append((near[1].speaker, "answers a question or an order"))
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
        return asks or any(map(self._draft.talk.is_question_particle, self._draft.plain[index]))

    def _verbs(self, sentences: list[int], person: str) -> set[str]:
        return {
            self._draft.talk.plain(self._draft.head(mention).lemma)
            for index in sentences
            for mention in self._draft.by_sentence[index]
            if is_agreement(mention) and str(mention.tag)[1] == person
        }


def _likeliest(speaker: str, cues: list[Cue]) -> str | None:
    scores: dict[str, float] = {}
    for listener, cue in cues:
        if listener and listener != speaker:
            scores[listener] = scores.get(listener, 0) + WEIGHTS[cue]
    return max(scores, key=scores.__getitem__, default=None)
