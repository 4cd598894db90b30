import Wsfuzz.Thm.Receiving.Takes

/-! The assembler on a payload's bytes and at its end, in the terms of validity. -/

namespace Wsfuzz

namespace Buffer

variable {bytes text : List UInt8} {b : UInt8}

@[simp] theorem bytes_of : (of bytes text).bytes = bytes := List.reverse_reverse _
@[simp] theorem size_of : (of bytes text).size = bytes.length := rfl
@[simp] theorem push_of : (of bytes text).push b = of (bytes ++ [b]) text := by simp [push, of]

theorem pushText_of (viable : Utf8.Viable text) : (of bytes text).pushText b =
    if Utf8.Viable (text ++ [b]) then .ok (of (bytes ++ [b]) (text ++ [b]))
    else .error .badUtf8 := by
  obtain ⟨s, hs⟩ := Option.isSome_iff_exists.mp (Utf8.viable_iff.mp viable)
  cases hn : Utf8.next s b <;>
    simp [pushText, push, of, Utf8.viable_iff, Utf8.feed_append, Utf8.feed_cons, hs, hn]

theorem pushClose_of (viable : Utf8.Viable (bytes.drop 2)) : (of bytes (bytes.drop 2)).pushClose b =
    if bytes.length = 1 ∧ ¬ ValidCloseCode (ofBigEndian (bytes ++ [b])) then .error .badCloseCode
    else if Utf8.Viable ((bytes ++ [b]).drop 2) then .ok (of (bytes ++ [b]) ((bytes ++ [b]).drop 2))
    else .error .badUtf8 := by
  match bytes with
  | [] | [_] => simp [pushClose, -of_nil, -ofBigEndian_snoc]
  | _ :: _ :: _ => rw [pushClose, if_pos (by simp), pushText_of viable]; simp

theorem finish_of (viable : Utf8.Viable text) :
    (of bytes text).finish = if Utf8.Valid text then .ok bytes else .error .badUtf8 := by
  obtain ⟨s, hs⟩ := Option.isSome_iff_exists.mp (Utf8.viable_iff.mp viable)
  rw [finish, bytes_of]
  simp [of, Utf8.valid_iff, hs]

end Buffer

variable {ctx : Context} {h : Header} {body : List UInt8}

/-- A valid frame is a control frame or a part of some message. -/
theorem Header.Valid.control_or_data (v : h.Valid ctx) (body) :
    h.opcode = .close ∨ h.opcode = .ping ∨ h.opcode = .pong ∨
      h.opcode.isControl = false ∧ ∃ message, ctx.join h.opcode body = some message := by
  rcases v.opcode with ⟨op | op, _⟩ | ⟨op, _, pending⟩ | op | op | op <;> simp [Context.join, *]

theorem takePayload_assembler (v : h.Valid ctx)
    (viable : Utf8.Viable (ctx.text h.opcode body)) (b) :
    (ctx.assembler h.opcode body).takePayload h.opcode b =
      if h.opcode = .close ∧ body.length = 1 ∧ ¬ ValidCloseCode (ofBigEndian (body ++ [b])) then
        .error .badCloseCode
      else if Utf8.Viable (ctx.text h.opcode (body ++ [b])) then
        .ok (ctx.assembler h.opcode (body ++ [b]))
      else .error .badUtf8 := by
  rcases v.control_or_data body with op | op | op | ⟨data, ⟨kind, sofar⟩, joins⟩
  · rw [op] at viable ⊢
    simp only [Assembler.takePayload, Context.assembler, Opcode.isControl_close, if_true,
      Context.text_close, Buffer.pushClose_of viable, ite_bind, true_and]
    rfl
  · simp [op, Assembler.takePayload, Context.assembler]
  · simp [op, Assembler.takePayload, Context.assembler]
  · have notClose : h.opcode ≠ .close := fun op => by simp [op] at data
    have joins' : ctx.join h.opcode (body ++ [b]) = some ⟨kind, sofar ++ [b]⟩ := by
      simp [Context.join_append, joins]
    rw [Context.text_of_join joins] at viable
    simp only [Assembler.takePayload, Context.assembler, Context.text_of_join joins',
      data, notClose, joins, joins']
    cases kind
    · simp [Assembler.of, Buffer.pushText_of (text := sofar) viable]
    · simp [Assembler.of]

theorem endFrame_assembler {f : Frame} (v : f.toHeader.Valid ctx)
    (viable : Utf8.Viable (ctx.text f.opcode f.payload)) :
    (ctx.assembler f.opcode f.payload).endFrame f.toHeader =
      if f.fin → Utf8.Valid (ctx.text f.opcode f.payload) then
        .ok (.of (ctx.after f).pending, f.event ctx)
      else .error .badUtf8 := by
  have control : { Assembler.of ctx.pending with control := {} } = .of ctx.pending := by
    cases ctx.pending <;> rfl
  have fin := v.fin
  rcases v.control_or_data f.payload with op | op | op | ⟨data, ⟨kind, sofar⟩, joins⟩
  iterate 3
    simp only [Assembler.endFrame, Context.assembler, Context.after, fin (by simp [op]),
      show f.opcode.isControl = true by simp [op], if_true, Buffer.finish_of viable, ite_bind]
    simp [op, control, controlEvent, Frame.event, apply_ite some]
  have event : f.event ctx = if f.fin then some (.message ⟨kind, sofar⟩) else none := by
    unfold Frame.event; split <;> simp_all
  rw [Context.text_of_join joins] at viable ⊢
  simp only [Assembler.endFrame, Context.assembler, Context.after, data, joins, event]
  cases f.fin
  · simp
  · simp only [Assembler.of, Bool.false_eq_true, if_false, if_true,
      Buffer.finish_of viable, ite_bind]
    simp

end Wsfuzz
