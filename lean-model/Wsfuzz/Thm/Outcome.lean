import Wsfuzz.Thm.Outcome.Agreement
import Wsfuzz.Thm.Receiving.Samples

/-!
Every stream has exactly one outcome (RFC 6455, 5 and 7). Here the model meets the declarative
reading of `Spec/Valid.lean` and `Spec/Outcome.lean`.
-/

namespace Wsfuzz

open Sample

structure M04Total (m : Machine) : Prop where
  outcome : ∀ cfg inputs, .eof ∉ inputs →
    Outcome cfg.start (received inputs) (heard (m.outputs cfg m.init inputs))
  valid : ∀ cfg inputs stream code rule, ValidStream cfg.start stream → received inputs <+: stream →
    .event (.fail code rule) ∉ m.outputs cfg m.init inputs
  invalid : ∀ cfg inputs, .eof ∉ inputs →
    (¬ ∃ stream, ValidStream cfg.start stream ∧ received inputs <+: stream) →
    ∃ frames f, FirstInvalid cfg.start (received inputs) frames f ∧
      (encodeAll (frames ++ [f]) <+: received inputs →
        ∃ rule, .event (.fail rule.code rule) ∈ m.outputs cfg m.init inputs)

/-- M-04 (5, 7). Whatever calls fall between its bytes, what is heard of a stream is an outcome of
that stream. No prefix of a valid stream fails. Any other stream has a first invalid frame, and has
failed once that frame has ended. -/
theorem classification_total : M04Total model where
  outcome cfg inputs lasts := by
    obtain ⟨events, outcome⟩ := Outcome.exists cfg.start_suits.sound (received inputs)
    rwa [heard_outputs lasts, Connection.live_init cfg, outcome.scan_eq cfg.start_suits]
  valid cfg inputs stream code rule valid pre failure := by
    obtain ⟨⟨⟩⟩ | mem := mem_scan_of_heard (mem_heard.mpr ⟨failure, nofun⟩)
    exact valid.never_fails cfg.start_suits code rule ((Receiver.scan_prefix _ pre).mem mem)
  invalid cfg inputs lasts invalid := by
    obtain ⟨frames, f, first⟩ := exists_firstInvalid invalid
    refine ⟨frames, f, first, fun whole =>
      (first.fails cfg.start_suits whole).imp fun rule mem => ?_⟩
    exact (mem_heard.mp (heard_outputs lasts ▸ mem)).1

/-- Junk may follow a Close. -/
example (code rule) :=
  classification_total.valid client [.byte 0x88, .byte 0x00, .byte 0xFF]
    [0x88, 0x00, 0xFF, 0xFF] code rule
    ⟨[.make true .close none []], [0xFF, 0xFF], rfl, by decide +kernel, by decide⟩ (by decide)

/-- No valid stream starts with an RSV bit, since this one fails. -/
example := classification_total.invalid server [.byte 0xC1] (by decide) fun ⟨stream, valid, pre⟩ =>
  classification_total.valid server _ stream 1002 .reservedBit valid pre (by decide +kernel)

def M04Unique (m : Machine) : Prop :=
  ∀ (cfg : Config) bytes events, Outcome cfg.start bytes events →
    (∀ other, Outcome cfg.start bytes other → other = events) ∧
    ∀ inputs, .eof ∉ inputs → received inputs = bytes → heard (m.outputs cfg m.init inputs) = events

/-- M-04 (5, 7). A stream has at most one outcome, and it is the one that the model reports. -/
theorem outcome_right_unique : M04Unique model := by
  intro cfg bytes events outcome
  rw [← outcome.scan_eq cfg.start_suits]
  exact ⟨fun _ other => (other.scan_eq cfg.start_suits).symm,
    fun _ lasts eq => eq ▸ heard_outputs lasts⟩

example := outcome_right_unique client [0x8A, 0x00, 0xC1] [.pong [], .fail 1002 .reservedBit] <|
  .frame (f := .make true .pong none []) (by decide +kernel) (by decide) <|
    .failed (rest := []) (.header (h := { rsv := 4, opcode := .text }) (rule := .reservedBit)
      (by decide) (by decide))

end Wsfuzz
