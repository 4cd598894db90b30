import Wsfuzz.Spec.Valid

/-!
# The outcome of any stream

Declarative, like `Spec/Valid.lean`: which rule an invalid frame breaks first, at which byte, and so
what the application hears of any row of bytes, wherever it stops.
-/

namespace Wsfuzz

/-- The header can be written, and breaks none of the rules that are judged before `rule`. -/
def Header.ValidBefore (ctx : Context) (h : Header) (rule : Rule) : Prop :=
  h.WellFormed ∧ ∀ earlier : Rule, earlier.ctorIdx < rule.ctorIdx → ¬ h.Breaks ctx earlier

/-- The header's bytes up to the one at which the rule is judged. -/
def Header.upTo (h : Header) : Rule → List UInt8
  | .reservedBit | .reservedOpcode | .fragmentedControl | .strayContinuation
  | .interleavedMessage => [h.byte0]
  | .unmaskedToServer | .maskedToClient | .longControl | .shortClose => [h.byte0, h.byte1]
  | _ => h.upToLength

/-- The text message or close reason so far, when `body` is read of a frame's payload. -/
def Context.text (ctx : Context) (op : Opcode) (body : List UInt8) : List UInt8 :=
  match ctx.join op body with
  | some ⟨.text, data⟩ => data
  | _ => if op = .close then body.drop 2 else []

/-- `body`, the start of a frame's payload, breaks no rule so far. -/
structure Context.Admits (ctx : Context) (op : Opcode) (body : List UInt8) : Prop where
  code : op = .close → 2 ≤ body.length → ValidCloseCode (ofBigEndian (body.take 2))
  text : Utf8.Viable (ctx.text op body)

/-- The bytes start a frame, and the last of them is the first to break a rule. -/
inductive Fault (ctx : Context) : List UInt8 → Rule → Prop
  | header {h : Header} {rule} : h.ValidBefore ctx rule → h.Breaks ctx rule →
    Fault ctx (h.upTo rule) rule
  | closeCode {h : Header} {body} : h.Valid ctx → h.opcode = .close →
    body.length = 2 → 2 ≤ h.length → ¬ ValidCloseCode (ofBigEndian body) →
    Fault ctx (h.encodeWith body) .badCloseCode
  | badByte {h : Header} {body b} : h.Valid ctx → ctx.Admits h.opcode body →
    body.length < h.length → ¬ Utf8.Viable (ctx.text h.opcode (body ++ [b])) →
    Fault ctx (h.encodeWith (body ++ [b])) .badUtf8
  | cutCharacter {h : Header} {body} : h.Valid ctx → ctx.Admits h.opcode body →
    body.length = h.length → h.fin → ¬ Utf8.Valid (ctx.text h.opcode body) →
    Fault ctx (h.encodeWith body) .badUtf8

/-- The bytes are just enough for a verdict on a frame: all of a valid one, or a fault. -/
def Decisive (ctx : Context) (bytes : List UInt8) : Prop :=
  (∃ f : Frame, f.Valid ctx ∧ f.encode = bytes) ∨ ∃ rule, Fault ctx bytes rule

/-- What the application hears of a stream. -/
inductive Outcome : Context → List UInt8 → List Event → Prop
  | frame {ctx rest events} {f : Frame} : f.Valid ctx → f.opcode ≠ .close →
    Outcome (ctx.after f) rest events →
    Outcome ctx (f.encode ++ rest) ((f.event ctx).toList ++ events)
  | closed {ctx rest} {f : Frame} : f.Valid ctx → f.opcode = .close →
    Outcome ctx (f.encode ++ rest) (f.event ctx).toList
  | failed {ctx bytes rest rule} : Fault ctx bytes rule →
    Outcome ctx (bytes ++ rest) [.fail rule.code rule]
  | waiting {ctx bytes more} : more ≠ [] → Decisive ctx (bytes ++ more) → Outcome ctx bytes []

def NoClose (frames : List Frame) : Prop := ∀ f ∈ frames, f.opcode ≠ .close
  deriving Decidable

/-- `f`, after the valid `frames`, is the first invalid frame of the bytes, which may stop inside
it. -/
structure FirstInvalid (ctx : Context) (bytes : List UInt8) (frames : List Frame) (f : Frame) :
    Prop where
  before : ValidFrames ctx frames ∧ NoClose frames
  invalid : f.WellFormed ∧ ¬ f.Valid (ctx.afterAll frames)
  overlap : encodeAll (frames ++ [f]) <+: bytes ∨ bytes <+: encodeAll (frames ++ [f])

end Wsfuzz
