import Wsfuzz.Spec.Connection

/-!
# Whole reads

The fuzzers hand the model a read at a time. `read` steps through it in constant stack, and notes
which byte caused what.
-/

namespace Wsfuzz

/-- What one byte of a read brought about: outputs, a change of phase, or both. -/
structure Effect where
  /-- How many bytes of the read were taken, this one included. -/
  consumed : Nat
  outputs : List Output
  /-- The phase after this byte. -/
  phase : Phase
  deriving DecidableEq, Repr

/-- Steps through `data` from index `i`, adding to `effects`, until it ends or `s` is closed. -/
@[specialize] def readFrom {State : Type} (step : State → Input → State × List Output)
    (phase : State → Phase) (data : ByteArray) (i : Nat) (s : State) (effects : Array Effect) :
    State × Array Effect :=
  if h : i < data.size then
    let before := phase s
    if before = .closed then (s, effects)
    else
      let (s, outputs) := step s (.byte data[i])
      if outputs.isEmpty ∧ phase s = before then readFrom step phase data (i + 1) s effects
      else readFrom step phase data (i + 1) s (effects.push ⟨i + 1, outputs, phase s⟩)
  else (s, effects)
termination_by data.size - i

def read (cfg : Config) (c : Connection) (data : ByteArray) : Connection × Array Effect :=
  readFrom (step cfg) Connection.phase data 0 c #[]

end Wsfuzz
