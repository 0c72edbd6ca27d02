"""Time whole processes beside their peers, in one run. Use an otherwise idle machine."""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.peers import write_profiles
from benchmarks.tables import print_table
from tfpm_core.profiles.archive import Header, write_archive
from tfpm_core.profiles.profile import PSSM_COLUMNS, Profile
from training import public_data
from training.command import HELD_OUT_MODEL, ROOT, parse_options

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


def against_hmmsearch(data: Path) -> Iterator[list[object]]:
    """The bundled model has learned from yeast, and so settles more of it at a first look."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        profiles = write_profiles(data, "pfam_dbd", folder / "pfam.hmm")
        for title, name in (("Yeast", "yeast"), ("E. coli", "ecoli")):
            proteins = proteome(data, name)
            fasta = write_proteins(proteins, len(proteins), folder / "proteins.fasta")
            peer = ["hmmsearch", "--cut_ga", "--cpu", 2, "-o", folder / "out.txt", profiles, fasta]
            for kind, model in (("bundled", "default"), ("held-out", HELD_OUT_MODEL)):
                ours = [TFPM, "predict", fasta, "--model", model, "--threads", 2]
                times = alternating([*ours, "-o", folder / "out.tsv"], peer, 9)
                yield [f"{title}, {kind} model, against `hmmsearch` with 86 domains", *times]


def against_peers(data: Path, folder: Path) -> Iterator[list[object]]:
    yield from against_hmmsearch(data)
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
    yield ["Ten proteomes, one core against two", *alternating([*ten, 1], [*ten, 2], 3)]


def write_random_profiles(fasta: Path, path: Path) -> Path:
    """Searching ten proteomes would take days, and reading costs the same whatever the values."""
    generator = np.random.default_rng(0)
    with write_archive(path, Header("hmm", "import")) as archive:
        for text in dict.fromkeys(text for _, text in public_data.read_sequences(fasta)):
            values = generator.integers(2000, 8000, (len(text), 20), dtype=np.int16)
            archive.add(text, Profile("hmm", text, values))
    return path


def python_call(call: str, *arguments: object) -> list[object]:
    return [sys.executable, "-c", f"import sys, tfpm_core; tfpm_core.{call}", *arguments]


def growth(costs: dict[str, list[Cost]]) -> Iterator[list[object]]:
    """Give each stage's three costs, and how the last compares with the middle one."""
    for name, (small, one, ten) in costs.items():
        cells = [f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (small, one, ten)]
        ratios = f"{ten.seconds / one.seconds:.1f}", f"{ten.megabytes / one.megabytes:.2f}"
        yield [name, *cells, *ratios]


def three_sizes(data: Path, folder: Path) -> list[Path]:
    yeast = proteome(data, "yeast")
    counts = (5, len(yeast), 10 * len(yeast))
    return [write_proteins(yeast, count, folder / f"{count}.fasta") for count in counts]


def by_size(data: Path, folder: Path) -> Iterator[list[object]]:
    costs, table, output = defaultdict(list), folder / "out.tsv", folder / "output"
    for fasta in three_sizes(data, folder):
        commands = {
            "`tfpm predict`": [TFPM, "predict", fasta, "-o", table],
            "`tfpm_core.predict`": python_call("predict(sys.argv[1])", fasta),
            "`tfpm report`": [TFPM, "report", table, "-o", output],
            "`tfpm_core.report`": python_call("report(*sys.argv[1:])", table, output),
            "`tfpm features`": [TFPM, "features", fasta, "--method", "rgdc", "-o", output],
            "`tfpm_core.extract_features`": python_call(
                "extract_features(*sys.argv[1:], method='rgdc')", fasta, output
            ),
        }
        for name, command in commands.items():
            costs[name].append(run(*command))
    return growth(costs)


def write_pssm_files(fasta: Path, folder: Path) -> Path:
    """Write a PSSM in PSI-BLAST's text form for each protein, with made-up scores."""
    folder.mkdir()
    draw = random.Random(0)
    scores = [" ".join(str(draw.randint(-5, 9)) for _ in PSSM_COLUMNS) for _ in range(1000)]
    for name, text in public_data.read_sequences(fasta):
        rows = (f"{at} {residue} {draw.choice(scores)}\n" for at, residue in enumerate(text, 1))
        (folder / f"{name}.pssm").write_text(" ".join(PSSM_COLUMNS) + "\n" + "".join(rows))
    return folder


def by_archive_size(data: Path, folder: Path) -> Iterator[list[object]]:
    costs, ecoli, archive = defaultdict(list), proteome(data, "ecoli"), folder / "profiles.npz"
    for count in (5, 2000, 20_000):
        fasta = write_proteins(ecoli, count, folder / "proteins.fasta")
        files = write_pssm_files(fasta, folder / str(count))
        costs["`tfpm profile --import`"].append(
            run(TFPM, "profile", fasta, "--import", files, "-o", archive)
        )
        given = [fasta, "--profiles", write_random_profiles(fasta, archive)]
        costs["`tfpm features --profiles`"].append(run(TFPM, "features", *given))
        costs["`tfpm predict --model hmmpred`"].append(
            run(TFPM, "predict", *given, "--model", "hmmpred")
        )
    return growth(costs)


def by_searches(data: Path, folder: Path) -> Iterator[list[object]]:
    """The database has 34 proteins, so that the stage's own work shows."""
    ecoli, database = proteome(data, "ecoli"), ROOT / "test-data/stored/psiblast_database"
    search = [TFPM, "profile", "--database", database, "-o", folder / "profiles.npz"]
    costs = [run(*search, write_proteins(ecoli, n, folder / "in.fasta")) for n in (5, 100, 1000)]
    return growth({"`tfpm profile`": costs})


def in_galaxy(data: Path, folder: Path) -> Iterator[list[object]]:
    """Galaxy has an environment of its own, which `make galaxy-lint` sets up."""
    command = [ROOT / ".work/galaxy-venv/bin/python", ROOT / "galaxy_tools/local/timing.py"]
    environment = os.environ | {"TFPM_BIN": str(TFPM.parent)}
    printed = subprocess.check_output([*command, *three_sizes(data, folder)], env=environment)
    for tool, seconds in json.loads(printed).items():
        yield [f"tfpm {tool}", *(f"{value:.1f} s" for value in seconds)]


def at_scale(data: Path, folder: Path) -> Iterator[list[object]]:
    fasta = write_proteins(proteome(data, "ecoli"), 10**6, folder / "million.fasta.gz")
    cost = run("sh", "-c", 'cat "$1" | "$2" predict -', "sh", fasta, TFPM)
    yield ["A million bacterial proteins, from a gzip stream", *map(round, cost)]


_SIZES = ["5 proteins", "A proteome", "Ten proteomes"]
_RATIOS = ["Time ratio", "Memory ratio"]
TABLES = {
    "peers": ("Beside peers", ["Work", "First, s", "Second, s", "Ratio"], against_peers),
    "sizes": ("By size", ["Stage", *_SIZES, *_RATIOS], by_size),
    "archives": ("With profiles", ["Stage", "5", "2,000", "20,000", *_RATIOS], by_archive_size),
    "searches": ("With PSI-BLAST", ["Stage", "5", "100", "1,000", *_RATIOS], by_searches),
    "galaxy": ("In Galaxy", ["Tool", *_SIZES], in_galaxy),
    "million": ("At scale", ["Work", "Seconds", "MB"], at_scale),
}


def main() -> None:
    options = parse_options(__doc__, list(TABLES))
    # the peer's import of ONNX Runtime must not report usage either
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for name in options.only:
        title, columns, measure = TABLES[name]
        with tempfile.TemporaryDirectory() as scratch:
            print_table(title, columns, measure(options.data, Path(scratch)))


if __name__ == "__main__":
    main()
