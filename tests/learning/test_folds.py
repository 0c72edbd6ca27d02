import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfpm_core import Recipe
from tfpm_core.external.threads import Work
from tfpm_core.learning.cross_validation import cross_validate
from tfpm_core.learning.dataset import Dataset, FeatureSpace
from tfpm_core.learning.folds import equalised, grouped_folds, jackknife_folds, sample_of
from tfpm_core.records.protein import Protein

# One family holds most of the positives.
LABELS = np.arange(140) < 80
GROUPS = np.concatenate([np.zeros(50, int), np.arange(1, 91)])


@given(st.integers(0, 1000), st.integers(2, 5))
def test_folds_test_each_row_once_split_no_group_and_train_on_equal_numbers(seed, count):
    random = np.random.default_rng(seed)
    labels, groups = random.permutation(LABELS), random.integers(25, size=140) ** 2 // 25
    folds = equalised(grouped_folds(labels, groups, count, seed), labels, groups, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(140))
    assert all(set(groups[fold.train]).isdisjoint(groups[fold.test]) for fold in folds)
    assert len({(labels[fold.train].sum(), len(fold.train)) for fold in folds}) == 1


def test_the_rows_that_go_are_of_the_largest_group():
    folds = equalised(jackknife_folds(GROUPS), LABELS, GROUPS, seed=0)
    assert sorted(GROUPS[folds[1].train][:30]) == [0, *range(2, 31)]


def test_a_sample_keeps_the_rare_class_and_every_group():
    assert sample_of(LABELS, GROUPS, 140, seed=0).tolist() == list(range(140))
    rows = sample_of(LABELS, GROUPS, 62, seed=0)
    assert (len(rows), sorted(GROUPS[rows[:31]])) == (62, list(range(31)))
    assert sample_of(np.arange(140) < 5, GROUPS, 20, seed=0)[:5].tolist() == list(range(5))


def mean_auc_of_noise(recipe, trim):
    aucs = []
    for seed in range(20):
        noise = np.random.default_rng(seed).random((140, 3))
        proteins = [Protein(1, "", "", "")] * 140
        data = Dataset(proteins, LABELS, GROUPS, noise, FeatureSpace(list("abc"), [], [[0, 1, 2]]))
        folds = grouped_folds(LABELS, GROUPS, 4, seed)
        folds = equalised(folds, LABELS, GROUPS, seed) if trim else folds
        aucs.append(cross_validate(data, recipe, folds, Work()).performance().auc)
    return np.mean(aucs)


@pytest.mark.parametrize(
    "recipe",
    [Recipe("svm", c=1, gamma=0.1, group_homologs=True), Recipe("xgboost", threshold=0.5)],
    ids=["svm", "xgboost"],
)
def test_random_features_score_at_chance_only_with_equal_training_sets(recipe):
    assert mean_auc_of_noise(recipe, trim=False) < 0.45
    assert mean_auc_of_noise(recipe, trim=True) == pytest.approx(0.5, abs=0.04)
