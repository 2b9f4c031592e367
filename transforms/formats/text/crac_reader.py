"""Reads `crac`, and repairs a language model's brackets where there is one way to do it.

- A label with no bracket closes its open mention that nothing else closes, or opens the one that
  nothing else opens; otherwise it is a mention of one word.
- A bracket given twice on a word counts once, and `word[e1` lacks only its `|`.
- A lone bracket is a one-word mention where no longer one is possible: on a zero, an opener on a
  sentence's last word, a closer on its first.
- A closer whose label opens nowhere closes the one mention that is left open in its sentence.

Any other lone bracket could pair with several words, so it rejects the document.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_DOCUMENT_WORDS, MAX_NESTING, MAX_SENTENCE_WORDS
from schemas.sentence import NodeId
from transforms.formats.sentence_bounds import (
    EMPTY,
    fill_unsplit,
    sentence_ends,
    words_and_empty_nodes,
)
from transforms.formats.source import Source

_TOKENS = re.compile(r"[^ \t]+").findall
_STARTS_BRACKETS = re.compile(r"\|(?=\[+\w|[\w.]++\]|e\d++(?:,|$))|(?=\[e\d)").search
_CHUNKS = re.compile(r"(\[{0,3})([\w.]++)(\]*+)|[-,|]|(.)").findall
_IS_FENCE = re.compile(r"```\w*").fullmatch
_HAS_BRACKET = re.compile(r"\|\[|\[e\d|e\d+\]").search
_ATTACHED_ENDING = re.compile(r"[\w)*]([:.!?])\**\Z").search
_LONGEST_REMARK = 60
_HAS_LETTER = re.compile(r"\w").search

# A mention's entity, and its first and last token.
_Span = tuple[str, int, int]


@dataclass(slots=True)
class _Bracket:
    token: int
    label: str
    opens: bool
    closes: bool


def read(source: Source) -> Iterator[Document | Reject]:
    number = source.first_number
    lines = source.text().split("\n")
    labelled = [line for line, text in enumerate(lines, source.first_line) if _HAS_BRACKET(text)]
    for line, text in enumerate(lines, source.first_line):
        if not (tokens := _TOKENS(text.removeprefix("\ufeff"))):
            continue
        if len(tokens) == 1 and _IS_FENCE(tokens[0]):
            source.repairs["Markdown fence skipped"] += 1
            continue
        if labelled and _is_remark(tokens, is_outside=not labelled[0] <= line <= labelled[-1]):
            source.repairs["a model's remark skipped"] += 1
            continue
        number += 1
        document = Document(source.stem if number == 1 else f"{source.stem}-{number}", line=line)
        repairs: Counter[str] = Counter()
        try:
            _fill(document, tokens, repairs)
            source.repairs.update(+repairs)
            yield document
        except FormatError as error:
            yield Reject(source.path, line, document.id, error.reason)


def _is_remark(tokens: list[str], *, is_outside: bool) -> bool:
    """Tells `Here is the text:` from a document with no mention, whose punctuation stands apart."""
    if len(tokens) > _LONGEST_REMARK or any(_HAS_BRACKET(each) or each == EMPTY for each in tokens):
        return False
    ending = _ATTACHED_ENDING(tokens[-1])
    return bool(ending and (ending[1] == ":" or (is_outside and not {".", ","} & set(tokens))))


def _fill(document: Document, tokens: list[str], repairs: Counter[str]) -> None:
    if len(tokens) > MAX_DOCUMENT_WORDS:
        raise FormatError(f"the document is past the limit of {MAX_DOCUMENT_WORDS:,} words")
    forms: list[str] = []
    brackets: list[_Bracket] = []
    for token, text in enumerate(tokens):
        form = text
        if ("|" in text or "[" in text) and (tail := _STARTS_BRACKETS(text)):
            repairs["missing | before a bracket"] += not tail[0]
            form = text[: tail.start()]
            brackets += _brackets(text, tail.end(), token, repairs)
        if not form:
            raise FormatError(f"token {token + 1}, {excerpt(text)}, has brackets and no word")
        forms.append(form)
    whole, nodes = words_and_empty_nodes(forms)
    ends = list(sentence_ends(whole.forms))
    spans = _Pairing(tokens, nodes, whole.forms, ends, repairs).spans(brackets)
    fill_unsplit(document, whole, nodes, spans)


def _brackets(text: str, start: int, token: int, repairs: Counter[str]) -> list[_Bracket]:
    found = []
    for opens, label, closes, stray in _CHUNKS(text, start):
        if stray:
            expected = "expected brackets such as |[e2],e1]"
            raise FormatError(f"{expected} in token {token + 1}, found {excerpt(text)}")
        if label:
            repairs["doubled bracket dropped"] += len(opens) > 1 or len(closes) > 1
            found.append(_Bracket(token, label, bool(opens), bool(closes)))
    if len(found) > 2 * MAX_NESTING:
        raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels")
    # `[e1,e1]` is sorted text: one mention ends on this word and the next starts.
    return sorted(found, key=lambda bracket: bracket.opens)


@dataclass
class _Pairing:
    """Pairs one document's brackets."""

    tokens: list[str]
    nodes: list[NodeId]
    forms: list[str]
    ends: list[int]
    repairs: Counter[str]

    def spans(self, brackets: list[_Bracket]) -> list[_Span]:
        spans, lone = self._pair(brackets)
        if bare := [each for each in brackets if not (each.opens or each.closes)]:
            self._complete(bare, lone)
            spans, lone = self._pair(brackets)
        if len(lone) > MAX_NESTING:
            raise self._unbalanced(lone[0])
        lone = self._drop_repeats(lone, spans)
        lone = self._relabel(lone, {each.label for each in brackets if each.opens}, spans)
        for bracket in lone:
            if not self._can_only_be_one_word(bracket):
                raise self._unbalanced(bracket)
            self.repairs["missing bracket of a one-word mention"] += 1
            spans.append((bracket.label, bracket.token, bracket.token))
        return spans

    def _pair(self, brackets: list[_Bracket]) -> tuple[list[_Span], list[_Bracket]]:
        """Gives the mentions, and the brackets that have no partner."""
        spans, lone, depth = [], [], 0
        waiting: dict[str, list[_Bracket]] = {}
        for bracket in brackets:
            token, label = bracket.token, bracket.label
            if bracket.opens and bracket.closes:
                spans.append((label, token, token))
            elif bracket.opens:
                waiting.setdefault(label, []).append(bracket)
                if (depth := depth + 1) > MAX_NESTING:
                    raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels")
            elif bracket.closes and waiting.get(label):
                first, depth = waiting[label].pop().token, depth - 1
                if token - first > MAX_SENTENCE_WORDS:
                    raise FormatError(
                        f"a mention is past the limit of {MAX_SENTENCE_WORDS:,} words"
                    )
                spans.append((label, first, token))
            elif bracket.closes:
                lone.append(bracket)
        lone += (bracket for stack in waiting.values() for bracket in stack)
        return spans, sorted(lone, key=lambda bracket: bracket.token)

    def _sentence(self, bracket: _Bracket) -> int:
        return bisect_left(self.ends, self.nodes[bracket.token][0])

    def _by_place(self, brackets: list[_Bracket]) -> dict[tuple[str, int], list[_Bracket]]:
        groups: dict[tuple[str, int], list[_Bracket]] = {}
        for bracket in brackets:
            groups.setdefault((bracket.label, self._sentence(bracket)), []).append(bracket)
        return groups

    def _complete(self, bare: list[_Bracket], lone: list[_Bracket]) -> None:
        """Gives brackets to the labels that have none."""
        partners = self._by_place(lone)
        for place, labels in self._by_place(bare).items():
            self.repairs["brackets added to a bare label"] += len(labels)
            bracket, others = labels[0], partners.get(place, [])
            if others and len(labels) + len(others) > 2:
                raise self._unbalanced(others[0])
            if others and others[0].opens == (others[0].token < bracket.token):
                bracket.opens, bracket.closes = others[0].closes, others[0].opens
            else:
                for each in labels:
                    each.opens = each.closes = True

    def _drop_repeats(self, lone: list[_Bracket], spans: list[_Span]) -> list[_Bracket]:
        if not lone:
            return lone
        used = {(label, first, True) for label, first, _ in spans}
        used |= {(label, last, False) for label, _, last in spans}
        left = [each for each in lone if (each.label, each.token, each.opens) not in used]
        self.repairs["doubled bracket dropped"] += len(lone) - len(left)
        return left

    def _relabel(
        self, lone: list[_Bracket], opened: set[str], spans: list[_Span]
    ) -> list[_Bracket]:
        by_sentence: dict[int, list[_Bracket]] = {}
        for bracket in lone:
            by_sentence.setdefault(self._sentence(bracket), []).append(bracket)
        left: list[_Bracket] = []
        for first, *rest in by_sentence.values():
            if first.opens and len(rest) == 1 and rest[0].label not in opened:
                self.repairs["label of a closing bracket corrected"] += 1
                spans.append((first.label, first.token, rest[0].token))
            else:
                left += (first, *rest)
        return left

    def _can_only_be_one_word(self, bracket: _Bracket) -> bool:
        word, is_empty = self.nodes[bracket.token]
        index = self._sentence(bracket)
        start, end = self.ends[index - 1] if index else 0, self.ends[index]
        beyond = self.forms[word:end] if bracket.opens else self.forms[start : word - 1]
        return bool(is_empty) or not any(map(_HAS_LETTER, beyond))

    def _unbalanced(self, bracket: _Bracket) -> FormatError:
        fault = "opens but never closes" if bracket.opens else "closes but never opened"
        return FormatError(
            f"unbalanced brackets: {excerpt(bracket.label)} {fault} at token {bracket.token + 1}, "
            f"{excerpt(self.tokens[bracket.token])}, and there is more than one way to repair it"
        )
