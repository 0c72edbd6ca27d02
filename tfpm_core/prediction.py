"""The `predict` stage."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from tfpm_core.default_model import annotate
from tfpm_core.errors import TfpmError
from tfpm_core.fasta import Proteins, read_proteins
from tfpm_core.files import FilePath
from tfpm_core.model import Model, load_model
from tfpm_core.parallel import map_in_order, thread_count, with_progress
from tfpm_core.proteins import Protein
from tfpm_core.results import Prediction, make_row, write_results

Result = tuple[Protein, Prediction]

# work for a thread to take at a time: about fifty milliseconds of the default model
_RESIDUES_A_TASK = 48_000


def predict(
    proteins: Proteins,
    model: FilePath | Model = "default",
    *,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> list[Prediction]:
    """Return one row for each protein, in order. `pandas.DataFrame` accepts the list.

    Args:
        proteins: a FASTA path or text, sequences, a dict of them by id, or Biopython records.
        model: the name of a bundled model, or a file from `train`.
        profiles: an archive from `build_profiles`, for a model that reads profiles.
        features: a feature table, for a model that was trained on one.
        threads: the default is every core that the process may use.

    Raises:
        TfpmError: the input as a whole cannot be used. A bad record only gets a `skipped` row.
    """
    return list(
        iter_predictions(proteins, model, profiles=profiles, features=features, threads=threads)
    )


def iter_predictions(
    proteins: Proteins,
    model: FilePath | Model = "default",
    *,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> Iterator[Prediction]:
    """Like `predict`, but yield the rows as they come, for inputs of any size."""
    results = predict_records(
        read_proteins(proteins), load_model(model), profiles, features, threads
    )
    return (row for _, row in results)


def write_predictions(
    proteins: Proteins,
    output: FilePath,
    model: FilePath | Model = "default",
    *,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    tf_fasta: FilePath | None = None,
    dbp_fasta: FilePath | None = None,
    gff3: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Counter[str]:
    """Write the table, the called proteins and the regions. Count the statuses and the calls."""
    model = load_model(model)
    needs = {
        "tf-fasta": (tf_fasta, {"tf"}),
        "dbp-fasta": (dbp_fasta, {"dbp"}),
        "gff3": (gff3, {"tf", "dbp"}),
    }
    for name, (path, tasks) in needs.items():
        if path and not tasks <= set(model.tasks):
            raise TfpmError(f"the model {model.name} cannot fill --{name}")
    results = predict_records(read_proteins(proteins), model, profiles, features, threads)
    shown = with_progress(results, "proteins", progress)
    return write_results(shown, model.tasks, output, tf_fasta, dbp_fasta, gff3)


def predict_records(
    records: Iterable[Protein],
    model: Model,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> Iterator[Result]:
    """Yield each cleaned record with its row."""
    with _answerer(model, profiles, features) as answer:

        def run(batch: list[Protein]) -> list[Result]:
            with model.guard():
                answered = zip(batch, answer(batch), strict=True)
                return [(protein, make_row(*found)) for protein, found in answered]

        for results in map_in_order(run, _batches(records), thread_count(threads)):
            yield from results


@contextmanager
def _answerer(
    model: Model, profiles: FilePath | None, features: FilePath | None
) -> Iterator[Callable[[list[Protein]], Iterable[tuple[Protein, dict[str, Any]]]]]:
    if model.input["type"] == "sequence":
        if profiles or features:
            raise TfpmError(
                f"the model {model.name} reads only sequences: leave out --profiles and "
                "--features, or choose another --model"
            )
        yield partial(_annotated, model)
        return

    # imported here to keep the main job's start short
    from tfpm_core.profiles.archive import open_archive
    from tfpm_core.scoring import make_scorer

    task = model.tasks[0]
    no, yes = ("unmethylated", "methylated") if task == "methyl" else ("no", "yes")

    def answer(protein: Protein) -> tuple[Protein, dict[str, Any]]:
        protein, probability = score(protein)
        if probability is None:
            return protein, {}
        probability = round(probability, 4)
        call = yes if probability >= model.thresholds[task] else no
        return protein, {f"{task}_probability": probability, f"{task}_call": call}

    with open_archive(profiles) as archive:
        with model.guard():
            score = make_scorer(model, archive, features)
        yield partial(map, answer)


def _annotated(model: Model, batch: list[Protein]) -> list[tuple[Protein, dict[str, Any]]]:
    found = iter(annotate(model, [protein.sequence for protein in batch if not protein.skipped]))
    return [(protein, {} if protein.skipped else next(found)) for protein in batch]


def _batches(records: Iterable[Protein]) -> Iterator[list[Protein]]:
    batch: list[Protein] = []
    residues = 0
    for record in records:
        batch.append(record)
        residues += max(len(record.sequence), 100)
        if residues >= _RESIDUES_A_TASK:
            yield batch
            batch, residues = [], 0
    yield batch
