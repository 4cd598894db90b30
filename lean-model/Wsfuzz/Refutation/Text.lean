import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Text

/-! Wrong handling of text, and the statement that rejects it. -/

namespace Wsfuzz

open Sample

/-- Starts the validator afresh on each fragment. -/
abbrev forgetsCharacter := corruptingOn .continuation ({ · with message.utf8 := .start })

theorem M08_binds : ¬ M08 forgetsCharacter := fun h =>
  absurd (h.onlyValid server (arriving [masked false .text [0xE2], masked true .continuation []])
    [0xE2] 0 (by decide +kernel)) (by decide)

abbrev reportsOnly1002 := misreporting fun _ => List.map fun
  | .event (.fail _ rule) => .event (.fail 1002 rule)
  | output => output

/-- The second half of M-08 binds too. -/
example : ¬ M08 reportsOnly1002 := fun h => by
  obtain ⟨bytes, ⟨rest, eq⟩, fails⟩ := h.fails _ _ _ (masked true .text [0xFF])
    (reportsOnly1002.atStart server) (by decide) rfl nofun (show ¬ Utf8.Valid [0xFF] by decide)
  have : .event (.fail 1007 .badUtf8) ∈ reportsOnly1002.feed server {} (bytes ++ rest) := by
    rw [Machine.feed, List.map_append, Machine.outputs_append]
    exact List.mem_append_left _ fails.reported
  exact absurd (eq ▸ this) (by decide +kernel)

end Wsfuzz
