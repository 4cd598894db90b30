import Wsfuzz.Spec.Library.Allowed

/-! How the frames of one turn fall into those that are sure to pass, those that may, and the rest.
-/

namespace Wsfuzz.Library

variable {p : Profile} {f : Placed} {t : Turn} {front back : List Placed}

theorem Placed.MustPass.mayPass (h : f.MustPass p) : f.MayPass p := by
  simp only [MustPass, ReachesLimit] at h
  unfold MayPass
  grind

theorem Placed.MayPass.anyLimit (h : f.MayPass p) : f.MayPass p.anyLimit := by
  simp only [MayPass, Profile.anyLimit] at h ⊢
  grind

theorem Placed.ReachesLimit.anyLimit (h : f.ReachesLimit p) : f.ReachesLimit p.anyLimit := by
  have := p.limitExclusive.toNat_le
  simp only [ReachesLimit, Profile.anyLimit, or_true, if_true, Bool.toNat_true] at h ⊢
  split at h <;> omega

theorem Placed.MustPass.of_anyLimit (h : f.MustPass p.anyLimit) : f.MustPass p := by
  have := @ReachesLimit.anyLimit p f
  unfold MustPass at h ⊢
  grind

/-- Reading may go on past each of the frames. -/
def AllPass (p : Profile) (frames : List Placed) : Prop := ∀ f ∈ frames, f.MayPass p ∧ ¬ f.IsClose

/-- Reading must go on past each of the frames. -/
def AllSure (p : Profile) (frames : List Placed) : Prop := ∀ f ∈ frames, f.MustPass p ∧ ¬ f.IsClose

theorem AllSure.allPass (h : AllSure p front) : AllPass p front :=
  fun f mem => (h f mem).imp_left (·.mayPass)

private theorem takeWhile_spec {α} (test : α → Prop) [DecidablePred test] (xs : List α) :
    ∃ back, xs = xs.takeWhile (test ·) ++ back ∧ (∀ x ∈ xs.takeWhile (test ·), test x) ∧
      xs[(xs.takeWhile (test ·)).length]? = back.head? ∧ ∀ x ∈ back.head?, ¬ test x := by
  induction xs with
  | nil => exact ⟨[], by simp⟩
  | cons x xs ih =>
    by_cases h : test x
    · exact ih.imp fun _ spec => by simpa [h] using spec
    · exact ⟨x :: xs, by simp [h]⟩

namespace Turn

theorem passed_spec (t : Turn) (p) : ∃ back, t.arrived = t.passed p ++ back ∧
    AllPass p (t.passed p) ∧ t.stop p = back.head? ∧
    ∀ f ∈ back.head?, ¬ (f.MayPass p ∧ ¬ f.IsClose) := takeWhile_spec ..

theorem sure_spec (t : Turn) (p) : ∃ back, t.arrived = t.sure p ++ back ∧ AllSure p (t.sure p) ∧
    t.arrived[(t.sure p).length]? = back.head? ∧
    ∀ f ∈ back.head?, ¬ (f.MustPass p ∧ ¬ f.IsClose) := takeWhile_spec ..

theorem allPass_passed : AllPass p (t.passed p) := (t.passed_spec p).elim fun _ h => h.2.1

theorem allSure_sure : AllSure p (t.sure p) := (t.sure_spec p).elim fun _ h => h.2.1

theorem passed_prefix : t.passed p <+: t.arrived := List.takeWhile_prefix _

theorem prefix_passed (starts : front <+: t.arrived) (pass : AllPass p front) :
    front <+: t.passed p := by
  obtain ⟨back, eq⟩ := starts
  rw [passed, ← eq, List.takeWhile_append_of_pos fun f mem => decide_eq_true (pass f mem)]
  exact List.prefix_append ..

theorem prefix_sure (starts : front <+: t.arrived) (pass : AllSure p front) :
    front <+: t.sure p := by
  obtain ⟨back, eq⟩ := starts
  rw [sure, ← eq, List.takeWhile_append_of_pos fun f mem => decide_eq_true (pass f mem)]
  exact List.prefix_append ..

theorem sure_prefix_passed : t.sure p <+: t.passed p :=
  prefix_passed (List.takeWhile_prefix _) allSure_sure.allPass

theorem passed_eq (eq : t.arrived = front ++ back) (pass : AllPass p front)
    (stops : ∀ f ∈ back.head?, ¬ (f.MayPass p ∧ ¬ f.IsClose)) :
    t.passed p = front ∧ t.stop p = back.head? := by
  have passed : t.passed p = front := by
    rw [passed, eq, List.takeWhile_append_of_pos fun f mem => decide_eq_true (pass f mem)]
    cases back with
    | nil => simp
    | cons f _ => rw [List.takeWhile_cons_of_neg (by simpa using stops f rfl), List.append_nil]
  exact ⟨passed, by simp [stop, passed, eq, List.getElem?_append_right, List.head?_eq_getElem?]⟩

theorem sure_prefix (eq : t.arrived = front ++ back) (stops : ∀ f ∈ back.head?, ¬ f.MustPass p) :
    t.sure p <+: front := by
  rw [sure, eq]
  clear eq
  induction front with
  | nil => cases back <;> simp_all
  | cons f front ih => rw [List.cons_append, List.takeWhile_cons]; split <;> simp_all

theorem stop_mem (h : t.stop p = some f) : f ∈ t.arrived := List.mem_of_getElem? h

theorem stop_isClose (h : t.stop p = some f) (pass : f.MayPass p) : f.IsClose := by
  obtain ⟨_, -, -, eq, stops⟩ := t.passed_spec p
  simpa [pass] using stops f (eq ▸ h)

theorem passed_of_no_stop (h : t.stop p = none) : t.passed p = t.arrived :=
  passed_prefix.eq_of_length_le (List.getElem?_eq_none_iff.mp h)

theorem sureClose_iff : t.sureClose p = some f ↔ ∃ front back,
    t.arrived = front ++ f :: back ∧ AllSure p front ∧ f.MustPass p ∧ f.IsClose := by
  constructor
  · obtain ⟨back, eq, sure, head, stops⟩ := t.sure_spec p
    rw [sureClose, head, Option.filter_eq_some_iff, List.head?_eq_some_iff]
    rintro ⟨⟨back, rfl⟩, must⟩
    exact ⟨_, back, eq, sure, by simp_all⟩
  · rintro ⟨front, back, eq, pass, must, close⟩
    have : t.sure p = front := by
      rw [sure, eq, List.takeWhile_append_of_pos fun f mem => decide_eq_true (pass f mem)]
      simp [close]
    simp [sureClose, this, eq, must]

theorem stop_of_sureClose (h : t.sureClose p = some f) :
    t.stop p = some f ∧ f.MayPass p ∧ t.refusable p = [] := by
  obtain ⟨front, back, eq, pass, must, close⟩ := sureClose_iff.mp h
  obtain ⟨passed, stop⟩ := passed_eq eq pass.allPass (by simp [close])
  refine ⟨stop, must.mayPass, ?_⟩
  simpa [refusable, last, passed, stop, must] using fun g mem => (pass g mem).1

/-- The frame after some that may pass is among the refusable ones, unless it must pass. -/
theorem mem_refusable (eq : t.arrived = front ++ back) (pass : AllPass p front)
    (next : back.head?.or t.begun = some f) (doubtful : ¬ f.MustPass p) : f ∈ t.refusable p := by
  refine List.mem_filter.mpr ⟨?_, by simpa⟩
  by_cases stops : ∀ f ∈ back.head?, ¬ (f.MayPass p ∧ ¬ f.IsClose)
  · simp [last, (passed_eq eq pass stops).2, next]
  · obtain _ | ⟨g, back⟩ := back
    · simp at stops
    cases next
    refine List.mem_append_left _ ((prefix_passed (front := front ++ [f]) ⟨back, by simp [eq]⟩
      (List.forall_mem_append.mpr ⟨pass, by simpa using stops⟩)).mem (by simp))

theorem find_close : (t.arrived.drop (t.passed p).length).find? (·.IsClose) =
    t.arrived.find? (·.IsClose) := by
  obtain ⟨back, eq, pass, -⟩ := t.passed_spec p
  have : (t.passed p).find? (·.IsClose) = none := by simpa using fun f mem => (pass f mem).2
  rw [eq]; simp [this]

end Turn

@[simp] theorem told_nil : told [] = [] := rfl
@[simp] theorem told_append : told (front ++ back) = told front ++ told back :=
  List.filterMap_append

@[simp] theorem payloads_nil {op} : payloads op [] = [] := rfl
@[simp] theorem payloads_append {op} :
    payloads op (front ++ back) = payloads op front ++ payloads op back := by simp [payloads]

theorem payloads_prefix (op) (h : front <+: back) : payloads op front <+: payloads op back :=
  (h.filter _).map _

theorem messages_prefix (h : front <+: back) : messages (told front) <+: messages (told back) :=
  (h.filterMap _).filterMap _

variable {ctx : Context} {frames more : List Frame}

@[simp] theorem place_nil : place ctx [] = [] := rfl

@[simp] theorem place_cons {frame} :
    place ctx (frame :: frames) = { ctx, frame } :: place (ctx.after frame) frames := rfl

@[simp] theorem place_append :
    place ctx (frames ++ more) = place ctx frames ++ place (ctx.afterAll frames) more := by
  induction frames generalizing ctx <;> simp [Context.afterAll, *]

@[simp] theorem frames_place : (place ctx frames).map (·.frame) = frames := by
  induction frames generalizing ctx <;> simp [*]

@[simp] theorem told_place : told (place ctx frames) = ctx.events frames := by
  induction frames generalizing ctx with
  | nil => rfl
  | cons f frames ih =>
    rw [Context.events, ← ih]
    cases event : f.event ctx <;> simp [told, event]

/-- The payloads of the frames with this opcode. -/
def bodies (op : Opcode) (frames : List Frame) : List (List UInt8) :=
  (frames.filter (·.opcode = op)).map (·.payload)

@[simp] theorem bodies_append {op xs ys} : bodies op (xs ++ ys) = bodies op xs ++ bodies op ys := by
  simp [bodies]

@[simp] theorem payloads_place {op ctx frames} :
    payloads op (place ctx frames) = bodies op frames := by
  conv => rhs; rw [← frames_place (ctx := ctx) (frames := frames)]
  simp only [bodies, payloads, List.filter_map, List.map_map]; rfl

theorem prefix_place (starts : front <+: place ctx frames) :
    ∃ first rest, frames = first ++ rest ∧ front = place ctx first := by
  refine ⟨frames.take front.length, frames.drop front.length, by simp, ?_⟩
  have size (ctx frames) : (place ctx frames).length = frames.length := by
    simpa only [List.length_map] using congrArg List.length (@frames_place ctx frames)
  have bound := size .. ▸ starts.length_le
  rw [← List.take_append_drop front.length frames, place_append] at starts
  refine (List.prefix_of_prefix_length_le starts (List.prefix_append ..) ?_).eq_of_length ?_ <;>
    simp [size, bound]

theorem mem_of_mem_place (h : f ∈ place ctx frames) : f.frame ∈ frames :=
  frames_place (ctx := ctx) (frames := frames) ▸ List.mem_map_of_mem h

namespace Case

variable {c : Case}

theorem profile_eq (c : Case) : c.profile = c.declared ∨ c.profile = c.declared.anyLimit := by
  unfold profile; split <;> simp

/-! Only the limit is counted differently from turn to turn. -/

@[simp] theorem reportsPings_profile : c.profile.reportsPings = c.declared.reportsPings := by
  unfold profile; split <;> rfl
@[simp] theorem reportsPongs_profile : c.profile.reportsPongs = c.declared.reportsPongs := by
  unfold profile; split <;> rfl
@[simp] theorem reportsClose_profile : c.profile.reportsClose = c.declared.reportsClose := by
  unfold profile; split <;> rfl
@[simp] theorem answersPings_profile : c.profile.answersPings = c.declared.answersPings := by
  unfold profile; split <;> rfl
@[simp] theorem answersClose_profile : c.profile.answersClose = c.declared.answersClose := by
  unfold profile; split <;> rfl
@[simp] theorem validatesUtf8_profile : c.profile.validatesUtf8 = c.declared.validatesUtf8 := by
  unfold profile; split <;> rfl
@[simp] theorem choosesKeys_profile : c.profile.choosesKeys = c.declared.choosesKeys := by
  unfold profile; split <;> rfl
@[simp] theorem noHeap_profile : c.profile.noHeap = c.declared.noHeap := by
  unfold profile; split <;> rfl
@[simp] theorem echoes_profile : c.profile.echoes = c.declared.echoes := by
  unfold profile; split <;> rfl

@[simp] theorem delivered_profile : t.delivered c.profile = t.delivered c.declared := by
  simp [Turn.delivered]

theorem live_history : c.history.Live ↔ c.Lasts := by simp [history, History.Live, Lasts]

theorem Lasts.live (lasts : c.Lasts) : c.past.Live := Decidable.by_contra fun over =>
  over ⟨Bool.eq_false_iff.mpr (lasts.1 ∘ .inl), (if_neg over).symm.trans lasts.2⟩

theorem owed_prefix : c.owed <+: c.now.passed c.profile := by
  unfold owed; repeat' split
  all_goals simp [Turn.sure_prefix_passed]

theorem caused_mono : c.past.caused ⊆ c.caused := by unfold caused; split <;> simp

end Case

end Wsfuzz.Library
