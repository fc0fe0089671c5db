from codewhere.syntax.languages.template.modules import RULES

__all__ = ["RULES"]
