"""The `predict` stage."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from tfpm_core.arguments import FilePath
from tfpm_core.external.threads import map_in_order, thread_count, with_progress
from tfpm_core.io.guards import check_not_being_read
from tfpm_core.io.sources import Proteins, read_proteins
from tfpm_core.models.model import Model, load_model
from tfpm_core.models.predictor import ExtraInputs, Predictor
from tfpm_core.prediction.part_marks import mark_with_model
from tfpm_core.prediction.registry import open_predictor
from tfpm_core.prediction.writing import Outputs, write_results
from tfpm_core.records.batches import in_batches
from tfpm_core.records.prediction import Prediction, Result
from tfpm_core.records.protein import Protein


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
        proteins: A FASTA file, by its name or open; FASTA text or lines; one sequence; a dict or
            pandas Series of sequences by id; a DataFrame with a column `sequence`; or an iterable
            of sequences, (id, sequence) pairs or Biopython records.
        model: The name of a bundled model, a file from `train`, or a loaded model.
        profiles: An archive from `build_profiles`, for a model that reads profiles.
        features: A feature table, for a model that was trained on the user's own features.
        threads: The default is every core that the process may use.

    Raises:
        TfpmError: The input as a whole cannot be used. A bad record only gets a `skipped` row.
    """
    rows = iter_predictions(proteins, model, profiles=profiles, features=features, threads=threads)
    return list(rows)


def iter_predictions(
    proteins: Proteins,
    model: FilePath | Model = "default",
    *,
    profiles: FilePath | None = None,
    features: FilePath | None = None,
    threads: int | None = None,
) -> Iterator[Prediction]:
    """Like `predict`, but yield the rows as they come, so that the input may be of any size."""
    inputs = ExtraInputs(profiles, features)
    results = predict_records(
        read_proteins(proteins), load_model(model), inputs, thread_count(threads)
    )
    return (result.row for result in results)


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
    """Like `predict`, but write the rows to the table `output`.

    Args:
        tf_fasta: A file for the proteins that are called TFs.
        dbp_fasta: A file for those that are called DNA binders.
        gff3: A file for the TFs' DNA-binding regions.
        progress: Whether to draw a progress bar, if standard error is a terminal.

    Returns:
        The number of rows with each status, and of positives under each task's name.
    """
    model, threads = load_model(model), thread_count(threads)
    outputs = Outputs(output, tf_fasta, dbp_fasta, gff3)
    outputs.check_against([proteins, model.path, profiles, features])
    with open_predictor(model, ExtraInputs(profiles, features)) as predictor:
        outputs.check_filled_by(predictor.layout, model.name)
        records = read_proteins(proteins)
        # A generator opens its file only when the first record is asked for.
        first = next(records)
        if isinstance(proteins, Iterator):
            check_not_being_read([tf_fasta, dbp_fasta])
        results = _run(predictor, chain([first], records), threads)
        marked = (mark_with_model(result, model) for result in results)
        return write_results(with_progress(marked, "proteins", progress), predictor.layout, outputs)


def predict_records(
    proteins: Iterable[Protein], model: Model, inputs: ExtraInputs, threads: int
) -> Iterator[Result]:
    """Yield the result of each protein that has already been read."""
    with open_predictor(model, inputs) as predictor:
        yield from _run(predictor, proteins, threads)


def _run(predictor: Predictor, proteins: Iterable[Protein], threads: int) -> Iterator[Result]:
    for results in map_in_order(predictor.predict, in_batches(proteins), threads):
        yield from results
