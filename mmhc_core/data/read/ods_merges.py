"""The merged cells of an OpenDocument workbook, which the parser of its cells does not give."""

import io
import zipfile
from collections import defaultdict
from xml.etree.ElementTree import iterparse

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell and of its last
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_down(content: bytes) -> dict[str, list[Merge]]:
    """By sheet, the cells that span several rows. Other kinds of workbook have none."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        text = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"number-rows-spanned" not in text:
        return {}
    merges, sheet, row, column = defaultdict(list), "", 0, 0
    for event, element in iterparse(io.BytesIO(text), ("start", "end")):
        match event, element.tag.removeprefix(TABLE):
            case "start", "table":
                sheet, row = element.get(f"{TABLE}name"), 0
            case "start", "table-cell" | "covered-table-cell":
                if (rows := int(element.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    merges[sheet].append(((row, column), (row + rows - 1, column)))
                column += int(element.get(f"{TABLE}number-columns-repeated", 1))
            case "end", "table-row":
                row, column = row + int(element.get(f"{TABLE}number-rows-repeated", 1)), 0
                element.clear()
    return merges
