""".NET: hosted services, jobs, consumers and functions, and the handlers that a container finds."""

from codewhere.frameworks.entry_points import EntryPoints
from codewhere.frameworks.rule import Rule

_HOSTED = EntryPoints(
    started=("Function", "FunctionName"),
    registered=("Inject", "ApiController"),
    methods={
        "ExecuteAsync": "BackgroundService",
        "StartAsync": "IHostedService",
        "Execute": "IJob",
        "Consume": "IConsumer",
        "Handle": "INotificationHandler",
    },
)

RULE = Rule(
    outline=_HOSTED.outline,
    languages=("csharp",),
    triggers=("[Function", "[Inject", "[ApiController", *_HOSTED.methods.values()),
)
