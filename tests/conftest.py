import signal

import pytest

pytest.register_assert_rewrite("product")
# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def machine(tmp_path):
    """A user's machine on which codewhere has never run. See `product.Machine`."""
    yield from _machine_in(tmp_path)


@pytest.fixture(scope="module")
def shared_machine(tmp_path_factory):
    """As `machine`, for a module whose tests only read, and so can share an index or a server."""
    yield from _machine_in(tmp_path_factory.mktemp("machine"))


def _machine_in(folder):
    from product import Machine

    machine = Machine(folder)
    yield machine
    machine.close()
