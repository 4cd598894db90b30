"""Usage: confirm.py server|client SIGNATURES COMMAND...

Shows each finding of a real program without wsfuzz, by what the program sends
or by its hanging up, and never by its silence. SIGNATURES has one to a line.
"""

import base64
import hashlib
import os
import signal
import socket
import subprocess
import sys
import time
import zlib
from typing import Callable, Iterator

IS_SERVER = sys.argv[1] == "server"
GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
UPGRADE = b"Upgrade: websocket\r\nConnection: Upgrade\r\n"
PATIENCE_SECONDS = 120
Frame = tuple[int, bytes]


def frame(first: int, payload: bytes, long_form: bool = False,
          has_key: bool = IS_SERVER) -> bytes:
    """Its key is all zeros, which leaves the payload as it is."""
    size = [126, 0, len(payload)] if long_form else [len(payload)]
    size[0] |= 0x80 * has_key
    return bytes([first, *size]) + bytes(4 * has_key) + payload


def close(code: int) -> Frame:
    return 0x88, code.to_bytes(2, "big")


# What to send, and the first frame of the answer.
CASES: dict[str, tuple[bytes, Frame]] = {
    "F-04 wrongly accepted": (
        frame(0x01, b"") + frame(0x82, b"b"), (0x82, b"b")),
    "F-09 wrongly accepted": (frame(0x81, b"a", long_form=True), (0x81, b"a")),
    "M-02 wrongly accepted": (frame(0x81, b"a", has_key=False), (0x81, b"a")),
    "M-06 reserved code sent": (frame(*close(999)), close(999)),
    "M-07 wrong code": (frame(*close(1006)), close(1000)),
    "M-08 wrong code in text": (frame(0x81, b"\xff"), close(1002)),
}

# Blocks that store "x", without BFINAL and with it, and the closing block.
STORED = b"\0\1\0\xfe\xffx"
FINAL = b"\1\1\0\xfe\xffx"
LAST = b"\0"
# A block that copies three bytes from one byte back, and the closing block.
MATCH = b"\2\2\0\0"
# This is not sent, but makes what follows it come in a later read.
PAUSE = b"<pause>"

# What to send under compression, and the frames, inflated, of which one must
# be among the answers.
COMPRESSED: dict[str, tuple[bytes, list[Frame]]] = {
    "D-04 accepted on a continuation": (
        frame(0x42, STORED) + frame(0xc0, LAST), [(0x82, b"x")]),
    "D-04 accepted on a control frame": (frame(0xc9, b""), [(0x8a, b"")]),
    "D-04 wrong code": (frame(0xc8, b""), [close(1000)]),
    "D-06 stream ends at a final block": (
        frame(0xc2, FINAL + STORED + LAST), [(0x82, b"x")]),
    "D-06 window lost at a final block": (
        frame(0xc2, FINAL + LAST) + frame(0xc2, MATCH),
        [close(1002), close(1007)]),
    "D-11 disturbed by a control frame": (
        frame(0x42, STORED) + frame(0x8a, b"") + frame(0x80, LAST),
        [(0x82, STORED + LAST)]),
    # The byte 6 starts a block of the reserved type.
    "D-13 corrupt stream accepted": (frame(0xc2, FINAL + b"\6"),
                                     [(0x82, b"x")]),
    "D-13 unfinished stream accepted": (frame(0xc2, b""), [(0x82, b"")]),
    "F-07 wrongly accepted": (
        frame(0xe2, STORED + LAST).replace(STORED, PAUSE + STORED),
        [(0x82, b"x")]),
}

# The first of these in a valid head is replaced by the second.
Edit = tuple[bytes, bytes]
KEY = b"AAAAAAAAAAAAAAAAAAAAAA=="
END = b"\r\n\r\n"


def added(line: bytes) -> Edit:
    return END, b"\r\n" + line + END


def upgrades(answer: bytes) -> bool:
    return answer[8:13] == b" 101 "


def refuses(answer: bytes) -> bool:
    return not upgrades(answer)


def accept_value(key: bytes) -> bytes:
    return base64.b64encode(hashlib.sha1(key + GUID).digest())


def deflate(parameters: bytes = b"") -> Edit:
    return added(b"Sec-WebSocket-Extensions: permessage-deflate" + parameters)


def compresses(answer: bytes) -> bool:
    return b": permessage-deflate" in answer


# Edits of the peer's head, and what holds of the outcome of at least one.
HEADS: dict[str, tuple[list[Edit], Callable[[bytes], bool]]] = {
    "D-01 bad offer taken up": (
        [deflate(b"; server_max_window_bits=08"),
         deflate(b"; server_no_context_takeover" * 2)], compresses),
    "D-01 refused over an offer": (
        [deflate(b"; a"), deflate(b"; server_max_window_bits=8")], refuses),
    "D-02 window not granted": (
        [deflate(b"; server_max_window_bits=15")],
        lambda answer: compresses(answer) and b"server_max" not in answer),
    "D-03 bad answer accepted": ([deflate(b"; server_max_window_bits=08")],
                                 upgrades),
    "D-03 second element accepted": ([deflate(b", permessage-deflate")],
                                     upgrades),
    "H-01 Connection wrongly accepted": ([(b": Upgrade", b": Upgraded")],
                                         upgrades),
    "H-01 HTTP version wrongly accepted": ([(b"1.1", b"1.0")], upgrades),
    "H-01 bad Host accepted": ([(b"127.0.0.1", b"")], upgrades),
    "H-01 bad list accepted": ([(b": Upgrade", b": Upgrade, a b")], upgrades),
    "H-01 method wrongly accepted": ([(b"GET", b"HEAD")], upgrades),
    "H-01 missing Host accepted": ([(b"Host", b"X-A")], upgrades),
    "H-01 target wrongly accepted": ([(b"/", b"ws://127.0.0.1/")], upgrades),
    "H-01 valid start line refused": ([(b"1.1", b"1.2")], refuses),
    "H-02 bad key accepted": ([(KEY, b"AAAA"), (KEY, KEY + b"A")], upgrades),
    "H-02 second key accepted": ([added(b"Sec-WebSocket-Key: " + KEY)],
                                 upgrades),
    "H-03 bad version accepted": ([(b"13", b"013"), (b"13", b"13, 8")],
                                  upgrades),
    "H-03 other version accepted": ([(b"13", b"8")], upgrades),
    "H-03 second version accepted": ([added(b"Sec-WebSocket-Version: 13")],
                                     upgrades),
    "H-03 versions not named": (
        [(b"13", b"12")], lambda answer: refuses(answer)
        and b"\nsec-websocket-version" not in answer.lower()),
    "H-04 malformed head sent": (
        [(b"1.1", b"2.0")], lambda answer: answer.startswith(b"HTTP/2.0 101")),
    "H-04 wrong accept value sent": (
        [(KEY, KEY + b" "), (KEY, KEY + b"\t")],
        lambda answer: upgrades(answer) and accept_value(KEY) not in answer),
    "H-06 bad list accepted": ([(b": Upgrade", b": Upgrade, a b")], upgrades),
    "H-06 bad status line accepted": ([(b"1.1", b"1.0")], upgrades),
    "H-06 valid status line refused": ([(b"1.1", b"1.2")], refuses),
    "H-07 bad offer accepted": ([added(b"Sec-WebSocket-Protocol:")], upgrades),
    "H-08 bad offer accepted": ([added(b"Sec-WebSocket-Extensions:")],
                                upgrades),
    "H-08 unoffered extension named": (
        [added(b"Sec-WebSocket-Extensions: a; permessage-deflate")],
        compresses),
    "H-08 valid offer refused": (
        [added(b"Sec-WebSocket-Extensions: a; p = 1")], refuses),
    "H-09 blanks refused": (
        [(b"websocket", b"websocket\t"), (b": Upgrade", b": Upgrade\t"),
         (b"13", b"13 ")], refuses),
    "H-09 empty list element refused": (
        [(b"websocket", b"websocket,"), (b": Upgrade", b": , Upgrade")],
        refuses),
    "H-09 list refused": ([(b"websocket", b"h2c, websocket"),
                           (b"websocket", b"a/1, websocket")], refuses),
    "H-09 split list refused": (
        [(b"Connection", b"Connection: keep-alive\r\nConnection")], refuses),
    "H-10 ambiguous line misread": ([(b"Upgrade", b"X-A: a\rUpgrade")],
                                    upgrades),
    "H-10 blank before a colon accepted": ([added(b"X-A : a")], upgrades),
    "H-10 malformed line accepted": ([added(b": a")], upgrades),
    "H-10 second Host accepted": ([added(b"Host: 127.0.0.1")], upgrades),
    "H-11 depends on the frames behind the head (strict only)": (
        [(END, END + frame(0x89, b"")),
         (b"", b"POST / HTTP/1.1\r\nHost: a\r\n%s\r\n%s"
          % (UPGRADE, frame(0x89, b"")))], lambda answer: not answer),
}
VALID: Edit = (b"", b"")


def take(connection: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        piece = connection.recv(size - len(data))
        if not piece:
            raise EOFError
        data += piece
    return data


def take_head(connection: socket.socket) -> bytes:
    connection.settimeout(PATIENCE_SECONDS)
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        head += take(connection, 1)
    return head


def take_short_frame(connection: socket.socket) -> Frame:
    first, second = take(connection, 2)
    key = take(connection, 4) if second >= 0x80 else bytes(4)
    payload = take(connection, second & 0x7f)
    return first, bytes(byte ^ key[i % 4] for i, byte in enumerate(payload))


def dial(port: int, edit: Edit) -> socket.socket:
    end = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            connection = socket.create_connection(("127.0.0.1", port))
            break
        except ConnectionRefusedError:
            if time.monotonic() > end:
                raise
            time.sleep(0.05)
    request = (
        b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n%sSec-WebSocket-Version: 13\r\n"
        b"Sec-WebSocket-Key: %s\r\n\r\n" % (UPGRADE, KEY))
    connection.sendall(request.replace(*edit, 1))
    return connection


def accept(listener: socket.socket, edit: Edit) -> socket.socket:
    connection = listener.accept()[0]
    head = take_head(connection)
    key = head.split(b"Sec-WebSocket-Key: ")[1].split(b"\r")[0]
    response = (
        b"HTTP/1.1 101 Switching Protocols\r\n%sSec-WebSocket-Accept: %s\r\n"
        b"\r\n" % (UPGRADE, accept_value(key)))
    if b"/getCaseCount" not in head:
        connection.sendall(response.replace(*edit, 1))
        return connection
    with connection:
        connection.sendall(response + frame(0x81, b"99") + frame(*close(1000)))
        take_short_frame(connection)
    return accept(listener, edit)


def outcome_of_head(connection: socket.socket) -> bytes:
    """A server's head. For a client that answers a Ping, a line with a 101."""
    with connection:
        try:
            if IS_SERVER:
                return take_head(connection)
            connection.sendall(frame(0x89, b"a"))
            is_open = take_short_frame(connection) == (0x8a, b"a")
            return b"HTTP/1.1 101 " if is_open else b""
        except (EOFError, ConnectionError):
            return b""


def answers(connection: socket.socket, wire: bytes) -> Iterator[Frame]:
    """A message is given inflated, and a Close less its reason."""
    inflater = zlib.decompressobj(-15)
    with connection:
        if IS_SERVER:
            take_head(connection)
        for piece in wire.split(PAUSE):
            connection.sendall(piece)
            time.sleep(PAUSE in wire)
        while True:
            first, payload = take_short_frame(connection)
            if first & 0x40:
                payload = inflater.decompress(payload + b"\0\0\xff\xff")
            yield first & ~0x40, payload[:2] if first == 0x88 else payload


def shows(signature: str, connect: Callable[[Edit], socket.socket]) -> bool:
    if signature in HEADS:
        edits, holds = HEADS[signature]
        return upgrades(outcome_of_head(connect(VALID))) and any(
            holds(outcome_of_head(connect(edit))) for edit in edits)
    if signature in COMPRESSED:
        wire, showing = COMPRESSED[signature]
        return any(answer in showing
                   for answer in answers(connect(deflate()), wire))
    wire, expected = CASES[signature]
    return next(answers(connect(VALID), wire)) == expected


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(PATIENCE_SECONDS)
    port = listener.getsockname()[1]
    if IS_SERVER:
        listener.close()
    program = subprocess.Popen(
        [word.format(port=port, url=f"ws://127.0.0.1:{port}/")
         for word in sys.argv[3:]], start_new_session=True,
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for signature in sys.argv[2].splitlines():
            if not shows(signature, lambda edit: dial(port, edit)
                         if IS_SERVER else accept(listener, edit)):
                sys.exit(f"{signature} is not confirmed")
            print("Confirmed:", signature)
    finally:
        os.killpg(program.pid, signal.SIGKILL)
        program.wait()


main()
