import Wsfuzz.Spec.Handshake.Step

/-! The model's outputs, flattened for C. -/

namespace Wsfuzz.Export

/-- The event types of `endpoint.h`, in its order, and then a refused call. -/
inductive ReportType
  | text | binary | ping | pong | close | fail | sent | state | payload | header | frameEnd
  | stalled | opened | refused
  deriving DecidableEq

/-- One `wsfuzz_event`. The shim reads the fields by position. -/
structure Report where
  consumed : Nat
  /-- A message, a payload, a frame, a head, a subprotocol, or a header's key. -/
  data : ByteArray := .empty
  /-- A close code, a status, a state, or a header's first byte. -/
  code : Nat := 0
  length : Nat := 0
  rule : String := ""
  type : ReportType

def Report.ofOutput (consumed : Nat) : Output → Report
  | .event (.message ⟨.text, data⟩) => { consumed, type := .text, data := data.toByteArray }
  | .event (.message ⟨.binary, data⟩) => { consumed, type := .binary, data := data.toByteArray }
  | .event (.ping data) => { consumed, type := .ping, data := data.toByteArray }
  | .event (.pong data) => { consumed, type := .pong, data := data.toByteArray }
  | .event (.close code reason) => { consumed, type := .close, code, data := reason.toByteArray }
  | .event (.fail code rule) => { consumed, type := .fail, code, rule := rule.id }
  | .event .refused => { consumed, type := .refused }
  | .sent bytes => { consumed, type := .sent, data := bytes.toByteArray }

def Report.ofHandshake (consumed : Nat) : Handshake.Output → Report
  | .opened subprotocol => { consumed, type := .opened, data := subprotocol.toByteArray }
  | .failed code fault => { consumed, type := .fail, code, rule := fault.id }
  | .head bytes => .ofOutput consumed (.sent bytes)
  | .plain output => .ofOutput consumed output

/-- `wsfuzz_state` has no value for the handshake, so the opening is no change of state. -/
def phaseOf : Handshake.Stage → Phase
  | .handshaking => .open
  | .past phase => phase

/-- Each effect's outputs, and then its phase if that is new. -/
def Report.ofEffects (stage : Handshake.Stage) (effects : Array Handshake.Effect) : Array Report :=
  let add := fun (before, reports) ⟨consumed, outputs, stage⟩ =>
    let after := phaseOf stage
    let reports :=
      outputs.foldl (fun reports output => reports.push (.ofHandshake consumed output)) reports
    (after, if after = before then reports
      else reports.push { consumed, type := .state, code := after.ctorIdx })
  (effects.foldl add (phaseOf stage, #[])).2

/-- Builds the list from its end, so that it takes one pass. -/
def listOf (data : ByteArray) : List UInt8 := go data.size [] (Nat.le_refl _)
where
  go : (i : Nat) → List UInt8 → i ≤ data.size → List UInt8
    | 0, rest, _ => rest
    | i + 1, rest, h => go i (data[i] :: rest) (Nat.le_of_succ_le h)

/-- Key `n` of a row of keys, four bytes each, that repeats for ever. -/
def keyAt (keys : ByteArray) (n : Nat) : Key :=
  let byte (i : Nat) := keys[(4 * n + i) % keys.size]?.getD 0
  ⟨byte 0, byte 1, byte 2, byte 3⟩

def roleOf (isClient : Bool) : Role := if isClient then .client else .server

end Wsfuzz.Export
