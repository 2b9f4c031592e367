"""Small labelled texts with a given morphology, and their reports."""

import re

from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.report.gathering import Gathered, ReportOptions
from transforms.report.report import Report

_NUMBERS = {"sg": "Sing", "pl": "Plur"}


def _features(upos, tags):
    features = {"Person": "3", "Number": "Sing"} if upos != "PUNCT" else {}
    features |= {"VerbForm": "Fin"} if upos == "VERB" else {"Case": "Nom"} if features else {}
    for tag in tags:
        if re.fullmatch("[AP][123](sg|pl)", tag):
            layer = "[psor]" if tag[0] == "P" else ""
            features |= {f"Person{layer}": tag[1], f"Number{layer}": _NUMBERS[tag[2:]]}
        else:
            features.update([tag.split("=")])
    return "|".join(f"{key}={value}" for key, value in sorted(features.items())) or "_"


def labelled(*lines):
    """A sentence a line, which is its line number, and whose last word is the root.

    A word is `form/UPOS/relation/TAG,Feature=Value`, then `(entity)` or `{TAG:entity}` for each
    mention. A line may start with `@speaker`.
    """
    document = Document("masal", file="masal.conllu", line=1)
    for index, line in enumerate(lines):
        items = line.split()
        speaker = items.pop(0)[1:] if line.startswith("@") else None
        columns = [[*re.split("[({]", item)[0].split("/"), ""] for item in items]
        sentence = Sentence.from_forms([each[0] for each in columns])
        sentence.upos, sentence.deprels = ([each[n] for each in columns] for n in (1, 2))
        sentence.feats = [_features(each[1], filter(None, each[3].split(","))) for each in columns]
        sentence.heads = [len(items)] * (len(items) - 1) + [0]
        sentence.lines = [index + 1] * len(items)
        if speaker:
            sentence.set_comment("speaker", speaker)
        document.sentences.append(sentence)
        for word, item in enumerate(items, 1):
            for entity in re.findall(r"\((\w+)\)", item):
                document.mentions.append(Mention(entity, index, (word,)))
            for tag, entity in re.findall(r"\{(\w+):(\w+)\}", item):
                document.mentions.append(Mention(entity, index, kind="zero", owner=word, tag=tag))
    document.sort_mentions()
    return document


def report_on(*documents, **options):
    report = Report(ReportOptions(**options))
    for document in documents:
        gathered = Gathered(report.options)
        gathered.add(document)
        gathered.compare_own_layers(document)
        report.add(gathered)
    return report.result()
