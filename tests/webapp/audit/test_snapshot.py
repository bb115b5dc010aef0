import threading

from django.db import connection

from webapp.audit.checkpoints import checkpoint_write, read_checkpoints
from webapp.audit.verification import verify


def test_verifying_neither_stops_play_nor_mistakes_it_for_tampering(transactional_db, play):
    def play_elsewhere():
        play(3, 4, picture=(1, 2))
        checkpoint_write()
        connection.close()

    play(1, 2, picture=(1, 2))
    steps = 0
    for findings in verify(read_checkpoints()):
        (thread := threading.Thread(target=play_elsewhere)).start()
        thread.join()
        steps += 1
        assert findings.faults == []
    assert (findings.rounds, steps) == (1, 3)
    assert list(verify(read_checkpoints()))[-1].rounds == 4
