"""The manual's commands run, and the package, recipe and wrappers agree."""

import configparser
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import DATA, ROOT, TFPM

from tfpm_core import Prediction, __version__
from tfpm_core.profiles import database

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MACROS = (ROOT / "galaxy_tools/tfpm_core/macros.xml").read_text()
RECIPE = (ROOT / "conda-recipe/meta.yaml").read_text()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```sh" in p.read_text()], ids=lambda p: p.name
)
def test_commands_in_the_manual_run(page, tmp_path):
    (tmp_path / "test-data").symlink_to(DATA)
    environment = os.environ | {"PATH": f"{Path(TFPM).parent}:{os.environ['PATH']}"}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL):
        program = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        done = subprocess.run(
            [*program, code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def token(name):
    return re.search(f'name="@{name}@">(.*?)<', MACROS)[1]


def test_versions_agree():
    assert token("TOOL_VERSION") == __version__
    assert f'set version = "{__version__}"' in RECIPE
    assert f"## {__version__}" in (ROOT / "CHANGELOG.md").read_text()
    steps = [
        s
        for ga in ROOT.glob("galaxy_tools/workflows/*/*.ga")
        for s in json.loads(ga.read_text())["steps"].values()
    ]
    assert {step["tool_version"] for step in steps} == {
        None,
        f"{__version__}+galaxy{token('VERSION_SUFFIX')}",
    }


def test_wrappers_know_the_columns_and_the_database_format():
    assert token("ALL_COLUMNS") == ",".join(Prediction._fields)
    assert token("DATABASE_FORMAT") == str(database.FORMAT_VERSION)


def test_recipe_has_the_packages_requirements():
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "setup.cfg")
    on_conda = {
        "matplotlib": "matplotlib-base",
        "xgboost": "py-xgboost",
        "xgboost-cpu": "py-xgboost",
    }
    required = metadata["options"]["install_requires"]
    for name, version in re.findall(r"([\w-]+)>=([\d.,<]+)", required):
        assert f"- {on_conda.get(name, name)} >={version}\n" in RECIPE
