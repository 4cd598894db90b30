import Wsfuzz.Spec.Deflate.Machine
import Wsfuzz.Spec.Handshake.Observe
import Wsfuzz.Spec.Library.Deflate.Negotiation
import Wsfuzz.Spec.Library.Played

/-!
# A machine with permessage-deflate, seen as somebody else's implementation
-/

namespace Wsfuzz.Deflate

open Library

def Output.act? : Output → Option Act
  | .usual (.plain output) => some output.act
  | .failed _ => some .failure
  | .usual _ => none

def Machine.trace (m : Machine Terms) (t : Terms) (state : m.State) : List Step → Trace
  | [] => []
  | step :: steps =>
    (m.outputs t state step.inputs).filterMap (·.act?) :: trace m t (m.after t state step.inputs) steps

/-- Its run on these steps, once this answer is agreed. -/
def Machine.play (m : Machine Terms) (cfg : Config) (answer : Parameters) (steps : List Step) : Run :=
  let t := Setup.terms { cfg } answer
  ⟨answer, cfg.script steps, m.trace t (m.start t).1 steps⟩

def observe (outputs : List Output) : Handshake.Observation :=
  let usual := outputs.filterMap fun | .usual output => some output | .failed _ => none
  { written := Handshake.written usual, opened := Handshake.opening usual
    ended := outputs.any (· matches .failed _ | .usual (.failed ..)) }

/-- Its handshake, when all of the peer's bytes come in one read. -/
def Machine.exchange (m : Machine Setup) (s : Setup) (bytes : List UInt8) : Handshake.Exchange where
  role := s.cfg.role
  strings := s.toStrings
  hash := s.hash
  received := bytes
  before := observe (m.start s).2
  after := observe ((m.start s).2 ++ (m.feed s bytes).1)

end Wsfuzz.Deflate
