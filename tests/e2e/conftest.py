import os

import pytest
from harness import Project, enter_private_network


def pytest_configure(config):
    if "PYTEST_XDIST_WORKER" not in os.environ:
        enter_private_network()


@pytest.fixture
def project(tmp_path):
    """An empty git repository, in a path with a space, with its own HOME."""
    return Project(tmp_path)
