// Usage: gorilla PORT
package main

import (
	"log"
	"net/http"
	"os"
	"unicode/utf8"

	"github.com/gorilla/websocket"
)

func echo(writer http.ResponseWriter, request *http.Request) {
	socket, err := (&websocket.Upgrader{EnableCompression: true}).Upgrade(writer, request, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	for {
		kind, data, err := socket.ReadMessage()
		if err != nil {
			return
		}
		// The library leaves this check to the application.
		if kind == websocket.TextMessage && !utf8.Valid(data) {
			kind = websocket.CloseMessage
			data = websocket.FormatCloseMessage(websocket.CloseInvalidFramePayloadData, "")
		}
		if socket.WriteMessage(kind, data) != nil || kind == websocket.CloseMessage {
			return
		}
	}
}

func main() {
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], http.HandlerFunc(echo)))
}
