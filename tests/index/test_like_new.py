"""Whatever happens to the files, an updated index answers exactly as a new one does."""

import os
import random
import shutil

import pytest

FOLDERS = ["", "a/", "a/b/", "c/", "c/vendor/"]
NAMES = ["cart.py", "till.py", "oven.ts", "NOTES.MD", "run"]
WORDS = ["tally", "levy", "bake", "price", "order", "crumb"]
RULES = ["a/", "*.ts", "cart.py", "b/*", "!till.py", "/c", ""]
QUERIES = ["tally", "where is the order price", "bake crumb levy"]


class History:
    """Random changes to a project, each a method whose name begins with `do_`."""

    def __init__(self, project, seed):
        self.project, self.rng = project, random.Random(seed)
        self.steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")]

    def place(self):
        return self.rng.choice(FOLDERS) + self.rng.choice(NAMES)

    def text(self):
        triples = (self.rng.sample(WORDS, 3) for _ in range(self.rng.randrange(4)))
        return "".join("def {}_{}(x):\n    return {}(x)\n\n".format(*words) for words in triples)

    def some(self, test):
        """A path that passes the test, in a list, if there is one."""
        found = sorted(filter(test, self.project.path.rglob("*")))
        return self.rng.sample(found, min(1, len(found)))

    def do_write(self):
        self.project.write({self.place(): self.text() for _ in range(self.rng.choice([1, 1, 6]))})

    def do_edit_keeping_size_and_date(self):
        for file in self.some(os.path.isfile):
            before = file.stat()
            file.write_bytes(file.read_bytes().replace(b"tally", b"price").replace(b"levy", b"bake"))
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def do_rename(self):
        for file in self.some(os.path.isfile):
            os.renames(file, self.project.path / self.place())

    def do_link(self):
        for file in self.some(os.path.isfile):
            if not (link := self.project.path / self.rng.choice(NAMES)).exists():
                link.hardlink_to(file)

    def do_delete(self):
        for file in self.some(os.path.isfile):
            file.unlink()

    def do_make_binary(self):
        self.project.write({self.place(): b"\0\1\2\3" * 50})

    def do_move_folder(self):
        for folder in self.some(os.path.isdir):
            if not (target := self.project.path / self.rng.choice("acd")).exists():
                folder.rename(target)
                folder.mkdir()

    def do_delete_folder(self):
        for folder in self.some(os.path.isdir):
            shutil.rmtree(folder)

    def do_ignore(self):
        name = self.rng.choice(FOLDERS) + self.rng.choice([".gitignore", ".codewhereignore"])
        self.project.write({name: "\n".join(self.rng.sample(RULES, 2))})

    def do_install_or_remove_packages(self):
        mark = self.rng.choice(["a/b/pyvenv.cfg", "c/vendor/composer/installed.json"])
        self.project.write({mark: None if (self.project.path / mark).exists() else "{}"})


def everything(engine):
    replies = [engine.search(query, 100, max_tokens=100_000) for query in QUERIES]
    return replies, engine.status().repositories[0].snapshot


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
def test_edits_renames_deletions_rules_and_restarts(machine, seed):
    shop = machine.project({"keep.txt": ""})
    history = History(shop, seed)
    engines = [machine.engine(shop, resident=resident) for resident in (True, True, False)]
    new = machine.engine(shop, {"CODEWHERE_HOME": str(machine.folder / "new")})
    for number in range(50):
        steps = history.rng.choices([history.do_write, *history.steps], k=history.rng.choice([1, 1, 3]))
        for step in steps:
            shop.path.mkdir(exist_ok=True)
            step()
        shop.path.mkdir(exist_ok=True)  # `renames` removes folders that it leaves empty
        if number % 17 == 16:
            engines.pop(0).close()
            engines.append(machine.engine(shop, resident=True))
        updated = everything(history.rng.choice(engines))
        new.clear()
        assert updated == everything(new), (number, [step.__name__ for step in steps])
