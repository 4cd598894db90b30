import Wsfuzz.Thm.Deflate.Heads
import Wsfuzz.Thm.Deflate.Messages
import Wsfuzz.Thm.Handshake.Samples

/-! Setups and messages for examples and refutations. The payloads are those of RFC 7692, 7.2.3. -/

namespace Wsfuzz.Deflate.Sample

open Handshake (Bytes Head)
open scoped Handshake

def server : Setup := { Handshake.Sample.server with }
def client : Setup := { Handshake.Sample.client with }

def request (offer : Bytes) : Head := Handshake.Sample.request [Handshake.Sample.extension offer]
def response (answer : Bytes) : Head := Handshake.Sample.response [Handshake.Sample.extension answer]

def terms : Terms := client.terms {}

def hello : Bytes := b#"Hello"

def deflated : Bytes := [0xF2, 0x48, 0xCD, 0xC9, 0xC9, 0x07, 0x00]

/-- `hello` in a stored block, which costs the kernel least. -/
def stored : Bytes := deflate true hello

/-- `hello` as a literal, and then a distance of 5. -/
def again : Bytes := [0xF2, 0x00, 0x11, 0x00, 0x00]

/-- `hello` in a final block. -/
def final : Bytes := [0xF3, 0x48, 0xCD, 0xC9, 0xC9, 0x07, 0x00]

/-- The first frame of a compressed message, as a server sends it. -/
def compressed (kind : Kind) (payload : Bytes) (fin := true) : Frame :=
  { Frame.make fin kind.opcode none payload with rsv := 4 }

theorem carries (kind payload) (fin := true) (short : Sendable .client none payload := by decide) :
    Carries .client kind [compressed kind payload fin] payload fin := .first fin none payload short

theorem decompresses : Decompresses [] deflated hello := by decide +kernel

theorem decompresses_stored : Decompresses [] stored hello := (deflate_decompresses ..).1

theorem decompresses_again : Decompresses hello again hello := by decide +kernel

theorem accepts {kind} : terms.Accepts kind hello := ⟨by decide, fun _ => by decide⟩

end Wsfuzz.Deflate.Sample
