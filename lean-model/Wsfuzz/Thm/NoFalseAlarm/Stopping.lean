import Wsfuzz.Thm.NoFalseAlarm.Always
import Wsfuzz.Thm.NoFalseAlarm.Reading

/-! Each way in which the free implementation stops meets the demands on how a read is answered. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {c : Case} {calls : List Call} {s next : State} {done : List Placed}
  {final : Context} {tail : List UInt8} {later : List Step} {report : Option Act}
  {body : Option (List UInt8)}

/-- The demands that depend on how it stops, after it has read `done`. -/
structure Reacts (c : Case) (done : List Placed) : Prop where
  owed : c.owed <+: done
  refuses : c.RefusesInvalid
  cause : c.EndsWithCause
  fits : c.FailsWithFittingCode
  ping : c.AnswersPing
  close : c.AnswersClose
  report : c.ReportsClose

theorem Lost.reacts {reports} (lost : Lost c reports) (live : c.past.Live)
    (valid : ∀ f, c.now.TakesAsValid f →
      ∃ close ∈ c.now.arrived, close.IsClose ∧ close.MayPass c.profile) : Reacts c done where
  owed := by simp [Case.owed, lost.closing]
  refuses f _ _ _ := by simpa only [if_pos lost.closing] using fun _ => valid f
  cause _ := .inl lost.closing
  fits _ := absurd lost.closing
  ping _ lasts := by cases lost.stop.symm.trans lasts.2
  close _ _ := absurd lost.closing
  report _ f sure := by
    have ⟨stop, pass, _⟩ := Turn.stop_of_sureClose sure
    simpa [Case.stop, live, stop, pass] using lost.stop

private theorem reacts_of_no_stop (stop : c.now.stop c.profile = none)
    (ends : c.EndsNow → c.now.step = .eof) (ping : c.AnswersPing) : Reacts c c.now.arrived := by
  have unsure (f) (sure : c.now.sureClose c.profile = some f) : False := by
    cases stop.symm.trans (Turn.stop_of_sureClose sure).1
  refine ⟨Case.owed_prefix.trans Turn.passed_prefix, by simp [Case.RefusesInvalid, stop],
    fun now => .inr (.inl (ends now)), fun _ isOpen read _ _ sent => ?_, ping,
    fun _ sure => (Option.isSome_iff_exists.mp sure).elim fun f sure => (unsure f sure).elim,
    fun _ f sure => (unsure f sure).elim⟩
  exact absurd (ends (.inr (.inr (.inr ⟨Option.isSome_of_mem sent, isOpen⟩))) ▸ rfl) read

private theorem same_reports (ends : ∀ act ∈ report, act matches .failure | .close _ _) :
    reportedMessages (s.shut cfg report body).reports = reportedMessages s.reports ∧
      pingsIn (s.shut cfg report body).reports = pingsIn s.reports ∧
      pongsIn (s.shut cfg report body).reports = pongsIn s.reports := by
  simp only [State.shut, reportedMessages_append, pingsIn_append, pongsIn_append,
    List.append_right_eq_self]
  cases report with
  | none => exact ⟨rfl, rfl, rfl⟩
  | some act => cases act <;> first | exact ⟨rfl, rfl, rfl⟩ | cases ends _ rfl

private theorem isEnd_of (tells : ∀ act ∈ report, TellsOfFailure act) :
    ∀ act ∈ report, act matches .failure | .close _ _ := fun act mem => by
  obtain rfl | ⟨_, _, rfl, _⟩ := tells act mem <;> rfl

/-- Stopping adds at most a Close, and the report of an end. -/
theorem Stops.adds {p bytes step} (stops : Stops p cfg bytes s step next) :
    next.earlier = s.earlier ∧
      (∃ body, s.MayClose body ∧ next.sent = (s.writeClose cfg body).sent) ∧
      reportedMessages next.reports = reportedMessages s.reports ∧
      pingsIn next.reports = pingsIn s.reports ∧ pongsIn next.reports = pongsIn s.reports := by
  have nothing : s.MayClose none := by simp [State.MayClose]
  cases stops with
  | wait => exact ⟨rfl, ⟨_, nothing, by simp [State.sent_writeClose]⟩, rfl, rfl, rfl⟩
  | eof _ tells =>
    exact ⟨rfl, ⟨_, nothing, rfl⟩, same_reports (by rcases tells with rfl | rfl <;> simp)⟩
  | close reason _ _ _ _ _ _ may =>
    exact ⟨rfl, ⟨_, may, rfl⟩, same_reports (by cases reason <;> simp)⟩
  | fail _ _ _ _ tells may => exact ⟨rfl, ⟨_, may, rfl⟩, same_reports (isEnd_of tells)⟩

theorem Stops.waits {p bytes step} (stops : Stops p cfg bytes s step next)
    (waits : next.closed = false ∨ step.call?.isSome) :
    next = s ∧ step ≠ .eof ∧ NoWholeFrame s.unread ∧ (s.sender = .idle → s.held = []) ∧
      (p.echoes → s.echoed = reportedMessages s.reports) := by
  cases stops with
  | wait other short settled all => exact ⟨rfl, other, short, fun idle => (settled idle).1, all⟩
  | _ => simp [State.shut, Step.call?] at waits

namespace Working

variable (w : Working cfg c calls final tail done s)
include w

theorem noEnd : closeIn s.reports = none ∧ .failure ∉ s.reports :=
  w.heard.elim fun _ h => h.2.1.noEnd

theorem firstClose_none (isOpen : ¬ c.IsClosing) : firstClose s.frames = none := by
  have : NoClose s.frames :=
    (noClose_append.mp (w.sending.noClose (by simpa [w.closing] using isOpen))).2
  simpa [firstClose, bodies, NoClose] using this

theorem not_endsNow (seen : Seen c s) (running : s.closed = false) : ¬ c.EndsNow := by
  rintro (failure | close | closed | ⟨sent, isOpen⟩)
  · exact w.noEnd.2 (seen.failure.mp failure)
  · simp [seen.close, w.noEnd.1] at close
  · cases running.symm.trans (seen.closed closed)
  · simp [Option.map_eq_none_iff.mp (seen.sentClose.trans (w.firstClose_none isOpen))] at sent

/-- What the judge sees of the end of the connection. -/
theorem shut (seen : Seen c (s.shut cfg report body)) :
    c.now.reportedClose = closeIn report.toList ∧ (.failure ∈ c.now.acts ↔ report = some .failure) ∧
      (¬ c.IsClosing → c.now.sentClose.map (·.frame.payload) = body) := by
  refine ⟨by simp [seen.close, State.shut, w.noEnd], by simp [seen.failure, State.shut, w.noEnd],
    fun isOpen => ?_⟩
  have none := List.head?_eq_none_iff.mp (w.firstClose_none isOpen)
  rw [seen.sentClose, firstClose, State.shut, State.writeClose, bodies_append, none]
  cases body <;> rfl

theorem fails (seen : Seen c (s.shut cfg report body)) (tells : ∀ act ∈ report, TellsOfFailure act)
    (shown : report = none → body.isSome ∧ s.closing = false) :
    c.EndsNow ∧ ∀ f, ¬ c.now.TakesAsValid f := by
  have ⟨close, failure, sent⟩ := w.shut seen
  cases report with
  | none =>
    have isOpen : ¬ c.IsClosing := by simp [w.closing, (shown rfl).2]
    exact ⟨.inr (.inr (.inr ⟨by simpa [← sent isOpen] using (shown rfl).1, isOpen⟩)),
      by simp [Turn.TakesAsValid, close, closeIn]⟩
  | some act =>
    obtain rfl | ⟨_, _, rfl, code⟩ := tells act rfl
    · simp [Case.EndsNow, Turn.TakesAsValid, failure]
    · simp [Case.EndsNow, Turn.TakesAsValid, close, closeIn, code]

/-- The frame at which it fails is one that the judge lets it refuse. -/
theorem refusable {code} (begun : c.now.begun = begunFrame final tail later)
    (started : s.unread ≠ [])
    (objects : ∀ f : Frame, f.WellFormed → f.encode <+: s.unread ++ later.flatMap Step.bytes →
      Objects (s.habits c.declared) s.ctx f code) :
    ∃ back f, c.now.arrived = done ++ back ∧ back.head?.or c.now.begun = some f ∧
      ¬ f.MustPass c.profile ∧ f.Fits c.profile code := by
  rw [w.habits] at objects
  obtain ⟨todo, arrived, cut, rfl⟩ := w.position
  cases todo with
  | cons f todo =>
    exact ⟨_, _, arrived, rfl, (objects f (cut.wellFormed f (.head _)) (by simp [cut.eq])).fits⟩
  | nil =>
    cases show s.unread = tail from cut.eq
    by_cases ends : ∃ f : Frame, f.WellFormed ∧ f.encode <+: s.unread ++ later.flatMap Step.bytes
    · obtain ⟨f, wf, starts⟩ := ends
      exact ⟨_, _, arrived, begun.trans (begunFrame_eq started wf starts),
        (objects f wf starts).fits⟩
    · have never := decide_eq_false (mt Header.frameSize_le_iff.mp ends)
      simp only [begunFrame, if_neg started, never] at begun
      exact ⟨_, _, arrived, begun, fun must => Bool.noConfusion must.1, .inl rfl⟩

variable {step : Step} (stops : Stops c.declared cfg (later.flatMap Step.bytes) s step next)
  (seen : Seen c next)
include stops seen

theorem lostTransport (now : c.now.step = step) : c.ReportsLostTransport := by
  intro _ eof
  cases now.symm.trans eof
  cases stops with
  | wait other => contradiction
  | eof _ tells =>
    have ⟨close, failure, _⟩ := w.shut seen
    rcases tells with rfl | rfl <;> simp [close, failure, closeIn]

theorem takesAsValid (f) (valid : c.now.TakesAsValid f) :
    ∃ close ∈ c.now.arrived, close.IsClose ∧ close.MayPass c.profile := by
  cases stops with
  | wait => simp [Turn.TakesAsValid, seen.close, w.noEnd] at valid
  | eof _ tells =>
    refine ((w.fails seen ?_ (by simp)).2 f valid).elim
    rintro _ ⟨⟩
    exact tells.imp_right fun eq => ⟨_, _, eq, by decide⟩
  | fail _ _ _ _ tells _ _ shown => exact ((w.fails seen tells shown).2 f valid).elim
  | @close _ _ g _ _ eq wf tolerates close =>
    have ⟨_, arrived⟩ := (w.position.next eq wf).1
    exact ⟨{ ctx := s.ctx, frame := g }, by simp [arrived], close, w.mayPass.mp tolerates⟩

theorem reacts (now : c.now.step = step) (follows : Follows c done s) (running : s.closed = false)
    (sender : c.sender = some s.sender) (begun : c.now.begun = begunFrame final tail later) :
    Reacts c done ∧ (next.closed → ¬ c.Lasts) := by
  have drained (short : NoWholeFrame s.unread) := Turn.passed_eq (t := c.now) (back := [])
    (by simp [(w.position.all short).1]) follows.heard.pass (by simp)
  have idle (idle : c.Idle) : s.sender = .idle := Option.some.inj (sender.symm.trans idle)
  cases stops with
  | wait _ short settled =>
    refine ⟨(w.position.all short).1 ▸ reacts_of_no_stop (drained short).2
      (fun ends => (w.not_endsNow seen running ends).elim)
      fun answers _ isIdle _ => ?_, by simp [running]⟩
    have empty := (settled (idle isIdle)).2 (by simpa using answers)
    rw [Case.unanswered, if_pos follows.live, Case.pings, (drained short).1, seen.sent,
      Option.filter_eq_none_iff]
    exact fun data mem => by simpa [empty] using follows.latest data mem
  | eof short =>
    have over : ¬ c.Lasts := fun lasts => lasts.1 (.inr (.inr now))
    exact ⟨(w.position.all short).1 ▸ reacts_of_no_stop (drained short).2 (fun _ => now)
      fun _ => over.elim, fun _ => over⟩
  | @close _ _ f reason body eq wf tolerates close tells _ answers =>
    have ⟨_, arrived⟩ := (w.position.next eq wf).1
    have ⟨passed, stop⟩ :=
      Turn.passed_eq arrived follows.heard.pass (by simp [Placed.IsClose, close])
    have pass := w.mayPass.mp tolerates
    have stopped : c.stop = some true := by simp [Case.stop, follows.live, stop, pass]
    have over : ¬ c.Lasts := fun lasts => by cases stopped.symm.trans lasts.2
    have ⟨reported, _, sent⟩ := w.shut seen
    refine ⟨⟨passed ▸ Case.owed_prefix, by simp [Case.RefusesInvalid, stop, pass],
      by simp [Case.EndsWithCause, stop], fun _ _ _ => absurd stopped, fun _ => over.elim,
      fun due _ isOpen isIdle => ?_, fun due g sure => ?_⟩, fun _ => over⟩
    · simpa [← sent isOpen] using
        answers (by simpa using due) (by simpa [w.closing] using isOpen) (idle isIdle)
    · cases stop.symm.trans (Turn.stop_of_sureClose sure).1
      rw [if_pos w.strict, reported]
      rcases tells (by simpa using due) with rfl | rfl
      · exact .inr ⟨_, rfl, rfl, .inl rfl⟩
      · exact .inr ⟨_, rfl, rfl, .inr rfl⟩
  | fail report body started objects tells _ code shown =>
    have ⟨ends, invalid⟩ := w.fails seen tells shown
    have over : ¬ c.Lasts := fun lasts => lasts.1 (.inr (.inl ends))
    have ⟨back, f, arrived, head, doubtful, fits⟩ := w.refusable begun started objects
    have refusable := Turn.mem_refusable arrived follows.heard.pass head doubtful
    have unsure (g) (sure : c.now.sureClose c.profile = some g) : False := by
      simp [(Turn.stop_of_sureClose sure).2.2] at refusable
    have within (op) := (payloads_prefix op (Turn.prefix_passed ⟨back, arrived.symm⟩
      follows.heard.pass)).length_le
    have ⟨_, pings, pongs⟩ := same_reports (s := s) (cfg := cfg) (body := body) (isEnd_of tells)
    refine ⟨⟨?_, fun g _ _ _ => ?_,
      fun _ => .inr (.inr (.inr (.inl (List.ne_nil_of_mem refusable)))),
      fun _ isOpen _ _ close sent => .inr ⟨f, refusable, ?_⟩, fun _ => over.elim,
      fun _ sure => (Option.isSome_iff_exists.mp sure).elim fun g sure => (unsure g sure).elim,
      fun _ g sure => (unsure g sure).elim⟩, fun _ => over⟩
    · rw [Case.owed, if_pos ends]; split
      · exact List.nil_prefix
      · exact Turn.sure_prefix arrived fun g first => by
          rw [first] at head; cases head; exact doubtful
    · simp only [seen.pings, seen.pongs, pings, pongs]; split
      · exact fun _ valid => (invalid g valid).elim
      · exact ⟨ends, Nat.le_trans follows.heard.pings.1.length_le (within _),
          Nat.le_trans follows.heard.pongs.1.length_le (within _), fun g _ => invalid g⟩
    · rwa [Placed.code, code close.frame.payload (by rw [← (w.shut seen).2.2 isOpen, sent]; rfl)]

end Working

end Wsfuzz.Library.Free
