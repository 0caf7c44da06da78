import pytest


@pytest.fixture(autouse=True)
def nothing_is_downloaded(small_lexicon):
    pass
