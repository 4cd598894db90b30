import Wsfuzz.Thm.Chunking
import Wsfuzz.Thm.Handshake.Runs

/-! `Handshake.read` gives what `Handshake.step` gives byte by byte. -/

namespace Wsfuzz.Handshake

/-- Consecutive reads, when `n` bytes came before them. `consumed` counts those too. -/
def Machine.readAll (m : Machine) (s : Setup) (state : m.State) (n : Nat) :
    List ByteArray → m.State × List Effect
  | [] => (state, [])
  | data :: reads =>
    let now := m.read s state data
    let later := m.readAll s now.1 (n + data.size) reads
    (later.1, now.2.toList.map (fun e => { e with consumed := n + e.consumed }) ++ later.2)

variable {s : Setup} {state : State}

private theorem effects_past (c k n bytes) : model.effects s (.past c) (k + n) bytes =
    (effects s.cfg c n bytes).map (.ofPlain k) := by
  induction bytes generalizing c n with
  | nil => rfl
  | cons b bytes ih =>
    simp only [effects, List.map_append, ← ih, Machine.effects, step, State.stage, List.map_eq_nil_iff,
      Stage.past.injEq, List.isEmpty_iff]
    split <;> rfl

private theorem readHead_eq (data : ByteArray) (i p) :
    readHead (Wsfuzz.read s.cfg) s data i p =
      (model.after s (.handshaking p) ((data.data.toList.drop i).map .byte),
        (model.effects s (.handshaking p) i (data.data.toList.drop i)).toArray) := by
  have drop {i} (h : i < data.size) : data.data.toList.drop i = data[i] :: data.data.toList.drop (i + 1) :=
    List.drop_eq_getElem_cons h
  fun_induction readHead (Wsfuzz.read s.cfg) s data i p
  next i p inside q outputs stepped ih =>
    have stepped : step s (.handshaking p) (.byte data[i]) = _ := stepped
    obtain rfl : outputs = [] := by
      rw [step_byte] at stepped
      rcases verdict_cases s (p.next s.headLimit data[i]) with ⟨_, same⟩ | ⟨-, ⟨_, same⟩ | ⟨_, same⟩⟩ <;>
        rw [same] at stepped <;> cases stepped
      rfl
    simp only [ih, drop inside, List.map_cons, Machine.after, Machine.effects, stepped]
    rfl
  next i p inside c outputs stepped last effects read =>
    have stepped : step s (.handshaking p) (.byte data[i]) = _ := stepped
    have rest : (data.extract (i + 1) data.size).data.toList = data.data.toList.drop (i + 1) := by
      simp [List.take_of_length_le]
    rw [read_eq, rest] at read
    cases read
    simp only [drop inside, List.map_cons, Machine.after, Machine.effects, stepped, (run_past ..).1,
      effects_past _ (i + 1) 0]
    simp [State.stage]
  next h =>
    simp [List.drop_of_length_le (l := data.data.toList) (Nat.not_lt.mp h), Machine.effects, Machine.after]

theorem read_eq_steps (data : ByteArray) : read s state data =
    (model.after s state (data.data.toList.map .byte),
      (model.effects s state 0 data.data.toList).toArray) := by
  cases state with
  | handshaking p => exact readHead_eq data 0 p
  | past c => simp [read, readWith, read_eq, (run_past ..).1, effects_past c 0 0]

private theorem effects_append (n xs ys) : model.effects s state n (xs ++ ys) =
    model.effects s state n xs ++ model.effects s (model.after s state (xs.map .byte))
      (n + xs.length) ys := by
  induction xs generalizing state n <;>
    simp [Machine.effects, Machine.after, Nat.add_assoc, Nat.add_comm 1, *]

private theorem shift_effects (k n bytes) :
    (model.effects s state n bytes).map (fun e => { e with consumed := k + e.consumed }) =
      model.effects s state (k + n) bytes := by
  induction bytes generalizing state n with
  | nil => rfl
  | cons b bytes ih => simp only [Machine.effects, List.map_append, ih]; split <;> rfl

theorem readAll_eq_steps (n reads) : model.readAll s state n reads =
    (model.after s state ((joinReads reads).map .byte), model.effects s state n (joinReads reads)) := by
  induction reads generalizing state n with
  | nil => rfl
  | cons data reads ih =>
    simp [Machine.readAll, read_eq_steps, ih, joinReads, effects_append, shift_effects, Machine.after_append]

end Wsfuzz.Handshake
