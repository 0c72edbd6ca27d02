"""Use Galaxy and the report in Chromium. Screenshots go to .work/screenshots."""

import os
import random
import re
import shutil
import subprocess

import pytest
from history import History, wait_for
from playwright.sync_api import expect, sync_playwright
from server import PASSWORD, ROOT, TFPM_BIN, USER, WORKFLOWS, import_workflow

SCREENSHOTS = ROOT / ".work/screenshots"
OFFLINE = "gpu quic background-networking component-update sync".split()
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in OFFLINE)]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        context = browser.new_context(viewport={"width": 1700, "height": 1000})
        context.set_default_timeout(60_000)
        # a pattern, since a function would hold up every request while a test sleeps
        elsewhere = re.compile(r"^(?!http://127\.0\.0\.1:|file:|blob:)")
        context.route(elsewhere, lambda route: route.abort())
        yield context.new_page()


@pytest.fixture(scope="module")
def logged_in(galaxy, page):
    galaxy.user_key()
    page.goto(f"{galaxy.url}/login/start")
    page.fill("#login-form-name", USER)
    page.fill("#login-form-password", PASSWORD)
    page.click("button[name=login]")
    page.wait_for_url(lambda url: "login" not in url)
    return page


def test_paste_run_and_read(galaxy, logged_in):
    page, history = logged_in, History(galaxy)
    page.goto(f"{galaxy.url}/history/set_as_current?id={history.id}")
    page.goto(f"{galaxy.url}/?tool_id=tfpm_predict")
    page.click("#activity-upload")
    page.click("#btn-new")
    page.fill("textarea.upload-text-content", (ROOT / "test-data/queries.fasta").read_text())
    page.click("#btn-start:visible")

    def datasets():
        return history.api("GET", f"histories/{history.id}/contents")

    assert history.finished(wait_for(datasets)[0])["extension"] == "fasta"
    page.goto(f"{galaxy.url}/?tool_id=tfpm_predict")
    expect(page.locator("#center")).to_contain_text("How far to trust it")
    page.screenshot(path=SCREENSHOTS / "form.png")
    page.click("#execute")
    result = history.finished(wait_for(lambda: datasets()[1:])[0])
    page.goto(f"{galaxy.url}/datasets/{result['id']}/preview")
    wait_for(lambda: any("bHLH" in frame.content() for frame in page.frames), 120)
    page.screenshot(path=SCREENSHOTS / "result.png")

    refused = history.run("tfpm_predict", {"proteins": history.upload(">gene\n" + "ACGT" * 20)})
    assert "holds nucleotide sequences" in history.finished(refused["outputs"][0])["misc_info"]


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_workflow_opens_without_a_warning(galaxy, logged_in, path):
    page = logged_in
    page.goto(f"{galaxy.url}/workflows/edit?id={import_workflow(galaxy, path)}")
    nodes = page.locator(".workflow-node")
    expect(nodes).to_have_count(path.read_text().count('"position"'))
    page.wait_for_timeout(1500)
    page.screenshot(path=SCREENSHOTS / f"{path.stem}.png")
    expect(page.get_by_text("Issues loading this workflow")).to_be_hidden()
    expect(page.locator(".node-error, .connection .invalid")).to_have_count(0)
    boxes = [node.bounding_box() for node in nodes.all()]
    for index, a in enumerate(boxes):
        for b in boxes[:index]:
            assert any(
                a[p] + a[s] <= b[p] or b[p] + b[s] <= a[p]
                for p, s in (("x", "width"), ("y", "height"))
            )


def test_report_of_40000_proteins(page, tmp_path):
    tfpm = os.path.join(TFPM_BIN, "tfpm")
    table = subprocess.check_output([tfpm, "predict", ROOT / "test-data/proteins.fasta"], text=True)
    header, *rows = table.splitlines(keepends=True)
    many = [f"<b>{n}_{row}" for n, row in enumerate(random.Random(0).choices(rows, k=40_000))]
    for name, lines in (("demo", rows), ("many", many)):
        subprocess.run(
            [tfpm, "report", "-", "-o", tmp_path / f"{name}.html"],
            input=header + "".join(lines),
            text=True,
            check=True,
        )
    page.goto((tmp_path / "demo.html").as_uri())
    page.screenshot(
        path=SCREENSHOTS / "report.png",
        full_page=True,
        clip={"x": 200, "y": 0, "width": 1300, "height": 1500},
    )

    page.goto((tmp_path / "many.html").as_uri())
    expect(page.locator("#rows .protein")).to_have_count(50)
    page.select_option("#filter", label="All proteins")
    expect(page.locator("#count")).to_contain_text("of 40,000")
    for _ in range(2):
        page.get_by_role("button", name="Length").click()
    expect(page.locator("#rows td").first).to_contain_text("_LacZ")
    page.fill("#search", "<b>39999_")
    expect(page.locator("#rows td").first).to_have_text(many[-1].split("\t")[0])
