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

// `settings` are ws's for compression, or false. A page has none: it makes its
// browser's offer.
async function connect(settings) {
  const socket = inPage ? new Socket(url) :
    new Socket(url, {perMessageDeflate: settings});
  socket.binaryType = 'arraybuffer';
  expect((await next(socket)).type === 'open', 'an upgrade');
  expect(socket.extensions.startsWith('permessage-deflate') === !!settings,
      `other extensions than "${socket.extensions}"`);
  return socket;
}

// Bytes that do not compress, and repeat after `period`.
function noise(size, period = size) {
  const bytes = new Uint8Array(size);
  let state = period + 1;
  for (let i = 0; i < size; ++i) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    bytes[i] = i < period ? state : bytes[i - period];
  }
  return bytes;
}

function areEqual(left, right) {
  for (let i = 0; i < left.length; ++i) {
    if (left[i] !== right[i]) return false;
  }
  return left.length === right.length;
}

async function checkBinary(socket, bytes, what) {
  socket.send(bytes);
  const {data} = await next(socket);
  expect(data instanceof ArrayBuffer && areEqual(new Uint8Array(data), bytes),
      `${what} of ${bytes.length}`);
}

// Each message repeats itself at another distance, and goes twice, to tempt a
// sender past its window and into its context.
async function checkWindows(settings) {
  const socket = await connect(settings);
  // The longest takes a while, so it goes only where both windows are alike.
  if (settings.serverMaxWindowBits === settings.clientMaxWindowBits) {
    console.log(JSON.stringify(settings));
    await checkBinary(socket, noise(LIMIT, 200), JSON.stringify(settings));
  }
  for (let period = 200; period < 32768; period *= 2) {
    for (const bytes of Array(2).fill(noise(period + 100, period))) {
      await checkBinary(socket, bytes, JSON.stringify(settings));
    }
  }
  socket.close();
  await next(socket);
}

function* everySetting() {
  const windows = [undefined, 8, 9, 10, 11, 12, 13, 14, 15];
  for (const serverNoContextTakeover of [undefined, true]) {
    for (const clientNoContextTakeover of [undefined, true]) {
      for (const serverMaxWindowBits of windows) {
        for (const clientMaxWindowBits of windows) {
          yield {serverNoContextTakeover, clientNoContextTakeover,
            serverMaxWindowBits, clientMaxWindowBits, threshold: 0};
        }
      }
    }
  }
}

async function checkSizes(settings) {
  const socket = await connect(settings);
  for (const text of ['', 'aé€😀', 'é'.repeat(LIMIT / 2)]) {
    socket.send(text);
    expect((await next(socket)).data === text, `text of ${text.length}`);
  }
  for (const size of [0, 125, 126, 65536, LIMIT]) {
    await checkBinary(socket, noise(size, 251), 'binary');
    await checkBinary(socket, noise(size), 'noise');
  }
  socket.close(4000, 'done');
  const {code, wasClean} = await next(socket);
  expect(code === 4000 && wasClean, `a clean close with 4000, not ${code}`);

  const greedy = await connect(settings);
  greedy.send(new Uint8Array(LIMIT + 1));
  const refusal = await next(greedy);
  expect(refusal.code === 1009, `a close with 1009, not ${refusal.code}`);
}

async function check() {
  await checkSizes({threshold: 0});
  if (inPage) return checkWindows({});
  await checkSizes(false);
  for (const settings of everySetting()) await checkWindows(settings);
}

check().then(() => 'passed', String)
    .then((verdict) => console.log(`verdict: ${verdict}`));
