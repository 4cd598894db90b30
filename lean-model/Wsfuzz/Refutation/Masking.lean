import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Masking

/-! Wrong demands on masking, and the statements that reject them. -/

namespace Wsfuzz

open Sample

/-- Takes a key of zeros for no key at all. -/
abbrev refusesZeroKey := misreporting fun c outputs =>
  if c.receiver.decoder matches .payload { key := some ⟨0, 0, 0, 0⟩, .. } _ then
    [.event (.fail 1002 .unmaskedToServer)]
  else outputs

theorem M01_binds : ¬ M01 refusesZeroKey := fun h =>
  absurd (h.anyKey _ _ _ (masked true .binary [1]) ⟨0, 0, 0, 0⟩ rfl (refusesZeroKey.atStart server)
    (by decide +kernel)) (by decide +kernel)

/-- Receives as `role` would, whatever its own role. -/
abbrev alwaysReceivesAs (role : Role) : Machine :=
  { model with step := fun cfg => step { cfg with role } }

/-- The second half of M-01 binds too. -/
example : ¬ M01 (alwaysReceivesAs .client) := fun h =>
  h.onlyMasked _ _ _ (.make true .binary none [1]) rfl (Machine.atStart _ server) (by decide)
    (by decide +kernel) rfl

theorem M02_binds : ¬ M02 (alwaysReceivesAs .client) := fun h =>
  absurd (h _ _ _ { opcode := .text, length := 5 } (Machine.atStart _ server)
    (by decide) rfl rfl).reported (by decide +kernel)

theorem X02_binds : ¬ X02 (alwaysReceivesAs .server) := fun h =>
  absurd (h _ _ _ { opcode := .text, key } (Machine.atStart _ client) (by decide) rfl
    (by decide)).reported (by decide +kernel)

end Wsfuzz
