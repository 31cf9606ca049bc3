"""What someone who is sent a file can get out of it, with other means than the product's."""

import re
from io import BytesIO
from zipfile import ZipFile

from PIL import Image


def parts(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(data):
    """The names and contents of an archive's members, also without their tags."""
    whole = "\n".join(f"{name}\n{content.decode(errors='replace')}" for name, content in parts(data).items())
    return whole + re.sub("<[^>]*>", "", whole)


def found(text, words):
    return [word for word in words.split() if word.lower() in text.lower()]


def photo(kind="JPEG"):
    """A picture whose maker is in its metadata."""
    exif = Image.Exif()
    exif[0x013B] = "Ivan Tarnakov"
    Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 50).save(stream := BytesIO(), kind, exif=exif)
    return stream.getvalue()
