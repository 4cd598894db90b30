import Wsfuzz.Spec.Machine

/-! Runs of any machine, and what is observed of them. -/

namespace Wsfuzz

@[simp] theorem received_nil : received [] = [] := rfl
@[simp] theorem received_byte (b inputs) : received (.byte b :: inputs) = b :: received inputs :=
  rfl
@[simp] theorem received_call (c inputs) : received (.call c :: inputs) = received inputs := rfl
@[simp] theorem received_eof (inputs) : received (.eof :: inputs) = received inputs := rfl

@[simp] theorem received_append (xs ys) : received (xs ++ ys) = received xs ++ received ys :=
  List.filterMap_append

@[simp] theorem received_bytes (bytes : List UInt8) : received (bytes.map .byte) = bytes := by
  induction bytes <;> simp [*]

@[simp] theorem events_nil : events [] = [] := rfl
@[simp] theorem events_event (e outputs) : events (.event e :: outputs) = e :: events outputs := rfl
@[simp] theorem events_sent (bytes outputs) : events (.sent bytes :: outputs) = events outputs :=
  rfl

@[simp] theorem events_append (xs ys) : events (xs ++ ys) = events xs ++ events ys :=
  List.filterMap_append

@[simp] theorem mem_events {e outputs} : e ∈ events outputs ↔ .event e ∈ outputs := by
  induction outputs with
  | nil => simp
  | cons output _ ih => cases output <;> simp [ih]

@[simp] theorem sentBytes_nil : sentBytes [] = [] := rfl
@[simp] theorem sentBytes_event (e outputs) : sentBytes (.event e :: outputs) = sentBytes outputs :=
  rfl

@[simp] theorem sentBytes_sent (bytes outputs) :
    sentBytes (.sent bytes :: outputs) = bytes ++ sentBytes outputs := rfl

@[simp] theorem sentBytes_append (xs ys) : sentBytes (xs ++ ys) = sentBytes xs ++ sentBytes ys :=
  List.flatMap_append

namespace Machine

variable {m : Machine} {cfg : Config} {s : m.State}

@[simp] theorem after_nil : m.after cfg s [] = s := rfl
@[simp] theorem outputs_nil : m.outputs cfg s [] = [] := rfl

@[simp] theorem after_cons (input inputs) :
    m.after cfg s (input :: inputs) = m.after cfg (m.step cfg s input).1 inputs := rfl

@[simp] theorem outputs_cons (input inputs) : m.outputs cfg s (input :: inputs) =
    (m.step cfg s input).2 ++ m.outputs cfg (m.step cfg s input).1 inputs := rfl

theorem after_append (xs ys) : m.after cfg s (xs ++ ys) = m.after cfg (m.after cfg s xs) ys := by
  induction xs generalizing s <;> simp [*]

theorem outputs_append (xs ys) :
    m.outputs cfg s (xs ++ ys) = m.outputs cfg s xs ++ m.outputs cfg (m.after cfg s xs) ys := by
  induction xs generalizing s <;> simp [*]

theorem Reachable.init : m.Reachable cfg m.init := ⟨[], rfl⟩

theorem Reachable.after (h : m.Reachable cfg s) (inputs) : m.Reachable cfg (m.after cfg s inputs) :=
  let ⟨history, h⟩ := h
  ⟨history ++ inputs, by rw [after_append, h]⟩

end Machine

/-- Induction that grows a list at its end, as a history grows. -/
@[elab_as_elim] theorem snoc_induction {α : Type} {P : List α → Prop} (xs : List α) (nil : P [])
    (snoc : ∀ xs x, P xs → P (xs ++ [x])) : P xs := by
  rw [← xs.reverse_reverse]
  induction xs.reverse with
  | nil => exact nil
  | cons x xs ih => rw [List.reverse_cons]; exact snoc _ _ ih

end Wsfuzz
