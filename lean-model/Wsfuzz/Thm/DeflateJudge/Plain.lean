import Wsfuzz.Spec.Library.Deflate.Whole

/-! The reduction leaves a run with no compressed message as it is. -/

namespace Wsfuzz.Deflate

open Library

theorem direction_plain {bytes} (plain : IsUncompressed bytes) (bounds ctx) :
    Direction.of bounds ctx bytes = { frames := locate bytes } := by
  have none (frames : List Located) (ctx) (plain : ∀ f ∈ frames, ¬ StartsCompressed f.frame) :
      compressedIn (beforeMalformed ctx frames) = [] := by
    induction frames generalizing ctx with
    | nil => rfl
    | cons f frames ih =>
      have ⟨first, rest⟩ := List.forall_mem_cons.mp plain
      rw [beforeMalformed]; split
      · rfl
      · rw [compressedIn, if_neg first, ih _ rest]
  rw [Direction.of, none _ _ plain]; simp [survey]

theorem edits_plain {bytes} (plain : IsUncompressed bytes) :
    ∀ edit ∈ Direction.edits { frames := locate bytes }, edit = id :=
  List.forall_mem_map.mpr fun f mem => if_neg (plain f mem)

private theorem apply_id {edits : Edits} (same : ∀ edit ∈ edits, edit = id) (ctx frames) :
    edits.apply ((place ctx frames).map (·.frame)) = frames := by
  rw [show (place ctx frames).map (·.frame) = frames by induction frames generalizing ctx <;> simp [place, *]]
  induction edits generalizing frames with
  | nil => rfl
  | cons edit edits ih =>
    obtain ⟨rfl, rest⟩ := List.forall_mem_cons.mp same
    cases frames
    · rfl
    · exact congrArg (_ :: ·) (ih rest _)

theorem reduce_id {received sent : Edits} (ins : ∀ edit ∈ received, edit = id)
    (outs : ∀ edit ∈ sent, edit = id) (incoming outgoing unread steps trace) :
    reduce incoming outgoing received sent (turnsFrom incoming outgoing unread steps trace) =
      turnsFrom incoming outgoing unread steps trace := by
  induction steps generalizing received sent incoming outgoing unread trace with
  | nil => rfl
  | cons step steps ih =>
    cases trace with
    | nil => rfl
    | cons acts trace =>
      have drop {edits : Edits} (same : ∀ edit ∈ edits, edit = id) (n) : ∀ edit ∈ edits.drop n, edit = id :=
        fun edit mem => same edit (List.mem_of_mem_drop mem)
      have first : ∀ {edits : Edits}, (∀ edit ∈ edits, edit = id) → edits.headD id = id
        | [], _ => rfl
        | _ :: _, same => same _ (.head _)
      simp only [turnsFrom, reduce, apply_id ins, apply_id outs, ih (drop ins _) (drop outs _),
        first (drop ins _), begunFrame]
      split <;> rfl

theorem length_turnsFrom (incoming outgoing unread steps trace) :
    (turnsFrom incoming outgoing unread steps trace).length = min steps.length trace.length := by
  induction steps generalizing incoming outgoing unread trace with
  | nil => simp [turnsFrom]
  | cons step steps ih => cases trace <;> simp [turnsFrom, ih]

end Wsfuzz.Deflate
