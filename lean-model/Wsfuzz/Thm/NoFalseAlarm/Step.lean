import Wsfuzz.Thm.NoFalseAlarm.Beginning
import Wsfuzz.Thm.NoFalseAlarm.Stopping
import Wsfuzz.Thm.Receiving.Connection

/-! Each step of the free implementation is a lawful turn, and leaves the judge in agreement. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {c : Case} {s begun moved next : State} {j j' : Judge} {later : List Step}
  {arrived sent : List Frame} {calls : List Call} {done : List Placed} {final : Context}
  {tail : List UInt8}

/-- The hypotheses on the profile and the keys. -/
structure Setting (cfg : Config) (j : Judge) : Prop where
  strict : j.level = .strict
  role : j.role = cfg.role
  keys : j.profile.choosesKeys → cfg.role = .client → cfg.HasFreshKeys

/-- The judge and the free implementation have seen the same run. -/
structure Agrees (cfg : Config) (j : Judge) (s : State) : Prop where
  records : Records cfg j s
  over : s.closed → ¬ j.past.Live
  running : s.closed = false →
    Running cfg j.profile.echoes j.past s ∧ j.incoming = s.ctx ∧ j.unread = s.unread

private theorem tells {α} [DecidableEq α] {of : List Placed → List α} {front owed gaps actual}
    [Decidable gaps] (told : Told gaps (of front) actual) (empty : of [] = [])
    (mono : ∀ {xs ys}, xs <+: ys → of xs <+: of ys) (passed : front <+: c.now.passed c.profile)
    (due : owed = [] ∨ ¬ gaps ∧ owed <+: front) : c.Tells of owed gaps actual := by
  refine ⟨?_, .inr ?_⟩
  · rcases due with rfl | ⟨none, due⟩
    · simp [empty]
    · exact told.2 none ▸ mono due
  · split
    · exact told.1.trans (mono passed).sublist
    · exact told.2 ‹_› ▸ mono passed

/-- A step in which the connection is not yet closed, with its parts laid open. -/
structure Stepped (cfg : Config) (c : Case) (later : List Step) (calls : List Call)
    (final : Context) (tail : List UInt8) (done : List Placed) (begun moved next : State) :
    Prop where
  began : ∃ first, Begun cfg c first begun
  acted : c.past.closing = false → Acted c.declared.echoes calls c.calls
  keeps : Keeps begun moved
  working : Working cfg c calls final tail done moved
  running : moved.closed = false
  flushed : ∀ d ∈ moved.draft, d.complete = false
  stops : Stops c.declared cfg (later.flatMap Step.bytes) moved c.now.step next
  seen : Seen c next
  sent : c.sent = place (outgoingStart cfg.role) next.sent
  role : c.role = cfg.role
  before : c.past.sent = place (outgoingStart cfg.role) moved.earlier
  begun : c.now.begun = begunFrame final tail later

namespace Stepped

variable (h : Stepped cfg c later calls final tail done begun moved next)
include h

theorem sender : c.sender = some moved.sender :=
  h.began.elim fun _ began => h.keeps.sender ▸ began.sender

theorem follows (follows : moved.lost = false) : Reacts c done ∧ (next.closed → ¬ c.Lasts) :=
  h.working.reacts h.stops h.seen rfl (h.working.follows follows) h.running h.sender h.begun

theorem reacts (live : c.past.Live) : Reacts c done := by
  cases lost : moved.lost
  · exact (h.follows lost).1
  · exact (h.working.lost lost).reacts live (h.working.takesAsValid h.stops h.seen)

theorem over (closed : next.closed) : ¬ c.Lasts := by
  cases lost : moved.lost
  · exact (h.follows lost).2 closed
  · exact fun lasts => by cases (h.working.lost lost).stop.symm.trans lasts.2

theorem messagesSent : messages (told c.sent) = messagesOf cfg (framesOf calls) := by
  obtain ⟨-, ⟨body, -, sent⟩, -⟩ := h.stops.adds
  rw [h.sent, sent, told_place]
  exact h.working.sending.outbox.writeClose.messages_eq h.flushed

/-- The judge sees each message that was reported, except for echoes that are lost to an end. -/
theorem delivered : c.now.delivered c.profile <+: reportedMessages moved.reports ∧
    (¬ (c.profile.echoes ∧ ¬ c.Lasts) →
      c.now.delivered c.profile = reportedMessages moved.reports) := by
  rw [h.seen.messages, Case.echoes_profile]
  split
  case isFalse => simp [h.stops.adds.2.2.1]
  case isTrue echoes =>
  have ⟨within, asked⟩ := h.working.echoed echoes
  have all := h.messagesSent
  rw [asked, Case.sent, told_append, messages_append, h.before, told_place] at all
  rw [List.append_cancel_left all]
  exact ⟨within, fun lasts => (h.stops.waits (.inl (Bool.eq_false_iff.mpr fun closed =>
    lasts ⟨echoes, h.over closed⟩))).2.2.2.2 echoes⟩

theorem reports (owed : c.owed <+: done) :
    c.DeliversMessages ∧ c.ReportsPings ∧ c.ReportsPongs := by
  have ⟨front, starts, heard, same⟩ := h.working.heard
  have passed := Turn.prefix_passed starts heard.pass
  obtain ⟨-, -, -, pings, pongs⟩ := h.stops.adds
  have due : c.owed = [] ∨ ¬ c.IsClosing ∧ c.owed <+: front := by
    by_cases closing : c.IsClosing
    · exact .inl (if_pos closing)
    · exact .inr ⟨closing, same closing ▸ owed⟩
  have hidden (reports : Bool) : (if reports then c.owed else []) = [] ∨
      ¬ (c.IsClosing ∨ reports = false) ∧ (if reports then c.owed else []) <+: front := by
    cases reports <;> simp [due]
  refine ⟨?_, fun _ _ => ?_, fun _ _ => ?_⟩
  · have all := fun {owed} => tells (owed := owed) (of := (messages <| told ·)) heard.messages rfl
      messages_prefix passed
    rw [Case.DeliversMessages]; split
    · refine ⟨List.nil_prefix, (all (.inl rfl)).2.imp_right fun within => ?_⟩
      split <;> simp only [*, if_true, if_false] at within
      · exact h.delivered.1.sublist.trans within
      · exact h.delivered.1.trans within
    · exact h.delivered.2 ‹_› ▸ all due
  · rw [h.seen.pings, pings]; exact tells heard.pings rfl (payloads_prefix _) passed (hidden _)
  · rw [h.seen.pongs, pongs]; exact tells heard.pongs rfl (payloads_prefix _) passed (hidden _)

theorem sends : c.SendsMessages ∧ c.SendsPingsAndPongs ∧ c.SendsClose := by
  have idle (idle : c.Idle) : moved.sender = .idle := Option.some.inj (h.sender.symm.trans idle)
  refine ⟨fun noEcho isOpen _ => ?_, fun _ lasts isIdle isOpen op kind => ?_,
    fun isOpen _ call taken close => ?_⟩
  · have same := h.acted (by simpa using isOpen)
    rw [Acted, if_neg (by simpa using noEcho)] at same
    rw [h.messagesSent, h.role, same]; rfl
  · obtain ⟨rfl, -, -, settled, -⟩ :=
      h.stops.waits (.inl (by simpa using mt h.over (not_not_intro lasts)))
    have same := h.acted (Bool.eq_false_iff.mpr (isOpen ∘ .inl))
    unfold Acted at same
    split at same
    · simp [same]
    rw [h.sent, ← same]
    simpa [settled (idle isIdle)] using h.working.sending.asked op (by simpa using kind)
  · obtain ⟨rfl, -⟩ := h.stops.waits
      (.inr (Option.isSome_of_mem (Option.ite_none_left_eq_some.mp taken).2))
    have ⟨_, began⟩ := h.began
    have ⟨sends, same⟩ := began.close (by simpa using isOpen) call taken close
    rw [← h.keeps.firstClose, ← h.seen.sentClose] at sends same
    exact ⟨fun isIdle => by simpa using sends (h.keeps.sender ▸ idle isIdle),
      fun f mem => same _ (Option.mem_map_of_mem _ mem)⟩

theorem lawful (on : c.past.ended = false) :
    if c.past.Live then c.WhileLive else c.StaysSilent := by
  split
  next live =>
    have r := h.reacts live
    have ⟨messages, pings, pongs⟩ := h.reports r.owed
    exact ⟨messages, pings, pongs, r.refuses, r.cause, r.fits, r.ping, r.close, r.report,
      h.working.lostTransport h.stops h.seen rfl, h.began.elim fun _ => (·.takes), h.sends⟩
  next over =>
    have lost := h.working.lost (by simpa using mt (h.working.follows · |>.live) over)
    refine .inr ⟨?_, .inl ⟨on, (if_neg over).symm.trans lost.stop⟩⟩
    exact List.prefix_nil.mp (lost.silent over ▸ h.delivered.1 : _ <+: reportedMessages [])

theorem goesOn (on : c.past.ended = false) (running : next.closed = false) :
    Running cfg c.declared.echoes c.history next ∧ final = next.ctx ∧ tail = next.unread := by
  obtain ⟨rfl, other, short, -⟩ := h.stops.waits (.inl running)
  have w := h.working
  have ⟨arrived, unread, ctx⟩ := w.position.all short
  have drained (lost : next.lost = false) := Turn.passed_eq (t := c.now) (back := [])
    (by simp [arrived]) (w.follows lost).heard.pass (by simp)
  refine ⟨⟨?_, ?_, fun lost => w.closing.mp (w.lost lost).closing, ?_, h.sender, h.flushed,
    fun lost data mem => ?_, calls, w.sending, fun isOpen => h.acted ?_⟩,
    ctx.symm, unread.symm⟩
  · simp [Case.history, Case.Ended, on, other, w.not_endsNow h.seen running]
  · cases lost : next.lost
    · simp [Case.history, Case.stop, (w.follows lost).live, (drained lost).2]
    · exact (w.lost lost).stop
  · simp [Case.history, w.closing]
  · replace mem : c.unanswered = some data := mem
    rw [Case.unanswered, if_pos (w.follows lost).live, Case.pings, (drained lost).1, h.seen.sent,
      Option.filter_eq_some_iff] at mem
    exact ((w.follows lost).latest data mem.1).resolve_left (by simpa using mem.2)
  · exact Bool.eq_false_iff.mpr fun closing => by simp [w.closing.mp (.inl closing)] at isOpen

end Stepped

private theorem Running.working {calls refuses} (r : Running cfg c.declared.echoes c.past s)
    (strict : c.Strict) (noCalls : c.declared.echoes → c.now.step.call? = none)
    (reads : j.Reads later c arrived sent j') (same : j.incoming = s.ctx ∧ j.unread = s.unread)
    (begins : Begins cfg s.nextStep c.now.step refuses begun) (began : Begun cfg c calls begun) :
    Working cfg c calls j'.incoming j'.unread [] begun := by
  obtain ⟨unread, ctx, lost, pings, reports, -, earlier⟩ := begins.reading
  refine ⟨strict, began.closing, began.sending,
    ⟨arrived, by simp [reads.placesArrived, same, ctx], unread ▸ same.2 ▸ reads.input,
      by simp [reads.incoming, same, ctx]⟩, fun follows => ?_, fun isLost => ?_,
    fun echoes => ?_⟩
  · rw [lost] at follows
    exact ⟨r.live.mpr follows, reports ▸ .nil,
      fun data mem => .inr (pings ▸ r.latest follows data mem)⟩
  · rw [lost] at isLost
    exact ⟨.inl (r.closing.trans (r.lost isLost)), by simp [Case.stop, r.live, r.stop, isLost],
      ⟨[], List.nil_prefix, reports ▸ .nil⟩, fun _ => reports⟩
  · have ⟨sent, draft, echoed⟩ := begins.noCall (noCalls echoes)
    simp [echoed, earlier, ← sent, began.sending.outbox.messages_eq (draft ▸ r.flushed)]

theorem Agrees.step (a : Agrees cfg j s) (setting : Setting cfg j)
    (reads : j.Reads later c arrived sent j') (noCalls : j.profile.echoes → c.now.step.call? = none)
    (answers : Answers j.profile cfg (later.flatMap Step.bytes) s c.now.step c.now.acts next) :
    c.Lawful ∧ Agrees cfg j' next := by
  obtain ⟨strict, role, keys⟩ := setting
  rw [← reads.declared] at answers noCalls keys
  cases answers with
  | over body closed may shows =>
    have over : ¬ c.past.Live := reads.past ▸ a.over closed
    have wire : Wire cfg c.caused s.nextStep.sent := by
      rw [State.sent_nextStep]; exact a.records.wire.mono (reads.past ▸ Case.caused_mono)
    have ⟨always, seen, records⟩ := a.records.step reads shows rfl
      (wire.writeClose (by simpa [State.MayClose] using may)) keys
    refine ⟨⟨?_, always⟩, records, fun _ => ?_, fun running => by cases running.symm.trans closed⟩
    · rw [if_neg over]
      have silent : messages (told c.now.sent) = [] := seen.placed.elim fun _ eq => by
        rw [eq, told_place]
        cases body
        · rfl
        · exact (messages_append ..).trans (by rw [messages_control rfl]; rfl)
      refine .inr ⟨by rw [seen.messages, silent]; exact ite_self _,
        .inr ⟨seen.pings, seen.pongs, fun _ f mem pong => ?_⟩⟩
      have none : payloads .pong c.now.sent = [] := by rw [seen.sent]; cases body <;> rfl
      simp only [payloads, List.map_eq_nil_iff, List.filter_eq_nil_iff] at none
      exact absurd (decide_eq_true pong) (none f mem)
    · rw [reads.nextPast, Case.live_history]
      exact mt (·.live) over
  | live running begins moves flushed stops shows =>
    have ⟨r, same⟩ := a.running running
    rw [← reads.past, ← reads.declared] at r
    have ⟨calls, began⟩ := r.begins noCalls rfl rfl begins
    have ⟨acted, done, w, keeps, unchanged⟩ :=
      (r.working (reads.level.trans strict) noCalls reads same begins began).moves moves
    obtain ⟨-, -, -, -, -, closed, before⟩ := begins.reading
    obtain ⟨earlier, ⟨body, may, all⟩, -⟩ := stops.adds
    have ⟨always, seen, records⟩ := a.records.step reads shows
      (by rw [earlier, keeps.earlier, before]) (all ▸ w.sending.wire.writeClose may) keys
    have h : Stepped cfg c later acted j'.incoming j'.unread done _ _ next := {
      began := ⟨_, began⟩, keeps, working := w, flushed, stops, seen, begun := reads.begun
      acted := fun isOpen => by
        cases echoes : c.declared.echoes <;>
          simpa [Acted, echoes, unchanged] using began.calls isOpen
      running := by rw [keeps.closed, closed, running]
      sent := (congrArg (·.sent) reads.nextPast).symm.trans records.sent
      role := reads.role.trans role
      before := by rw [keeps.earlier, before, reads.past, a.records.sent] }
    refine ⟨⟨h.lawful r.ended, always⟩, records, ?_, ?_⟩ <;> rw [reads.nextPast]
    · rw [Case.live_history]; exact h.over
    · rw [reads.nextProfile, ← reads.declared]; exact h.goesOn r.ended

theorem Agrees.accepts {steps trace} (a : Agrees cfg j s) (setting : Setting cfg j)
    (noCalls : j.profile.echoes → ∀ step ∈ steps, step.call? = none)
    (runs : Runs j.profile cfg s steps trace) : j.Accepts steps trace := by
  generalize profile : j.profile = p at runs
  induction runs generalizing j with
  | nil => exact ⟨rfl, List.forall_mem_nil _⟩
  | @cons _ _ step steps acts trace answers _ ih =>
    obtain ⟨c, _, _, j', rfl, rfl, reads, iff⟩ := j.accepts_cons step steps acts trace
    have ⟨lawful, agrees⟩ := a.step setting reads (noCalls · _ (.head _)) (profile ▸ answers)
    exact iff.mpr ⟨lawful, ih agrees ⟨reads.nextLevel.trans setting.strict,
      reads.nextRole.trans setting.role, reads.nextProfile ▸ setting.keys⟩
      (fun echoes step mem => noCalls (reads.nextProfile ▸ echoes) step (.tail _ mem))
      (reads.nextProfile.trans profile)⟩

theorem agrees_start (p steps) :
    Agrees cfg (.start .strict p (cfg.script steps)) { ctx := cfg.start } := by
  have wire : Wire cfg [] [] := ⟨List.forall_mem_nil _, rfl, .nil⟩
  have sending : Sending cfg [] [] { ctx := cfg.start } := ⟨wire, fun _ => noClose_nil,
    .empty rfl rfl rfl, trivial, List.forall_mem_nil _, List.forall_mem_nil _, by simp⟩
  exact ⟨⟨rfl, rfl, wire, List.pairwise_singleton ..⟩, by simp, fun _ =>
    ⟨⟨rfl, rfl, by simp, rfl, rfl, by simp, by simp [Judge.start], [], sending,
      by simp [Acted, Judge.start]⟩, rfl, rfl⟩⟩

end Wsfuzz.Library.Free
