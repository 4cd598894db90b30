import Wsfuzz.Thm.Receiving.Takes

/-! Whatever the receiver reports can be answered: a Ping is short, and a Close's code is valid. -/

namespace Wsfuzz

/-- The events that a byte can bring, short of a failure. -/
def Event.Answerable : Event → Prop
  | .message _ | .pong _ => True
  | .ping data => data.length ≤ 125
  | .close code _ => code = 1005 ∨ ValidCloseCode code
  | .fail _ _ | .refused => False

/-- What the rules of the first two bytes leave of control frames. -/
def Header.Small (h : Header) : Prop :=
  h.opcode.isReserved = false ∧ (h.opcode.isControl → h.length ≤ 125) ∧
    (h.opcode = .close → h.length ≠ 1)

/-- The control buffer when `offset` bytes of a frame's payload are read. -/
structure Buffer.Holds (buffer : Buffer) (op : Opcode) (offset : Nat) : Prop where
  size : buffer.size = offset
  length : buffer.bytes.length = offset
  code : op = .close → 2 ≤ offset → ValidCloseCode (ofBigEndian (buffer.bytes.take 2))

/-- An invariant of the receiver: the control buffer holds just the control frame being read. -/
def Decoder.Tidy (control : Buffer) : Decoder → Prop
  | .byte0 => control = {}
  | .byte1 h => control = {} ∧ h.opcode.isReserved = false
  | .length h _ _ => control = {} ∧ h.opcode.isReserved = false ∧ h.opcode.isControl = false
  | .key h _ => control = {} ∧ h.Small
  | .payload h offset =>
    h.Small ∧ if h.opcode.isControl then control.Holds h.opcode offset else control = {}

def Receiver.Tidy (r : Receiver) : Prop := r.decoder.Tidy r.assembler.control

private theorem tidy_payload {h : Header} (small : h.Small) : Decoder.Tidy {} (.payload h 0) := by
  refine ⟨small, ?_⟩
  split
  · exact ⟨rfl, rfl, nofun⟩
  · rfl

private theorem tidy_endLength {h masked d field}
    (ok : Decoder.endLength h masked = .ok (d, field)) (small : h.Small) :
    d.Tidy {} ∧ ∀ op b, field ≠ .payload op b := by
  revert ok
  fun_cases Decoder.endLength h masked <;> rintro ⟨⟩
  refine ⟨?_, nofun⟩
  split
  · exact ⟨rfl, small⟩
  · exact tidy_payload small

/-- A byte of a header leaves the control buffer empty. -/
private theorem tidy_header {role b d field control} {before : Decoder} (tidy : before.Tidy control)
    (header : ∀ h offset, before ≠ .payload h offset) (ok : before.next role b = .ok (d, field)) :
    control = {} ∧ d.Tidy {} ∧ ∀ op b, field ≠ .payload op b := by
  revert ok
  cases before with rw [Decoder.next]
  | payload h offset => exact absurd rfl (header h offset)
  | byte0 =>
    fun_cases Decoder.readByte0 b <;> rintro ⟨⟩
    exact ⟨tidy, ⟨rfl, by simpa using ‹¬ Opcode.isReserved _ = true›⟩, nofun⟩
  | byte1 h =>
    obtain ⟨empty, defined⟩ := tidy
    fun_cases Decoder.readByte1 role h b
    case case7 => exact fun ok => ⟨empty, tidy_endLength ok ⟨defined, by grind, by grind⟩⟩
    all_goals rintro ⟨⟩
    all_goals exact ⟨empty, ⟨rfl, defined, by grind⟩, nofun⟩
  | length h masked seen =>
    obtain ⟨empty, defined, data⟩ := tidy
    fun_cases Decoder.readLength h masked (seen ++ [b])
    · rintro ⟨⟩; exact ⟨empty, ⟨rfl, defined, data⟩, nofun⟩
    · exact fun ok => ⟨empty, tidy_endLength ok
        ⟨defined, by simp [data], fun close : h.opcode = _ => by simp [close] at data⟩⟩
  | key h seen =>
    rintro ⟨⟩
    refine ⟨tidy.1, ?_, nofun⟩
    fun_cases Decoder.readKey h (seen ++ [b])
    · exact tidy_payload tidy.2
    · exact ⟨rfl, tidy.2⟩

private theorem control_take {limit field} {a a' : Assembler}
    (header : ∀ op b, field ≠ .payload op b)
    (ok : a.take limit field = .ok a') : a'.control = a.control := by
  cases field <;>
    simp only [Assembler.take, Assembler.takeOpcode, Assembler.takeLength] at ok <;> grind

private theorem Buffer.Holds.push {buffer : Buffer} {op offset} (holds : buffer.Holds op offset)
    (b utf8)
    (code : op = .close → offset = 1 → ValidCloseCode (ofBigEndian (buffer.push b).bytes)) :
    Holds { buffer.push b with utf8 } op (offset + 1) := by
  obtain ⟨size, length, old⟩ := holds
  have bytes : (buffer.push b).bytes = buffer.bytes ++ [b] := List.reverse_cons
  refine ⟨congrArg (· + 1) size, by simpa [Buffer.bytes, Buffer.push] using length,
    fun close two => ?_⟩
  show ValidCloseCode (ofBigEndian ((buffer.push b).bytes.take 2))
  by_cases second : offset = 1
  · rw [List.take_of_length_le (by simp [bytes]; omega)]; exact code close second
  · rw [bytes, List.take_append_of_le_length (by omega)]; exact old close (by omega)

private theorem tidy_takePayload {a a' : Assembler} {h offset b}
    (tidy : Decoder.Tidy a.control (.payload h offset)) (ok : a.takePayload h.opcode b = .ok a') :
    Decoder.Tidy a'.control (.payload h (offset + 1)) := by
  obtain ⟨small, holds⟩ := tidy
  refine ⟨small, ?_⟩
  simp only [Assembler.takePayload, Buffer.pushClose, Buffer.pushText] at ok
  by_cases control : h.opcode.isControl
  · simp only [control, if_true] at holds ok ⊢
    have size := holds.size
    repeat' split at ok
    all_goals cases ok
    all_goals exact holds.push b _ (by grind)
  · have : h.opcode ≠ .close := fun close => by simp [close] at control
    simp only [control, this, if_false, Bool.false_eq_true] at holds ok ⊢
    repeat' split at ok
    all_goals cases ok
    all_goals exact holds

private theorem answerable_controlEvent {h : Header} {buffer : Buffer} (small : h.Small)
    (control : h.opcode.isControl) (holds : buffer.Holds h.opcode h.length) :
    (controlEvent h.opcode buffer.bytes).Answerable := by
  obtain ⟨defined, short, notOne⟩ := small
  have length := holds.length
  fun_cases controlEvent h.opcode buffer.bytes
  · exact Nat.le_trans (Nat.le_of_eq length) (short control)
  · trivial
  · exact .inl rfl
  · have close : h.opcode = .close := by
      rcases Opcode.defined (op := h.opcode) (by simp [defined]) with e | e | e | e | e | e <;>
        simp_all
    have := List.length_pos_iff.mpr ‹buffer.bytes ≠ []›
    exact .inr (holds.code close (by have := notOne close; omega))

private theorem tidy_settle {r r' : Receiver} {event} (tidy : r.Tidy)
    (ok : r.settle = .ok (r', event)) :
    r'.Tidy ∧ ∀ e ∈ event, e.Answerable := by
  unfold Receiver.settle at ok
  split at ok
  · cases ok; exact ⟨tidy, nofun⟩
  next h ended =>
  have whole : r.decoder = .payload h h.length := by unfold Decoder.ended at ended; grind
  rw [Receiver.Tidy, whole] at tidy
  obtain ⟨small, holds⟩ := tidy
  simp only [Assembler.endFrame, Buffer.finish] at ok
  split at holds <;> simp only [*, if_true, if_false, Bool.false_eq_true] at ok
  · split at ok <;> cases ok
    exact ⟨rfl, by simpa using answerable_controlEvent small ‹_› holds⟩
  · repeat' split at ok
    all_goals cases ok
    · exact ⟨rfl, by cases r.assembler.kind <;> simp [Event.Answerable]⟩
    · exact ⟨holds, nofun⟩

theorem Receiver.Tidy.next {cfg b event} {r r' : Receiver} (tidy : r.Tidy)
    (ok : r.next cfg b = .ok (r', event)) : r'.Tidy ∧ ∀ e ∈ event, e.Answerable := by
  unfold Receiver.next at ok
  rcases decoded : r.decoder.next cfg.role b with _ | ⟨d, field⟩ <;> rw [decoded] at ok
  · cases ok
  rcases taken : r.assembler.take cfg.limit field with _ | a <;> simp only [ok_bind, taken] at ok
  · cases ok
  refine tidy_settle (r := ⟨d, a⟩) ?_ ok
  unfold Receiver.Tidy at tidy ⊢
  by_cases inside : ∃ h offset, r.decoder = .payload h offset
  · obtain ⟨h, offset, inside⟩ := inside
    rw [inside] at decoded tidy
    cases decoded
    exact tidy_takePayload tidy taken
  · obtain ⟨empty, tidy, header⟩ := tidy_header tidy (by simpa using inside) decoded
    rwa [control_take header taken, empty]

end Wsfuzz
