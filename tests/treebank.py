"""Sentences for morphology tests: written out row by row, or made from a tiny grammar."""

from itertools import product

from schemas.document import Document
from schemas.sentence import Sentence

PAST = "Mood=Ind|Number={}|Person={}|Tense=Past|VerbForm=Fin"
_SUBJECTS = (
    ("Ben", "ben", "Sing", 1, "m"),
    ("Sen", "sen", "Sing", 2, "n"),
    ("Biz", "biz", "Plur", 1, "k"),
)
_NOUNS = ("ev", "defter", "kalem", "bisiklet")
_VERBS = ("ver", "getir", "sev")


def sentence_of(rows):
    """Reads rows of FORM UPOS FEATS, with HEAD DEPREL and MISC where they are given."""
    cells = [(row.split() + ["_"] * 3)[:6] for row in rows.strip().splitlines()]
    forms, upos, feats, heads, deprels, misc = map(list, zip(*cells, strict=True))
    sentence = Sentence.from_forms(forms)
    sentence.upos, sentence.feats, sentence.deprels, sentence.misc = upos, feats, deprels, misc
    sentence.heads = [None if head == "_" else int(head) for head in heads]
    return sentence


def document_of(*sentences):
    return Document("belge", list(map(sentence_of, sentences)))


def tiny_treebank():
    """Returns 72 sentences as CoNLL-U, half of them with a copula in a multiword token."""
    lines = []
    owned = "Number=Sing|Number[psor]=Sing|Person=3|Person[psor]=1"
    for (form, lemma, number, person, suffix), noun, verb in product(_SUBJECTS, _NOUNS, _VERBS):
        subject = f"1 {form} {lemma} PRON Pron Case=Nom|Number={number}|Person={person}"
        past = PAST.format(number, person)
        lines += [
            f"# text = {form} {noun}imi {verb}di{suffix}.",
            f"{subject} 3 nsubj _ _",
            f"2 {noun}imi {noun} NOUN Noun Case=Acc|{owned} 3 obj _ _",
            f"3 {verb}di{suffix} {verb} VERB Verb {past} 0 root _ SpaceAfter=No",
            "4 . . PUNCT Punc _ 3 punct _ _",
            "",
            f"# text = {form} evdeydi{suffix}.",
            f"{subject} 2 nsubj _ _",
            f"2-3 evdeydi{suffix} _ _ _ _ _ _ _ SpaceAfter=No",
            "2 evde ev NOUN Noun Case=Loc|Number=Sing|Person=3 0 root _ _",
            f"3 ydi{suffix} i AUX Zero {past} 2 cop _ _",
            "4 . . PUNCT Punc _ 2 punct _ _",
            "",
        ]
    return "".join((line if "#" in line else line.replace(" ", "\t")) + "\n" for line in lines)


def is_tree(heads):
    """Says whether there is one root, and every word reaches it."""
    reached = [0]
    for word in reached:
        reached += [child for child, head in enumerate(heads, 1) if head == word]
    return heads.count(0) == 1 and len(reached) == len(heads) + 1
