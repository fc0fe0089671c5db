import os

import pytest
from product import Run
from shop import FILES

from codewhere.cli.app import run


@pytest.fixture(scope="module")
def shop(shared_machine):
    return shared_machine.project(FILES)


@pytest.fixture
def command(shared_machine, shop, monkeypatch, capsys):
    """Runs the command in the shop without starting a process, which makes many cases affordable."""

    def call(*arguments, env=None, cwd=shop):
        with monkeypatch.context() as patch:
            for name in os.environ.keys() - shared_machine.env.keys():
                patch.delenv(name)
            for name, value in (shared_machine.env | (env or {})).items():
                patch.setenv(name, value)
            patch.chdir(cwd)
            return Run(run(list(arguments)), *capsys.readouterr())

    return call
