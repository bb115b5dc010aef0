"""The broker of an installation that is one process: kombu's own, but a worker waits on its queue and does not poll."""

from typing import Any

from kombu.transport import memory

WAIT_S = 0.25
"""A worker looks up this often, to see whether it should stop."""


class WaitingChannel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Blocking holds up no other queue, since each worker has one."""
        return self._queue_for(queue).get(timeout=WAIT_S)


class Transport(memory.Transport):
    Channel = WaitingChannel
