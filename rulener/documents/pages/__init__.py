"""Documents that are pages: PDF files, and scans as pictures.

Text cannot be taken out of a page in place, so a new page is made from a picture of the old one. `glyphs` and `layout`
turn a page's characters into text, `ocr` reads a picture, and `painting` covers what is hidden or was not read.
"""
