import Wsfuzz.Thm.Library.Judge
import Wsfuzz.Thm.NoFalseAlarm.Sending

/-! What the judge sees of a step of the free implementation, and the demands that always hold. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {c : Case} {s next : State} {j j' : Judge} {later : List Step}

/-- The judge reads off the turn just what the state has noted. -/
structure Seen (c : Case) (s : State) : Prop where
  messages : c.now.delivered c.profile =
    if c.declared.echoes then messages (told c.now.sent) else reportedMessages s.reports
  pings : c.now.reportedPings = pingsIn s.reports
  pongs : c.now.reportedPongs = pongsIn s.reports
  close : c.now.reportedClose = closeIn s.reports
  failure : .failure ∈ c.now.acts ↔ .failure ∈ s.reports
  closed : .closed ∈ c.now.reportedStates → s.closed
  placed : ∃ ctx, c.now.sent = place ctx s.frames

theorem Seen.sent (seen : Seen c s) (op) : payloads op c.now.sent = bodies op s.frames :=
  seen.placed.elim fun _ eq => eq ▸ payloads_place

theorem Seen.sentClose (seen : Seen c s) :
    c.now.sentClose.map (·.frame.payload) = firstClose s.frames := by
  rw [firstClose, ← seen.sent, payloads, List.head?_map, List.head?_filter]
  exact congrArg _ (congrArg (List.find? · _) (funext fun _ => decide_eq_decide.mpr .rfl))

/-- What is read off the shown reports alone is the same for the acts and for the state. -/
private theorem Shows.filterMap {α p before acts} (shows : Shows p before s acts)
    (pick : Act → Option α) (shown : ∀ act, isShown p act = false → pick act = none) :
    acts.filterMap pick = s.reports.filterMap pick := by
  have same (acts : List Act) : (acts.filter (isShown p)).filterMap pick = acts.filterMap pick := by
    rw [List.filterMap_filter]; congr 1; funext act
    cases h : isShown p act <;> simp [shown, h]
  rw [← same, shows.reports, same]

theorem Shows.seen {before ctx} (shows : Shows c.declared before s c.now.acts)
    (sent : c.now.sent = place ctx s.frames) : Seen c s where
  messages := by
    rw [Turn.delivered, Case.echoes_profile]; split
    · rfl
    · exact shows.filterMap _ fun act => by cases act <;> simp [isShown, *]
  pings := shows.filterMap _ fun act => by cases act <;> simp [isShown]
  pongs := shows.filterMap _ fun act => by cases act <;> simp [isShown]
  close := by
    simp only [Turn.reportedClose_eq, closeIn, ← List.head?_filterMap]
    exact congrArg _ (shows.filterMap _ fun act => by cases act <;> simp [isShown])
  failure := by simpa [isShown] using congrArg (.failure ∈ ·) shows.reports
  closed mem := by
    have : Phase.closed.ctorIdx ≤ s.phase.ctorIdx :=
      (List.pairwise_append.mp shows.states).2.2 _ (.tail _ mem) _ (.head _)
    revert this; unfold State.phase
    cases s.closed <;> cases s.closing <;> decide
  placed := ⟨ctx, sent⟩

/-- The judge has the same record of what was written and of the states. -/
structure Records (cfg : Config) (j : Judge) (s : State) : Prop where
  sent : j.past.sent = place (outgoingStart cfg.role) s.sent
  outgoing : j.outgoing = peerAfter cfg s.sent
  wire : Wire cfg j.past.caused s.sent
  states : (j.past.states ++ [s.phase]).Pairwise (·.ctorIdx ≤ ·.ctorIdx)

variable {arrived sent : List Frame}

private theorem fresh {caused} (w : Wire cfg caused sent)
    (keys : cfg.role = .client → cfg.HasFreshKeys) :
    hasFourInARow (keysOf (place (outgoingStart cfg.role) sent)) = false := by
  have eq : keysOf (place (outgoingStart cfg.role) sent) =
      (List.range sent.length).filterMap cfg.key := by
    have := congrArg (List.filterMap id) w.keys
    rw [← frames_place (ctx := outgoingStart cfg.role) (frames := sent)] at this
    simp only [List.filterMap_map] at this
    rwa [frames_place] at this
  rw [eq, Bool.eq_false_iff, Ne, hasFourInARow_iff]
  rintro ⟨key, front, back, row⟩
  unfold Config.key at row
  cases role : cfg.role <;> simp only [role] at row
  · simpa using congrArg (key ∈ ·) row
  have same (i) (small : i < 4) : cfg.keys (front.length + i) = key := by
    have : (front ++ List.replicate 4 key ++ back)[front.length + i]? = some key := by
      rw [List.append_assoc, List.getElem?_append_right (by omega),
        List.getElem?_append_left (by simpa), List.getElem?_replicate, if_pos (by omega)]
    rw [show List.replicate 4 key = [key, key, key, key] from rfl, row] at this
    simp [List.getElem?_eq_some_iff] at this
    obtain ⟨_, ⟨-, rfl⟩, same⟩ := this
    exact same
  have ⟨i, small, differs⟩ := keys role front.length
  exact differs ((same i small).trans (same 0 (by decide)).symm)

private theorem afterOwnClose {P : Placed → Prop}
    (order : c.sent.Pairwise fun f g => f.IsClose → P g) : ∀ f ∈ c.afterOwnClose, P f := by
  obtain ⟨-, now, across⟩ := List.pairwise_append.mp order
  unfold Case.afterOwnClose
  split
  next before => exact fun g mem => before.elim fun f h => across f h.1 g mem h.2
  clear across
  generalize c.now.sent = frames at now
  induction now with
  | nil => simp
  | @cons f _ first _ ih =>
    by_cases close : f.IsClose
    · simpa [close] using fun g mem => first g mem close
    · simpa [close] using ih

/-- The demands that hold of every turn, live or not. -/
def Always (c : Case) : Prop :=
  c.SendsValidFrames ∧ c.UsesFreshKeys ∧ c.RespectsOwnClose ∧ c.StatesAdvance ∧ c.MakesProgress

theorem Records.step (r : Records cfg j s) (reads : j.Reads later c arrived sent j')
    (shows : Shows c.declared s.phase next c.now.acts) (earlier : next.earlier = s.sent)
    (wire : Wire cfg c.caused next.sent)
    (keys : c.declared.choosesKeys → cfg.role = .client → cfg.HasFreshKeys) :
    Always c ∧ Seen c next ∧ Records cfg j' next := by
  have all : next.sent = s.sent ++ next.frames := earlier ▸ rfl
  have output := reads.output
  rw [shows.bytes, split_encodeAll fun f mem => wire.wellFormed f (List.mem_append_right _ mem),
    Prod.mk.injEq] at output
  obtain ⟨rfl, leftover⟩ := output
  have placed : c.sent = place (outgoingStart cfg.role) next.sent := by
    rw [Case.sent, reads.past, r.sent, reads.placesSent, r.outgoing, all, place_append]
  have states : (c.states ++ [next.phase]).Pairwise (·.ctorIdx ≤ ·.ctorIdx) := by
    have ⟨old, _, below⟩ := List.pairwise_append.mp r.states
    have ⟨above, new⟩ := List.pairwise_cons.mp shows.states
    rw [Case.states, reads.past, List.append_assoc]
    exact List.pairwise_append.mpr ⟨old, new, fun a first b second =>
      Nat.le_trans (below a first _ (.head _)) (above b second)⟩
  refine ⟨⟨⟨leftover.symm, fun f mem => (wire.sound f (placed ▸ List.mem_append_right _ mem)).2⟩,
    fun chooses => placed ▸ fresh wire (keys (by simpa using chooses)), fun f mem => ?_,
    fun _ => (List.pairwise_append.mp states).1, shows.progress.1,
    fun _ noHeap => shows.progress.2 (by simpa using noHeap)⟩, shows.seen reads.placesSent,
    reads.nextPast ▸ placed, by simp [reads.outgoing, r.outgoing, all], reads.nextPast ▸ wire,
    reads.nextPast ▸ states⟩
  have order := wire.order
  rw [← frames_place (ctx := outgoingStart cfg.role) (frames := next.sent), ← placed,
    List.pairwise_map] at order
  obtain ⟨kind | kind, caused⟩ := afterOwnClose order f mem <;>
    simp [Placed.IsClose, Case.Uncaused, kind, kind ▸ caused]

end Wsfuzz.Library.Free
