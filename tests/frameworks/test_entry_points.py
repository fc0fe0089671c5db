import pytest

from codewhere.index.derive import facts_of
from codewhere.syntax.detect import language_of
from codewhere.syntax.facts import SymbolRole

# Each file comes with its entry points, and with what is only registered.
FILES = {
    "cli.py": ("""
import click
@click.group()
def cli(): ...
@cli.command("sync")
def sync(): ...
def purge(): ...
def start(): ...
def helper(): ...
parser.set_defaults(func=purge)
class Command(BaseCommand):
    def handle(self): ...
class Door:
    def handle(self): ...
    def main(self): ...
if __name__ == "__main__":
    sys.exit(start())
""", "cli sync purge handle start", ""),
    "tasks.py": ("""
from celery import shared_task
@shared_task(bind=True)
def mail(self): ...
@receiver(post_save)
def saved(): ...
def helper(): connect()
""", "mail saved", ""),
    "Jobs.java": ("""
import org.springframework.stereotype.Component;
@Component
class Jobs implements CommandLineRunner {
    public static void main(String[] arguments) {}
    public void run(String... arguments) {}
    @Scheduled(cron = "0 * * * * *")
    void sweep() {}
    @Bean
    Clock clock() {}
    void helper() {}
}
""", "main run sweep", "Jobs clock"),
    "jobs.ts": ("""
import { Injectable } from '@nestjs/common';
@Injectable()
export class Jobs {
  @Cron('0 * * * *')
  sweep() {}
  helper() {}
}
""", "sweep", "Jobs"),
    "Worker.cs": ("""
class Worker : BackgroundService {
    static void Main() {}
    protected override Task ExecuteAsync(CancellationToken token) {}
    void Execute() {}
}
""", "Main ExecuteAsync", ""),
    "Sweep.php": ("<?php\nclass Sweep extends Command {\n  function handle() {}\n}\n", "handle", ""),
    "main.go": ("package main\nfunc main() {}\nfunc (s S) main() {}\n", "main", ""),
    "main.rs": ("#[tokio::main]\nasync fn main() {}\n", "main", ""),
    "main.c": ("int main(void) { return 0; }\n", "main", ""),
}  # fmt: skip


@pytest.mark.parametrize("path", FILES)
def test_what_a_framework_starts_or_makes_has_its_role(path):
    text, started, registered = FILES[path]
    symbols = facts_of(text, language_of(path), path).symbols
    for role, names in ((SymbolRole.ENTRY_POINT, started), (SymbolRole.REGISTERED, registered)):
        assert sorted(one.name for one in symbols if one.roles & role) == sorted(names.split())


def test_the_overview_lists_console_scripts(machine, tmp_path):
    package = tmp_path / "shop" / "src" / "shop"
    package.mkdir(parents=True)
    (package / "cli.py").write_text("def launch(): ...\ndef plugin(): ...\n")
    manifest = (
        '[project.scripts]\nshop = "shop.cli:launch"\n[project.entry-points.x]\ny = "shop.cli:plugin"\n'
    )
    (tmp_path / "shop" / "pyproject.toml").write_text(manifest)
    assert [one.symbol for one in machine.engine(tmp_path / "shop").overview().entry_points] == ["launch"]
