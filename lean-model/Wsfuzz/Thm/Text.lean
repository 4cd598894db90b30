import Wsfuzz.Thm.Fragments.Messages
import Wsfuzz.Thm.Receiving.Samples

/-! Text is UTF-8 (RFC 6455, 8.1). -/

namespace Wsfuzz

open Sample

structure M08 (m : Machine) : Prop where
  onlyValid : ∀ cfg inputs text code,
    .event (.message ⟨.text, text⟩) ∈ m.outputs cfg m.init inputs ∨
      .event (.close code text) ∈ m.outputs cfg m.init inputs → Utf8.Valid text
  fails : ∀ cfg s ctx (f : Frame), m.AtBoundary cfg s ctx → f.toHeader.Valid ctx →
    f.payload.length = f.length →
    (f.opcode = .close → ValidCloseCode (ofBigEndian (f.payload.take 2))) →
    ¬ (if f.fin then Utf8.Valid else Utf8.Viable) (ctx.text f.opcode f.payload) →
    ∃ bytes, bytes <+: f.encode ∧ m.Fails cfg s bytes 1007 .badUtf8

/-- M-08 (8.1). A text message or a close reason is delivered only if it is valid UTF-8 as a whole.
A frame that breaks no other rule fails with 1007 if it ends a text that is not valid, or brings one
to where nothing valid continues. M-04 says at which byte. -/
theorem invalid_utf8_yields_1007 : M08 model where
  onlyValid cfg inputs text code := by
    rintro (mem | mem)
    · obtain ⟨⟨⟩⟩ | ⟨_, ⟨⟩⟩ | ⟨ctx, f, valid, event⟩ :=
        run_event_origin (mem_heard.mpr ⟨mem, nofun⟩)
      obtain ⟨fin, joins⟩ := Frame.event_eq_message.mp event
      simpa [fin] using valid.text text joins
    · obtain ⟨⟨⟩⟩ | ⟨_, ⟨⟩⟩ | ⟨ctx, f, valid, event⟩ :=
        run_event_origin (mem_heard.mpr ⟨mem, nofun⟩)
      · exact Utf8.valid_nil
      · obtain ⟨close, rfl⟩ := Frame.reason_of_event event
        exact (validCloseBody_iff.mp (valid.close close)).2.2
  fails cfg s ctx f boundary header length code offends := by
    have invalid : ¬ f.Valid ctx := fun valid => offends <| by
      obtain ⟨-, -, admits, ends⟩ := Frame.valid_iff.mp valid
      split
      · exact ends ‹_›
      · exact admits.text
    obtain ⟨bytes, pre, fault | ⟨-, close, -, bad⟩⟩ :=
      fault_in_payload boundary.suits.sound header length invalid
    · exact ⟨bytes, pre, fault.fails boundary⟩
    · exact absurd (code close) bad

example := invalid_utf8_yields_1007.onlyValid server (arriving euro) [0xE2, 0x82, 0xAC] 0
  (by decide +kernel)

/-- An empty final fragment ends the message inside a character. -/
example := invalid_utf8_yields_1007.fails _ _ _ (masked true .continuation [])
  (model.atBoundary server (arriving (euro.take 1)) (euro.take 1)) (by decide) rfl nofun
  (show ¬ Utf8.Valid [0xE2, 0x82] by decide)

end Wsfuzz
