"""A running `codewhere ui`, and a project for it to show."""

import re
from pathlib import Path

import httpx2

PASSWORD = "hV9qL2mZx7RtB4nKw8Yc"
FILES = {
    "shop/tax.py": '''\
class Rule:
    def rate(self):
        return 0.2


class ReducedRule(Rule):
    def rate(self):
        return 0.07


def levy(amount, rule: Rule):
    """Work out the tax that is due on an amount."""
    return round(amount * rule.rate())
''',
    "shop/till.py": """\
from shop.tax import Rule, levy


def ring_up(amount):
    return amount + levy(amount, Rule()) + levy(1, Rule())


def checkout(basket):
    return ring_up(sum(basket))


def estimate(calculator):
    return calculator.levy(1, None)
""",
    "shop/settings.py": f'DATABASE_PASSWORD = "{PASSWORD}"\n',
    "ui/basket.ts": "export function levyLabel(amount: number) {\n  return `tax: ${amount}`;\n}\n",
    ".env": f"TOKEN={PASSWORD}\n",
    ".gitignore": "private/\n",
    "private/notes.py": "plan = 1\n",
    "logo.png": b"\x89PNG\0\0",
    "requirements.txt": "scales==1.2\nabsent==1.0\n",
    ".venv/pyvenv.cfg": "home = python\n",
    ".venv/lib/python3.11/site-packages/scales/__init__.py": "def weigh_parcel(parcel):\n    return 7\n",
    ".venv/lib/python3.11/site-packages/scales-1.2.dist-info/METADATA": "Name: scales\nVersion: 1.2\n",
    ".venv/lib/python3.11/site-packages/scales-1.2.dist-info/RECORD": "scales/__init__.py,,\n",
}


class Served:
    """On a free port of loopback. It is killed when the machine is closed."""

    def __init__(self, machine, project, *arguments, **options):
        self.project = project
        self.process = machine.start("ui", "--port", "0", "--root", project, *arguments, **options)
        self.said = self.process.stderr.readline() + self.process.stderr.readline()
        announced = re.search(r"at (http://127\.0\.0\.1:\d+)/\nThe key is in (.+)", self.said)
        assert announced, self.said
        self.url, self.key = announced[1], Path(announced[2]).read_text().strip()
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=90)
        self.authorization = {"Authorization": f"Bearer {self.key}"}

    def call(self, name, /, **body):
        return self.http.post(f"/api/{name}", json=body, headers=self.authorization).json()
