"""What the operations on repositories, status, health and vector files tell their reader."""

from codewhere.notices.base import Template

INTERNAL_FAULT = Template(
    "internal_fault", "This is a fault in codewhere. It may help to {rebuild}; PYTHONDEVMODE=1 shows where."
)
NONE_NAMED = Template("none_named", "No repository is named. To add one, {add_repository}.")
