"""Finds markers that most likely stand for a dropped pronoun and have no label.

Most unlabelled markers are right as they are: they end a compound or a frozen word, their verb is
impersonal, or what they refer to is mentioned only once. Those are passed over.
"""

from collections.abc import Iterator

from schemas.document import Document, Marker, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.analysis.zero_tags import match_zeros
from transforms.languages import Language
from transforms.report.labels import Alarm, Labels, spelled_suffixes, token_of

_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM")
# How far back a third person's antecedent is looked for.
_NEARBY_SENTENCES = 2


def unlabelled_markers(labels: Labels) -> Iterator[Alarm]:
    """Yields each as a zero that is not in the document."""
    zeros = labels.zeros
    if not zeros and not (labels.language.markers.are_suffixes and labels.document.mentions):
        return
    likely = list(_likely(labels, zeros))
    for marker in likely if zeros else likely[:1]:
        message = f"nothing overt stands for this {marker.tag}, and it has no label"
        if not zeros and len(likely) > 1:
            message = f"no dropped pronoun is labelled; this is the first of {len(likely):,} likely"
        yield Mention("", marker.sentence, kind="zero", owner=marker.word, tag=marker.tag), message


def _likely(labels: Labels, zeros: list[Mention]) -> Iterator[Marker]:
    document = labels.document
    says_we = sum(marker.tag[1:] == "1pl" for marker in document.markers)
    owners = {(zero.sentence, zero.owner) for zero in zeros if zero.tag != "Obj"}
    mentioned = {mention.sentence for mention in document.mentions}
    agreeing = {(each.sentence, each.word) for each in document.markers if each.tag[0] == "A"}
    for marker in _without_zero(document, zeros):
        index, is_third = marker.sentence, marker.tag[1] == "3"
        sentence = document.sentences[index]
        if is_third and mentioned.isdisjoint(range(index - _NEARBY_SENTENCES, index + 1)):
            continue
        if marker.tag[1:] == "1pl" and says_we < 2:
            continue
        is_guess = labels.is_predicted and labels.language.markers.are_suffixes
        if is_guess and (
            (index, marker.word) in owners or _is_doubtful(marker, sentence, labels.language)
        ):
            continue
        if marker.tag[0] == "P":
            refers = _possessive_refers(marker, sentence, labels)
        else:
            refers = not is_third or _subject_refers(marker, sentence, agreeing, labels.language)
        if refers:
            yield marker


def _without_zero(document: Document, zeros: list[Mention]) -> Iterator[Marker]:
    """Yields the written markers that have neither a zero nor an overt phrase."""
    labelled = {(zero.sentence, zero.owner, zero.tag) for zero in zeros}
    markers = [
        each
        for each in document.markers
        if each.status == "dropped"
        and not each.inferred
        and (each.sentence, each.word, each.tag) not in labelled
    ]
    # A zero may also stand on another word of the predicate.
    sentences = {marker.sentence for marker in markers}
    nearby = [zero for zero in zeros if zero.sentence in sentences and zero.tag != "Obj"]
    matched = {id(zero): marker for zero, marker in match_zeros(document, nearby)}
    taken = set(matched.values())
    # A zero with a wrong tag is another check's to report.
    wrong = {(zero.sentence, zero.owner) for zero in nearby if id(zero) not in matched}
    for marker in markers:
        places = ((marker.sentence, marker.word), (marker.sentence, marker.predicate))
        if marker not in taken and wrong.isdisjoint(places):
            yield marker


def _is_doubtful(marker: Marker, sentence: Sentence, language: Language) -> bool:
    """Is true where the letters of a predicted marker are just as well a case, or a stem's."""
    spelled = spelled_suffixes(sentence, marker.word, language)
    features = parse_pairs(sentence.feats[marker.word - 1])
    if marker.tag not in spelled or features.get("Mood") in ("Imp", "Opt"):
        return True
    if marker.tag == "P2sg":
        return "Gen" in spelled or "P3sg" in spelled
    if marker.tag in ("P3sg", "P3pl"):
        return "Acc" in spelled and features.get("Case") == "Nom"
    if marker.tag == "A3sg":  # Before the sentence ends it may be a participle, or a name.
        following = "".join(sentence.forms[marker.word : marker.word + 1])
        return following.isalnum() or (following == "," and "Past" not in spelled)
    is_capital = token_of(sentence, marker.word)[1][:1].isupper()
    return is_capital and marker.word > 1 and sentence.upos[marker.word - 2] != "PUNCT"


def _possessive_refers(marker: Marker, sentence: Sentence, labels: Labels) -> bool:
    index, language = marker.word - 1, labels.language
    form, upos = sentence.forms[index], sentence.upos[index]
    if upos not in ("NOUN", "VERB", "ADJ") or language.fold(form).startswith(
        language.check_words.frozen
    ):
        return False
    if marker.tag[1] != "3":
        return True
    features = parse_pairs(sentence.feats[index])
    if upos == "ADJ" or features.get("Voice") == "Pass" or (index and form[:1].isupper()):
        return False
    # In the oblique cases it is mostly a postposition or an adverb: `ardından`, `sırasında`.
    if upos == "NOUN" and features.get("Case") not in ("Nom", "Acc"):
        return False
    follows_noun = index and sentence.upos[index - 1] in _NOMINALS
    if follows_noun and parse_pairs(sentence.feats[index - 1]).get("Case") in ("Nom", None):
        return False
    return not labels.has_before(marker.sentence, marker.word, _is_genitive)


def _is_genitive(feats: str) -> bool:
    return parse_pairs(feats).get("Case") == "Gen"


def _subject_refers(
    marker: Marker, sentence: Sentence, agreeing: set[tuple[int, int]], language: Language
) -> bool:
    index = marker.predicate - 1
    features = parse_pairs(sentence.feats[index])
    is_impersonal = (
        features.get("Voice") == "Pass"
        or features.get("Mood") in ("Opt", "Imp", "Nec")
        or language.fold(sentence.lemmas[index]) in language.check_words.impersonal
    )
    if sentence.upos[index] != "VERB" or is_impersonal:
        return False
    if not sentence.deprels[index].startswith(("root", "conj", "ccomp", "advcl", "parataxis")):
        return False
    for word in reversed(range(marker.word - 1)):
        if (marker.sentence, word + 1) in agreeing:  # The clause before ends here.
            break
        is_nominative = sentence.upos[word] in _NOMINALS and "Case=Nom" in sentence.feats[word]
        is_reflexive = "Reflex=Yes" in sentence.feats[word]  # Spanish `se` is often impersonal.
        if is_nominative or is_reflexive or "subj" in sentence.deprels[word]:
            return False
    return True
