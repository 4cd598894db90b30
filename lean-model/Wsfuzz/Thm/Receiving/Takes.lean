import Wsfuzz.Spec.Receiver
import Wsfuzz.Thm.Receiving.Validity

/-! The terms of the frame lemma: the receiver's state at each point of a frame, and quiet runs. -/

namespace Wsfuzz

/-- What `Receiver.next` returns. -/
abbrev Receiver.Result := Except Rule (Receiver × Option Event)

/-- `r` takes all but the last of the bytes with no event, and the last gives the result. -/
inductive Receiver.Takes (cfg : Config) (r : Receiver) : List UInt8 → Receiver.Result → Prop
  | nil : Takes cfg r [] (.ok (r, none))
  | snoc {bytes r' b result} : Takes cfg r bytes (.ok (r', none)) → r'.next cfg b = result →
    Takes cfg r (bytes ++ [b]) result

namespace Receiver.Takes

variable {cfg : Config} {r r' : Receiver} {xs ys : List UInt8} {result : Result}

theorem one {b} (h : r.next cfg b = result) : Takes cfg r [b] result := snoc nil h

theorem append (h : Takes cfg r xs (.ok (r', none))) (h' : Takes cfg r' ys result) :
    Takes cfg r (xs ++ ys) result := by
  induction h' with
  | nil => simpa
  | snoc _ last ih => rw [← List.append_assoc]; exact ih.snoc last

theorem dropLast (h : Takes cfg r xs result) : ∃ r', Takes cfg r xs.dropLast (.ok (r', none)) := by
  cases h with
  | nil => exact ⟨r, nil⟩
  | snoc h _ => exact ⟨_, by simpa using h⟩

theorem of_append (h : Takes cfg r (xs ++ ys) result) (more : ys ≠ []) :
    ∃ r', Takes cfg r xs (.ok (r', none)) := by
  induction ys using snoc_induction generalizing result with
  | nil => contradiction
  | snoc ys y ih =>
    obtain ⟨r', h⟩ := h.dropLast
    rw [← List.append_assoc, List.dropLast_concat] at h
    by_cases empty : ys = []
    · exact ⟨r', by simpa [empty] using h⟩
    · exact ih h empty

end Receiver.Takes

/-- The buffer that holds `bytes`, of which `text` went through the validator. -/
def Buffer.of (bytes text : List UInt8) : Buffer :=
  ⟨bytes.reverse, bytes.length, (Utf8.feed .start text).getD .start⟩

@[simp] theorem Buffer.of_nil : Buffer.of [] [] = {} := rfl

/-- The assembler with this message in progress and no control frame. -/
def Assembler.of : Option Message → Assembler
  | none => {}
  | some ⟨kind, data⟩ => { kind, message := .of data (if kind = .text then data else []) }

/-- The receiver at a frame boundary. -/
def Context.receiver (ctx : Context) : Receiver := { assembler := .of ctx.pending }

/-- The assembler inside a frame, when `body` is read of its payload. -/
def Context.assembler (ctx : Context) (op : Opcode) (body : List UInt8) : Assembler :=
  if op.isControl then { Assembler.of ctx.pending with control := .of body (ctx.text op body) }
  else .of (ctx.join op body)

/-- The context can arise on a connection with this configuration. -/
structure Context.Suits (ctx : Context) (cfg : Config) : Prop where
  role : ctx.role = cfg.role
  limit : ctx.limit = cfg.limit
  sound : ctx.Sound

theorem Config.start_suits (cfg : Config) : cfg.start.Suits cfg := ⟨rfl, rfl, nofun⟩

theorem Context.Suits.after {ctx : Context} {cfg} {f : Frame} (suits : ctx.Suits cfg)
    (v : f.Valid ctx) : (ctx.after f).Suits cfg :=
  ⟨by simp [suits.role], by simp [suits.limit], suits.sound.after v⟩

theorem Context.Suits.afterAll {ctx : Context} {cfg frames} (suits : ctx.Suits cfg)
    (v : ValidFrames ctx frames) : (ctx.afterAll frames).Suits cfg := by
  induction frames generalizing ctx with
  | nil => exact suits
  | cons f frames ih => exact ih (suits.after v.1) v.2

@[simp] theorem ok_bind {ε α β} (a : α) (f : α → Except ε β) : .ok a >>= f = f a := rfl
@[simp] theorem error_bind {ε α β} (e : ε) (f : α → Except ε β) : .error e >>= f = .error e := rfl
@[simp] theorem pure_eq_ok {ε α} (a : α) : (pure a : Except ε α) = .ok a := rfl

@[simp] theorem ite_bind {ε α β} (c : Prop) [Decidable c] (x y : Except ε α) (f : α → Except ε β) :
    (if c then x else y) >>= f = if c then x >>= f else y >>= f := by split <;> rfl

end Wsfuzz
