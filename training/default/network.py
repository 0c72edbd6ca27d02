"""The two networks: banks of motif filters, a residual trunk over blocks of residues, and heads.

Tensors are rows x 1 x positions x channels: as one-row images they stay 8-bit, and in one layout,
through ONNX Runtime's convolutions.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from tfpm_core.annotation.network import BLOCK, PADDING
from training.default.lookup import Bank
from training.default.settings import Settings
from training.default.windows import Windows

EMBEDDING = 16
MOTIF_WIDTH = 12
CHANCE_BITS = 4

Tensor = Any


def pool(x: Tensor, size: int) -> Tensor:
    return ops.max_pool(x, (1, size), (1, size)) if size > 1 else x


def look_up(table: Tensor, codes: Tensor, dtype: str) -> Tensor:
    return tf.gather(ops.cast(table, dtype), codes)


def masked(x: Tensor, inside: Tensor, per_block: int = 1) -> Tensor:
    """Keep packed proteins apart: `inside` is 0 for the blocks between them, or None."""
    return x if inside is None else x * ops.repeat(inside, per_block, axis=2)


def residue_table(windows: Windows) -> Tensor:
    # unknown residues and padding score nothing
    return np.pad(windows.residues, ((0, 2), (0, 0)))


def fold(kernel: Tensor, norm: layers.BatchNormalization) -> tuple[Tensor, Tensor]:
    """Return the kernel and bias that do the normalisation's work too."""
    scale = (norm.gamma if norm.scale else 1) / ops.sqrt(norm.moving_variance + norm.epsilon)
    return (kernel * scale).numpy(), (norm.beta - norm.moving_mean * scale).numpy()


class Convolution(layers.Layer):
    """Convolution, max-pooling, normalisation and ReLU, on a kernel that Muon sees as a matrix."""

    def __init__(self, inputs: int, width: int, filters: int, pool: int = 1) -> None:
        super().__init__()
        self.shape, self.pool = (1, width, inputs, filters), pool
        self.kernel = self.add_weight(shape=(width * inputs, filters), initializer="he_normal")
        # with no scale, which could be negative, normalising commutes with max-pooling
        self.normalise = layers.BatchNormalization(momentum=0.98, scale=pool == 1)
        # set for export, so that the layer quantises as one step
        self.folded: tuple[Tensor, Tensor] | None = None

    def folded_weights(self) -> tuple[Tensor, Tensor]:
        return fold(ops.reshape(self.kernel, self.shape), self.normalise)

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        if self.folded:
            x = tf.nn.bias_add(ops.conv(x, self.folded[0], padding="same"), self.folded[1])
            return pool(ops.relu(x), self.pool)
        x = ops.conv(x, ops.reshape(self.kernel, self.shape), padding="same")
        return ops.relu(self.normalise(pool(x, self.pool), training=training))


class Pointwise(layers.Dense):
    """A dense layer at each position, as a convolution."""

    def call(self, x: Tensor) -> Tensor:
        x = ops.conv(x, ops.reshape(self.kernel, (1, 1, *self.kernel.shape)))
        return tf.nn.bias_add(x, ops.convert_to_tensor(self.bias)) if self.use_bias else x


class WindowScores(layers.Layer):
    """Each profile window's best score in each block, above the few bits that chance gives."""

    def __init__(self, windows: Windows) -> None:
        super().__init__(trainable=False)
        residues = residue_table(windows)
        self.residues = self.add_weight(shape=residues.shape)
        self.filters = self.add_weight(shape=windows.filters.shape)
        self.set_weights([residues, windows.filters / CHANCE_BITS])

    def call(self, codes: Tensor) -> Tensor:
        x = look_up(self.residues, codes, self.compute_dtype)
        x = ops.conv(x, ops.expand_dims(self.filters, 0), padding="same")
        return ops.relu(pool(x, BLOCK) - 1)

    def bank(self) -> Bank:
        scores = self.residues.numpy() @ self.filters.numpy()
        return Bank(scores, -np.ones(scores.shape[-1]), BLOCK)


class Network(keras.Model):
    """The trunk and heads, on top of a subclass's own first layers."""

    def add_body(self, settings: Settings, classes: int, families: int) -> None:
        width = settings.width
        self.trunk = [Convolution(width, 3, width) for _ in range(settings.depth)]
        self.widen = Pointwise(settings.pooled)
        self.hidden = layers.Dense(settings.hidden, activation="relu")
        self.dropout = layers.Dropout(settings.dropout)
        self.head_classes = layers.Dense(classes, name="head_classes")
        self.head_protein = layers.Dense(2 + families + settings.go_terms, name="head_protein")
        self.splits = [2, 2 + families]

    def scan(self, codes: Tensor, inside: Tensor = None, training: bool = False) -> list[Tensor]:
        """Return each bank's pooled scores. The last bank has one row for each block."""
        raise NotImplementedError

    def banks(self) -> list[Bank]:
        """Return what `scan` computes, in the form that is exported."""
        raise NotImplementedError

    def merge(self, scores: list[Tensor], training: bool) -> Tensor:
        """Return the trunk's input."""
        raise NotImplementedError

    def positions(
        self, scores: list[Tensor], inside: Tensor = None, training: bool = False
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the trunk's state, its features to pool and the window scores, for each block."""
        x = masked(self.merge(scores, training), inside)
        for layer in self.trunk:
            x = masked(x + layer(x, training=training), inside)
        return x, ops.relu(self.widen(x)), scores[-1]

    def summary_of(self, pooled: list[Tensor], training: bool = False) -> Tensor:
        return self.hidden(self.dropout(ops.concatenate(pooled, -1), training=training))

    def protein(self, pooled: list[Tensor], training: bool = False) -> list[Tensor]:
        """Return logits of (DNA binding, TF), of the family and of GO terms."""
        logits = self.head_protein(self.summary_of(pooled, training))
        return list(ops.split(ops.cast(logits, "float32"), self.splits, axis=-1))


class Main(Network):
    """Learned motifs beside fixed windows. It calls and describes every TF."""

    def __init__(self, settings: Settings, windows: Windows, classes: int, families: int) -> None:
        super().__init__()
        start = keras.initializers.RandomNormal(stddev=0.5)
        self.embed = layers.Embedding(PADDING + 1, EMBEDDING, embeddings_initializer=start)
        self.embed.build()
        self.motifs = Convolution(EMBEDDING, MOTIF_WIDTH, settings.motifs, pool=4)
        self.join = Convolution(settings.motifs, 3, settings.width, pool=2)
        self.windows = WindowScores(windows)
        self.read_windows = Pointwise(
            settings.width, use_bias=False, kernel_initializer="he_normal"
        )
        self.add_body(settings, classes, families)

    def scan(self, codes: Tensor, inside: Tensor = None, training: bool = False) -> list[Tensor]:
        x = masked(look_up(self.embed.embeddings, codes, self.compute_dtype), inside, BLOCK)
        return [masked(self.motifs(x, training=training), inside, 2), self.windows(codes)]

    def banks(self) -> list[Bank]:
        kernel, bias = self.motifs.folded_weights()
        motifs = Bank(self.embed.embeddings.numpy() @ kernel[0], bias, self.motifs.pool)
        return [motifs, self.windows.bank()]

    def merge(self, scores: list[Tensor], training: bool) -> Tensor:
        return self.join(scores[0], training=training) + self.read_windows(scores[1])


class Screen(Network):
    """A small network that settles the clear cases. Its filters start as profile windows."""

    def __init__(self, settings: Settings, windows: Windows, classes: int, families: int) -> None:
        super().__init__()
        self.residues = residue_table(windows)
        width, rank, count = windows.filters.shape
        noise = np.random.default_rng(0).normal(0, 0.4, (width, rank, settings.motifs))
        # in bits, and no matrix: Adam then takes steps that are small beside the weights
        start = np.concatenate([windows.filters, noise], axis=-1)
        self.filters = self.add_weight(shape=start.shape)
        self.filters.assign(start)
        # only the high scores of a window mean anything
        shift = keras.initializers.Constant([-1.0] * count + [0.0] * settings.motifs)
        self.normalise = layers.BatchNormalization(
            momentum=0.98, scale=False, beta_initializer=shift
        )
        self.join = Convolution(start.shape[-1], 1, settings.width)
        self.add_body(settings, classes, families)

    def scan(self, codes: Tensor, inside: Tensor = None, training: bool = False) -> list[Tensor]:
        x = look_up(self.residues, codes, self.compute_dtype)
        x = ops.conv(x, ops.expand_dims(self.filters, 0), padding="same")
        return [ops.relu(self.normalise(pool(x, BLOCK), training=training))]

    def banks(self) -> list[Bank]:
        kernel, bias = fold(self.filters, self.normalise)
        return [Bank(self.residues @ kernel, bias, BLOCK)]

    def merge(self, scores: list[Tensor], training: bool) -> Tensor:
        return self.join(scores[0], training=training)
