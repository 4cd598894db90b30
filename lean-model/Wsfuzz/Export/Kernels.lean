import Wsfuzz.Export.Report

/-! The mask and UTF-8 kernels. -/

namespace Wsfuzz.Export

@[export wsfuzz_model_mask]
def maskBytes (key : ByteArray) (offset : UInt64) (data : ByteArray) : ByteArray :=
  (mask (keyAt key 0) offset.toNat (listOf data)).toByteArray

/-- The index of the first byte from `i` on that is refused, or the size; and the state there. -/
def validateFrom (data : ByteArray) (i : Nat) (s : Utf8.State) : Nat × Utf8.State :=
  if h : i < data.size then
    match Utf8.next s data[i] with
    | some s => validateFrom data (i + 1) s
    | none => (i, s)
  else (i, s)
termination_by data.size - i

/-- A state crosses to C as its index, which for `start` is zero. -/
@[export wsfuzz_model_validate_utf8]
def validateUtf8 (state : UInt64) (data : ByteArray) : Nat × Nat :=
  let (accepted, s) := validateFrom data 0 (.ofNat state.toNat)
  (accepted, s.ctorIdx)

@[export wsfuzz_model_utf8_is_complete]
def utf8IsComplete (state : UInt64) : Bool := Utf8.State.ofNat state.toNat = .start

end Wsfuzz.Export
