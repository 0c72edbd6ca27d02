import numpy as np
import pytest
from conftest import (
    LABELLED,
    PSSMS,
)
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tfpm_core import Recipe
from tfpm_core.learning import grid_search
from tfpm_core.learning.cross_validation import cross_validate_fixed_svm
from tfpm_core.learning.folds import grouped_folds, jackknife_folds
from tfpm_core.learning.loading import load_dataset
from tfpm_core.models.predictor import ExtraInputs


def test_search_agrees_with_grid_search_cv():
    data = load_dataset(LABELLED, Recipe(alphabet=5, gap=1), ExtraInputs())
    folds, grid = grouped_folds(data.labels, data.groups, 4, 0), grid_search.NGUYEN_2022
    settings = {"svc__C": grid.c, "svc__gamma": grid.gamma}
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), SVC()), settings, scoring="roc_auc", cv=folds
    )
    theirs.fit(data.values, data.labels)
    assert grid_search.search(data.values, data.labels, folds, grid, 2).score == pytest.approx(
        theirs.best_score_, abs=1e-3
    )


def test_jackknife_agrees_with_leave_one_out():
    recipe = Recipe(c=[4], gamma=[8])
    data = load_dataset(LABELLED, recipe, ExtraInputs(PSSMS))
    ours = cross_validate_fixed_svm(data, recipe, jackknife_folds(data.groups), 2).scores
    theirs = cross_val_predict(
        SVC(C=4, gamma=8), data.values, data.labels, cv=LeaveOneOut(), method="decision_function"
    )
    assert ours == pytest.approx(1 / (1 + np.exp(-theirs)), abs=2e-3)
