"""A network's first layer as table look-ups, which take under half of a convolution's time.

A filter's score is a sum over its residues. So a table for each two neighbouring columns holds
every filter's share for each pair of residues, and the scores are a few rows of bytes added up.
"""

from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray

from tfpm_core.annotation.network import PADDING
from training.default.graphs import parse_graph

# 0, with which convolutions pad, stands for the places beyond the ends
_SYMBOLS = PADDING + 2


class Bank(NamedTuple):
    """Filters, then max-pooling and ReLU. `scores` is columns x residue codes x filters."""

    scores: NDArray[np.floating]
    bias: NDArray[np.floating]
    pool: int


def lookup_graph(bank: Bank, output: str) -> onnx.GraphProto:
    """Return a graph from `residues` to the bank's scores, as 1 x 1 x positions x filters."""
    scores = np.pad(bank.scores.astype(np.float64), ((0, 0), (1, 0), (0, 0)))
    width, _, filters = scores.shape
    tables = range(width // 2)
    lowest = scores.min(axis=1, keepdims=True)
    # no sequence can overflow a byte, even if every table rounds up
    step = np.maximum((scores - lowest).max(axis=1).sum(axis=0), 1e-6) / (255 - len(tables))
    steps = (scores - lowest) / step

    row_of_pair = np.zeros((len(tables), 1, width), np.float32)
    for table in tables:
        row_of_pair[table, 0, 2 * table : 2 * table + 2] = _SYMBOLS, 1
    constants: dict[str, NDArray[Any]] = {
        "one": np.ones((1, 1, 1), np.float32),
        "row_of_pair": row_of_pair,
        "first_row": np.array(tables, np.float32) * _SYMBOLS**2,
        # the half makes the cast to bytes round to the nearest
        "left": (steps[0::2, :, None] + 0.5).astype(np.float16),
        "right": steps[1::2, None].astype(np.float16),
        "rows_of_filters": np.array([-1, filters]),
        "step": step.astype(np.float32),
        "offset": (bank.bias + lowest.sum(axis=(0, 1))).astype(np.float32),
    }
    # listed in this order, ONNX Runtime takes them in turns, and so stays within the cache
    look_ups = " ".join(f"share{table} = Gather(tables, rows{table})" for table in tables[1:])
    sums = " ".join(f"sum{table} = Add(sum{table - 1}, share{table})" for table in tables[1:])
    # ONNX Runtime builds the tables as it loads, which keeps the file small, and it pools the
    # bytes in place of transposing them
    nodes = f"""
        wide_left = Cast <to = 1> (left)
        wide_right = Cast <to = 1> (right)
        pairs = Add(wide_left, wide_right)
        rounded = Cast <to = 2> (pairs)
        tables = Reshape(rounded, rows_of_filters)

        codes = Cast <to = 1> (residues)
        text = Add(codes, one)
        numbers = Conv <auto_pad = "SAME_UPPER"> (text, row_of_pair, first_row)
        rows = Cast <to = 6> (numbers)
        {", ".join(f"rows{table}" for table in tables)} = Split <axis = 1> (rows)
        {look_ups}
        sum0 = Gather(tables, rows0)
        {sums}

        image = Transpose <perm = [0, 3, 1, 2]> (sum{tables[-1]})
        pooled = MaxPool <kernel_shape = [1, {bank.pool}], strides = [1, {bank.pool}]> (image)
        best = Transpose <perm = [0, 2, 3, 1]> (pooled)
        wide = Cast <to = 1> (best)
        scaled = Mul(wide, step)
        shifted = Add(scaled, offset)
        {output} = Relu(shifted)
    """
    return parse_graph(nodes, constants, f"float[1, 1, ?, {filters}] {output}")
