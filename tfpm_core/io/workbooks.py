"""Read the one table in a workbook from Excel or LibreOffice."""

import io

from tfpm_core.errors import TfpmError, some_of

# The first bytes of a zip archive, as .xlsx and .ods are, and of Excel's older .xls.
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(content: bytes, name: str) -> list[list[str]]:
    """Return the cells of the only sheet that has any, as text.

    Raises:
        TfpmError: It is no workbook, or several of its sheets are filled.
    """
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [workbook.get_sheet_by_name(title) for title in workbook.sheet_names]
    except CalamineError as error:
        raise TfpmError(f"{name} is neither a text table nor a whole workbook") from error

    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1:
        titles = some_of(sheet.name for sheet in filled)
        raise TfpmError(f"{name} has several sheets ({titles}): save the one to use by itself")
    rows = filled[0].to_python(skip_empty_area=False) if filled else []
    return [[_as_text(cell) for cell in row] for row in rows]


def _as_text(cell: object) -> str:
    # A workbook has no whole numbers, so the id 7 comes as 7.0.
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()
