"""Converts, trains and resolves Spanish AnCora by the commands, against a baseline of rules."""

import tempfile
from dataclasses import replace
from pathlib import Path

import prodrop
from benchmarks import ranker_common as common
from pipelines import convert, train
from schemas.document import Document
from transforms.features.profiles import Profile, profile_mentions

_SPLITS = ("train", "train", "dev", "train", "train", "test", "train")


def agrees(one: Profile, other: Profile) -> bool:
    pairs = ((one.person, other.person), (one.number, other.number), (one.gender, other.gender))
    return all(ours == theirs or None in (ours, theirs) for ours, theirs in pairs)


def nearest_agreeing(document: Document, match_heads: bool) -> Document:
    """Links each gold mention to the nearest that agrees; with `match_heads`, a noun by lemma."""
    profiles = profile_mentions(document, document.mentions)
    entities: list[str] = []
    for place, this in enumerate(profiles):
        is_free = this.kind in ("zero", "pronoun") or not match_heads
        fitting = (
            entities[earlier]
            for earlier in reversed(range(place))
            if agrees(this, that := profiles[earlier])
            and (is_free or this.head_lemma == that.head_lemma)
        )
        entities.append(next(fitting, f"e{place}"))
    linked = zip(document.mentions, entities, strict=True)
    return replace(document, mentions=[replace(m, entity=entity) for m, entity in linked])


def main() -> None:
    corpus = (
        common.new_parser(__doc__).parse_args().corpora / "corefud/es_ancora-corefud-dev.conllu"
    )
    documents = prodrop.read(corpus, language="es")
    splits = {each.id: _SPLITS[each.number % len(_SPLITS)] for each in documents}
    gold = [each for each in documents if splits[each.id] == "test"]
    responses = {
        "nearest agreeing antecedent": [nearest_agreeing(each, False) for each in gold],
        "the same, nouns only by head lemma": [nearest_agreeing(each, True) for each in gold],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "splits").write_text("".join(f"{d} {s}\n" for d, s in splits.items()))
        flags = ("--language", "es", "--splits", folder / "splits")
        common.run(
            convert, "--input", corpus, "--output", folder / "shards", "--to", "parquet", *flags
        )
        common.run(
            train, "--shards", folder / "shards", "--output", folder / "es.pt", "--epochs", 8
        )
        prodrop.write(gold, folder / "test.conllu")
        for mode in ("links", "all"):
            flags = ("--language", "es", "--resolve", mode, "--ranker", folder / "es.pt")
            common.run(
                convert, "--input", folder / "test.conllu", "--output", folder / mode, *flags
            )
            responses[f"ranker, `{mode}`"] = prodrop.read(folder / mode / "corefud", language="es")
    print(f"{len(gold)} test documents of {len(documents)}\n")
    common.print_header("system", "CoNLL, exact", "CoNLL, head")
    for system, response in responses.items():
        scores = (common.scored(gold, response, match) for match in ("exact", "head"))
        common.print_row(system, *map(common.with_interval, scores))


if __name__ == "__main__":
    main()
