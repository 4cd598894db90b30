import Wsfuzz.Spec.Deflate.Observe
import Wsfuzz.Thm.Lemmas.Run

/-! The messages and failures of a run depend on the received bytes alone. -/

namespace Wsfuzz.Deflate

variable {t : Terms}

/-- The outcomes of one byte, and then those of `later` unless the connection has ended. -/
def Result.tell (later : Receiver → List Output) : Result → List Output
  | .ok r none => later r
  | .ok r (some event) =>
    [.plain (.event event)].filter Output.isOutcome ++ if event.isFinal then [] else later r
  | .broke rule => [.plain (.event (.fail rule.code rule))]
  | .failed fault => [.failed fault]

/-- The outcomes of the bytes. -/
def Receiver.hear (t : Terms) (r : Receiver) : List UInt8 → List Output
  | [] => []
  | b :: bytes => (r.next t b).tell (hear t · bytes)

def Result.hear (t : Terms) (x : Result) (bytes : List UInt8) : List Output :=
  x.tell (·.hear t bytes)

/-- As far as outcomes show, the bytes lead from `x` to `y`. -/
def Leads (t : Terms) (x : Result) (bytes : List UInt8) (y : Result) : Prop :=
  ∀ rest, x.hear t (bytes ++ rest) = y.hear t rest

theorem Leads.refl {x} : Leads t x [] x := fun _ => rfl

theorem Leads.one {r : Receiver} {b y} (next : r.next t b = y) : Leads t (.ok r none) [b] y :=
  fun _ => next ▸ rfl

theorem Leads.trans {x y z xs ys} (first : Leads t x xs y) (second : Leads t y ys z) :
    Leads t x (xs ++ ys) z := fun rest => by rw [List.append_assoc, first, second]

theorem Leads.failed {fault bytes} : Leads t (.failed fault) bytes (.failed fault) := fun _ => rfl

private def heardFrom (t : Terms) (c : Connection) (bytes : List UInt8) : List Output :=
  if c.plain.phase = .closed then [] else Receiver.hear t ⟨c.plain.receiver, c.compression⟩ bytes

private theorem react_heard {c : Wsfuzz.Connection} (alive : c.phase ≠ .closed) (z event bytes) :
    let result := Connection.lift z (c.react t.toConfig event)
    result.2.filter (·.isOutcome) ++ heardFrom t result.1 bytes =
      (Result.ok ⟨c.receiver, z⟩ (some event)).hear t bytes := by
  have sent (bytes) : (Output.plain (.sent bytes)).isOutcome = false := rfl
  unfold Wsfuzz.Connection.react
  cases event.reply c.phase <;> cases final : event.isFinal <;>
    simp [Connection.lift, Result.hear, Result.tell, heardFrom, Wsfuzz.Connection.emit, alive,
      List.filter_cons, sent, final]

private theorem receive_heard (c : Connection) (b bytes) :
    (c.receive t b).2.filter (·.isOutcome) ++ heardFrom t (c.receive t b).1 bytes =
      heardFrom t c (b :: bytes) := by
  obtain ⟨⟨phase, receiver, sender, sent⟩, z⟩ := c
  by_cases closed : phase = .closed
  · simp [Connection.receive, heardFrom, closed]
  conv => rhs; simp only [heardFrom, if_neg closed, Receiver.hear]
  simp only [Connection.receive, if_neg closed]
  rcases Receiver.next t ⟨receiver, z⟩ b with ⟨r, _ | event⟩ | rule | fault
  · exact if_neg closed
  · exact react_heard (c := ⟨phase, _, _, _⟩) closed ..
  · exact react_heard (c := ⟨phase, _, _, _⟩) closed ..
  · simp only [Connection.fail]; split <;> rfl

private theorem send_heard (c : Connection) (call bytes) :
    (c.send t call).2.filter (·.isOutcome) ++ heardFrom t (c.send t call).1 bytes =
      heardFrom t c bytes := by
  unfold Connection.send
  split
  next isOpen _ => simp only [heardFrom, isOpen]; split <;> rfl
  · rfl

theorem run_outcomes {inputs} (lasts : .eof ∉ inputs) :
    (agreedModel.run t inputs).filter (·.isOutcome) = Receiver.hear t {} (received inputs) := by
  suffices ∀ c, (agreedModel.outputs t c inputs).filter (·.isOutcome) =
    heardFrom t c (received inputs) from this {}
  induction inputs with
  | nil => exact fun c => (ite_self _).symm
  | cons input inputs ih =>
    intro c
    rw [Machine.outputs, List.filter_append, ih (List.not_mem_of_not_mem_cons lasts)]
    cases input with
    | byte b => exact receive_heard ..
    | call call => exact send_heard ..
    | eof => simp at lasts

end Wsfuzz.Deflate
