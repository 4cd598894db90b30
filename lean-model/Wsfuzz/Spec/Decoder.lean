import Wsfuzz.Spec.Frame
import Wsfuzz.Spec.Interface

/-!
# The frame layer (RFC 6455, 5.2)

Reads one frame a byte at a time, and judges each rule that needs no knowledge of messages at the
byte that completes its field.
-/

namespace Wsfuzz

/-- The field that comes next. `h` holds the fields read so far. -/
inductive Decoder
  | byte0
  | byte1 (h : Header)
  | length (h : Header) (masked : Bool) (seen : List UInt8)
  | key (h : Header) (seen : List UInt8)
  /-- The header is complete, and `offset` bytes of the payload are read. -/
  | payload (h : Header) (offset : Nat)
  deriving DecidableEq

/-- What a byte tells the message layer. -/
inductive Field
  | nothing
  | opcode (op : Opcode)
  | length (op : Opcode) (length : Nat)
  /-- One byte of payload, unmasked. -/
  | payload (op : Opcode) (b : UInt8)

namespace Decoder

/-- FIN, the RSV bits and the opcode. -/
def readByte0 (b : UInt8) : Except Rule (Decoder × Field) :=
  let fin : Bool := 128 ≤ b.toNat
  let opcode := Opcode.ofNat (b.toNat % 16)
  if b.toNat / 16 % 8 ≠ 0 then .error .reservedBit
  else if opcode.isReserved then .error .reservedOpcode
  else if opcode.isControl ∧ fin = false then .error .fragmentedControl
  else .ok (.byte1 { fin, opcode }, .opcode opcode)

/-- The length is complete, in any of its forms. -/
def endLength (h : Header) (masked : Bool) : Except Rule (Decoder × Field) :=
  if 2 ^ 63 ≤ h.length then .error .lengthTopBit
  else if h.form ≠ .shortest h.length then .error .lengthNotShortest
  else .ok (if masked then .key h [] else .payload h 0, .length h.opcode h.length)

/-- The MASK bit and the 7-bit length. -/
def readByte1 (role : Role) (h : Header) (b : UInt8) : Except Rule (Decoder × Field) :=
  let masked : Bool := 128 ≤ b.toNat
  let code := b.toNat % 128
  if role = .server ∧ masked = false then .error .unmaskedToServer
  else if role = .client ∧ masked then .error .maskedToClient
  else if h.opcode.isControl ∧ 125 < code then .error .longControl
  else if h.opcode = .close ∧ code = 1 then .error .shortClose
  else if code = 126 then .ok (.length { h with form := .bits16 } masked [], .nothing)
  else if code = 127 then .ok (.length { h with form := .bits64 } masked [], .nothing)
  else endLength { h with form := .bits7, length := code } masked

/-- `seen` is the extended length so far. -/
def readLength (h : Header) (masked : Bool) (seen : List UInt8) : Except Rule (Decoder × Field) :=
  if seen.length < h.form.width then .ok (.length h masked seen, .nothing)
  else endLength { h with length := ofBigEndian seen } masked

def readKey (h : Header) : (seen : List UInt8) → Decoder
  | [k0, k1, k2, k3] => .payload { h with key := some ⟨k0, k1, k2, k3⟩ } 0
  | seen => .key h seen

@[inline] def unmask (h : Header) (offset : Nat) (b : UInt8) : UInt8 :=
  match h.key with
  | none => b
  | some k => b ^^^ k.get offset

/-- Takes one byte. Once `ended` reports the frame's end, the caller goes on from `.byte0`. -/
@[inline] def next (role : Role) (d : Decoder) (b : UInt8) : Except Rule (Decoder × Field) :=
  match d with
  | .byte0 => readByte0 b
  | .byte1 h => readByte1 role h b
  | .length h masked seen => readLength h masked (seen ++ [b])
  | .key h seen => .ok (readKey h (seen ++ [b]), .nothing)
  | .payload h offset => .ok (.payload h (offset + 1), .payload h.opcode (unmask h offset b))

/-- The frame's header, if all of its payload is read. -/
@[inline] def ended : Decoder → Option Header
  | .payload h offset => if offset = h.length then some h else none
  | _ => none

end Decoder

end Wsfuzz
