"""Every planemo test, on a real Galaxy. Those marked `quick` also run in CI."""

import pytest
from history import History
from server import GALAXY_TOOLS, ROOT, TOOLS, WORKFLOWS

MANAGER = GALAXY_TOOLS / "data_manager_tfpm_database/data_manager/tfpm_database.xml"
QUERIES = (ROOT / "test-data/queries.fasta").read_text()


def case(path):
    quick = path.stem in ("predict", "annotate-proteome")
    return pytest.param(path, id=path.stem, marks=[pytest.mark.quick] * quick)


@pytest.mark.parametrize("path", [*map(case, [*TOOLS, *WORKFLOWS])])
def test_planemo(galaxy, path):
    assert galaxy.planemo_test(path) == 0


def test_data_manager_makes_a_database_that_the_profile_tool_can_search(galaxy):
    assert galaxy.planemo_test(MANAGER) == 0
    history = History(galaxy)
    inputs = {
        "proteins": history.upload(QUERIES),
        "database|entry": "made_by_test",
        "database|fast": False,
    }
    done = history.finished(history.run("tfpm_profile_psiblast", inputs)["outputs"][0])
    assert (done["state"], done["metadata_nfiles"]) == ("ok", 5)
