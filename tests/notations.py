"""Invented files in the notations for dropped pronouns, and how to write and read them."""

import json
from collections import Counter

from raw_corpora import source_of

from schemas.document import Document
from transforms.formats.corrected.saved_file import VERSION, original_of
from transforms.formats.registry import read_source, write_text

BRACES = """\
#sntNo: masal_1
1\tDeniz\tDeniz\tNoun\tProp\tA3sg|Pnon|Nom\t4\tSUBJECT\t(3)
2\tkırık\tkırık\tAdj\tAdj\t_\t3\tMODIFIER\t(8
3\tsaatini\tsaat\tNoun\tNoun\tA3sg|P3sg|Acc\t4\tOBJECT\t(3{P3sg})|8)
4\tonardı\tonar\tVerb\tVerb\tPos|Past|A3sg\t0\tPREDICATE\t(3{A3sg})
5\t.\t.\tPunc\tPunc\t_\t4\tPUNCTUATION\t_

#sntNo: masal_2
1\tSonra\tsonra\tAdverb\tAdverb\t_\t2\tMODIFIER\t_
2\tsattı\tsat\tVerb\tVerb\tPos|Past|A3sg\t0\tPREDICATE\t(3{A3sg})|(8{Obj})
3\t.\t.\tPunc\tPunc\t_\t2\tPUNCTUATION\t_

"""
CHAINS = [
    ["Deniz", "saatini{P3sg}", "onardı{A3sg}", "sattı{A3sg}"],
    ["kırık saatini", "sattı{Obj}"],
]
COREF = """\
<DOC DOCNO="nw/uydurma/00/yazi_0001@0001@uydurma@nw@ch@on">
<TEXT PARTNO="000">
<COREF ID="m_1" TYPE="IDENT"><COREF ID="2" TYPE="IDENT">小王</COREF> 的 猫</COREF> 来 了 。
<COREF ID="m_1" TYPE="IDENT">*pro*</COREF> 想 *PRO* 吃 *OP* *T*-1 鱼 &amp; 虾 < 肉 。
</TEXT>
<TEXT PARTNO="001">
<COREF ID="9" TYPE="APPOS" SUBTYPE="HEAD">老师</COREF> <COREF ID="3" TYPE="IDENT">老李</COREF> 说 。
</TEXT>
</DOC>
"""


def written(format_name, *documents):
    """Gives the text of a file, and what it could not hold."""
    losses = Counter()
    return write_text(documents, format_name, losses), losses


def corrected(document, changes, **members):
    """Gives the file that a page would save."""
    original = original_of(document)
    record = {"prodrop_corrections": VERSION, "changes": changes, "checksum": original.checksum}
    return json.dumps(record | {"document": json.loads(original.json)} | members)


def read_all(format_name, text):
    return list(read_source(source_of(text), format_name))


def through(format_name, *documents):
    back = read_all(format_name, written(format_name, *documents)[0])
    assert all(isinstance(each, Document) for each in back), back
    return back


def fairy_tale():
    return read_all("itcc", BRACES)[0]


def shown(document):
    return [[document.text_of(each) for each in chain] for chain in document.chains.values()]
