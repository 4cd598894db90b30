import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Framing

/-! Wrong readings of a header, and the statements that reject them. -/

namespace Wsfuzz

open Sample

abbrev ignoresRsv3 := misreadingByte0 (· &&& 0xEF)

theorem F07_binds : ¬ F07 ignoresRsv3 := fun h =>
  absurd (h _ _ _ { rsv := 1, opcode := .text } (ignoresRsv3.atStart server) (by decide)
    (by decide)).reported (by decide +kernel)

abbrev ignoresOpcodeBit2 := misreadingByte0 (· &&& 0xFB)

theorem F08_binds : ¬ F08 ignoresOpcodeBit2 := fun h =>
  absurd (h _ _ _ { opcode := .x5 } (ignoresOpcodeBit2.atStart server) (by decide) rfl).reported
    (by decide +kernel)

/-- Takes whatever form a length came in for its shortest. -/
abbrev acceptsPadding := corrupting fun c input =>
  match c.receiver.decoder, input with
  | .length h masked [high], .byte low =>
    let form := .shortest (ofBigEndian [high, low])
    { c with receiver.decoder := .length { h with form } masked [high] }
  | _, _ => c

theorem F09_binds : ¬ F09 acceptsPadding := fun h =>
  absurd (h _ _ _ { opcode := .text, length := 125, form := .bits16 }
    (acceptsPadding.atStart client) (by decide) (by decide)).reported (by decide +kernel)

abbrev clearsTopBit := misreading fun c b =>
  if c.receiver.decoder matches .length { form := .bits64, .. } _ [] then b &&& 0x7F else b

theorem F10_binds : ¬ F10 clearsTopBit := fun h =>
  absurd (h _ _ _ { opcode := .binary, length := 2 ^ 63 } (clearsTopBit.atStart client)
    (by decide) (by decide)).reported (by decide +kernel)

/-- Both short forms are accepted, so neither is the only one. -/
theorem B02_binds : ¬ B02 acceptsPadding := fun h => by
  obtain ⟨accepted, -, only⟩ :=
    h _ _ _ none [7] (acceptsPadding.atStart client) rfl (by decide) (by decide) (by decide)
  have fails (form : LengthForm) (bound) (other : form ≠ accepted) :=
    (Eq.mp (if_neg other) (only form bound)).reported
  by_cases short : .bits7 = accepted
  · exact absurd (fails .bits16 (by decide) (short ▸ nofun)) (by decide +kernel)
  · exact absurd (fails .bits7 (by decide) short) (by decide +kernel)

end Wsfuzz
