import Wsfuzz.Thm.Fragments

/-! The fields of a frame's header (RFC 6455, 5.2). -/

namespace Wsfuzz

open Sample

def F07 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.WellFormed →
    h.rsv ≠ 0 → m.Fails cfg s [h.byte0] 1002 .reservedBit

/-- F-07 (5.2). A frame with an RSV bit set fails, at its first byte. -/
theorem rsv_nonzero_rejected : F07 model := fun _ _ _ _ boundary wellFormed rsv =>
  (Fault.header (rule := .reservedBit) ⟨wellFormed, fun _ lt => absurd lt (Nat.not_lt_zero _)⟩
    rsv).fails boundary

example : model.Fails server {} [0xC1] 1002 .reservedBit :=
  rsv_nonzero_rejected _ _ _ { rsv := 4, opcode := .text } (model.atStart server) (by decide)
    (by decide)

def F08 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .reservedOpcode →
    h.opcode.isReserved → m.Fails cfg s [h.byte0] 1002 .reservedOpcode

/-- F-08 (5.2). A frame with a reserved opcode fails, at its first byte. -/
theorem unknown_opcode_rejected : F08 model := fun _ _ _ _ boundary before reserved =>
  (Fault.header before reserved).fails boundary

example : model.Fails client {} [0x8B] 1002 .reservedOpcode :=
  unknown_opcode_rejected _ _ _ { opcode := .xB } (model.atStart client) (by decide) rfl

def F09 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .lengthNotShortest →
    h.form ≠ .shortest h.length → m.Fails cfg s h.upToLength 1002 .lengthNotShortest

/-- F-09 (5.2). A length that is not in its shortest form fails, at its last byte. -/
theorem nonminimal_length_rejected : F09 model := fun _ _ _ _ boundary before padded =>
  (Fault.header before padded).fails boundary

example : model.Fails client {} [0x81, 0x7E, 0x00, 0x05] 1002 .lengthNotShortest :=
  nonminimal_length_rejected _ _ _ { opcode := .text, length := 5, form := .bits16 }
    (model.atStart client) (by decide) (by decide)

def F10 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .lengthTopBit →
    2 ^ 63 ≤ h.length → m.Fails cfg s h.upToLength 1002 .lengthTopBit

/-- F-10 (5.2). A 64-bit length with its top bit set fails, at its last byte. -/
theorem msb_set_len_rejected : F10 model := fun _ _ _ _ boundary before huge =>
  (Fault.header before huge).fails boundary

example : model.Fails client {} [0x82, 0x7F, 0x80, 0, 0, 0, 0, 0, 0, 0] 1002 .lengthTopBit :=
  msb_set_len_rejected _ _ _ { opcode := .binary, length := 2 ^ 63 } (model.atStart client)
    (by decide) (by decide)

def B02 (m : Machine) : Prop :=
  ∀ cfg s ctx (key : Option Key) (payload : List UInt8), m.AtBoundary cfg s ctx →
    ctx.pending = none → (key = none ↔ cfg.role = .client) →
    payload.length < 2 ^ 63 → payload.length ≤ cfg.limit →
    ∃ accepted : LengthForm, payload.length < accepted.bound ∧ ∀ form, payload.length < form.bound →
      let f := { Frame.make true .binary key payload with form }
      if form = accepted then
        m.Answers cfg s f.encode [.event (.message ⟨.binary, payload⟩)] (m.phase s)
      else m.Fails cfg s f.upToLength 1002 .lengthNotShortest

/-- B-02 (5.2). Of the forms in which a length below 2^63 can be written, exactly one is accepted.
It decodes to that length: the message ends after just that many bytes of payload. -/
theorem length_roundtrip : B02 model := by
  intro cfg s ctx key payload boundary outside masking small fits
  refine ⟨.shortest payload.length, LengthForm.lt_bound_shortest (by omega), ?_⟩
  intro form bound f
  have keeps (rule) (other : rule ≠ .lengthNotShortest ∨ form = .shortest payload.length) :
      ¬ f.Breaks ctx rule := by
    obtain ⟨role, limit, -⟩ := boundary.suits
    cases rule <;> simp_all [f, Frame.make, Header.Breaks, Opcode.isReserved, Context.size]
  split
  next shortest =>
    exact single_frame_message cfg s ctx f .binary boundary
      ⟨fun rule => keeps rule (.inr shortest), rfl, nofun, nofun⟩ rfl rfl
  next padded =>
    exact nonminimal_length_rejected cfg s ctx f.toHeader boundary
      ⟨bound, fun rule lt => keeps rule (.inl fun eq => by simp [eq] at lt)⟩ padded

example := length_roundtrip _ _ _ key (.replicate 126 0) (model.atStart server) rfl (by decide)
  (by decide +kernel) (by decide +kernel)

end Wsfuzz
