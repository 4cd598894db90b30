import Wsfuzz.Thm.Receiving.Takes

/-! The receiver on a header's bytes: each group of rules is judged where it should be. -/

namespace Wsfuzz

open Receiver

/-- The first of the rules that the header breaks, or else `result`. -/
def Header.judge (ctx : Context) (h : Header) (result : Result) : List Rule → Result
  | [] => result
  | rule :: rules => if h.Breaks ctx rule then .error rule else h.judge ctx result rules

abbrev Rule.atByte0 : List Rule :=
  [.reservedBit, .reservedOpcode, .fragmentedControl, .strayContinuation, .interleavedMessage]

abbrev Rule.atByte1 : List Rule := [.unmaskedToServer, .maskedToClient, .longControl, .shortClose]

abbrev Rule.atLength : List Rule := [.lengthTopBit, .lengthNotShortest, .overLimit]

/-- The receiver after the last byte of the length. -/
def Context.afterLength (ctx : Context) (h : Header) : Receiver where
  decoder :=
    if h.key.isSome then .key { h with key := none } [] else .payload { h with key := none } 0
  assembler := ctx.assembler h.opcode []

variable {cfg : Config} {ctx : Context} {h : Header}

theorem Header.ValidBefore.judge {rule result rules} (v : h.ValidBefore ctx rule)
    (earlier : ∀ r ∈ rules, r.ctorIdx < rule.ctorIdx := by decide) :
    h.judge ctx result rules = result := by
  induction rules with
  | nil => rfl
  | cons r rules ih =>
    rw [Header.judge, if_neg (v.2 r (earlier r (by simp))),
      ih fun r mem => earlier r (by simp [mem])]

theorem Header.ValidBefore.mono {rule rule' : Rule} (v : h.ValidBefore ctx rule)
    (le : rule'.ctorIdx ≤ rule.ctorIdx := by decide) : h.ValidBefore ctx rule' :=
  ⟨v.1, fun r lt => v.2 r (by omega)⟩

theorem takeOpcode_of {op : Opcode} (defined : ¬ op.isReserved) :
    (Assembler.of ctx.pending).takeOpcode op =
      if op = .continuation ∧ ctx.pending = none then .error .strayContinuation
      else if (op = .text ∨ op = .binary) ∧ ctx.pending ≠ none then .error .interleavedMessage
      else .ok (ctx.assembler op []) := by
  rcases Opcode.defined defined with rfl | rfl | rfl | rfl | rfl | rfl <;>
    cases hp : ctx.pending <;>
    simp [Assembler.takeOpcode, Context.assembler, Context.join, Assembler.of, hp]

theorem next_byte0 : ctx.receiver.next cfg h.byte0 = h.judge ctx
    (.ok (⟨.byte1 { fin := h.fin, opcode := h.opcode }, ctx.assembler h.opcode []⟩, none))
    Rule.atByte0 := by
  simp only [next, Context.receiver, Decoder.next, Decoder.readByte0, h.fin_byte0, h.rsv_byte0,
    h.opcode_byte0, Header.judge, Header.Breaks]
  by_cases reserved : h.opcode.isReserved
  · simp [reserved]
  · simp [reserved, Assembler.take, takeOpcode_of reserved, settle, Decoder.ended]

/-- What follows the decoder's step in `Receiver.next`. -/
private def finishStep (cfg : Config) (a : Assembler) (x : Decoder × Field) : Result := do
  settle ⟨x.1, ← a.take cfg.limit x.2⟩

private theorem next_eq (d a b) : next cfg ⟨d, a⟩ b = d.next cfg.role b >>= finishStep cfg a := rfl

theorem size_assembler (v : h.ValidBefore ctx .unmaskedToServer)
    (data : h.opcode.isControl = false) : (ctx.assembler h.opcode []).message.size = ctx.size := by
  have interleaved := v.2 .interleavedMessage (by decide)
  rcases Opcode.defined (v.2 .reservedOpcode (by decide)) with op | op | op | op | op | op <;>
    cases hp : ctx.pending <;>
    simp_all [Header.Breaks, Context.assembler, Context.join, Assembler.of, Context.size, Buffer.of]

private theorem endLength_eq (suits : ctx.Suits cfg) (v : h.ValidBefore ctx .unmaskedToServer) :
    Decoder.endLength { fin := h.fin, opcode := h.opcode, form := h.form, length := h.length }
      h.key.isSome >>= finishStep cfg (ctx.assembler h.opcode []) =
    h.judge ctx (ctx.afterLength h).settle Rule.atLength := by
  have rsv : h.rsv = 0 := Decidable.not_not.mp (v.2 .reservedBit (by decide))
  simp only [Decoder.endLength, ite_bind, error_bind, ok_bind, finishStep, Assembler.take,
    Assembler.takeLength, Header.judge, Header.Breaks, Context.afterLength, rsv, suits.limit]
  cases control : h.opcode.isControl
  · rw [size_assembler v control]
  · simp

theorem next_byte1 (suits : ctx.Suits cfg) (v : h.ValidBefore ctx .unmaskedToServer) :
    next cfg ⟨.byte1 { fin := h.fin, opcode := h.opcode }, ctx.assembler h.opcode []⟩ h.byte1 =
    h.judge ctx
      (if h.form = .bits7 then h.judge ctx (ctx.afterLength h).settle Rule.atLength
        else .ok (⟨.length { fin := h.fin, opcode := h.opcode, form := h.form } h.key.isSome [],
          ctx.assembler h.opcode []⟩, none))
      Rule.atByte1 := by
  rw [← endLength_eq suits v]
  simp only [next_eq, Decoder.next, Decoder.readByte1, Header.masked_byte1 v.1,
    Header.lengthCode_byte1 v.1, Header.judge, Header.Breaks, ite_bind, error_bind, ok_bind,
    suits.role, Option.isSome_eq_false_iff, Option.isNone_iff_eq_none, Option.isSome_iff_ne_none]
  refine ite_congr rfl (fun _ => rfl) fun _ => ite_congr rfl (fun _ => rfl) fun _ =>
    ite_congr rfl (fun _ => rfl) fun _ => ite_congr rfl (fun _ => rfl) fun _ => ?_
  have wf : h.length < h.form.bound := v.1
  cases form : h.form <;> simp only [form, Header.lengthCode, LengthForm.bound] at wf ⊢
  · rw [if_neg (by omega), if_neg (by omega)]; rfl
  · rfl
  · rfl

private theorem takes_extended {masked a} (bytes : List UInt8)
    (short : bytes.length < h.form.width) :
    Takes cfg ⟨.length h masked [], a⟩ bytes (.ok (⟨.length h masked bytes, a⟩, none)) := by
  induction bytes using snoc_induction with
  | nil => exact .nil
  | snoc bytes b ih =>
    refine (ih (by simp at short; omega)).snoc ?_
    simp only [next_eq, Decoder.next, Decoder.readLength, if_pos short]; rfl

theorem takes_byte1 (suits : ctx.Suits cfg) (v : h.ValidBefore ctx .unmaskedToServer) :
    ∃ result, Takes cfg ctx.receiver [h.byte0, h.byte1] (h.judge ctx result Rule.atByte1) :=
  ⟨_, .snoc (.one (next_byte0.trans v.judge)) (next_byte1 suits v)⟩

theorem takes_length (suits : ctx.Suits cfg) (v : h.ValidBefore ctx .lengthTopBit) :
    Takes cfg ctx.receiver h.upToLength (h.judge ctx (ctx.afterLength h).settle Rule.atLength) := by
  have two := Takes.snoc (.one (next_byte0.trans v.judge)) ((next_byte1 suits v.mono).trans v.judge)
  split at two
  next short => simpa [Header.upToLength, short, LengthForm.width, bigEndian] using two
  next long =>
    obtain ⟨width, hw, fits⟩ : ∃ width, h.form.width = width + 1 ∧
        h.length < 256 ^ h.form.width := by
      have wf : h.length < h.form.bound := v.1
      cases form : h.form <;> simp_all [LengthForm.width, LengthForm.bound]
    have split : bigEndian h.form.width h.length =
        bigEndian width (h.length / 256) ++ [.ofNat h.length] := by rw [hw]; rfl
    refine two.append (ys := bigEndian h.form.width h.length) ?_
    rw [split]
    refine (takes_extended _ (by simp [hw])).snoc ?_
    rw [← endLength_eq suits v.mono, next_eq, Decoder.next, ← split, Decoder.readLength,
      if_neg (by simp), ofBigEndian_bigEndian fits]

/-- A valid header leads to the start of its payload. -/
theorem takes_header (suits : ctx.Suits cfg) (v : h.Valid ctx) :
    Takes cfg ctx.receiver h.encode (settle ⟨.payload h 0, ctx.assembler h.opcode []⟩) := by
  have length := takes_length suits (v.before _)
  rw [(v.before .badCloseCode).judge] at length
  rcases h with ⟨fin, rsv, opcode, length, form, _ | key⟩
  · simpa [Header.encode, Header.keyBytes, Context.afterLength] using length
  · exact length.append (.snoc (.snoc (.snoc (.one rfl) rfl) rfl) rfl (bytes := [_, _, _]))

/-- The first rule that a header breaks is reported at its byte. -/
theorem takes_broken_header (suits : ctx.Suits cfg) {rule} (v : h.ValidBefore ctx rule)
    (broken : h.Breaks ctx rule) : Takes cfg ctx.receiver (h.upTo rule) (.error rule) := by
  have first (result) (rules : List Rule) (mem : rule ∈ rules)
      (sorted : rules.Pairwise (·.ctorIdx < ·.ctorIdx)) :
      h.judge ctx result rules = .error rule := by
    induction sorted with
    | nil => cases mem
    | cons lt _ ih =>
      rcases List.mem_cons.mp mem with rfl | mem
      · exact if_pos broken
      · exact (if_neg (v.2 _ (lt _ mem))).trans (ih mem)
  cases rule
  case reservedBit | reservedOpcode | fragmentedControl | strayContinuation | interleavedMessage =>
    exact .one (next_byte0.trans (first _ _ (by decide) (by decide)))
  case unmaskedToServer | maskedToClient | longControl | shortClose =>
    obtain ⟨result, takes⟩ := takes_byte1 suits v.mono
    rwa [first _ _ (by decide) (by decide)] at takes
  case lengthTopBit | lengthNotShortest | overLimit =>
    have takes := takes_length suits v.mono
    rwa [first _ _ (by decide) (by decide)] at takes
  case badCloseCode | badUtf8 => cases broken

end Wsfuzz
