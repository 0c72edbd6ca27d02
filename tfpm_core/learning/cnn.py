"""The first paper's CNN: five networks, one for each fold, joined by their median."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import onnx

from tfpm_core.errors import TfpmError
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.folds import Fold, Indices, make_folds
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
_BATCH = 16
_POOLED = 16  # residues in a column of the last block

log = logging.getLogger(__name__)


def use_threads(threads: int) -> None:
    # TensorFlow fixes its threads when it first runs
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)


class Network(keras.Model):
    """The paper's network. It also takes `trimmed` windows, with the same result in less time."""

    def __init__(self, length: int) -> None:
        super().__init__()
        layers, blocks, dense = keras.layers, [], []
        for filters, padding in ((32, "same"), (64, "same"), (128, "same"), (256, "valid")):
            # on AVX2, oneDNN is a hundred times slower if it pads the last two rows itself
            blocks += [layers.ZeroPadding2D(1)] if padding == "valid" else []
            blocks += [layers.Conv2D(filters, 3, padding=padding), layers.MaxPooling2D(2)]
            # ReLU commutes with max-pooling, and has a quarter of the work after it
            blocks += [layers.ReLU(), layers.Dropout(0.2)]
        for _ in range(2):
            dense += [layers.Dense(256, activation="relu"), layers.Dropout(0.2)]
        self.length = length
        self.convolve = keras.Sequential([keras.Input((20, None, 1)), *blocks])
        self.classify = keras.Sequential([*dense, layers.Dense(2, activation="softmax")])

    def call(self, windows: Any, training: bool = False) -> Any:
        features = self.convolve(windows[..., None], training=training)[:, 0]
        total, columns = tf.reduce_sum(features, axis=1), self.length // _POOLED
        if windows.shape[-1] != self.length:
            # every column of padding has the same features
            blank = self.convolve(tf.zeros((1, 20, 3 * _POOLED, 1)))[:, 0, 1]
            total += tf.cast(columns - tf.shape(features)[1], tf.float32) * blank
        return self.classify(total / columns, training=training)


def trimmed(windows: Any, longest: int) -> Any:
    """Drop whole columns of padding, keeping a margin that the convolutions cannot see across."""
    length = windows.shape[-1]
    return windows[..., : length - max((length - longest) // _POOLED - 3, 0) * _POOLED]


def _batches(windows: Any, data: Dataset, rows: Indices, random: np.random.Generator) -> Any:
    """Batch proteins of about one length, in a new mix for each epoch."""
    lengths = np.array([len(profile.values) for profile in data.inputs])
    starts = np.arange(0, len(rows), _BATCH)

    def epoch() -> Iterator[tuple[Any, Any]]:
        order = rows[np.argsort(lengths[rows] * random.uniform(0.9, 1.1, len(rows)))]
        for start in random.permutation(starts):
            batch = order[start : start + _BATCH]
            yield trimmed(windows[batch], lengths[batch].max()), data.labels[batch]

    signature = tf.TensorSpec((None, 20, None)), tf.TensorSpec([None], tf.int32)
    batches = tf.data.Dataset.from_generator(epoch, output_signature=signature)
    return batches.apply(tf.data.experimental.assert_cardinality(len(starts)))


def member_folds(data: Dataset, recipe: Recipe) -> list[Fold]:
    return make_folds(data.labels, data.groups, MEMBERS, recipe.seed)


def train_member(
    data: Dataset, fold: Fold, recipe: Recipe, member: int, network: Network | None = None
) -> Network:
    """Train a new or given network on one side of a fold, stopping by the loss on the other."""
    keras.utils.set_random_seed(recipe.seed + member)
    network = network or Network(recipe.input_length)
    (train, check), random = fold, np.random.default_rng(recipe.seed + member)
    windows = first_windows(data, recipe.input_length)
    network(windows[:1])
    network.compile(keras.optimizers.Adam(recipe.learning_rate), "sparse_categorical_crossentropy")
    history = network.fit(
        _batches(windows, data, train, random),
        validation_data=_batches(windows, data, check, np.random.default_rng(0)),
        shuffle=False,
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
        folds = enumerate(member_folds(data, recipe))
        self.members = [train_member(data, fold, recipe, member) for member, fold in folds]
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
