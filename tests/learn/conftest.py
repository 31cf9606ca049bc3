import pytest

import rulener
from rulener.learn.training import train
from tests.learn.town_news import documents, marked_news


@pytest.fixture(scope="session")
def model():
    """Trained with no rules."""
    return train(rulener.compile(""), documents(marked_news()))
