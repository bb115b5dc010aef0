"""What a service raises when it will not do what was asked. The message is for the person who asked."""

from collections.abc import Iterable, Mapping
from typing import Any

import click


class RefusalError(click.ClickException):
    """A command prints it; the API answers with `status`."""

    status = 422


class ConflictError(RefusalError):
    status = 409


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line that names each field."""
    sentences = []
    for error in errors:
        fields = [part for part in error["loc"] if isinstance(part, str)]
        message = error["msg"].removeprefix("Value error, ").rstrip(".")
        sentences.append(f"{fields[-1]}: {message}." if fields else f"{message}.")
    return " ".join(sentences)
