import time

import pytest
import requests
from server import running_galaxy


@pytest.fixture(scope="session")
def galaxy(tmp_path_factory):
    with running_galaxy(tmp_path_factory.mktemp("galaxy")) as running:
        yield running


class History:
    """A new history of the test user, for what planemo cannot check."""

    def __init__(self, galaxy):
        self.galaxy, self.key = galaxy, galaxy.user_key()
        self.id = self.api("POST", "histories", json={"name": "test"})["id"]

    def api(self, method, path, **options):
        return self.galaxy.api(method, path, self.key, **options)

    def upload(self, text):
        element = {"src": "pasted", "paste_content": text, "ext": "fasta"}
        target = {"destination": {"type": "hdas"}, "elements": [element]}
        made = self.api("POST", "tools/fetch", json={"history_id": self.id, "targets": [target]})
        return {"src": "hda", "id": made["outputs"][0]["id"]}

    def run(self, tool, inputs):
        return self.api(
            "POST", "tools", json={"history_id": self.id, "tool_id": tool, "inputs": inputs}
        )

    def finished(self, dataset):
        return wait_for(
            lambda: (
                (d := self.api("GET", f"datasets/{dataset['id']}"))["state"] in ("ok", "error")
                and d
            )
        )

    def content(self, dataset):
        assert (done := self.finished(dataset))["state"] == "ok", done["misc_info"]
        url = f"{self.galaxy.url}/api/datasets/{dataset['id']}/display"
        return requests.get(
            url, headers={"x-api-key": self.key}, params={"to_ext": "data"}, timeout=60
        ).text


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(1)
    return found
