import Wsfuzz.Thm.Handshake

/-! Ways to put a fault into the handshake, and consequences of statements that one run can deny. -/

namespace Wsfuzz.Handshake

/-- The model, acting in another way on a whole head. -/
abbrev concluding (fault : Setup → List Bytes → State × List Output) : Machine :=
  { model with
    step s state input := match state, input with
      | .handshaking p, .byte b => match p.next s.headLimit b with
        | .more p => (.handshaking p, [])
        | .whole lines => fault s lines
        | .broken reason => fail s reason
      | _, _ => step s state input }

/-- The model, taking each head for another. -/
abbrev misreading (fault : Setup → Head → Head) : Machine :=
  concluding fun s lines => conclude s (fault s (.ofLines lines)).lines

/-- The model, taking the value of each field of this name for another. -/
abbrev misreadingField (name : Bytes) (fault : Setup → Bytes → Bytes) : Machine :=
  misreading fun s h => { h with
    fields := h.fields.map fun f => if lower f.name = name then ⟨name, fault s (trim f.text)⟩ else f }

variable {m : Machine} {s : Setup} {bytes : Bytes}

theorem Machine.Refuses.reported {fault} (refuses : m.Refuses s bytes fault) :
    opening (m.feed s bytes) = none := by
  obtain ⟨_, -, -, outputs, -⟩ := refuses
  rw [outputs]; split <;> rfl

/-- A machine that opens on a head without `P` does not require `P`. -/
theorem Machine.Requires.denied {P} (requires : m.Requires s P) (h : Head)
    (opens : s.Reads h ∧ ¬ P h ∧ opening (m.feed s h.encode) ≠ none := by decide +kernel) : False :=
  (requires.2 h opens.1 opens.2.1).elim fun _ refuses => opens.2.2 refuses.reported

/-- The heads of which `WhenOpening` speaks are those that were received and sent. -/
theorem Machine.WhenOpening.of {P} (when : m.WhenOpening s P) (theirs ours : Head) (p : Bytes)
    (run : theirs.WellFormed ∧ ours.WellFormed ∧
      m.run s (theirs.encode.map .byte) = [.opened p, .head ours.encode] := by decide +kernel) :
    P theirs ours p := by
  obtain ⟨_, _, formed, came, also, went, holds⟩ :=
    when (theirs.encode.map .byte) p (by rw [run.2.2]; rfl)
  rwa [formed.unique run.1 came (by simp),
    also.unique run.2.1 went (by simp [run.2.2, written])] at holds

end Wsfuzz.Handshake
