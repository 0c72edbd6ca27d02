"""The training loop."""

import logging
from collections.abc import Callable, Sequence

import keras
import numpy as np
import tensorflow as tf
from keras import ops
from numpy.typing import NDArray

from tfpm_core.annotation.network import BLOCK, PADDING, network_input
from training.default.network import Network, Tensor
from training.default.sampling import BATCH_PROTEINS, Sampler
from training.default.settings import Settings

WARM_UP_STEPS = 100


class Muon(keras.optimizers.Muon):
    """Muon with its rough orthogonalisation at the network's own precision, which is quicker."""

    def zeropower_via_newtonschulz5(self, x: Tensor, steps: int) -> Tensor:
        rough = ops.cast(x / (ops.norm(x) + 1e-7), keras.config.dtype_policy().compute_dtype)
        rough = ops.transpose(rough) if (tall := x.shape[0] > x.shape[1]) else rough
        for _ in range(steps):
            gram = rough @ ops.transpose(rough)
            rough = self.muon_a * rough + (self.muon_b * gram + self.muon_c * gram @ gram) @ rough
        return ops.cast(ops.transpose(rough) if tall else rough, x.dtype)


def forward(network: Network, codes: Tensor, owner: Tensor, training: bool) -> list[Tensor]:
    """Run a packed row: logits of each block's class, then the three protein heads."""
    # convolutions run a third faster on several rows; the few seams are more augmentation
    rows = 12 if training else 1
    inside = ops.reshape(ops.cast(owner < BATCH_PROTEINS, network.compute_dtype), (rows, 1, -1, 1))
    scores = network.scan(ops.reshape(codes, (rows, 1, -1)), inside, training)
    blocks = network.positions(scores, inside, training)
    state, features, hits = (ops.reshape(x, (-1, x.shape[-1])) for x in blocks)
    slots = BATCH_PROTEINS + 1
    # an empty slot's maximum is minus infinity
    pooled = [ops.relu(tf.math.unsorted_segment_max(x, owner, slots)) for x in (features, hits)]
    mean = tf.math.unsorted_segment_mean(ops.cast(state, "float32"), owner, slots)
    pooled.append(ops.cast(mean, state.dtype))
    heads = network.protein([x[:-1] for x in pooled], training)
    return [ops.cast(network.head_classes(state), "float32"), *heads]


def call_logits(network: Network, sequences: Sequence[str]) -> NDArray[np.float32]:
    """Return the logits of (DNA binding, TF) for whole proteins."""
    signature = [tf.TensorSpec([None], tf.int32)] * 2
    run = tf.function(lambda *row: forward(network, *row, False)[1], input_signature=signature)  # type: ignore[call-arg]
    logits = []
    for start in range(0, len(sequences), BATCH_PROTEINS):
        batch = [network_input(text)[0] for text in sequences[start : start + BATCH_PROTEINS]]
        codes = [np.pad(row, (0, 2 * BLOCK), constant_values=PADDING) for row in batch]
        owner = [
            np.repeat(np.array([slot, BATCH_PROTEINS], np.int32), [len(row) // BLOCK, 2])
            for slot, row in enumerate(batch)
        ]
        logits.append(run(np.concatenate(codes), np.concatenate(owner))[: len(batch)])
    return np.concatenate(logits)


def losses(network: Network, batch: dict[str, Tensor]) -> Tensor:
    """Return the mean loss of each head, over the labels that are known."""
    outputs = forward(network, batch["codes"], batch["owner"], training=True)
    binary, categorical = ops.binary_crossentropy, ops.sparse_categorical_crossentropy
    result = []
    for name, logits in zip(("classes", "calls", "family", "terms"), outputs, strict=True):
        target = batch[name]
        loss = binary if target.dtype.is_floating else categorical
        known = ops.cast(target >= 0, "float32")
        each = loss(ops.maximum(target, 0), logits, from_logits=True)
        result.append(ops.sum(each * known) / ops.maximum(ops.sum(known), 1))
    return ops.stack(result)


def fit(
    network: Network,
    sampler: Sampler,
    settings: Settings,
    steps: int,
    rate_at: Callable[[float], float],
) -> None:
    """Train for `steps`; `rate_at` scales the learning rate by the share of them done."""
    optimizer = Muon(
        weight_decay=settings.weight_decay,
        exclude_layers=["head_"],
        global_clipnorm=2.0,
    )
    weights = ops.array([settings.class_weight, 2.0, 0.25, settings.go_weight])

    @tf.function
    def step(batch: dict[str, Tensor]) -> Tensor:
        with tf.GradientTape() as tape:
            each = losses(network, batch)
            total = ops.sum(each * weights)
        variables = network.trainable_variables
        gradients = map(tf.convert_to_tensor, tape.gradient(total, variables))
        optimizer.apply(list(gradients), variables)
        return each

    recent = []
    for number in range(1, steps + 1):
        scale = min(number / WARM_UP_STEPS, 1) * rate_at(number / steps)
        optimizer.learning_rate = settings.learning_rate * scale
        recent.append(step(sampler.batch()).numpy())
        if number % 500 == 0:
            logging.info("step %d of %d: losses %s", number, steps, np.mean(recent, 0).round(4))
            recent.clear()
