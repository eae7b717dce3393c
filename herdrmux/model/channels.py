"""A `wait-for` channel."""

from collections.abc import Callable
from dataclasses import dataclass, field

Waker = Callable[[], bool]  # says whether its client was still there to be woken


@dataclass
class WaitChannel:
    signalled: bool = False  # while nobody was waiting
    locked: bool = False
    waiters: list[Waker] = field(default_factory=list)
    lockers: list[Waker] = field(default_factory=list)

    def wait(self, wake: Waker) -> None:
        if self.signalled:
            self.signalled = False
            wake()
        else:
            self.waiters.append(wake)

    def signal(self) -> None:
        waiters, self.waiters = self.waiters, []
        self.signalled = not waiters and not self.signalled  # as in tmux, two signals cancel
        for wake in waiters:
            wake()

    def lock(self, wake: Waker) -> None:
        if self.locked:
            self.lockers.append(wake)
        else:
            self.locked = wake()

    def unlock(self) -> None:
        self.locked = False
        while self.lockers and not self.locked:
            self.lock(self.lockers.pop(0))
