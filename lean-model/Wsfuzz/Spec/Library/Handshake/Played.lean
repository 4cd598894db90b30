import Wsfuzz.Spec.Handshake.Machine
import Wsfuzz.Spec.Library.Handshake.Course
import Wsfuzz.Spec.Library.Played

/-!
# A machine's handshake, seen as somebody else's

As in `Spec/Library/Played.lean`. It tells its state at the end of each step once it has one.
-/

namespace Wsfuzz.Handshake

open Library (Step)

def Output.deed : Output → Deed
  | .opened subprotocol => .opened subprotocol
  | .failed _ _ => .act .failure
  | .head bytes => .act (.wrote bytes)
  | .plain output => .act output.act

def Stage.deeds : Stage → List Deed
  | .handshaking => []
  | .past phase => [.act (.state phase)]

def Machine.trace (m : Machine) (s : Setup) (state : m.State) : List Step → List (List Deed)
  | [] => []
  | step :: steps =>
    let next := m.after s state step.inputs
    ((m.outputs s state step.inputs).map (·.deed) ++ (m.stage next).deeds) :: m.trace s next steps

def Machine.course (m : Machine) (s : Setup) (steps : List Step) : Course where
  script := s.cfg.script steps
  strings := s.toStrings
  first := (m.start s).2.map (·.deed)
  trace := m.trace s (m.start s).1 steps
  hash := s.hash

def Machine.traceByReads (m : Machine) (s : Setup) (state : m.State) : List Step → List (List Deed)
  | [] => []
  | step :: steps =>
    let (next, outputs) : m.State × List Output := match step with
      | .read bytes => (m.read s state ⟨bytes.toArray⟩).map id (·.toList.flatMap (·.outputs))
      | _ => (m.after s state step.inputs, m.outputs s state step.inputs)
    (outputs.map (·.deed) ++ (m.stage next).deeds) :: m.traceByReads s next steps

/-- The course of a machine that is handed each read whole, as in the fuzzers. -/
def Machine.courseByReads (m : Machine) (s : Setup) (steps : List Step) : Course :=
  { m.course s steps with trace := m.traceByReads s (m.start s).1 steps }

/-- The profile that demands the most of a machine with this limit. -/
def Setup.profile (s : Setup) : Profile := { headLimit := some s.headLimit }

end Wsfuzz.Handshake
