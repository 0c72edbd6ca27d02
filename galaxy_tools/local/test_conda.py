"""Galaxy resolves the tools' requirement from the package that `make conda` built."""

from server import GALAXY_TOOLS, ROOT, running_galaxy


def test_predict_and_train_run_in_the_conda_environment(tmp_path):
    conda = {"conda_prefix": str(ROOT / ".work/conda"), "conda_ensure_channels": "conda-forge"}
    # with no PATH of its own, a job finds `tfpm` only through its requirement
    with running_galaxy(tmp_path, job={"runner": "local"}, **conda) as galaxy:
        (found,) = galaxy.api("GET", "tools/tfpm_predict/requirements")
        assert (found["dependency_type"], found["exact"]) == ("conda", True)
        tools = (GALAXY_TOOLS / f"tfpm_core/{name}.xml" for name in ("predict", "train"))
        assert galaxy.planemo_test(*tools) == 0
