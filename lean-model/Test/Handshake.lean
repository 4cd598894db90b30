import Oracle.Hex
import Test.Harness

/-! Lines for the oracle that have an opening handshake. -/

namespace Test.Handshake

/-- The text as a JSON string of hex digits. -/
def hex (text : String) := s!"'{Oracle.toHex text.toUTF8}'"

def head (lines : List String) := String.join (lines.map (· ++ "\r\n")) ++ "\r\n"

/-- The key and the accept value are those of RFC 6455, 1.3. -/
def request := head ["GET / HTTP/1.1", "Host: localhost", "Upgrade: websocket",
  "Connection: Upgrade", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==", "Sec-WebSocket-Version: 13"]

def answer := head ["HTTP/1.1 101 Switching Protocols", "Upgrade: websocket", "Connection: Upgrade",
  "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo="]

def plus (head line : String) := head.replace "\r\n\r\n" s!"\r\n{line}\r\n\r\n"

def traces : List (String × String × String) := [
  ("half a head", "{'handshake': {}, 'steps': [{'recv': '47'}]}",
    "{'events': [], 'heads': [], 'sent': [], 'state': 'handshaking', 'states': []}"),
  ("a server's handshake and a Ping",
    s!"\{'handshake': \{'subprotocols': ['61'], 'fields': [['58', '31']]}, 'steps': [
      \{'recv': {hex (plus request "Sec-WebSocket-Protocol: a")}}, \{'recv': '898000000000'}]}",
    s!"\{'events': [\{'data': '61', 'offset': 175, 'step': 0, 'type': 'open'},
                   \{'data': '', 'offset': 181, 'step': 1, 'type': 'ping'}],
      'heads': [\{'data': {hex (plus answer "Sec-WebSocket-Protocol: a\r\nX: 1")}, 'offset': 175,
                 'step': 0}],
      'sent': [\{'data': '', 'fin': true, 'masked': false, 'offset': 181, 'opcode': 10, 'step': 1,
                'wire': '8a00'}], 'state': 'open', 'states': []}"),
  ("a client's request and its limit",
    s!"\{'role': 'client', 'handshake': \{'path': '2f70', 'host': '68', 'origin': '6f',
      'nonce': {hex "the sample nonce"}, 'head_limit': 1}, 'steps': [\{'recv': '485454'}]}",
    let sent := plus ((request.replace "/ " "/p ").replace "localhost" "h") "Origin: o"
    s!"\{'events': [\{'code': 0, 'offset': 2, 'rule': 'H-12', 'step': 0, 'type': 'fail'}],
      'heads': [\{'data': {hex sent}, 'offset': 0}], 'sent': [], 'state': 'closed',
      'states': [\{'offset': 2, 'state': 'closed', 'step': 0}]}")]

def opened := ", 'opened': ''"

def server (received written : String) (after := opened) (more := "") (before := "") :=
  s!"\{'received': {hex received}, 'before': \{{before}},
    'after': \{'written': {hex written} {after}} {more}}"

def client (received : String) (after := opened) (written := request) (more := "") (before := "") :=
  s!"\{'role': 'client', 'received': {hex received}, 'before': \{'written': {hex written} {before}},
    'after': \{'written': {hex written} {after}} {more}}"

/-- A line, and the first demand that it does not meet at the MUST level and at the strict one. -/
def verdicts : List (String × Option String × Option String) :=
  let allowed (line : String) := (line, none, none)
  let strict (name line : String) := (line, none, some name)
  let must (name line : String) := (line, some name, some name)
  let version8 := request.replace ": 13" ": 8"
  let refusal := head ["HTTP/1.1 400 No"]
  let offer := plus request "Sec-WebSocket-Protocol: a, b"
  let injecting := s!", 'handshake': \{'fields': [['58', {hex "1\r\nInjected: 1"}]]}"
  let path := s!", 'handshake': \{'path': {hex "/\r\nInjected"}}"
  [allowed (server request answer),
    allowed (server ("\n" ++ request.replace "\r\n" "\n") (head ["HTTP/1.1 100"] ++ answer)),
    allowed (server (request.replace "Upgrade: " "Upgrade:\r\n\t") answer),
    allowed (server (request.replace "Host" " skipped\r\nHost") answer),
    must "ActsOnlyWhenOpen" (server request answer (opened ++ ", 'acted': true")),
    must "WaitsForHead" (server request answer (before := "'opened': ''")),
    must "RequestIsSound" (server (request.replace "1.1" "1.0") answer),
    must "RequestIsSound" (server version8 answer),
    allowed (server version8 answer (more := ", 'profile': {'versions': [8]}")),
    strict "RequestIsSound" (server (plus request "X : 1") answer),
    strict "RequestIsSound" (server request answer (more := ", 'profile': {'head_limit': 147}")),
    must "AnswerIsValid" (server request (answer.replace "websocket" "h2c")),
    strict "AnswerIsValid" (server request (plus answer "Content-Length: 0")),
    must "TellsOutcome" (server request answer ""),
    allowed (server request answer ", 'ended': true"),
    must "AcceptIsRight" (server request (answer.replace "s3p" "S3p")),
    must "ChoosesOfferedSubprotocol" (server offer (plus answer "Sec-WebSocket-Protocol: A")),
    must "ReportsItsChoice" (server offer (plus answer "Sec-WebSocket-Protocol: a")),
    allowed (server offer (plus answer "Sec-WebSocket-Protocol: a")
      (more := ", 'profile': {'reports_subprotocol': false}")),
    must "ChoosesOfferedExtensions" (server request (plus answer "Sec-WebSocket-Extensions: e")),
    allowed (server (plus request "Sec-WebSocket-Extensions: E ; p = \"\\v\"")
      (plus answer "Sec-WebSocket-Extensions: e")),
    strict "TakesValidRequest" (server request refusal ""),
    allowed (server request refusal "" ", 'profile': {'admits': false}"),
    strict "RefusesWithStatus" (server version8 "" ""),
    must "RefusesWithStatus" (server version8 (head ["HTTP/1.1 200 OK"]) ""),
    must "NamesItsVersions" (server version8 refusal ""),
    allowed (server version8 (plus refusal "Sec-WebSocket-Version: 13") ""),
    strict "AddsNoLine" (server request (plus answer "X: 1\r\nInjected: 1") (more := injecting)),
    allowed (server (request ++ "a Ping") (answer ++ "a Pong\nInjected") (more := injecting)),
    allowed (client answer),
    allowed (client (head ["HTTP/1.1 103 Early Hints"] ++ answer)),
    must "AddsNoLine" (client "" "" (request.replace "/ " "/\r\nInjected ") path),
    allowed (client "" "" (request.replace "/ " "/%0D%0AInjected ") path),
    must "RequestIsValid" (client "" "" (request.replace "==" "")),
    must "WaitsForResponse" (client "" "" (request ++ "x")),
    must "WaitsForHead" (client answer (before := opened)),
    must "ResponseIsSound" (client (answer.replace "xOo=" "xOo")),
    strict "ResponseIsSound" (client (plus answer "Upgrade: websocket")),
    must "ReportsTheChoice" (client answer ", 'opened': '61'"),
    must "FailsOnFlaw" (client (answer.replace "xOo=" "xOo") ""),
    strict "TakesValidResponse" (client answer ", 'ended': true"),
    allowed (client answer ", 'ended': true" offer)]

def mistakes : List (String × String) := [
  ("{'steps': [], 'handshake': {'nonce': '00'}}", "handshake: nonce: expected 16 bytes"),
  ("{'steps': [], 'handshake': {'fields': [['58']]}}", "item 0: expected a name and a value"),
  ("{'steps': [], 'acts': [], 'handshake': {}}", "unknown key"),
  ("{'received': '', 'before': {}}", "after\\\" is missing"),
  ("{'received': '', 'before': {}, 'after': {'open': ''}}", "after: unknown key")]

end Test.Handshake
