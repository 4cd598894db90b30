import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Control

/-! Wrong handling of control frames, and the statements that reject it. -/

namespace Wsfuzz

open Sample

abbrev pingClearsMessage := corruptingOn .ping ({ · with message.reversed := [] })

theorem C01_binds : ¬ C01 pingClearsMessage := fun h =>
  let ⟨_, withPing, without⟩ :=
    h _ _ _ _ _ (pingClearsMessage.atStart server) euro_valid euro_fragmented
  absurd (withPing.reported.trans without.reported.symm) (by decide +kernel)

abbrev clampsPingLength := misreading fun c b =>
  if c.receiver.decoder = .byte1 { opcode := .ping } ∧ b = 126 then 125 else b

theorem C02_binds : ¬ C02 clampsPingLength := fun h =>
  absurd (h _ _ _ { opcode := .ping, length := 126 } (clampsPingLength.atStart client)
    (by decide) rfl (by decide)).reported (by decide +kernel)

abbrev assumesControlFin := misreadingByte0 fun b => if b &&& 0x08 = 0 then b else b ||| 0x80

theorem C03_binds : ¬ C03 assumesControlFin := fun h =>
  absurd (h _ _ _ { fin := false, opcode := .ping } (assumesControlFin.atStart server)
    (by decide) rfl rfl).reported (by decide +kernel)

abbrev silentWhileClosing := misreporting fun c outputs =>
  if c.phase = .closing then outputs.take 1 else outputs

theorem C04_binds : ¬ C04 silentWhileClosing := fun h =>
  let ⟨_, _, _, outputs, _⟩ := h server [.call .emptyClose] [] (masked true .ping [0x70])
    (by decide) rfl (by decide +kernel) (by decide) rfl
  absurd (congrArg List.length outputs) (show _ ≠ 2 by decide +kernel)

abbrev sendsEmptyPongs := misreporting fun
  | _, [.event (.ping data), _] => [.event (.ping data), server.control 0 .pong []]
  | _, outputs => outputs

theorem C05_binds : ¬ C05 sendsEmptyPongs := fun h =>
  let ⟨_, _, _, outputs, _⟩ :=
    h _ _ _ (masked true .ping [0x70]) (sendsEmptyPongs.atStart server) (by decide +kernel) rfl
  absurd (congrArg sentBytes outputs) (show _ ≠ [0x8A, 0x01, 0x70] by decide +kernel)

/-- Its outputs on the Pong are right: only the state shows the fault. -/
abbrev pongEndsMessage := corruptingOn .pong fun _ => {}

theorem C06_binds : ¬ C06 pongEndsMessage := fun h =>
  absurd (h _ _ _ (masked true .pong [])
    (pongEndsMessage.atBoundary server (arriving (euro.take 1)) (euro.take 1))
    (by decide +kernel) rfl) (by decide +kernel)

end Wsfuzz
