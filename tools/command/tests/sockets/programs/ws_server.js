// Usage: node ws_server.js PORT
'use strict';

const {WebSocketServer} = require('ws');

const server = new WebSocketServer(
    {host: '127.0.0.1', port: process.argv[2], perMessageDeflate: true});
server.on('connection', (socket) => {
  socket.on('message', (data, binary) => socket.send(data, {binary}));
  socket.on('error', () => {});
});
