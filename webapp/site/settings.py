"""Django's settings. An installation is configured by environment variables alone: see docs/deployment.md."""

from typing import Any
from urllib.parse import urlsplit

import environ

from webapp.home import home

env = environ.Env()

HOME = home()
REDIS_URL = env.str("REDIS_URL", "")
DEMO = env.bool("TABLEWATCH_DEMO", False)
PUBLIC_URL = env.str("TABLEWATCH_PUBLIC_URL", "").rstrip("/")
CERT, KEY = env.str("TABLEWATCH_CERT", ""), env.str("TABLEWATCH_KEY", "")
PROXIES = env.list("TABLEWATCH_PROXIES", default=["127.0.0.1", "::1"])
LEAST_FREE_BYTES = env.float("TABLEWATCH_LEAST_FREE_GB", 1) * 2**30

DEBUG = False
SECRET_FILE = HOME / "secret.key"
SECRET_KEY = env.str("TABLEWATCH_SECRET_KEY", "") or (SECRET_FILE.read_text() if SECRET_FILE.exists() else "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("TABLEWATCH_HOSTS", default=[])]
if public_host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if CERT or PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Browsers' preload list takes only whole public domains, and joining it is their owner's decision.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "frontend",
    "webapp.ledger",
    "webapp.accounts",
    "webapp.stations",
    "webapp.rounds",
    "webapp.learning",
    "webapp.workbench",
    "webapp.opponent",
    "webapp.dice",
    "webapp.coins",
    "webapp.kiosk",
    "webapp.audit",
    "webapp.operations",
]
MIDDLEWARE = [
    "webapp.operations.metrics.time_requests",
    "webapp.site.failures.refuse_unknown_host",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "webapp.site.language.VisitorsLocaleMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "webapp.site.limits.limit_askers",
    "webapp.stations.venue.venue_time",
]
FILE_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20  # A phone's photograph is not worth two trips through a temporary file.
ROOT_URLCONF = "webapp.site.urls"
STATIC_URL = "/static/"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": ["django.template.context_processors.request", "webapp.accounts.access.page_context"],
            "builtins": ["django.templatetags.static", "webapp.rounds.tags"],
        },
    }
]

SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "tablewatch.sqlite3",
    "TEST": {"NAME": HOME / "test.sqlite3"},
    "OPTIONS": {
        # A deferred transaction that later writes fails at once when another writer came first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL",
    },
}
DATABASES: dict[str, dict[str, Any]] = {"default": SQLITE | {"CONN_MAX_AGE": None}}
if env.str("DATABASE_URL", ""):
    # Without these, a cut cable hangs a query for a quarter of an hour.
    PATIENCE = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 2}
    POSTGRES: dict[str, Any] = env.db() | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    DATABASES["default"] = POSTGRES | {"OPTIONS": PATIENCE | POSTGRES.get("OPTIONS", {})}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT = None if REDIS_URL else "webapp.broker:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"polling_interval": 0.001}
CELERY_TASK_DEFAULT_QUEUE = "scoring"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_DB_REUSE_MAX = 1000
REDIS_TIMEOUTS = {"socket_connect_timeout": 1, "socket_timeout": 3}
if REDIS_URL:
    # The sweep recovers what the broker drops, so Celery need neither retry a send nor track what is unfinished.
    CELERY_BROKER_TRANSPORT_OPTIONS = REDIS_TIMEOUTS | {"max_retries": 0, "ack_emulation": False}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": REDIS_TIMEOUTS,
        }
    }
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "floor"
SESSION_COOKIE_AGE = 16 * 3600  # The longest shift.
# Cookies ignore the port, so a demo beside a real server needs a name of its own.
SESSION_COOKIE_NAME = "tablewatch_demo" if DEMO else "tablewatch_session"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
FORMAT_MODULE_PATH = "webapp.site.formats"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"brief": {"()": "webapp.site.failures.BriefOutages"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["brief"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "webapp": {"level": env.str("TABLEWATCH_LOG_LEVEL", "WARNING" if DEMO else "INFO").upper()},
        "django.request": {"level": "ERROR"},
    },
}
