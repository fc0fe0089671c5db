import pytest

FILES = {
    "tax.py": "def levy(amount):\n    return amount * 2\n\n\ndef spare():\n    pass\n",
    "till.py": "import os\nfrom tax import levy\n\n\ndef ring(amount):\n    os.path.join('a', 'b')\n"
    "    return levy(amount)\n\n\ndef ring_all(amounts):\n    return map(levy, amounts)\n\n\n"
    "def close_day():\n    os.path.join('c')\n    return ring(1)\n",
    "stores.py": """\
class Store:
    def __init__(self, name):
        self.name = name

    def save(self):
        pass


class Disk(Store):
    def save(self):
        self.flush()

    def flush(self):
        pass


class Tape(Disk):
    pass


class Log:
    def flush(self):
        pass
""",
    "jobs.py": """\
import sys
from stores import Log, Store, Tape


def keep(store: Store):
    store.save()


def note():
    Log().flush()
    sys.stdout.flush()
    return Tape("t")


def guess(thing):
    thing.flush()
""",
    "cart.js": "class Cart {\n  #sum() {}\n  total() { return this.#sum() }\n}\n",
    "ping.py": "import pong\n",
    "pong.py": "import ping\n",
    "sink.go": "package main\n\nfunc flush() {}\n\nfunc main() {\n\tflush()\n}\n",
    "theme.php": "<?php\nfunction load_theme() {\n    wp_enqueue_script('a');\n}\n",
    "oven.lua": "function bake()\nend\n\nfunction burn()\nend\n\nfunction dinner()\n  bake(1)\nend\n",
    "tests/test_till.py": "from till import close_day\n\n\ndef test_day():\n    close_day()\n",
}


@pytest.fixture(scope="session")
def files():
    return FILES


@pytest.fixture(scope="module")
def shop(shared_machine):
    return shared_machine.project(FILES)


@pytest.fixture(scope="module")
def engine(shared_machine, shop):
    return shared_machine.engine(shop)
