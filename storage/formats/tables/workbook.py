"""Spreadsheet workbooks. Every cell that is text is written as text, so none is ever run."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from taxotui.models.errors import FileError
from taxotui.storage.files import LARGEST_FILE, read_bytes
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables.cells import Records, as_text, guarded, unguarded
from taxotui.storage.formats.tables.layout import SAMPLE_ROWS, Expected

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767


def records(source: Source, expected: Expected) -> Records:
    data = read_bytes(source.path)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_FILE:
            raise source.error(f"unpacked, the workbook is over {LARGEST_FILE >> 30} GB. Save it as CSV.")
    try:
        sheet = _chosen(source, CalamineWorkbook.from_filelike(io.BytesIO(data)), expected)
    except CalamineError as error:
        raise source.error(f"this workbook cannot be opened ({error}). Save it again, unprotected.") from None
    sample = _sample(sheet)
    return islice(_filled(sheet), expected.header(sample) if sample else 0, None)


def _chosen(source: Source, workbook: CalamineWorkbook, expected: Expected) -> CalamineSheet:
    """The sheet that was named, else the only one that looks like the table that is wanted."""
    listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted := source.options.sheet:
        names = [sheet.name for sheet in listed if sheet.name.strip().casefold() == wanted.strip().casefold()]
    else:
        names = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    samples = [(sheet, sample) for sheet in sheets if (sample := _sample(sheet))]
    likely = [sheet for sheet, sample in samples if max(map(expected.count, sample)) >= expected.enough]
    sheets = likely or [sheet for sheet, _ in samples] or sheets[:1]
    if len(sheets) == 1:
        return sheets[0]
    choices = ", ".join(f"“{sheet.name}”" for sheet in sheets or listed)
    cause = "several sheets could be meant" if sheets else f"there is no sheet “{wanted}”"
    raise source.error(f"{cause}. Name one with --sheet, out of {choices}.")


def _sample(sheet: CalamineSheet) -> list[list[str]]:
    return [row for _, row in islice(_filled(sheet), SAMPLE_ROWS)]


def _filled(sheet: CalamineSheet) -> Records:
    for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        if any(row := [unguarded(as_text(value)) for value in values]):
            yield number, row


def write(out: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(out, {"constant_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # Equal tables give equal bytes.
        sheet = workbook.add_worksheet()
        # So that 007 stays 007 in cells that someone fills in later, too.
        text, bold = (workbook.add_format({"num_format": "@", "bold": bold}) for bold in (False, True))
        sheet.set_column(0, len(header) - 1, 24, text)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([header], rows)):
            too_long = any(isinstance(cell, str) and len(cell) >= _LONGEST_CELL for cell in row)
            if too_long or number >= _MOST_ROWS or len(row) > _MOST_COLUMNS:
                raise FileError(f"Row {number + 1:,} is beyond what a worksheet can hold. Write CSV instead.")
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell:
                    cell = guarded(cell) if cell[0] == "'" else cell
                    sheet.write_string(number, column, cell, text if number else bold)
                elif isinstance(cell, int | float):
                    sheet.write(number, column, cell, workbook.formats[0])
