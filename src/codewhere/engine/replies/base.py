"""What all replies share."""

from codewhere.errors import CodewhereError
from codewhere.notices.admin import INTERNAL_FAULT
from codewhere.workspace.answer import Answer, Reply, Skips, Status

__all__ = ["Answer", "Failure", "Message", "Reply", "Skips", "Status"]


class Failure(Reply, kw_only=True):
    success: bool = False
    status: Status = "error"
    code: str
    error: str
    hint: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        if isinstance(error, CodewhereError):
            return cls(code=error.code, error=error.message, hint=error.hint)
        return cls(code="internal", error=f"Unexpected {type(error).__name__}.", hint=str(INTERNAL_FAULT()))


class Message(Reply, kw_only=True):
    message: str
