import pytest
from product import eventually
from stand_in import StandIn


@pytest.fixture
def service(machine):
    """An embedding service on loopback, which the machine is set up to use."""
    with StandIn() as service:
        machine.env |= service.settings
        yield service


@pytest.fixture
def sweeps(monkeypatch):
    """The `dirty_paths` of each scan that this process makes from now on. None is a sweep of everything."""
    from codewhere.index import root_index

    made, scan = [], root_index.scan

    def noted(root, rules, previous=None, dirty_paths=None):
        made.append(dirty_paths)
        return scan(root, rules, previous, dirty_paths)

    monkeypatch.setattr(root_index, "scan", noted)
    return made


@pytest.fixture
def settle(sweeps):
    """Ask a resident engine until it answers without any scan."""

    def is_proved(engine):
        sweeps.clear()
        engine.search("anything")
        return not sweeps

    return lambda engine: eventually(lambda: is_proved(engine), 20)
