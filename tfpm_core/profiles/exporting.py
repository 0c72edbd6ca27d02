"""Write each profile in its program's own format, for `--export`."""

import os
from collections.abc import Sequence
from pathlib import Path

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.outputs import text_output
from tfpm_core.profiles.checkpoint import Checkpoint, resume_folder
from tfpm_core.records.choices import ProfileKind
from tfpm_core.records.protein import Protein

_ENDING_OF_KIND: dict[ProfileKind, str] = {"pssm": "pssm", "hmm": "hhm"}


class Export:
    """The folder of `--export`, which gets `1.pssm`, `2.pssm`... by the records' numbers."""

    def __init__(self, folder: FilePath, kind: ProfileKind, records: Sequence[Protein]) -> None:
        self._folder = Path(folder)
        self._sequence_of_file = {
            self._folder / f"{record.number}.{_ENDING_OF_KIND[kind]}": record.sequence
            for record in records
        }

    def check(self, inputs: Sequence[object], archive: FilePath) -> None:
        """Refuse a folder that cannot be filled, or a file that would replace what should stay."""
        folder = Path(os.path.realpath(self._folder))
        archive_path = Path(os.path.realpath(archive))
        for taken in (archive_path, Path(os.path.realpath(resume_folder(archive)))):
            if folder.is_relative_to(taken):
                raise TfpmError(f"--export cannot go in {taken}, which the archive needs")
        if folder.exists() and not folder.is_dir():
            raise TfpmError(f"--export needs a folder, and {self._folder} is a file")

        # The folder itself is made only when there is something to put in it.
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise TfpmError(f"cannot write {self._folder}: {existing} is not a writable folder")
        for path in self._sequence_of_file:
            if os.path.lexists(path) or folder / path.name == archive_path:
                check_outputs(inputs, [archive, path])

    def write(self, checkpoint: Checkpoint) -> None:
        """Write the searches that succeeded."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for path, sequence in self._sequence_of_file.items():
            if result := checkpoint.load(sequence):
                with text_output(path) as file:
                    file.write(result.text)
            else:
                # An earlier run's file would pass for the profile of this record, which has none.
                path.unlink(missing_ok=True)
