import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Fragments

/-! Wrong ways to join fragments, and the statements that reject them. -/

namespace Wsfuzz

open Sample

abbrev dropsEmptyMessages := misreporting fun _ =>
  List.filter (!· matches .event (.message ⟨_, []⟩))

theorem F01_binds : ¬ F01 dropsEmptyMessages := fun h =>
  absurd (h _ _ _ (masked true .text []) .text (dropsEmptyMessages.atStart server)
    (by decide +kernel) rfl rfl) (by decide +kernel)

abbrev endsAtFirstContinuation := misreadingByte0 fun b => if b = 0x00 then 0x80 else b

theorem F02_binds : ¬ F02 endsAtFirstContinuation := fun h =>
  let ⟨_, delivers⟩ :=
    h.delivers _ _ _ _ _ (endsAtFirstContinuation.atStart server) euro_valid euro_fragmented
  absurd (congrArg List.length delivers.reported) (show _ ≠ 1 by decide +kernel)

/-- Hands over an unfinished message when the transport ends. -/
abbrev flushesAtEof := misreporting fun c outputs =>
  if outputs = [.event (.close 1006 [])] then
    .event (.message ⟨.binary, c.receiver.assembler.message.bytes⟩) :: outputs
  else outputs

/-- The second half of F-02 binds too. -/
example : ¬ F02 flushesAtEof := fun h =>
  nomatch h.only server (arriving (euro.take 1)) .eof ⟨.binary, [0xE2, 0x82]⟩ (by decide +kernel)

abbrev startsOnContinuation := misreading fun c b =>
  if c.receiver = {} ∧ b &&& 0x0F = 0 then b ||| 0x02 else b

theorem F03_binds : ¬ F03 startsOnContinuation := fun h =>
  absurd (h _ _ _ { opcode := .continuation } (startsOnContinuation.atStart server)
    (by decide) rfl rfl).reported (by decide +kernel)

/-- Drops the message in progress when a text begins. -/
abbrev restartsOnText := corrupting fun c input =>
  if c.receiver.decoder = .byte0 ∧ input = .byte 0x81 then { c with receiver := {} } else c

theorem F04_binds : ¬ F04 restartsOnText := fun h =>
  absurd (h _ _ _ { opcode := .text }
    (restartsOnText.atBoundary server (arriving (euro.take 1)) (euro.take 1))
    (by decide) (by decide) (by decide)).reported (by decide +kernel)

abbrev keepsLastFragment := corruptingOn .continuation ({ · with message.reversed := [] })

theorem F05_binds : ¬ F05 keepsLastFragment := fun h =>
  let ⟨_, delivers⟩ := h _ _ _ _ _ (keepsLastFragment.atStart server) euro_valid euro_fragmented
  absurd (congrArg (List.map Message.data) delivers.reported)
    (show _ ≠ [[0xE2, 0x82, 0xAC]] by decide +kernel)

/-- Takes a message's type from its last frame, which is never text. -/
abbrev typesByLastFrame := misreporting fun c => List.map fun output =>
  match output, c.receiver.decoder with
  | .event (.message message), .payload { opcode := .continuation, .. } _ =>
    .event (.message { message with kind := .binary })
  | _, _ => output

theorem F06_binds : ¬ F06 typesByLastFrame := fun h =>
  let ⟨_, delivers⟩ := h _ _ _ _ _ (typesByLastFrame.atStart server) euro_valid euro_fragmented
  absurd (congrArg (List.map Message.kind) delivers.reported)
    (show _ ≠ [Kind.text] by decide +kernel)

abbrev limitsEachFrame := corruptingOn .continuation ({ · with message.size := 0 })

theorem X04_binds : ¬ X04 limitsEachFrame := fun h =>
  have fails := h _ _ _ { opcode := .continuation, length := 199, key, payload := [] }
    (limitsEachFrame.atBoundary server (arriving (euro.take 1)) (euro.take 1)) (by decide) rfl
  absurd (Eq.mp (if_pos (by decide)) fails).reported (by decide +kernel)

abbrev limitsOneEarly : Machine :=
  { model with step := fun cfg => step { cfg with limit := cfg.limit - 1 } }

/-- The other direction of X-04 binds too. -/
example : ¬ X04 limitsOneEarly := fun h =>
  have passes := h _ _ _ (masked true .binary [1])
    (limitsOneEarly.atStart { server with limit := 1 }) (by decide) rfl
  Eq.mp (if_neg (by decide)) passes rfl .overLimit (by decide +kernel)

end Wsfuzz
