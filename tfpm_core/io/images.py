"""Draw figures without a display, and save them in the format that a file's name asks for."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

from tfpm_core.arguments import FilePath
from tfpm_core.errors import TfpmError
from tfpm_core.io.outputs import draft

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOUR = "#1f6f8b"

_FORMATS = ("png", "svg", "pdf", "eps", "ps", "jpg", "jpeg", "tif", "tiff", "webp")
_FORMATS_NOT_WRITTEN = ("gif", "bmp", "emf", "wmf", "heic", "svgz", "gz")
_DOTS_PER_INCH = 110


def image_format(path: FilePath) -> str:
    """Return the format that a name's ending asks for. A name that asks for none gets PNG."""
    ending = Path(path).suffix.removeprefix(".").lower()
    if ending in _FORMATS_NOT_WRITTEN:
        raise TfpmError(f"cannot write {path}: end an image's name in .png, .svg, .pdf or .tif")
    return ending if ending in _FORMATS else "png"


def new_figure(width: float, height: float) -> "Figure":
    """Start a figure. Its size is in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def add_panels(figure: "Figure", count: int) -> list["Axes"]:
    """Fill a figure with a row of panels."""
    return [open_frame(figure.add_subplot(1, count, place)) for place in range(1, count + 1)]


def open_frame(panel: "Axes") -> "Axes":
    panel.spines[["top", "right"]].set_visible(False)
    return panel


def render(figure: "Figure", destination: Path | IO[bytes], kind: str) -> None:
    figure.savefig(destination, format=kind, dpi=_DOTS_PER_INCH)


def save_figure(figure: "Figure", path: FilePath) -> None:
    with draft(path) as written:
        render(figure, written, image_format(path))
