import Wsfuzz.Refutation.Handshake.Variants

/-! Servers that upgrade wrongly, and the statements that reject them. -/

namespace Wsfuzz

open Handshake Handshake.Sample

abbrev takesHttp10 := Handshake.misreading fun _ h => { h with start := h.start.dropLast ++ b#"1" }

theorem H01_binds : ¬ H01 takesHttp10 := fun h =>
  (h server rfl).1.denied (request (start := b#"GET / HTTP/1.0"))

abbrev cutsLongKeys := misreadingField b#"sec-websocket-key" fun _ key => key.take 22 ++ b#"=="

theorem H02_binds : ¬ H02 cutsLongKeys := fun h =>
  (h server rfl).denied (request (key := b#"AAAAAAAAAAAAAAAAAAAAAAAA"))

abbrev ignoresVersion := misreadingField b#"sec-websocket-version" fun _ _ => b#"13"

theorem H03_binds : ¬ H03 ignoresVersion := fun h =>
  (h server rfl).1.denied (request (version := b#"8"))

abbrev lowersKey := misreadingField b#"sec-websocket-key" fun _ => lower

theorem H04_binds : ¬ H04 lowersKey := fun h =>
  have ⟨key, keys, switches, _⟩ := (h server rfl).of (request) (server.answer b#"aaa" []) []
  have : ∀ key ∈ (request).keys, (server.answer b#"aaa" []).accepts ≠ [acceptValue server.hash key] := by
    decide +kernel
  this key (keys ▸ .head _) switches.accept

/-- Takes each of its own subprotocols to have been offered. -/
abbrev namesItsFavourite := Handshake.misreading fun s h =>
  { h with fields := h.fields ++ s.subprotocols.map protocol }

theorem H07_binds : ¬ H07 namesItsFavourite := fun h =>
  absurd (((h { server with subprotocols := [b#"a"] }).1 rfl).1.of (request)
    (server.answer b#"AAA" b#"a") b#"a") (by decide +kernel)

end Wsfuzz
