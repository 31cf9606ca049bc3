"""What all pages share: the colours of labels, and a narrow window."""

import io
from itertools import combinations
from math import dist

import rulener
from rulener.corpus import Document
from rulener.report.documents import write_documents

LABELS = ["PER", "ORG", "LOC", "MISC", "DATE", "ORDER", "WEIGHT", "PRODUCT", "NUMBER", "MONEY", "TIME", "CITY"]
PAINTED = """(marks) => marks.map((mark) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.fillStyle = getComputedStyle(mark).backgroundColor;
    canvas.fillRect(0, 0, 1, 1);
    return [...canvas.getImageData(0, 0, 1, 1).data];
})"""


def test_labels_differ_in_colour_and_long_words_wrap(browser):
    engine = rulener.compile(" ".join(f'rule r{n}: {label}("w{n}")' for n, label in enumerate(LABELS)))
    text, stream = " ".join(f"w{n}" for n in range(len(LABELS))) + " " + "x" * 300, io.StringIO()
    write_documents([(Document("y" * 300, text), engine.tag(text))], stream)
    for scheme in ("light", "dark"):
        page = browser.new_page(color_scheme=scheme, viewport={"width": 320, "height": 600})
        page.set_content(stream.getvalue())
        colours = page.locator("mark").evaluate_all(PAINTED)
        assert len(colours) == len(LABELS) and min(dist(*pair) for pair in combinations(colours, 2)) > 20
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        page.close()
