import Wsfuzz.Spec.Deflate.Step

/-!
# Machines with permessage-deflate

As in `Spec/Machine.lean`, the state is opaque, so a property speaks only of inputs, outputs and
the stage.
-/

namespace Wsfuzz.Deflate

structure Machine (Fixed : Type) where
  State : Type
  start : Fixed → State × List Output
  stage : State → Handshake.Stage
  step : Fixed → State → Input → State × List Output

/-- The functions that are compiled into the fuzzers. -/
abbrev model : Machine Setup where
  State := State
  start := start
  stage := State.stage
  step := step

/-- The part of them that runs once compression is agreed. -/
abbrev agreedModel : Machine Terms where
  State := Connection
  start _ := ({}, [])
  stage c := .past c.plain.phase
  step := Connection.step

namespace Machine

variable {Fixed : Type} (m : Machine Fixed) (s : Fixed)

/-- The state after the inputs. -/
def after (state : m.State) : List Input → m.State
  | [] => state
  | input :: inputs => after (m.step s state input).1 inputs

/-- All that the inputs bring about, in order. -/
def outputs (state : m.State) : List Input → List Output
  | [] => []
  | input :: inputs => (m.step s state input).2 ++ outputs (m.step s state input).1 inputs

/-- The state of a new connection after the inputs. -/
def reach (inputs : List Input) : m.State := m.after s (m.start s).1 inputs

/-- What the inputs bring about on a new connection. -/
def run (inputs : List Input) : List Output := m.outputs s (m.start s).1 inputs

/-- What the bytes bring about on a new connection, and the stage in which they leave it. -/
def feed (bytes : List UInt8) : List Output × Handshake.Stage :=
  (m.run s (bytes.map .byte), m.stage (m.reach s (bytes.map .byte)))

/-- The effects of the bytes, a step at a time, when `n` came before them. -/
def effects (state : m.State) (n : Nat) : List UInt8 → List Effect
  | [] => []
  | b :: bytes =>
    let (next, outputs) := m.step s state (.byte b)
    (if outputs = [] then [] else [⟨n + 1, outputs, m.stage next⟩]) ++ effects next (n + 1) bytes

end Machine

end Wsfuzz.Deflate
