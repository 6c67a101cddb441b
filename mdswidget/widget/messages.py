"""The kernel's end of the conversation with the browser."""

from collections.abc import Callable
from functools import partial

from mdswidget._util.threads import cancellable
from mdswidget.export.bundle import encode
from mdswidget.export.protocol import COMMANDS, QUESTIONS, Message, Reply, Request
from mdswidget.rehearsal import compile_ahead
from mdswidget.widget import commands, findings  # noqa: F401 (they add to the handlers)
from mdswidget.widget.answers import Answers
from mdswidget.widget.background import QUICK_POOL, SLOW_POOL
from mdswidget.widget.session import Session

Send = Callable[[Reply, list[bytes]], None]
# These go on under a notice, which any other command clears.
_BESIDE_THE_RUN = frozenset({"select", "view", "speed"})
_SLOW = frozenset({"headline", "segments", "separation", "outliers", "verdict", "baseline"})


def reply(send: Send, number: int, answer: Callable[[], object]) -> None:
    """Send an answer, or the reason why there is none: the asker is waiting."""
    try:
        content, buffers = encode(answer())
    except Exception as error:
        send({"id": number, "error": str(error) or type(error).__name__}, [])
    else:
        send({"id": number, "json": content}, buffers)


def receive(session: Session, draw: Callable[[], None], send: Send, message: Message) -> None:
    player = session.player
    with player.lock:
        if message["type"] == "received":
            player.viewers.acknowledge(message["serial"])
        elif message["type"] == "arrive":
            player.viewers.arrive(message["view"])
            compile_ahead()
            player.wake()
        elif message["type"] == "leave":
            player.viewers.leave(message["view"])
            if not player.viewers.views:
                player.sleep()  # Its cell was cleared or run again. Any use wakes it.
        elif message["type"] == "command":
            _obey(session, message)
            draw()
            reply(send, message["id"], lambda: None)
        elif message["type"] == "ask":
            # Some answers take a second, and Pause must not wait for them.
            answer = partial(
                QUESTIONS[message["name"]], Answers.of(session), **message["arguments"]
            )
            work = cancellable(player.viewers.all_left)(partial(reply, send, message["id"], answer))
            (SLOW_POOL if message["name"] in _SLOW else QUICK_POOL).submit(work)
        player.lock.notify_all()


def _obey(session: Session, command: Request) -> None:
    session.at = command["at"]
    try:
        COMMANDS[command["name"]](session, **command["arguments"])
        if command["name"] not in _BESIDE_THE_RUN:
            session.refusal, session.refused = None, {}
    except Exception as error:  # The browser waits for a reply, whatever went wrong.
        session.refusal = error
    finally:
        session.at = None
