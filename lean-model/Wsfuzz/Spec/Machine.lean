import Wsfuzz.Spec.Read

/-!
# Machines and their runs

Each property is a predicate on a `Machine`. A machine's state is opaque, so a property can speak
only of what a monitor sees too: inputs, outputs and the phase.
-/

namespace Wsfuzz

structure Machine where
  State : Type
  init : State
  phase : State → Phase
  step : Config → State → Input → State × List Output
  /-- Takes a whole read. Only C-07 speaks of it, and ties it to `step`. -/
  read : Config → State → ByteArray → State × Array Effect :=
    fun cfg s data => readFrom (step cfg) phase data 0 s #[]

/-- The functions that are compiled into the fuzzers. -/
abbrev model : Machine where
  State := Connection
  init := {}
  phase := Connection.phase
  step := step
  read := read

namespace Machine

variable (m : Machine) (cfg : Config)

/-- The state after the inputs. -/
def after (s : m.State) : List Input → m.State
  | [] => s
  | input :: inputs => after (m.step cfg s input).1 inputs

/-- All that the inputs bring about, in order. -/
def outputs (s : m.State) : List Input → List Output
  | [] => []
  | input :: inputs => (m.step cfg s input).2 ++ outputs (m.step cfg s input).1 inputs

def run (s : m.State) (inputs : List Input) : m.State × List Output :=
  (m.after cfg s inputs, m.outputs cfg s inputs)

def Reachable (s : m.State) : Prop := ∃ inputs, m.after cfg m.init inputs = s

end Machine

end Wsfuzz
