"""Tests ws-echo with Python's websockets, Node's ws and Chromium, and
ws-line-client with servers on the first two."""

import asyncio
import contextlib
import itertools
import os
import pathlib
import signal
import tempfile
import unittest
import unittest.mock
from collections.abc import AsyncIterator

from websockets.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import (
    ClientPerMessageDeflateFactory, PerMessageDeflate)
from websockets.server import WebSocketServerProtocol, serve
from websockets.typing import Subprotocol

HERE = pathlib.Path(__file__).resolve().parent
LIMIT = 16 << 20
PATIENCE_SECONDS = 120


@contextlib.asynccontextmanager
async def output_of(*command: str) -> AsyncIterator[asyncio.StreamReader]:
    """Runs a program, and ends it and its children afterwards."""
    process = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT, start_new_session=True)
    assert process.stdout
    try:
        yield process.stdout
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.communicate()


async def verdict_of(*command: str) -> str:
    """Returns the line in which check_echo.js reports, or else all output."""
    seen = ""
    async with output_of(*command) as output:
        while line := await asyncio.wait_for(output.readline(),
                                             PATIENCE_SECONDS):
            if b"verdict: " in line:
                return line.decode()
            seen += line.decode()
    return seen


class ClientsTest(unittest.IsolatedAsyncioTestCase):

    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().set_debug(False)
        output = await self.enterAsyncContext(
            output_of(os.environ["WS_ECHO_PROGRAM"], "--port", "0"))
        self.url = (await output.readline()).decode().split()[-1]

    async def check_sizes(self, compression: str | None) -> None:
        messages: list[str | bytes] = [
            "", "aé€😀", b"", os.urandom(65536), "é" * (LIMIT // 2),
            os.urandom(LIMIT)]
        async with asyncio.timeout(PATIENCE_SECONDS):
            # It bounds a frame's length too, and noise grows when compressed.
            async with connect(self.url, max_size=2 * LIMIT,
                               compression=compression) as socket:
                self.assertEqual(bool(socket.extensions), bool(compression))
                for message in messages:
                    await socket.send(message)
                    self.assertTrue(await socket.recv() == message)
                await socket.send(["frag", "", "ments"])
                self.assertEqual(await socket.recv(), "fragments")
                await (await socket.ping(b"there?"))
                await socket.close(4000, "done")
                self.assertEqual(socket.close_code, 4000)
            async with connect(self.url, compression=compression) as socket:
                with self.assertRaises(ConnectionClosed):
                    await socket.send(bytes(LIMIT + 1))
                    await socket.recv()
                self.assertEqual(socket.close_code, 1009)

    async def test_python_websockets(self) -> None:
        await self.check_sizes(None)
        await self.check_sizes("deflate")

    async def test_python_websockets_at_every_setting(self) -> None:
        # Each repeats itself at another distance, and goes twice, to tempt a
        # sender past its window and into its context.
        noises = [os.urandom(200 << shift) for shift in range(8)]
        messages = [noise + noise[:100] for noise in noises for _ in range(2)]
        longest = (noises[0] * (LIMIT // 200 + 1))[:LIMIT]
        # Python's zlib cannot compress with 8 bits.
        for setting in itertools.product(
                (False, True), (False, True), (None, *range(8, 16)),
                (None, True, *range(9, 16))):
            offer = ClientPerMessageDeflateFactory(*setting)
            async with asyncio.timeout(PATIENCE_SECONDS), connect(
                    self.url, extensions=[offer], max_size=LIMIT) as socket:
                agreed, = socket.extensions
                assert isinstance(agreed, PerMessageDeflate)
                self.assertEqual(agreed.remote_no_context_takeover, setting[0])
                self.assertEqual(agreed.remote_max_window_bits,
                                 setting[2] or 15)
                for message in messages:
                    await socket.send(message)
                    self.assertTrue(await socket.recv() == message, setting)
                await socket.send(messages)  # As the fragments of one message.
                self.assertTrue(await socket.recv() == b"".join(messages),
                                setting)
                # It takes a while, so it goes once for each size of window.
                if setting[2:] == (8, True) or setting[2] == setting[3]:
                    await socket.send(longest)
                    self.assertTrue(await socket.recv() == longest, setting)

    async def test_node_ws(self) -> None:
        self.assertIn(
            "verdict: passed",
            await verdict_of("node", str(HERE / "check_echo.js"), self.url))

    async def test_chromium(self) -> None:
        profile = self.enterContext(tempfile.TemporaryDirectory())
        # A browser that is killed leaves its temporary files behind.
        self.enterContext(unittest.mock.patch.dict(os.environ, TMPDIR=profile))
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.assertIn("verdict: passed", await verdict_of(
            "chromium", *as_root, "--headless", "--disable-gpu",
            "--no-first-run", "--enable-logging=stderr",
            f"--user-data-dir={profile}",
            # The browser is to reach our server and nothing else.
            "--disable-background-networking", "--disable-component-update",
            "--disable-sync", "--disable-quic", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"{(HERE / 'check_echo.html').as_uri()}#{self.url}"))


class ServersTest(unittest.IsolatedAsyncioTestCase):

    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().set_debug(False)

    async def check_echoes(self, port: str) -> None:
        lines = f"hello\n\naé€😀\n{'x' * 126}\n{'é' * 200_000}\n".encode()
        pipe = asyncio.subprocess.PIPE
        client = await asyncio.create_subprocess_exec(
            os.environ["WS_LINE_CLIENT_PROGRAM"], "127.0.0.1", port, "/a?b",
            "other", "echo", stdin=pipe, stdout=pipe, stderr=pipe)
        try:
            echoes, notes = await client.communicate(lines)
        finally:
            if client.returncode is None:
                client.kill()
        self.assertEqual(notes, b"Subprotocol: echo\n")
        self.assertTrue(echoes == lines)
        self.assertEqual(client.returncode, 0)

    async def test_python_websockets(self) -> None:
        seen: asyncio.Queue[tuple[str, int | None]] = asyncio.Queue()

        async def echo(socket: WebSocketServerProtocol) -> None:
            # Sent at once, so that it may share a read with the 101.
            await (await socket.ping(b"early"))
            async for message in socket:
                await socket.send(message)
            seen.put_nowait((socket.path, socket.close_code))

        async with asyncio.timeout(PATIENCE_SECONDS), serve(
                echo, "127.0.0.1", 0,
                subprotocols=[Subprotocol("echo")]) as server:
            listener, = server.sockets
            await self.check_echoes(str(listener.getsockname()[1]))
            self.assertEqual(await seen.get(), ("/a?b", 1000))

    async def test_node_ws(self) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS), output_of(
                "node", str(HERE / "echo_server.js")) as output:
            await self.check_echoes((await output.readline()).decode().strip())
            self.assertEqual(await output.readline(), b"/a?b early 1000\n")


if __name__ == "__main__":
    unittest.main(verbosity=2)
