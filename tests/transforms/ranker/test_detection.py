from dataclasses import replace

import numpy as np
from labelled import analysed

from transforms.features.words import describe_words
from transforms.ranker.detection import (
    CHOICES,
    detector_targets,
    find_mentions,
    with_guessed_tags,
)
from transforms.ranker.spans import REACH

TEXT = "Dün [[okulun](o) yeni müdürü{P3sg o}](m) geldi{A3sg m}.\nKomşumuzsun{P1pl b}{A2sg s}."


def perfect(document):
    words = describe_words(document)
    targets = detector_targets(document, words, head_final=True)
    return words, targets, np.eye(CHOICES)[targets.choices]


def found_with(words, targets, chances):
    def edges(heads, side):
        steps = dict(zip(*targets.edges[side], strict=True))
        return np.eye(REACH)[[steps[head] for head in heads.tolist()]]

    return find_mentions(words, chances, edges, 0.5, head_final=True, trusts_names=True)


def test_perfect_scores_give_back_the_gold_mentions():
    document = analysed(TEXT)
    found = found_with(*perfect(document))
    assert list(map(document.text_of, found)) == list(map(document.text_of, document.mentions))


def test_a_coordination_and_its_last_part_are_both_found():
    document = analysed("[[Ali](a) ile [Ayşe](b)](c) geldi{A3sg c}.")
    found = map(document.text_of, found_with(*perfect(document)))
    assert list(found) == ["Ali ile Ayşe", "Ali", "Ayşe", "geldi{A3sg}"]


def test_of_two_crossing_spans_the_later_takes_its_next_likeliest_edge():
    document = analysed("[Eski okulun](o) yeni [müdürü](m) geldi.")
    words, targets, chances = perfect(document)
    targets.edges[-1][1][0] = 2
    found = found_with(words, targets, chances)
    assert list(map(document.text_of, found)) == ["Eski okulun", "müdürü"]


def test_two_unknown_zeros_on_one_word_get_its_two_markers():
    document = analysed(TEXT)
    words, _, chances = perfect(document)
    unknown = [replace(each, tag="Pro") for each in document.mentions[-2:]]
    assert {each.tag for each in with_guessed_tags(unknown, words, chances)} == {"P1pl", "A2sg"}


def test_a_name_that_is_often_a_mention_is_one_inside_a_longer_name_too():
    document = analysed("[Ankara](a) büyüdü.\n" * 5 + "[Ankara](a) Garı açıldı.\nİzmir Garı da.")
    words, targets, chances = perfect(document)
    chances[words.starts[5] + 1] = chances[0]
    assert [m.sentence for m in found_with(words, targets, chances)] == [0, 1, 2, 3, 4, 5]
