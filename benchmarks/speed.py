"""Time whole processes beside their peers, in one run. Use an otherwise idle machine."""

import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.peers import write_profiles
from benchmarks.tables import print_table
from tfpm_core.profiles.archive import Header, write_archive
from tfpm_core.profiles.profile import Profile
from training import public_data
from training.command import parse_options

TFPM = Path(sys.executable).with_name("tfpm")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: object) -> Cost:
    """Time a command. GNU time reports its memory, free of this process's own."""
    with tempfile.NamedTemporaryFile("r") as report:
        words = ["time", "-f", "%M", "-o", report.name, *map(str, command)]
        start = time.perf_counter()
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return Cost(time.perf_counter() - start, int(report.read()) / 1024)


def alternating(ours: Sequence[object], peer: Sequence[object], times: int) -> list[float]:
    """Return each command's median time and their ratio, taking turns so that noise hits both."""
    medians = np.median([(run(*ours).seconds, run(*peer).seconds) for _ in range(times)], axis=0)
    return [*medians.tolist(), float(medians[0] / medians[1])]


def write_proteins(sequences: Sequence[str], count: int, path: Path) -> Path:
    """Repeat the sequences, with a new start in each copy so that nearly all differ."""
    draw = random.Random(0)
    with gzip.open(path, "wt", compresslevel=1) if path.suffix == ".gz" else path.open("w") as file:
        for number, text in enumerate(islice(cycle(sequences), count)):
            start = "".join(draw.choices("ADEGKLST", k=4)) if number >= len(sequences) else ""
            file.write(f">protein_{number}\n{start}{text[len(start) :]}\n")
    return path


def proteome(data: Path, name: str) -> list[str]:
    return [text for _, text in public_data.read_sequences(data / f"proteomes/{name}.fasta.gz")]


def yeast_against_hmmsearch(data: Path) -> list[object]:
    with tempfile.TemporaryDirectory() as scratch:
        yeast = proteome(data, "yeast")
        fasta = write_proteins(yeast, len(yeast), Path(scratch, "yeast.fasta"))
        profiles = write_profiles(data, "pfam_dbd", Path(scratch, "pfam.hmm"))
        ours = [TFPM, "predict", fasta, "--threads", 2, "-o", Path(scratch, "out.tsv")]
        peer = [
            "hmmsearch",
            "--cut_ga",
            "--cpu",
            2,
            "-o",
            Path(scratch, "out.txt"),
            profiles,
            fasta,
        ]
        return ["Yeast, against `hmmsearch` with 86 domains", *alternating(ours, peer, 5)]


def against_peers(data: Path, folder: Path) -> Iterator[list[object]]:
    yield yeast_against_hmmsearch(data)
    yeast = proteome(data, "yeast")
    imports = [sys.executable, "-c", "import numpy, onnxruntime"]
    five = [TFPM, "predict", write_proteins(yeast, 5, folder / "five.fasta")]
    yield [
        "Five proteins, against importing NumPy and ONNX Runtime",
        *alternating(five, imports, 9),
    ]
    yield ["`--help`, against the same", *alternating([TFPM, "--help"], imports, 9)]
    ten = [
        TFPM,
        "predict",
        write_proteins(yeast, 10 * len(yeast), folder / "ten.fasta"),
        "--threads",
    ]
    yield ["Ten proteomes, one core against two", *alternating([*ten, 1], [*ten, 2], 1)]


def write_random_profiles(fasta: Path, path: Path) -> Path:
    """Searching ten proteomes would take days, and reading costs the same whatever the values."""
    generator = np.random.default_rng(0)
    with write_archive(path, Header("hmm", "import")) as archive:
        for text in dict.fromkeys(text for _, text in public_data.read_sequences(fasta)):
            values = generator.integers(2000, 8000, (len(text), 20), dtype=np.int16)
            archive.add(text, Profile("hmm", text, values))
    return path


def by_size(data: Path, folder: Path) -> Iterator[list[object]]:
    yeast, ecoli = proteome(data, "yeast"), proteome(data, "ecoli")
    python = [sys.executable, "-c", "import sys, tfpm_core; tfpm_core.predict(sys.argv[1])"]
    costs: dict[str, list[Cost]] = {}

    def note(name: str, *command: object) -> None:
        costs.setdefault(name, []).append(run(*command))

    table = folder / "out.tsv"
    for count in (5, len(yeast), 10 * len(yeast)):
        fasta = write_proteins(yeast, count, folder / "proteins.fasta")
        note("`tfpm predict`", TFPM, "predict", fasta, "-o", table)
        note("`tfpm_core.predict`", *python, fasta)
        note("`tfpm report`", TFPM, "report", table)
        note("`tfpm features --method rgdc`", TFPM, "features", fasta, "--method", "rgdc")
    for count in (5, 2000, 20_000):
        fasta = write_proteins(ecoli, count, folder / "proteins.fasta")
        given = [fasta, "--profiles", write_random_profiles(fasta, folder / "profiles.npz")]
        note("`tfpm features --profiles` (5; 2,000; 20,000)", TFPM, "features", *given)
        note(
            "`tfpm predict --model hmmpred` (the same)",
            TFPM,
            "predict",
            *given,
            "--model",
            "hmmpred",
        )
    for name, (small, one, ten) in costs.items():
        cells = [f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (small, one, ten)]
        yield [
            name,
            *cells,
            f"{ten.seconds / one.seconds:.1f}",
            f"{ten.megabytes / one.megabytes:.2f}",
        ]


def main() -> None:
    options = parse_options(__doc__, ["peers", "sizes", "million"])
    # the peer's import of ONNX Runtime must not report usage either
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "peers" in options.only:
            columns = ["Work", "First, s", "Second, s", "Ratio"]
            print_table("Beside peers", columns, against_peers(options.data, folder))
        if "sizes" in options.only:
            columns = [
                "Stage",
                "5 proteins",
                "A proteome",
                "Ten times that",
                "Time ratio",
                "Memory ratio",
            ]
            print_table("By size", columns, by_size(options.data, folder))
        if "million" in options.only:
            fragments = [text[:100] for text in proteome(options.data, "ecoli")]
            fasta = write_proteins(fragments, 10**6, folder / "million.fasta.gz")
            cost = run("sh", "-c", 'cat "$1" | "$2" predict -', "sh", fasta, TFPM)
            rows = [
                ["A million fragments of up to 100 residues, from a gzip stream", *map(round, cost)]
            ]
            print_table("At scale", ["Work", "Seconds", "MB"], rows)


if __name__ == "__main__":
    main()
