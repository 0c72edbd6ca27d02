"""The first paper's CNN: five networks, one for each fold, joined by their median."""

import logging
import os
from contextlib import suppress
from typing import Any

import numpy as np
import onnx

from tfpm_core.errors import TfpmError
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import make_folds
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.learning.saving import OPSET, store_at_half_precision
from tfpm_core.profiles.profile import Profile
from tfpm_core.scoring import windows_of

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
try:
    import keras
    import tensorflow as tf
    import tf2onnx
except ImportError as error:
    raise TfpmError(
        'training the CNN needs TensorFlow: in the source folder, run `pip install ".[train]"`'
    ) from error

MEMBERS = 5

log = logging.getLogger(__name__)


def use_threads(threads: int) -> None:
    # TensorFlow fixes its threads when it first runs
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)


def build_network(length: int) -> keras.Model:
    layers = keras.layers
    steps = [keras.Input((20, length)), layers.Reshape((20, length, 1))]
    for filters in (32, 64, 128, 256):
        steps += [layers.Conv2D(filters, 3, padding="same", activation="relu")]
        steps += [layers.MaxPooling2D(2), layers.Dropout(0.2)]
    steps.append(layers.GlobalAveragePooling2D())
    for _ in range(2):
        steps += [layers.Dense(256, activation="relu"), layers.Dropout(0.2)]
    return keras.Sequential([*steps, layers.Dense(2, activation="softmax", dtype="float32")])


def train_member(windows: Any, data: Dataset, recipe: Recipe, member: int) -> keras.Model:
    """Train on four of five folds, stopping by the loss on the fifth."""
    train, check = make_folds(data.labels, data.groups, MEMBERS, recipe.seed)[member]
    keras.utils.set_random_seed(recipe.seed + member)
    network = build_network(recipe.input_length)
    network.compile(keras.optimizers.Adam(recipe.learning_rate), "sparse_categorical_crossentropy")
    labels = data.labels.astype(np.int32)
    history = network.fit(
        windows[train],
        labels[train],
        validation_data=(windows[check], labels[check]),
        batch_size=16,
        epochs=recipe.epochs,
        callbacks=[
            keras.callbacks.EarlyStopping(patience=10, restore_best_weights=True),
            keras.callbacks.ReduceLROnPlateau(factor=0.8, patience=5, cooldown=5, min_lr=1e-5),
        ],
        verbose=0,
    )
    losses = history.history["val_loss"]
    log.info(
        "network %d of %d: loss %.3f after %d epochs", member + 1, MEMBERS, min(losses), len(losses)
    )
    return network


def first_windows(data: Dataset, length: int) -> Any:
    """As in the paper, a network learns only from the start of a longer protein."""
    return np.stack([windows_of(profile, length)[0] for profile in data.inputs])


class Ensemble:
    reversed = False

    def __init__(self, data: Dataset, recipe: Recipe, threads: int) -> None:
        use_threads(threads)
        self.length = recipe.input_length
        self.input = {"type": "profile", "kind": data.inputs[0].kind, "length": self.length}
        self.chosen: dict[str, Any] = {}
        windows = first_windows(data, self.length)
        trained = [train_member(windows, data, recipe, member) for member in range(MEMBERS)]
        # whatever precision they were trained at, they predict at single precision
        policy = keras.config.dtype_policy()
        keras.config.set_dtype_policy("float32")
        self.members = [build_network(self.length) for _ in trained]
        keras.config.set_dtype_policy(policy)
        for member, network in zip(self.members, trained, strict=True):
            member.set_weights(network.get_weights())
        self._signature = [tf.TensorSpec((None, 20, self.length), tf.float32, "profile")]
        self._median = tf.function(self._vote, input_signature=self._signature)

    def _vote(self, windows: Any) -> Any:
        votes = tf.stack([member(windows)[:, 1] for member in self.members], axis=1)
        return tf.math.top_k(votes, MEMBERS).values[:, MEMBERS // 2]

    def probabilities(self, inputs: list[Profile]) -> Numbers:
        return np.array(
            [np.max(self._median(windows_of(one, self.length))) for one in inputs], float
        )

    def to_onnx(self) -> onnx.ModelProto:
        graph: onnx.ModelProto = tf2onnx.convert.from_function(
            self._median, self._signature, OPSET
        )[0]
        store_at_half_precision(graph.graph)
        return graph
