import Wsfuzz.Thm.Receiving.Samples

/-! The peer's Close (RFC 6455, 5.5.1 and 7.4). -/

namespace Wsfuzz

open Sample

def S05Open (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame) code reason, m.AtBoundary cfg s ctx → f.Valid ctx →
    f.IsClose code reason → m.phase s = .open →
    ∃ n, m.Answers cfg s f.encode
      [.event (.close code reason), cfg.control n .close (f.payload.take 2)] .closed

/-- S-05 (5.5.1). While no Close of ours is sent, a valid Close is reported, is answered with its
own code and no reason, and closes the connection. -/
theorem close_from_open : S05Open model :=
  fun _ s _ _ _ _ boundary valid close (phase : s.phase = _) =>
    ⟨_, by simpa only [if_pos phase] using valid.answers_close boundary close⟩

example := close_from_open _ _ _ (masked true .close [0x03, 0xE8, 0x21]) 1000 [0x21]
  (model.atStart server) (by decide +kernel) (by decide) rfl

def S05Closing (m : Machine) : Prop :=
  ∀ cfg s ctx (f : Frame) code reason, m.AtBoundary cfg s ctx → f.Valid ctx →
    f.IsClose code reason → m.phase s = .closing →
    m.Answers cfg s f.encode [.event (.close code reason)] .closed

/-- S-05 (5.5.1). After our own Close, a valid Close is reported, gets no answer, and closes the
connection. -/
theorem close_from_closing : S05Closing model :=
  fun _ s _ _ _ _ boundary valid close (phase : s.phase = _) => by
    simpa [phase] using valid.answers_close boundary close

example := close_from_closing _ _ _ (masked true .close []) 1005 []
  (model.atBoundary server [.call (.close 1001 [])] []) (by decide +kernel) (by decide)
  (by decide +kernel)

def M07 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header) code, m.AtBoundary cfg s ctx → h.Valid ctx → h.opcode = .close →
    2 ≤ h.length → code < 2 ^ 16 → ¬ ValidCloseCode code →
    m.Fails cfg s (h.encodeWith (bigEndian 2 code)) 1002 .badCloseCode

/-- M-07 (7.4.1, 7.4.2). A close code outside the valid set fails with 1002, at its second byte. -/
theorem invalid_close_code_yields_1002 : M07 model :=
  fun _ _ _ _ code boundary valid close long small invalid =>
    (Fault.closeCode valid close (length_bigEndian 2 code) long
      (by rwa [ofBigEndian_bigEndian small])).fails boundary

example : model.Fails client {} [0x88, 0x09, 0x03, 0xED] 1002 .badCloseCode :=
  invalid_close_code_yields_1002 _ _ _ { opcode := .close, length := 9 } 1005 (model.atStart client)
    (by decide) rfl (by decide) (by decide) (by decide)

def X03 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .shortClose →
    h.opcode = .close → h.length = 1 → m.Fails cfg s [h.byte0, h.byte1] 1002 .shortClose

/-- X-03 (5.5.1). A Close whose body is one byte fails, at its second byte. -/
theorem short_close_rejected : X03 model := by
  intro cfg s ctx h boundary before close one
  have short : ¬ (h.opcode.isControl ∧ 125 < h.lengthCode) := before.2 .longControl (by decide)
  refine (Fault.header before ⟨close, ?_⟩).fails boundary
  cases form : h.form <;> simp_all [Header.lengthCode]

example : model.Fails client {} [0x88, 0x01] 1002 .shortClose :=
  short_close_rejected _ _ _ { opcode := .close, length := 1 } (model.atStart client)
    (by decide) rfl rfl

end Wsfuzz
