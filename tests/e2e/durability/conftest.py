import pytest

from plain_client import assert_consistent


@pytest.fixture
def checked_server(start_server, tmp_path):
    """A server that syncs to disk, and whose store must be consistent when the test ends."""
    server = start_server("--data-dir", tmp_path)
    yield server
    assert_consistent(server)
