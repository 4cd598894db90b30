import Wsfuzz.Spec.Observe
import Wsfuzz.Thm.Receiving.Frame
import Wsfuzz.Thm.Receiving.Parsing

/-! The receiver alone on a whole stream, frame by frame. `none` stands for a closed connection. -/

namespace Wsfuzz

namespace Receiver

def Result.event : Result → Option Event
  | .ok (_, event) => event
  | .error rule => some (.fail rule.code rule)

def Result.survivor : Result → Option Receiver
  | .ok (r, event) => if event.any Event.isFinal then none else some r
  | .error _ => none

/-- The receiver after the bytes, unless they end the connection. -/
def survivor (cfg : Config) : Option Receiver → List UInt8 → Option Receiver
  | some r, b :: bytes => survivor cfg (Result.survivor (r.next cfg b)) bytes
  | r, _ => r

/-- The events that the bytes bring. -/
def scan (cfg : Config) : Option Receiver → List UInt8 → List Event
  | some r, b :: bytes =>
    (Result.event (r.next cfg b)).toList ++ scan cfg (Result.survivor (r.next cfg b)) bytes
  | _, _ => []

variable {cfg : Config}

@[simp] theorem survivor_nil (r) : survivor cfg r [] = r := by cases r <;> rfl
@[simp] theorem scan_nil (r) : scan cfg r [] = [] := by cases r <;> rfl
@[simp] theorem survivor_none (bytes) : survivor cfg none bytes = none := by cases bytes <;> rfl
@[simp] theorem scan_none (bytes) : scan cfg none bytes = [] := by cases bytes <;> rfl

theorem survivor_append (r xs ys) :
    survivor cfg r (xs ++ ys) = survivor cfg (survivor cfg r xs) ys := by
  induction xs generalizing r <;> cases r <;> simp [survivor, *]

theorem scan_append (r xs ys) :
    scan cfg r (xs ++ ys) = scan cfg r xs ++ scan cfg (survivor cfg r xs) ys := by
  induction xs generalizing r <;> cases r <;> simp [scan, survivor, *]

theorem scan_prefix (r) {xs ys} (h : xs <+: ys) : scan cfg r xs <+: scan cfg r ys := by
  obtain ⟨rest, rfl⟩ := h
  exact ⟨_, (scan_append ..).symm⟩

theorem Takes.survivor {r bytes result} (h : Takes cfg r bytes result) :
    survivor cfg (some r) bytes = result.survivor := by
  induction h with
  | nil => rfl
  | snoc _ last ih => rw [survivor_append, ih, ← last]; exact survivor_nil (cfg := cfg) _

theorem Takes.scan {r bytes result} (h : Takes cfg r bytes result) :
    scan cfg (some r) bytes = result.event.toList := by
  induction h with
  | nil => rfl
  | snoc h last ih =>
    rw [scan_append, ih, h.survivor, ← last]
    exact (congrArg _ (scan_nil _)).trans (List.append_nil _)

end Receiver

open Receiver

variable {cfg : Config} {ctx : Context} {f : Frame} {frames : List Frame} {bytes : List UInt8}

@[simp] theorem noClose_nil : NoClose [] := List.forall_mem_nil _

@[simp] theorem noClose_cons : NoClose (f :: frames) ↔ f.opcode ≠ .close ∧ NoClose frames :=
  List.forall_mem_cons

@[simp] theorem noClose_append {xs ys} : NoClose (xs ++ ys) ↔ NoClose xs ∧ NoClose ys :=
  List.forall_mem_append

theorem Frame.event_isFinal : (f.event ctx).any Event.isFinal = decide (f.opcode = .close) := by
  unfold Frame.event
  split <;> try split
  all_goals simp_all [Event.isFinal, Option.any_map]

theorem Frame.event_ne_fail (code rule) : f.event ctx ≠ some (.fail code rule) := by
  unfold Frame.event
  split <;> try split
  all_goals simp

theorem Frame.reason_of_event {code reason} (h : f.event ctx = some (.close code reason)) :
    f.opcode = .close ∧ reason = f.payload.drop 2 := by
  unfold Frame.event at h
  split at h <;> try split at h
  all_goals simp_all

theorem scan_frame (suits : ctx.Suits cfg) (v : f.Valid ctx) :
    scan cfg (some ctx.receiver) f.encode = (f.event ctx).toList := (takes_valid suits v).scan

theorem survivor_frame (suits : ctx.Suits cfg) (v : f.Valid ctx) :
    survivor cfg (some ctx.receiver) f.encode =
      if f.opcode = .close then none else some (ctx.after f).receiver := by
  simp [(takes_valid suits v).survivor, Result.survivor, Frame.event_isFinal]

theorem scan_fault (suits : ctx.Suits cfg) {rule} (fault : Fault ctx bytes rule) (rest) :
    scan cfg (some ctx.receiver) (bytes ++ rest) = [.fail rule.code rule] := by
  have takes := takes_fault suits fault
  simp [scan_append, takes.scan, takes.survivor, Result.survivor, Result.event]

theorem survivor_frames (suits : ctx.Suits cfg) (v : ValidFrames ctx frames) :
    survivor cfg (some ctx.receiver) (encodeAll frames) =
      if NoClose frames then some (ctx.afterAll frames).receiver else none := by
  induction frames generalizing ctx with
  | nil => simp
  | cons f frames ih =>
    by_cases close : f.opcode = .close <;>
      simp [survivor_append, survivor_frame suits v.1, close, ih (suits.after v.1) v.2]

theorem scan_frames (suits : ctx.Suits cfg) (v : ValidFrames ctx frames)
    (noClose : NoClose frames) :
    scan cfg (some ctx.receiver) (encodeAll frames) = ctx.events frames := by
  induction frames generalizing ctx with
  | nil => simp [Context.events]
  | cons f frames ih =>
    rw [noClose_cons] at noClose
    simp [scan_append, scan_frame suits v.1, survivor_frame suits v.1, noClose.1, Context.events,
      ih (suits.after v.1) v.2 noClose.2]

/-- Frames that a connection survives are valid. -/
theorem valid_of_survivor (suits : ctx.Suits cfg) (wf : ∀ f ∈ frames, f.WellFormed)
    (alive : survivor cfg (some ctx.receiver) (encodeAll frames) ≠ none) :
    ValidFrames ctx frames := by
  induction frames generalizing ctx with
  | nil => trivial
  | cons f frames ih =>
    rw [List.forall_mem_cons] at wf
    rw [encodeAll_cons, survivor_append] at alive
    rcases Frame.valid_or_fault suits.sound wf.1 with v | ⟨bytes, rule, ⟨rest, eq⟩, fault⟩
    · rw [survivor_frame suits v] at alive
      split at alive
      · simp at alive
      · exact ⟨v, ih (suits.after v) wf.2 alive⟩
    · simp [← eq, survivor_append, (takes_fault suits fault).survivor, Result.survivor] at alive

theorem Decisive.takes (suits : ctx.Suits cfg) (d : Decisive ctx bytes) :
    ∃ result, Takes cfg ctx.receiver bytes result := by
  rcases d with ⟨f, v, rfl⟩ | ⟨rule, fault⟩
  · exact ⟨_, takes_valid suits v⟩
  · exact ⟨_, takes_fault suits fault⟩

theorem Decisive.ne_nil (d : Decisive ctx bytes) : bytes ≠ [] := by
  rcases d with ⟨f, -, rfl⟩ | ⟨rule, _ | _ | _ | _⟩
  case inr.header => unfold Header.upTo; split <;> simp [Header.upToLength]
  all_goals simp [Frame.encode, Header.encodeWith, Header.encode, Header.upToLength]

/-- Any bytes hold a verdict on their first frame, or are on the way to one. -/
theorem exists_decisive (sound : ctx.Sound) (bytes : List UInt8) :
    (∃ front, front <+: bytes ∧ Decisive ctx front) ∨
      ∃ more, more ≠ [] ∧ Decisive ctx (bytes ++ more) := by
  obtain ⟨f, wf, comparable⟩ := exists_frame bytes
  obtain ⟨front, pre, d⟩ : ∃ front, front <+: f.encode ∧ Decisive ctx front := by
    rcases Frame.valid_or_fault sound wf with v | ⟨front, rule, pre, fault⟩
    · exact ⟨_, List.prefix_refl _, .inl ⟨f, v, rfl⟩⟩
    · exact ⟨front, pre, .inr ⟨rule, fault⟩⟩
  obtain pre | ⟨more, rfl⟩ :=
    comparable.elim (.inl ∘ pre.trans) (List.prefix_or_prefix_of_prefix pre)
  · exact .inl ⟨front, pre, d⟩
  · by_cases empty : more = []
    · exact .inl ⟨_, by simp [empty], d⟩
    · exact .inr ⟨more, empty, d⟩

/-- Each event is that of a fault or of a valid frame, which ends at the byte that brings it. -/
theorem event_origin (suits : ctx.Suits cfg) {r b event}
    (alive : survivor cfg (some ctx.receiver) bytes = some r)
    (brings : event ∈ scan cfg (some r) [b]) :
    (∃ rule, event = .fail rule.code rule) ∨ ∃ frames f, bytes ++ [b] = encodeAll (frames ++ [f]) ∧
      ValidFrames ctx (frames ++ [f]) ∧ NoClose frames ∧
      f.event (ctx.afterAll frames) = some event := by
  induction hn : bytes.length using Nat.strongRecOn generalizing ctx bytes with | ind n ih =>
  have whole : event ∈ scan cfg (some ctx.receiver) (bytes ++ [b]) := by
    simp [scan_append, alive, brings]
  rcases exists_decisive suits.sound (bytes ++ [b]) with ⟨front, pre, d⟩ | ⟨more, ne, d⟩
  · rcases id d with ⟨f, v, rfl⟩ | ⟨rule, fault⟩
    · rcases List.prefix_concat_iff.mp pre with eq | ⟨rest, rfl⟩
      · exact .inr ⟨[], f, by simp [eq], ⟨v, trivial⟩, noClose_nil,
          by simpa [← eq, scan_frame suits v] using whole⟩
      · rw [survivor_append, survivor_frame suits v] at alive
        split at alive
        · simp at alive
        have shorter := List.length_pos_iff.mpr d.ne_nil
        refine (ih rest.length (by simp [← hn, shorter]) (suits.after v) alive rfl).imp_right ?_
        exact fun ⟨frames, last, eq, valid, noClose, e⟩ =>
          ⟨f :: frames, last, by simp [eq], ⟨v, valid⟩, noClose_cons.mpr ⟨‹_›, noClose⟩, e⟩
    · obtain ⟨rest, eq⟩ := pre
      exact .inl ⟨rule, by simpa [← eq, scan_fault suits fault] using whole⟩
  · obtain ⟨_, takes⟩ := d.takes suits
    obtain ⟨_, quiet⟩ := takes.of_append ne
    simp [quiet.scan, Result.event] at whole

end Wsfuzz
