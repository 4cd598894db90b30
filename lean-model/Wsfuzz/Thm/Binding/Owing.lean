import Wsfuzz.Thm.Binding.Sending
import Wsfuzz.Thm.Binding.Stream

/-! While nothing gives it a reason to end, an implementation has to act on every frame. -/

namespace Wsfuzz.Library

variable {c : Case} {j next : Judge} {later steps : List Step} {arrived sent todo : List Frame}
  {trace : Trace} {p : Profile} {whole : Prop} {rest : List UInt8}

/-- The connection is open and held to `p`, and the rest of the run does not disturb it. With
`whole`, no outgoing message is ever left unfinished. -/
structure Judge.Calm (p : Profile) (whole : Prop) (j : Judge) (steps : List Step) (trace : Trace) :
    Prop where
  profile : p = if j.level = .must then j.profile.anyLimit else j.profile
  live : j.past.Live
  isOpen : j.past.closing = false
  bound : j.past.unbound = false
  sender : ∃ sender, j.past.sender = some sender ∧ (whole → sender = .idle)
  short : NoWholeFrame j.unread
  steps : ∀ step ∈ steps, step ≠ .eof ∧
    ∀ call ∈ step.call?, j.level = .strict ∧ call.opcode ≠ .close ∧ (whole → call.fin)
  takes : j.level = .must → ∀ acts ∈ trace, .refused ∉ acts

private theorem next_idle {call : Call} {sender} (ok : Sender.idle.next call = some sender)
    (fin : call.fin) : sender = .idle := by
  replace ok := (Option.ite_none_left_eq_some.mp ok).2
  rcases call with ⟨_ | _, _, _⟩ | _ <;>
    simp only [Sender.extend, Sender.begin, Call.fin] at ok fin <;> grind

/-- What holds of any turn of a calm run. -/
structure Case.Calm (p : Profile) (whole : Prop) (c : Case) : Prop where
  profile : c.profile = p
  live : c.past.Live
  isOpen : ¬ c.IsClosing
  sender : ∃ sender, c.sender = some sender ∧ (whole → sender = .idle)
  demands : c.WhileLive

namespace Judge.Calm

variable (calm : j.Calm p whole (c.now.step :: later) (c.now.acts :: trace))
  (reads : j.Reads later c arrived sent next) (lawful : c.Lawful)
include calm reads lawful

theorem turn : c.Calm p whole := by
  have live : c.past.Live := reads.past ▸ calm.live
  have before : c.past.closing = false := reads.past ▸ calm.isOpen
  have calls := (calm.steps _ (.head _)).2
  have isOpen : ¬ c.IsClosing := by
    rintro (closing | ⟨call, taken, close⟩)
    · simp [before] at closing
    · exact (calls call (Case.takenCall_mem taken)).2.1 close
  have demands := lawful.whileLive live
  refine ⟨by simp [Case.profile, isOpen, calm.profile, reads.level, reads.declared], live,
    isOpen, ?_, demands⟩
  obtain ⟨sender, eq, idle⟩ := reads.past ▸ calm.sender
  unfold Case.sender
  split
  case h_2 => exact ⟨sender, eq, idle⟩
  case h_1 call taken =>
  have ⟨accepted, asked⟩ := Option.ite_none_left_eq_some.mp taken
  have ⟨strict, _, fin⟩ := calls call asked
  obtain ⟨after, ok⟩ := Option.ne_none_iff_exists'.mp fun invalid =>
    accepted ((demands.takes (reads.level.trans strict) (by simp [before]) sender eq call asked).mpr
      invalid)
  exact ⟨after, by simp [before, eq, ok], fun w => next_idle (idle w ▸ ok) (fin w)⟩

/-- If all that it has seen must pass, it goes on, unless it answers a Close before that ends. -/
theorem goesOn (sure : AllSure p c.now.arrived) (begun : ∀ f ∈ c.now.begun, f.MustPass p) :
    (c.now.sentClose.isSome ∧ ∃ f ∈ c.now.begun, f.IsClose) ∨
    c.Lasts ∧ ¬ c.HasUnbound ∧ c.now.passed p = c.now.arrived ∧ next.Calm p whole later trace := by
  obtain ⟨rfl, live, isOpen, ⟨sender, known, idle⟩, demands⟩ := calm.turn reads lawful
  refine Classical.or_iff_not_imp_left.mpr fun early => ?_
  have ⟨passed, stop⟩ := Turn.passed_eq (t := c.now) (List.append_nil _).symm sure.allPass (by simp)
  have clean : c.now.refusable c.profile = [] := by
    simpa [Turn.refusable, Turn.last, passed, stop] using ⟨fun f mem => (sure f mem).1, begun⟩
  have lasts := (calm.steps _ (.head _)).1
  have goesOn : ¬ c.EndsNow := fun ends => by
    obtain ⟨lax, refused⟩ : ¬ c.Strict ∧ .refused ∈ c.now.acts := by
      simpa only [isOpen, lasts, stop, clean, known, early, List.head?_nil, Option.isSome_none,
        reduceCtorEq, ne_eq, not_true, false_or, or_false] using demands.cause ends
    exact calm.takes (by cases level : j.level; rfl; exact absurd (reads.level.trans level) lax) _
      (.head _) refused
  have on : c.Lasts :=
    ⟨by simp [Case.Ended, live.1, goesOn, lasts], by simp [Case.stop, live, stop]⟩
  have bound : ¬ c.HasUnbound := by
    simpa [Case.HasUnbound, Turn.Unbinds, Turn.last, stop, reads.past, calm.bound] using
      fun _ f mem (only : f.BindsOnlySender) => (begun f mem).2.1 (.inr only.1)
  refine ⟨on, bound, passed, ?_⟩
  constructor <;> try simp only [reads.nextLevel, reads.nextProfile, reads.nextPast]
  · exact calm.profile
  · exact Case.live_history.mpr on
  · exact decide_eq_false isOpen
  · exact decide_eq_false bound
  · exact ⟨sender, known, idle⟩
  · exact reads.input.short
  · exact fun step mem => calm.steps step (.tail _ mem)
  · exact fun must acts mem => calm.takes must acts (.tail _ mem)

theorem passes (sure : AllSure p c.now.arrived)
    (begun : ∀ f ∈ c.now.begun, f.MustPass p ∧ ¬ f.IsClose) :
    c.Lasts ∧ ¬ c.HasUnbound ∧ c.now.passed p = c.now.arrived ∧ next.Calm p whole later trace :=
  (calm.goesOn reads lawful sure fun f mem => (begun f mem).1).resolve_left
    fun ⟨_, f, mem, close⟩ => (begun f mem).2 close

end Judge.Calm

private theorem Judge.Calm.nothing_left (calm : j.Calm p whole [] [])
    (eq : j.stream [] = encodeAll todo ++ rest) (wf : ∀ f ∈ todo, f.WellFormed) : todo = [] := by
  cases todo with
  | nil => rfl
  | cons f _ =>
    rw [Judge.stream, List.flatMap_nil, List.append_nil] at eq
    exact absurd (by simp [eq]) (calm.short f (wf f (.head _)))

namespace Judge.Accepts

theorem losesNone (accepts : j.Accepts steps trace) (noEcho : p.echoes = false) :
    j.Calm p whole steps trace → ∀ todo, j.stream steps = encodeAll todo ++ rest →
      (∀ f ∈ todo, f.WellFormed) → AllSure p (place j.incoming todo) →
      messages (j.incoming.events todo) <+: delivered trace := by
  induction accepts using Accepts.induction with
  | nil j => exact fun calm todo eq wf _ => calm.nothing_left eq wf ▸ List.nil_prefix
  | @cons j c arrived _ next steps trace _ _ reads lawful ih =>
    intro calm todo eq wf sure
    obtain ⟨rfl, -, isOpen, -, ⟨owed, within⟩, -⟩ := calm.turn reads lawful
    rw [if_neg (by simp only [noEcho]; simp), Case.owed, if_neg isOpen] at owed
    rw [show delivered (c.now.acts :: trace) = c.now.delivered c.profile ++ delivered trace by
      rw [Turn.delivered, noEcho]; exact reportedMessages_append]
    obtain all | ⟨f, more, rfl, others, begun⟩ := reads.all_or_part eq wf
    · refine .trans (.trans (told_place ▸ messages_prefix ?_) owed) (List.prefix_append ..)
      split
      · exact Turn.prefix_sure all sure
      · exact Turn.prefix_passed all sure.allPass
    rw [place_append, ← reads.placesArrived, ← reads.incoming] at sure
    replace sure := List.forall_mem_append.mp sure
    have coming (g) (mem : g ∈ c.now.begun) := sure.2 g (begun g mem ▸ .head _)
    have ⟨lasts, bound, passed, goesOn⟩ := calm.passes reads lawful sure.1 coming
    replace within :=
      within.resolve_left fun unbound => bound (.inr ⟨reads.past ▸ calm.live, unbound.2.1⟩)
    rw [if_neg fun ends => lasts.1 (.inr (.inl ends))] at owed
    rw [if_neg isOpen] at within
    rw [within.eq_of_length_le owed.length_le, passed, reads.placesArrived, Context.events_append,
      ← reads.incoming]
    simpa [messages] using ih goesOn _ others (List.forall_mem_append.mp wf).2 sure.2

theorem answersPing (accepts : j.Accepts steps trace) (answers : p.answersPings) :
    j.Calm p True steps trace → ∀ todo, j.stream steps = encodeAll todo →
      (∀ f ∈ todo, f.WellFormed) → AllSure p (place j.incoming todo) →
      ∀ data ∈ (bodies .ping todo).getLast?, data ∈ bodies .pong (framesSent trace) := by
  induction accepts using Accepts.induction with
  | nil j =>
    intro calm todo eq wf _
    simp [calm.nothing_left (eq.trans (List.append_nil _).symm) wf, bodies]
  | @cons j c arrived _ next steps trace _ _ reads lawful ih =>
    intro calm todo eq wf sure data latest
    obtain ⟨rfl, live, isOpen, ⟨_, known, idle⟩, demands⟩ := calm.turn reads lawful
    obtain ⟨more, rfl, others, begun⟩ := reads.within eq wf
    rw [place_append, ← reads.placesArrived, ← reads.incoming] at sure
    replace sure := List.forall_mem_append.mp sure
    have coming (g) (mem : g ∈ c.now.begun) := sure.2 g (begun g mem)
    have ⟨lasts, bound, passed, goesOn⟩ := calm.passes reads lawful sure.1 coming
    rw [reads.framesSent, bodies_append, List.mem_append]
    rw [bodies_append, List.getLast?_append] at latest
    obtain later | ⟨-, now⟩ := Option.or_eq_some_iff.mp latest
    · exact .inr (ih goesOn _ others (List.forall_mem_append.mp wf).2 sure.2 data later)
    · have answered :=
        demands.pong answers lasts (known.trans (congrArg _ (idle trivial))) (.inr ⟨isOpen, bound⟩)
      exact .inl (by simpa [Case.unanswered, live, Case.pings, passed, reads.placesArrived, now,
        reads.placesSent] using answered)

theorem answersClose {close : Frame} (accepts : j.Accepts steps trace) (answers : p.answersClose)
    (isClose : close.opcode = .close) : j.Calm p True steps trace →
      ∀ todo, j.stream steps = encodeAll (todo ++ [close]) ++ rest →
      (∀ f ∈ todo ++ [close], f.WellFormed) → NoClose todo →
      (∀ f ∈ place j.incoming (todo ++ [close]), f.MustPass p) →
      ∃ f ∈ framesSent trace, f.opcode = .close := by
  induction accepts using Accepts.induction with
  | nil j => exact fun calm todo eq wf => by simpa using calm.nothing_left eq wf
  | @cons j c arrived sent next steps trace _ _ reads lawful ih =>
    intro calm todo eq wf noClose must
    obtain ⟨rfl, -, isOpen, ⟨_, known, idle⟩, demands⟩ := calm.turn reads lawful
    rw [reads.framesSent]
    have sends (some : c.now.sentClose.isSome) :
        ∃ f ∈ sent ++ framesSent trace, f.opcode = .close :=
      have ⟨f, mem, close⟩ := List.find?_isSome.mp some
      ⟨f.frame, List.mem_append_left _ (mem_of_mem_place (reads.placesSent ▸ mem)),
        (of_decide_eq_true close : f.IsClose)⟩
    obtain ⟨back, all⟩ | ⟨f, more, cut, others, begun⟩ := reads.all_or_part eq wf
    · rw [place_append, List.forall_mem_append] at must
      have sure := (Turn.sureClose_iff (t := c.now)).mpr
        ⟨place j.incoming todo, back, by simp [← all],
        fun f mem => ⟨must.1 f mem, noClose _ (mem_of_mem_place mem)⟩, must.2 _ (.head _), isClose⟩
      exact sends (demands.close answers (by simp [sure]) isOpen
        (known.trans (congrArg _ (idle trivial))))
    obtain ⟨left, rfl, same⟩ : ∃ left, todo = arrived ++ left ∧ f :: more = left ++ [close] := by
      obtain ⟨left, last, eq⟩ := (List.eq_nil_or_concat (f :: more)).resolve_left (by simp)
      rw [eq, List.concat_eq_append, ← List.append_assoc] at cut
      obtain ⟨front, ⟨⟩⟩ := List.append_inj' cut rfl
      exact ⟨left, front, by simpa using eq⟩
    rw [cut, place_append, ← reads.placesArrived, ← reads.incoming, List.forall_mem_append] at must
    replace noClose := List.forall_mem_append.mp noClose
    obtain early | ⟨-, -, -, goesOn⟩ := calm.goesOn reads lawful
      (fun g mem => ⟨must.1 g mem, noClose.1 _ (mem_of_mem_place (reads.placesArrived ▸ mem))⟩)
      fun g mem => must.2 g (begun g mem ▸ .head _)
    · exact sends early.1
    · exact (ih goesOn left (same ▸ others) (same ▸ (List.forall_mem_append.mp (cut ▸ wf)).2)
        noClose.2 (same ▸ must.2)).imp fun _ => And.imp_left (List.mem_append_right _)

end Judge.Accepts

end Wsfuzz.Library
