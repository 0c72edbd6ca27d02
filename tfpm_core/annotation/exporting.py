"""Write a model's domain profiles in HMMER's format, so that users can check a domain."""

import io

from tfpm_core.annotation.catalogue import Profile, catalogue_of
from tfpm_core.annotation.hmms import as_hmm
from tfpm_core.arguments import FilePath
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.outputs import text_output
from tfpm_core.models.model import Model, load_model

_STAGES = ("MSV", "VITERBI", "FORWARD")


def write_domain_profiles(output: FilePath, model: FilePath | Model = "default") -> None:
    """Write the profiles behind the `domains` column, with their cut-offs as HMMER's GA lines.

    Raises:
        TfpmError: The model has no domain profiles.
    """
    model = load_model(model)
    check_outputs([model.path], [output])
    profiles = catalogue_of(model).profiles
    with text_output(output) as handle:
        handle.writelines(map(_as_text, profiles))


def _as_text(profile: Profile) -> str:
    written = io.BytesIO()
    as_hmm(profile).write(written)
    # PyHMMER writes the parameters of E-values only for a profile that it has calibrated itself.
    locations, slopes = profile.columns.statistics[::2], profile.columns.statistics[1::2]
    statistics = "".join(
        f"\nSTATS LOCAL {stage} {location} {slope}"
        for stage, location, slope in zip(_STAGES, locations, slopes, strict=True)
    )
    return written.getvalue().decode().replace("\nHMM ", f"{statistics}\nHMM ", 1)
