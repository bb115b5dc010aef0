from webapp.learning.child import child


def shut_down() -> None:
    child.close()
