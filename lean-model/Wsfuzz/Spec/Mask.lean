/-! Client-to-server masking (RFC 6455, 5.3). -/

namespace Wsfuzz

/-- A masking key, in wire order. -/
structure Key where
  (b0 b1 b2 b3 : UInt8)
  deriving DecidableEq, Repr, Inhabited

/-- The byte of the key that masks byte `i` of a payload. -/
def Key.get (k : Key) (i : Nat) : UInt8 :=
  match i % 4 with
  | 0 => k.b0
  | 1 => k.b1
  | 2 => k.b2
  | _ => k.b3

/-- Masks, or unmasks, bytes that begin at `offset` in their frame's payload. -/
def mask (k : Key) (offset : Nat) (bytes : List UInt8) : List UInt8 :=
  bytes.mapIdx fun i b => b ^^^ k.get (offset + i)

end Wsfuzz
