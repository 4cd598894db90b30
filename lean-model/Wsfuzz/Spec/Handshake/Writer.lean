import Wsfuzz.Spec.Handshake.Setup

/-!
# The heads that are sent (RFC 6455, 4.1 and 4.2.2)
-/

namespace Wsfuzz.Handshake

/-- A field that is sent only if it has a value. -/
def Field.optional (name value : Bytes) : List Field := if value = [] then [] else [.of name value]

def Strings.extraFields (s : Strings) : List Field := s.fields.map fun field => .of field.1 field.2

/-- The elements with a comma and a space between each two. -/
def commaSeparated : List Bytes → Bytes
  | [] => []
  | first :: rest => first ++ rest.flatMap (b#", " ++ ·)

def Setup.request (s : Setup) : Head where
  start := b#"GET " ++ s.path ++ b#" HTTP/1.1"
  fields :=
    [.of b#"Host" s.host, .of b#"Upgrade" b#"websocket", .of b#"Connection" b#"Upgrade",
      .of b#"Sec-WebSocket-Key" s.key, .of b#"Sec-WebSocket-Version" b#"13"] ++
    Field.optional b#"Origin" s.origin ++
    Field.optional b#"Sec-WebSocket-Protocol" (commaSeparated s.subprotocols) ++ s.extraFields

/-- The 101. -/
def Setup.answer (s : Setup) (key subprotocol : Bytes) : Head where
  start := b#"HTTP/1.1 101 Switching Protocols"
  fields :=
    [.of b#"Upgrade" b#"websocket", .of b#"Connection" b#"Upgrade",
      .of b#"Sec-WebSocket-Accept" (acceptValue s.hash key)] ++
    Field.optional b#"Sec-WebSocket-Protocol" subprotocol ++ s.extraFields

def Fault.refusal (fault : Fault) : Head :=
  let plain (start : Bytes) : Head :=
    ⟨start, [.of b#"Connection" b#"close", .of b#"Content-Length" b#"0"]⟩
  match fault with
  | .otherVersion =>
    ⟨b#"HTTP/1.1 426 Upgrade Required",
      [.of b#"Upgrade" b#"websocket", .of b#"Connection" b#"Upgrade, close",
        .of b#"Sec-WebSocket-Version" b#"13", .of b#"Content-Length" b#"0"]⟩
  | .longHead => plain b#"HTTP/1.1 431 Request Header Fields Too Large"
  | .badString => plain b#"HTTP/1.1 500 Internal Server Error"
  | _ => plain b#"HTTP/1.1 400 Bad Request"

end Wsfuzz.Handshake
