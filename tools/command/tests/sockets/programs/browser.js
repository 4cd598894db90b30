'use strict';

function connect() {
  const socket = new WebSocket(location.hash.slice(1));
  socket.binaryType = 'arraybuffer';
  socket.onmessage = (event) => socket.send(event.data);
  socket.onclose = connect;
}

connect();
