import pytest

from tests.web.site import serving


@pytest.fixture
def site():
    with serving() as running:
        yield running
