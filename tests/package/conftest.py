"""Fixtures that put the build where a user would have it: outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest

from support import SOURCE, Project, read_cache, run


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=SOURCE / "build", help="a finished build")


@pytest.fixture(scope="session")
def build(request):
    return request.config.getoption("--build").resolve()


@pytest.fixture(scope="session")
def from_scratch():
    """Whether to compile tileref again where a user would, which takes minutes."""
    return bool(os.environ.get("TILEREF_FROM_SCRATCH"))


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """The build, installed and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", build, "--prefix", folder / "first place")
    return (folder / "first place").rename(folder / "prefix")


@pytest.fixture
def project(build, tmp_path):
    return Project(tmp_path / "my game", read_cache(build))


@pytest.fixture
def checkout(tmp_path):
    """A git repository of the sources as they are now, committed or not."""
    folder = tmp_path / "tileref"

    def left_out(parent, names):
        builds = [name for name in names if Path(parent, name, "CMakeCache.txt").exists()]
        return [".git", ".cache", "node_modules", *builds]

    shutil.copytree(SOURCE, folder, ignore=left_out, symlinks=True)
    git = ("git", "-C", folder)
    author = ("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=0")
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, *author, "commit", "--no-verify", "--message=All")
    return folder
