import Wsfuzz.Spec.Library.Run
import Wsfuzz.Spec.Machine

/-!
# A machine, seen as somebody else's implementation

A machine plays a script, and tells its state at the end of each step.
-/

namespace Wsfuzz

open Library

def Library.Step.inputs : Step → List Input
  | .read data => data.map .byte
  | .call asked => [.call asked]
  | .eof => [.eof]

def Output.act : Output → Act
  | .event e => .of e
  | .sent bytes => .wrote bytes

/-- The script of a connection with this configuration. -/
def Config.script (cfg : Config) (steps : List Step) : Script := ⟨cfg.role, cfg.limit, steps⟩

/-- The source never gives one key four times in a row. -/
def Config.HasFreshKeys (cfg : Config) : Prop := ∀ n, ∃ i < 4, cfg.keys (n + i) ≠ cfg.keys n

namespace Machine

variable (m : Machine) (cfg : Config)

def traceWith (play : m.State → Step → m.State × List Output) (s : m.State) : List Step → Trace
  | [] => []
  | step :: steps =>
    let (next, outputs) := play s step
    (outputs.map (·.act) ++ [.state (m.phase next)]) :: traceWith play next steps

/-- The trace of a machine that is handed each read a byte at a time. -/
def trace : List Step → Trace := m.traceWith (fun s step => m.run cfg s step.inputs) m.init

/-- The trace of a machine that is handed each read whole, as in the fuzzers. -/
def traceByReads : List Step → Trace :=
  m.traceWith (s := m.init) fun
    | s, .read bytes => (m.read cfg s ⟨bytes.toArray⟩).map id (·.toList.flatMap (·.outputs))
    | s, step => m.run cfg s step.inputs

end Machine

end Wsfuzz
