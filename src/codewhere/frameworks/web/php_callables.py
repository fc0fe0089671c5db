"""How PHP's frameworks name a handler: `[Users::class, 'show']`, `Users::class` or a function's name."""

from codewhere.frameworks.calls import Value
from codewhere.frameworks.web.web_file import Handler


def callable_of(value: Value) -> Handler:
    if len(value.items) == 2:
        owner, method = value.items
        names = owner.string.strip("\\").split("\\") if owner.string else ()
        return Handler(None, None if names else owner, names, (method.string or "",))
    if value.string:
        return Handler(qualified_name=value.string.strip("\\").split("\\"))
    return Handler(named_by=value, members=("__invoke",))
