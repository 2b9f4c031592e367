"""The closed classes of words by which Turkish speakers point at each other and at things.

Every pattern takes a `plain` word, so that text typed without Turkish letters reads the same.
"""

import re

from transforms.languages.talk import Talk
from transforms.languages.turkish.looks import KINDS, SYNONYMS, words_of_name
from transforms.languages.turkish.spelling import fold, plain, word_set
from transforms.languages.turkish.word_classes import FEMALE, MALE, name_classes

_PRONOUNS = {
    "1sg": r"ben(i|im|de|den|(im)?le)?|bana|kendim(i|e|de|den|le|in)?",
    "2sg": r"sen(i|in|de|den|(in)?le)?|sana",
    "1pl": r"(biz|bizler|(iki|ucu|hepi|kendi)m[iu]z)([iue]|[iu][mn]|de|den|([iu][mn])?le)?",
    "2pl": r"(siz|sizler|(iki|ucu|hepi|kendi)n[iu]z)([iue]|[iu]n|de|den|([iu]n)?le)?",
}
_PERSON = re.compile("|".join(f"(?P<_{who}>{forms})" for who, forms in _PRONOUNS.items()))
_PARTICLE = re.compile(
    r"m[iu](?:(?P<_1sg>y(?:[iu]|d[iu]|m[iu]s[iu])m)|(?P<_2sg>s[iu]n|yd[iu]n)"
    r"|(?P<_1pl>y[iu]z|yd[iu]k)|(?P<_2pl>(?:s|yd)[iu]n[iu]z))"
)
_CASE = r"(n[iuae]|n[iu]n|n[dt][ae]n?|(n[iu]n|n|y)l[ae])?"

is_several_of_you = re.compile(r"sizler|(iki|ucu|hepi)n[iu]z").match
is_the_two_of_us = re.compile(r"ikimiz").match
is_question_particle = re.compile(r"m[iu](s[iu]n([iu]z)?|y[dm]?[iu]\w*)?").fullmatch
is_demonstrative = re.compile(rf"(o|bu|su){_CASE}").fullmatch
is_they = re.compile(r"(on|bun|sun)lar([ia]|in|dan?|la)?").fullmatch
is_both = re.compile(rf"ikisi{_CASE}").fullmatch
is_the_other = re.compile(rf"(diger(i|leri)?|obur(u|leri)?|oteki(si|leri?)?){_CASE}").fullmatch
# `pembe olan`, `uzun parça`: a head that says nothing of its own.
is_empty_head = re.compile(
    r"(olan|sey|parca|renkli)(l[ae]r)?([yn]?[iae]n?|[dt][ae]n?|y?l[ae])?"
).fullmatch
# `öndeki`, `sağlam olan`: a phrase that picks one of several without saying of what.
is_headless = re.compile(rf"(olan|\w+[dt][ae]ki)([iae]n?|d[ae]n?|la|{_CASE})").fullmatch
# What may follow the stem of a noun: a plural, a possessive, and a case or a copula.
is_noun_ending = re.compile(
    r"'?(?P<plural>l[ae]r)?([iu]?[mn]([iu]z)?|s?[iu])??"
    r"([yn]?[iuae]|n?[iu]n|n?[dt][ae]n?|y?l[ae]|y?[dt][iu]r?|y?m[iu]s|y?s[ae])?"
).fullmatch
# The converbs that have a subject, less those that have become postpositions and conjunctions.
is_converb = re.compile(
    r"(?!(olarak|derken|giderek|olmadan|erken)$).+([iu]p|[ae]r[ae]k|ken|[iu]nc[ae]|m[ae]d[ae]n)"
).fullmatch
# After these the subject may change; after `-Ip` and `-ArAk` it does not.
may_change_subject = re.compile(r".+(ken|[iu]nc[ae])").fullmatch
# `de-`, "say", in a finite form. It follows speech that has no quotation marks.
is_saying = re.compile(r"d(edi|iyo|emis|erdi|ermis|erse|er$|erler|iyece[kg]|ice[kmn])").match

ARTICLES = word_set("bir bi")
DETERMINERS = word_set("o bu su diger obur oteki en daha")
COUNTS = word_set("iki uc dort")
JOINERS = word_set("ve ile")
POSTPOSITIONS = word_set("ile icin gibi kadar diye ve")
# What follows or leads a name, and what people call each other in place of one.
TITLES = word_set(
    "sayin sevgili degerli bey hanim hoca hocam usta ustam abi abim abla ablam teyze amca dayi "
    "hala yenge eniste"
)
ADDRESSES = TITLES - {"sayin", "sevgili", "degerli"} | word_set(
    "anne annem baba babam dede nine anneanne babaanne kizim oglum yavrum evladim canim askim "
    "hayatim tatlim kanka kardesim dostum efendim beyefendi hanimefendi ogretmenim sefim baskanim"
)
CROWDS = word_set(
    "arkadaslar arkadaslarim cocuklar kizlar beyler hanimlar millet gencler herkes dostlar "
    "komsular konuklar uyeler milletvekilleri"
)
_OTHER_SEX = dict.fromkeys(
    word_set("abi oglum baba dede amca dayi bey beyefendi"), FEMALE
) | dict.fromkeys(word_set("abla kizim anne nine teyze hala yenge hanim hanimefendi"), MALE)
_ENDEARMENT = re.compile(r"(?<=\w{2})'?c[iu](g[iu])?m$")
_HARDENED = str.maketrans("gbd", "kpt")
_STRETCHED = re.compile(r"(.)\1+$")


def person_of_pronoun(word: str) -> str | None:
    """Gives `1sg`, `2sg`, `1pl` or `2pl`."""
    return _person(_PERSON.fullmatch(word))


def person_of_particle(word: str) -> str | None:
    return _person(_PARTICLE.fullmatch(word))


def _person(found: re.Match[str] | None) -> str | None:
    return found.lastgroup[1:] if found and found.lastgroup else None


def is_for_the_other_sex(call: str, name: str) -> bool:
    """Says whether a call such as `abi` cannot be meant for someone of this given name."""
    return bool(name_classes(fold(name.partition(" ")[0])) & _OTHER_SEX.get(call, 0))


def as_called(word: str) -> str:
    """Gives the name in a call: `anne` for `annee`, `anneciğim` and `@anne`."""
    return _ENDEARMENT.sub("", _STRETCHED.sub(r"\1", word.removeprefix("@")))


def name_key(word: str) -> str:
    """A contact saved as `Annem` is called `anne`."""
    name = as_called(word)
    return name[:-1] if name.endswith("m") and name[:-1] in ADDRESSES else name


def stems_before(word: str, end: int) -> tuple[str, ...]:
    """An ending may have softened the stem's last letter: `kitabi` is of `kitap`."""
    if not is_noun_ending(word, end):
        return ()
    return word[:end], word[: end - 1] + word[end - 1].translate(_HARDENED)


TALK = Talk(
    plain=plain,
    person_of_pronoun=person_of_pronoun,
    person_of_particle=person_of_particle,
    is_several_of_you=is_several_of_you,
    is_the_two_of_us=is_the_two_of_us,
    titles=TITLES,
    addresses=ADDRESSES,
    crowds=CROWDS,
    greetings=frozenset(
        [
            (word,)
            for word in ("merhaba", "merhabalar", "mrb", "selam", "selamlar", "slm", "gunaydin")
        ]
        + [("iyi", word) for word in ("gunler", "aksamlar", "geceler", "sabahlar", "calismalar")]
    ),
    as_called=as_called,
    name_key=name_key,
    is_for_the_other_sex=is_for_the_other_sex,
    is_demonstrative=is_demonstrative,
    is_they=is_they,
    is_both=is_both,
    is_the_other=is_the_other,
    is_empty_head=is_empty_head,
    is_headless=is_headless,
    stems_before=stems_before,
    articles=ARTICLES,
    determiners=DETERMINERS,
    counts=COUNTS,
    joiners=JOINERS,
    postpositions=POSTPOSITIONS,
    synonyms=SYNONYMS,
    kinds=KINDS,
    words_of_name=words_of_name,
    is_question_particle=is_question_particle,
    is_converb=is_converb,
    may_change_subject=may_change_subject,
    is_saying=is_saying,
)
