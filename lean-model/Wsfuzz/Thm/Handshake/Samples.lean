import Wsfuzz.Thm.Handshake.Parsing

/-! Setups and heads for examples and refutations. -/

namespace Wsfuzz.Handshake.Sample

/-- Its hash is a key's first three bytes, which costs the kernel nothing. -/
def setup (role : Role) : Setup :=
  { cfg := { role, limit := 200, keys := fun _ => ⟨1, 2, 3, 4⟩ }, hash := (·.take 3) }

def server := setup .server
def client := setup .client

def upgrade : List Field := [⟨b#"upgrade", b#"websocket"⟩, ⟨b#"connection", b#"upgrade"⟩]

/-- A valid request, but for the parts that are given. -/
def request (more : List Field := []) (start := b#"GET / HTTP/1.1")
    (key := b#"AAAAAAAAAAAAAAAAAAAAAA==") (version := b#"13") : Head :=
  ⟨start, more ++ ⟨b#"host", b#"h"⟩ :: ⟨b#"sec-websocket-key", key⟩ ::
    ⟨b#"sec-websocket-version", version⟩ :: upgrade⟩

/-- A valid response to `client`, but for the parts that are given. -/
def response (more : List Field := []) (accept := b#"QUFB") : Head :=
  ⟨b#"HTTP/1.1 101 ", more ++ ⟨b#"sec-websocket-accept", accept⟩ :: upgrade⟩

def protocol (value : Bytes) : Field := ⟨b#"sec-websocket-protocol", value⟩
def extension (value : Bytes) : Field := ⟨b#"sec-websocket-extensions", value⟩

theorem server_takes : server.Takes (request) := by decide +kernel
theorem client_takes : client.Takes (response) := by decide +kernel

end Wsfuzz.Handshake.Sample
