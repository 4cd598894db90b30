import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Outcome

/-! Machines that part from the declarative reading, and the statements that reject them. -/

namespace Wsfuzz

open Sample

abbrev refusesPongs := misreadingByte0 fun b => if b = 0x8A then 0x8B else b

theorem M04Total_binds : ¬ M04Total refusesPongs := fun h =>
  h.valid client [.byte 0x8A] [0x8A, 0x00] 1002 .reservedOpcode
    ⟨[.make true .pong none []], [], rfl, by decide +kernel, .inl rfl⟩ (by decide)
      (by decide +kernel)

/-- Fails at the right byte, and names the wrong rule. -/
abbrev judgesOpcodeFirst := misreadingByte0 fun b =>
  if (Opcode.ofNat (b.toNat % 16)).isReserved then b &&& 0x8F else b

theorem M04Unique_binds : ¬ M04Unique judgesOpcodeFirst := fun h =>
  have outcome : Outcome client.start [0xC3] [.fail 1002 .reservedBit] :=
    .failed (rest := []) (.header (h := { rsv := 4, opcode := .x3 }) (rule := .reservedBit)
      (by decide) (by decide))
  absurd ((h _ _ _ outcome).2 [.byte 0xC3] (by decide) rfl) (by decide +kernel)

end Wsfuzz
