import Wsfuzz.Spec.Outcome
import Wsfuzz.Thm.Kernels.Utf8
import Wsfuzz.Thm.Lemmas.Encoding

/-! Facts about validity that involve no machine, and how to decide it. -/

namespace Wsfuzz

theorem Utf8.Valid.viable {bytes} (h : Utf8.Valid bytes) : Utf8.Viable bytes := ⟨[], by simpa⟩

@[simp] theorem Utf8.valid_nil : Utf8.Valid [] := by decide
@[simp] theorem Utf8.viable_nil : Utf8.Viable [] := by decide

theorem Utf8.Viable.of_append {xs ys} : Utf8.Viable (xs ++ ys) → Utf8.Viable xs :=
  fun ⟨rest, h⟩ => ⟨ys ++ rest, by rwa [← List.append_assoc]⟩

theorem ValidCloseCode.roundtrip {code} (h : ValidCloseCode code) :
    ofBigEndian (bigEndian 2 code) = code :=
  ofBigEndian_bigEndian (by unfold ValidCloseCode at h; omega)

theorem bigEndian_take_two {body : List UInt8} (h : 2 ≤ body.length) :
    bigEndian 2 (ofBigEndian (body.take 2)) = body.take 2 := by
  simpa [Nat.min_eq_left h] using bigEndian_ofBigEndian (body.take 2)

def Rule.all : List Rule := (List.range 14).map Rule.ofNat

instance {P : Rule → Prop} [DecidablePred P] : Decidable (∀ rule, P rule) :=
  decidable_of_iff (∀ rule ∈ Rule.all, P rule)
    ⟨fun h rule => h rule (by cases rule <;> decide), fun h rule _ => h rule⟩

instance (ctx : Context) (h : Header) : Decidable (h.Valid ctx) :=
  inferInstanceAs (Decidable (∀ _, _))

instance (ctx : Context) (h : Header) (rule : Rule) : Decidable (h.ValidBefore ctx rule) :=
  inferInstanceAs (Decidable (_ ∧ _))

instance (ctx : Context) (op body) : Decidable (ctx.Admits op body) :=
  decidable_of_iff (_ ∧ _) ⟨fun h => ⟨h.1, h.2⟩, fun h => And.intro h.code h.text⟩

variable {ctx : Context} {h : Header} {f : Frame}

namespace Header.Valid

theorem form (v : h.Valid ctx) : h.form = .shortest h.length :=
  Decidable.not_not.mp (v .lengthNotShortest)

theorem wellFormed (v : h.Valid ctx) : h.WellFormed := by
  have : ¬ 2 ^ 63 ≤ h.length := v .lengthTopBit
  rw [WellFormed, v.form]
  exact LengthForm.lt_bound_shortest (by omega)

theorem before (v : h.Valid ctx) (rule) : h.ValidBefore ctx rule :=
  ⟨v.wellFormed, fun earlier _ => v earlier⟩

theorem fin (v : h.Valid ctx) (control : h.opcode.isControl) : h.fin := by
  simpa [Breaks, control] using v .fragmentedControl

theorem close_length (v : h.Valid ctx) (close : h.opcode = .close) : h.length ≠ 1 := fun one =>
  v .shortClose ⟨close, by simp [lengthCode, v.form, one, LengthForm.shortest]⟩

/-- The ways in which a valid frame can stand to the message in progress. -/
theorem opcode (v : h.Valid ctx) :
    (h.opcode = .text ∨ h.opcode = .binary) ∧ ctx.pending = none ∨
    (h.opcode = .continuation ∧ ∃ message, ctx.pending = some message) ∨
    h.opcode = .close ∨ h.opcode = .ping ∨ h.opcode = .pong := by
  have stray := v .strayContinuation
  have interleaved := v .interleavedMessage
  rcases Opcode.defined (v .reservedOpcode) with op | op | op | op | op | op <;>
    cases hp : ctx.pending <;> simp_all [Breaks]

end Header.Valid

theorem Header.ValidBefore.valid (v : h.ValidBefore ctx .overLimit)
    (last : ¬ h.Breaks ctx .overLimit) :
    h.Valid ctx := by
  intro rule
  cases rule
  case overLimit => exact last
  case badCloseCode | badUtf8 => exact id
  all_goals exact v.2 _ (by decide)

/-- A header that is not valid breaks some rule first. -/
theorem Header.first_broken (wf : h.WellFormed) {rule} (broken : h.Breaks ctx rule) :
    ∃ first, h.ValidBefore ctx first ∧ h.Breaks ctx first := by
  induction hn : rule.ctorIdx using Nat.strongRecOn generalizing rule with
  | ind n ih =>
    by_cases earlier : ∃ r : Rule, r.ctorIdx < n ∧ h.Breaks ctx r
    · obtain ⟨r, lt, breaks⟩ := earlier
      exact ih _ lt breaks rfl
    · exact ⟨rule, ⟨wf, fun r lt breaks => earlier ⟨r, hn ▸ lt, breaks⟩⟩, broken⟩

namespace Context

theorem join_append (op) (xs ys : List UInt8) :
    ctx.join op (xs ++ ys) = (ctx.join op xs).map fun m => ⟨m.kind, m.data ++ ys⟩ := by
  unfold join; split <;> simp [Function.comp_def]

theorem join_control {op : Opcode} (control : op.isControl) (body) : ctx.join op body = none := by
  unfold join; split <;> simp_all

@[simp] theorem text_close (body) : ctx.text .close body = body.drop 2 := rfl
@[simp] theorem text_ping (body) : ctx.text .ping body = [] := rfl
@[simp] theorem text_pong (body) : ctx.text .pong body = [] := rfl

theorem text_of_join {op body message} (joins : ctx.join op body = some message) :
    ctx.text op body = if message.kind = .text then message.data else [] := by
  have : op ≠ .close := by rintro rfl; cases joins
  rcases message with ⟨_ | _, data⟩ <;> simp [text, joins, this]

theorem text_prefix (op) (xs ys : List UInt8) : ctx.text op xs <+: ctx.text op (xs ++ ys) := by
  simp only [text, join_append]
  rcases ctx.join op xs with _ | ⟨_ | _, data⟩ <;> by_cases op = .close <;>
    simp [*, List.drop_append]

theorem Admits.of_append {op xs ys} (a : ctx.Admits op (xs ++ ys)) : ctx.Admits op xs where
  code close two := by
    simpa [List.take_append_of_le_length two] using a.code close (by simp; omega)
  text := by
    obtain ⟨rest, eq⟩ := ctx.text_prefix op xs ys
    exact (eq ▸ a.text).of_append

/-- The text in progress can still be completed. Valid frames keep this true. -/
def Sound (ctx : Context) : Prop := ∀ data, ctx.pending = some ⟨.text, data⟩ → Utf8.Viable data

theorem Sound.admits_nil (sound : ctx.Sound) (op) : ctx.Admits op [] where
  code := by simp
  text := by
    unfold text join
    rcases hp : ctx.pending with _ | ⟨_ | _, data⟩ <;> cases op <;> simp
    exact sound _ hp

@[simp] theorem role_after : (ctx.after f).role = ctx.role := by unfold after; split <;> rfl
@[simp] theorem limit_after : (ctx.after f).limit = ctx.limit := by unfold after; split <;> rfl

@[simp] theorem afterAll_nil : ctx.afterAll [] = ctx := rfl
@[simp] theorem afterAll_cons (frames) :
    ctx.afterAll (f :: frames) = (ctx.after f).afterAll frames := rfl

@[simp] theorem afterAll_append (xs ys) : ctx.afterAll (xs ++ ys) = (ctx.afterAll xs).afterAll ys :=
  List.foldl_append

theorem events_append (xs ys) :
    ctx.events (xs ++ ys) = ctx.events xs ++ (ctx.afterAll xs).events ys := by
  induction xs generalizing ctx <;> simp [events, *]

theorem Sound.after (sound : ctx.Sound) (v : f.Valid ctx) : (ctx.after f).Sound := by
  unfold Context.after
  split
  · exact sound
  · intro data
    have := v.text data
    cases hf : f.fin <;> simp_all

end Context

theorem validFrames_append {xs ys} :
    ValidFrames ctx (xs ++ ys) ↔ ValidFrames ctx xs ∧ ValidFrames (ctx.afterAll xs) ys := by
  induction xs generalizing ctx <;> simp [ValidFrames, and_assoc, *]

theorem validCloseBody_iff {body : List UInt8} : ValidCloseBody body ↔ body.length ≠ 1 ∧
    (2 ≤ body.length → ValidCloseCode (ofBigEndian (body.take 2))) ∧ Utf8.Valid (body.drop 2) := by
  constructor
  · rintro (rfl | ⟨code, reason, rfl, valid, text⟩)
    · simp
    · simp [valid.roundtrip, valid, text]; omega
  · rintro ⟨notOne, code, text⟩
    by_cases two : 2 ≤ body.length
    · exact .inr ⟨_, _, by rw [bigEndian_take_two two, List.take_append_drop], code two, text⟩
    · exact .inl (List.eq_nil_of_length_eq_zero (by omega))

/-- Validity in the terms in which faults are stated. -/
theorem Frame.valid_iff : f.Valid ctx ↔ f.toHeader.Valid ctx ∧ f.payload.length = f.length ∧
    ctx.Admits f.opcode f.payload ∧ (f.fin → Utf8.Valid (ctx.text f.opcode f.payload)) := by
  constructor
  · intro v
    have close := fun op => validCloseBody_iff.mp (v.close op)
    have text : if f.fin then Utf8.Valid (ctx.text f.opcode f.payload)
        else Utf8.Viable (ctx.text f.opcode f.payload) := by
      unfold Context.text
      split <;> split
      all_goals first
        | simpa [*] using v.text _ ‹_›
        | split <;> simp [*, Utf8.Valid.viable]
    refine ⟨v.header, v.length, ⟨fun op => (close op).2.1, ?_⟩,
      fun fin => by simpa [fin] using text⟩
    split at text
    · exact text.viable
    · exact text
  · rintro ⟨header, length, admits, text⟩
    refine ⟨header, length, fun data joins => ?_, fun op => validCloseBody_iff.mpr ?_⟩
    · have viable := admits.text
      simp only [Context.text_of_join joins, if_true] at text viable
      split <;> simp [*]
    · exact ⟨length ▸ header.close_length op, admits.code op,
        by simpa [op] using text (header.fin (by simp [op]))⟩

theorem Frame.Valid.wellFormed (v : f.Valid ctx) : f.WellFormed := ⟨v.header.wellFormed, v.length⟩

instance (ctx : Context) (f : Frame) : Decidable (f.Valid ctx) :=
  decidable_of_iff _ Frame.valid_iff.symm

instance decidableValidFrames (ctx : Context) :
    (frames : List Frame) → Decidable (ValidFrames ctx frames)
  | [] => isTrue trivial
  | f :: frames =>
    have := decidableValidFrames (ctx.after f) frames
    inferInstanceAs (Decidable (_ ∧ _))

end Wsfuzz
