import Wsfuzz.Thm.Deflate

/-! Wrong receivers of compressed messages, and the statements that reject them. -/

namespace Wsfuzz

open Deflate Deflate.Sample

namespace Deflate

/-- The model, with its state changed after each step. -/
abbrev tampering (fault : Connection → List Output → Compression) : Machine Terms :=
  { agreedModel with
    step t c input := let (c, outputs) := c.step t input
      ({ c with compression := fault c outputs }, outputs) }

/-- The same for the inflater of a message in progress. -/
abbrev tamperingInflater (fault : Connection → Inflater → Inflater) := tampering fun c _ =>
  match c.compression with
  | .active z => .active (fault c z)
  | idle => idle

/-- The model, under other terms. -/
abbrev misconfigured (fault : Terms → Terms) : Machine Terms :=
  { agreedModel with step t := Connection.step (fault t) }

variable {m : Machine Terms} {t : Terms} {kind : Kind} {bytes payload data : List UInt8}

/-- A new connection that reports something else denies `Reports`. -/
theorem Machine.Reports.denied {outcomes} (reports : m.Reports t [] bytes outcomes)
    (other : (m.run t (bytes.map .byte)).filter (·.isOutcome) ≠ outcomes := by decide +kernel) : False :=
  other (reports [] [] _ .nil (by simp) (received_bytes _))

end Deflate

abbrev ignoresRsv1OnPong : Deflate.Machine Terms :=
  { agreedModel with
    step t c input :=
      c.step t (if c.plain.receiver.decoder = .byte0 ∧ input = .byte 0xCA then .byte 0x8A else input) }

theorem D04_binds : ¬ D04 ignoresRsv1OnPong := fun h =>
  (((h terms).2.2 { rsv := 4, opcode := .pong } [] [] [0] rfl (by decide)).1 trivial
    (by decide)).denied

abbrev inflatesEachFrameAlone := tamperingInflater fun c z =>
  if c.plain.receiver.decoder = .byte0 then { z with parser := {} } else z

theorem D05_binds : ¬ D05 inflatesEachFrameAlone := fun h =>
  ((h terms []).1 .text stored hello decompresses_stored accepts _
    ((carries .text (stored.take 3) false).next true none (stored.drop 3) (by decide))).denied

abbrev stopsAtFinalBlock := tamperingInflater fun _ z =>
  if z.parser.mode matches .header ∧ z.parser.bits.count = 0 ∧ z.inflated.size ≠ 0 then
    { z with parser := { mode := .corrupt } }
  else z

theorem D06_binds : ¬ D06 stopsAtFinalBlock := fun h =>
  (h terms [] .text (1 :: stored.tail.dropLast) [0] hello [] (by decide +kernel) (by decide +kernel)
    (by decide +kernel) accepts _ (carries .text _)).denied

abbrev forgetsWindow := misconfigured ({ · with keepsWindow := false })

theorem D07_binds : ¬ D07 forgetsWindow := fun h =>
  ((h terms).1 [] .text _ _ _ (carries .text stored) decompresses_stored accepts .text _ _ _
    (carries .text again) decompresses_again accepts).denied

abbrev keepsThreeBytes := tampering fun c _ =>
  match c.compression with
  | .idle window => .idle (window.extract (window.size - 3) window.size)
  | active => active

theorem D08_binds : ¬ D08 keepsThreeBytes := fun h =>
  have same : (inflate hello again).data = hello := by decide +kernel
  (Machine.Reports.after (past := []) (kind := .text) (data := hello)
    ((h terms {}).1 hello .text again (by decide +kernel) (by decide +kernel) (same.symm ▸ accepts) _
      (carries .text _)) (carries .text stored) decompresses_stored accepts).denied

abbrev forgetsInflatedCharacter := tamperingInflater fun _ z => { z with inflated.utf8 := .start }

theorem D09_binds : ¬ D09 forgetsInflatedCharacter := fun h => by
  have rejects := (h terms [] (deflate true [0xE2])).1 [0xE2] (deflate_decompresses ..).1 (by decide)
  rw [if_neg (by decide)] at rejects
  exact (rejects _ [] (carries .text _)).denied

abbrev inflatesWithoutLimit := misconfigured ({ · with limit := 2 ^ 62 })

theorem D10_binds : ¬ D10 inflatesWithoutLimit := fun h =>
  ((h { terms with limit := 4 } [] stored).2 .binary true (by decide +kernel) nofun _ []
    (carries .binary _)).denied

abbrev pongEndsCompression := tampering fun c outputs =>
  if .plain (.event (.pong [])) ∈ outputs then .idle .empty else c.compression

theorem D11_binds : ¬ D11 pongEndsCompression := fun h =>
  (h terms [] [] .text _ _ hello ⟨trivial, by decide, rfl⟩
    (((carries .text [] false).control .pong none [] (by decide) (by decide)).next true none stored
      (by decide)) decompresses_stored accepts).denied

abbrev dropsEmptyInflation : Deflate.Machine Terms :=
  { agreedModel with step t c input := (c.step t input).map id (·.erase (.message ⟨.text, []⟩)) }

theorem D12_binds : ¬ D12 dropsEmptyInflation := fun h =>
  ((h terms).1 [] .text _ (carries .text [0])).denied

/-- Takes a stream that is not corrupt to be whole, wherever the message ends. -/
abbrev takesUnfinishedStreams : Deflate.Machine Terms :=
  { agreedModel with
    step t c input := match c.compression, c.step t input with
      | .active z, (_, .failed .corrupt :: _) =>
        if z.inflated.fault.isSome then c.step t input
        else ({ plain := { c.plain with receiver := {} } }, [.message z.inflated.message])
      | _, result => result }

theorem D13_binds : ¬ D13 takesUnfinishedStreams := fun h =>
  have ⟨_, rejects, corrupt⟩ := (h terms).2 [] .binary [] fun _ closed => nomatch closed.1
  (corrupt ⟨Nat.zero_le _, nofun⟩ ▸ rejects _ [] (carries .binary [])).denied

end Wsfuzz
