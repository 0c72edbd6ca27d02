"""The slow steps of data preparation, each cached, and the sets that come of them."""

import json
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tfpm_core.annotation.catalogue import Catalogue
from tfpm_core.annotation.hmms import as_hmm
from training import public_data
from training.catalogue.cache import key_of
from training.default import domains, families, homology
from training.default.corpus import Entry, build_corpus
from training.default.labels import Example, label

LATE_WEIGHT = 3
VALIDATION_SHARE = 0.1
VALIDATION_SPECIES = "Caenorhabditis elegans"


class Splits:
    """Training and validation sets, prepared on first use and kept in the folder `work`."""

    def __init__(self, data: Path, work: Path, catalogue: Catalogue) -> None:
        """`catalogue` labels the proteins, and must follow the held-out rule."""
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)
        corpus = self.cached("corpus", lambda: [asdict(entry) for entry in build_corpus(data)])
        self.entries = [Entry(**fields) for fields in corpus]
        self.sequences = [entry.sequence for entry in self.entries]
        self.profiles = [as_hmm(profile) for profile in catalogue.profiles]
        # these mark the DNA binders that are no TFs, such as polymerases and repair enzymes
        self.profiles += [
            profile
            for profile in domains.read_profiles(data, ["pfam_more"])
            if profile.name not in families.GUIDES | families.IN_CATALOGUE
        ]
        self.domains = self.cached(
            f"domains_{key_of(catalogue.profiles)}",
            lambda: domains.scan(self.profiles, self.sequences),
        )

    def cached(self, name: str, compute: Callable[[], Any]) -> Any:
        path = self.work / f"{name}.json"
        if not path.exists():
            logging.info("preparing %s", name)
            path.with_suffix(".part").write_text(json.dumps(compute()))
            path.with_suffix(".part").rename(path)
        return json.loads(path.read_text())

    @cached_property
    def allowed(self) -> list[int]:
        """Entries that are not within 50% identity of a held-out protein."""
        held_out = [
            sequence
            for name in public_data.HELD_OUT_SETS
            for _, sequence, _ in public_data.held_out_set(self.data, name)
        ]
        near = self.cached("near_held_out", lambda: homology.near(self.sequences, held_out))
        return sorted(set(range(len(self.entries))).difference(near))

    @cached_property
    def set_aside(self) -> set[int]:
        """A tenth of the clusters, and every cluster with a TF of the validation species."""
        drawn = np.random.default_rng(0).random(max(e.cluster for e in self.entries) + 1)
        clusters = {entry.cluster for entry in self.entries if entry.species == VALIDATION_SPECIES}
        clusters.update(np.flatnonzero(drawn < VALIDATION_SHARE).tolist())
        return {index for index in self.allowed if self.entries[index].cluster in clusters}

    @cached_property
    def training_indices(self) -> list[int]:
        return [index for index in self.allowed if index not in self.set_aside]

    @cached_property
    def training(self) -> list[Example]:
        return label(self.entries, self.domains, self.training_indices)

    @cached_property
    def everything(self) -> list[Example]:
        """All entries. Those outside `training` weigh more, since training meets them late."""
        examples = label(self.entries, self.domains, range(len(self.entries)))
        for index in set(range(len(examples))).difference(self.training_indices):
            examples[index].weight = LATE_WEIGHT
        return examples

    def validation(self) -> list[Example]:
        """One protein of each set-aside cluster, if it has no close homolog in training."""
        best_known_last = sorted(self.set_aside, key=lambda i: (len(self.entries[i].lists), i))
        chosen = {self.entries[index].cluster: index for index in best_known_last}
        indices = sorted(chosen.values())
        near = self.cached(
            "near_training",
            lambda: homology.near(
                [self.sequences[index] for index in indices],
                [self.sequences[index] for index in self.training_indices],
            ),
        )
        return label(self.entries, self.domains, np.delete(indices, near).tolist())

    def common_terms(self, count: int) -> list[str]:
        """Return the GO terms of the most training clusters, for the side task."""
        first = {self.entries[index].cluster: index for index in self.training_indices}
        counts = Counter(term for index in first.values() for term in self.entries[index].terms)
        return sorted(counts, key=lambda term: (-counts[term], term))[:count]
