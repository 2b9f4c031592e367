import numpy as np
from labelled import analysed, read_inline

from transforms.features.candidates import far_candidates
from transforms.features.cues import describe_mentions
from transforms.features.speech import DASHED, NARRATION, QUOTED, find_speech
from transforms.features.words import describe_words


def cues_of(document):
    count = len(document.mentions)
    given = (document.mentions, [None] * count, [1.0] * count)
    words = describe_words(document)
    return describe_mentions(document, words, *given, in_text_order=False, version=2)


def test_a_speaker_is_resolved_before_the_words_that_depend_on_her():
    document = analysed("Çok yoruldum{A1sg n}, dedi{A3sg n} [Nermin](n).")
    shown = [document.text_of(document.mentions[each]) for each in cues_of(document).order]
    assert shown == ["Nermin", "dedi{A3sg}", "yoruldum{A1sg}"]


def test_a_name_is_a_candidate_from_beyond_the_window():
    document = analysed("[Nermin](n) geldi.\n" + "[Kedi](k) uyudu.\n" * 5 + "[Nermin](n) gitti.")
    far = far_candidates(cues_of(document).arrays, window=2, version=1)
    assert [sorted(set(row) - {-1}) for row in far.tolist()] == [[], [], [], [], [1], [2], [0]]


def test_an_anchor_stays_a_candidate_however_far_back():
    lines = "# anchors = yes\n[kare](k) [üçgen](u)\n" + "@ece [Kedi](c) uyudu.\n" * 5
    far = far_candidates(cues_of(analysed(lines + "@ece Al{Obj k}.")).arrays, window=2, version=2)
    assert sorted(row for row in far[-1].tolist() if 0 <= row < 2) == [0, 1]


def test_quotes_and_dashes_mark_turns():
    speech = find_speech(read_inline('"Gel" dedi{A3sg a}\n\n— Olmaz\nGelemem\n\nGitti'))
    assert speech.voice[1:].tolist() == [QUOTED] * 2 + [NARRATION] * 2 + [DASHED] * 3 + [NARRATION]
    assert speech.turn[[2, 6, 7]].tolist() == [1, 2, 2]
    assert np.unique(speech.paragraph[1:]).size == 3
