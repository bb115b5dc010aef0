"""The field types that the API's calls share. Each refuses what a database column could not hold."""

from typing import Annotated

from ninja import Schema
from pydantic import ConfigDict, Field, StringConstraints

PRINTABLE = r"^[^\x00-\x1f\x7f]*$"
SLUG = r"^[a-z0-9][a-z0-9_-]{0,39}$"

Id = Annotated[int, Field(ge=0, lt=2**63)]
Slug = Annotated[str, StringConstraints(pattern=SLUG)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60, pattern=PRINTABLE)]
Name = Annotated[Label, StringConstraints(min_length=1)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=PRINTABLE)]


class Given(Schema):
    """A request's body. A misspelt field is refused, since ignoring it would report a change that was not made."""

    model_config = ConfigDict(extra="forbid")


class Done(Schema):
    ok: bool = True
