import numpy as np
import pytest
from labelled import CORPUS

import prodrop
from transforms.ranker.confidence import confidences
from transforms.ranker.training.tuning import judged_links


def test_without_weights_a_link_is_as_sure_as_the_network_says():
    evidence = {"all chances": np.array([0.0, np.log(3)]), "one clause": np.array([True, False])}
    assert confidences(evidence, None) == pytest.approx([0.5, 0.75])
    assert confidences(evidence, {"one clause": np.log(9)}) == pytest.approx([0.9, 0.5])


def test_sure_links_are_right_nine_times_in_ten_and_doubtful_ones_are_not():
    gold = [prodrop.read(path)[0] for path in sorted(CORPUS.glob("dev/news_*"))]
    pairs = zip(gold, prodrop.resolve(gold, mode="all"), strict=True)
    links = np.array([link for key, each in pairs for link in judged_links(key, each.mentions)])
    sure, doubtful = links[links[:, 0] >= 0.9, 1], links[links[:, 0] < 0.6, 1]
    assert len(sure) > len(links) / 10
    assert sure.mean() >= 0.9 and doubtful.mean() < 0.65
