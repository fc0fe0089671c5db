"""Advice that only the text form of a reply gives."""

from codewhere.notices.base import Template

MORE_CODE = Template("more_code", "For more, {raise_budget} or search for PATH:LINE.")
