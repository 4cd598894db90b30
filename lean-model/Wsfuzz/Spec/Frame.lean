import Wsfuzz.Spec.Mask

/-!
# Frames and their bytes (RFC 6455, 5.2)

A `Frame` is anything that has the shape of one, legal or not, so that the theorems can speak of
every byte stream. `Spec/Valid.lean` says which frames are legal.
-/

namespace Wsfuzz

/-- The sixteen opcodes, in the order of their values. -/
inductive Opcode
  | continuation | text | binary | x3 | x4 | x5 | x6 | x7
  | close | ping | pong | xB | xC | xD | xE | xF
  deriving DecidableEq, Repr

/-- The value on the wire. `Opcode.ofNat` is the way back. -/
def Opcode.toNat (op : Opcode) : Nat := op.ctorIdx

def Opcode.isReserved : Opcode → Bool
  | .continuation | .text | .binary | .close | .ping | .pong => false
  | _ => true

/-- Control frames are those whose opcode has its top bit set (5.5). -/
def Opcode.isControl (op : Opcode) : Bool := 8 ≤ op.toNat

/-- The low `width` bytes of `n`, in network byte order. -/
def bigEndian : (width n : Nat) → List UInt8
  | 0, _ => []
  | width + 1, n => bigEndian width (n / 256) ++ [.ofNat n]

def ofBigEndian (bytes : List UInt8) : Nat := bytes.foldl (fun n b => n * 256 + b.toNat) 0

/-- The three ways to write a payload length. -/
inductive LengthForm
  | bits7 | bits16 | bits64
  deriving DecidableEq, Repr

/-- The form can write the lengths below this. -/
def LengthForm.bound : LengthForm → Nat
  | .bits7 => 126
  | .bits16 => 2 ^ 16
  | .bits64 => 2 ^ 64

/-- The size in bytes of the extended length. -/
def LengthForm.width : LengthForm → Nat
  | .bits7 => 0
  | .bits16 => 2
  | .bits64 => 8

def LengthForm.shortest (length : Nat) : LengthForm :=
  if length < 126 then .bits7 else if length < 2 ^ 16 then .bits16 else .bits64

structure Header where
  fin : Bool := true
  /-- RSV1, RSV2 and RSV3 as one number. -/
  rsv : Fin 8 := 0
  opcode : Opcode
  length : Nat := 0
  form : LengthForm := .shortest length
  /-- Present exactly when the MASK bit is set. -/
  key : Option Key := none
  deriving DecidableEq

namespace Header

/-- The header can be written: its length fits its form. -/
abbrev WellFormed (h : Header) : Prop := h.length < h.form.bound

/-- The 7-bit length field. -/
def lengthCode (h : Header) : Nat :=
  match h.form with
  | .bits7 => h.length
  | .bits16 => 126
  | .bits64 => 127

def byte0 (h : Header) : UInt8 := .ofNat (128 * h.fin.toNat + 16 * h.rsv.val + h.opcode.toNat)

def byte1 (h : Header) : UInt8 := .ofNat (128 * h.key.isSome.toNat + h.lengthCode)

/-- The header's bytes up to the last one of the length. -/
def upToLength (h : Header) : List UInt8 := h.byte0 :: h.byte1 :: bigEndian h.form.width h.length

def keyBytes (h : Header) : List UInt8 :=
  match h.key with
  | none => []
  | some key => [key.get 0, key.get 1, key.get 2, key.get 3]

def encode (h : Header) : List UInt8 := h.upToLength ++ h.keyBytes

/-- The header, and then a payload or the start of one, masked if there is a key (5.3). -/
def encodeWith (h : Header) (payload : List UInt8) : List UInt8 :=
  h.encode ++ match h.key with
    | none => payload
    | some key => mask key 0 payload

end Header

structure Frame extends Header where
  /-- Not masked. -/
  payload : List UInt8
  deriving DecidableEq

/-- The frame can be written, and its header tells the truth about its payload. -/
abbrev Frame.WellFormed (f : Frame) : Prop := f.toHeader.WellFormed ∧ f.payload.length = f.length

/-- The frame with no RSV bit and the shortest form of its length. -/
def Frame.make (fin : Bool) (opcode : Opcode) (key : Option Key) (payload : List UInt8) : Frame :=
  { fin, opcode, key, payload, length := payload.length }

def Frame.encode (f : Frame) : List UInt8 := f.encodeWith f.payload

def encodeAll (frames : List Frame) : List UInt8 := frames.flatMap Frame.encode

end Wsfuzz
