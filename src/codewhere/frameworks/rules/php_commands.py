"""The commands, jobs and listeners of Laravel and Symfony."""

from codewhere.frameworks.entry_points import EntryPoints
from codewhere.frameworks.rule import Rule

_COMMANDS = EntryPoints(
    started=("AsEventListener", "AsMessageHandler", "AsCronTask", "AsPeriodicTask"),
    methods={"handle": "Command|ShouldQueue", "execute": "Command"},
)

RULE = Rule(
    outline=_COMMANDS.outline, languages=("php",), triggers=("extends Command", "ShouldQueue", "#[As")
)
