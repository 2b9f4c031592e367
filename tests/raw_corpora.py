"""Invented files in the shapes of METU, MTCC, XCES, Labelbox and `dialog`, and how to read them."""

import json
from pathlib import Path

from schemas.document import Document
from schemas.errors import Reject
from transforms.formats.registry import read_source
from transforms.formats.source import Source

TANGRAM = Path(__file__).resolve().parent.parent / "pipelines" / "samples" / "tangram.json"

# Each word is its form, its inflectional groups and its REL.
CAT = [
    ("Evimizdeki", ["ev+Noun+A3sg+P1pl+Loc", "Adj+Rel"], "[2,1,(MODIFIER)]"),
    ("kedi", ["kedi+Noun+A3sg+Pnon+Nom"], "[4,1,(SUBJECT)]"),
    ("sütünü", ["süt+Noun+A3sg+P3sg+Acc"], "[4,1,(OBJECT)]"),
    ("içti", ["iç+Verb+Pos+Past+A3sg"], "[5,1,(SENTENCE)]"),
    (".", [".+Punc"], "[,( )]"),
]
QUOTED = [
    ("Onu", ["o+Pron+PersP+A3sg+Pnon+Acc"], "[5,1,(OBJECT)]"),
    ("'", ["'+Punc"], "[,( )]"),
    ("Işık_Dağı'nda", ["Işık_Dağı+Noun+Prop+A3sg+Pnon+Loc"], "[5,1,(LOCATIVE.ADJUNCT)]"),
    ("'", ["'+Punc"], "[,( )]"),
    ("bulmuştum", ["bul+Verb+Pos+Narr+Past+A1sg"], "[6,1,(SENTENCE)]"),
    (".", [".+Punc"], "[,( )]"),
]
CAT_CONLL = """\
1\t_\tev\tNoun\tNoun\tA3sg|P1pl|Loc\t2\tDERIV\t_\t_
2\tEvimizdeki\t_\tAdj\tAdj\tRel\t3\tMODIFIER\t_\t_
3\tkedi\tkedi\tNoun\tNoun\tA3sg|Pnon|Nom\t5\tSUBJECT\t_\t_
4\tsütünü\tsüt\tNoun\tNoun\tA3sg|P3sg|Acc\t5\tOBJECT\t_\t_
5\tiçti\tiç\tVerb\tVerb\tPos|Past|A3sg\t6\tSENTENCE\t_\t_
6\t.\t.\tPunc\tPunc\t_\t0\tROOT\t_\t_

"""
MTCC = """\
<?xml version="1.0" encoding="UTF-8"?>
<coref>
 <mentions>
  <mention id="0" sentenceNo="000011112.1" fromWordIX="1" toWordIX="2">Evimizdeki kedi</mention>
  <mention id="1" sentenceNo="0000111110.1" fromWordIX="1" toWordIX="1">Onu</mention>
  <mention id="2" sentenceNo="0000111110.1" fromWordIX="3" toWordIX="3">Işık Dağı'nda</mention>
 </mentions>
 <chains>
  <chain>
   <mention mentionId="0">Evimizdeki kedi</mention>
   <mention mentionId="1">Onu</mention>
  </chain>
 </chains>
</coref>
"""
XCES = """\
<cesDoc version="4.3">
<cesHeader><fileDesc><h.title>Kış Günlüğü</h.title></fileDesc></cesHeader>
<text><body>
<head>İlk kar</head>
<p>Ağabeyim <hi rend="it">sabah</hi> geldi.
Çantasını   açtı.</p>
<p><q>Üşüdüm</q>, dedi.</p>
</body></text>
</cesDoc>
"""
ROW_DATA = (
    "presenter operator pinktr redtr\n"
    "p: Pembe üçgeni al. Ucunu çevirirken kırmızıyı itme.\n"
    "o: Tamam koydum. Onlar uydu.\n"
)


def metu_xml(*sentences, numbers=None):
    """Gives a paragraph as the treebank has it, apostrophes unescaped."""
    lines = ['<?xml version="1.0" encoding="windows-1254" ?>', '<Set sentences="1">']
    for number, words in zip(numbers or range(1, len(sentences) + 1), sentences, strict=True):
        lines.append(f'<S No="{number}">')
        for index, (form, groups, relation) in enumerate(words, 1):
            ig = "".join(f'({n},"{group}")' for n, group in enumerate(groups, 1))
            attributes = f'''IX="{index}" LEM="" MORPH=" " IG='[{ig}]' REL="{relation}"'''
            lines.append(f"<W {attributes}> {form} </W>")
        lines.append("</S>")
    return "\r\n".join([*lines, "</Set>", ""])


TREEBANK = {
    "000011112.xml": metu_xml(CAT).encode("windows-1254"),
    "0000111110.xml": metu_xml(QUOTED).encode("windows-1254"),
}


def span(key, name, marked, text=ROW_DATA):
    """Gives Labelbox's object for the bracketed characters, as in `koydu[m]`."""
    start = text.index(marked.replace("[", "").replace("]", "")) + marked.index("[")
    end = start + marked.index("]") - marked.index("[") - 2
    return {"feature_id": key, "name": name, "location": {"start": start, "end": end}}


def link(source, name, target):
    return {"name": name, "unidirectional_relationship": {"source": source, "target": target}}


def label(labeller, objects, links=()):
    annotations = {"objects": list(objects), "relationships": list(links)}
    return {"label_details": {"created_by": labeller}, "annotations": annotations}


def labelbox_row(*labels, text=ROW_DATA):
    row = {"id": "row1", "row_data": text, "details": {"dataset_name": "oturum"}}
    return {"data_row": row, "projects": {"project1": {"labels": list(labels)}}}


SPANS = [
    span("op", "exo", "[operator]"),
    span("pink", "exo", "[pinktr]"),
    span("red", "exo", "[redtr]"),
    span("stem", "nom", "[Pembe üçgen]i"),
    span("suffix", "nom", "Uc[u]nu"),
    span("converb", "pred", "[çevirirken]"),
    span("other", "nom", "[kırmızı]yı"),
    span("space", "nom", "Tamam[ ]koydum"),
    span("person", "pred", "koydu[m]"),
    span("both", "nom", "[Onlar]"),
]
LINKS = [
    link("stem", "obj", "pink"),
    link("suffix", "poss", "stem"),
    link("converb", "s_subj", "op"),
    link("other", "obj", "red"),
    link("space", "obj", "suffix"),
    link("person", "subj", "converb"),
    link("both", "subj", "space"),
    link("both", "subj", "other"),
]
LABELBOX = labelbox_row(label("short", SPANS[:4], LINKS[:1]), label("long", SPANS, LINKS))


def source_of(content, name="belge", **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, ensure_ascii=False)
    data = content.encode() if isinstance(content, str) else content
    return Source(data, options.pop("path", name), name, **options)


def read_one(format_name, content, **options):
    """Gives the only document, and the source with its counts."""
    source = source_of(content, **options)
    (document,) = read_source(source, format_name)
    assert isinstance(document, Document), document
    return document, source


def rejection(format_name, content, **options):
    (reject,) = read_source(source_of(content, **options), format_name)
    assert isinstance(reject, Reject)
    return reject


def as_saved(text):
    """Gives a text as editors and Windows save it."""
    return ["\ufeff" + text, text.replace("\r\n", "\n").replace("\n", "\r\n"), f"\n\n{text}\n\n"]


def shown_chains(document):
    return {
        entity: [document.text_of(mention) for mention in chain]
        for entity, chain in document.chains.items()
    }
