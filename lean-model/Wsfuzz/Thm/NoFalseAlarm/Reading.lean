import Wsfuzz.Thm.Library.Judge
import Wsfuzz.Thm.NoFalseAlarm.Sending

/-! The invariant of the free implementation's reading side, within one turn of the judge. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {c : Case} {calls : List Call} {s t : State} {done : List Placed}
  {reports : List Act} {final : Context} {tail rest : List UInt8} {f : Frame}

/-- `actual` is all of `due`, or with `gaps` some of it. -/
def Told {α} (gaps : Prop) (due actual : List α) : Prop :=
  actual.Sublist due ∧ (¬ gaps → actual = due)

theorem Told.append {α} {gaps} {a b x y : List α} (first : Told gaps a x) (second : Told gaps b y) :
    Told gaps (a ++ b) (x ++ y) :=
  ⟨first.1.append second.1, fun none => by rw [first.2 none, second.2 none]⟩

/-- The reports are those of the frames `done`, which may all pass. -/
structure Heard (c : Case) (done : List Placed) (reports : List Act) : Prop where
  pass : AllPass c.profile done
  messages : Told c.IsClosing (messages (told done)) (reportedMessages reports)
  pings : Told (c.IsClosing ∨ c.profile.reportsPings = false) (payloads .ping done)
    (pingsIn reports)
  pongs : Told (c.IsClosing ∨ c.profile.reportsPongs = false) (payloads .pong done)
    (pongsIn reports)
  noEnd : closeIn reports = none ∧ .failure ∉ reports

theorem Heard.nil : Heard c [] [] := by
  constructor <;> simp [AllPass, Told, Wsfuzz.messages, reportedMessages, pingsIn, pongsIn, closeIn]

theorem Heard.append {more others} (a : Heard c done reports) (b : Heard c more others) :
    Heard c (done ++ more) (reports ++ others) where
  pass := List.forall_mem_append.mpr ⟨a.pass, b.pass⟩
  messages := by simpa [Wsfuzz.messages] using a.messages.append b.messages
  pings := by simpa using a.pings.append b.pings
  pongs := by simpa using a.pongs.append b.pongs
  noEnd := by simp [a.noEnd, b.noEnd]

theorem Heard.one {ctx} {tells : Bool} (pass : Placed.MayPass c.profile { ctx, frame := f })
    (other : f.opcode ≠ .close) (silent : tells = false → c.IsClosing ∨ Hides c.declared f.opcode) :
    Heard c [{ ctx, frame := f }] (if tells then (f.event ctx).toList.map .of else []) := by
  have event := event_cases ctx other
  suffices _ ∧ _ ∧ _ ∧ _ from
    ⟨List.forall_mem_singleton.mpr ⟨pass, other⟩, this.1, this.2.1, this.2.2.1, this.2.2.2⟩
  clear pass
  rcases event with ⟨op, event⟩ | ⟨op, event⟩ | ⟨_, _, _ | _, event⟩ <;> cases tells <;>
    simp_all [Told, told, Wsfuzz.messages, payloads, reportedMessages, pingsIn, pongsIn, closeIn,
      Act.of, Hides, Decidable.or_iff_not_imp_left]

/-- It has read the frames `done`. The rest of those that arrived, and then `tail`, are unread. -/
def Position (c : Case) (final : Context) (tail : List UInt8) (done : List Placed) (s : State) :
    Prop :=
  ∃ todo, c.now.arrived = done ++ place s.ctx todo ∧ Splits s.unread todo tail ∧
    s.ctx.afterAll todo = final

theorem Position.next (h : Position c final tail done s) (eq : s.unread = f.encode ++ rest)
    (wf : f.WellFormed) : (∃ back, c.now.arrived = done ++ { ctx := s.ctx, frame := f } :: back) ∧
      ∀ t : State, t.unread = rest → t.ctx = s.ctx.after f →
        Position c final tail (done ++ [{ ctx := s.ctx, frame := f }]) t := by
  obtain ⟨_, arrived, cut, ends⟩ := h
  obtain ⟨todo, rfl, others⟩ := (eq ▸ cut).cons wf
  exact ⟨⟨_, arrived⟩, fun t unread ctx =>
    ⟨todo, by simp [arrived, ctx], unread ▸ others, ctx ▸ ends⟩⟩

theorem Position.all (h : Position c final tail done s) (short : NoWholeFrame s.unread) :
    c.now.arrived = done ∧ s.unread = tail ∧ s.ctx = final := by
  obtain ⟨_, arrived, cut, ends⟩ := h
  obtain ⟨rfl, eq⟩ := cut.nil short
  exact ⟨by simpa using arrived, eq.symm, ends⟩

/-- It follows the stream, as the judge does. -/
structure Follows (c : Case) (done : List Placed) (s : State) : Prop where
  live : c.past.Live
  heard : Heard c done s.reports
  latest : ∀ data ∈ (payloads .ping done).getLast?.or c.past.unanswered,
    data ∈ bodies .pong s.frames ∨ s.pings.getLast? = some data

/-- It has skipped a bad frame, at which the judge stopped too. -/
structure Lost (c : Case) (reports : List Act) : Prop where
  closing : c.IsClosing
  stop : c.stop = some false
  heard : ∃ front, front <+: c.now.arrived ∧ Heard c front reports
  silent : ¬ c.past.Live → reports = []

structure Working (cfg : Config) (c : Case) (calls : List Call) (final : Context)
    (tail : List UInt8) (done : List Placed) (s : State) : Prop where
  strict : c.Strict
  closing : c.IsClosing ↔ s.closing
  sending : Sending cfg c.caused calls s
  position : Position c final tail done s
  follows : s.lost = false → Follows c done s
  lost : s.lost → Lost c s.reports
  echoed : c.declared.echoes → s.echoed <+: reportedMessages s.reports ∧
    messagesOf cfg (framesOf calls) = messagesOf cfg s.earlier ++ s.echoed

theorem Follows.write {fin op data} (h : Follows c done s) :
    Follows c done (s.write cfg fin op data) :=
  { h with latest := fun d mem => (h.latest d mem).imp_left (by simp +contextual [State.write]) }

namespace Working

theorem habits (w : Working cfg c calls final tail done s) : s.habits c.declared = c.profile := by
  simp [State.habits, Case.profile, show c.level = _ from w.strict, w.closing]

theorem mayPass (w : Working cfg c calls final tail done s) :
    Tolerates (s.habits c.declared) s.ctx f ↔
      Placed.MayPass c.profile { ctx := s.ctx, frame := f } :=
  w.habits ▸ tolerates_iff

theorem heard (w : Working cfg c calls final tail done s) :
    ∃ front, front <+: c.now.arrived ∧ Heard c front s.reports ∧
      (¬ c.IsClosing → front = done) := by
  cases lost : s.lost
  · exact ⟨done, w.position.elim fun _ h => ⟨_, h.1.symm⟩, (w.follows lost).heard, fun _ => rfl⟩
  · have ⟨front, starts, heard⟩ := (w.lost lost).heard
    exact ⟨front, starts, heard, absurd (w.lost lost).closing⟩

private theorem cause (w : Working cfg c calls final tail done s) (f : Frame) (rest)
    (follows : s.lost = false) (eq : s.unread = f.encode ++ rest) (wf : f.WellFormed)
    (tolerates : Tolerates (s.habits c.declared) s.ctx f) (ping : f.opcode = .ping) :
    (.pong, f.payload) ∈ c.caused := by
  have ⟨back, arrived⟩ := (w.position.next eq wf).1
  have passed := Turn.prefix_passed (front := done ++ [{ ctx := s.ctx, frame := f }]) (t := c.now)
    ⟨back, by simp [arrived]⟩ (List.forall_mem_append.mpr ⟨(w.follows follows).heard.pass,
      List.forall_mem_singleton.mpr ⟨w.mayPass.mp tolerates, by simp [Placed.IsClose, ping]⟩⟩)
  have : f.payload ∈ c.pings := (payloads_prefix .ping passed).mem (by simp [payloads, ping])
  simp [Case.caused, (w.follows follows).live, this]

theorem move (w : Working cfg c calls final tail done s) (move : Move c.declared cfg s t) :
    ∃ done, Working cfg c calls final tail done t := by
  have sending := w.sending.move move w.cause
  cases move with
  | @take f rest tells follows eq wf tolerates other silent =>
    have ⟨live, heard, latest⟩ := w.follows follows
    refine ⟨_, w.strict, w.closing, sending, (w.position.next eq wf).2 _ rfl rfl, fun _ =>
      ⟨live, heard.append (.one (w.mayPass.mp tolerates) other (by rwa [w.closing])), ?_⟩,
      by simp [follows], fun echoes => (w.echoed echoes).imp_left (·.trans (by simp))⟩
    rw [payloads_append]
    by_cases ping : f.opcode = .ping
    · simp [payloads, ping]
    · simpa [show payloads .ping [{ ctx := s.ctx, frame := f }] = [] by simp [payloads, ping], ping]
        using latest
  | @skip f rest closing eq wf bad =>
    have ⟨⟨back, arrived⟩, next⟩ := w.position.next eq wf
    refine ⟨_, w.strict, w.closing, sending, next _ rfl rfl, by simp, fun _ => ?_, w.echoed⟩
    cases lost : s.lost
    case true => exact w.lost lost
    have ⟨live, heard, _⟩ := w.follows lost
    have invalid := mt w.mayPass.mpr (bad.resolve_left (by simp [lost]))
    have stop := (Turn.passed_eq arrived heard.pass (by simp [invalid])).2
    exact ⟨w.closing.mpr closing, by simp [Case.stop, live, stop, invalid],
      ⟨done, ⟨_, arrived.symm⟩, heard⟩, absurd live⟩
  | @answer older data newer eq =>
    refine ⟨done, { w with sending, follows := fun follows =>
      { w.follows follows with latest := fun latest mem => ?_ } }⟩
    rcases (w.follows follows).latest latest mem with sent | last
    · exact .inl (by simp [State.write, sent])
    · cases newer with
      | nil => exact .inl (by simp_all [State.write, bodies, Frame.make])
      | cons => exact .inr (by simpa [eq, List.getLast?_cons] using last)
  | release | unasked | fragment | finish =>
    exact ⟨done, { w with sending, follows := fun follows => { w.follows follows with
      latest := (w.follows follows).write.latest } }⟩

theorem echo {kind data} (w : Working cfg c calls final tail done s) (idle : s.draft = none)
    (next : s.echoed ++ [⟨kind, data⟩] <+: reportedMessages s.reports)
    (ok : s.sender.next (.start kind true data) = some s.sender) :
    Working cfg c (calls ++ [.start kind true data]) final tail done
      { s with draft := some ⟨kind.opcode, data, true⟩, echoed := s.echoed ++ [⟨kind, data⟩] } := by
  have sending := w.sending.dataCall (by simp [idle]) ok (by cases kind <;> rfl)
  rw [idle] at sending
  refine { w with
    sending := { sending with }, follows := fun follows => { w.follows follows with }
    echoed := fun echoes => ⟨next, ?_⟩ }
  rw [framesOf, List.map_append, List.map_singleton, messagesOf_snoc, (w.echoed echoes).2,
    List.append_assoc]
  cases kind <;> rfl

theorem moves (w : Working cfg c calls final tail done s) (moves : Moves c.declared cfg s t) :
    ∃ acted done, Working cfg c acted final tail done t ∧ Keeps s t ∧
      (c.declared.echoes = false → acted = calls) := by
  induction moves with
  | none => exact ⟨_, _, w, ⟨rfl, rfl, rfl, rfl, rfl⟩, fun _ => rfl⟩
  | more _ move ih =>
    obtain ⟨_, _, w, old, same⟩ := ih
    have new := move.keeps w.sending
    have ⟨_, moved⟩ := w.move move
    exact ⟨_, _, moved, ⟨new.1.trans old.1, new.2.trans old.2, new.3.trans old.3, new.4.trans old.4,
      new.5.trans old.5⟩, same⟩
  | echo _ echoes idle next ok ih =>
    obtain ⟨_, _, w, old, -⟩ := ih
    exact ⟨_, _, w.echo idle next ok, { old with }, by simp [echoes]⟩

end Working

end Wsfuzz.Library.Free
