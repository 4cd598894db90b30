import Wsfuzz.Spec.Deflate.Observe
import Wsfuzz.Thm.Deflate.Streams

/-! What one step writes, from any state at all. -/

namespace Wsfuzz.Deflate

variable {t : Terms} {c : Connection}

private theorem send_cases (c : Connection) (call) : (c.send t call).2 = [.plain (.event .refused)] ∨
    (c.send t call).2 = [.plain (.sent (frameOf call (t.key c.plain.framesSent)).encode)] := by
  unfold Connection.send; split
  · exact .inr rfl
  · exact .inl rfl

theorem sends {P : List UInt8 → List UInt8 → Prop} (holds : ∀ data, P data (deflate true data)) :
    agreedModel.Sends t P := fun _ call fragment =>
  (send_cases _ call).imp_right fun sent => ⟨_, deflate true call.payload, sent, by
    cases call
    case start | continuation => exact ⟨rfl, rfl, rfl, deflate_eq _, holds _⟩
    all_goals cases fragment⟩

theorem refusesAsPlain : agreedModel.RefusesAsPlain t := by
  have one (c : Connection) (call) : (c.send t call).1.plain = (c.plain.send t.toConfig call).1 ∧
      ((c.send t call).2 = [.plain (.event .refused)] ↔
        (c.plain.send t.toConfig call).2 = [.event .refused]) := by
    unfold Connection.send Wsfuzz.Connection.send
    cases c.plain.phase <;> cases c.plain.sender.next call <;> simp [Wsfuzz.Connection.emit]
  have all (calls : List Call) (c : Connection) : (agreedModel.after t c (calls.map .call)).plain =
      Wsfuzz.model.after t.toConfig c.plain (calls.map .call) := by
    induction calls generalizing c with
    | nil => rfl
    | cons call _ ih => exact (ih _).trans (congrArg (Wsfuzz.model.after _ · _) (one c call).1)
  exact fun calls call => all calls {} ▸ (one _ call).2

/-- The three kinds of step that are not a call's. -/
private theorem receive_cases (c : Connection) (b) : (c.receive t b).2 = [] ∨
    (∃ (plain : Wsfuzz.Connection) (event : Event),
      (c.receive t b).2 = (plain.react t.toConfig event).2.map .plain) ∨
    ∃ fault, c.receive t b = Connection.fail t { c.plain with receiver := {} } fault := by
  obtain ⟨⟨phase, receiver, sender, sent⟩, z⟩ := c
  by_cases closed : phase = .closed
  · exact .inl (congrArg Prod.snd (if_pos closed))
  rw [show Connection.receive t ⟨⟨phase, receiver, sender, sent⟩, z⟩ b = _ from if_neg closed]
  rcases Receiver.next t ⟨receiver, z⟩ b with ⟨r, _ | event⟩ | rule | fault
  · exact .inl rfl
  · exact .inr (.inl ⟨_, _, rfl⟩)
  · exact .inr (.inl ⟨_, _, rfl⟩)
  · exact .inr (.inr ⟨_, rfl⟩)

theorem closesOnFaults : agreedModel.ClosesOnFaults t := by
  intro inputs input fault
  generalize agreedModel.reach t inputs = c
  cases input with
  | eof => simp [Connection.step, Connection.lift]
  | call call => rcases send_cases (t := t) c call with same | same <;> simp [Connection.step, same]
  | byte b =>
    rcases receive_cases (t := t) c b with same | ⟨_, _, same⟩ | ⟨other, same⟩ <;>
      simp only [Connection.step, same]
    · nofun
    · simp
    · intro mem
      obtain rfl : fault = other := by simpa [Connection.fail] using mem
      exact ⟨rfl, c.plain.framesSent, by
        simp [Connection.fail, Wsfuzz.Connection.emit, Config.control, Call.frame, Call.fin, Call.opcode,
          Call.payload]⟩

/-- Each frame that it writes is the one that some call stands for. -/
theorem writes_frameOf (c : Connection) (input bytes) :
    .plain (.sent bytes) ∈ (c.step t input).2 → ∃ call key, bytes = (frameOf call key).encode := by
  cases input with
  | eof =>
    simp only [Connection.step, Connection.lift, Wsfuzz.Connection.endTransport]
    split <;> simp
  | call call =>
    rcases send_cases (t := t) c call with same | same <;> simp only [Connection.step, same]
    · simp
    · exact fun mem => ⟨call, _, by simpa using mem⟩
  | byte b =>
    rcases receive_cases (t := t) c b with same | ⟨plain, event, same⟩ | ⟨fault, same⟩ <;>
      simp only [Connection.step, same]
    · nofun
    · unfold Wsfuzz.Connection.react
      cases reply : event.reply plain.phase with
      | none => simp
      | some call =>
        refine fun mem => ⟨call, t.key plain.framesSent, ?_⟩
        obtain rfl : bytes = (call.frame _).encode := by simpa [Wsfuzz.Connection.emit] using mem
        unfold Event.reply at reply
        repeat' split at reply
        all_goals cases reply
        all_goals rfl
    · intro mem
      simp [Connection.fail, Wsfuzz.Connection.emit] at mem
      exact ⟨.close fault.code [], _, mem.2⟩

theorem writes_rsv1 :
    agreedModel.Writes t fun f => f.rsv = if f.opcode = .text ∨ f.opcode = .binary then 4 else 0 :=
  fun _ input bytes mem =>
    have ⟨call, _, same⟩ := writes_frameOf _ input bytes mem
    ⟨_, same, by rcases call with ⟨_ | _⟩ | _ | _ | _ | _ | _ <;> rfl⟩

end Wsfuzz.Deflate
