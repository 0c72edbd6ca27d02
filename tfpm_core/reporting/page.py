"""The `report` stage."""

import base64
import html
import json
import shutil
import tempfile
from contextlib import ExitStack
from operator import attrgetter
from pathlib import Path
from string import Template

from tfpm_core import __version__
from tfpm_core.files import FilePath, draft, text_output
from tfpm_core.reading_results import read_predictions
from tfpm_core.reporting.summary import Summary
from tfpm_core.tables import as_text, write_table

# a browser copes with this many rows; past it, only those with a call or a note are listed
MOST_PLAIN_ROWS = 200_000


def report(
    table: FilePath,
    output: FilePath,
    *,
    png: FilePath | None = None,
    summary: FilePath | None = None,
    title: str = "tfpm-core predictions",
) -> None:
    """Write a prediction table as a self-contained page, and its summary as an image or table."""
    columns, rows = read_predictions(table)
    counts, cells, listed, unlisted = Summary(columns), attrgetter(*columns), [], 0
    for number, row in enumerate(rows):
        counts.add(row)
        notable = row.note or {"yes", "methylated"} & {row.dbp_call, row.tf_call, row.methyl_call}
        if number < MOST_PLAIN_ROWS or notable:
            listed.append(json.dumps(cells(row), separators=(",", ":")))
        else:
            unlisted += 1

    with ExitStack() as outputs:
        image = Path(outputs.enter_context(tempfile.TemporaryDirectory()), "summary.png")
        counts.draw(image)
        tiles = (f"<li><b>{number:,}</b> {name}</li>" for name, number in counts.headline())
        page = Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
            title=html.escape(title),
            version=__version__,
            tiles="".join(tiles),
            image=base64.b64encode(image.read_bytes()).decode(),
            unlisted=f"{unlisted:,} later rows with no call are counted but not listed."
            * bool(unlisted),
            # no `<` may stand in the data, or an id could end the script element
            data=f"[{json.dumps(columns)},[{','.join(listed)}]]".replace("<", "\\u003c"),
        )
        outputs.enter_context(text_output(output)).write(page)
        if png:
            shutil.copyfile(image, outputs.enter_context(draft(png)))
        if summary:
            lines = ((section, as_text(name), count) for section, name, count in counts.rows())
            write_table(summary, ("section", "name", "count"), lines)
