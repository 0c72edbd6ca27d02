"""Time tools on each FASTA named, from Run to a green dataset. Prints the seconds as JSON."""

import json
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from history import Dataset, History
from server import job_environment, running_galaxy


def time_tools(history: History, fasta: Path, seconds: dict[str, list[float]]) -> None:
    def run(tool: str, **inputs: Dataset) -> Dataset:
        start = time.perf_counter()
        done = history.finished(history.run(f"tfpm_{tool}", inputs)["outputs"][0])
        seconds[tool].append(time.perf_counter() - start)
        if done["state"] != "ok":
            raise RuntimeError(done["misc_info"])
        return {"src": "hda", "id": done["id"]}

    proteins = history.upload(fasta.read_text())
    history.finished(proteins)
    run("report", table=run("predict", proteins=proteins))
    run("features", proteins=proteins)


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:]]
    measured: dict[str, list[float]] = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_galaxy(Path(scratch), job=job_environment(local_slots=2)) as galaxy,
    ):
        # a server's first jobs also pay for its own start
        time_tools(History(galaxy), files[0], defaultdict(list))
        for path in files:
            time_tools(History(galaxy), path, measured)
    print(json.dumps(measured))
