"""Tiny documents, made with each format's own library or from its specification."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def pdf(*pages, trailer="", catalog="", page_extra="", extra=()):
    """Each page is a content stream."""
    kids = " ".join(f"{5 + len(extra) + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        _stream(b"\xff", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"),
        *(one.encode() for one in extra),
    ]
    for content in pages:
        resources = f"/Resources << /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >> {page_extra}"
        page = f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {resources} /Contents {len(objects) + 2} 0 R >>"
        objects += [page.encode(), _stream(content.encode("cp1252"))]
    data, index = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{index}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + end.encode()


def _stream(content, entries=""):
    packed = zlib.compress(content)
    return b"<< %s /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (entries.encode(), len(packed), packed)


def lines(*texts, top=800, size=10):
    return "".join(f"BT /F {size} Tf 50 {top - 12 * n} Td ({text}) Tj ET\n" for n, text in enumerate(texts))


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def xlsx(**sheets):
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def ods(rows, times=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    opening = f'<table:table-row table:number-rows-repeated="{times}">'
    table = "".join(f"{opening}{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {names}>{body}</office:body></office:document-content>",
        }
    )


def zipped(members, into=None):
    if into:
        with ZipFile(BytesIO(into)) as old:
            members = {name: old.read(name) for name in old.namelist()} | members
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def parquet(records):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), stream := BytesIO(), compression="zstd")
    return stream.getvalue()
