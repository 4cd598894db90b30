import Wsfuzz.Thm.Fragments.Messages
import Wsfuzz.Thm.Receiving.Samples

/-! Control frames, Pings and Pongs (RFC 6455, 5.5). -/

namespace Wsfuzz

open Sample

def C01 (m : Machine) : Prop :=
  ∀ cfg s ctx kind frames, m.AtBoundary cfg s ctx → ValidFrames ctx frames →
    Fragmented kind frames →
    ∃ message, m.Delivers cfg s (encodeAll frames) message ∧
      m.Delivers cfg s (encodeAll (dataFrames frames)) message

/-- C-01 (5.4). Pings and Pongs between fragments leave the message as it would have been without
them. -/
theorem control_preserves_acc : C01 model := fun _ _ _ _ _ boundary valid shape =>
  ⟨_, shape.delivers boundary valid, by
    simpa [dataFrames] using shape.dataFrames.delivers boundary valid.dataFrames⟩

example := control_preserves_acc _ _ _ _ _ (model.atStart server) euro_valid euro_fragmented

def C02 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .longControl →
    h.opcode.isControl → 125 < h.length → m.Fails cfg s [h.byte0, h.byte1] 1002 .longControl

/-- C-02 (5.5). A control frame above 125 bytes fails, at its second byte. -/
theorem control_oversize_rejected : C02 model := fun _ _ _ h boundary before control long =>
  (Fault.header before ⟨control, by unfold Header.lengthCode; split <;> omega⟩).fails boundary

example : model.Fails client {} [0x89, 0x7E] 1002 .longControl :=
  control_oversize_rejected _ _ _ { opcode := .ping, length := 126 } (model.atStart client)
    (by decide) rfl (by decide)

def C03 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .fragmentedControl →
    h.opcode.isControl → h.fin = false → m.Fails cfg s [h.byte0] 1002 .fragmentedControl

/-- C-03 (5.5). A control frame without FIN fails, at its first byte. -/
theorem control_fragmented_rejected : C03 model := fun _ _ _ _ boundary before control more =>
  (Fault.header before ⟨control, more⟩).fails boundary

example : model.Fails server {} [0x09] 1002 .fragmentedControl :=
  control_fragmented_rejected _ _ _ { fin := false, opcode := .ping } (model.atStart server)
    (by decide) rfl rfl

def C05 (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame), m.AtBoundary cfg s ctx → f.Valid ctx → f.opcode = .ping →
    ∃ n event, m.Answers cfg s f.encode [.event event, cfg.control n .pong f.payload] (m.phase s)

/-- C-05 (5.5.3). The Pong that answers a Ping carries the Ping's payload. -/
theorem pong_echoes_ping_payload : C05 model := fun _ _ _ _ boundary valid ping =>
  ⟨_, _, valid.answers_ping boundary ping⟩

example := pong_echoes_ping_payload _ _ _ (masked true .ping [0x70]) (model.atStart server)
  (by decide +kernel) rfl

def C04 (m : Machine) : Prop :=
  ∀ cfg history frames (f : Frame), .eof ∉ history → received history = encodeAll frames →
    ValidFrames cfg.start (frames ++ [f]) → NoClose frames → f.opcode = .ping →
    let s := m.after cfg m.init history
    ∃ n data,
      m.Answers cfg s f.encode [.event (.ping f.payload), cfg.control n .pong data] (m.phase s)

/-- C-04 (5.5.2). Each Ping before the peer's Close is reported with its payload and answered at
once, whatever the application has sent, a Close included. -/
theorem ping_notified_with_payload : C04 model := by
  intro cfg history frames f lasts bytes valid noClose ping
  obtain ⟨front, last, -⟩ := validFrames_append.mp valid
  exact ⟨_, _, last.answers_ping (atBoundary_of_valid lasts bytes front noClose) ping⟩

/-- Inside a message, and after our Close. -/
example := ping_notified_with_payload server (.call .emptyClose :: arriving (euro.take 1))
  (euro.take 1) (masked true .ping [0x70]) (by decide +kernel) (by decide +kernel)
  (by decide +kernel) (by decide) rfl

def C06 (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame), m.AtBoundary cfg s ctx → f.Valid ctx → f.opcode = .pong →
    m.run cfg s (f.encode.map .byte) = (s, [.event (.pong f.payload)])

/-- C-06 (5.5.3). A Pong, asked for or not, is reported, gets no reply and leaves the very state
that it found. -/
theorem unsolicited_pong_preserves_state : C06 model := by
  intro cfg s ctx f boundary valid pong
  rw [valid.run boundary]
  simp only [Context.after, Frame.event, pong, Opcode.isControl_pong, if_true, ← boundary.state.2]
  rfl

example := unsolicited_pong_preserves_state _ _ _ (masked true .pong [0x70])
  (model.atBoundary server (arriving (euro.take 1)) (euro.take 1)) (by decide +kernel) rfl

end Wsfuzz
