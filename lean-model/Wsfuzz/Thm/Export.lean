import Wsfuzz.Export
import Wsfuzz.Spec.Machine
import Wsfuzz.Thm.Kernels.Utf8

/-! The glue for C hands the model the bytes it was given, and keeps the state it gets back. -/

namespace Wsfuzz.Export

theorem listOf_eq (data : ByteArray) : listOf data = data.data.toList := by
  suffices ∀ i rest h, listOf.go data i rest h = data.data.toList.take i ++ rest by
    simp [listOf, this, List.take_of_length_le]
  intro i
  induction i with
  | zero => intros; rfl
  | succ i ih =>
    intro rest h
    rw [listOf.go, ih, List.take_succ_eq_append_getElem (by exact h), List.append_assoc]; rfl

theorem Session.receive_eq (s : Session) (data) : s.receive data =
    ({ s with state := (Handshake.read s.setup s.state data).1 },
      Report.ofEffects s.state.stage (Handshake.read s.setup s.state data).2) := rfl

/-- A session that starts after the handshake reads just as the connection alone does. -/
theorem read_past (s c data) : Handshake.read s (.past c) data =
    (.past (model.read s.cfg c data).1, (model.read s.cfg c data).2.map (.ofPlain 0)) := rfl

/-- The exported validator stops where `Utf8.feed`, of which B-03 speaks, first refuses. -/
theorem validateFrom_eq (data : ByteArray) (i : Nat) (first s : Utf8.State)
    (before : Utf8.feed first (data.data.toList.take i) = some s) :
    let (n, last) := validateFrom data i s
    Utf8.feed first (data.data.toList.take n) = some last ∧
      (n < data.size → Utf8.feed first (data.data.toList.take (n + 1)) = none) := by
  have snoc {i s} (h : i < data.size)
      (before : Utf8.feed first (data.data.toList.take i) = some s) :
      Utf8.feed first (data.data.toList.take (i + 1)) = Utf8.next s data[i] := by
    rw [List.take_succ_eq_append_getElem (by exact h), Utf8.feed_append, before]
    simp [Utf8.feed_cons]; rfl
  fun_induction validateFrom data i s
  next h _ accepted ih => exact ih ((snoc h before).trans accepted)
  next h refused => exact ⟨before, fun _ => (snoc h before).trans refused⟩
  next h => exact ⟨before, (absurd · h)⟩

end Wsfuzz.Export
