import Wsfuzz.Spec.Handshake.Step

/-!
# Machines that start with the handshake

As in `Spec/Machine.lean`, the state is opaque, so a property speaks only of inputs, outputs and
the stage.
-/

namespace Wsfuzz.Handshake

structure Machine where
  State : Type
  start : Setup → State × List Output
  stage : State → Stage
  step : Setup → State → Input → State × List Output
  /-- Takes a whole read. Only H-11 speaks of it, and ties it to `step`. -/
  read : Setup → State → ByteArray → State × Array Effect

/-- The functions that are compiled into the fuzzers. -/
abbrev model : Machine where
  State := State
  start := start
  stage := State.stage
  step := step
  read := read

namespace Machine

variable (m : Machine) (s : Setup)

/-- The state after the inputs. -/
def after (state : m.State) : List Input → m.State
  | [] => state
  | input :: inputs => after (m.step s state input).1 inputs

/-- All that the inputs bring about, in order. -/
def outputs (state : m.State) : List Input → List Output
  | [] => []
  | input :: inputs => (m.step s state input).2 ++ outputs (m.step s state input).1 inputs

/-- All that a new connection does, from its start to the last of the inputs. -/
def run (inputs : List Input) : List Output := (m.start s).2 ++ m.outputs s (m.start s).1 inputs

/-- What the bytes bring about on a new connection. -/
def feed (bytes : Bytes) : List Output := m.outputs s (m.start s).1 (bytes.map .byte)

/-- The stage of a new connection after the inputs. -/
def stageAfter (inputs : List Input) : Stage := m.stage (m.after s (m.start s).1 inputs)

/-- The effects of the bytes, a step at a time, when `n` came before them. -/
def effects (state : m.State) (n : Nat) : Bytes → List Effect
  | [] => []
  | b :: bytes =>
    let (next, outputs) := m.step s state (.byte b)
    (if outputs = [] ∧ m.stage next = m.stage state then [] else [⟨n + 1, outputs, m.stage next⟩]) ++
      effects next (n + 1) bytes

end Machine

end Wsfuzz.Handshake
