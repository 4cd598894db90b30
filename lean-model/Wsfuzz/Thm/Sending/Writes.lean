import Wsfuzz.Thm.Sending.Answerable
import Wsfuzz.Thm.Sending.Calls
import Wsfuzz.Thm.State.Phase

/-! All that a run sends is the frames of a row of calls, the application's or the connection's own,
each of which the sender accepts. -/

namespace Wsfuzz

/-- From `c`, the inputs lead to `c'`, with outputs that write just `calls`. -/
structure Writes (cfg : Config) (c : Connection) (inputs : List Input) (calls : List Call)
    (c' : Connection) (outputs : List Output) : Prop where
  bytes : sentBytes outputs = encodeAll (cfg.frames c.framesSent calls)
  count : c'.framesSent = c.framesSent + calls.length
  accepted : calls.foldlM Sender.next c.sender = some c'.sender
  tidy : c'.receiver.Tidy
  onlyPongs : c.phase ≠ .open → ∀ call ∈ calls, call.opcode = .pong
  order : calls.Pairwise fun a b => a.opcode = .close → b.opcode = .pong
  stillOpen : c'.phase = .open → c.phase = .open ∧ ∀ call ∈ calls, call.opcode ≠ .close
  stillClosed : c.phase = .closed → c'.phase = .closed
  /-- Only a Close or the end of the transport leads out of `open`. -/
  leftOpen : c.phase = .open → c'.phase ≠ .open →
    (∃ call ∈ calls, call.opcode = .close) ∨ c'.phase = .closed ∧ .eof ∈ inputs

variable {cfg : Config} {c : Connection}

theorem Writes.append {c' c'' xs ys as bs os ps} (first : Writes cfg c xs as c' os)
    (second : Writes cfg c' ys bs c'' ps) : Writes cfg c (xs ++ ys) (as ++ bs) c'' (os ++ ps) where
  bytes := by simp [first.bytes, second.bytes, first.count, Config.frames_append]
  count := by simp [second.count, first.count, Nat.add_assoc]
  accepted := by simp [first.accepted, second.accepted]
  tidy := second.tidy
  onlyPongs := by have := first.onlyPongs; have := second.onlyPongs; have := first.stillOpen; grind
  order := List.pairwise_append.mpr ⟨first.order, second.order, fun a ha b hb close =>
    second.onlyPongs (fun isOpen => (first.stillOpen isOpen).2 a ha close) b hb⟩
  stillOpen := by have := first.stillOpen; have := second.stillOpen; grind
  stillClosed := second.stillClosed ∘ first.stillClosed
  leftOpen isOpen left := by
    by_cases middle : c'.phase = .open
    · have := second.leftOpen middle left; grind
    · have := first.leftOpen isOpen middle; have := second.stillClosed; grind

private theorem writes_nothing {inputs outputs receiver} (tidy : Receiver.Tidy receiver)
    (quiet : sentBytes outputs = []) : Writes cfg c inputs [] { c with receiver } outputs := by
  constructor <;> simp_all [Config.frames]

/-- The sender would accept each reply as a call. -/
private theorem accepts_reply {event : Event} {phase call} (s : Sender)
    (ok : event.Answerable ∨ ∃ rule, event = .fail rule.code rule)
    (reply : event.reply phase = some call) : s.next call = some s ∧
      if event.isFinal then call.opcode = .close ∧ phase = .open else call.opcode = .pong := by
  have close {code} (valid : ValidCloseCode code) : s.next (.close code []) = some s := by
    simp [Sender.next, Call.opcode, Call.payload, valid]
  rcases ok with ok | ⟨rule, rfl⟩
  · cases event <;> simp only [Event.reply, Event.Answerable, reduceCtorEq] at reply ok
    · cases reply; simp [Sender.next, Call.opcode, Call.payload, Event.isFinal]; omega
    · obtain ⟨isOpen, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp reply
      split
      · exact ⟨rfl, rfl, isOpen⟩
      · exact ⟨close (ok.resolve_left ‹_›), rfl, isOpen⟩
  · obtain ⟨isOpen, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp reply
    exact ⟨close (by cases rule <;> decide), rfl, isOpen⟩

private theorem writes_react {event : Event} {inputs receiver} (tidy : Receiver.Tidy receiver)
    (ok : event.Answerable ∨ ∃ rule, event = .fail rule.code rule) :
    ∃ calls, Writes cfg c inputs calls (Connection.react cfg { c with receiver } event).1
      (Connection.react cfg { c with receiver } event).2 := by
  unfold Connection.react
  rcases reply : event.reply c.phase with _ | call
  · have : event.isFinal → c.phase ≠ .open := by
      cases event <;> simp_all [Event.reply, Event.isFinal]
    clear ok
    exact ⟨[], by constructor <;> simp [Config.frames, tidy] <;> grind⟩
  · have ⟨accepted, opcode⟩ := accepts_reply c.sender ok reply
    clear ok
    exact ⟨[call], by
      constructor <;> simp [Config.frames, Connection.emit, accepted, tidy] <;> grind⟩

theorem writes_step (tidy : c.receiver.Tidy) (input) :
    ∃ calls, Writes cfg c [input] calls (step cfg c input).1 (step cfg c input).2 := by
  cases input with rw [step]
  | byte b =>
    fun_cases Connection.receive cfg c b
    next => exact ⟨[], writes_nothing tidy rfl⟩
    next ok => exact ⟨[], writes_nothing (tidy.next ok).1 rfl⟩
    next ok => exact writes_react (tidy.next ok).1 (.inl ((tidy.next ok).2 _ rfl))
    next => exact writes_react rfl (.inr ⟨_, rfl⟩)
  | call call =>
    unfold Connection.send
    split
    · exact ⟨[call], by constructor <;> simp [Config.frames, Connection.emit, *] <;> grind⟩
    · exact ⟨[], writes_nothing tidy rfl⟩
  | eof =>
    fun_cases Connection.endTransport c
    · exact ⟨[], writes_nothing tidy rfl⟩
    · exact ⟨[], by constructor <;> simp [Config.frames, tidy]⟩

theorem writes_run (tidy : c.receiver.Tidy) (inputs) :
    ∃ calls, Writes cfg c inputs calls (model.after cfg c inputs) (model.outputs cfg c inputs) := by
  induction inputs generalizing c with
  | nil => exact ⟨[], writes_nothing tidy rfl⟩
  | cons input inputs ih =>
    have ⟨_, first⟩ := writes_step (cfg := cfg) tidy input
    have ⟨_, rest⟩ := ih first.tidy
    exact ⟨_, first.append rest⟩

/-- A failure is reported with its rule's code, in a step that does nothing else but close. -/
theorem step_of_fail {input code rule} (tidy : c.receiver.Tidy)
    (failed : .fail code rule ∈ events (step cfg c input).2) :
    code = rule.code ∧ c.phase ≠ .closed ∧ (step cfg c input).2 = .event (.fail code rule) ::
      if c.phase = .open then [.sent ((Call.close code []).frame (cfg.key c.framesSent)).encode]
      else [] := by
  revert failed
  cases input with rw [step]
  | call call => unfold Connection.send; split <;> simp [Connection.emit]
  | eof => fun_cases Connection.endTransport c <;> simp
  | byte b =>
    fun_cases Connection.receive cfg c b <;>
      simp only [Connection.events_react, events_nil, List.mem_singleton, List.not_mem_nil,
        false_implies]
    next ok => rintro rfl; exact ((tidy.next ok).2 _ rfl).elim
    next live _ _ =>
      rintro ⟨⟩
      refine ⟨rfl, live, ?_⟩
      by_cases isOpen : c.phase = .open <;>
        simp [Connection.react, Event.reply, Connection.emit, isOpen]

/-- A step that refuses does nothing else. -/
theorem step_of_refused {call} (refused : .refused ∈ events (step cfg c (.call call)).2) :
    step cfg c (.call call) = (c, [.event .refused]) := by
  revert refused
  rw [step]; unfold Connection.send; split <;> simp [Connection.emit]

end Wsfuzz
