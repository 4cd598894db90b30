import Wsfuzz.Thm.NoFalseAlarm.Reading

/-! How the judge and the free implementation agree between steps, and as a step begins. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {c : Case} {s begun : State} {calls : List Call}

/-- `acted` are the calls that it acted on, and `taken` those that the judge saw it take. The judge
does not see the calls of an echoing application. -/
def Acted (echoes : Bool) (acted taken : List Call) : Prop :=
  if echoes then taken = [] else acted = taken

/-- The summary `h` fits a connection that is not closed. -/
structure Running (cfg : Config) (echoes : Bool) (h : History) (s : State) : Prop where
  ended : h.ended = false
  stop : h.stop = if s.lost then some false else none
  lost : s.lost → s.closing
  closing : h.closing = s.closing
  sender : h.sender = some s.sender
  flushed : ∀ d ∈ s.draft, d.complete = false
  latest : s.lost = false → ∀ data ∈ h.unanswered, s.pings.getLast? = some data
  sending : ∃ calls, Sending cfg h.caused calls s ∧ (s.closing = false → Acted echoes calls h.calls)

theorem Running.live {echoes h} (r : Running cfg echoes h s) : h.Live ↔ s.lost = false := by
  simp [History.Live, r.ended, r.stop]

/-- What taking the input does to the sending side. -/
structure Begun (cfg : Config) (c : Case) (calls : List Call) (s : State) : Prop where
  sending : Sending cfg c.caused calls s
  calls : c.past.closing = false → Acted c.declared.echoes calls c.calls
  closing : c.IsClosing ↔ s.closing
  sender : c.sender = some s.sender
  takes : c.TakesValidCalls
  close : c.past.closing = false → ∀ call ∈ c.now.takenCall, call.opcode = .close →
    (s.sender = .idle → (firstClose s.frames).isSome) ∧
      ∀ body ∈ firstClose s.frames, call.payload = [] ∨ body = call.payload

private theorem Running.noCall (r : Running cfg c.declared.echoes c.past s)
    (none : c.now.takenCall = none) (takes : c.TakesValidCalls) (unread) :
    ∃ calls, Begun cfg c calls { s.nextStep with unread } :=
  have ⟨calls, sending, same⟩ := r.sending
  ⟨calls, { sending.nextStep Case.caused_mono with },
    by simpa [Case.calls, none, r.closing] using same,
    by simp [Case.IsClosing, none, r.closing, State.nextStep],
    by simp [Case.sender, none, r.sender, State.nextStep], takes, by simp [none]⟩

/-- What the judge makes of a call that is taken while open. -/
private theorem Running.taken {call sender} (r : Running cfg c.declared.echoes c.past s)
    (noCalls : c.declared.echoes → c.now.step.call? = none)
    (now : c.now.step = .call call) (takes : false = decide (.refused ∈ c.now.acts))
    (isOpen : s.closing = false) (ok : s.sender.next call = some sender) :
    Sending cfg c.caused c.past.calls s.nextStep ∧ c.now.takenCall = some call ∧
      Acted c.declared.echoes (c.past.calls ++ [call]) c.calls ∧
      (c.IsClosing ↔ call.opcode = .close) ∧
      c.sender = some sender ∧ c.TakesValidCalls ∧ (call.opcode, call.payload) ∈ c.caused := by
  replace takes := of_decide_eq_false takes.symm
  have taken : c.now.takenCall = some call := by simp [Turn.takenCall, takes, now, Step.call?]
  have live := r.live.mpr (Bool.eq_false_iff.mpr fun lost => by simp [r.lost lost] at isOpen)
  have ⟨calls, sending, same⟩ := r.sending
  have noEcho : c.declared.echoes = false := by simpa [now, Step.call?] using noCalls
  replace same : calls = c.past.calls := by simpa [Acted, noEcho] using same isOpen
  refine ⟨same ▸ sending.nextStep Case.caused_mono, taken, ?_⟩
  simp [Case.calls, Case.IsClosing, Case.sender, Case.TakesValidCalls, Case.caused, taken, now,
    Step.call?, r.closing, r.sender, isOpen, ok, takes, live, Acted, noEcho]

theorem Running.begins {step refuses} (r : Running cfg c.declared.echoes c.past s)
    (noCalls : c.declared.echoes → c.now.step.call? = none) (now : c.now.step = step)
    (refusal : refuses = decide (.refused ∈ c.now.acts))
    (begins : Begins cfg s.nextStep step refuses begun) : ∃ calls, Begun cfg c calls begun := by
  cases begins with
  | read | eof =>
    exact r.noCall (by simp [Turn.takenCall, now, Step.call?])
      (by simp [Case.TakesValidCalls, now, Step.call?]) _
  | invalid bad =>
    replace refusal := of_decide_eq_true refusal.symm
    exact r.noCall (if_pos refusal)
      (by simp [Case.TakesValidCalls, now, Step.call?, r.sender, refusal,
        show s.sender.next _ = _ from bad]) _
  | late closing =>
    have before : c.past.closing := r.closing.trans closing
    have ⟨calls, sending, _⟩ := r.sending
    exact ⟨calls, sending.nextStep Case.caused_mono, by simp [before],
      iff_of_true (.inl before) closing,
      by unfold Case.sender; split <;> simp [before, r.sender, State.nextStep],
      fun _ => absurd before, by simp [before]⟩
  | @data call _ isOpen ok data =>
    have ⟨sending, taken, calls, closing, sender, takes, _⟩ := r.taken noCalls now refusal isOpen ok
    have other : call.opcode ≠ .close := fun close => by simp [close] at data
    exact ⟨_, sending.dataCall r.flushed ok data, fun _ => calls, by simp [closing, other, isOpen],
      sender, takes, by simp [taken, other]⟩
  | @control call isOpen ok kind =>
    have ⟨sending, taken, calls, closing, sender, takes, cause⟩ :=
      r.taken noCalls now refusal isOpen ok
    have other : call.opcode ≠ .close := fun close => by simp [close] at kind
    exact ⟨_, sending.controlCall ok kind cause, fun _ => calls, by simp [closing, other, isOpen],
      sender, takes, by simp [taken, other]⟩
  | close body isOpen ok close may sends same =>
    have ⟨sending, taken, calls, closing, sender, takes, _⟩ := r.taken noCalls now refusal isOpen ok
    have first : firstClose (s.nextStep.writeClose cfg body).frames = body := by cases body <;> rfl
    refine ⟨_, sending.closeCall ok close may, fun _ => calls, by simp [closing, close],
      sender, takes, fun _ _ mem _ => ?_⟩
    cases taken.symm.trans mem
    exact ⟨fun idle => first.symm ▸ sends idle, fun bytes mem => same bytes (first ▸ mem)⟩

/-- What taking the input does to the reading side. -/
theorem Begins.reading {step refuses} (begins : Begins cfg s.nextStep step refuses begun) :
    begun.unread = s.unread ++ step.bytes ∧ begun.ctx = s.ctx ∧ begun.lost = s.lost ∧
      begun.pings = s.pings ∧ begun.reports = [] ∧ begun.closed = s.closed ∧
      begun.earlier = s.sent := by
  cases begins <;> simp [State.nextStep, State.writeClose, Step.bytes]

theorem Begins.noCall {step refuses} (begins : Begins cfg s.nextStep step refuses begun)
    (none : step.call? = none) :
    begun.sent = s.sent ∧ begun.draft = s.draft ∧ begun.echoed = [] := by
  cases begins <;> first | exact ⟨State.sent_nextStep, rfl, rfl⟩ | cases none

end Wsfuzz.Library.Free
