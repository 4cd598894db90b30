// Checks an echo server through the WebSocket API, in a page or in Node.
'use strict';

const LIMIT = 16 << 20;
const inPage = typeof window !== 'undefined';
const Socket = inPage ? window.WebSocket : require('ws');
const url = inPage ? location.hash.slice(1) : process.argv[2];

function expect(holds, what) {
  if (!holds) throw new Error(`expected ${what}`);
}

// A close settles it too, so that a lost connection fails the check at once.
function next(socket) {
  return new Promise((resolve) => {
    socket.onopen = socket.onmessage = socket.onclose = resolve;
  });
}

async function connect() {
  const socket = new Socket(url);
  socket.binaryType = 'arraybuffer';
  expect((await next(socket)).type === 'open', 'an upgrade');
  expect(socket.extensions === '', 'no extension');
  return socket;
}

async function check() {
  const socket = await connect();
  for (const text of ['', 'aé€😀', 'é'.repeat(LIMIT / 2)]) {
    socket.send(text);
    expect((await next(socket)).data === text, `text of ${text.length}`);
  }
  for (const size of [0, 125, 126, 65536, LIMIT]) {
    const bytes = new Uint8Array(size).map((_, i) => i % 251);
    socket.send(bytes);
    const {data} = await next(socket);
    expect(data instanceof ArrayBuffer && data.byteLength === size &&
        new Uint8Array(data).every((byte, i) => byte === bytes[i]),
    `binary of ${size}`);
  }
  socket.close(4000, 'done');
  const {code, wasClean} = await next(socket);
  expect(code === 4000 && wasClean, `a clean close with 4000, not ${code}`);

  const greedy = await connect();
  greedy.send(new Uint8Array(LIMIT + 1));
  const refusal = await next(greedy);
  expect(refusal.code === 1009, `a close with 1009, not ${refusal.code}`);
}

check().then(() => 'passed', String)
    .then((verdict) => console.log(`verdict: ${verdict}`));
