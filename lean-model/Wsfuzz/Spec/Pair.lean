import Wsfuzz.Spec.Observe
import Wsfuzz.Spec.Sender

/-!
# A client and a server joined by queues

Each side's bytes wait in a queue and are passed on one at a time, so a row of moves is any
interleaving at all. The transport never ends.
-/

namespace Wsfuzz

/-- What stays fixed for the life of a pair. -/
structure Link where
  limit : Role → Nat
  keys : Nat → Key

def Link.config (link : Link) (role : Role) : Config :=
  { role, limit := link.limit role, keys := link.keys }

inductive Move
  /-- This side's application makes a call. -/
  | call (role : Role) (call : Call)
  /-- This side receives the next byte of its queue, if there is one. -/
  | pass (role : Role)

/-- The inputs that each side has had. All else follows from them. -/
structure Pair where
  server : List Input := []
  client : List Input := []

def Pair.inputs (pair : Pair) : Role → List Input
  | .server => pair.server
  | .client => pair.client

def Pair.add (pair : Pair) (input : Input) : Role → Pair
  | .server => { pair with server := pair.server ++ [input] }
  | .client => { pair with client := pair.client ++ [input] }

/-- The message that a call starts or continues, up to and including the call's own fragment. -/
def Call.extend : Call → (pending : Option Message) → Option Message
  | .start kind _ data, none => some ⟨kind, data⟩
  | .continuation _ data, some message => some ⟨message.kind, message.data ++ data⟩
  | _, _ => none

/-- The messages that the calls finish sending. -/
def finished (pending : Option Message) : List Call → List Message
  | [] => []
  | call :: calls =>
    match call.extend pending with
    | none => finished pending calls
    | some message => if call.fin then message :: finished none calls else finished message calls

namespace Machine

variable (m : Machine) (link : Link)

/-- The calls among the inputs that are not refused. -/
def accepted (cfg : Config) (s : m.State) : List Input → List Call
  | [] => []
  | input :: inputs =>
    (match input with
      | .call call => if .event .refused ∈ (m.step cfg s input).2 then [] else [call]
      | _ => []) ++ accepted cfg (m.step cfg s input).1 inputs

/-- All that one side has reported and sent. -/
def log (pair : Pair) (role : Role) : List Output :=
  m.outputs (link.config role) m.init (pair.inputs role)

/-- The bytes that the other side has sent and this side has not yet received. -/
def queue (pair : Pair) (role : Role) : List UInt8 :=
  (sentBytes (m.log link pair role.peer)).drop (received (pair.inputs role)).length

def move (pair : Pair) : Move → Pair
  | .call role call => pair.add (.call call) role
  | .pass role =>
    match m.queue link pair role with
    | [] => pair
    | b :: _ => pair.add (.byte b) role

def play (moves : List Move) : Pair := moves.foldl (m.move link) {}

end Machine

end Wsfuzz
