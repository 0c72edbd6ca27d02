"""A Galaxy on loopback with the tfpm tools, which neither fetches nor reports anything."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
import yaml

GALAXY_TOOLS = Path(__file__).absolute().parent.parent
ROOT = GALAXY_TOOLS.parent
TOOLS = sorted(path for path in GALAXY_TOOLS.glob("tfpm_core/*.xml") if path.stem != "macros")
WORKFLOWS = sorted(GALAXY_TOOLS.glob("workflows/*/*.ga"))
PROGRAMS = Path(sys.executable).parent
TFPM_BIN = os.environ.get("TFPM_BIN", str(ROOT / ".venv/bin"))
# planemo's own test account
USER, PASSWORD = "planemo@galaxyproject.org", "planemo"

_WORKER = (
    "celery --app galaxy.celery worker --pool threads --concurrency 2 "
    "--queues celery,galaxy.internal,galaxy.external"
)
_TOOLBOX = """<toolbox>
    <tool file="data_source/upload.xml"/>
    <section id="tfpm" name="Transcription factors (tfpm)">{tools}</section>
</toolbox>"""


@dataclass(frozen=True)
class Galaxy:
    url: str
    admin_key: str
    folder: Path

    def api(self, method: str, path: str, key: str = "", **options: Any) -> Any:
        headers = {"x-api-key": key or self.admin_key}
        response = requests.request(
            method, f"{self.url}/api/{path}", headers=headers, timeout=120, **options
        )
        response.raise_for_status()
        return response.json()

    def user_key(self) -> str:
        users = self.api("GET", "users", params={"f_email": USER})
        account = {"email": USER, "username": "planemo", "password": PASSWORD}
        user = users[0] if users else self.api("POST", "users", json=account)
        return str(self.api("GET", f"users/{user['id']}/api_key"))

    def planemo_test(self, *paths: Path) -> int:
        """Run planemo's tests of tools or workflows here, and return its exit status."""
        command = [PROGRAMS / "planemo", "test", "--engine", "external_galaxy", "--no_shed_install"]
        command += ["--galaxy_url", self.url, "--galaxy_admin_key", self.admin_key]
        command += ["--galaxy_user_key", self.user_key(), "--polling_backoff", "0"]
        return subprocess.run([*command, *paths], cwd=self.folder, check=False).returncode


def _settings(folder: Path, url: str, key: str, job: dict[str, Any]) -> dict[str, Any]:
    # the data manager appends to its table's file, so Galaxy gets a copy
    manager = folder / "data_manager"
    shutil.copytree(GALAXY_TOOLS / "data_manager_tfpm_database", manager, dirs_exist_ok=True)
    (folder / "tools.xml").write_text(
        _TOOLBOX.format(tools="".join(f'<tool file="{t}"/>' for t in TOOLS))
    )
    (folder / "sheds.xml").write_text("<tool_sheds/>")
    (folder / "allowed_pages.txt").write_text("tfpm_report\n")
    tables = [
        place / "tool_data_table_conf.xml.test" for place in (manager, GALAXY_TOOLS / "tfpm_core")
    ]
    switched_off = (
        "conda_auto_init conda_auto_install involucro_auto_init enable_mulled_containers "
        "tool_training_recommendations enable_tool_shed_check biotools_use_api"
    )
    return dict.fromkeys(switched_off.split(), False) | {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "data/config"),
        "tool_data_path": str(folder / "data/tool-data"),
        "tool_config_file": str(folder / "tools.xml"),
        "tool_sheds_config_file": str(folder / "sheds.xml"),
        "sanitize_allowlist_file": str(folder / "allowed_pages.txt"),
        "tool_data_table_config_path": ",".join(map(str, tables)),
        "data_manager_config_file": str(manager / "data_manager_conf.xml"),
        "bootstrap_admin_api_key": key,
        "admin_users": USER,
        "id_secret": "only-for-loopback",
        "galaxy_infrastructure_url": url,
        "log_level": "INFO",
        # a standing worker saves each upload and job many seconds of importing Galaxy
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery" if job["runner"] == "local" else "directory",
        "job_config": {
            "runners": {
                "local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2},
                "cli": {"load": "galaxy.jobs.runners.cli:ShellJobRunner"},
            },
            "execution": {
                "default": "local",
                "environments": {"local": {"runner": "local"}, "tfpm": job},
            },
            "tools": [
                {"id": tool, "environment": "tfpm"}
                for tool in ("data_manager_tfpm_database", *(f"tfpm_{t.stem}" for t in TOOLS))
            ],
        },
    }


def job_environment(**settings: object) -> dict[str, Any]:
    """Describe where the tools run: with the checkout's `tfpm` on their PATH."""
    return {"runner": "local", "env": [{"name": "PATH", "value": f"{TFPM_BIN}:$PATH"}], **settings}


@contextmanager
def running_galaxy(
    folder: Path, port: int = 0, job: dict[str, Any] | None = None, **settings: object
) -> Iterator[Galaxy]:
    """Start Galaxy with its data in `folder`, and stop it after the block."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    galaxy = Galaxy(f"http://{address}", os.urandom(16).hex(), folder)
    (folder / "data").mkdir(parents=True, exist_ok=True)
    chosen = _settings(folder, galaxy.url, galaxy.admin_key, job or job_environment()) | settings
    (folder / "galaxy.yml").write_text(yaml.safe_dump({"galaxy": chosen}))
    environment = os.environ | {
        "PATH": f"{PROGRAMS}:{os.environ['PATH']}",
        "VIRTUAL_ENV": sys.prefix,
        "GALAXY_CONFIG_FILE": str(folder / "galaxy.yml"),
    }
    with (folder / "galaxy.log").open("w") as log, ExitStack() as processes:

        def start(command: str) -> "subprocess.Popen[bytes]":
            process = subprocess.Popen(
                command.split(), cwd=folder, env=environment, stdout=log, stderr=log
            )
            processes.callback(processes.enter_context(process).terminate)
            return process

        _wait_for(galaxy, start(f"galaxy-web -c galaxy.yml -b {address}"))
        start(_WORKER)
        yield galaxy


def _wait_for(galaxy: Galaxy, server: "subprocess.Popen[bytes]") -> None:
    for _ in range(600):
        if server.poll() is not None:
            break
        with suppress(requests.RequestException):
            galaxy.api("GET", "version")
            return
        time.sleep(0.5)
    raise RuntimeError(f"Galaxy did not start; see {galaxy.folder / 'galaxy.log'}")


def import_workflow(galaxy: Galaxy, path: Path) -> str:
    """Give the user a workflow unless they have it, and return its id."""
    workflow, key = yaml.safe_load(path.read_text()), galaxy.user_key()
    known = [one for one in galaxy.api("GET", "workflows", key) if one["name"] == workflow["name"]]
    return str(
        (known or [galaxy.api("POST", "workflows", key, json={"workflow": workflow})])[0]["id"]
    )


if __name__ == "__main__":
    with running_galaxy(ROOT / ".work/galaxy", int(os.environ.get("PORT", 8080))) as local:
        for ga in WORKFLOWS:
            import_workflow(local, ga)
        print(f"Galaxy is at {local.url}; log in as {USER} with the password {PASSWORD}.")
        print("Ctrl-C stops it.", flush=True)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)
