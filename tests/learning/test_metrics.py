import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from tfpm_core.learning.metrics import Scored


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8)), min_size=2, max_size=40))
def test_measures_agree_with_scikit_learn(pairs):
    labels, scores = np.array([(True, 3), (False, 5), *pairs]).T
    scores = scores / 8
    values = Scored(labels, scores).performance()._asdict()
    assert values["auc"] == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert values["average_precision"] == pytest.approx(
        metrics.average_precision_score(labels, scores)
    )
    assert values["mcc"] == pytest.approx(metrics.matthews_corrcoef(labels, scores >= 0.5))
    assert values["specificity"] == pytest.approx(
        metrics.recall_score(labels, scores >= 0.5, pos_label=0)
    )


def test_a_perfect_score_on_few_proteins_is_not_certain():
    rows = Scored([True] * 12 + [False] * 3, [0.9] * 12 + [0.1] * 3).measures(np.arange(15))
    assert rows[0] == ("sensitivity", 1, pytest.approx(0.7575, abs=1e-4), 1)
    assert [row.low for row in rows[3:6]] == pytest.approx([-0.123, 0.4385, 0.4385], abs=1e-3)


def test_an_interval_is_a_95_percent_one():
    """For a share of 0.8 among 400, that is 1.96 standard errors of 0.02 on each side."""
    sensitivity = Scored([True] * 400, [0.9] * 320 + [0.1] * 80).measures(np.arange(400))[0]
    assert sensitivity == pytest.approx(("sensitivity", 0.8, 0.7608, 0.8392), abs=0.005)


def test_copies_in_one_group_do_not_narrow_an_interval():
    labels, scores = np.ones(100, dtype=bool), np.repeat([0.9, 0.1], [80, 20])
    once = Scored(labels, scores).measures(np.arange(100))
    copied = Scored(labels.repeat(4), scores.repeat(4)).measures(np.arange(100).repeat(4))
    assert copied[0] == once[0]
