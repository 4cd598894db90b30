import Wsfuzz.Thm.Receiving.Scan

/-! From the receiver to runs of the model: calls change nothing of what is heard. -/

namespace Wsfuzz

open Receiver

@[simp] theorem heard_nil : heard [] = [] := rfl
@[simp] theorem heard_append (xs ys) : heard (xs ++ ys) = heard xs ++ heard ys := by simp [heard]

theorem mem_heard {e outputs} : e ∈ heard outputs ↔ .event e ∈ outputs ∧ e ≠ .refused := by
  simp [heard]

@[simp] theorem messages_nil : messages [] = [] := rfl

@[simp] theorem messages_append (xs ys) : messages (xs ++ ys) = messages xs ++ messages ys :=
  List.filterMap_append

variable {cfg : Config} {c : Connection} {ctx : Context} {bytes : List UInt8} {inputs : List Input}

/-- The receiver, while it matters. -/
def Connection.live (c : Connection) : Option Receiver :=
  if c.phase = .closed then none else some c.receiver

@[simp] theorem Connection.live_eq_some {r} :
    c.live = some r ↔ c.phase ≠ .closed ∧ c.receiver = r := by
  simp [live]

theorem Connection.live_init (cfg : Config) : live {} = some cfg.start.receiver := rfl

/-- What the connection does with the receiver's result. -/
def Connection.absorb (cfg : Config) (c : Connection) : Result → Connection × List Output
  | .ok (receiver, none) => ({ c with receiver }, [])
  | .ok (receiver, some event) => react cfg { c with receiver } event
  | .error rule => react cfg { c with receiver := {} } (.fail rule.code rule)

theorem step_byte (alive : c.phase ≠ .closed) (b) :
    step cfg c (.byte b) = c.absorb cfg (c.receiver.next cfg b) := by
  rw [step, Connection.receive, if_neg alive]; rfl

private theorem bind_eq_ok {ε α β} {x : Except ε α} {f : α → Except ε β} {b} (h : x >>= f = .ok b) :
    ∃ a, f a = .ok b := by
  cases x with
  | error => cases h
  | ok a => exact ⟨a, h⟩

theorem Receiver.next_ne_refused {r r' : Receiver} {b} :
    r.next cfg b ≠ .ok (r', some .refused) := by
  intro h
  obtain ⟨_, h⟩ := bind_eq_ok h
  obtain ⟨a, h⟩ := bind_eq_ok h
  have control (op payload) : controlEvent op payload ≠ .refused := by
    fun_cases controlEvent op payload <;> nofun
  simp only [settle, Assembler.endFrame, Buffer.finish, ite_bind] at h
  repeat' split at h
  all_goals simp [control] at h

/-- A byte or a call does to the connection what it does to the receiver. -/
theorem step_scan {input : Input} (h : input ≠ .eof) :
    (step cfg c input).1.live = survivor cfg c.live (received [input]) ∧
      heard (step cfg c input).2 = scan cfg c.live (received [input]) := by
  cases input with
  | eof => contradiction
  | call call =>
    simp only [step, Connection.send]
    split
    · by_cases call.opcode = .close <;> simp [Connection.emit, Connection.live, heard, *]
    · simp [heard]
  | byte b =>
    by_cases alive : c.phase = .closed
    · simp [step, Connection.receive, Connection.live, alive]
    have react (receiver e) (ne : e ≠ .refused) :
        (Connection.react cfg { c with receiver } e).1.live =
          (if e.isFinal then none else some receiver) ∧
          heard (Connection.react cfg { c with receiver } e).2 = [e] := by
      unfold Connection.react
      cases e.reply c.phase <;> cases e.isFinal <;>
        simp [Connection.live, Connection.emit, heard, *]
    rw [step_byte alive, show c.live = some c.receiver from if_neg alive]
    simp only [received_byte, received_nil, survivor, scan, survivor_nil, scan_nil, List.append_nil]
    match hr : c.receiver.next cfg b with
    | .ok (r, none) => exact ⟨if_neg alive, rfl⟩
    | .ok (r, some e) => exact react r e fun eq => next_ne_refused (eq ▸ hr)
    | .error rule => exact react _ _ nofun

theorem live_after (lasts : .eof ∉ inputs) :
    (model.after cfg c inputs).live = survivor cfg c.live (received inputs) := by
  induction inputs generalizing c with
  | nil => simp
  | cons input inputs ih =>
    rw [List.mem_cons, not_or] at lasts
    rw [Machine.after_cons, ih lasts.2, (step_scan (Ne.symm lasts.1)).1, ← survivor_append,
      ← received_append]
    rfl

theorem heard_outputs (lasts : .eof ∉ inputs) :
    heard (model.outputs cfg c inputs) = scan cfg c.live (received inputs) := by
  induction inputs generalizing c with
  | nil => simp
  | cons input inputs ih =>
    rw [List.mem_cons, not_or] at lasts
    have first := step_scan (cfg := cfg) (c := c) (Ne.symm lasts.1)
    rw [Machine.outputs_cons, heard_append, ih lasts.2, first.1, first.2, ← scan_append,
      ← received_append]
    rfl

theorem step_eof : (step cfg c .eof).1.live = none ∧
    ∀ e ∈ heard (step cfg c .eof).2, e = .close 1006 [] := by
  by_cases h : c.phase = .closed <;> simp [step, Connection.endTransport, Connection.live, heard, h]

/-- A connection that is alive has seen no end of the transport, and so follows its receiver. -/
theorem survivor_of_live {r} (alive : (model.after cfg c inputs).live = some r) :
    survivor cfg c.live (received inputs) = some r := by
  induction inputs generalizing c with
  | nil => simpa using alive
  | cons input inputs ih =>
    have rest := ih alive
    by_cases eof : input = .eof
    · rw [eof, step_eof.1] at rest; simp at rest
    · rwa [(step_scan eof).1, ← survivor_append, ← received_append] at rest

/-- With an end of the transport, the only new event is its report. -/
theorem mem_scan_of_heard {e} (h : e ∈ heard (model.outputs cfg c inputs)) :
    e = .close 1006 [] ∨ e ∈ scan cfg c.live (received inputs) := by
  induction inputs generalizing c with
  | nil => simp at h
  | cons input inputs ih =>
    rw [Machine.outputs_cons, heard_append, List.mem_append] at h
    by_cases eof : input = .eof
    · subst eof
      exact .inl (h.elim ((step_eof (cfg := cfg)).2 e) fun h => by simpa [step_eof.1] using ih h)
    · rw [← List.singleton_append, received_append, scan_append, List.mem_append,
        ← (step_scan eof).1, ← (step_scan eof).2]
      exact h.elim (.inr ∘ .inl) fun h => (ih h).imp_right .inr

theorem heard_feed (bytes) : heard (model.feed cfg c bytes) = scan cfg c.live bytes := by
  rw [Machine.feed, heard_outputs (by simp), received_bytes]

/-- At a boundary of the stream, the receiver is at a boundary too and holds just the context. -/
theorem Machine.AtBoundary.state (h : model.AtBoundary cfg c ctx) :
    ctx.Suits cfg ∧ c.receiver = ctx.receiver := by
  obtain ⟨alive, history, frames, rfl, bytes, wf, rfl⟩ := h
  have survives := survivor_of_live (Connection.live_eq_some.mpr ⟨alive, rfl⟩)
  rw [bytes, Connection.live_init cfg] at survives
  have v := valid_of_survivor cfg.start_suits wf (by simp [survives])
  rw [survivor_frames cfg.start_suits v, Option.ite_none_right_eq_some, Option.some_inj] at survives
  exact ⟨cfg.start_suits.afterAll v, survives.2.symm⟩

theorem Machine.AtBoundary.suits (h : model.AtBoundary cfg c ctx) : ctx.Suits cfg := h.state.1

theorem Machine.AtBoundary.live (h : model.AtBoundary cfg c ctx) : c.live = some ctx.receiver :=
  Connection.live_eq_some.mpr ⟨h.1, h.state.2⟩

theorem ValidFrames.wellFormed {frames} (v : ValidFrames ctx frames) :
    ∀ f ∈ frames, f.WellFormed := by
  induction frames generalizing ctx with
  | nil => simp
  | cons f frames ih => exact List.forall_mem_cons.mpr ⟨v.1.wellFormed, ih v.2⟩

/-- Nothing but a Close, a fault or the end of the transport closes the model. -/
theorem atBoundary_of_valid {frames} (lasts : .eof ∉ inputs)
    (bytes : received inputs = encodeAll frames)
    (v : ValidFrames cfg.start frames) (noClose : NoClose frames) :
    model.AtBoundary cfg (model.after cfg {} inputs) (cfg.start.afterAll frames) := by
  have alive := live_after (cfg := cfg) (c := {}) lasts
  rw [bytes, Connection.live_init cfg, survivor_frames cfg.start_suits v, if_pos noClose] at alive
  exact ⟨(Connection.live_eq_some.mp alive).1, inputs, frames, rfl, bytes, v.wellFormed, rfl⟩

theorem Receiver.Takes.run {result} (takes : Takes cfg c.receiver bytes result)
    (alive : c.phase ≠ .closed) :
    model.fed cfg c bytes = (c.absorb cfg result).1 ∧
      model.feed cfg c bytes = (c.absorb cfg result).2 := by
  induction takes with
  | nil => exact ⟨rfl, rfl⟩
  | @snoc bytes r b result _ last ih =>
    have : step cfg { c with receiver := r } (.byte b) = c.absorb cfg result := by
      rw [step_byte (by exact alive), last]
      rcases result with _ | ⟨_, _ | _⟩ <;> rfl
    simp only [Machine.fed, Machine.feed, Connection.absorb] at ih
    simp [Machine.fed, Machine.feed, Machine.after_append, Machine.outputs_append, ih, this]

theorem Receiver.Takes.answers {result} (takes : Takes cfg ctx.receiver bytes result)
    (h : model.AtBoundary cfg c ctx) :
    model.Answers cfg c bytes (c.absorb cfg result).2 (c.absorb cfg result).1.phase := by
  rw [← h.state.2] at takes
  obtain ⟨_, quiet⟩ := takes.dropLast
  exact ⟨(quiet.run h.1).2, (takes.run h.1).2, congrArg _ (takes.run h.1).1⟩

/-- Any event but the end of the transport comes from a fault or from the end of a valid frame. -/
theorem step_event_origin {history input e}
    (h : e ∈ heard (step cfg (model.after cfg {} history) input).2) :
    e = .close 1006 [] ∨ (∃ rule, e = .fail rule.code rule) ∨
      ∃ b frames f, input = .byte b ∧ received history ++ [b] = encodeAll (frames ++ [f]) ∧
        ValidFrames cfg.start (frames ++ [f]) ∧ NoClose frames ∧
        f.event (cfg.start.afterAll frames) = some e := by
  cases input with
  | eof => exact .inl (step_eof.2 e h)
  | call call => rw [(step_scan (by simp)).2] at h; simp at h
  | byte b =>
    rw [(step_scan (by simp)).2] at h
    cases alive : (model.after cfg {} history).live with
    | none => simp [alive] at h
    | some r =>
      exact .inr <| (event_origin cfg.start_suits (survivor_of_live alive) (alive ▸ h)).imp_right
        fun ⟨frames, f, origin⟩ => ⟨b, frames, f, rfl, origin⟩

theorem run_event_origin {e} (h : e ∈ heard (model.outputs cfg {} inputs)) :
    e = .close 1006 [] ∨ (∃ rule, e = .fail rule.code rule) ∨
      ∃ (ctx : Context) (f : Frame), f.Valid ctx ∧ f.event ctx = some e := by
  induction inputs using snoc_induction with
  | nil => simp at h
  | snoc history input ih =>
    rw [Machine.outputs_append, heard_append, List.mem_append] at h
    refine h.elim ih fun h => (step_event_origin (by simpa using h)).imp_right (.imp_right ?_)
    exact fun ⟨_, _, f, _, _, valid, _, event⟩ => ⟨_, f, (validFrames_append.mp valid).2.1, event⟩

end Wsfuzz
