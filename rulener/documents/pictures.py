"""Pictures within documents: what covers one, and a kept one without what a camera or an editor wrote into it."""

from base64 import b64decode
from io import BytesIO

from rulener.documents.fields import PICTURES, Rewriting
from rulener.extras import needs_extra

COVER_GREY = 200
"""The shade of all that is covered without having been read; black is for what is hidden."""
COVER = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGM4AQAAygDJmcpdfgAAAABJRU5ErkJggg==")
"""A PNG file of one such pixel."""
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")
_ORIENTATION = 0x0112


def kept_picture(data: bytes, rewriting: Rewriting) -> tuple[bytes, str] | None:
    """Its pixels, as `jpeg` or `png`, if pictures are kept. Drawings such as SVG and EMF hold text, and never are."""
    if not rewriting.keep_pictures:
        rewriting.leave_out(PICTURES)
        return None
    with needs_extra("documents"):
        from PIL import Image

    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as picture:
            stream, exif = BytesIO(), Image.Exif()
            if picture.format != "JPEG":
                Image.frombytes("RGBA", picture.size, picture.convert("RGBA").tobytes()).save(stream, "PNG")
                return stream.getvalue(), "png"
            exif[_ORIENTATION] = picture.getexif().get(_ORIENTATION, 1)
            picture.info = {}
            picture.save(stream, "JPEG", quality="keep", exif=exif)
            return stream.getvalue(), "jpeg"
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        rewriting.leave_out("drawings, and pictures that cannot be read")
        return None
