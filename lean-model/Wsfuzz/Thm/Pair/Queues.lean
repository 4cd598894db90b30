import Wsfuzz.Spec.Pair
import Wsfuzz.Thm.Lemmas.Run

/-! What the queues guarantee, whatever machine stands at their ends. -/

namespace Wsfuzz

variable {m : Machine} {link : Link} {pair : Pair}

@[simp] theorem Role.peer_peer (role : Role) : role.peer.peer = role := by cases role <;> rfl

theorem Role.eq_or_peer (role other : Role) : other = role ∨ other = role.peer := by
  cases role <;> cases other <;> decide

@[simp] theorem Pair.inputs_add (input role) :
    (pair.add input role).inputs role = pair.inputs role ++ [input] := by
  cases role <;> rfl

@[simp] theorem Pair.inputs_add_peer (input role) :
    (pair.add input role).inputs role.peer = pair.inputs role.peer := by
  cases role <;> rfl

/-- This side's transport lasts, and what it has received is the start of what the other sent. -/
structure Machine.InSync (m : Machine) (link : Link) (pair : Pair) (role : Role) : Prop where
  lasts : .eof ∉ pair.inputs role
  sofar : received (pair.inputs role) <+: sentBytes (m.log link pair role.peer)

theorem Machine.InSync.split {role} (sync : m.InSync link pair role) :
    received (pair.inputs role) ++ m.queue link pair role = sentBytes (m.log link pair role.peer) :=
  List.prefix_iff_eq_append.mp sync.sofar

theorem Machine.InSync.drained {role} (sync : m.InSync link pair role)
    (empty : m.queue link pair role = []) :
    received (pair.inputs role) = sentBytes (m.log link pair role.peer) := by
  simpa [empty] using sync.split

private theorem inSync_add {role input} (sync : ∀ role, m.InSync link pair role)
    (lasts : .eof ≠ input) (next : received [input] <+: m.queue link pair role) (side) :
    m.InSync link (pair.add input role) side := by
  rcases role.eq_or_peer side with rfl | rfl
  · refine ⟨by simpa [lasts] using (sync side).lasts, ?_⟩
    rw [Machine.log, Pair.inputs_add_peer, ← Machine.log, ← (sync side).split]
    simpa using next
  · refine ⟨by simpa using (sync _).lasts, ?_⟩
    rw [Pair.inputs_add_peer]
    exact (sync _).sofar.trans (by simp [Machine.log, Machine.outputs_append])

theorem Machine.inSync_play (m : Machine) (link moves) :
    ∀ role, m.InSync link (m.play link moves) role := by
  induction moves using snoc_induction with
  | nil => rintro (_ | _) <;> exact ⟨nofun, List.nil_prefix⟩
  | snoc moves next ih =>
    rw [play, List.foldl_append, ← play, List.foldl_cons, List.foldl_nil]
    fun_cases move m link (m.play link moves) next
    · exact inSync_add ih nofun List.nil_prefix
    · exact ih
    next queue => exact inSync_add ih nofun (by simp [queue])

end Wsfuzz
