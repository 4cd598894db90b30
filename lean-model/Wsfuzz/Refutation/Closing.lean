import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Closing

/-! Wrong handling of the peer's Close, and the statements that reject it. -/

namespace Wsfuzz

open Sample

/-- Answers every Close with 1000, even after its own. -/
abbrev alwaysAnswers1000 := misreporting fun
  | _, .event (.close code reason) :: _ =>
    [.event (.close code reason), server.control 0 .close (bigEndian 2 1000)]
  | _, outputs => outputs

theorem S05Open_binds : ¬ S05Open alwaysAnswers1000 := fun h =>
  let ⟨n, answers⟩ := h _ _ _ (masked true .close (bigEndian 2 1001)) 1001 []
    (alwaysAnswers1000.atStart server) (by decide +kernel) (by decide) rfl
  absurd (server_control n .. ▸ answers) (by decide +kernel)

theorem S05Closing_binds : ¬ S05Closing alwaysAnswers1000 := fun h =>
  absurd (h _ _ _ (masked true .close []) 1005 []
    (alwaysAnswers1000.atBoundary server [.call .emptyClose] [])
    (by decide +kernel) (by decide) (by decide +kernel)) (by decide +kernel)

/-- Reads 1005 as 1000. -/
abbrev accepts1005 := misreading fun c b =>
  if c.receiver.assembler.control.bytes ++ [b] = bigEndian 2 1005 then 0xE8 else b

theorem M07_binds : ¬ M07 accepts1005 := fun h =>
  absurd (h _ _ _ { opcode := .close, length := 2 } 1005 (accepts1005.atStart client)
    (by decide) rfl (by decide) (by decide) (by decide)).reported (by decide +kernel)

abbrev takesShortCloseForEmpty := misreading fun c b =>
  if c.receiver.decoder = .byte1 { opcode := .close } ∧ b = 1 then 0 else b

theorem X03_binds : ¬ X03 takesShortCloseForEmpty := fun h =>
  absurd (h _ _ _ { opcode := .close, length := 1 } (takesShortCloseForEmpty.atStart client)
    (by decide) rfl rfl).reported (by decide +kernel)

end Wsfuzz
