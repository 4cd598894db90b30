import Wsfuzz.Spec.Library.Free
import Wsfuzz.Thm.NoFalseAlarm.Wire
import Wsfuzz.Thm.Sending.Calls

/-! However the fragments are cut and joined, the wire and the draft hold the calls' messages. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {sent asked : List Frame} {draft : Option Draft} {sender next : Sender}
  {f : Frame}

def messagesOf (cfg : Config) (frames : List Frame) : List Message :=
  messages ((outgoingStart cfg.role).events frames)

theorem messagesOf_snoc : messagesOf cfg (sent ++ [f]) =
    messagesOf cfg sent ++ messages (f.event (peerAfter cfg sent)).toList := by
  simp [messagesOf, Context.events_append, Context.events, messages]

theorem peerAfter_snoc : peerAfter cfg (sent ++ [f]) = (peerAfter cfg sent).after f := by simp

/-- The frames `sent`, and then the draft, amount to the frames `asked`. -/
inductive Outbox (cfg : Config) (sent asked : List Frame) : Option Draft → Prop
  | empty : (peerAfter cfg sent).pending = none → (peerAfter cfg asked).pending = none →
    messagesOf cfg asked = messagesOf cfg sent → Outbox cfg sent asked none
  | draft {op bytes complete} (message : Message) :
    (peerAfter cfg sent).join op bytes = some message →
    (op ≠ .continuation → (peerAfter cfg sent).pending = none) →
    (message.kind = .text → GoodText complete message.data) →
    (peerAfter cfg asked).pending = (if complete then none else some message) →
    messagesOf cfg asked = messagesOf cfg sent ++ (if complete then [message] else []) →
    Outbox cfg sent asked (some ⟨op, bytes, complete⟩)

private theorem sendable_fragment {ctx : Context} {fin op bytes message}
    (joins : ctx.join op bytes = some message) (starts : op ≠ .continuation → ctx.pending = none)
    (text : message.kind = .text → GoodText fin message.data) (size : bytes.length < 2 ^ 63) :
    Sendable ctx fin op bytes := by
  have good : GoodText fin (ctx.text op bytes) := by
    rw [Context.text_of_join joins]; split
    · exact text ‹_›
    · simp [goodText_iff]
  unfold Context.join at joins
  split at joins
  case h_4 => cases joins
  all_goals refine ⟨rfl, size, by simp, ?_, by simp +contextual [starts], by simp, good⟩
  all_goals simp
  exact fun none => by simp [none] at joins

namespace Outbox

theorem sentControl (o : Outbox cfg sent asked draft) (control : f.opcode.isControl) :
    Outbox cfg (sent ++ [f]) asked draft := by
  have same : peerAfter cfg (sent ++ [f]) = peerAfter cfg sent := by simp [after_control control]
  have silent : messagesOf cfg (sent ++ [f]) = messagesOf cfg sent := by
    simp [messagesOf_snoc, messages_control control]
  cases o with
  | empty => apply empty <;> simpa only [same, silent]
  | draft message => apply Outbox.draft message <;> simpa only [same, silent]

theorem askedControl (o : Outbox cfg sent asked draft) (control : f.opcode.isControl) :
    Outbox cfg sent (asked ++ [f]) draft := by
  have same : peerAfter cfg (asked ++ [f]) = peerAfter cfg asked := by simp [after_control control]
  have silent : messagesOf cfg (asked ++ [f]) = messagesOf cfg asked := by
    simp [messagesOf_snoc, messages_control control]
  cases o with
  | empty => apply empty <;> simpa only [same, silent]
  | draft message => apply Outbox.draft message <;> simpa only [same, silent]

theorem messages_eq (o : Outbox cfg sent asked draft) (flushed : ∀ d ∈ draft, d.complete = false) :
    messagesOf cfg sent = messagesOf cfg asked := by
  cases o <;> simp_all

theorem fragment {op front back complete} (key) (size : front.length < 2 ^ 63)
    (o : Outbox cfg sent asked (some ⟨op, front ++ back, complete⟩)) :
    Sendable (peerAfter cfg sent) false op front ∧
      Outbox cfg (sent ++ [.make false op key front]) asked
        (some ⟨.continuation, back, complete⟩) := by
  obtain _ | ⟨_, joins, starts, text, pending, all⟩ := o
  rw [Context.join_append, Option.map_eq_some_iff] at joins
  obtain ⟨part, joins, rfl⟩ := joins
  have ⟨_, after, silent⟩ := fragment_effect (f := .make false op key front) joins
  refine ⟨sendable_fragment joins starts (fun kind => ?_) size,
    .draft _ ?_ (absurd rfl) text pending ?_⟩
  · exact goodText_false.mpr (goodText_iff.mp (text kind)).1.of_append
  · rw [peerAfter_snoc, Context.join, after]; rfl
  · rw [messagesOf_snoc, silent, all]; simp [Frame.make]

theorem finish {op data} (key) (size : data.length < 2 ^ 63)
    (o : Outbox cfg sent asked (some ⟨op, data, true⟩)) :
    Sendable (peerAfter cfg sent) true op data ∧
      Outbox cfg (sent ++ [.make true op key data]) asked none := by
  obtain _ | ⟨_, joins, starts, text, pending, all⟩ := o
  have ⟨_, after, delivers⟩ := fragment_effect (f := .make true op key data) joins
  exact ⟨sendable_fragment joins starts text size,
    .empty (peerAfter_snoc ▸ after) pending (by rw [messagesOf_snoc, delivers, all]; rfl)⟩

/-- A call that the sender accepts extends the draft. -/
theorem data {call : Call} (o : Outbox cfg sent asked draft)
    (flushed : ∀ d ∈ draft, d.complete = false)
    (tracks : sender.Tracks (peerAfter cfg asked).pending) (ok : sender.next call = some next)
    (data : call.opcode.isControl = false) :
    Outbox cfg sent (asked ++ [call.frame none]) (some (.extend call draft)) := by
  have v := Sender.valid_next (cfg := cfg) (n := 0) (ctx := { peerAfter cfg asked with
    limit := (peerAfter cfg asked).size + call.payload.length }) tracks ok role_afterAll
    fun _ => Nat.le_refl _
  have place : (call.opcode = _ ∨ call.opcode = _) ∧ (peerAfter cfg asked).pending = none ∨
      (call.opcode = _ ∧ ∃ message, (peerAfter cfg asked).pending = some message) ∨
      call.opcode = _ ∨ call.opcode = _ ∨ call.opcode = _ := v.header.opcode
  replace place := place.imp_right (·.resolve_right (by rintro (h | h | h) <;> simp [h] at data))
  have extended {op bytes} (message)
      (joins : (peerAfter cfg asked).join call.opcode call.payload = some message)
      (same : messagesOf cfg asked = messagesOf cfg sent)
      (wire : (peerAfter cfg sent).join op bytes = some message)
      (starts : op ≠ .continuation → (peerAfter cfg sent).pending = none) :
      Outbox cfg sent (asked ++ [call.frame none]) (some ⟨op, bytes, call.fin⟩) := by
    have ⟨_, after, delivers⟩ := fragment_effect (f := call.frame none) joins
    refine .draft message wire starts (fun kind => ?_) (peerAfter_snoc ▸ after)
      (by rw [messagesOf_snoc, delivers, same]; rfl)
    have text : if call.fin then _ else _ := v.text message.data (kind ▸ joins)
    cases fin : call.fin <;> simpa [fin] using text
  have same := (o.messages_eq flushed).symm
  cases o with
  | empty wire pending =>
    rcases (place.resolve_right (by simp [pending])).1 with op | op
    · exact extended ⟨.text, call.payload⟩ (by rw [op]; rfl) same (by rw [op]; rfl) fun _ => wire
    · exact extended ⟨.binary, call.payload⟩ (by rw [op]; rfl) same (by rw [op]; rfl) fun _ => wire
  | draft message joins starts _ pending =>
    cases flushed _ rfl
    have op := (place.resolve_left (by simp [pending])).1
    exact extended ⟨message.kind, message.data ++ call.payload⟩
      (by simp [op, Context.join, pending]) same (by simp [Context.join_append, joins]) starts

end Outbox

end Wsfuzz.Library.Free
