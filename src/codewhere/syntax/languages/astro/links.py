from codewhere.syntax.languages.javascript.links import RULES

__all__ = ["RULES"]
