import click

from webapp.accounts import invitations, services
from webapp.accounts.models import Token, User
from webapp.accounts.roles import STAFF, Role
from webapp.errors import RefusalError


@click.command()
@click.argument("name")
@click.option("--role", type=click.Choice([role.value for role in STAFF]), default="operator", help="For a new person.")
def invite(name: str, role: str) -> None:
    """Print the path of a one-time link with which NAME sets a password, adding them if they are new."""
    user = User.objects.filter(username__iexact=name).first()
    user = user or services.user_add(name, Role(role), actor=services.COMMAND_LINE)
    click.echo(f"Open this path on the server's address: {invitations.invite_user(user, actor=services.COMMAND_LINE)}")


@click.group()
def token() -> None:
    """Make, list and revoke API tokens."""


@token.command("add")
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(["operator", "auditor", "screen", "administrator"]))
@click.option("--station", "slug", default="", help="Confine it to this station. A screen needs one.")
def add_token(name: str, role: str, slug: str) -> None:
    """Print a new API token. It is not stored, and cannot be shown again."""
    click.echo(services.token_add(name, Role(role), slug, actor=services.COMMAND_LINE))


@token.command("list")
def list_tokens() -> None:
    """List the tokens that work."""
    for each in Token.objects.valid().order_by("id"):
        click.echo(f"{each.pk}\t{each.name}\t{each.role}\t{each.station}")


@token.command("revoke")
@click.argument("id", type=int)
def revoke_token(id: int) -> None:
    """Revoke the token with this id, as `token list` shows it."""
    if not (found := Token.objects.valid().filter(pk=id).first()):
        raise RefusalError(f"There is no token {id}.")
    services.token_revoke(found, actor=services.COMMAND_LINE)
