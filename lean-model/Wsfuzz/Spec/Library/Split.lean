import Wsfuzz.Spec.Frame

/-!
# Cutting bytes into frames (RFC 6455, 5.2)

The inverse of `Frame.encode`, for valid and invalid frames alike.
-/

namespace Wsfuzz

/-- The header that the bytes start with. Missing bytes are read as zeros. -/
def Header.parse (bytes : List UInt8) : Header :=
  let byte i := bytes.getD i 0
  let code := (byte 1).toNat % 128
  let form : LengthForm := if code = 126 then .bits16 else if code = 127 then .bits64 else .bits7
  let key i := byte (2 + form.width + i)
  { fin := 128 ≤ (byte 0).toNat
    rsv := .ofNat 8 ((byte 0).toNat / 16)
    opcode := .ofNat ((byte 0).toNat % 16)
    form
    length := if form = .bits7 then code else ofBigEndian ((List.range' 2 form.width).map byte)
    key := if 128 ≤ (byte 1).toNat then some ⟨key 0, key 1, key 2, key 3⟩ else none }

/-- The size on the wire of the frame with this header. -/
def Header.frameSize (h : Header) : Nat := h.encode.length + h.length

/-- The frame that the bytes start with, and as much of its payload as they hold. -/
def Frame.parse (bytes : List UInt8) : Frame :=
  let h := Header.parse bytes
  let body := (bytes.drop h.encode.length).take h.length
  { h with payload := match h.key with | none => body | some key => mask key 0 body }

/-- The bytes are less than a frame. -/
def NoWholeFrame (bytes : List UInt8) : Prop := ∀ f : Frame, f.WellFormed → ¬ f.encode <+: bytes

/-- The whole frames that the bytes start with, and what is left. -/
def split (bytes : List UInt8) : List Frame × List UInt8 := go bytes.length bytes
where
  go : (most : Nat) → List UInt8 → List Frame × List UInt8
  | 0, bytes => ([], bytes)
  | most + 1, bytes =>
    let size := (Header.parse bytes).frameSize
    if (bytes.take size).length < size then ([], bytes)
    else
      let (frames, rest) := go most (bytes.drop size)
      (Frame.parse bytes :: frames, rest)

end Wsfuzz
