"""Dialogs with mentions as a ranker might leave them, for the tests of the schemes."""

import re
from collections import Counter

from raw_corpora import read_one

from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.schemes import SCHEMES

_MARKUP = re.compile(r"\[|\]\((\w+)\)|\{(\w+) (\w+)\}")


def _turn(line, number):
    """Reads `Speaker: [words](entity) word{TAG entity}`."""
    speaker, _, marked = line.strip().partition(": ")
    text, done, opened, mentions = "", 0, [], []
    for mark in _MARKUP.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        place = {"turn": number, "start": text.rfind(" ") + 1, "end": len(text)}
        if mark[0] == "[":
            opened.append(len(text))
        elif mark[1]:
            mentions.append(place | {"start": opened.pop(), "entity": mark[1]})
        else:
            mentions.append(place | {"tag": mark[2], "entity": mark[3]})
    return {"speaker": speaker, "text": text + marked[done:]}, mentions


def ranked(lines, anchors=(), given=()):
    """Every mention is predicted, but for those of the `given` entities."""
    turns = [_turn(line, number) for number, line in enumerate(lines.strip().splitlines())]
    flags = {"predicted": True, "link_predicted": True, "confidence": 0.5}
    mentions = [m | ({} if m["entity"] in given else flags) for _, each in turns for m in each]
    listed = [
        {"name": name, "description": description} if description else name
        for name, _, description in (anchor.partition(": ") for anchor in anchors)
    ]
    record = {"anchors": listed, "turns": [turn for turn, _ in turns], "mentions": mentions}
    document, _ = read_one("dialog", record)
    analyze_documents([document], Counter())
    detect_markers(document)
    return document


def completed(lines, anchors=(), given=(), mode="all", scheme="dialog"):
    document = ranked(lines, anchors, given)
    SCHEMES[scheme].complete(document, mode)
    return document


def chain(document, entity):
    mentions = document.chains.get(entity, [])
    return [document.text_of(each) for each in mentions if each.kind != "anchor"]


def mention(document, text):
    [found] = [
        each
        for each in document.mentions
        if document.text_of(each) == text and each.kind != "anchor"
    ]
    return found
