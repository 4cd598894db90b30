import Wsfuzz.Spec.Library.Played
import Wsfuzz.Thm.Library.Split
import Wsfuzz.Thm.Library.Turn

/-! `Allowed`, one step at a time, in the form that an induction over a run needs. -/

namespace Wsfuzz.Library

/-- All that is carried from one step to the next. -/
structure Judge where
  profile : Profile
  level : Level
  role : Role
  past : History := {}
  incoming : Context
  outgoing : Context
  unread : List UInt8 := []

namespace Judge

def start (level : Level) (profile : Profile) (script : Script) : Judge where
  profile
  level
  role := script.role
  incoming := { role := script.role, limit := script.limit }
  outgoing := outgoingStart script.role

def Accepts (j : Judge) (steps : List Step) (trace : Trace) : Prop :=
  trace.length = steps.length ∧ ∀ c ∈ cases j.profile j.level j.role j.past
    (turnsFrom j.incoming j.outgoing j.unread steps trace), c.Lawful

/-- `j` reads a step, which `later` follow, as the case `c`, and goes on as `next`. -/
structure Reads (j : Judge) (later : List Step) (c : Case) (arrived sent : List Frame)
    (next : Judge) : Prop where
  declared : c.declared = j.profile
  level : c.level = j.level
  role : c.role = j.role
  past : c.past = j.past
  input : Splits (j.unread ++ c.now.step.bytes) arrived next.unread
  output : split (written c.now.acts) = (sent, c.now.leftover)
  placesArrived : c.now.arrived = place j.incoming arrived
  placesSent : c.now.sent = place j.outgoing sent
  begun : c.now.begun = begunFrame next.incoming next.unread later
  nextProfile : next.profile = j.profile
  nextLevel : next.level = j.level
  nextRole : next.role = j.role
  nextPast : next.past = c.history
  incoming : next.incoming = j.incoming.afterAll arrived
  outgoing : next.outgoing = j.outgoing.afterAll sent

theorem accepts_cons (j : Judge) (step steps acts trace) : ∃ c arrived sent next,
    c.now.step = step ∧ c.now.acts = acts ∧ j.Reads steps c arrived sent next ∧
    (j.Accepts (step :: steps) (acts :: trace) ↔ c.Lawful ∧ next.Accepts steps trace) := by
  have input := splits (j.unread ++ step.bytes)
  rcases cut : split (j.unread ++ step.bytes) with ⟨arrived, unread⟩
  rcases output : split (written acts) with ⟨sent, leftover⟩
  rw [cut] at input
  let c : Case := ⟨j.profile, j.level, j.role, j.past, {
    step, acts, leftover, arrived := place j.incoming arrived, sent := place j.outgoing sent
    begun := begunFrame (j.incoming.afterAll arrived) unread steps }⟩
  refine ⟨c, arrived, sent, { j with
    past := c.history, incoming := j.incoming.afterAll arrived
    outgoing := j.outgoing.afterAll sent, unread }, rfl, rfl,
    ⟨rfl, rfl, rfl, rfl, input, output, rfl, rfl, rfl, rfl, rfl, rfl, rfl, rfl, rfl⟩, ?_⟩
  simp only [Accepts, turnsFrom, cut, output, cases, List.forall_mem_cons, List.length_cons,
    Nat.add_right_cancel_iff]
  exact and_left_comm

/-- Induction over an accepted run, from its first step. -/
theorem Accepts.induction {P : ∀ j steps trace, Accepts j steps trace → Prop}
    (nil : ∀ j {accepts}, P j [] [] accepts)
    (cons : ∀ {j c arrived sent next steps trace accepts rest}, Reads j steps c arrived sent next →
      c.Lawful → P next steps trace rest → P j (c.now.step :: steps) (c.now.acts :: trace) accepts)
    {j steps trace} (accepts : Accepts j steps trace) : P j steps trace accepts := by
  induction steps generalizing j trace with
  | nil => cases List.eq_nil_of_length_eq_zero accepts.1; exact nil j
  | cons step steps ih =>
    obtain _ | ⟨acts, trace⟩ := trace
    · cases accepts.1
    obtain ⟨c, _, _, _, rfl, rfl, reads, iff⟩ := j.accepts_cons step steps acts trace
    exact cons reads (iff.mp accepts).1 (ih (iff.mp accepts).2)

end Judge

theorem allowed_iff {level p script trace} :
    Allowed level p script trace ↔ (Judge.start level p script).Accepts script.steps trace := .rfl

/-- The frame that has begun, if the rest of the script finishes it. -/
theorem begunFrame_eq {ctx unread steps} {f : Frame} (started : unread ≠ []) (wf : f.WellFormed)
    (starts : f.encode <+: unread ++ steps.flatMap Step.bytes) :
    begunFrame ctx unread steps = some { ctx, frame := f } := by
  have finishes := Header.frameSize_le_iff.mpr ⟨f, wf, starts⟩
  obtain ⟨rest, eq⟩ := starts
  simp only [begunFrame, if_neg started, decide_eq_true finishes]
  rw [← eq, Frame.parse_encode wf]

/-! ## What is read off a row of acts -/

def pingsIn (acts : List Act) : List (List UInt8) :=
  acts.filterMap fun | .ping d => some d | _ => none

def pongsIn (acts : List Act) : List (List UInt8) :=
  acts.filterMap fun | .pong d => some d | _ => none

def closeIn (acts : List Act) : Option (Nat × List UInt8) :=
  acts.findSome? fun | .close code reason => some (code, reason) | _ => none

theorem Turn.reportedPings_eq (t : Turn) : t.reportedPings = pingsIn t.acts := rfl
theorem Turn.reportedPongs_eq (t : Turn) : t.reportedPongs = pongsIn t.acts := rfl
theorem Turn.reportedClose_eq (t : Turn) : t.reportedClose = closeIn t.acts := rfl

variable {xs ys : List Act}

@[simp] theorem reportedMessages_append :
    reportedMessages (xs ++ ys) = reportedMessages xs ++ reportedMessages ys :=
  List.filterMap_append

@[simp] theorem pingsIn_append : pingsIn (xs ++ ys) = pingsIn xs ++ pingsIn ys :=
  List.filterMap_append

@[simp] theorem pongsIn_append : pongsIn (xs ++ ys) = pongsIn xs ++ pongsIn ys :=
  List.filterMap_append

@[simp] theorem closeIn_append : closeIn (xs ++ ys) = (closeIn xs).or (closeIn ys) :=
  List.findSome?_append

@[simp] theorem written_append : written (xs ++ ys) = written xs ++ written ys :=
  List.flatMap_append

@[simp] theorem phases_append : phases (xs ++ ys) = phases xs ++ phases ys := List.filterMap_append

theorem hasFourInARow_iff {keys : List Key} :
    hasFourInARow keys ↔ ∃ key, [key, key, key, key] <:+: keys := by
  induction keys with
  | nil => simp [hasFourInARow]
  | cons key keys ih => simp [hasFourInARow, ih, List.infix_cons_iff, exists_or]

end Wsfuzz.Library
