"""A linear model of DNA binding on spaced words, which recalls families as a search's seeds do.

It costs almost nothing to run, and knows many enzymes that the networks have no room for.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from tfpm_core.records.residues import AMINO_ACIDS
from training.default.graphs import parse_graph, runner
from training.default.labels import Example

GROUPS = ("KR", "EQ", "DN", "C", "G", "H", "ILVM", "FYW", "P", "STA")
SHAPES = ((0, 1, 2, 4, 5, 7, 10), (0, 1, 3, 4, 8, 9, 11))
SLOTS = 3_000_017
MEMBERS_OF_A_CLUSTER = 3
# the settings were chosen for this many; converging takes over ten times as long
PASSES = 12
# a known enzyme must not outweigh a DNA-binding domain that is fused to it
LOWEST_SCORE = -0.5
# as evidence of (DNA binding, TF): a close relative of a histone is no TF
HIGHEST_SCORES = (2, 0.25)
# A repeat multiplies its few words. Counting each once is slow, so only high scores get that.
RECOUNT_ABOVE = 0.5

# each shape numbers its words from another slot
_STARTS = np.arange(len(SHAPES)) * (SLOTS // len(SHAPES))
_SLOTS_OF_WORDS = """
    text = Gather <axis = 1> (digits, residues)
    words = Conv <auto_pad = "SAME_UPPER"> (text, places, starts)
    numbers = Cast <to = 6> (words)
    slots = Mod(numbers, slot_count)
"""
# Repeats are found by sorting with TopK, which takes a third of the time of Unique.
_SCORING = """
    size = Size(slots)
    wide_size = Cast <to = 1> (size)
    root = Sqrt(wide_size)
    worth = Div(step, root)
    found = Gather(weights, slots)
    wide = Cast <to = 1> (found)
    total = ReduceSum <keepdims = 0> (wide)
    score = Mul(total, worth)
    suspect = Greater(score, recount_above)
    checked = If(suspect) <
        then_branch = recount () => (float[1, 1] recounted) {
            listed = Reshape(slots, flat)
            count = Shape(listed)
            ordered, order = TopK(listed, count)
            all_but_last = Slice(ordered, zero, flat)
            previous = Concat <axis = 0> (no_slot, all_but_last)
            repeats = Equal(ordered, previous)
            found_ordered = Gather(weights, ordered)
            wide_ordered = Cast <to = 1> (found_ordered)
            wide_once = Where(repeats, nothing, wide_ordered)
            total_once = ReduceSum <keepdims = 0> (wide_once)
            score_once = Mul(total_once, worth)
            recounted = Max(score_once, lowest)
        },
        else_branch = keep () => (float[1, 1] kept) { kept = Max(score, lowest) }
    >
    word_scores = Min(checked, highest)
"""


def _word_constants() -> dict[str, NDArray[Any]]:
    # digits around 0, which is no residue, keep words under 2**24, where floats are exact
    digits = [digit for digit in range(-5, 6) if digit]
    digit_of = {a: digit for digit, group in zip(digits, GROUPS, strict=True) for a in group}
    places = np.zeros((len(SHAPES), 1, max(map(max, SHAPES)) + 1), np.float32)
    for number, shape in enumerate(SHAPES):
        places[number, 0, shape] = (len(GROUPS) + 1) ** np.arange(len(shape))
    return {
        "digits": np.array([[*(digit_of[a] for a in AMINO_ACIDS), 0, 0]], np.float32),
        "places": places,
        "starts": _STARTS.astype(np.float32),
        "slot_count": np.array(SLOTS, np.int32),
    }


def _counts(sequences: Sequence[str]) -> csr_matrix:
    """Count each protein's words, over the square root of their number."""
    slots_of = runner(parse_graph(_SLOTS_OF_WORDS, _word_constants(), "int32[1, ?, ?] slots"))
    slots = [slots_of(sequence)[0].ravel() for sequence in sequences]
    sizes = np.array([len(row) for row in slots])
    entries = np.repeat(sizes**-0.5, sizes), np.concatenate(slots), np.r_[0, sizes.cumsum()]
    counts = csr_matrix(entries, (len(sequences), SLOTS))
    counts.sum_duplicates()
    return counts


def fit_words(examples: Sequence[Example]) -> onnx.GraphProto:
    """Return a graph from `residues` to `word_scores`, as evidence of (DNA binding, TF)."""
    clusters = defaultdict(list)
    for example in examples:
        if example.dbp is not None:
            clusters[example.entry.cluster, example.dbp].append(example)
    groups = [members[:MEMBERS_OF_A_CLUSTER] for members in clusters.values()]
    chosen = [example for group in groups for example in group]
    svm = LinearSVC(C=4, class_weight={True: 3}, dual=True, max_iter=PASSES, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(
            _counts([example.entry.sequence for example in chosen]),
            [example.dbp for example in chosen],
            [1 / len(group) for group in groups for _ in group],
        )
    weights = svm.coef_[0]
    weights[_STARTS] = 0  # the words of unknown residues
    step = np.quantile(np.abs(weights), 0.9999) / 127
    constants = _word_constants() | {
        "weights": np.round(weights / step).clip(-127, 127).astype(np.int8),
        "step": np.array([[step]], np.float32),
        "recount_above": np.array(RECOUNT_ABOVE, np.float32),
        "flat": np.array([-1]),
        "zero": np.array([0]),
        "no_slot": np.array([-1], np.int32),
        "nothing": np.array(0, np.float32),
        "lowest": np.array(LOWEST_SCORE, np.float32),
        "highest": np.array([HIGHEST_SCORES], np.float32),
    }
    return parse_graph(_SLOTS_OF_WORDS + _SCORING, constants, "float[1, 2] word_scores")


def word_scores(graph: onnx.GraphProto, sequences: Sequence[str]) -> NDArray[np.float32]:
    return np.concatenate([outputs[0] for outputs in map(runner(graph), sequences)])
