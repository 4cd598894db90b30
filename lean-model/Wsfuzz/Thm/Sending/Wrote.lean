import Wsfuzz.Thm.Sending.Unique
import Wsfuzz.Thm.Sending.Writes

/-! How the properties speak of what is sent: the bytes on the wire, read as frames. -/

namespace Wsfuzz

/-- The bytes that a new connection sends for the inputs are exactly these frames. -/
def Machine.Wrote (m : Machine) (cfg : Config) (inputs : List Input) (frames : List Frame) : Prop :=
  (∀ f ∈ frames, f.WellFormed) ∧ sentBytes (m.outputs cfg m.init inputs) = encodeAll frames
  deriving Decidable

/-- Whatever happens, the bytes sent are whole frames, and those satisfy `P`. -/
def Machine.Sends (m : Machine) (P : Config → List Frame → Prop) : Prop :=
  ∀ cfg inputs, ∃ frames, m.Wrote cfg inputs frames ∧ P cfg frames

/-- There is no choice in the frames, so one run that sends the wrong ones refutes `Sends`. -/
theorem Machine.not_sends {m : Machine} {P} (cfg inputs frames)
    (h : m.Wrote cfg inputs frames ∧ ¬ P cfg frames) : ¬ m.Sends P := fun sends =>
  have ⟨_, wrote, holds⟩ := sends cfg inputs
  h.2 (encodeAll_injective wrote.1 h.1.1 (wrote.2.symm.trans h.1.2) ▸ holds)

/-- What `Writes` says of the frames that a new connection sends. -/
structure Sent (cfg : Config) (inputs : List Input) (frames : List Frame) : Prop where
  wrote : model.Wrote cfg inputs frames
  count : (model.after cfg {} inputs).framesSent = frames.length
  valid : ∃ limit, ValidFrames { role := cfg.role.peer, limit } frames
  keys : ∀ n f, frames[n]? = some f → f.key = cfg.key n
  order : frames.Pairwise fun f g => f.opcode = .close → g.opcode = .pong
  isOpen : (model.after cfg {} inputs).phase = .open → ∀ f ∈ frames, f.opcode ≠ .close
  isClosing : (model.after cfg {} inputs).phase = .closing → ∃ f ∈ frames, f.opcode = .close

theorem Writes.sent {cfg inputs calls} (w : Writes cfg {} inputs calls (model.after cfg {} inputs)
    (model.outputs cfg {} inputs)) : Sent cfg inputs (cfg.frames 0 calls) := by
  have valid := validFrames_of_accepted (cfg := cfg) (s := .idle)
    (ctx := { role := cfg.role.peer, limit := _ }) trivial w.accepted rfl
    (Nat.le_of_eq (Nat.zero_add _)) 0
  have opcodes := cfg.opcodes_frames 0 calls
  have closes : (∃ f ∈ cfg.frames 0 calls, f.opcode = .close) ↔ ∃ c ∈ calls, c.opcode = .close := by
    rw [← List.mem_map (f := fun f : Frame => f.opcode), opcodes, List.mem_map]
  refine ⟨⟨fun f sent => ?_, w.bytes⟩, ?_, ⟨_, valid⟩, fun n f h => ?_, ?_, fun isOpen => ?_,
    fun closing => ?_⟩
  · exact (valid.exists_valid f sent).elim fun _ v => v.wellFormed
  · simpa [w.count] using (congrArg List.length opcodes).symm
  · simpa using cfg.key_frames 0 calls h
  · have := (List.pairwise_map (R := fun a b : Opcode => a = .close → b = .pong)).mpr w.order
    rwa [← opcodes, List.pairwise_map] at this
  · simpa using mt closes.mp (by simpa using (w.stillOpen isOpen).2)
  · exact closes.mpr ((w.leftOpen rfl (by simp [closing])).resolve_right (by simp [closing]))

theorem exists_sent (cfg inputs) : ∃ frames, Sent cfg inputs frames :=
  (writes_run (c := {}) rfl inputs).elim fun _ w => ⟨_, w.sent⟩

theorem sends_of_sent {P : Config → List Frame → Prop}
    (h : ∀ {cfg inputs frames}, Sent cfg inputs frames → P cfg frames) : model.Sends P :=
  fun cfg inputs => (exists_sent cfg inputs).imp fun _ sent => ⟨sent.wrote, h sent⟩

theorem tidy_after (cfg inputs) : (model.after cfg {} inputs).receiver.Tidy :=
  (writes_run (c := {}) rfl inputs).elim fun _ w => w.tidy

end Wsfuzz
