"""The agent tool set: those tools of the full set that answer everyday questions about code."""

from codewhere.server import full

NAMES = (
    "search_code",
    "get_symbols",
    "get_overview",
    "find_usages",
    "find_dependencies",
    "find_impact",
    "trace_calls",
)
INSTRUCTIONS = full.INSTRUCTIONS
TOOLS = [tool for tool in full.TOOLS if tool.name in NAMES]
