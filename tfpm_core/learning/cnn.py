"""The CNN of Nguyen 2022: five networks, one for each fold, joined by their median."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from tfpm_core.errors import TfpmError
from tfpm_core.external.threads import Work, with_progress
from tfpm_core.learning.dataset import Dataset
from tfpm_core.learning.fitted import Fitted, HeldOut
from tfpm_core.learning.folds import Fold, folds_that_fit, grouped_folds
from tfpm_core.learning.metrics import Numbers
from tfpm_core.learning.recipe import Recipe
from tfpm_core.models.card import ProfileInput
from tfpm_core.models.model import Model
from tfpm_core.models.saving import OPSET, store_at_half_precision
from tfpm_core.prediction.on_profiles import best_window, windows_of
from tfpm_core.records.arrays import Indices
from tfpm_core.records.residues import AMINO_ACIDS

# TensorFlow then prints only its errors.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
try:
    import keras
    import tensorflow as tf
    import tf2onnx
except ImportError as error:
    raise TfpmError(
        'training the CNN needs TensorFlow: in the source folder, run `pip install ".[train]"`'
    ) from error

# The paper's settings.
MEMBERS = 5
_BATCH_SIZE = 16
_FILTERS = (32, 64, 128, 256)
_DENSE_UNITS = (256, 256)
_DROPOUT = 0.2

# A window has a row for each amino acid.
_ROWS = len(AMINO_ACIDS)
# Each block halves the length, so a column of the last one stands for this many residues.
_RESIDUES_A_COLUMN = 2 ** len(_FILTERS)
# The convolutions cannot see across this many of those columns.
_MARGIN_COLUMNS = 3
# Lengths are blurred by this share before they are sorted, so that batches differ between epochs.
_LENGTH_JITTER = 0.1

Tensor = Any
Windows = NDArray[np.float32]

log = logging.getLogger(__name__)


def use_threads(threads: int) -> None:
    # TensorFlow fixes its threads when it first runs, and refuses a change after that.
    with suppress(RuntimeError):
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)


class Network(keras.Model):
    """The paper's network, for windows of `length` residues.

    It also takes windows from `trim_padding`, and gives the same result in less time.
    """

    def __init__(self, length: int) -> None:
        super().__init__()
        self.length = length
        layers = keras.layers

        blocks = [keras.Input((_ROWS, None, 1))]
        for filters in _FILTERS:
            if filters == _FILTERS[-1]:
                # Only two rows are left here. On AVX2, oneDNN is a hundred times slower if it
                # pads them itself.
                blocks += [layers.ZeroPadding2D(1), layers.Conv2D(filters, 3, padding="valid")]
            else:
                blocks += [layers.Conv2D(filters, 3, padding="same")]
            # ReLU gives the same result after max-pooling, where it has a quarter of the work.
            blocks += [layers.MaxPooling2D(2), layers.ReLU(), layers.Dropout(_DROPOUT)]

        dense = []
        for units in _DENSE_UNITS:
            dense += [layers.Dense(units, activation="relu"), layers.Dropout(_DROPOUT)]
        self.convolve = keras.Sequential(blocks)
        self.classify = keras.Sequential([*dense, layers.Dense(2, activation="softmax")])

    def call(self, windows: Tensor, training: bool = False) -> Tensor:
        # Pooling leaves one row, so this is proteins x columns x filters.
        features = self.convolve(windows[..., None], training=training)[:, 0]
        total = tf.reduce_sum(features, axis=1)
        columns = self.length // _RESIDUES_A_COLUMN
        if windows.shape[-1] != self.length:
            columns_trimmed = tf.cast(columns - tf.shape(features)[1], tf.float32)
            total += columns_trimmed * self._features_of_padding()
        return self.classify(total / columns, training=training)

    def _features_of_padding(self) -> Tensor:
        """Return the features that every column of padding has: those of the middle of three."""
        padding = tf.zeros((1, _ROWS, 3 * _RESIDUES_A_COLUMN, 1))
        return self.convolve(padding)[:, 0, 1]


def trim_padding(windows: Windows, longest: int) -> Windows:
    """Drop whole columns of padding from windows that hold at most `longest` residues."""
    length = windows.shape[-1]
    spare_columns = max((length - longest) // _RESIDUES_A_COLUMN - _MARGIN_COLUMNS, 0)
    return windows[..., : length - spare_columns * _RESIDUES_A_COLUMN]


def first_windows(data: Dataset, length: int) -> Windows:
    """Return each protein's first window. As in the paper, a network learns from no other."""
    return np.stack([windows_of(profile, length)[0] for profile in data.profiles])


def member_folds(data: Dataset, recipe: Recipe) -> list[Fold]:
    count = folds_that_fit(MEMBERS, data.labels, data.groups)
    return grouped_folds(data.labels, data.groups, count, recipe.seed)


def train_member(
    data: Dataset, fold: Fold, recipe: Recipe, member: int, network: Network | None = None
) -> Network:
    """Train a new or given network on one side of a fold, and stop by the loss on the other."""
    seed = recipe.seed + member
    keras.utils.set_random_seed(seed)
    network = network or Network(recipe.input_length)
    windows = first_windows(data, recipe.input_length)
    # The first call creates the weights.
    network(windows[:1])
    network.compile(keras.optimizers.Adam(recipe.learning_rate), "sparse_categorical_crossentropy")
    history = network.fit(
        _batches(windows, data, fold.train, seed),
        validation_data=_batches(windows, data, fold.test, seed=0),
        shuffle=False,
        epochs=recipe.epochs,
        # As in the paper's code, training ends after 10 epochs with no gain, and the learning rate
        # falls after 5.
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


def _batches(windows: Windows, data: Dataset, rows: Indices, seed: int) -> "tf.data.Dataset":
    """Batch proteins of about one length, so that most of their padding can be trimmed."""
    random = np.random.default_rng(seed)
    lengths = np.array([len(profile.values) for profile in data.profiles])
    starts = np.arange(0, len(rows), _BATCH_SIZE)

    def epoch() -> Iterator[tuple[Windows, NDArray[np.bool_]]]:
        jitter = random.uniform(1 - _LENGTH_JITTER, 1 + _LENGTH_JITTER, len(rows))
        by_length = rows[np.argsort(lengths[rows] * jitter)]
        for start in random.permutation(starts):
            batch = by_length[start : start + _BATCH_SIZE]
            yield trim_padding(windows[batch], lengths[batch].max()), data.labels[batch]

    signature = tf.TensorSpec((None, _ROWS, None)), tf.TensorSpec([None], tf.int32)
    batches = tf.data.Dataset.from_generator(epoch, output_signature=signature)
    return batches.apply(tf.data.experimental.assert_cardinality(len(starts)))


class Ensemble(Fitted):
    """The five networks."""

    predictor = "profile-windows"

    def __init__(self, data: Dataset, recipe: Recipe, work: Work) -> None:
        use_threads(work.threads)
        self.length = recipe.input_length
        self.model_input = ProfileInput(data.profiles[0].kind, self.length, data.provenance)
        self.chosen = {}
        self._data, self._folds = data, member_folds(data, recipe)
        folds = with_progress(self._folds, "networks", work.progress, len(self._folds))
        self.members = [train_member(data, fold, recipe, index) for index, fold in enumerate(folds)]
        self._signature = [tf.TensorSpec((None, _ROWS, self.length), tf.float32, "profile")]
        self._median = tf.function(self._median_of_members, input_signature=self._signature)

    def held_out(self) -> HeldOut:
        windows = first_windows(self._data, self.length)
        probabilities = [
            member.predict(windows[fold.test], batch_size=_BATCH_SIZE, verbose=0)[:, 1]
            for member, fold in zip(self.members, self._folds, strict=True)
        ]
        tested = np.concatenate([fold.test for fold in self._folds])
        return HeldOut(self._data.labels[tested], np.concatenate(probabilities).astype(np.float64))

    def probabilities(self, data: Dataset) -> Numbers:
        by_window = (self._median(windows_of(profile, self.length)) for profile in data.profiles)
        return np.array([np.max(probabilities) for probabilities in by_window], dtype=np.float64)

    def to_onnx(self) -> onnx.ModelProto:
        graph: onnx.ModelProto
        graph, _external_data = tf2onnx.convert.from_function(self._median, self._signature, OPSET)
        store_at_half_precision(graph.graph)
        return graph

    def exported_probabilities(self, model: Model, data: Dataset) -> list[float]:
        return [best_window(model, profile, self.length) for profile in data.profiles]

    def _median_of_members(self, windows: Tensor) -> Tensor:
        positives = tf.stack([member(windows)[:, 1] for member in self.members], axis=1)
        # ONNX has no median, but it can sort.
        return tf.math.top_k(positives, len(self.members)).values[:, len(self.members) // 2]
