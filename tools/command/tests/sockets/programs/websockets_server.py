"""Usage: websockets_server.py PORT"""

import asyncio
import contextlib
import sys

from websockets.exceptions import ConnectionClosed
from websockets.server import WebSocketServerProtocol, serve


async def echo(socket: WebSocketServerProtocol) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for message in socket:
            await socket.send(message)


async def main() -> None:
    async with serve(echo, "127.0.0.1", int(sys.argv[1])):
        await asyncio.Future()


asyncio.run(main())
