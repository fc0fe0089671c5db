"""NestJS: providers, scheduled tasks, listeners and consumers of queues."""

from codewhere.frameworks.entry_points import EntryPoints
from codewhere.frameworks.rule import Rule

_PROVIDERS = EntryPoints(
    started=(
        "Cron", "Interval", "Timeout", "OnEvent", "MessagePattern", "EventPattern", "Process",
        "SubscribeMessage",
    ),
    registered=("Injectable", "Module", "Controller", "Resolver", "Catch", "Processor", "WebSocketGateway"),
    methods={"process": "WorkerHost", "run": "CommandRunner"},
)  # fmt: skip

RULE = Rule(outline=_PROVIDERS.outline, languages=("javascript",), triggers=("@nestjs/", "nest-commander"))
