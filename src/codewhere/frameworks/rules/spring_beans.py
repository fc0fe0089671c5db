"""Spring and Jakarta: beans, scheduled tasks, listeners and runners."""

from codewhere.frameworks.entry_points import EntryPoints
from codewhere.frameworks.rule import Rule

_BEANS = EntryPoints(
    started=(
        "Scheduled", "Schedule", "EventListener", "TransactionalEventListener", "KafkaListener",
        "KafkaHandler", "RabbitListener", "RabbitHandler", "JmsListener", "SqsListener", "MessageMapping",
        "ShellMethod",
    ),
    registered=(
        "Bean", "Component", "Service", "Repository", "Configuration", "ConfigurationProperties",
        "Controller", "RestController", "ControllerAdvice", "RestControllerAdvice", "ExceptionHandler",
        "Autowired", "Inject", "PostConstruct", "PreDestroy", "Singleton", "ApplicationScoped", "Produces",
    ),
    methods={"run": "(CommandLine|Application)Runner", "onApplicationEvent": "ApplicationListener"},
)  # fmt: skip

RULE = Rule(
    outline=_BEANS.outline,
    languages=("java", "kotlin"),
    triggers=("springframework", "jakarta.", "javax.inject"),
)
