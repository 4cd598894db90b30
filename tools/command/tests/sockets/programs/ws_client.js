// Usage: node ws_client.js URL
//
// A driver such as libraries have for the Autobahn test suite.
'use strict';

const {WebSocket} = require('ws');

function visit(path, onMessage) {
  const socket = new WebSocket(new URL(path, process.argv[2]));
  socket.on('message', (data, binary) => onMessage(socket, data, binary));
  socket.on('error', () => {});
  return new Promise((resolve) => socket.on('close', resolve));
}

async function main() {
  let count = 0;
  await visit('/getCaseCount', (socket, data) => count = Number(data));
  for (let number = 1; number <= count; ++number) {
    await visit(`/runCase?case=${number}&agent=ws`,
        (socket, data, binary) => socket.send(data, {binary}));
  }
  await visit('/updateReports?agent=ws', () => {});
}

main();
