import json

import numpy as np
import pytest
from conftest import (
    FIXED,
    LABELLED,
    STORED,
    TABLE,
)

from tfpm_core import (
    Recipe,
    TfpmError,
    evaluate,
    select_features,
    train,
)


def test_unusable_recipes_are_refused(tfpm):
    tfpm("evaluate", *TABLE, *FIXED, "--folds", 40).refused("40 folds need 40 distinct proteins")
    tfpm("evaluate", *TABLE, "--model", "default", "--gap", 1).refused("carries its own recipe")
    tfpm("evaluate", *TABLE, "--top", 5).refused("--top needs --ranker")
    tfpm("evaluate", TABLE[0]).refused("PROTEINS with --labels")
    tfpm("train", *TABLE, "--task", "tf", "--classifier", "cnn", "-o", "m").refused(
        "give --profiles"
    )


def test_numpy_values_and_single_numbers_become_plain_settings(tmp_path):
    recipe = Recipe(c=1, gamma=np.array([0.01]), seed=np.int64(3), alphabet=np.int8(8), gap=0)
    card = train(LABELLED, tmp_path / "m.onnx", task="tf", recipe=recipe, threads=np.int64(1))
    stored = json.loads(json.dumps(card))["recipe"]
    assert [stored[name] for name in ("c", "gamma", "seed", "alphabet")] == [[1], [0.01], 3, 8]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"c": "1"}, "--c must be a number"),
        ({"gamma": [1, 0]}, "--gamma must be above 0"),
        ({"allow_leaks": "False"}, "allow_leaks must be True or False"),
        ({"seed": 1.5}, "--seed must be a whole number"),
        ({"seed": -1}, "--seed must be from 0"),
        ({"alphabet": 7}, "--alphabet must be one of 5, 8"),
        ({"classifier": "SVC"}, "--classifier must be one of"),
        ({"classifier": "forest", "c": 1}, "are for an SVM"),
        ({"classifier": "cnn", "ranker": "forest"}, "takes no --method or --ranker"),
        ({"learning_rate": 1}, "--learning-rate must be below 1"),
        ({"search_folds": 1}, "--search-folds must be 2 or more"),
    ],
)
def test_a_wrong_setting_is_named_at_once(settings, cause):
    with pytest.raises(TfpmError, match=cause):
        Recipe(**settings)


def test_wrong_arguments_of_the_stages_are_named(tmp_path):
    with pytest.raises(TfpmError, match="must be a Labelled"):
        train(TABLE[0], tmp_path / "m", task="tf")
    with pytest.raises(TfpmError, match="must be a Recipe"):
        evaluate(LABELLED, recipe={"c": 1})
    with pytest.raises(TfpmError, match="--model or --threshold"):
        evaluate(LABELLED, model="default", recipe=Recipe(threshold=0.9))
    with pytest.raises(TfpmError, match="--folds must be a whole number"):
        evaluate(LABELLED, folds="ten")
    with pytest.raises(TfpmError, match="--ranker must be one of"):
        select_features(STORED / "features.tsv", tmp_path / "s", labels=TABLE[2], ranker=None)


@pytest.mark.parametrize(
    ("recipe", "has_extra_inputs", "expected"),
    [
        (Recipe(), False, ("homology", True, None)),
        (Recipe(), True, ("svm", True, None)),
        (Recipe(gap=0, group_homologs=False), False, ("svm", False, None)),
        (Recipe(c=1, threshold=0.3), False, ("svm", True, 0.3)),
        (Recipe(allow_leaks=True), False, ("svm", False, 0.5)),
        (Recipe(allow_leaks=True, group_homologs=True), False, ("svm", True, 0.5)),
        (Recipe("forest"), False, ("forest", True, None)),
    ],
)
def test_the_defaults_that_follow_from_other_settings(recipe, has_extra_inputs, expected):
    completed = recipe.completed(has_extra_inputs)
    assert (completed.classifier, completed.group_homologs, completed.threshold) == expected
