import Wsfuzz.Refutation.Framing
import Wsfuzz.Refutation.Library.Caught
import Wsfuzz.Thm.Binding

/-!
The machine that ignores the top bit of a length shows it only by delivering a message, and the
shortest that has a 64-bit length is 64 KiB. That run is too long to evaluate in a proof.
-/

namespace Wsfuzz.Library

private def misread : Header := { opcode := .binary, length := 2 ^ 16 }

private def declared : Header := { opcode := .binary, length := 2 ^ 63 + 2 ^ 16 }

/-- The state after `offset` zeros of the payload. -/
private def inside (offset : Nat) : Connection :=
  { receiver.decoder := .payload misread offset
    receiver.assembler := ⟨some .binary, ⟨.replicate offset 0, offset, .start⟩, {}⟩ }

private theorem delivers (cfg : Config) (left offset) (sum : offset + left + 1 = misread.length) :
    ∃ message, .event (.message message) ∈
      clearsTopBit.outputs cfg (inside offset) ((List.replicate (left + 1) 0).map .byte) := by
  have step : clearsTopBit.step cfg (inside offset) (.byte 0) =
      (inside offset).absorb cfg (inside (offset + 1)).receiver.settle :=
    step_byte (c := inside offset) (by simp [inside]) 0
  rw [List.replicate_succ, List.map_cons, Machine.outputs_cons, step]
  cases left with
  | zero =>
    simp only [Receiver.settle, inside, Decoder.ended, if_pos sum]
    exact ⟨_, .head _⟩
  | succ left =>
    have short : offset + 1 ≠ misread.length := by omega
    simp only [Receiver.settle, inside, Decoder.ended, if_neg short]
    exact delivers cfg left (offset + 1) (by omega)

theorem clearsTopBit_caught : Caught .strict clearsTopBit.trace := by
  obtain ⟨left, sum⟩ : ∃ left, 0 + left + 1 = misread.length := ⟨65535, rfl⟩
  let cfg := alternating .client (2 ^ 16)
  refine ⟨cfg, [.read declared.encode, .read (.replicate (left + 1) 0)], alternating_fresh,
    fun allowed => ?_⟩
  obtain ⟨frames, _, ⟨_, starts⟩, valid, -, among, -⟩ :=
    allowed_delivers_only_valid allowed rfl rfl (.inl rfl)
  cases frames with
  | cons f _ =>
    rw [encodeAll_cons, List.append_assoc] at starts
    have header : f.toHeader = declared := by
      rw [← Frame.header_parse valid.1.wellFormed, starts]
      exact Header.parse_encode (h := declared) (by decide) _
    exact valid.1.header .lengthTopBit (show 2 ^ 63 ≤ f.toHeader.length by rw [header]; decide)
  | nil =>
    have ⟨message, mem⟩ := delivers cfg left 0 sum
    have header : inside 0 = clearsTopBit.after cfg {} (declared.encode.map .byte) := by
      decide +kernel
    rw [header] at mem
    refine List.not_mem_nil
      (among.mem (a := message) (List.mem_filterMap.mpr ⟨.message message, ?_, rfl⟩))
    simp only [Machine.trace, Machine.traceWith, Machine.run, Step.inputs, List.flatten_cons]
    exact List.mem_append_right _ (List.mem_append_left _ (List.mem_append_left _
      (List.mem_map.mpr ⟨_, mem, rfl⟩)))

end Wsfuzz.Library
