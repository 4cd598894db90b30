// An echo server on Node's ws. It prints its port, and then how its client
// came and went.
'use strict';

const {WebSocketServer} = require('ws');

const server = new WebSocketServer({
  host: '127.0.0.1',
  port: 0,
  handleProtocols: (offered) => offered.has('echo') && 'echo',
}, () => console.log(String(server.address().port)));

server.on('connection', (socket, request) => {
  // Sent at once, so that it may share a read with the 101.
  socket.ping('early');
  let pong;
  socket.on('pong', (data) => pong = data);
  socket.on('message', (data, binary) => socket.send(data, {binary}));
  socket.on('close', (code) => console.log(`${request.url} ${pong} ${code}`));
});
