import Wsfuzz.Thm.Receiving.Connection
import Wsfuzz.Thm.Sending.Wrote

/-! The closing handshake's two halves: a Close closes, and no side closes without sending one. -/

namespace Wsfuzz

variable {cfg : Config} {inputs : List Input} {frames : List Frame}

/-- Whole frames with a Close among them close the connection, be they valid or not. -/
theorem closed_of_close_received (wf : ∀ f ∈ frames, f.WellFormed) (close : ¬ NoClose frames)
    (bytes : received inputs = encodeAll frames) : (model.after cfg {} inputs).phase = .closed := by
  refine Decidable.byContradiction fun alive => ?_
  have survives := survivor_of_live (Connection.live_eq_some.mpr ⟨alive, rfl⟩)
  rw [bytes, Connection.live_init cfg] at survives
  have valid := valid_of_survivor cfg.start_suits wf (by simp [survives])
  simp [survivor_frames cfg.start_suits valid, close] at survives

theorem close_sent_of_closed (lasts : .eof ∉ inputs)
    (closed : (model.after cfg {} inputs).phase = .closed) :
    ∃ frames, model.Wrote cfg inputs frames ∧ ¬ NoClose frames := by
  obtain ⟨calls, writes⟩ := writes_run (cfg := cfg) (c := {}) rfl inputs
  have sent := (writes.leftOpen rfl (by simp [closed])).resolve_right (lasts ·.2)
  rw [← List.mem_map (f := Call.opcode), ← cfg.opcodes_frames 0, List.mem_map] at sent
  exact ⟨_, writes.sent.wrote, fun noClose => sent.elim fun f h => noClose f h.1 h.2⟩

end Wsfuzz
