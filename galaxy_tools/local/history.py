"""A user's work in Galaxy, through its API."""

import time
from collections.abc import Callable
from typing import Any

import requests
from server import Galaxy

Dataset = dict[str, Any]


class History:
    """A new history of the test user, for what planemo cannot check."""

    def __init__(self, galaxy: Galaxy) -> None:
        self.galaxy, self.key = galaxy, galaxy.user_key()
        self.id = self.api("POST", "histories", json={"name": "test"})["id"]

    def api(self, method: str, path: str, **options: Any) -> Any:
        return self.galaxy.api(method, path, self.key, **options)

    def upload(self, text: str) -> Dataset:
        element = {"src": "pasted", "paste_content": text, "ext": "fasta"}
        target = {"destination": {"type": "hdas"}, "elements": [element]}
        made = self.api("POST", "tools/fetch", json={"history_id": self.id, "targets": [target]})
        return {"src": "hda", "id": made["outputs"][0]["id"]}

    def run(self, tool: str, inputs: dict[str, Any]) -> Any:
        return self.api(
            "POST", "tools", json={"history_id": self.id, "tool_id": tool, "inputs": inputs}
        )

    def finished(self, dataset: Dataset) -> Any:
        return wait_for(
            lambda: (
                (d := self.api("GET", f"datasets/{dataset['id']}"))["state"] in ("ok", "error")
                and d
            )
        )

    def content(self, dataset: Dataset) -> str:
        assert (done := self.finished(dataset))["state"] == "ok", done["misc_info"]
        url = f"{self.galaxy.url}/api/datasets/{dataset['id']}/display"
        return requests.get(
            url, headers={"x-api-key": self.key}, params={"to_ext": "data"}, timeout=60
        ).text


def wait_for(condition: Callable[[], Any], seconds: float = 300) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.25)
    return found
