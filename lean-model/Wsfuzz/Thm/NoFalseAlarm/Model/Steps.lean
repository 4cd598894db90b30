import Wsfuzz.Thm.Chunking.Effects
import Wsfuzz.Thm.NoFalseAlarm.Model.Reads

/-! The free implementation can answer each step, and so each script, as the model does. -/

namespace Wsfuzz.Library.Free

open Receiver

variable {p : Profile} {cfg : Config} {c : Connection} {s : State} {later : List UInt8}
  {call : Call} {sender next : Sender}

private theorem next_control (ok : sender.next call = some next) (control : call.opcode.isControl) :
    next = sender ∧ call.fin ∧ (call.opcode = .ping ∨ call.opcode = .pong ∨
      call.opcode = .close ∧ ValidCloseBody call.payload) := by
  replace ok := (Option.ite_none_left_eq_some.mp ok).2
  cases call with
  | start kind => cases kind <;> cases control
  | continuation => cases control
  | ping | pong | emptyClose => cases ok; simp [Call.fin, Call.opcode, Call.payload, ValidCloseBody]
  | close code reason =>
    obtain ⟨⟨valid, text⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp ok
    exact ⟨rfl, rfl, .inr (.inr ⟨rfl, .inr ⟨_, _, rfl, valid, Utf8.valid_iff.mpr text⟩⟩)⟩

private theorem next_data (ok : sender.next call = some next)
    (data : call.opcode.isControl = false) :
    (sender ≠ .idle → call.opcode = .continuation) ∧ (next = .idle ↔ call.fin) := by
  have extend {sender : Sender} {fin data} (ok : sender.extend fin data = some next) :
      next = .idle ↔ fin := by
    unfold Sender.extend at ok
    repeat' split at ok
    all_goals cases ok
    all_goals simp [*]
  replace ok := (Option.ite_none_left_eq_some.mp ok).2
  cases call with
  | start =>
    have ⟨idle, ok⟩ := Option.ite_none_right_eq_some.mp ok
    exact ⟨absurd idle, extend ok⟩
  | continuation => exact ⟨fun _ => rfl, extend ok⟩
  | _ => cases data

/-- It can take a call that the model accepts, and write it at once as one frame. -/
private theorem Mirrors.accepts (m : Mirrors cfg c s) (isOpen : s.closing = false)
    (ok : s.sender.next call = some next) : ∃ begun, Begins cfg s (.call call) false begun ∧
      Moves p cfg begun { s.write cfg call.fin call.opcode call.payload with
        sender := next, closing := call.opcode = .close
        draft := if next = .idle then none else some ⟨.continuation, [], false⟩ } := by
  have size := Sender.length_lt ok
  cases control : call.opcode.isControl <;> simp only [control, if_true] at size
  · have ⟨continues, ends⟩ := next_data ok control
    have other : call.opcode ≠ .close := fun close => by simp [close] at control
    have begins : Begins cfg s (.call call) false
        { s with sender := next, draft := some ⟨call.opcode, call.payload, call.fin⟩ } := by
      have := Begins.data (cfg := cfg) isOpen ok control
      by_cases idle : s.sender = .idle
      · simpa only [m.draft, if_pos idle, Draft.extend] using this
      · simpa only [m.draft, if_neg idle, Draft.extend, continues idle, List.nil_append] using this
    refine ⟨_, begins, Move.moves ?_⟩
    simp only [ends, other, decide_false, State.write, State.sent, isOpen]
    cases call.fin
    · exact .fragment (front := call.payload) (back := []) rfl (by simp) size
    · exact .finish rfl rfl size
  obtain ⟨rfl, fin, kind⟩ := next_control ok control
  rw [← m.draft, fin]
  rcases or_assoc.mpr kind with kind | ⟨close, valid⟩
  · have other : call.opcode ≠ .close := fun close => by simp [close] at kind
    refine ⟨_, .control isOpen ok kind, Move.moves ?_⟩
    have := Move.release (p := p) (cfg := cfg)
      (s := { s with held := [(call.opcode, call.payload)] }) rfl
    simpa [State.write, State.sent, m.held, other, isOpen] using this
  · refine ⟨_, .close (some call.payload) isOpen ok close ?_ (fun _ => rfl) (by simp), ?_⟩
    · rintro _ ⟨⟩; exact ⟨m.noClose isOpen, by omega, valid⟩
    · rw [close]; exact .none

private theorem Mirrors.steps (m : Mirrors cfg c s) (noEcho : p.echoes = false) (logs : Logs s [])
    (short : NoWholeFrame s.unread)
    (takes : Takes cfg s.ctx.receiver s.unread (.ok (c.receiver, none))) (step : Step) :
    ∃ begun refuses, Begins cfg s step refuses begun ∧ Finishes p cfg later step begun
      (model.after cfg c step.inputs) (model.outputs cfg c step.inputs) refuses := by
  have ⟨reports, bytes, _⟩ := logs
  cases step with
  | read data =>
    have ⟨fed, feed⟩ := takes.run (c := { c with receiver := s.ctx.receiver }) m.alive
    have := Mirrors.reads (p := p) (cfg := cfg) (later := later) (read := data) (before := [])
      (c := { c with receiver := s.ctx.receiver }) (s := { s with unread := s.unread ++ data })
      { m with } noEcho { logs with } rfl
    simp only [Machine.fed, Machine.feed] at fed feed this
    rw [List.map_append, Machine.after_append, Machine.outputs_append, fed, feed] at this
    exact ⟨_, _, .read, this⟩
  | eof =>
    have step : step cfg c .eof = _ := if_neg m.alive
    simp only [Step.inputs, Machine.after_cons, Machine.outputs_cons, step]
    exact ⟨_, false, .eof, s, _, .none, m.flushed, .eof short (.inr rfl),
      ⟨by simp [State.shut, ← reports, heard, Act.of],
        by simpa [State.shut, State.writeClose] using bytes, rfl⟩, .closed rfl rfl⟩
  | call call =>
    have refused :=
      m.waits (p := p) (later := later) (step := .call call) (outputs := [.event .refused])
        noEcho (by simp) short takes ⟨reports, bytes, rfl⟩
    simp only [Step.inputs, Machine.after_cons, Machine.outputs_cons, step, Connection.send,
      m.phase, ← m.sender]
    cases closing : s.closing
    case true => exact ⟨_, _, .late closing, refused⟩
    cases ok : s.sender.next call
    case none => exact ⟨_, _, .invalid ok, refused⟩
    have ⟨begun, begins, moves⟩ := m.accepts (p := p) closing ok
    refine ⟨_, _, begins,
      moves.finishes (Mirrors.waits ?_ noEcho (by simp) short takes ⟨reports, ?_, rfl⟩)⟩
    · refine { m with
        phase := ?_, sender := rfl, count := ?_, noClose := fun other => ?_, draft := rfl }
      · simp [Connection.emit]
      · exact (congrArg _ s.sent_write).trans (by simp [m.count, Connection.emit])
      · exact show NoClose (s.write cfg call.fin call.opcode call.payload).sent by
          simpa [m.noClose closing, Frame.make] using other
    · simp [State.write, ← bytes, m.count, Connection.emit, Call.frame]

private theorem phase_le_after (inputs) : c.phase ≤ (model.after cfg c inputs).phase := by
  induction inputs generalizing c with
  | nil => exact Nat.le_refl _
  | cons input _ ih => exact Nat.le_trans (phase_le_step input) ih

theorem Between.answers (b : Between cfg c s) (noEcho : p.echoes = false) (step : Step) : ∃ next,
    Answers p cfg later s step ((model.outputs cfg c step.inputs).map (·.act) ++
      [.state (model.after cfg c step.inputs).phase]) next ∧
    Between cfg (model.after cfg c step.inputs) next := by
  have shows {next refuses} (logs : Logs next (model.outputs cfg c step.inputs) refuses)
      (after : Between cfg (model.after cfg c step.inputs) next) :=
    after.phase ▸ logs.shows (p := p) (before := s.phase) (b.phase ▸ after.phase ▸ phase_le_after _)
  cases b with
  | closed closed over =>
    have ⟨same, silent⟩ := run_of_closed (cfg := cfg) closed step.inputs
    have after : Between cfg (model.after cfg c step.inputs) (s.nextStep.writeClose cfg none) :=
      .closed (same.symm ▸ closed) over
    refine ⟨_, .over none over (by simp [State.MayClose]) (shows ⟨?_, ?_, rfl⟩ after), after⟩
    · exact List.map_eq_nil_iff.mpr (List.eq_nil_iff_forall_not_mem.mpr fun e mem =>
        (mem_heard.mp mem).2 (Output.event.inj (silent _ (mem_heard.mp mem).1)))
    · exact List.flatMap_eq_nil_iff.mpr fun o mem => by rw [silent o mem]
  | running m short takes =>
    have fresh : Mirrors cfg c s.nextStep :=
      { m with count := by simp [m.count], noClose := by rw [State.sent_nextStep]; exact m.noClose }
    obtain ⟨_, _, begins, _, next, moves, flushed, stops, logs, after⟩ :=
      fresh.steps (p := p) (later := later) noEcho ⟨rfl, rfl, rfl⟩ short takes step
    refine ⟨next, .live m.running ?_ moves flushed stops (shows logs after), after⟩
    rwa [decide_eq_decide.mpr refused_mem, logs.refuses]

theorem Between.runs (b : Between cfg c s) (noEcho : p.echoes = false) (steps) :
    Runs p cfg s steps (model.traceWith (fun c step => model.run cfg c step.inputs) c steps) := by
  induction steps generalizing c s with
  | nil => exact .nil
  | cons step steps ih => exact (b.answers noEcho step).elim fun _ h => .cons h.1 (ih h.2)

theorem between_start : Between cfg {} { ctx := cfg.start } :=
  .running ⟨rfl, rfl, rfl, cfg.start_suits, rfl, rfl, fun _ => noClose_nil, rfl, rfl, rfl⟩
    noWholeFrame_nil .nil

theorem traceByReads_eq : model.traceByReads cfg = model.trace cfg := by
  unfold Machine.traceByReads Machine.trace
  congr 1
  funext c step
  cases step <;> simp [read_eq, outputs_effects, Machine.run, Step.inputs]

end Wsfuzz.Library.Free
