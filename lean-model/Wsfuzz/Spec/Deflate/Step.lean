import Wsfuzz.Spec.Deflate.Connection
import Wsfuzz.Spec.Deflate.Parameters
import Wsfuzz.Spec.Handshake.Step

/-!
# A connection with permessage-deflate turned on (RFC 7692, 5)

`start` and `step` wrap those of the handshake. They differ from them only in a client's offer, and
from the end of a head that brings an offer or an answer.
-/

namespace Wsfuzz.Deflate

open Handshake

structure Setup extends Handshake.Setup where
  wishes : Parameters := {}

inductive State
  /-- Compression is not agreed, or not yet. -/
  | usual (state : Handshake.State)
  | agreed (terms : Terms) (connection : Connection)

@[inline] def State.stage : State → Stage
  | .usual state => state.stage
  | .agreed _ connection => .past connection.plain.phase

@[inline] def lift (result : Handshake.State × List Handshake.Output) : State × List Output :=
  (.usual result.1, result.2.map .usual)

/-- The setup whose heads have this element, ahead of the application's fields. -/
def Setup.naming (s : Setup) (element : Parameters) : Handshake.Setup :=
  { s.toSetup with fields := (b#"Sec-WebSocket-Extensions", element.encode) :: s.fields }

def Setup.terms (s : Setup) (answer : Parameters) : Terms :=
  { s.cfg with keepsWindow := answer.takesOver s.cfg.role.peer }

/-- A server takes the first valid offer. -/
def Setup.answerTo (s : Setup) (request : Head) : Option Parameters :=
  ((elements request.extensions).findSome? validOffer).map s.wishes.answer

/-- A response's one element, if that is a valid answer which fits the client's offer. -/
def Setup.answerIn (s : Setup) (response : Head) : Option Parameters :=
  match elements response.extensions with
  | [element] => (validAnswer element).filter (·.Fits s.wishes.offer)
  | _ => none

def concludeRequest (s : Setup) (lines : List Bytes) : State × List Output :=
  let h := Head.ofLines lines
  match s.answerTo h with
  | some answer =>
    if requestFault lines = none ∧ s.hasValidFields then
      (.agreed (s.terms answer) {}, [.usual (.opened (s.choice h)),
        .usual (.head ((s.naming answer).answer (h.keys.headD []) (s.choice h)).encode)])
    else lift (Handshake.conclude s.toSetup lines)
  | none => lift (Handshake.conclude s.toSetup lines)

/-- The plain client's verdict stands, unless its first objection is to a list of extensions that
are all permessage-deflate. -/
def concludeResponse (s : Setup) (lines : List Bytes) : State × List Output :=
  let h := Head.ofLines lines
  if responseFault s.toSetup lines = some .badExtension ∧
      isOffer (fun element => isExtension element && isDeflate element) h.extensions then
    match s.answerIn h with
    | none => (.usual .closed, [.failed .badAnswer])
    | some answer =>
      if h.protocols.isEmpty || isSole s.subprotocols.contains h.protocols then
        (.agreed (s.terms answer) {}, [.usual (.opened (h.protocols.headD []))])
      else lift (Handshake.fail s.toSetup .badSubprotocol)
  else lift (Handshake.conclude s.toSetup lines)

/-- What a whole head brings about. -/
def conclude (s : Setup) (lines : List Bytes) : State × List Output :=
  if s.cfg.role = .server then concludeRequest s lines else concludeResponse s lines

/-- The first state. A client sends its request, with its offer. -/
def start (s : Setup) : State × List Output :=
  if s.cfg.role = .client ∧ s.FitRequest then
    (.usual (.handshaking {}), [.usual (.head (s.naming s.wishes.offer).request.encode)])
  else lift (Handshake.start s.toSetup)

@[inline] def step (s : Setup) : State → Input → State × List Output
  | .usual (.handshaking p), .byte b =>
    match p.next s.headLimit b with
    | .more p => (.usual (.handshaking p), [])
    | .whole lines => conclude s lines
    | .broken fault => lift (Handshake.fail s.toSetup fault)
  | .usual state, input => lift (Handshake.step s.toSetup state input)
  | .agreed terms c, input =>
    let (c, outputs) := c.step terms input
    (.agreed terms c, outputs)

/-! ## Whole reads -/

/-- What one byte of a read brought about. -/
structure Effect where
  /-- How many bytes of the read were taken, this one included. -/
  consumed : Nat
  outputs : List Output
  /-- The stage after this byte. -/
  stage : Stage
  deriving DecidableEq, Repr

/-- Steps through `data` from index `i`. A byte that changes the stage has an output too. -/
def readFrom (s : Setup) (data : ByteArray) (i : Nat) (state : State) (effects : Array Effect) :
    State × Array Effect :=
  if h : i < data.size then
    match step s state (.byte data[i]) with
    | (state, []) => readFrom s data (i + 1) state effects
    | (state, outputs) => readFrom s data (i + 1) state (effects.push ⟨i + 1, outputs, state.stage⟩)
  else (state, effects)
termination_by data.size - i

def read (s : Setup) (state : State) (data : ByteArray) : State × Array Effect :=
  readFrom s data 0 state #[]

end Wsfuzz.Deflate
