"""The labelled training sequences that a user's model keeps.

The default recipe aligns new proteins to them. `evaluate` uses them to set near-copies apart, and
for its baseline. In the model file, each is a line: `+` or `-`, and then the sequence.
"""

import re
from typing import NamedTuple

from tfpm_core.models.model import Model
from tfpm_core.models.runtime import unusable

REFERENCES_KEY = "tfpm_references"

_LINE = re.compile(r"[+-][A-Z]+")


class References(NamedTuple):
    sequences: list[str]
    labels: list[bool]

    def as_text(self) -> str:
        pairs = zip(self.sequences, self.labels, strict=True)
        return "\n".join(("+" if label else "-") + sequence for sequence, label in pairs)


def references_of(model: Model) -> References | None:
    """Return a model's training sequences, if it keeps them."""
    if REFERENCES_KEY not in model.graph.metadata:
        return None
    lines = model.graph.metadata[REFERENCES_KEY].split("\n")
    labels = [line.startswith("+") for line in lines]
    if not all(map(_LINE.fullmatch, lines)) or len(set(labels)) < 2:
        raise unusable(model.name)
    return References([line[1:] for line in lines], labels)
