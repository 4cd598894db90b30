import Wsfuzz.Spec.Frame
import Wsfuzz.Spec.Interface
import Wsfuzz.Spec.Unicode

/-!
# Valid frames and streams (RFC 6455, 5), and what they mean

Declarative, and apart from the model: this file speaks of whole frames, and imports no part of the
decoder, the assembler or the UTF-8 validator. M-04 proves that the two agree.
-/

namespace Wsfuzz

/-- All that the validity of the next frame depends on. -/
structure Context where
  /-- The role of the receiver. -/
  role : Role
  limit : Nat
  /-- The fragments so far of the message in progress, joined. -/
  pending : Option Message := none
  deriving DecidableEq

/-- The context of a connection's first frame. -/
def Config.start (cfg : Config) : Context := { role := cfg.role, limit := cfg.limit }

/-- The size of the message in progress. -/
def Context.size (ctx : Context) : Nat :=
  match ctx.pending with
  | none => 0
  | some message => message.data.length

/-- What it is for a header to break each rule. The two rules left out concern the payload. -/
def Header.Breaks (ctx : Context) (h : Header) : Rule → Prop
  | .reservedBit => h.rsv ≠ 0
  | .reservedOpcode => h.opcode.isReserved
  | .fragmentedControl => h.opcode.isControl ∧ h.fin = false
  | .strayContinuation => h.opcode = .continuation ∧ ctx.pending = none
  | .interleavedMessage => (h.opcode = .text ∨ h.opcode = .binary) ∧ ctx.pending ≠ none
  | .unmaskedToServer => ctx.role = .server ∧ h.key = none
  | .maskedToClient => ctx.role = .client ∧ h.key ≠ none
  | .longControl => h.opcode.isControl ∧ 125 < h.lengthCode
  | .shortClose => h.opcode = .close ∧ h.lengthCode = 1
  | .lengthTopBit => 2 ^ 63 ≤ h.length
  | .lengthNotShortest => h.form ≠ .shortest h.length
  | .overLimit => h.opcode.isControl = false ∧ ctx.limit < ctx.size + h.length
  | .badCloseCode | .badUtf8 => False

instance (ctx : Context) (h : Header) (rule : Rule) : Decidable (h.Breaks ctx rule) := by
  cases rule <;> unfold Header.Breaks <;> infer_instance

def Header.Valid (ctx : Context) (h : Header) : Prop := ∀ rule, ¬ h.Breaks ctx rule

/-- The message that a data frame belongs to, up to and including `payload` (5.4). -/
def Context.join (ctx : Context) (op : Opcode) (payload : List UInt8) : Option Message :=
  match op with
  | .text => some ⟨.text, payload⟩
  | .binary => some ⟨.binary, payload⟩
  | .continuation => ctx.pending.map fun message => ⟨message.kind, message.data ++ payload⟩
  | _ => none

/-- Nothing, or a code and a reason (5.5.1). -/
def ValidCloseBody (body : List UInt8) : Prop :=
  body = [] ∨ ∃ code reason,
    body = bigEndian 2 code ++ reason ∧ ValidCloseCode code ∧ Utf8.Valid reason

structure Frame.Valid (ctx : Context) (f : Frame) : Prop where
  header : f.toHeader.Valid ctx
  length : f.payload.length = f.length
  /-- A fragment may end inside a character, but a message may not (5.6). -/
  text : ∀ data, ctx.join f.opcode f.payload = some ⟨.text, data⟩ →
    if f.fin then Utf8.Valid data else Utf8.Viable data
  close : f.opcode = .close → ValidCloseBody f.payload

/-- The context of the frame after `f`. -/
def Context.after (ctx : Context) (f : Frame) : Context :=
  if f.opcode.isControl then ctx
  else { ctx with pending := if f.fin then none else ctx.join f.opcode f.payload }

def Context.afterAll (ctx : Context) (frames : List Frame) : Context := frames.foldl after ctx

/-- Each frame is valid in its place. -/
def ValidFrames (ctx : Context) : List Frame → Prop
  | [] => True
  | f :: frames => f.Valid ctx ∧ ValidFrames (ctx.after f) frames

/-- Valid frames, and after a Close anything at all. -/
def ValidStream (ctx : Context) (bytes : List UInt8) : Prop :=
  ∃ frames rest, bytes = encodeAll frames ++ rest ∧ ValidFrames ctx frames ∧
    (rest = [] ∨ ∃ f ∈ frames, f.opcode = .close)

/-- What a valid frame tells the application. -/
def Frame.event (ctx : Context) (f : Frame) : Option Event :=
  match f.opcode with
  | .ping => some (.ping f.payload)
  | .pong => some (.pong f.payload)
  | .close =>
    if f.payload = [] then some (.close 1005 [])
    else some (.close (ofBigEndian (f.payload.take 2)) (f.payload.drop 2))
  | _ => if f.fin then (ctx.join f.opcode f.payload).map .message else none

/-- What valid frames tell the application. -/
def Context.events (ctx : Context) : List Frame → List Event
  | [] => []
  | f :: frames => (f.event ctx).toList ++ (ctx.after f).events frames

end Wsfuzz
