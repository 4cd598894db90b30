import Wsfuzz.Thm.Chunking.Effects

/-! How the peer's bytes are cut into reads does not matter. -/

namespace Wsfuzz

/-- Consecutive reads. `consumed` counts from the start of the first. -/
def Machine.readAll (m : Machine) (cfg : Config) (s : m.State) :
    List ByteArray → m.State × List Effect
  | [] => (s, [])
  | data :: reads =>
    let now := m.read cfg s data
    let later := m.readAll cfg now.1 reads
    (later.1, now.2.toList ++ later.2.map (.shift data.size))

def joinReads (reads : List ByteArray) : List UInt8 := reads.flatMap (·.data.toList)

def C07 (m : Machine) : Prop :=
  ∀ cfg s reads,
    (∀ others, joinReads others = joinReads reads →
      m.readAll cfg s others = m.readAll cfg s reads) ∧
    ((m.readAll cfg s reads).1, (m.readAll cfg s reads).2.flatMap (·.outputs)) =
      m.run cfg s ((joinReads reads).map .byte)

private theorem readAll_eq (cfg c reads) : model.readAll cfg c reads =
    (model.after cfg c ((joinReads reads).map .byte), effects cfg c 0 (joinReads reads)) := by
  induction reads generalizing c with
  | nil => rfl
  | cons data reads ih =>
    simp [Machine.readAll, read_eq, ih, joinReads, effects_append, shift_effects,
      Machine.after_append]

/-- C-07 (6). Cutting consecutive reads differently changes neither the events, the bytes sent, the
offsets at which they come, nor the final state. They are those of `step`, a byte at a time, so
every other theorem holds of whole reads too. -/
theorem chunking_invariant : C07 model := fun cfg c reads =>
  ⟨fun others same => by rw [readAll_eq, readAll_eq, same],
    by rw [readAll_eq, outputs_effects, Machine.run]⟩

example : joinReads [⟨#[0x81]⟩, ⟨#[]⟩, ⟨#[1, 0x61]⟩] = joinReads [⟨#[0x81, 1, 0x61]⟩] := rfl

end Wsfuzz
