"""Training batches: balanced draws of proteins, augmented, and packed end to end."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyhmmer
from Bio.Align import substitution_matrices
from numpy.typing import NDArray

from tfpm_core.annotation.network import BLOCK, PADDING
from tfpm_core.records.residues import AMINO_ACIDS, UNKNOWN, encode
from training.default import families
from training.default.labels import Example, Span
from training.default.settings import Settings

BATCH_RESIDUES = 24_576
BATCH_PROTEINS = 120
WHOLE = 2000
UNLABELLED = -1
FINGER_LINKER = encode("TGEKP")

Codes = NDArray[np.uint8]


@dataclass
class Sample:
    """Residue codes with a domain class for each, and the whole protein's labels."""

    codes: Codes
    classes: NDArray[np.int16]
    tf: bool | None = False
    dbp: bool | None = False
    family: str | None = None
    terms: Sequence[int] | None = None


def domain_classes(profiles: Sequence[pyhmmer.plan7.HMM]) -> list[str]:
    """Return the classes of a position: none, then the TF families, then the other profiles."""
    others = sorted({profile.name for profile in profiles} - families.FAMILY_OF_PROFILE.keys())
    return ["none", *families.FAMILIES, *(f"profile {name}" for name in others)]


def sampling_weights(examples: Sequence[Example], settings: Settings) -> NDArray[np.float64]:
    """Give each kind of protein its share; within a kind, damp large clusters and families."""

    def kind(example: Example) -> str:
        if example.tf:
            return "tf"
        if example.dbp:
            return "binder"
        hard = example.spans or {"lambert_rejected", "rna_binder"} & set(example.entry.lists)
        return "hard" if hard else "other"

    kinds = np.array([kind(example) for example in examples])
    keys = [(example.entry.cluster, name) for example, name in zip(examples, kinds, strict=True)]
    members = Counter(keys)
    weights = np.array([members[key] ** -0.8 for key in keys])
    weights *= [example.weight for example in examples]
    in_family: dict[str | None, float] = defaultdict(float)
    for example, weight in zip(examples, weights, strict=True):
        in_family[example.family] += weight
    weights *= [
        (in_family[example.family] + 20) ** -0.35 if example.tf else 1 for example in examples
    ]
    for name, share in settings.shares.items():
        weights[kinds == name] *= share / weights[kinds == name].sum()
    return np.asarray(weights / weights.sum())


def draw_table(probabilities: NDArray[np.float64]) -> Codes:
    """Turn rows of residue probabilities into 256 quantiles each, so a draw is one look-up."""
    cumulative = np.cumsum(probabilities / probabilities.sum(axis=1, keepdims=True), axis=1)
    quantiles = (np.arange(256) + 0.5) / 256
    return np.asarray((cumulative[:, None, :] < quantiles[None, :, None]).sum(axis=2), np.uint8)


class Emitter:
    """Draws new members of a domain family from its profile."""

    def __init__(self, profile: pyhmmer.plan7.HMM) -> None:
        self.name = profile.name
        # HMMER flattens emissions for searching; real members lie between these two
        emissions = np.array(profile.match_emissions, dtype=np.float64)[1:]
        self.tables = [draw_table(emissions**power) for power in (1.0, 1.4)]
        self.moves = np.array(profile.transition_probabilities)[1:]

    def emit(self, random: np.random.Generator) -> Codes:
        table = self.tables[random.integers(2)]
        positions = np.arange(len(table))
        copies = np.ones(len(table), dtype=int)
        chance = random.random(len(table))
        for at in np.flatnonzero(chance < self.moves[:, 1]):
            copies[at] += random.geometric(max(self.moves[at, 3], 0.1))
        for at in np.flatnonzero(chance > 1 - self.moves[:, 2]):
            copies[at + 1 : at + 1 + random.geometric(max(self.moves[at, 5], 0.2))] = 0
        path = np.repeat(positions, copies)
        inserted = np.flatnonzero(np.diff(path) == 0) + 1
        path[inserted] = random.integers(len(table), size=len(inserted))
        return table[path, random.integers(256, size=len(path))]


class Sampler:
    """An endless, seeded source of batches: of short crops, or mostly of `whole` proteins."""

    def __init__(
        self,
        examples: Sequence[Example],
        profiles: Sequence[pyhmmer.plan7.HMM],
        terms: Sequence[str],
        settings: Settings,
        seed: int,
        whole: bool = False,
    ) -> None:
        self.examples, self.settings, self.whole = examples, settings, whole
        self.random = np.random.default_rng(seed)
        self.cumulative = np.cumsum(sampling_weights(examples, settings))
        self.class_index = {name: index for index, name in enumerate(domain_classes(profiles))}
        self.term_index = {term: index for index, term in enumerate(terms)}
        emitters = [Emitter(profile) for profile in profiles]
        # domains of TFs are drawn three times as often as the rest
        self.emitters = emitters + 2 * [e for e in emitters if e.name in families.FAMILY_OF_PROFILE]
        blosum = substitution_matrices.load("BLOSUM62")
        scores = np.array([[blosum[a][b] for b in AMINO_ACIDS] for a in AMINO_ACIDS])
        residues = encode("".join(example.entry.sequence for example in examples[::50]))
        background = np.bincount(residues)[: len(AMINO_ACIDS)]
        self.substitutes = draw_table(np.vstack([2 ** (scores / 2) * background, background]))

    def class_of(self, profile: str) -> int:
        return self.class_index[families.FAMILY_OF_PROFILE.get(profile, f"profile {profile}")]

    def crop(self, example: Example) -> Sample:
        """Cut a window of the protein that holds a DNA-binding domain, where one is known."""
        random, sequence = self.random, example.entry.sequence
        spans: list[Span] = example.tf_spans if example.tf else example.spans
        longest = int(random.choice([160, 256, 448, 1280], p=[0.2, 0.4, 0.32, 0.08]))
        if self.whole and (not spans or random.random() < 0.6):
            longest = WHOLE
        elif example.dbp and not spans:
            # a binding site whose place is not known could be anywhere
            longest = max(longest, 640)
        size = min(len(sequence), longest)
        low, high = 0, len(sequence) - size
        if spans:
            anchor = spans[random.integers(len(spans))]
            ends = np.clip([anchor.end - size, anchor.start], low, high)
            low, high = ends.min(), ends.max()
        start = random.integers(low, high + 1)
        unknown_region = example.tf is not False and not spans
        classes = np.full(len(sequence), UNLABELLED if unknown_region else 0, dtype=np.int16)
        for span in example.spans:
            classes[span.start : span.end] = self.class_of(span.profile)
        terms = [self.term_index[t] for t in example.entry.terms if t in self.term_index]
        return Sample(
            encode(sequence[start : start + size]).copy(),
            classes[start : start + size],
            example.tf,
            example.dbp,
            example.family,
            terms or None,
        )

    def mutate(self, sample: Sample) -> None:
        """Substitute, insert and delete residues, as evolution would."""
        random = self.random
        rate = random.random() * self.settings.substitution
        # cysteines and histidines of a domain hold its zinc, and stay
        fixed = (sample.classes > 0) & ((sample.codes == 1) | (sample.codes == 6))
        at = np.flatnonzero((random.random(len(sample.codes)) < rate) & ~fixed)
        sample.codes[at] = self.substitutes[sample.codes[at], random.integers(256, size=len(at))]
        if random.random() < 0.02:
            sample.codes[random.random(len(sample.codes)) < 0.03] = UNKNOWN
        copies = np.ones(len(sample.codes), dtype=int)
        for place in np.flatnonzero(random.random(len(copies)) < rate * self.settings.indels):
            if sample.classes[place] <= 0 or random.random() < 0.2:
                copies[place : place + random.integers(1, 4)] = 2 * random.integers(2)
        if copies.sum() >= BLOCK:
            sample.codes = np.repeat(sample.codes, copies)
            sample.classes = np.repeat(sample.classes, copies)

    def splice(self, host: Sample) -> Sample:
        """Put a newly drawn domain into a piece of a protein that binds no DNA."""
        random = self.random
        emitter = self.emitters[random.integers(len(self.emitters))]
        name, domain = emitter.name, emitter.emit(random)
        tf: bool | None = None if name in families.SUGGESTIVE else name in families.DECISIVE
        dbp = None if name in families.NOT_DNA_BINDING else True
        if name == "C2H2" and tf is None and (more := random.integers(4)):
            fingers = [part for _ in range(more) for part in (FINGER_LINKER, emitter.emit(random))]
            domain, tf, dbp = np.concatenate([domain, *fingers]), True, True
        classes = np.full(len(domain), self.class_of(name), dtype=np.int16)
        if not tf and name not in ("CCCH", *families.MARKERS):
            tf = None
        keep = min(len(host.codes), int(random.integers(30, 200)))
        at = random.choice([0, keep, int(random.integers(keep))], p=[0.15, 0.15, 0.7])
        return Sample(
            np.concatenate([host.codes[:at], domain, host.codes[at:keep]]),
            np.concatenate([host.classes[:at], classes, host.classes[at:keep]]),
            tf,
            dbp,
            families.FAMILY_OF_PROFILE.get(name),
        )

    def draw(self) -> Sample:
        example = self.examples[int(np.searchsorted(self.cumulative[:-1], self.random.random()))]
        sample = self.crop(example)
        chance = self.random.random()
        if chance < self.settings.shuffled:
            return Sample(self.random.permutation(sample.codes), np.zeros_like(sample.classes))
        if example.dbp is False and not example.spans and chance > 1 - self.settings.spliced:
            return self.splice(sample)
        self.mutate(sample)
        if example.tf and example.tf_spans and self.random.random() < self.settings.excised:
            # what is left of a TF without its domains is no evidence of one
            rest = np.convolve(sample.classes != 0, np.ones(17), "same")[: len(sample.codes)] == 0
            if rest.sum() >= 40:
                return Sample(sample.codes[rest], sample.classes[rest], dbp=None)
        return sample

    def batch(self) -> dict[str, NDArray[np.generic]]:
        """Pack proteins into one row, each followed by a block of padding."""
        blocks = BATCH_RESIDUES // BLOCK
        codes = np.full(BATCH_RESIDUES, PADDING, dtype=np.int32)
        owner = np.full(blocks, BATCH_PROTEINS, dtype=np.int32)
        classes = np.full(blocks, UNLABELLED, dtype=np.int32)
        calls = np.full((BATCH_PROTEINS, 2), UNLABELLED, dtype=np.float32)
        family = np.full(BATCH_PROTEINS, UNLABELLED, dtype=np.int32)
        terms = np.full((BATCH_PROTEINS, len(self.term_index)), UNLABELLED, dtype=np.float32)
        block = 0
        for slot in range(BATCH_PROTEINS):
            sample = self.draw()
            size = -(-len(sample.codes) // BLOCK)
            if block + size > blocks:
                break
            codes[block * BLOCK :][: len(sample.codes)] = sample.codes
            owner[block : block + size] = slot
            centres = sample.classes[BLOCK // 2 :: BLOCK]
            classes[block : block + len(centres)] = centres
            calls[slot] = [UNLABELLED if call is None else call for call in (sample.dbp, sample.tf)]
            if sample.family:
                family[slot] = self.class_index[sample.family] - 1
            if sample.terms:
                terms[slot] = 0
                terms[slot, sample.terms] = 1
            block += size + 1
        return {
            "codes": codes,
            "owner": owner,
            "classes": classes,
            "calls": calls,
            "family": family,
            "terms": terms,
        }
