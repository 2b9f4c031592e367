"""The work grows in step with a sentence. It is counted in lines run, which load cannot change."""

import sys

import pytest
from reports import labelled

import prodrop
from pipelines import report, score

CLAUSE = (
    "Ali/PROPN/nsubj(a) kitabını/NOUN/obj/P3sg,Case=Acc{P3sg:a} aldım/VERB/conj/A1sg{A2sg:b} "
    "ve/CCONJ/cc evi/NOUN/obj/P3sg{P3pl:c} hemen/ADV/advmod sattı/VERB/conj/A3sg "
    "ve/CCONJ/cc odası/NOUN/obj/P3sg gitti/VERB/conj/A3sg{A3sg:a} "
)


def lines_run(main, arguments):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        assert main(arguments) == 0
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    ("main", "arguments"),
    [
        (score.main, "FILE FILE --by_kind"),
        (score.main, "FILE FILE -z owner"),
        (report.main, "--input FILE --compare FILE --limit 0"),
    ],
)
def test_each_further_clause_costs_the_same(tmp_path, main, arguments):
    def command(clauses):
        path = tmp_path / f"{clauses}.conllu"
        prodrop.write([labelled(CLAUSE * clauses + "./PUNCT/root")], path)
        return [str(path) if each == "FILE" else each for each in arguments.split()]

    main(command(60))  # Fills the caches.
    short, middle, long = (lines_run(main, command(clauses)) for clauses in (20, 40, 60))
    assert long - middle == pytest.approx(middle - short, rel=0.03)
