"""The `report` stage."""

import base64
import html
import io
import json
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from tfpm_core import __version__
from tfpm_core.arguments import FilePath
from tfpm_core.io.guards import check_outputs
from tfpm_core.io.images import image_format, render
from tfpm_core.io.outputs import Drafts
from tfpm_core.io.predictions import PredictionTable, read_predictions
from tfpm_core.io.tables import write_table
from tfpm_core.records.layout import Layout
from tfpm_core.records.prediction import as_text
from tfpm_core.records.tasks import TF
from tfpm_core.reporting.chart import draw_summary
from tfpm_core.reporting.summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A browser copes with this many rows. Of later ones, only those with a call or a note are listed.
MOST_PLAIN_ROWS = 200_000


class _Contents(NamedTuple):
    """What a page holds. Each listed row is already JSON, which takes far less memory."""

    layout: Layout
    summary: Summary
    listed: list[str]
    unlisted: int


def report(
    table: FilePath,
    output: FilePath,
    *,
    png: FilePath | None = None,
    summary: FilePath | None = None,
    title: str = "tfpm-core predictions",
) -> None:
    """Write a prediction table as a web page that needs no other file.

    Args:
        table: A table from `write_predictions`, also after a spreadsheet has saved it.
        output: The page's file.
        png: A file for the summary as an image. It is a PNG, unless the name's ending asks for
            another format, such as .svg or .pdf.
        summary: A file for the summary as a table.
        title: The page's heading.
    """
    check_outputs([table], [output, png, summary])
    image_kind = image_format(png) if png else "png"
    contents = _gather(read_predictions(table))
    figure = draw_summary(contents.summary)
    embedded = _image_bytes(figure, "png")

    with Drafts() as drafts:
        drafts.text(output).write(_fill_page(contents, embedded, str(title)))
        if png:
            image = embedded if image_kind == "png" else _image_bytes(figure, image_kind)
            drafts.file(png).write_bytes(image)
        if summary:
            _write_summary(contents.summary, drafts.file(summary))


def _gather(table: PredictionTable) -> _Contents:
    summary = Summary(table.layout)
    cells_of = table.layout.cell_getter()
    listed: list[str] = []
    unlisted = 0
    for row in table.rows:
        summary.add(row)
        is_notable = row.note or any(task.is_positive_in(row) for task in table.layout.tasks)
        if is_notable or len(listed) < MOST_PLAIN_ROWS:
            listed.append(json.dumps(cells_of(row), separators=(",", ":")))
        else:
            unlisted += 1
    return _Contents(table.layout, summary, listed, unlisted)


def _image_bytes(figure: "Figure", kind: str) -> bytes:
    image = io.BytesIO()
    render(figure, image, kind)
    return image.getvalue()


def _fill_page(contents: _Contents, image: bytes, title: str) -> str:
    tiles = [
        f"<li><b>{count.number:,}</b> {html.escape(count.name)}</li>"
        for count in contents.summary.totals()
    ]
    unlisted = ""
    if contents.unlisted:
        unlisted = f"{contents.unlisted:,} later rows with no call are counted but not listed."

    names, rows = json.dumps(contents.layout.names), ",".join(contents.listed)
    template = Template(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.substitute(
        title=html.escape(title),
        version=__version__,
        tiles="".join(tiles),
        image=base64.b64encode(image).decode(),
        unlisted=unlisted,
        data=_inside_script(f"[{names},[{rows}]]"),
        layout=_inside_script(_layout_as_json(contents.layout)),
    )


def _layout_as_json(layout: Layout) -> str:
    """Tell the page's script which columns to show, and by which calls it can filter."""
    shown = [
        {"name": column.name, **column.shown._asdict()} for column in layout.columns if column.shown
    ]
    # Notes can be long, so they come last. The page opens on the first filter, so TFs come first.
    shown.sort(key=lambda column: column["name"] == "note")
    tasks = sorted(layout.tasks, key=lambda task: task != TF)
    calls = [{"title": task.title, "name": task.call_column, "words": [task.yes]} for task in tasks]
    return json.dumps({"shown": shown, "calls": calls})


def _inside_script(json_text: str) -> str:
    """Escape every `<`, so that an id cannot end the script element that holds it."""
    return json_text.replace("<", "\\u003c")


def _write_summary(summary: Summary, path: FilePath) -> None:
    rows = [
        (section, as_text(count.name), count.number)
        for section, counts in summary.sections().items()
        for count in counts
    ]
    write_table(path, ("section", "name", "count"), rows)
