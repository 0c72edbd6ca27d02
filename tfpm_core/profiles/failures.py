"""Decide when failed searches are too many for the run to be trusted."""

from collections.abc import Sequence

from tfpm_core.errors import TfpmError, some_of
from tfpm_core.records.protein import Protein

SEARCHES_FOR_EACH_FAILURE = 20


class Failures:
    """The searches of a run that failed, with their causes by sequence.

    One failure in 20 is allowed. So is a single failure in a smaller run, since one odd protein
    should not cost a user the other three, unless that was the only search.
    """

    def __init__(self, records: Sequence[Protein]) -> None:
        self.causes: dict[str, str] = {}
        self._id_of: dict[str, str] = {}
        for record in records:
            if not record.skipped:
                self._id_of.setdefault(record.sequence, record.id)
        searches = len(self._id_of)
        self._allowed = 0 if searches == 1 else max(searches // SEARCHES_FOR_EACH_FAILURE, 1)

    def add(self, sequence: str, cause: str) -> None:
        """Record a failure.

        Raises:
            TfpmError: It is one too many. The cause is then most likely the machine, the database
                or a limit, so going on would only waste time.
        """
        self.causes[sequence] = cause
        if len(self.causes) <= self._allowed:
            return
        ids = some_of(self._id_of[failed] for failed in self.causes)
        causes = some_of(dict.fromkeys(self.causes.values()), shown=2)
        raise TfpmError(
            f"stopped after {len(self.causes)} of {len(self._id_of)} searches failed ({ids}): "
            f"{causes}; mend that or leave those proteins out, and run again to resume"
        )
