"""Random documents for property tests."""

from hypothesis import strategies as st

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.sentence import Sentence

FORMS = ["annem", "geldi", "İzmit’te", "ev", ".", "(", "*", "#", "a=b", "x|y", "{", "_", "10 000"]


def _crosses(one, other):
    return one.words[0] < other.words[0] <= one.words[-1] < other.words[-1]


@st.composite
def documents(draw, discontinuous=True, forms=FORMS):
    """Nested, crossing and discontinuous mentions, and several zeros on one owner."""
    document = Document("belge")
    for index in range(draw(st.integers(1, 3))):
        words = draw(st.lists(st.sampled_from(forms), min_size=1, max_size=12))
        sentence = Sentence.from_forms(words)
        sentence.heads = [0] + [draw(st.integers(1, word)) for word in range(1, len(words))]
        sentence.deprels = ["root"] + ["dep"] * (len(words) - 1)
        document.sentences.append(sentence)
        ids = st.integers(1, len(words))
        entities = st.sampled_from("12345")
        overt = []
        for entity, one, other, gap in draw(
            st.lists(st.tuples(entities, ids, ids, ids), max_size=6)
        ):
            first, last = sorted((one, other))
            span = range(first, last + 1)
            held = tuple(w for w in span if not (discontinuous and first < w == gap < last))
            new = Mention(entity, index, held)
            # Brackets cannot tell crossing, or overlapping broken, spans of one entity apart.
            if not any(
                old.entity == entity
                and (
                    old.words == held
                    or _crosses(old, new)
                    or _crosses(new, old)
                    or len(held) < len(span)
                    or len(old.words) <= old.words[-1] - old.words[0]
                )
                for old in overt
            ):
                overt.append(new)
        zeros = st.lists(st.tuples(entities, ids, st.sampled_from(ZERO_TAGS)), unique=True)
        document.mentions += overt + [
            Mention(entity, index, kind="zero", owner=owner, tag=tag)
            for entity, owner, tag in draw(zeros)[:12]
        ]
    document.sort_mentions()
    return document


def chains_of(document):
    """What every notation must keep: each chain's mentions, as words or as an owner."""
    return sorted(
        sorted((each.sentence, each.words, (not each.words and each.owner) or 0) for each in chain)
        for chain in document.chains.values()
    )
