import Wsfuzz.Spec.Sender

/-!
# Sending once compression is agreed (RFC 7692, 6.1 and 7.2.1)

The blocks are the sender's choice. The model writes stored ones, which refer to nothing, and so
keep to any window.
-/

namespace Wsfuzz.Deflate

/-- What follows the header bits of an empty stored block. A message's last frame leaves it out. -/
def tail : List UInt8 := [0x00, 0x00, 0xFF, 0xFF]

/-- A stored block that is not final (RFC 1951, 3.2.4). It holds at most 65,535 bytes. -/
def storedBlock (data : List UInt8) : List UInt8 :=
  let low := UInt8.ofNat data.length
  let high := UInt8.ofNat (data.length / 256)
  0x00 :: low :: high :: ~~~low :: ~~~high :: data

/-- The data in at most `most` stored blocks, and then `rest`. -/
def storedBlocks (rest : List UInt8) : (most : Nat) → (data : List UInt8) → List UInt8
  | 0, _ => rest
  | most + 1, data =>
    if data.isEmpty then rest
    else storedBlock (data.take 65535) ++ storedBlocks rest most (data.drop 65535)

/-- The payload of a fragment with these data. -/
def deflate (fin : Bool) (data : List UInt8) : List UInt8 :=
  storedBlocks (0x00 :: if fin then [] else tail) data.length data

/-- The frame that a call stands for. RSV1 is the highest of the three bits. -/
def frameOf (call : Call) (key : Option Key) : Frame :=
  match call with
  | .start kind fin data => { Frame.make fin kind.opcode key (deflate fin data) with rsv := 4 }
  | .continuation fin data => .make fin .continuation key (deflate fin data)
  | call => call.frame key

end Wsfuzz.Deflate
