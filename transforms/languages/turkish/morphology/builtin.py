"""The built-in analyser: loads a model once a process, and analyses sentences with it."""

import functools
import os
import threading
from collections.abc import Iterator, Sequence
from itertools import repeat

from schemas.errors import ProdropError
from schemas.sentence import Sentence
from transforms import storage
from transforms.languages.batches import in_batches
from transforms.languages.turkish.morphology.capitals import names_in, shapes
from transforms.languages.turkish.morphology.columns import Columns, split_columns
from transforms.languages.turkish.morphology.forms import Word
from transforms.languages.turkish.morphology.lexicon import Lexicon
from transforms.languages.turkish.morphology.model_file import parse_model
from transforms.languages.turkish.morphology.respelling import typings
from transforms.languages.turkish.morphology.tagger import Parse, Tagger

_BATCH_WORDS = 60_000


class BuiltinAnalyzer:
    """Analyses sentences whose tokens are given. Threads take turns, since they share caches."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.lexicon = tagger.lexicon
        self._lock = threading.Lock()

    def analyze(self, documents: Sequence[Sequence[Sentence]]) -> Iterator[Sentence]:
        """Yields for each sentence a new one with the analysis, and marker spans as its MISC."""
        for batch in in_batches(_with_words(documents), lambda pair: len(pair[0]), _BATCH_WORDS):
            sentences, words = zip(*batch, strict=True)
            with self._lock:
                analyses = list(map(self._sentence, sentences, self._tagger.parse(words)))
            yield from analyses

    def _sentence(self, given: Sentence, parse: Parse) -> Sentence:
        heads, deprels = parse.heads, parse.deprels
        if given.multiwords:
            words, heads, deprels = map(
                list, zip(*_split_words(given, parse, self._tagger.lexicon), strict=True)
            )
        else:
            words = [token.columns for token in parse.tokens]
        lemmas, upos, xpos, feats, spans = map(list, zip(*words, strict=True))
        for index, (tag, deprel) in enumerate(zip(upos, deprels, strict=True)):
            if (tag == "PUNCT") != (deprel == "punct") and deprel != "root":
                deprels[index] = "punct" if tag == "PUNCT" else "dep"
        return Sentence(given.forms, lemmas, upos, xpos, feats, list(heads), deprels, [], spans)


def _with_words(documents: Sequence[Sequence[Sentence]]) -> Iterator[tuple[Sentence, list[Word]]]:
    for sentences in documents:
        tokens = [[t.form for t in s.tokens()] if s.multiwords else s.forms for s in sentences]
        names = names_in(tokens)
        typed = typings(tokens, [s.speaker if s.comments else None for s in sentences])
        for sentence, forms, typing in zip(sentences, tokens, typed, strict=True):
            yield sentence, list(zip(forms, shapes(forms, names), repeat(typing)))


def _split_words(
    given: Sentence, parse: Parse, lexicon: Lexicon
) -> Iterator[tuple[Columns, int, str]]:
    tokens = list(given.tokens())
    for token, (reading, upos, columns), head, deprel in zip(tokens, *parse, strict=True):
        forms = given.forms[token.first - 1 : token.last]
        if len(forms) == 1:
            first, others = columns, []
        else:
            first, *others = split_columns(token.form, forms, reading, upos, lexicon)
        yield first, head and tokens[head - 1].first, deprel
        for other in others:
            yield other, token.first, "cop" if other.upos == "AUX" else "case"


def load_analyzer(path: str) -> BuiltinAnalyzer:
    """Returns the analyser of a model file, which is read again only if it has changed."""
    local = storage.local_copy(path)
    status = os.stat(local)
    return _load(path, local, (status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=4)
def _load(path: str, local: str, _version: tuple[int, int]) -> BuiltinAnalyzer:
    try:
        model = parse_model(storage.read_bytes(local))
    except ValueError as error:
        advice = "make one with: python -m pipelines.train_analyzer"
        raise ProdropError(f"the analyser model {path} {error}; {advice}") from None
    return BuiltinAnalyzer(Tagger(model))
