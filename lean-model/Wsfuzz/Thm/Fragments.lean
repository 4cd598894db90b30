import Wsfuzz.Thm.Fragments.Messages
import Wsfuzz.Thm.Receiving.Samples

/-! Messages and their fragments (RFC 6455, 5.4). -/

namespace Wsfuzz

open Sample

def F01 (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame) (kind : Kind), m.AtBoundary cfg s ctx → f.Valid ctx →
    f.opcode = kind.opcode → f.fin →
    m.Answers cfg s f.encode [.event (.message ⟨kind, f.payload⟩)] (m.phase s)

/-- F-01 (5.4). A valid text or binary frame with FIN, which can stand only outside a message, is
delivered as one message, at its last byte. -/
theorem single_frame_message : F01 model := by
  intro cfg s ctx f kind boundary valid op fin
  have event : f.event ctx = some (.message ⟨kind, f.payload⟩) :=
    Frame.event_eq_message.mpr ⟨fin, op ▸ Context.join_start _⟩
  exact (event ▸ takes_valid boundary.suits valid).answers boundary

/-- The masked "Hello" of 5.7. -/
example : model.Answers server {} [0x81, 0x85, 0x37, 0xFA, 0x21, 0x3D, 0x7F, 0x9F, 0x4D, 0x51, 0x58]
    [.event (.message ⟨.text, [0x48, 0x65, 0x6C, 0x6C, 0x6F]⟩)] .open :=
  single_frame_message _ _ _ (masked true .text [0x48, 0x65, 0x6C, 0x6C, 0x6F]) .text
    (model.atStart server) (by decide +kernel) rfl rfl

structure F02 (m : Machine) : Prop where
  delivers : ∀ cfg s ctx kind frames, m.AtBoundary cfg s ctx → ValidFrames ctx frames →
    Fragmented kind frames → ∃ message, m.Delivers cfg s (encodeAll frames) message
  only : ∀ cfg history input message,
    .event (.message message) ∈ (m.step cfg (m.after cfg m.init history) input).2 →
    ∃ b before own, input = .byte b ∧ received history ++ [b] = encodeAll (before ++ own) ∧
      ValidFrames cfg.start (before ++ own) ∧
      ((∃ f, own = [f] ∧ f.opcode = message.kind.opcode ∧ f.fin) ∨ Fragmented message.kind own)

/-- F-02 (5.4). A valid first fragment, any continuations and a final one, empty ones too, give one
message, at the last byte of the final one. No input ever gives a message but the last byte of such
a row or of a frame of F-01. -/
theorem fragment_sequence : F02 model where
  delivers _ _ _ _ _ boundary valid shape := ⟨_, shape.delivers boundary valid⟩
  only cfg history input message mem := by
    obtain ⟨⟨⟩⟩ | ⟨_, ⟨⟩⟩ | ⟨b, frames, f, byte, bytes, valid, noClose, ends⟩ :=
      step_event_origin (mem_heard.mpr ⟨mem, nofun⟩)
    obtain ⟨before, own, eq, shape⟩ := message_origin rfl valid noClose ends
    exact ⟨b, before, own, byte, eq ▸ bytes, eq ▸ valid, shape⟩

example := fragment_sequence.delivers _ _ _ _ _ (model.atStart server) euro_valid euro_fragmented

example := fragment_sequence.only server (arriving euro).dropLast (.byte 0x9B)
  ⟨.text, [0xE2, 0x82, 0xAC]⟩ (by decide +kernel)

def F03 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .strayContinuation →
    h.opcode = .continuation → ctx.pending = none → m.Fails cfg s [h.byte0] 1002 .strayContinuation

/-- F-03 (5.4). A continuation with no message in progress fails, at its first byte. -/
theorem continuation_needs_context : F03 model := fun _ _ _ _ boundary before op outside =>
  (Fault.header before ⟨op, outside⟩).fails boundary

example : model.Fails server {} [0x80] 1002 .strayContinuation :=
  continuation_needs_context _ _ _ { opcode := .continuation } (model.atStart server)
    (by decide) rfl rfl

def F04 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .interleavedMessage →
    h.opcode = .text ∨ h.opcode = .binary → ctx.pending ≠ none →
    m.Fails cfg s [h.byte0] 1002 .interleavedMessage

/-- F-04 (5.4). A text or binary frame inside a message fails, at its first byte. -/
theorem no_interleave : F04 model := fun _ _ _ _ boundary before op inside =>
  (Fault.header before ⟨op, inside⟩).fails boundary

example := no_interleave _ _ _ { opcode := .binary }
  (model.atBoundary server (arriving (euro.take 2)) (euro.take 2)) (by decide) (by decide)
  (by decide)

def F05 (m : Machine) : Prop :=
  ∀ cfg s ctx kind frames, m.AtBoundary cfg s ctx → ValidFrames ctx frames →
    Fragmented kind frames →
    ∃ type, m.Delivers cfg s (encodeAll frames) ⟨type, (dataFrames frames).flatMap (·.payload)⟩

/-- F-05 (5.4). A message's bytes are its fragments' unmasked payloads, in order. -/
theorem aggregate_payload_concat : F05 model := fun _ _ _ _ _ boundary valid shape =>
  ⟨_, shape.delivers boundary valid⟩

example : ∃ type, model.Delivers server {} (encodeAll euro) ⟨type, [0xE2, 0x82, 0xAC]⟩ :=
  aggregate_payload_concat _ _ _ _ _ (model.atStart server) euro_valid euro_fragmented

def F06 (m : Machine) : Prop :=
  ∀ cfg s ctx kind frames, m.AtBoundary cfg s ctx → ValidFrames ctx frames →
    Fragmented kind frames → ∃ data, m.Delivers cfg s (encodeAll frames) ⟨kind, data⟩

/-- F-06 (5.4). A message's type is that of its first fragment. -/
theorem aggregate_opcode : F06 model := fun _ _ _ _ _ boundary valid shape =>
  ⟨_, shape.delivers boundary valid⟩

example : ∃ data, model.Delivers server {} (encodeAll euro) ⟨.text, data⟩ :=
  aggregate_opcode _ _ _ _ _ (model.atStart server) euro_valid euro_fragmented

def X04 (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame), m.AtBoundary cfg s ctx → f.ValidBefore ctx .overLimit →
    f.opcode.isControl = false →
    if cfg.limit < ctx.size + f.length then m.Fails cfg s f.upToLength 1009 .overLimit
    else f.payload.length = f.length → ∀ rule, .event (.fail 1009 rule) ∉ m.feed cfg s f.encode

/-- X-04 (10.4). A data header that breaks no earlier rule fails with 1009, at the last byte of its
length, if that length and those of the message's earlier fragments together pass the limit. If
they do not, no byte of the frame fails with 1009. -/
theorem message_limit_exact : X04 model := by
  intro cfg s ctx f boundary before data
  rw [← boundary.suits.limit]
  split
  next over => exact (Fault.header before ⟨data, over⟩).fails boundary
  next within =>
    intro length rule failure
    have header : f.toHeader.Valid ctx := before.valid fun broken => within broken.2
    cases (payload_failure boundary header length failure) <;> contradiction

/-- Two bytes have come, and the limit is 200: 199 more are too many. -/
example := message_limit_exact _ _ _ { opcode := .continuation, length := 199, key, payload := [] }
  (model.atBoundary server (arriving (euro.take 1)) (euro.take 1)) (by decide) rfl

end Wsfuzz
