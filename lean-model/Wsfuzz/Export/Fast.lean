import Wsfuzz.Spec.Read

/-! A quicker `read`, proved equal to it. Inside a data frame `step` rebuilds the whole state for
each byte, though only the message grows. -/

namespace Wsfuzz.Export

/-- Adds bytes from `i + n` on to a message, stopping before the frame's last byte and before bad
UTF-8. The buffer is passed as its fields, which then stay in registers. -/
def gather (h : Header) (isText : Bool) (data : ByteArray) (i offset n : Nat)
    (reversed : List UInt8) (size : Nat) (utf8 : Utf8.State) : Nat × Buffer :=
  if inside : i + n < data.size ∧ offset + n + 1 < h.length then
    let b := Decoder.unmask h (offset + n) (data[i + n]'inside.1)
    match if isText then Utf8.next utf8 b else some utf8 with
    | some utf8 => gather h isText data i offset (n + 1) (b :: reversed) (size + 1) utf8
    | none => (n, ⟨reversed, size, utf8⟩)
  else (n, ⟨reversed, size, utf8⟩)
termination_by data.size - (i + n)

@[inline] def inPayload (c : Connection) (h : Header) (offset : Nat) (message : Buffer) :
    Connection :=
  { c with receiver := {
      decoder := .payload h offset, assembler := { c.receiver.assembler with message } } }

/-- Takes bytes from `i` on that cannot have an effect, and counts them. -/
@[inline] def skim (c : Connection) (data : ByteArray) (i : Nat) : Nat × Connection :=
  match c.receiver.decoder with
  | .payload h offset =>
    if h.opcode.isControl then (0, c)
    else
      let ⟨reversed, size, utf8⟩ := c.receiver.assembler.message
      let (n, message) :=
        gather h (c.receiver.assembler.kind = some .text) data i offset 0 reversed size utf8
      (n, inPayload c h (offset + n) message)
  | _ => (0, c)

def fastFrom (cfg : Config) (data : ByteArray) (i : Nat) (c : Connection) (effects : Array Effect) :
    Connection × Array Effect :=
  let before := c.phase
  if before = .closed then (c, effects)
  else
    let (n, c) := skim c data i
    if h : i + n < data.size then
      let (c, outputs) := step cfg c (.byte data[i + n])
      fastFrom cfg data (i + n + 1) c <|
        if outputs.isEmpty ∧ c.phase = before then effects
        else effects.push ⟨i + n + 1, outputs, c.phase⟩
    else (c, effects)
termination_by data.size - i

def fastRead (cfg : Config) (c : Connection) (data : ByteArray) : Connection × Array Effect :=
  fastFrom cfg data 0 c #[]

variable {cfg : Config} {c : Connection} {data : ByteArray} {effects : Array Effect}

local notation "slowFrom" => readFrom (step cfg) Connection.phase data

private theorem step_inPayload {h : Header} {offset reversed size utf8 utf8' b}
    (alive : c.phase ≠ .closed) (isData : ¬ h.opcode.isControl) (inside : offset + 1 < h.length)
    (valid : (if decide (c.receiver.assembler.kind = some .text)
      then Utf8.next utf8 (Decoder.unmask h offset b) else some utf8) = some utf8') :
    step cfg (inPayload c h offset ⟨reversed, size, utf8⟩) (.byte b) =
      (inPayload c h (offset + 1) ⟨Decoder.unmask h offset b :: reversed, size + 1, utf8'⟩,
        []) := by
  have notClose : h.opcode ≠ .close := fun close => isData (close ▸ rfl)
  by_cases isText : c.receiver.assembler.kind = some .text <;>
    simp_all [step, Connection.receive, inPayload, Receiver.next, Decoder.next, Assembler.take,
      Assembler.takePayload, Buffer.pushText, Buffer.push, Receiver.settle, Decoder.ended,
      Nat.ne_of_lt inside, bind, Except.bind, pure, Except.pure]

private theorem gather_eq {h : Header} (alive : c.phase ≠ .closed) (isData : ¬ h.opcode.isControl)
    (i offset n reversed size utf8) :
    let result :=
      gather h (c.receiver.assembler.kind = some .text) data i offset n reversed size utf8
    slowFrom (i + n) (inPayload c h (offset + n) ⟨reversed, size, utf8⟩) effects =
      slowFrom (i + result.1) (inPayload c h (offset + result.1) result.2) effects := by
  fun_induction gather h (c.receiver.assembler.kind = some .text) data i offset n reversed size utf8
  next inside _ _ valid ih =>
    refine Eq.trans ?_ ih
    rw [readFrom, dif_pos inside.1, step_inPayload alive isData inside.2 valid]
    exact (if_neg alive).trans (if_pos ⟨rfl, rfl⟩)
  all_goals rfl

private theorem skim_eq (alive : c.phase ≠ .closed) (i) : (skim c data i).2.phase = c.phase ∧
    slowFrom i c effects = slowFrom (i + (skim c data i).1) (skim c data i).2 effects := by
  unfold skim
  split
  next h offset decoder =>
    split
    · exact ⟨rfl, rfl⟩
    · refine ⟨rfl, Eq.trans ?_ (gather_eq alive ‹_› ..)⟩
      simp only [inPayload, Nat.add_zero, ← decoder]
  · exact ⟨rfl, rfl⟩

private theorem fastFrom_eq (i) : slowFrom i c effects = fastFrom cfg data i c effects := by
  fun_induction fastFrom cfg data i c effects
  next closed => rw [readFrom]; split <;> first | exact if_pos closed | rfl
  next i c effects before alive n _ skimmed inside _ _ stepped ih =>
    have ⟨phase, same⟩ := skimmed ▸ skim_eq (cfg := cfg) (data := data) (effects := effects) alive i
    dsimp only at phase same
    rw [same, readFrom, dif_pos inside, phase, stepped]
    refine (if_neg alive).trans (Eq.trans ?_ ih)
    dsimp only [before]
    split <;> rfl
  next i c effects _ alive _ _ skimmed outside =>
    rw [(skim_eq alive i).2, skimmed, readFrom, dif_neg outside]

/-- Code compiled from here on calls `fastRead` for `read`. -/
@[csimp] theorem read_eq_fastRead : @read = @fastRead := by
  funext cfg c data; exact fastFrom_eq 0

end Wsfuzz.Export
