import Wsfuzz.Thm.Pair.Finished
import Wsfuzz.Thm.Sending.Writes

/-! What one role's receiver makes of all that the other role sends. -/

namespace Wsfuzz

open Receiver

variable {cfg peer : Config} {c : Connection} {calls : List Call}

/-- The connection sends of its own accord only control frames. -/
private theorem dataCalls_reply {input} (own : ∀ call, input ≠ .call call)
    (writes : Writes cfg c [input] calls (step cfg c input).1 (step cfg c input).2) :
    dataCalls calls = [] := by
  have react (c : Connection) (event) : (c.react cfg event).1.framesSent = c.framesSent ∨
      ∃ reply : Call, reply.opcode.isControl ∧ (c.react cfg event).1.framesSent = c.framesSent + 1 ∧
        sentBytes (c.react cfg event).2 = (reply.frame (cfg.key c.framesSent)).encode := by
    unfold Connection.react
    rcases reply : event.reply c.phase with _ | call
    · exact .inl rfl
    · refine .inr ⟨call, ?_, rfl, List.append_nil _⟩
      revert reply
      fun_cases Event.reply c.phase event <;> rintro ⟨⟩ <;> (try split) <;> rfl
  obtain same | ⟨reply, control, one, bytes⟩ : (step cfg c input).1.framesSent = c.framesSent ∨
      ∃ reply : Call, reply.opcode.isControl ∧ (step cfg c input).1.framesSent = c.framesSent + 1 ∧
        sentBytes (step cfg c input).2 = (reply.frame (cfg.key c.framesSent)).encode := by
    cases input with rw [step]
    | call call => exact absurd rfl (own call)
    | eof => fun_cases Connection.endTransport c <;> exact .inl rfl
    | byte b => fun_cases Connection.receive cfg c b <;> first | exact .inl rfl | exact react ..
  · obtain rfl : calls = [] := by simpa [same] using writes.count
    rfl
  · obtain ⟨call, rfl⟩ : ∃ call, calls = [call] :=
      List.length_eq_one_iff.mp (by have := writes.count; omega)
    have byte0 := (List.cons.inj (bytes.symm.trans writes.bytes)).1
    have opcode : reply.opcode = call.opcode :=
      (Header.opcode_byte0 _).symm.trans (byte0 ▸ Header.opcode_byte0 (call.frame _).toHeader)
    simp [dataCalls, ← opcode, control]

private theorem writes_call (tidy : c.receiver.Tidy) (call) :
    Writes cfg c [.call call] (if .event .refused ∈ (c.send cfg call).2 then [] else [call])
      (c.send cfg call).1 (c.send cfg call).2 := by
  generalize sends : c.send cfg call = result
  unfold Connection.send at sends
  split at sends <;> subst sends
  · constructor <;> simp [Config.frames, Connection.emit, *] <;> grind
  · constructor <;> simp_all [Config.frames]

/-- The data frames written are those of the application's accepted calls. -/
private theorem writes_accepted (tidy : c.receiver.Tidy) (inputs) :
    ∃ calls, Writes cfg c inputs calls (model.after cfg c inputs) (model.outputs cfg c inputs) ∧
      dataCalls calls = dataCalls (model.accepted cfg c inputs) := by
  induction inputs generalizing c with
  | nil => exact ⟨[], by constructor <;> simp_all [Config.frames], rfl⟩
  | cons input inputs ih =>
    obtain ⟨calls, first, same⟩ : ∃ calls,
        Writes cfg c [input] calls (step cfg c input).1 (step cfg c input).2 ∧
        dataCalls calls = dataCalls (model.accepted cfg c [input]) := by
      cases input with
      | call call =>
        simp only [Machine.accepted, List.append_nil]
        exact ⟨_, writes_call tidy call, rfl⟩
      | _ => exact (writes_step tidy _).imp fun _ writes =>
        ⟨writes, dataCalls_reply (by simp) writes⟩
    obtain ⟨_, rest, sameRest⟩ := ih first.tidy
    exact ⟨_, first.append rest, by simp_all [dataCalls, Machine.accepted]⟩

/-- The peer's receiver finds in the bytes sent the finished messages, up to the first that is too
large for it. -/
theorem messages_scan_sent (role : peer.role = cfg.role.peer) (inputs) :
    messages (scan peer (some peer.start.receiver) (sentBytes (model.outputs cfg {} inputs))) =
      (finished none (model.accepted cfg {} inputs)).takeWhile (·.data.length ≤ peer.limit) := by
  obtain ⟨calls, writes, same⟩ := writes_accepted (cfg := cfg) (c := {}) rfl inputs
  rw [writes.bytes, ← finished_dataCalls, ← same, finished_dataCalls]
  exact messages_scan_calls (s := .idle) peer.start_suits role trivial writes.accepted
    writes.order _

end Wsfuzz
