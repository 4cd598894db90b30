import Wsfuzz.Thm.Library.Turn
import Wsfuzz.Thm.Receiving.Validity

/-! The judge's words for a frame, in the words of `Spec/Valid.lean`. -/

namespace Wsfuzz.Library

variable {p : Profile} {ctx : Context} {f : Frame} {text body : List UInt8}

@[simp] theorem goodText_true : GoodText true text ↔ Utf8.Valid text := by
  simp [GoodText, Utf8.valid_iff]

@[simp] theorem goodText_false : GoodText false text ↔ Utf8.Viable text := by
  simp [GoodText, Utf8.viable_iff]

theorem goodText_iff {whole} :
    GoodText whole text ↔ Utf8.Viable text ∧ (whole → Utf8.Valid text) := by
  cases whole <;> simp +contextual [Utf8.Valid.viable]

theorem closeCode_eq (two : 2 ≤ body.length) : closeCode body = ofBigEndian (body.take 2) :=
  if_neg (Nat.not_lt.mpr two)

theorem Placed.not_malformed {f : Placed} : ¬ f.Malformed ↔
    (∀ rule ≠ .overLimit, ¬ f.frame.Breaks f.ctx rule) ∧
    (f.frame.opcode = .close → 2 ≤ f.frame.payload.length →
      ValidCloseCode (closeCode f.frame.payload) ∨ DisputedCode (closeCode f.frame.payload)) := by
  simp only [Malformed, BreaksReceiverRule, BreaksSenderRule, not_or, ← and_assoc]
  refine and_congr ⟨fun ⟨receiver, sender⟩ rule other broken => ?_, fun sound => ?_⟩ ?_
  · cases rule
    case overLimit => exact other rfl
    case badCloseCode | badUtf8 => exact broken
    all_goals first | exact receiver ⟨_, by decide, broken⟩ | exact sender ⟨_, by decide, broken⟩
  · constructor <;> exact fun ⟨rule, mem, broken⟩ =>
      sound rule (by rintro rfl; revert mem; decide) broken
  · unfold IsClose code; grind

theorem _root_.Wsfuzz.Frame.Valid.sound (v : f.Valid ctx) :
    ¬ Placed.Malformed { ctx, frame := f } ∧ ¬ Placed.HasBadText { ctx, frame := f } := by
  obtain ⟨header, -, admits, text⟩ := Frame.valid_iff.mp v
  exact ⟨Placed.not_malformed.mpr ⟨fun rule _ => header rule, fun close two =>
    .inl (closeCode_eq two ▸ admits.code close two)⟩,
    not_not_intro (goodText_iff.mpr ⟨admits.text, text⟩)⟩

/-- The frame can be written, and only its size or a disputed code can be held against it. -/
def Sound (f : Placed) : Prop := f.frame.WellFormed ∧ ¬ f.Malformed ∧ ¬ f.HasBadText

@[simp] theorem role_afterAll {frames} : (ctx.afterAll frames).role = ctx.role := by
  induction frames generalizing ctx <;> simp [*]

@[simp] theorem limit_afterAll {frames} : (ctx.afterAll frames).limit = ctx.limit := by
  induction frames generalizing ctx <;> simp [*]

theorem after_control (control : f.opcode.isControl) : ctx.after f = ctx := if_pos control

theorem messages_control (control : f.opcode.isControl) : messages (f.event ctx).toList = [] := by
  unfold Frame.event
  split <;> try split
  all_goals simp [messages, Context.join_control control]

theorem event_cases (ctx : Context) (other : f.opcode ≠ .close) :
    f.opcode = .ping ∧ f.event ctx = some (.ping f.payload) ∨
    f.opcode = .pong ∧ f.event ctx = some (.pong f.payload) ∨
    f.opcode ≠ .ping ∧ f.opcode ≠ .pong ∧
      ∃ message : Option Message, f.event ctx = message.map .message := by
  unfold Frame.event
  split
  · exact .inl ⟨‹_›, rfl⟩
  · exact .inr (.inl ⟨‹_›, rfl⟩)
  · contradiction
  · exact .inr (.inr ⟨‹_›, ‹_›, if f.fin then ctx.join f.opcode f.payload else none,
      by split <;> rfl⟩)

/-- What a fragment does, given the message up to and including it. -/
theorem fragment_effect {message} (joins : ctx.join f.opcode f.payload = some message) :
    f.opcode.isControl = false ∧ (ctx.after f).pending = (if f.fin then none else some message) ∧
      messages (f.event ctx).toList = if f.fin then [message] else [] := by
  have data : f.opcode.isControl = false :=
    Bool.eq_false_iff.mpr fun control => by simp [Context.join_control control] at joins
  refine ⟨data, by simp [Context.after, data, joins], ?_⟩
  unfold Frame.event
  split <;> try split
  all_goals simp_all [messages]

end Wsfuzz.Library
