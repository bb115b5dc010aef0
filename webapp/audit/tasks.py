from webapp.audit.checkpoints import checkpoint_write
from webapp.audit.retention import images_expire
from webapp.background import every


@every(60)
def sign_checkpoint() -> None:
    checkpoint_write()


every(10)(images_expire)
