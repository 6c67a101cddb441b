"""The kernel's end of the conversation with the browser."""

import threading
from collections.abc import Callable
from typing import Any

from mdswidget.export.bundle import encode
from mdswidget.widget.board import Board
from mdswidget.widget.commands import Commands

Send = Callable[[dict[str, Any], list[bytes]], None]


def reply(send: Send, number: int, answer: Callable[[], object]) -> None:
    """Send an answer, or the reason why there is none: the asker is waiting."""
    try:
        content, buffers = encode(answer())
    except Exception as error:
        send({"id": number, "error": str(error) or type(error).__name__}, [])
    else:
        send({"id": number, "json": content}, buffers)


class Messages:
    def __init__(self, board: Board, send: Send) -> None:
        self._board, self._send, self._commands = board, send, Commands(board)

    def receive(self, message: dict[str, Any], buffers: list[Any]) -> None:
        board, kind = self._board, message["type"]
        with board.lock:
            if kind == "received":
                board.audience.acknowledge(message["serial"])
            elif kind in ("arrive", "leave"):
                self._attend(message["view"], arriving=kind == "arrive")
            elif kind == "ask":
                self._ask(message)
            else:
                arguments = message["arguments"] | ({"bits": buffers[0]} if buffers else {})
                self._commands.obey(message["name"], message["at"], arguments)
                self._send({"id": message["id"], "json": "null"}, [])
            board.lock.notify_all()
        if kind == "command":
            board.tell_observers()

    def _attend(self, view: str, *, arriving: bool) -> None:
        audience = self._board.audience
        if arriving:
            audience.arrive(view)
        else:
            audience.views.discard(view)
        if self._board.is_open and arriving:
            self._board.session.player.wake()
        elif self._board.is_open and not audience.views:
            # Its cell was cleared or run again. `result` and the other methods wake it.
            self._board.session.player.sleep()

    def _ask(self, message: dict[str, Any]) -> None:
        """Some answers take a second, and Pause must not wait for them."""
        answers = self._board.answers()

        def answer() -> object:
            return answers.to(message["name"])(**message["arguments"])

        threading.Thread(
            target=reply,
            args=(self._send, message["id"], answer),
            name="mdswidget-answer",
            daemon=True,
        ).start()
