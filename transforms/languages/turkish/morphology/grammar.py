"""Turkish inflection as a table: which suffix may follow which, and what each one means.

A pattern is spelled as in grammars. `A` is a or e and `I` is ı, i, u or ü, by vowel harmony. `D`
and `C` are voiceless after a voiceless consonant. `K` is ğ before a vowel and k elsewhere. A letter
in brackets stands only where it parts two vowels or two consonants. `V` is an `I` that stands only
after a consonant, and `^` requires a vowel or a liquid before it.

Features are UD's, and a later suffix overrides an earlier one. Features in small letters inform the
models and are not written out. Derivation (`-lIk`, `-CI`, `-lI`) belongs to the stem.
"""

from typing import NamedTuple


class Suffix(NamedTuple):
    """A step from one state of the grammar to the next."""

    name: str
    pattern: str
    next_state: str
    features: str = ""
    # Set on irregular words, which are spelled out whole.
    lemma: str = ""


END = "end"
PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")


def _person(person: str, layer: str = "") -> str:
    number = "Sing" if person.endswith("sg") else "Plur"
    return f"Number{layer}={number} Person{layer}={person[0]}"


def _skip(next_state: str, features: str = "") -> Suffix:
    return Suffix("", "", next_state, features)


def _agreement(patterns: str, next_state: str) -> list[Suffix]:
    return [
        Suffix(f"A{person}", pattern.strip("-"), next_state, _person(person))
        for person, pattern in zip(PERSONS, patterns.split(), strict=True)
        if pattern != "*"
    ]


def _possessives(plural_features: str) -> list[Suffix]:
    return [
        Suffix("P1sg", "(I)m", "possessed", _person("1sg", "[psor]")),
        Suffix("P2sg", "(I)n", "possessed", _person("2sg", "[psor]")),
        Suffix("P3sg", "(s)I", "n_case", _person("3sg", "[psor]")),
        Suffix("P1pl", "(I)mIz", "possessed", _person("1pl", "[psor]")),
        Suffix("P2pl", "(I)nIz", "possessed", _person("2pl", "[psor]")),
        Suffix("P3pl", "lArI", "n_case", f"{_person('3pl', '[psor]')} {plural_features}"),
    ]


_AFTER_CASE = {"Acc": END, "Loc": "relative", "Gen": "relative", "Equ": END}


def _cases(patterns: str) -> list[Suffix]:
    names = ("Acc", "Dat", "Loc", "Abl", "Gen", "Ins")
    return [
        _skip("predicate"),
        *(
            Suffix(name, pattern, _AFTER_CASE.get(name, "predicate"), f"Case={name}")
            for name, pattern in zip(names, patterns.split(), strict=True)
        ),
    ]


def _pronoun(forms: str, features: str) -> list[Suffix]:
    names = ("Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins")
    lemma = forms.split()[0]
    return [
        Suffix(
            f"Pron{name}",
            form,
            _AFTER_CASE.get(name, "predicate"),
            f"kind=pronoun Case={name} {features}",
            lemma,
        )
        for name, alternatives in zip(names, forms.split(), strict=True)
        for form in alternatives.split("/")
    ]


def _converb(name: str, pattern: str) -> Suffix:
    return Suffix(name, pattern, END, f"VerbForm=Conv form={name}")


_NOMINAL = "Case=Nom Number=Sing Person=3"
_FINITE = "VerbForm=Fin Mood=Ind Tense=Pres"
_PAST = "VerbForm=Fin Mood=Ind Tense=Past Aspect=Perf"
_AORIST = f"{_FINITE} Aspect=Hab"
_PROGRESSIVE = f"{_FINITE} Aspect=Prog"
_FUTURE = "VerbForm=Fin Mood=Ind Tense=Fut Aspect=Prosp"
_IMPERATIVE = "VerbForm=Fin Mood=Imp Tense=Pres"
_PARTICIPLE = "VerbForm=Part"
_PRONOUN = f"kind=pronoun {_NOMINAL}"
_PERSONAL = "PronType=Prs"
_DEMONSTRATIVE = f"PronType=Dem {_person('3sg')}"
_WHILE = _converb("ken", "(y)ken")
_COPULAS = [
    Suffix("CopPast", "(y)DI", "short_person", "Tense=Past copula=past"),
    Suffix("CopNarr", "(y)mIş", "reported", "Tense=Past Evident=Nfh copula=reported"),
    Suffix("CopCond", "(y)sA", "short_person", "Mood=Cnd copula=conditional"),
]
_GENERAL = Suffix("Cop", "DIr", "general", "Mood=Gen copula=general")

STATES: dict[str, list[Suffix]] = {
    END: [],
    # Nominals: stem, number, possessive, case, -ki, copula, person.
    "noun": [_skip("number", f"kind=noun {_NOMINAL}")],
    "number": [
        Suffix("Pl", "lAr", "plural", "Number=Plur plural=yes"),
        *_possessives("Number=Plur plural=yes"),
        _skip("case"),
    ],
    "plural": [*_possessives("")[:-1], _skip("possessed")],
    "possessed": [_skip("case"), Suffix("Equ", "CA", END, "Case=Equ")],
    "case": _cases("(y)I (y)A DA DAn (n)In (y)lA"),
    "n_case": [*_cases("nI nA ndA ndAn nIn ylA"), Suffix("Equ", "ncA", END, "Case=Equ")],
    "relative": [_skip("predicate"), Suffix("Rel", "ki", "after_ki", "relative=yes")],
    "after_ki": [Suffix("Pl", "lAr", "case", "Number=Plur Case=Nom"), _skip("n_case")],
    "predicate": [_skip(END), _WHILE, _skip("copula", f"{_FINITE} copula=present")],
    "copula": [*_COPULAS, _GENERAL, *_agreement("(y)Im sIn * (y)Iz sInIz lAr", "after_person")],
    "general": _agreement("* * - * * lAr", END),
    "short_person": [
        *_agreement("m n - k nIz lAr", END),
        Suffix("CopCond", "ysA", "last_person", "Mood=Cnd copula=conditional"),
    ],
    "last_person": _agreement("m n - k nIz lAr", END),
    "reported": [
        *_agreement("Im sIn - Iz sInIz lAr", END),
        Suffix("AsIf", "CAsInA", END, "VerbForm=Conv form=AsIf"),
    ],
    "after_person": [_skip(END), _GENERAL._replace(next_state=END)],
    # Verbs: stem, voice, ability, negation, then a tense and a person or a non-finite form.
    "verb": [_skip("voice", "kind=verb Polarity=Pos")],
    "voice": [
        Suffix("Cau", "DIr", "passive", "Voice=Cau"),
        Suffix("Cau", "^t", "passive", "Voice=Cau"),
        _skip("passive"),
    ],
    "passive": [
        Suffix("Pass", "Vl", "ability", "Voice=Pass"),
        Suffix("Pass", "(I)n", "ability", "Voice=Pass"),
        Suffix("Pass", "^nIl", "ability", "Voice=Pass"),
        _skip("ability"),
    ],
    "ability": [
        Suffix("Able", "(y)Abil", "polarity", "able=yes"),
        Suffix("Hastily", "(y)Iver", "polarity"),
        Suffix("Unable", "(y)AmA", "negative", "Polarity=Neg able=yes"),
        Suffix("UnableProg", "(y)AmIyor", "person", f"Polarity=Neg able=yes {_PROGRESSIVE}"),
        _skip("polarity"),
    ],
    "polarity": [
        Suffix("Neg", "mA", "negative", "Polarity=Neg"),
        Suffix("NegProg", "mIyor", "person", f"Polarity=Neg {_PROGRESSIVE}"),
        Suffix("Prog", "Vyor", "person", _PROGRESSIVE),
        Suffix("NegProg", "mIyo", "spoken_person", f"Polarity=Neg {_PROGRESSIVE}"),
        Suffix("Prog", "Vyo", "spoken_person", _PROGRESSIVE),
        *(Suffix("Aor", pattern, "person", _AORIST) for pattern in ("(A)r", "Vr")),
        *(Suffix("AorPart", p, END, f"{_PARTICIPLE} Aspect=Hab") for p in ("(A)r", "Vr")),
        _converb("Without", "mAdAn"),
        _converb("Without", "mAksIzIn"),
        _skip("tense"),
    ],
    # A verb whose last vowel has given way to that of -Iyor: `başl-ıyor`.
    "clipped_verb": [
        Suffix("Prog", "Iyor", "person", f"kind=verb Polarity=Pos {_PROGRESSIVE}"),
        Suffix("Prog", "Iyo", "spoken_person", f"kind=verb Polarity=Pos {_PROGRESSIVE}"),
    ],
    # Transcripts spell what is said: `geliyom`, `gelicez`. `-Iyon` would take in `şampiyon`.
    "spoken_person": [
        *_agreement("m sIn - z sInIz lAr", END),
        *(copula._replace(pattern=copula.pattern.removeprefix("(y)")) for copula in _COPULAS),
    ],
    "spoken_future": _agreement("m * * z * *", END),
    "negative": [
        Suffix("Aor", "z", "negative_aorist", _AORIST),
        Suffix("AorPart", "z", END, f"{_PARTICIPLE} Aspect=Hab"),
        Suffix("A1sg", "m", END, f"{_AORIST} {_person('1sg')}"),
        Suffix("A1pl", "yIz", END, f"{_AORIST} {_person('1pl')}"),
        Suffix("Able", "yAbil", "polarity", "able=yes"),
        _skip("tense"),
    ],
    "negative_aorist": [*_agreement("* sIn - * sInIz *", "after_person"), _skip("compound_tense")],
    "tense": [
        Suffix("Past", "DI", "past", f"{_PAST} Evident=Fh"),
        Suffix("Narr", "mIş", "person", f"{_PAST} Evident=Nfh"),
        Suffix("Fut", "(y)AcAK", "person", _FUTURE),
        Suffix("Fut", "(y)IcAK", "person", _FUTURE),
        *(Suffix("Fut", pattern, "spoken_future", _FUTURE) for pattern in ("(y)IcA", "(y)AcA")),
        Suffix("Prog2", "mAktA", "person", _PROGRESSIVE),
        Suffix("Nec", "mAlI", "person", "VerbForm=Fin Mood=Nec Tense=Pres"),
        Suffix("Cond", "sA", "past", "VerbForm=Fin Mood=Cnd Tense=Pres"),
        _skip("optative", "VerbForm=Fin Mood=Opt Tense=Pres"),
        _skip("imperative", _IMPERATIVE),
        Suffix("PresPart", "(y)An", "number", f"{_PARTICIPLE} {_NOMINAL} Tense=Pres form=An"),
        Suffix("PastPart", "DIK", "participle", f"{_PARTICIPLE} Tense=Past form=DIK"),
        Suffix("FutPart", "(y)AcAK", "participle", f"{_PARTICIPLE} Tense=Fut form=AcAK"),
        Suffix("NarrPart", "mIş", END, f"{_PARTICIPLE} Tense=Past Evident=Nfh"),
        Suffix("Inf1", "mAK", "case", "VerbForm=Vnoun Case=Nom form=mAK"),
        Suffix("Inf2", "mA", "number", f"VerbForm=Vnoun {_NOMINAL} form=mA"),
        Suffix("Inf3", "(y)Iş", "number", f"VerbForm=Vnoun {_NOMINAL} form=Iş"),
        _converb("Ip", "(y)Ip"),
        _converb("ArAk", "(y)ArAk"),
        _converb("IncA", "(y)IncA"),
        _converb("IncA", "(y)IncAyA"),
        _converb("DIkçA", "DIkçA"),
        _converb("DIktAn", "DIktAn"),
        _converb("AlI", "(y)AlI"),
        _converb("mAktAnsA", "mAktAnsA"),
        _converb("A", "(y)A"),
    ],
    "participle": [_skip(END), _skip("subject", _NOMINAL)],
    "subject": [*_possessives(""), Suffix("Pl", "lAr", "plural", "Number=Plur plural=yes")],
    "person": [*_agreement("(y)Im sIn - (y)Iz sInIz *", "after_person"), _skip("compound_tense")],
    "compound_tense": [
        *_COPULAS,
        _GENERAL,
        _WHILE,
        Suffix("AsIf", "CAsInA", END, "VerbForm=Conv form=AsIf"),
        Suffix("A3pl", "lAr", "after_plural", _person("3pl")),
    ],
    "after_plural": [
        _skip("after_person"),
        _WHILE,
        *(copula._replace(next_state=END) for copula in _COPULAS),
    ],
    "past": [
        *_agreement("m n * k nIz *", "after_past"),
        *_agreement("* * - * * *", END),
        *_COPULAS,
        Suffix("A3pl", "lAr", "after_plural", _person("3pl")),
    ],
    "after_past": [_skip(END), *(copula._replace(next_state=END) for copula in _COPULAS[::2])],
    "optative": [Suffix("Opt", "(y)A", "optative_person")],
    "optative_person": [*_agreement("yIm sIn * lIm sInIz lAr", END), _COPULAS[0]],
    "imperative": [
        *_agreement("* - sIn * (y)In sInlAr", END),
        *_agreement("* sAnA * * (y)InIz *", END),
        *_agreement("* * * * sAnIzA *", END),
    ],
    # Words that inflect in a way of their own.
    "irregular": [
        *_pronoun(
            "ben beni bana bende benden benim benimle/benle", f"{_PERSONAL} {_person('1sg')}"
        ),
        *_pronoun(
            "sen seni sana sende senden senin seninle/senle", f"{_PERSONAL} {_person('2sg')}"
        ),
        *_pronoun(
            "biz bizi bize bizde bizden bizim bizimle/bizle", f"{_PERSONAL} {_person('1pl')}"
        ),
        *_pronoun(
            "siz sizi size sizde sizden sizin sizinle/sizle", f"{_PERSONAL} {_person('2pl')}"
        ),
        *_pronoun("o onu ona onda ondan onun onunla/onla", f"{_PERSONAL} {_person('3sg')}"),
        *_pronoun("bu bunu buna bunda bundan bunun bununla/bunla", _DEMONSTRATIVE),
        *_pronoun("şu şunu şuna şunda şundan şunun şununla/şunla", _DEMONSTRATIVE),
        *(
            Suffix("PronPl", form, "case", f"{_PRONOUN} {kind} {_person(person)}", lemma)
            for form, lemma, kind, person in (
                ("bizler", "biz", _PERSONAL, "1pl"),
                ("sizler", "siz", _PERSONAL, "2pl"),
                ("onlar", "o", _PERSONAL, "3pl"),
                ("bunlar", "bu", "PronType=Dem", "3pl"),
                ("şunlar", "şu", "PronType=Dem", "3pl"),
            )
        ),
        Suffix("Self", "kendi", "self", f"{_PRONOUN} {_PERSONAL} Reflex=Yes", "kendi"),
        Suffix("Other", "öteki", "after_ki", f"{_PRONOUN} PronType=Dem", "öteki"),
        Suffix("Each", "birbir", "subject", f"{_PRONOUN} PronType=Rcp", "birbiri"),
        Suffix("All", "hep", "all", f"{_PRONOUN} PronType=Tot", "hep"),
        Suffix("Some", "bir", "some", f"{_PRONOUN} PronType=Ind", "biri"),
        Suffix("Some", "hiçbir", "some", f"{_PRONOUN} PronType=Neg", "hiçbiri"),
        *(
            Suffix("Some", stem, "some", f"{_PRONOUN} PronType={kind}", stem)
            for stem, kind in (("bazı", "Ind"), ("kimi", "Ind"), ("hangi", "Int"), ("iki", "Ind"))
        ),
        *(
            Suffix("Place", stem, "number", f"{_PRONOUN} PronType={kind}", stem)
            for stem, kind in (("bura", "Dem"), ("şura", "Dem"), ("ora", "Dem"), ("nere", "Int"))
        ),
        *(
            Suffix("Question", form, "auxiliary", "kind=auxiliary PronType=Int", "mi")
            for form in ("mı", "mi", "mu", "mü")
        ),
        Suffix("Not", "değil", "auxiliary", "kind=auxiliary Polarity=Neg", "değil"),
        Suffix("Was", "idi", "short_person", f"kind=auxiliary {_PAST}", "i"),
        Suffix("Was", "imiş", "reported", f"kind=auxiliary {_PAST} Evident=Nfh", "i"),
        Suffix("If", "ise", "if", "kind=auxiliary Mood=Cnd", "i"),
        Suffix("ken", "iken", END, "kind=auxiliary VerbForm=Conv", "i"),
    ],
    "self": [
        *(
            suffix._replace(features=f"{suffix.features} {_person(suffix.name[1:])}")
            for suffix in _possessives("")
        ),
        Suffix("P3sg", "", "n_case", _person("3sg", "[psor]")),
    ],
    "all": [
        Suffix("P3sg", "si", "n_case", _person("3sg", "[psor]")),
        *_possessives("")[3:5],
    ],
    "some": [
        *_possessives("Number=Plur")[2:],
        Suffix("P3sg", "Vsi", "n_case", _person("3sg", "[psor]")),
        Suffix("P3pl", "Vleri", "n_case", f"{_person('3pl', '[psor]')} Number=Plur"),
    ],
    "auxiliary": [_skip("predicate")],
    "if": [_skip(END), *_agreement("m n * k nIz lAr", END)],
}
