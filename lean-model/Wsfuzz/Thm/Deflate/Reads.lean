import Wsfuzz.Spec.Deflate.Machine

/-! `Deflate.read` gives what `Deflate.step` gives byte by byte. -/

namespace Wsfuzz.Deflate

private theorem readFrom_eq (s data i state effects) : readFrom s data i state effects =
    (model.after s state ((data.data.toList.drop i).map .byte),
      effects ++ (model.effects s state i (data.data.toList.drop i)).toArray) := by
  have drop {i} (h : i < data.size) : data.data.toList.drop i = data[i] :: data.data.toList.drop (i + 1) :=
    List.drop_eq_getElem_cons h
  fun_induction readFrom s data i state effects
  next inside _ stepped ih =>
    simp only [ih, drop inside, List.map_cons, Machine.after, Machine.effects, stepped]; rfl
  next inside _ _ some stepped ih =>
    simp only [ih, drop inside, List.map_cons, Machine.after, Machine.effects, stepped, if_neg some]
    simp
  next h =>
    simp [List.drop_of_length_le (l := data.data.toList) (Nat.not_lt.mp h), Machine.effects, Machine.after]

/-- D-05. From any state, a read brings about what its bytes do one by one. So no cut between reads
matters. -/
theorem read_eq_steps (s state data) : read s state data =
    (model.after s state (data.data.toList.map .byte),
      (model.effects s state 0 data.data.toList).toArray) := by
  simp [read, readFrom_eq]

end Wsfuzz.Deflate
