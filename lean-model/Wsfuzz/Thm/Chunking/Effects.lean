import Wsfuzz.Thm.State.Phase

/-! What `read` returns depends on the bytes alone. -/

namespace Wsfuzz

def Effect.shift (n : Nat) (e : Effect) : Effect := { e with consumed := n + e.consumed }

/-- The effects of the bytes, when `n` came before them. -/
def effects (cfg : Config) (c : Connection) (n : Nat) : List UInt8 → List Effect
  | [] => []
  | b :: bytes =>
    let next := step cfg c (.byte b)
    (if next.2.isEmpty ∧ next.1.phase = c.phase then [] else [⟨n + 1, next.2, next.1.phase⟩]) ++
      effects cfg next.1 (n + 1) bytes

variable {cfg : Config} {c : Connection}

theorem effects_of_closed (closed : c.phase = .closed) (n bytes) : effects cfg c n bytes = [] := by
  induction bytes generalizing n <;> simp [effects, step_of_closed closed, *]

theorem effects_append (n xs ys) : effects cfg c n (xs ++ ys) =
    effects cfg c n xs ++ effects cfg (model.after cfg c (xs.map .byte)) (n + xs.length) ys := by
  induction xs generalizing c n <;> simp [effects, Nat.add_assoc, Nat.add_comm 1, *]

theorem shift_effects (k n bytes) :
    (effects cfg c n bytes).map (.shift k) = effects cfg c (k + n) bytes := by
  induction bytes generalizing c n with
  | nil => rfl
  | cons b bytes ih => simp only [effects, List.map_append, ih]; split <;> rfl

theorem outputs_effects (n bytes) :
    (effects cfg c n bytes).flatMap (·.outputs) = model.outputs cfg c (bytes.map .byte) := by
  induction bytes generalizing c n with
  | nil => rfl
  | cons b bytes ih => simp only [effects, List.flatMap_append, ih]; split <;> simp_all

theorem readFrom_eq (data : ByteArray) (i : Nat) (before : Array Effect) :
    readFrom (step cfg) Connection.phase data i c before =
      (model.after cfg c ((data.data.toList.drop i).map .byte),
        before ++ effects cfg c i (data.data.toList.drop i)) := by
  have drop {i} (h : i < data.size) :
      data.data.toList.drop i = data[i] :: data.data.toList.drop (i + 1) :=
    List.drop_eq_getElem_cons h
  fun_induction readFrom (step cfg) Connection.phase data i c before
  next closed => rw [(run_of_closed closed _).1, effects_of_closed closed]; simp
  next h _ _ _ _ stepped quiet ih =>
    simp only [ih, drop h, effects, List.map_cons, Machine.after_cons, stepped]
    rw [if_pos quiet]; rfl
  next h _ _ _ _ stepped loud ih =>
    simp only [ih, drop h, effects, List.map_cons, Machine.after_cons, stepped]
    rw [if_neg loud]; simp
  next h => simp [List.drop_of_length_le (l := data.data.toList) (Nat.not_lt.mp h), effects]

theorem read_eq (data : ByteArray) : read cfg c data =
    (model.after cfg c (data.data.toList.map .byte),
      (effects cfg c 0 data.data.toList).toArray) := by
  simp [read, readFrom_eq]

end Wsfuzz
