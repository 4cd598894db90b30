import Wsfuzz.Thm.Receiving.Connection

/-! What rows of fragments mean, and that the model delivers it. -/

namespace Wsfuzz

open Receiver

variable {cfg : Config} {c : Connection} {ctx : Context}
  {f : Frame} {frames : List Frame} {kind : Kind}

theorem Context.join_start (body) : ctx.join kind.opcode body = some ⟨kind, body⟩ := by
  cases kind <;> rfl

@[simp] theorem Kind.isControl_opcode : kind.opcode.isControl = false := by cases kind <;> rfl

@[simp] theorem Kind.opcode_ne_close : kind.opcode ≠ .close := by cases kind <;> decide

theorem Frame.event_data (data : f.opcode.isControl = false) :
    f.event ctx = if f.fin then (ctx.join f.opcode f.payload).map .message else none := by
  unfold Frame.event; split <;> simp_all

theorem Frame.event_eq_message {message} :
    f.event ctx = some (.message message) ↔ f.fin ∧ ctx.join f.opcode f.payload = some message := by
  fun_cases Frame.event ctx f
  case case5 | case6 => simp [*]
  all_goals simp [Context.join, *]

/-- Inner frames add their fragments to the message in progress, and do nothing else to it. -/
theorem inner_frames {data} (inner : ∀ f ∈ frames, f.IsInner)
    (pending : ctx.pending = some ⟨kind, data⟩) :
    (ctx.afterAll frames).pending = some ⟨kind, data ++ (dataFrames frames).flatMap (·.payload)⟩ ∧
      messages (ctx.events frames) = [] ∧ NoClose frames := by
  induction frames generalizing ctx data with
  | nil => simp [dataFrames, Context.events, pending]
  | cons f frames ih =>
    rw [List.forall_mem_cons] at inner
    simp only [Context.afterAll_cons, Context.events, messages_append, noClose_cons]
    rcases inner.1 with ⟨op, more⟩ | op | op
    · have := ih (ctx := ctx.after f) (data := data ++ f.payload) inner.2
        (by simp [Context.after, Context.join, op, more, pending])
      simp [this, dataFrames, Frame.event, op, more]
    all_goals
      have := ih inner.2 pending
      simp [this, Context.after, dataFrames, Frame.event, op]
      rfl

/-- Valid frames of which just the last ends a message deliver it, at their last byte. -/
theorem delivers_last {message} (h : model.AtBoundary cfg c ctx)
    (v : ValidFrames ctx (frames ++ [f])) (noClose : NoClose frames)
    (earlier : messages (ctx.events frames) = [])
    (ends : f.event (ctx.afterAll frames) = some (.message message)) :
    model.Delivers cfg c (encodeAll (frames ++ [f])) message := by
  obtain ⟨front, last, -⟩ := validFrames_append.mp v
  have takes := takes_valid (h.suits.afterAll front) last
  have skip (bytes) : messages (scan cfg c.live (encodeAll frames ++ bytes)) =
      messages (scan cfg (some (ctx.afterAll frames).receiver) bytes) := by
    rw [h.live, scan_append, scan_frames h.suits front noClose, survivor_frames h.suits front,
      if_pos noClose, messages_append, earlier, List.nil_append]
  intro inputs lasts pre
  simp only [encodeAll_append, encodeAll_cons, encodeAll_nil, List.append_nil] at pre ⊢
  rw [heard_outputs lasts]
  split
  next whole => rw [whole, skip, takes.scan, ends]; rfl
  next short =>
    obtain ⟨_, quiet⟩ := takes.dropLast
    rw [← List.dropLast_concat_getLast (Decisive.ne_nil (.inl ⟨f, last, rfl⟩)), ← List.append_assoc]
      at pre short
    have := (scan_prefix (cfg := cfg) c.live ((List.prefix_concat_iff.mp pre).resolve_left short))
    obtain ⟨rest, eq⟩ := this
    have silent := skip f.encode.dropLast
    rw [← eq, quiet.scan, messages_append] at silent
    exact (List.append_eq_nil_iff.mp silent).1

theorem Fragmented.delivers (shape : Fragmented kind frames) (h : model.AtBoundary cfg c ctx)
    (v : ValidFrames ctx frames) :
    model.Delivers cfg c (encodeAll frames) ⟨kind, (dataFrames frames).flatMap (·.payload)⟩ := by
  obtain @⟨first, last, middle, starts, inner, ends⟩ := shape
  obtain ⟨pending, quiet, noClose⟩ := inner_frames (ctx := ctx.after first) (kind := kind)
    (data := first.payload) inner (by simp [Context.after, starts, Context.join_start])
  refine delivers_last h v (by simp [starts, noClose]) ?_ ?_
  · simp [Context.events, quiet, Frame.event_data, starts]
  · simp [Frame.event_eq_message, ends, Context.join, pending, dataFrames, starts]

theorem Fragmented.dataFrames (shape : Fragmented kind frames) :
    Fragmented kind (dataFrames frames) := by
  obtain @⟨first, last, middle, starts, inner, ends⟩ := shape
  simpa [Wsfuzz.dataFrames, starts, ends] using
    Fragmented.intro (Wsfuzz.dataFrames middle) starts
      (fun f mem => inner f (List.mem_filter.mp mem).1) ends

theorem ValidFrames.dataFrames (v : ValidFrames ctx frames) :
    ValidFrames ctx (dataFrames frames) := by
  induction frames generalizing ctx with
  | nil => trivial
  | cons f frames ih =>
    have rest := ih v.2
    cases control : f.opcode.isControl
    · simpa [Wsfuzz.dataFrames, control, ValidFrames] using And.intro v.1 rest
    · simpa [Wsfuzz.dataFrames, control, Context.after] using rest

/-- A message in progress goes back to a first fragment. -/
theorem pending_origin {message} (start : ctx.pending = none) (v : ValidFrames ctx frames)
    (noClose : NoClose frames) (pending : (ctx.afterAll frames).pending = some message) :
    ∃ before first middle, frames = before ++ first :: middle ∧
      (first.opcode = message.kind.opcode ∧ first.fin = false) ∧ ∀ f ∈ middle, f.IsInner := by
  induction frames using snoc_induction generalizing message with
  | nil => simp [start] at pending
  | snoc frames f ih =>
    obtain ⟨front, last, -⟩ := validFrames_append.mp v
    simp only [noClose_append, noClose_cons] at noClose
    have extend (earlier : Message) (was : (ctx.afterAll frames).pending = some earlier)
        (same : earlier.kind = message.kind) (inner : f.IsInner) :=
      show ∃ before first middle, frames ++ [f] = before ++ first :: middle ∧
          (first.opcode = message.kind.opcode ∧ first.fin = false) ∧ ∀ f ∈ middle, f.IsInner from
        let ⟨before, first, middle, eq, starts, inners⟩ := ih front noClose.1 was
        ⟨before, first, middle ++ [f], by simp [eq], same ▸ starts,
          List.forall_mem_append.mpr ⟨inners, by simpa⟩⟩
    rcases last.header.opcode with ⟨op | op, -⟩ | ⟨op, earlier, was⟩ | op | op | op <;>
      simp [Context.after, Context.join, op] at pending
    iterate 2 exact ⟨frames, f, [], rfl, ⟨by rw [← pending.2, op]; rfl, pending.1⟩, by simp⟩
    · obtain ⟨more, earlier, was, rfl⟩ := pending
      exact extend earlier was rfl (.inl ⟨op, more⟩)
    · exact absurd op noClose.2.1
    · exact extend message pending rfl (.inr (.inl op))
    · exact extend message pending rfl (.inr (.inr op))

/-- A frame that ends a message is all of it, or the last of its fragments. -/
theorem message_origin {message} (start : ctx.pending = none) (v : ValidFrames ctx (frames ++ [f]))
    (noClose : NoClose frames) (ends : f.event (ctx.afterAll frames) = some (.message message)) :
    ∃ before own, frames ++ [f] = before ++ own ∧
      ((∃ f, own = [f] ∧ f.opcode = message.kind.opcode ∧ f.fin) ∨
          Fragmented message.kind own) := by
  obtain ⟨fin, joins⟩ := Frame.event_eq_message.mp ends
  unfold Context.join at joins
  split at joins
  iterate 2 cases joins; exact ⟨frames, _, rfl, .inl ⟨f, rfl, ‹_›, fin⟩⟩
  · obtain ⟨earlier, pending, rfl⟩ := Option.map_eq_some_iff.mp joins
    obtain ⟨before, first, middle, rfl, starts, inner⟩ :=
      pending_origin start (validFrames_append.mp v).1 noClose pending
    exact ⟨before, _, List.append_assoc .., .inr (.intro middle starts inner ⟨‹_›, fin⟩)⟩
  · cases joins

end Wsfuzz
