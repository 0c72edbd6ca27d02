"""The network: two banks of motif filters, a residual trunk over blocks of residues, and heads.

Tensors are rows x 1 x positions x channels: as one-row images they stay 8-bit, and in one layout,
through ONNX Runtime's convolutions.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from tfpm_core.default_model import BLOCK, PADDING
from training.default.settings import Settings
from training.default.windows import Windows

EMBEDDING = 16
MOTIF_WIDTH = 12

Tensor = Any


def pool(x: Tensor, size: int) -> Tensor:
    return ops.max_pool(x, (1, size), (1, size)) if size > 1 else x


def look_up(table: Tensor, codes: Tensor, dtype: str) -> Tensor:
    return tf.gather(ops.cast(table, dtype), codes)


class Convolution(layers.Layer):
    """Convolution, max-pooling, normalisation and ReLU, on a kernel that Muon sees as a matrix."""

    def __init__(self, inputs: int, width: int, filters: int, pool: int = 1) -> None:
        super().__init__()
        self.shape, self.pool = (1, width, inputs, filters), pool
        self.kernel = self.add_weight(shape=(width * inputs, filters), initializer="he_normal")
        # with no scale, which could be negative, normalising commutes with max-pooling
        self.normalise = layers.BatchNormalization(momentum=0.98, scale=pool == 1)
        self.folded: tuple[Tensor, Tensor] | None = None

    def fold(self) -> None:
        """Merge the normalisation into the kernel for export, so that it quantises as one step."""
        norm = self.normalise
        scale = (norm.gamma if norm.scale else 1) / ops.sqrt(norm.moving_variance + norm.epsilon)
        kernel = ops.reshape(self.kernel * scale, self.shape)
        self.folded = kernel.numpy(), (norm.beta - norm.moving_mean * scale).numpy()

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
        # unknown residues and padding score nothing
        residues = np.pad(windows.residues, ((0, 2), (0, 0)))
        self.residues = self.add_weight(shape=residues.shape)
        self.filters = self.add_weight(shape=windows.filters.shape)
        self.set_weights([residues, windows.filters / 4])

    def call(self, codes: Tensor, training: bool = False) -> Tensor:
        x = look_up(self.residues, codes, self.compute_dtype)
        x = ops.conv(x, ops.expand_dims(self.filters, 0), padding="same")
        chance = -tf.ones(x.shape[-1], x.dtype)
        # pooling first trains quicker, and pooling last quantises better
        before, after = (BLOCK, 1) if training else (1, BLOCK)
        return pool(ops.relu(tf.nn.bias_add(pool(x, before), chance)), after)


class Network(keras.Model):
    def __init__(self, settings: Settings, windows: Windows, classes: int, families: int) -> None:
        super().__init__()
        width = settings.width
        start = keras.initializers.RandomNormal(stddev=0.5)
        self.embed = layers.Embedding(PADDING + 1, EMBEDDING, embeddings_initializer=start)
        self.embed.build()
        self.motifs = Convolution(EMBEDDING, MOTIF_WIDTH, settings.motifs, pool=4)
        self.join = Convolution(settings.motifs, 3, width, pool=2)
        self.windows = WindowScores(windows)
        self.read_windows = Pointwise(width, use_bias=False, kernel_initializer="he_normal")
        self.trunk = [Convolution(width, 3, width) for _ in range(settings.depth)]
        self.widen = Pointwise(settings.pooled)
        self.hidden = layers.Dense(384, activation="relu")
        self.dropout = layers.Dropout(0.1)
        self.head_classes = layers.Dense(classes, name="head_classes")
        self.head_protein = layers.Dense(2 + families + settings.go_terms, name="head_protein")
        self.splits = [2, 2 + families]

    def positions(
        self, codes: Tensor, inside: Tensor | None = None, training: bool = False
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the trunk's state, its features to pool and the window scores, for each block.

        `inside` is 0 for blocks between packed proteins. Zeroing those after every layer keeps
        neighbours apart.
        """

        def masked(x: Tensor, per_block: int = 1) -> Tensor:
            return x if inside is None else x * ops.repeat(inside, per_block, axis=2)

        x = masked(look_up(self.embed.embeddings, codes, self.compute_dtype), BLOCK)
        x = masked(self.motifs(x, training=training), 2)
        hits = self.windows(codes, training=training)
        x = masked(self.join(x, training=training) + self.read_windows(hits))
        for layer in self.trunk:
            x = masked(x + layer(x, training=training))
        return x, ops.relu(self.widen(x)), hits

    def protein(self, pooled: list[Tensor], training: bool = False) -> list[Tensor]:
        """Return logits of (DNA binding, TF), of the family and of GO terms."""
        x = self.hidden(self.dropout(ops.concatenate(pooled, -1), training=training))
        return list(ops.split(ops.cast(self.head_protein(x), "float32"), self.splits, axis=-1))
