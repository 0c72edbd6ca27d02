"""The manual's commands run, and the package, recipe and wrappers agree."""

import ast
import configparser
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import DATA, ROOT, TFPM

import tfpm_core
from tfpm_core import __version__, load_model
from tfpm_core.models.model import BUNDLED
from tfpm_core.profiles.database import manifest
from tfpm_core.records.layout import FULL_LAYOUT, single_task_layout
from tfpm_core.records.tasks import TASKS

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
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


def test_the_python_reference_is_current():
    built = subprocess.check_output([sys.executable, ROOT / "scripts/api_reference.py"], text=True)
    assert built == (ROOT / "docs/python.md").read_text(), "run `make docs`"


def token(name):
    return re.search(f'name="@{name}@">(.*?)<', MACROS)[1]


def test_versions_agree():
    assert token("TOOL_VERSION") == __version__
    assert f'set version = "{__version__}"' in RECIPE
    assert f"## {__version__}" in (ROOT / "CHANGELOG.md").read_text()
    assert f"version: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
    steps = [
        s
        for ga in ROOT.glob("galaxy_tools/workflows/*/*.ga")
        for s in json.loads(ga.read_text())["steps"].values()
    ]
    assert {step["tool_version"] for step in steps} == {
        None,
        f"{__version__}+galaxy{token('VERSION_SUFFIX')}",
    }


@pytest.mark.parametrize("name", BUNDLED)
def test_galaxy_names_each_models_columns(name):
    tasks = load_model(name).tasks
    layout = single_task_layout(tasks[0]) if len(tasks) == 1 else FULL_LAYOUT
    path = f"xml[@name='model_columns']//when[@value='{name}']/expand"
    names = ElementTree.fromstring(MACROS).find(path).get("names")
    assert names.replace("@ALL_COLUMNS@", token("ALL_COLUMNS")) == ",".join(layout.names)


def test_the_manual_describes_every_column():
    page = (ROOT / "docs/columns.md").read_text()
    assert [name for name in FULL_LAYOUT.names if f"`{name}`" not in page] == []


def test_wrappers_know_the_tasks_and_the_database_format():
    options = ElementTree.fromstring(MACROS).iterfind("xml[@name='task']//option")
    assert {option.get("value") for option in options} >= set(TASKS)
    assert token("DATABASE_FORMAT") == str(manifest.FORMAT_VERSION)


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


def test_every_public_name_exists():
    assert all(callable(getattr(tfpm_core, name)) for name in tfpm_core.__all__)


LAYERS = [
    {"errors", "arguments"},
    {"records"},
    {"io", "external"},
    {"models"},
    {"annotation", "homology", "profiles"},
    {"features"},
    {"prediction"},
    {"learning", "reporting"},
    {"cli"},
]


def test_imports_point_one_way():
    layer_of = {name: index for index, names in enumerate(LAYERS) for name in names}
    upward = []
    for path in ROOT.glob("tfpm_core/*/**/*.py"):
        package = path.relative_to(ROOT).parts[1]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tfpm_core."):
                imported = node.module.split(".")[1]
                if layer_of[imported] > layer_of[package]:
                    upward.append(f"{path.relative_to(ROOT)} imports {node.module}")
    assert upward == []
