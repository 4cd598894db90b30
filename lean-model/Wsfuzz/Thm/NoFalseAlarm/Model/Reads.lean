import Wsfuzz.Thm.NoFalseAlarm.Model.Faults
import Wsfuzz.Thm.NoFalseAlarm.Model.Mirror

/-! The free implementation can answer a read as the model does. -/

namespace Wsfuzz.Library.Free

variable {p : Profile} {cfg : Config} {c : Connection} {s : State} {later read rest : List UInt8}
  {before : List Output} {f : Frame}

/-- The body of the Close with which the model ends a connection. -/
private def answer (s : State) (code : Nat) : Option (List UInt8) :=
  if s.closing then none else some (if code = 1005 then [] else bigEndian 2 code)

private theorem Mirrors.answer_valid {code} (m : Mirrors cfg c s)
    (valid : code = 1005 ∨ ValidCloseCode code) :
    s.MayClose (answer s code) ∧ ∀ body ∈ answer s code, closeCode body = code := by
  unfold State.MayClose answer
  cases closing : s.closing
  case true => simp
  by_cases empty : code = 1005
  · simp [empty, m.noClose closing, ValidCloseBody, closeCode]
  replace valid := valid.resolve_left empty
  have body : ValidCloseBody (bigEndian 2 code) := .inr ⟨code, [], by simp, valid, by simp⟩
  simp [empty, m.noClose closing, body, closeCode, List.take_of_length_le, valid.roundtrip]

/-- After a final event the model takes no more of the read. -/
private theorem Mirrors.shuts {event code receiver front result} (m : Mirrors cfg c s)
    (logs : Logs s before) (takes : Receiver.Takes cfg c.receiver front result)
    (absorbs : c.absorb cfg result = Connection.react cfg { c with receiver } event)
    (final : (∃ reason, event = .close code reason) ∨ code ≠ 1005 ∧ ∃ rule, event = .fail code rule)
    (stops : Stops p cfg later s (.read read) (s.shut cfg (some (.of event)) (answer s code))) :
    Finishes p cfg later (.read read) s (model.fed cfg c (front ++ rest))
      (before ++ model.feed cfg c (front ++ rest)) := by
  have ⟨fed, feed⟩ := absorbs ▸ takes.run m.alive
  have closed : (model.fed cfg c front).phase = .closed := by
    rw [fed, Connection.phase_react]; obtain ⟨_, rfl⟩ | ⟨-, _, rfl⟩ := final <;> rfl
  have silent : model.outputs cfg (model.fed cfg c front) (rest.map .byte) = [] := by
    clear fed; induction rest <;> simp [step_of_closed closed, *]
  have all : model.feed cfg c (front ++ rest) = model.feed cfg c front := by
    simpa [Machine.feed, Machine.fed, Machine.outputs_append] using silent
  refine ⟨s, _, .none, m.flushed, stops, ?_, .closed ?_ rfl⟩
  · have refuses : .refused ∉ events before := of_decide_eq_false logs.refuses
    rw [all, feed]
    refine ⟨?_, ?_, ?_⟩
    · rw [heard_append, List.map_append, logs.reports, heard, Connection.events_react]
      obtain ⟨_, rfl⟩ | ⟨-, _, rfl⟩ := final <;> rfl
    · rw [sentBytes_append, logs.bytes, State.shut, State.writeClose, encodeAll_append, m.count]
      congr 1
      unfold Connection.react answer
      obtain ⟨_, rfl⟩ | ⟨other, _, rfl⟩ := final <;> cases closing : s.closing <;>
        by_cases empty : code = 1005 <;>
        simp [Event.reply, m.phase, closing, empty, Connection.emit, Call.frame, Call.fin,
          Call.opcode, Call.payload] <;> contradiction
    · rw [events_append, Connection.events_react]
      obtain ⟨_, rfl⟩ | ⟨-, _, rfl⟩ := final <;> simpa using refuses
  · rw [Machine.fed, List.map_append, Machine.after_append]
    exact (congrArg _ (run_of_closed closed _).1).trans closed

private theorem Mirrors.close (m : Mirrors cfg c s) (logs : Logs s before)
    (boundary : c.receiver = s.ctx.receiver) (v : f.Valid s.ctx) (close : f.opcode = .close)
    (eq : s.unread = f.encode ++ rest) : Finishes p cfg later (.read read) s
      (model.fed cfg c s.unread) (before ++ model.feed cfg c s.unread) := by
  have ⟨notOne, valid, _⟩ := validCloseBody_iff.mp (v.close close)
  obtain ⟨event, code⟩ : f.event s.ctx = some (.close (closeCode f.payload) (f.payload.drop 2)) ∧
      (closeCode f.payload = 1005 ∨ ValidCloseCode (closeCode f.payload)) := by
    by_cases empty : f.payload = []
    · simp [Frame.event, close, empty, closeCode]
    · have two : 2 ≤ f.payload.length := by have := List.length_pos_iff.mpr empty; omega
      simp [Frame.event, close, empty, closeCode_eq two, valid two]
  rw [eq]
  exact m.shuts logs (boundary ▸ event ▸ takes_valid m.suits v) rfl (.inl ⟨_, rfl⟩)
    (.close (some _) _ eq v.wellFormed (tolerates_of_valid v) close (fun _ => .inr rfl)
      (m.answer_valid code).1 fun _ isOpen _ => by simp [answer, isOpen])

/-- A valid frame that is not a Close is taken, and a Ping is answered at once. -/
private theorem Mirrors.take (m : Mirrors cfg c s) (logs : Logs s before) (v : f.Valid s.ctx)
    (other : f.opcode ≠ .close) (eq : s.unread = f.encode ++ rest) :
    let result := c.absorb cfg (.ok ((s.ctx.after f).receiver, f.event s.ctx))
    ∃ t, Moves p cfg s t ∧ t.unread = rest ∧ Mirrors cfg result.1 t ∧
      result.1.receiver = t.ctx.receiver ∧ Logs t (before ++ result.2) := by
  have take := (Move.take (p := p) (cfg := cfg) true m.follows eq v.wellFormed
    (tolerates_of_valid v) other (by simp)).moves
  have suits := m.suits.after v
  have refuses : .event .refused ∉ before := by simpa using logs.refuses
  have ⟨reports, bytes, _⟩ := logs
  rcases event_cases s.ctx other with ⟨op, event⟩ | ⟨op, event⟩ | ⟨op, _, _ | _, event⟩ <;>
    simp only [event, op, m.pings, reduceCtorEq, if_true, if_false] at take ⊢
  · refine ⟨_, take.more (.answer (older := []) rfl), rfl,
      { m with suits, pings := rfl, count := ?_, noClose := fun isOpen => ?_ }, rfl, ?_, ?_, ?_⟩
    · exact (congrArg _ s.sent_write).trans (by simp [m.count]; rfl)
    · exact show NoClose (s.write cfg true .pong f.payload).sent by
        simp [m.noClose isOpen, Frame.make]
    · rw [heard_append, List.map_append, reports]; rfl
    · rw [sentBytes_append, bytes, State.write, encodeAll_append]
      exact congrArg _
        (show _ = encodeAll [.make _ _ (cfg.key s.sent.length) _] by rw [m.count]; rfl)
    · simp [refuses, Connection.absorb, Connection.react, Event.reply, Connection.emit]
  all_goals
    refine ⟨_, take, rfl, { m with suits, pings := rfl }, rfl, ?_, ?_, ?_⟩
    · rw [heard_append, List.map_append, reports]; rfl
    · rw [sentBytes_append, bytes]; exact List.append_nil _
    · simp [refuses, Connection.absorb, Connection.react, Event.reply]

/-- From a frame boundary, it can work through its unread bytes as the model does. -/
theorem Mirrors.reads (m : Mirrors cfg c s) (noEcho : p.echoes = false) (logs : Logs s before)
    (boundary : c.receiver = s.ctx.receiver) : Finishes p cfg later (.read read) s
      (model.fed cfg c s.unread) (before ++ model.feed cfg c s.unread) := by
  induction hn : s.unread.length using Nat.strongRecOn generalizing c s before with | ind n ih =>
  rcases valid_or_fault_or_waiting m.suits s.unread later with
    ⟨f, rest, v, eq⟩ | ⟨front, rule, ⟨rest, eq⟩, fault, inside⟩ | ⟨short, r, takes⟩
  · by_cases close : f.opcode = .close
    · exact m.close logs boundary v close eq
    have ⟨fed, feed⟩ := (boundary ▸ takes_valid m.suits v).run m.alive
    obtain ⟨t, moves, rfl, mirrors, boundary, logs⟩ := m.take (p := p) logs v close eq
    have shorter := List.length_pos_iff.mpr f.encode_ne_nil
    have := moves.finishes (ih _ (by simp [← hn, eq, shorter]) mirrors logs boundary rfl)
    rw [← fed, ← feed] at this
    simpa [eq, Machine.fed, Machine.feed, Machine.after_append, Machine.outputs_append] using this
  · have valid : ValidCloseCode rule.code ∧ rule.code ≠ 1005 := by cases rule <;> decide
    have ⟨may, code⟩ := m.answer_valid (.inr valid.1)
    have started : s.unread ≠ [] := by simp [← eq, Decisive.ne_nil (.inr ⟨rule, fault⟩)]
    rw [← eq]
    exact m.shuts logs (boundary ▸ takes_fault m.suits fault) rfl (.inr ⟨valid.2, _, rfl⟩)
      (.fail _ _ started (fun f wf ends => objects_of_fault m.suits fault wf (inside f wf ends))
        (by rintro _ ⟨⟩; exact .inl rfl) may code (by simp))
  · have ⟨fed, feed⟩ := (boundary ▸ takes).run m.alive
    rw [fed, feed, show (c.absorb cfg _).2 = [] from rfl, List.append_nil]
    exact Mirrors.waits { m with } noEcho (by simp) short takes logs

end Wsfuzz.Library.Free
