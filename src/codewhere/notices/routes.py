"""What the list of routes tells its reader."""

from codewhere.notices.base import Template

NO_ROUTES = Template(
    "no_routes",
    "No route of a known framework was found. Those that are made at run time, or read from a"
    " configuration, are not seen; search for a part of the URL.",
)
ROUTES_IN_TESTS = Template(
    "routes_in_tests", "Tests set up {count:,} more; a path filter for their folder lists them."
)
UNKNOWN_PREFIXES = Template(
    "unknown_prefixes",
    "In {count:,} of these, `/...` stands for a prefix that could not be read. A configuration file sets it,"
    " or a function that mounts the router; `usages` of the function that makes the router leads there.",
)
UNREAD_VARIABLES = Template(
    "unread_variables",
    "In {count:,} of these, such as `{example}`, a name in braces is a variable whose text could not be read,"
    " and no parameter of the URL.",
)
PROCEDURES = Template(
    "remote_procedures",
    "There are also {count:,} gRPC methods. Each is a symbol, as in `RPC /Service/Method`.",
)
