"""Usage: planted.py PORT [HABIT...]

An echo server that is lawful but for its habits. With the habit `client` it is
a client that makes one connection. Port 0 prints the one that it was given.
Some habits wait for a binary message that holds an exclamation mark.
"""

import asyncio
import base64
import os
import random
import re
import socket
import struct
import subprocess
import sys
import time
from typing import Callable, Optional, cast

from planted_heads import Head, accept_value

HABITS = set(sys.argv[2:])
IS_CLIENT = "client" in HABITS
LIMIT = 300 if "limited" in HABITS else 1 << 24
TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
LONGEST_HEAD = 8192


class Failure(Exception):
    """Its argument is the close code."""


def masked(data: bytes, key: bytes) -> bytes:
    keys = (key * (len(data) // 4 + 1))[:len(data)]
    mixed = int.from_bytes(data, "big") ^ int.from_bytes(keys, "big")
    return mixed.to_bytes(len(data), "big")


def frame(opcode: int, data: bytes) -> bytes:
    size = len(data)
    short = size if size < 126 else 126 if size < 65536 else 127
    head = bytes([0x80 | opcode, short | 0x80 * IS_CLIENT])
    if short >= 126:
        head += size.to_bytes(2 if short == 126 else 8, "big")
    key = os.urandom(4)
    return head + (key + masked(data, key) if IS_CLIENT else data)


def require(condition: object, code: int = 1002) -> None:
    if not condition:
        raise Failure(code)


def require_text(data: bytes) -> None:
    require(data.decode(errors="replace").encode() == data, 1007)


class Endpoint(asyncio.Protocol):

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.unread = b""
        self.is_upgraded = self.is_closed = False
        self.kind: Optional[int] = None
        self.message = b""
        self.last_due = 0.0
        self.key = base64.b64encode(os.urandom(16)).decode()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        if IS_CLIENT:
            self.transport.write(
                b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
                b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                b"Sec-WebSocket-Key: %s\r\n\r\n" % self.key.encode())

    def connection_lost(self, error: Optional[Exception]) -> None:
        if IS_CLIENT:
            os._exit(1)

    def send(self, opcode: int, data: bytes) -> None:
        """With the habit `late`, it is sent in its turn by a timer."""
        self.is_closed |= opcode == CLOSE
        if "late" not in HABITS:
            return self.write(opcode, data)
        self.last_due = max(self.last_due + 1e-6,
                            self.loop.time() + random.uniform(0, 0.2))
        self.loop.call_at(self.last_due, self.write, opcode, data)

    def write(self, opcode: int, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(frame(opcode, data))
        if opcode == CLOSE and not IS_CLIENT:
            self.transport.close()

    def repeat(self, seconds: float, data: Callable[[], bytes]) -> None:
        if not self.transport.is_closing():
            self.transport.write(data())
            self.loop.call_later(seconds, self.repeat, seconds, data)

    def refuse(self) -> None:
        self.is_closed = True
        if not IS_CLIENT:
            self.transport.write(b"HTTP/1.1 400 Bad Request\r\n"
                                 b"Sec-WebSocket-Version: 13\r\n\r\n")
        self.transport.close()

    def open(self, response: Head) -> None:
        is_right = (response.only("sec-websocket-accept")
                    == accept_value(self.key))
        if not (response.is_response_but_for_its_accept_value()
                and (is_right or "takes-any-accept-value" in HABITS)):
            self.refuse()

    def upgrade(self, head: bytes) -> None:
        if "mute" in HABITS:
            return
        if "guarded" in HABITS and not (
                b"\r\nX-Token: 7\r\n" in head + b"\r\n"
                and b"Sec-WebSocket-Protocol: chat" in head):
            self.transport.write(b"HTTP/1.1 403 \x1b[31mForbidden\r\n\r\n")
            return self.transport.close()
        request = Head(head)
        key = request.only("sec-websocket-key")
        if not (request.is_request_but_for_its_key()
                and (re.fullmatch("[0-9A-Za-z+/]{22}==", key)
                     or "takes-any-key" in HABITS)):
            return self.refuse()
        self.transport.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
            b"Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
            % accept_value(key).encode())
        if "greets" in HABITS:
            self.send(TEXT, b"welcome")
        if "ticks" in HABITS:
            self.repeat(0.02, lambda: frame(TEXT, b"tick"))
        if "unwelcoming" in HABITS:
            self.send(CLOSE, struct.pack("!H", 4001))

    def data_received(self, data: bytes) -> None:
        self.unread += data
        if not self.is_upgraded and b"\r\n\r\n" in self.unread:
            head, self.unread = self.unread.split(b"\r\n\r\n", 1)
            self.is_upgraded = True
            self.open(Head(head)) if IS_CLIENT else self.upgrade(head)
            if "drops-early-frames" in HABITS:
                self.unread = b""
        elif not self.is_upgraded and len(self.unread) > LONGEST_HEAD:
            return self.refuse()
        if "rations" in HABITS and len(data) > 60 * 6:
            return self.transport.abort()
        try:
            if "needs-whole-headers" in HABITS:
                require(len(self.unread) != 1)
            while self.is_upgraded and not self.is_closed and self.take():
                pass
        except Failure as failure:
            self.send(CLOSE, struct.pack("!H", failure.args[0]))

    def take(self) -> bool:
        """Acts on the first frame, and tells whether all of it was there."""
        if len(self.unread) < 2:
            return False
        first, second = self.unread[:2]
        opcode, size, has_key = first & 15, second & 127, second >= 128
        width = {126: 2, 127: 8}.get(size, 0)
        start = 2 + width + 4 * has_key
        if len(self.unread) < start:
            return False
        if width:
            size = int.from_bytes(self.unread[2:2 + width], "big")
            require((126 if width == 2 else 65536) <= size < 1 << 63)
        require(first & 0x70 == 0 and opcode & 7 <= 2)
        require(has_key != IS_CLIENT
                or (opcode == PONG and "takes-any-pong" in HABITS))
        if opcode >= CLOSE:
            require(first >= 128 and size <= 125)
        else:
            require((opcode == 0) == (self.kind is not None))
            require(len(self.message) + size <= LIMIT, 1009)
        if len(self.unread) < start + size:
            return False
        data = self.unread[start:start + size]
        if has_key:
            data = masked(data, self.unread[start - 4:start])
        self.unread = self.unread[start + size:]
        self.act_on(opcode, first >= 128, data)
        return True

    def act_on(self, opcode: int, is_final: bool, data: bytes) -> None:
        if opcode == CLOSE:
            code = int.from_bytes(data[:2], "big")
            require(not data or 1000 <= code <= 1003 or 1007 <= code <= 1014
                    or 3000 <= code <= 4999)
            require_text(data[2:])
            self.send(CLOSE, data[:2])
        elif opcode == PING and "ignores-pings" not in HABITS:
            self.send(PONG, data)
        elif opcode < CLOSE:
            self.kind = self.kind or opcode
            self.message += data
            if is_final:
                self.deliver(self.kind, self.message)
                self.kind, self.message = None, b""

    def deliver(self, kind: int, message: bytes) -> None:
        if kind == TEXT:
            require_text(message)
        require("picky" not in HABITS, 1008)
        if kind == BINARY and b"!" in message and self.misbehave():
            return
        if "silent" not in HABITS:
            self.send(kind, message)

    def misbehave(self) -> bool:
        if "crashes" in HABITS:
            print("the \x1b[31mlast words", flush=True)
            os.abort()
        while "spins" in HABITS:
            pass
        if "blocks" in HABITS:
            print("going to sleep", flush=True)
            time.sleep(1000)
        if "floods" in HABITS:
            self.repeat(0, lambda: frame(PING, bytes(125)) * 500)
        elif "trickles" in HABITS:
            self.transport.write(frame(BINARY, bytes(1 << 20))[:10])
            self.repeat(0.01, lambda: b"\0")
        elif "resets" in HABITS:
            self.transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.transport.abort()
        else:
            return False
        return True


async def main() -> None:
    loop = asyncio.get_running_loop()
    port = int(sys.argv[1])
    if "has-a-child" in HABITS:
        child = subprocess.Popen(["sleep", "1000"], start_new_session=True)
        with open("ids.part", "w") as ids:
            print(os.getpid(), child.pid, file=ids)
        os.rename("ids.part", "ids")
    if IS_CLIENT:
        await loop.create_connection(Endpoint, "127.0.0.1", port)
    else:
        server = await loop.create_server(Endpoint, "127.0.0.1", port)
        if port == 0:
            print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.Future()


asyncio.run(main())
