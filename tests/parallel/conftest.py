import pytest

import rulener
from tests.parallel.samples import RULES, TOWNS


@pytest.fixture
def engine():
    return rulener.compile(RULES, lists={"town": TOWNS})
