import Wsfuzz.Spec.Deflate.Inflater
import Wsfuzz.Spec.Receiver

/-!
# Receiving once compression is agreed (RFC 7692, 6.2)

The plain receiver reads every header, and all control frames and uncompressed messages. Of a
compressed message it sees neither RSV1 nor the payload, so to it that message is an empty one.
-/

namespace Wsfuzz.Deflate

/-- What stays fixed once compression is agreed. -/
structure Terms extends Config where
  /-- The peer's `no_context_takeover` was not agreed. -/
  keepsWindow : Bool

inductive Compression
  /-- No compressed message is in progress. -/
  | idle (window : ByteArray)
  | active (inflater : Inflater)

structure Receiver where
  plain : Wsfuzz.Receiver := {}
  compression : Compression := .idle .empty

/-- What one byte leads to. -/
inductive Result
  | ok (receiver : Receiver) (event : Option Event)
  | broke (rule : Rule)
  | failed (fault : Fault)

/-- The limit does not bind a compressed message's frames, and no length reaches this one. -/
def Terms.unlimited (t : Terms) : Config := { t.toConfig with limit := 2 ^ 63 }

/-- Adds the layer to what the plain receiver made of a byte. Where that delivers the empty stand-in
for a compressed message, the inflated message takes its place. -/
@[inline] def Compression.after (t : Terms) (c : Compression) :
    Except Rule (Wsfuzz.Receiver × Option Event) → Result
  | .error rule => .broke rule
  | .ok (plain, event) =>
    match event, c with
    | some (.message _), .active z =>
      match z.finalFault with
      | some fault => .failed fault
      | none => .ok ⟨plain, .idle (if t.keepsWindow then z.inflated.window else .empty)⟩
          (some (.message z.inflated.message))
    | event, c => .ok ⟨plain, c⟩ event

/-- Hands a byte to the plain receiver. -/
@[inline] def Receiver.pass (t : Terms) (r : Receiver) (b : UInt8) : Result :=
  let cfg := match r.compression with | .idle _ => t.toConfig | .active _ => t.unlimited
  r.compression.after t (r.plain.next cfg b)

/-- Takes the first byte of a header, which has RSV1 and no other RSV bit. -/
def Receiver.begin (t : Terms) (r : Receiver) (b : UInt8) : Result :=
  let opcode := Opcode.ofNat (b.toNat % 16)
  if opcode ≠ .text ∧ opcode ≠ .binary then .failed .strayRsv1
  else match r.compression with
    | .active _ => .broke .interleavedMessage
    | .idle window =>
      let inflated := { kind := if opcode = .text then .text else .binary, bytes := window }
      Receiver.pass t ⟨r.plain, .active { inflated }⟩ (b - 0x40)

/-- Takes byte `offset` of the payload of a compressed message's frame. -/
@[inline] def Inflater.receive (t : Terms) (z : Inflater) (h : Header) (offset : Nat)
    (assembler : Assembler) (b : UInt8) : Result :=
  let z := z.next t.limit (Decoder.unmask h offset b)
  let plain : Wsfuzz.Receiver := ⟨.payload h (offset + 1), assembler⟩
  if offset + 1 ≠ h.length then .ok ⟨plain, .active z⟩ none
  else match z.inflated.urgent with
    | some fault => .failed fault
    | none => (Compression.active z).after t plain.settle

@[inline] def Receiver.next (t : Terms) (r : Receiver) (b : UInt8) : Result :=
  match r with
  | ⟨⟨.byte0, assembler⟩, c⟩ =>
    if b.toNat / 16 % 8 = 4 then begin t ⟨⟨.byte0, assembler⟩, c⟩ b
    else pass t ⟨⟨.byte0, assembler⟩, c⟩ b
  | ⟨⟨.payload h offset, assembler⟩, .active z⟩ =>
    if h.opcode.isControl then pass t ⟨⟨.payload h offset, assembler⟩, .active z⟩ b
    else z.receive t h offset assembler b
  | r => r.pass t b

end Wsfuzz.Deflate
