import logging

from django.db import DatabaseError

from webapp.audit.checkpoints import checkpoint_write

log = logging.getLogger(__name__)


def shut_down() -> None:
    try:
        checkpoint_write()
    except (DatabaseError, OSError) as error:
        log.warning("Could not write a last checkpoint: %s", error)
