import Wsfuzz.Thm.Deflate

/-! Wrong negotiations of permessage-deflate, and the statements that reject them. -/

namespace Wsfuzz

open Deflate Deflate.Sample
open Handshake (Bytes Head)
open scoped Handshake

/-- The model, taking the value of each Sec-WebSocket-Extensions for another. -/
abbrev misreadingExtensions (fault : Bytes → Bytes) : Deflate.Machine Setup :=
  { Deflate.model with
    step s state input := match state, input with
      | .usual (.handshaking p), .byte b => match p.next s.headLimit b with
        | .whole lines => conclude s <| Head.lines <| let h := Head.ofLines lines
          { h with fields := h.fields.map fun f =>
              if f.name = b#"sec-websocket-extensions" then ⟨f.name, fault f.text⟩ else f }
        | _ => Deflate.step s state input
      | _, _ => Deflate.step s state input }

abbrev ignoresParameters := misreadingExtensions nameOf

theorem D01_binds : ¬ D01 ignoresParameters := fun h =>
  let bad := request b#"permessage-deflate;x"
  have run : bad.WellFormed ∧ (∀ element ∈ Handshake.elements bad.extensions, validOffer element = none) ∧
      ¬ ignoresParameters.ActsAsPlain Deflate.Sample.server (bad.encode.map .byte) := by
    unfold Deflate.Machine.ActsAsPlain; decide +kernel
  run.2.2 <| h _ _ rfl fun _ takes came _ ⟨element, mem, spells⟩ => by
    rw [takes.1.1.unique run.1 came (by simp)] at mem
    exact nomatch (run.2.1 element mem).symm.trans (validOffer_iff.mpr spells)

/-- It grants no `server_no_context_takeover`. -/
theorem D02_binds : ¬ D02 ignoresParameters := fun h => by
  let element := b#"permessage-deflate;server_no_context_takeover"
  let sent := (Deflate.Sample.server.naming {}).answer b#"AAA" []
  have run : Deflate.Sample.server.Takes (request element) ∧ sent.WellFormed ∧
      Handshake.elements (request element).extensions = [element] ∧
      validOffer element = some { serverNoContextTakeover := true } ∧
      Handshake.elements sent.extensions = [extensionToken] ∧ validOffer extensionToken = some {} ∧
      (ignoresParameters.feed Deflate.Sample.server (request element).encode).1 =
        [.usual (.opened []), .usual (.head sent.encode)] := by decide +kernel
  obtain ⟨takes, formed, offers, offer, answers, answer, outputs⟩ := run
  obtain ⟨_, _, _, _, response, agrees, -, also, -, ⟨⟨_, named, -, spells⟩, -⟩, ⟨_, mem, asks⟩, fits⟩ :=
    h _ _ rfl takes ⟨_, element, offers ▸ .head _, validOffer_iff.mp offer⟩
  rw [agrees.1] at outputs
  simp only [List.cons.injEq, Deflate.Output.usual.injEq, Handshake.Output.head.injEq] at outputs
  rw [also.unique formed (outputs.2.1 ▸ List.prefix_rfl) List.prefix_rfl, answers] at named
  rw [← List.singleton_inj.mp named, ← validOffer_iff, answer] at spells
  rw [offers, List.mem_singleton] at mem
  rw [mem, ← validOffer_iff, offer] at asks
  cases spells; cases asks; cases fits.1 rfl

/-- It takes an answer with an unknown parameter. -/
theorem D03_binds : ¬ D03 ignoresParameters := fun h => by
  let bad := response b#"permessage-deflate;x"
  have run : Deflate.Sample.client.FitRequest ∧ Deflate.Sample.client.Reads bad ∧ bad.extensions ≠ [] ∧
      (∀ element ∈ Handshake.elements bad.extensions, validOffer element = none) ∧
      (ignoresParameters.feed Deflate.Sample.client bad.encode).2 = .past .open := by decide +kernel
  obtain ⟨fit, reads, named, invalid, opens⟩ := run
  have fails := (h _ rfl fit).2.1 bad reads named fun _ ⟨⟨element, one, _, spells⟩, _⟩ =>
    nomatch (invalid element (one ▸ .head _)).symm.trans (validOffer_iff.mpr spells)
  rcases fails with fails | ⟨_, fails⟩ <;> rw [fails] at opens <;> cases opens

end Wsfuzz
