import Wsfuzz.Refutation.Handshake.Variants

/-! Clients that ask or open wrongly, and the statements that reject them. -/

namespace Wsfuzz

open Handshake Handshake.Sample

private theorem fit : client.FitRequest := client_takes.waits rfl

/-- Sends the frame of a call while it still waits for the response. -/
abbrev sendsEarly : Handshake.Machine := { Handshake.model with
  step s state input := match state, input with
    | .handshaking _, .call _ => (state, (step s.cfg {} input).2.map .plain)
    | _, _ => Handshake.step s state input }

theorem H05_binds : ¬ H05 sendsEarly := fun h =>
  have ⟨_, _, _, _, _, _, only⟩ := h client rfl fit
  absurd ((only [] (by decide +kernel)).trans (only [.call (.ping [])] (by decide +kernel)).symm)
    (by decide +kernel)

abbrev reusesNonce : Handshake.Machine := { Handshake.model with
  start s := start { s with nonce := .replicate 16 0 }
  step s := Handshake.step { s with nonce := .replicate 16 0 } }

/-- Two nonces give one request, whose key cannot stand for both. -/
theorem H05_binds_key : ¬ H05 reusesNonce := fun h => by
  obtain ⟨first, formed, -, -, -, key, sent⟩ := h client rfl fit
  obtain ⟨second, also, -, -, -, other, again⟩ := h { client with nonce := .replicate 16 1 } rfl fit
  have same : first.encode = second.encode :=
    (sent [] (by decide +kernel)).symm.trans (again [] (by decide +kernel))
  cases formed.unique also List.prefix_rfl (same ▸ List.prefix_rfl)
  exact absurd ((key _).mp ((other _).mpr rfl)) (by decide +kernel)

abbrev takesAcceptInAnyCase := misreadingField b#"sec-websocket-accept" fun s value =>
  let right := acceptValue s.hash s.key
  if lower value = lower right then right else value

theorem H06_binds : ¬ H06 takesAcceptInAnyCase := fun h =>
  (h client rfl fit).1.denied (response (accept := b#"qufb"))

abbrev ignoresExtensions := Handshake.misreading fun _ h =>
  { h with fields := h.fields.filter (lower ·.name != b#"sec-websocket-extensions") }

theorem H08_binds : ¬ H08 ignoresExtensions := fun h =>
  (h client fun _ => fit).2.denied (response [extension b#"e"])

abbrev trustsStrings : Handshake.Machine := { Handshake.model with
  start s := (.handshaking {}, s.greeting) }

theorem H13_binds : ¬ H13 trustsStrings := fun h =>
  absurd (((h { client with path := b#"/\r\n" }).2.1 rfl (by decide +kernel)).2 []) (by decide +kernel)

end Wsfuzz
