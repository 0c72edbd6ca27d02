"""Turn the default network's outputs into the answers of the prediction table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfpm_core.model import Model
from tfpm_core.residues import UNKNOWN, encode
from tfpm_core.vocabulary import PREFERENCES

# the network reports domains for blocks of this many residues
BLOCK = 8
PADDING = UNKNOWN + 1

_LONGEST_GAP_IN_REGION = 6  # blocks; joins zinc fingers, or the two halves of a POU domain
_SHORTEST_REGION = 3


def network_input(sequence: str) -> NDArray[np.int32]:
    codes = np.full((1, -(-len(sequence) // BLOCK) * BLOCK), PADDING, dtype=np.int32)
    codes[0, : len(sequence)] = encode(sequence)
    return codes


def annotate(model: Model, sequences: Sequence[str]) -> list[dict[str, Any]]:
    """Answer all three questions for each protein, run alone so that no other can affect it."""
    # with no Python between the runs, threads seldom wait for the interpreter
    outputs = [model.run(codes) for codes in [network_input(text) for text in sequences]]
    return [_answers(model, len(text), *one) for text, one in zip(sequences, outputs, strict=True)]


def _answers(
    model: Model, length: int, calls: NDArray[np.float32], *details: NDArray[np.float32]
) -> dict[str, Any]:
    dbp, tf = (round(probability, 4) for probability in calls.tolist())
    is_tf = tf >= model.thresholds["tf"]
    answers = {
        "dbp_probability": dbp,
        "dbp_call": "yes" if is_tf or dbp >= model.thresholds["dbp"] else "no",
        "tf_probability": tf,
        "tf_call": "yes" if is_tf else "no",
    }
    return answers | describe_tf(model, length, *details) if is_tf else answers


def describe_tf(
    model: Model,
    length: int,
    family_probabilities: NDArray[np.float32],
    domains: NDArray[np.float32],
    similarities: NDArray[np.float32],
    preferences: NDArray[np.float32],
) -> dict[str, Any]:
    """Return a TF's family, region and methylation preference."""
    families = model.card["families"]
    family, evidence = find_family(
        families, family_probabilities, domains, model.thresholds["family"]
    )
    first, last = strongest_region(evidence)
    answers = {
        "family": family,
        "region_start": first * BLOCK + 1,
        "region_end": min((last + 1) * BLOCK, length),
        "methyl_call": "unknown",
    }

    measured, nearest = model.card["measured_tfs"], int(similarities.argmax())
    if is_comparable(model, family, measured[nearest]["family"], similarities[nearest]):
        answers["methyl_probability"] = round(float(preferences[0]), 4)
        answers["methyl_call"] = PREFERENCES[preferences[1:].argmax()]
        answers["methyl_nearest_tf"] = measured[nearest]["gene"]
        answers["methyl_nearest_class"] = measured[nearest]["class"]
    return answers


def find_family(
    families: list[str],
    probabilities: NDArray[np.float32],
    domains: NDArray[np.float32],
    threshold: float,
) -> tuple[str, NDArray[np.float32]]:
    """Return a TF's family, and each block's evidence of its domain."""
    family = families[probabilities.argmax()] if probabilities.max() >= threshold else "unknown"
    evidence = domains[:, [families.index(part) for part in family.split(",")]].sum(axis=1)
    if family != "unknown" and evidence.max() >= 0.1:
        return family, evidence
    # a clear domain beats a name that no region supports
    main = int(domains.sum(axis=0).argmax())
    return families[main] if domains[:, main].max() >= 0.9 else family, domains.sum(axis=1)


def is_comparable(model: Model, family: str, measured_family: str, similarity: float) -> bool:
    """Tell whether a TF is like enough to a measured one to infer its methylation preference."""
    # bacteria have cold-shock domains too, so sharing that family says nothing
    shared = set(family.split(",")) & set(measured_family.split(",")) - {"unknown", "CSD"}
    needed = "similarity" if shared else "similarity_across_families"
    # all zinc fingers are somewhat alike, whatever they bind
    return (
        similarity
        >= model.thresholds["similarity_of_zinc_fingers" if shared == {"C2H2 ZF"} else needed]
    )


def strongest_region(evidence: NDArray[np.float32]) -> tuple[int, int]:
    """Return the first and last block of the run of strong evidence that weighs most.

    >>> strongest_region(np.array([0, 0.9, 0.9, 0, 0.9, 0, 0, 0, 0, 0, 0, 0, 0, 1]))
    (1, 4)
    """
    strong = np.flatnonzero(evidence >= 0.3 * evidence.max())
    runs = np.split(strong, np.flatnonzero(np.diff(strong) > _LONGEST_GAP_IN_REGION + 1) + 1)
    best = max(runs, key=lambda run: evidence[run].sum())
    margin = int(best[-1] - best[0] + 1 < _SHORTEST_REGION)
    return max(int(best[0]) - margin, 0), min(int(best[-1]) + margin, len(evidence) - 1)
