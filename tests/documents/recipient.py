"""What someone who is sent a file can get out of it, with other means than the product's."""

import re
from email import message_from_bytes
from email.policy import default
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pyarrow.parquet
import pypdfium2
from PIL import Image


def parts(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(data):
    """The names and contents of an archive's members, also without their tags."""
    whole = "\n".join(f"{name}\n{content.decode(errors='replace')}" for name, content in parts(data).items())
    return whole + re.sub("<[^>]*>", "", whole)


def searchable(data):
    document = pypdfium2.PdfDocument(data)
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in document).split())


def rendered(data, scale=1):
    return pypdfium2.PdfDocument(data)[0].render(scale=scale, grayscale=True, draw_annots=False).to_pil()


def shades(picture, left, bottom, right, top):
    """Of a rectangle in points, on US letter paper or on A4 at any scale."""
    size = (612, 792) if picture.size == (612, 792) else (595, 842)
    return np.asarray(picture.convert("L").resize(size))[size[1] - top : size[1] - bottom, left:right]


def contents(data):
    """All the text of a file of any format. What has no signature is taken for a message."""
    if data.startswith(b"PK"):
        return everything(data)
    if data.startswith(b"%PDF"):
        return searchable(data) + data.decode("latin-1")
    if data.startswith(b"PAR1"):
        return str(pyarrow.parquet.read_table(BytesIO(data)).to_pylist())
    message = message_from_bytes(data, policy=default)
    if not message.keys():
        return data.decode(errors="replace")
    return "\n".join(f"{part.items()}{contents(part.get_payload(decode=True) or b'')}" for part in message.walk())


def found(text, words):
    return [word for word in words.split() if word.lower() in text.lower()]


def photo(kind="JPEG"):
    """A picture whose maker is in its metadata."""
    exif = Image.Exif()
    exif[0x013B] = "Ivan Tarnakov"
    Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 50).save(stream := BytesIO(), kind, exif=exif)
    return stream.getvalue()
