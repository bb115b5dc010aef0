import hashlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from webapp.accounts.roles import Principal, Role


def digest(secret: str) -> str:
    """Secrets here are long and random, so a fast hash protects them."""
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret() -> str:
    # The prefix keeps a secret from starting with a dash, which a shell command would take for an option.
    return f"tw_{secrets.token_urlsafe(24)}"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    """Never deleted or renamed, since the ledger names people."""

    username = models.CharField(
        "name",
        max_length=60,
        unique=True,
        validators=[RegexValidator(r"^\w[\w .@'-]*\Z", "Use letters, digits, spaces and . @ ' - only.")],
    )
    role = models.CharField(max_length=20)
    is_active = models.BooleanField(default=True)

    objects = UserManager()
    USERNAME_FIELD = "username"

    @property
    def principal(self) -> Principal:
        return Principal(self.username, Role(self.role))


class TokenQuerySet(models.QuerySet["Token"]):
    def valid(self) -> "TokenQuerySet":
        return self.filter(models.Q(expires_at=None) | models.Q(expires_at__gt=timezone.now()), revoked=False)


class Token(models.Model):
    """The key of a program, a paired screen or a paired phone."""

    name = models.CharField(max_length=60)
    role = models.CharField(max_length=20)
    station = models.CharField(max_length=50, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    revoked = models.BooleanField(default=False)

    objects = TokenQuerySet.as_manager()

    @property
    def principal(self) -> Principal:
        return Principal(f"token:{self.name}", Role(self.role), self.station)


class Invitation(models.Model):
    """A short-lived link that lets a person or a device in."""

    class Purpose(models.TextChoices):
        JOIN = "join"
        PAIR = "pair"
        DEMO = "demo"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    role = models.CharField(max_length=20)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    station = models.CharField(max_length=50, blank=True)
    invited_by = models.CharField(max_length=160)
    expires_at = models.DateTimeField()
