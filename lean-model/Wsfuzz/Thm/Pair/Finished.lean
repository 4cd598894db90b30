import Wsfuzz.Spec.Pair
import Wsfuzz.Thm.Fragments.Messages
import Wsfuzz.Thm.Sending.Calls

/-! What one role's receiver makes of the frames for a row of the other role's calls. -/

namespace Wsfuzz

open Receiver

variable {cfg peer : Config} {ctx : Context} {call : Call} {calls : List Call}

theorem Call.extend_control (control : call.opcode.isControl) (pending) :
    call.extend pending = none := by
  fun_cases Call.extend call pending <;> simp [Call.opcode] at control ⊢

/-- The calls that carry a fragment. -/
def dataCalls (calls : List Call) : List Call := calls.filter (!·.opcode.isControl)

theorem finished_dataCalls (pending) :
    finished pending (dataCalls calls) = finished pending calls := by
  induction calls generalizing pending with
  | nil => rfl
  | cons call calls ih =>
    unfold dataCalls at ih ⊢
    cases control : call.opcode.isControl <;> simp [control, finished, ih, Call.extend_control]

/-- Once a message is past the limit, no more messages get through. -/
private theorem takeWhile_finished {limit} {message : Message}
    (over : limit < message.data.length) :
    (finished message calls).takeWhile (·.data.length ≤ limit) = [] := by
  induction calls generalizing message with
  | nil => rfl
  | cons call calls ih =>
    cases call
    case continuation fin data =>
      have over : limit < (message.data ++ data).length := by simp; omega
      cases fin
      · exact ih over
      · exact List.takeWhile_cons_of_neg (by simpa using over)
    all_goals exact ih over

/-- A valid frame means to the receiver what its call meant to the sender. -/
private theorem extend_of_valid {key} (v : (call.frame key).Valid ctx)
    (data : call.opcode.isControl = false) :
    ∃ message, call.extend ctx.pending = some message ∧
      ctx.join call.opcode call.payload = some message ∧
      message.data.length = ctx.size + call.payload.length := by
  have place : _ ∨ (call.opcode = _ ∧ _) ∨ call.opcode = _ ∨ call.opcode = _ ∨ call.opcode = _ :=
    v.header.opcode
  rcases place with
      ⟨op : call.opcode = _ ∨ call.opcode = _, pending⟩ | ⟨op, _, pending⟩ | op | op | op <;>
    rcases call with ⟨_ | _, _, _⟩ | _ <;> simp [Call.opcode, Kind.opcode] at op data <;>
    simp [Call.extend, Call.opcode, Call.payload, Kind.opcode, Context.join, Context.size, pending]

theorem messages_scan_calls {s s' : Sender} (suits : ctx.Suits peer)
    (role : ctx.role = cfg.role.peer) (tracks : s.Tracks ctx.pending)
    (ok : calls.foldlM Sender.next s = some s')
    (order : calls.Pairwise fun a b => a.opcode = .close → b.opcode = .pong) (n) :
    messages (scan peer (some ctx.receiver) (encodeAll (cfg.frames n calls))) =
      (finished ctx.pending calls).takeWhile (·.data.length ≤ peer.limit) := by
  induction calls generalizing s ctx n with
  | nil => simp [Config.frames, finished]
  | cons call calls ih =>
    obtain ⟨next, first, rest⟩ := Option.bind_eq_some_iff.mp (show (s.next call).bind _ = _ from ok)
    rw [List.pairwise_cons] at order
    rw [Config.frames, encodeAll_cons, finished]
    have valid := fun fits => Sender.valid_next tracks first role fits n
    have roomy := Sender.valid_next (ctx := { ctx with limit := ctx.size + call.payload.length })
      tracks first role (fun _ => Nat.le_refl _) n
    have later (v) := ih (suits.after v) (by simpa)
      (Sender.tracks_next tracks first (cfg.key n)) rest order.2 (n + 1)
    generalize hf : call.frame (cfg.key n) = f at valid later
    obtain ⟨opcode, fin, payload⟩ :
        f.opcode = call.opcode ∧ f.fin = call.fin ∧ f.payload = call.payload := hf ▸ ⟨rfl, rfl, rfl⟩
    cases control : call.opcode.isControl
    · obtain ⟨message, extended, joins, size⟩ := extend_of_valid roomy control
      replace joins : ctx.join call.opcode call.payload = some message := joins
      replace size : message.data.length = ctx.size + call.payload.length := size
      rw [show call.extend ctx.pending = _ from extended]
      by_cases fits : message.data.length ≤ peer.limit
      · have v := valid fun _ => by rw [suits.limit]; omega
        have other : f.opcode ≠ .close := fun close => by simp [← opcode, close] at control
        rw [scan_append, scan_frame suits v, survivor_frame suits v, if_neg other,
          messages_append, later v]
        cases last : call.fin <;>
          simp [Frame.event_data, Context.after, messages, opcode, fin, payload, control, last,
            joins, fits]
      · have invalid : ¬ f.Valid ctx := fun v => v.header .overLimit
          ⟨opcode ▸ control, by rw [← v.length, payload, suits.limit]; omega⟩
        obtain ⟨_, _, ⟨_, eq⟩, fault⟩ :=
          (Frame.valid_or_fault suits.sound (hf ▸ roomy.wellFormed)).resolve_left invalid
        rw [← eq, List.append_assoc, scan_fault suits fault]
        cases call.fin <;> simp [messages, fits, takeWhile_finished (Nat.not_le.mp fits)]
    · have v := valid (by simp [control])
      have quiet : messages (f.event ctx).toList = [] := by
        rcases event : f.event ctx with _ | _ | _ <;> try rfl
        simp [Frame.event_eq_message, opcode, Context.join_control control] at event
      rw [scan_append, scan_frame suits v, survivor_frame suits v, messages_append, quiet,
        Call.extend_control control]
      split
      next close =>
        have : dataCalls calls = [] :=
          List.filter_eq_nil_iff.mpr fun pong mem => by simp [order.1 pong mem (opcode ▸ close)]
        simp [← finished_dataCalls (calls := calls), this, finished]
      next => simpa [Context.after, opcode, control] using later v

end Wsfuzz
