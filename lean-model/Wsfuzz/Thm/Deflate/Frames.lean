import Wsfuzz.Thm.Deflate.Hearing
import Wsfuzz.Thm.Deflate.Inflating
import Wsfuzz.Thm.Receiving.Frame

/-! The frame lemmas of the layer, from those of the plain receiver. -/

namespace Wsfuzz.Deflate

variable {t : Terms} {cfg : Config} {ctx : Context} {c : Compression} {h : Header} {f : Frame}

/-- The configuration that the plain receiver runs under. -/
def Compression.config (t : Terms) : Compression → Config
  | .idle _ => t.toConfig
  | .active _ => t.unlimited

def Compression.isIdle (c : Compression) : Bool := c matches .idle _

private theorem pass_eq (p b) : Receiver.pass t ⟨p, c⟩ b = c.after t (p.next (c.config t) b) := by
  cases c <;> rfl

theorem after_quiet (p) : c.after t (.ok (p, none)) = .ok ⟨p, c⟩ none := rfl

/-- What the plain receiver makes of the bytes, if only the last can bring an event or an error. -/
private def quiet (cfg : Config) : Receiver.Result → List UInt8 → Option Receiver.Result
  | x, [] => some x
  | .ok (p, none), b :: bytes => quiet cfg (p.next cfg b) bytes
  | _, _ => none

private theorem quiet_append (x xs ys) :
    quiet cfg x (xs ++ ys) = (quiet cfg x xs).bind (quiet cfg · ys) := by
  induction xs generalizing x with
  | nil => simp [quiet]
  | cons b xs ih => rcases x with _ | ⟨p, _ | _⟩ <;> simp [quiet, ih]

private theorem quiet_of_takes {p bytes result} (takes : Receiver.Takes cfg p bytes result) :
    quiet cfg (.ok (p, none)) bytes = some result := by
  induction takes <;> simp [quiet_append, quiet, *]

/-- So many bytes are sure to go straight to the plain receiver. -/
private def passing (c : Compression) : Decoder → Nat
  | .byte0 => 0
  | .byte1 _ => 1
  | .length h masked seen => h.form.width - seen.length - 1 + if masked then 5 else 1
  | .key _ seen => 4 - seen.length
  | .payload h offset => if h.opcode.isControl ∨ c.isIdle then h.length - offset else 0

private theorem next_passing {p : Wsfuzz.Receiver} (passes : 0 < passing c p.decoder) (b) :
    Receiver.next t ⟨p, c⟩ b = c.after t (p.next (c.config t) b) := by
  rw [← pass_eq]
  obtain ⟨decoder, assembler⟩ := p
  cases decoder <;> cases c <;> try rfl
  case payload.active h _ _ =>
    exact if_pos (Decidable.by_contra fun data => by simp [passing, Compression.isIdle, data] at passes)
  all_goals cases passes

private theorem passing_decoder {d d' : Decoder} {role b field} (two : 2 ≤ passing c d)
    (next : d.next role b = .ok (d', field)) : passing c d ≤ passing c d' + 1 ∧ d'.ended = none := by
  cases d with
  | byte0 | byte1 => simp [passing] at two
  | payload h offset =>
    cases next
    simp only [passing, Decoder.ended] at two ⊢
    split at two
    next passes => simp only [if_pos passes]; exact ⟨by omega, if_neg (by omega)⟩
    · omega
  | key h seen =>
    cases next
    rcases seen with _ | ⟨_, _ | ⟨_, _ | _⟩⟩ <;>
      simp [passing, Decoder.readKey, Decoder.ended] at two ⊢
    omega
  | length h masked seen =>
    simp only [Decoder.next, Decoder.readLength, Decoder.endLength, List.length_append,
      List.length_singleton] at next
    repeat' split at next
    all_goals cases next
    all_goals simp_all [passing, Decoder.ended] <;> omega

private theorem leads_of_quiet {x bytes y} (run : quiet (c.config t) x bytes = some y)
    (short : ∀ p, x = .ok (p, none) → bytes.length ≤ passing c p.decoder) :
    Leads t (c.after t x) bytes (c.after t y) := by
  induction bytes generalizing x with
  | nil => simp only [quiet] at run; cases run; exact .refl
  | cons b bytes ih =>
    rcases x with _ | ⟨p, _ | _⟩ <;> try cases run
    have short : bytes.length + 1 ≤ _ := short p rfl
    refine (Leads.one (next_passing (by omega) b)).trans (ih run fun p' next => ?_)
    by_cases two : 2 ≤ passing c p.decoder
    case neg => omega
    unfold Wsfuzz.Receiver.next at next
    rcases decoded : p.decoder.next (c.config t).role b with _ | ⟨d, field⟩ <;> rw [decoded] at next
    · cases next
    have ⟨less, inside⟩ := passing_decoder two decoded
    rcases taken : p.assembler.take (c.config t).limit field with _ | a <;>
      simp [taken, Receiver.settle, inside] at next
    subst next; dsimp only; omega

/-- The receiver after the first byte of a valid header. -/
def begun (ctx : Context) (h : Header) : Wsfuzz.Receiver :=
  ⟨.byte1 { fin := h.fin, opcode := h.opcode }, ctx.assembler h.opcode []⟩

private theorem plain_byte0 (v : h.Valid ctx) :
    ctx.receiver.next cfg h.byte0 = .ok (begun ctx h, none) :=
  next_byte0.trans (v.before .badUtf8).judge

theorem next_first (v : h.Valid ctx) :
    Receiver.next t ⟨ctx.receiver, c⟩ h.byte0 = .ok ⟨begun ctx h, c⟩ none := by
  have rsv : h.rsv = 0 := Decidable.not_not.mp (v .reservedBit)
  refine (if_neg (by simp [h.rsv_byte0, rsv])).trans ((pass_eq ctx.receiver _).trans ?_)
  rw [plain_byte0 v]; rfl

theorem next_rsv1 (rsv : h.rsv = 4) :
    Receiver.next t ⟨ctx.receiver, c⟩ h.byte0 = Receiver.begin t ⟨ctx.receiver, c⟩ h.byte0 :=
  if_pos (by rw [h.rsv_byte0, rsv]; rfl)

theorem next_stray (rsv : h.rsv = 4) (stray : h.opcode ≠ .text ∧ h.opcode ≠ .binary) :
    Receiver.next t ⟨ctx.receiver, c⟩ h.byte0 = .failed .strayRsv1 := by
  rw [next_rsv1 rsv, Receiver.begin, h.opcode_byte0]; exact if_pos stray

theorem next_compressed {kind : Kind} {window} (v : h.Valid ctx) (op : h.opcode = kind.opcode) :
    Receiver.next t ⟨ctx.receiver, .idle window⟩ { h with rsv := 4 }.byte0 =
      .ok ⟨begun ctx h, .active (.new kind window)⟩ none := by
  have rsv : h.rsv = 0 := Decidable.not_not.mp (v .reservedBit)
  have cleared : { h with rsv := 4 }.byte0 - 0x40 = h.byte0 := by
    simp only [Header.byte0, rsv, op]; cases kind <;> cases h.fin <;> rfl
  rw [next_rsv1 rfl, Receiver.begin, Header.opcode_byte0, cleared]
  simp only [pass_eq, plain_byte0 v, op]
  cases kind <;> rfl

private theorem leads_header (suits : ctx.Suits (c.config t)) (v : h.Valid ctx) :
    Leads t (.ok ⟨begun ctx h, c⟩ none) h.encode.tail
      (c.after t (Receiver.settle ⟨.payload h 0, ctx.assembler h.opcode []⟩)) := by
  have run := quiet_of_takes (takes_header suits v)
  rw [show h.encode = h.byte0 :: h.byte1 :: (bigEndian h.form.width h.length ++ h.keyBytes)
    from rfl] at run ⊢
  rw [quiet, plain_byte0 v, quiet] at run
  refine (Leads.one (next_passing (p := begun ctx h) Nat.one_pos _)).trans (leads_of_quiet run fun p next => ?_)
  rw [begun, next_byte1 suits (v.before _), (v.before .badUtf8).judge,
    (v.before .badUtf8).judge] at next
  cases form : h.form <;> cases key : h.key <;>
    simp [form, key, Context.afterLength, Receiver.settle, Decoder.ended] at next <;>
    simp [Header.keyBytes, key, LengthForm.width] <;> subst next <;>
    simp [passing, LengthForm.width]

/-- A control frame, or a frame of an uncompressed message, leaves the layer as it is. -/
theorem leads_plain (suits : ctx.Suits (c.config t)) (v : f.Valid ctx)
    (plain : f.opcode.isControl ∨ c.isIdle) :
    Leads t (.ok ⟨ctx.receiver, c⟩ none) f.encode
      (c.after t (.ok ((ctx.after f).receiver, f.event ctx))) := by
  have run := quiet_of_takes (takes_valid suits v)
  rw [Frame.encode, Header.encodeWith] at run ⊢
  rw [quiet_append, quiet_of_takes (takes_header suits v.header)] at run
  refine ((Leads.one (next_first v.header)).trans (leads_header suits v.header)).trans
    (leads_of_quiet run fun p settled => Nat.le_trans (m := f.length) ?_ ?_)
  · split <;> simp [v.length]
  · by_cases empty : 0 = f.length
    · omega
    · simp [Receiver.settle, Decoder.ended, empty] at settled
      subst settled; simp only [passing, if_pos plain]; omega

/-- The layer at the end of a compressed message's frame, given what the plain receiver says. -/
def Inflater.atEnd (t : Terms) (z : Inflater) (x : Receiver.Result) : Result :=
  match z.inflated.urgent with
  | some fault => .failed fault
  | none => (Compression.active z).after t x

/-- The payload of a compressed message's frame goes to the inflater. -/
theorem leads_payload {z : Inflater} {body} (suits : ctx.Suits t.unlimited) (v : h.Valid ctx)
    (data : h.opcode.isControl = false) (calm : z.inflated.urgent = none)
    (fits : body.length ≤ h.length) :
    let plain : Wsfuzz.Receiver := ⟨.payload h body.length, ctx.assembler h.opcode []⟩
    Leads t (.ok ⟨begun ctx h, .active z⟩ none) (h.encodeWith body).tail <|
      if body.length ≠ h.length then .ok ⟨plain, .active (z.feed t.limit body)⟩ none
      else (z.feed t.limit body).atEnd t plain.settle := by
  induction body using snoc_induction with
  | nil =>
    have header := leads_header (c := .active z) suits v
    simp only [Header.encodeWith_nil, List.length_nil]
    split
    next more => simpa [Receiver.settle, Decoder.ended, more, after_quiet, Inflater.feed] using header
    · simpa [Inflater.atEnd, Inflater.feed, calm] using header
  | snoc body b ih =>
    obtain ⟨wire, encoded, rfl⟩ := h.encodeWith_snoc body b
    rw [List.length_append, List.length_singleton] at fits ⊢
    have ih := ih (by omega)
    simp only [if_pos (show body.length ≠ h.length by omega)] at ih
    rw [encoded, List.tail_append_of_ne_nil (by nofun), Inflater.feed_append]
    exact ih.trans (.one (if_neg (by simp [data])))

end Wsfuzz.Deflate
