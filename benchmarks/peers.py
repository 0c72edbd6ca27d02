"""The peers of the default model: a Pfam scan, and the label of DIAMOND's best hit."""

import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from training.default import domains, homology
from training.default.splits import Splits

RNA_BINDING_DOMAINS = ("RRM_1", "zf-CCCH")


class Hit(NamedTuple):
    bits: float
    start: int
    end: int


def write_profiles(data: Path, file: str, path: Path, without: Sequence[str] = ()) -> Path:
    with path.open("wb") as handle:
        for profile in domains.read_profiles(data, [file]):
            if profile.name not in without:
                profile.write(handle)
    return path


def pfam_scan(data: Path, sequences: Sequence[str], bacterial: bool) -> dict[int, list[Hit]]:
    """Return the domains that `hmmsearch --cut_ga` finds in each sequence, best first."""
    hits = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        file = "pfam_prokaryotic" if bacterial else "pfam_dbd"
        write_profiles(data, file, Path(scratch, "profiles"), RNA_BINDING_DOMAINS)
        homology.write_numbered(sequences, Path(scratch, "proteins"))
        command = ["hmmsearch", "--cut_ga", "-o", "report", "--domtblout", "hits"]
        subprocess.run([*command, "profiles", "proteins"], cwd=scratch, check=True)
        for line in Path(scratch, "hits").read_text().splitlines():
            if not line.startswith("#"):
                cells = line.split()
                hits[int(cells[0])].append(Hit(float(cells[13]), int(cells[17]), int(cells[18])))
    return {index: sorted(found, reverse=True) for index, found in hits.items()}


def best_hit_scores(splits: Splits, sequences: Sequence[str]) -> dict[str, list[float]]:
    """Score by the best hit among the held-out model's training proteins: bits, signed by label."""
    examples = [e for e in splits.training if e.tf is not None and e.dbp is not None]
    scores = {task: [0.0] * len(sequences) for task in ("tf", "dbp")}
    targets = [example.entry.sequence for example in examples]
    for hit in homology.search(sequences, targets, "--sensitive", "-k", "1"):
        for task, values in scores.items():
            values[hit.query] = hit.score if getattr(examples[hit.target], task) else -hit.score
    return scores
