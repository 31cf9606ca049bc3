import io

import pytest


@pytest.fixture
def show(browser, tmp_path):
    """Open, offline, the page that a function writes. It may raise no error and ask for no other file."""
    context = browser.new_context(offline=True)
    page, file = context.new_page(), tmp_path / "page.html"
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def show(write):
        write(stream := io.StringIO())
        file.write_text(stream.getvalue(), "utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    context.close()
    assert trouble == []
