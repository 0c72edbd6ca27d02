import pytest
from server import running_galaxy


@pytest.fixture(scope="session")
def galaxy(tmp_path_factory):
    with running_galaxy(tmp_path_factory.mktemp("galaxy")) as running:
        yield running
