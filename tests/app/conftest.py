import shutil
from contextlib import contextmanager

import pytest
from app_client import Client, may

from arde.app.folder import Folder
from arde.app.service import Service
from arde.app.web import create_app


@contextmanager
def _serving(path):
    with Folder(path, threads=1) as folder:
        yield Client(create_app(Service(folder), "secret"), folder)


@pytest.fixture
def serving(tmp_path):
    """Start a server on this test's folder. Entering it again is a restart."""
    return lambda: _serving(tmp_path / "projects")


@pytest.fixture
def app(serving):
    with serving() as client:
        yield client


@pytest.fixture(scope="session")
def may_file(tmp_path_factory):
    with _serving(tmp_path_factory.mktemp("projects")) as client:
        project = client.create({"may.csv": may()})
        project.run()
        return client.folder.get(project.id).store.path


@pytest.fixture
def project(app, may_file):
    shutil.copy(may_file, app.folder.path / "may.arde")
    return app.project("may")
