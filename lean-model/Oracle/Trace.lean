import Oracle.Scenario

/-! Plays a scenario through the functions that the fuzzers call, and writes its trace as JSON. -/

open Lean (Json)
open Wsfuzz Wsfuzz.Export

namespace Oracle

abbrev Members := List (String × Json)

def number (n : Nat) : Json := .num n

def phaseName : Phase → String
  | .open => "open"
  | .closing => "closing"
  | .closed => "closed"

def stageName : Handshake.Stage → String
  | .handshaking => "handshaking"
  | .past phase => phaseName phase

/-- A frame that was sent, as the peer's decoder reads it. -/
def frameMembers (sender : Role) (bytes : ByteArray) : Members :=
  let first := bytes[0]?.getD 0
  let reports := (Decoding.receive { role := sender.peer } (bytes.set! 0 (first &&& 0xBF))).2
  let header := (reports.find? (·.type = .header)).elim [] fun header =>
    [("opcode", number (header.code % 16)), ("fin", .bool (128 ≤ header.code)),
      ("masked", .bool !header.data.isEmpty)]
  let payload := (reports.find? (·.type = .payload)).elim "" (toHex ·.data)
  ("data", .str payload) :: ("wire", .str (toHex bytes)) :: header ++
    if first &&& 0x40 != 0 then [("rsv1", .bool true)] else []

structure Trace where
  events : Array Json := #[]
  sent : Array Json := #[]
  states : Array Json := #[]
  heads : Array Json := #[]

/-- A head starts with `G` or `H`. A frame that did would be reserved, or a Close with RSV1. -/
def isHead (bytes : ByteArray) : Bool := bytes[0]?.any fun b => b == 0x47 || b == 0x48

def Trace.add (trace : Trace) (role : Role) (stamp : Members) (report : Report) : Trace :=
  let entry (members : Members) := Json.mkObj (members ++ stamp)
  let event (type : String) (members : Members) :=
    { trace with events := trace.events.push (entry (("type", .str type) :: members)) }
  let data (_ : Unit) := ("data", Json.str (toHex report.data))
  match report.type with
  | .text => event "text" [data ()]
  | .binary => event "binary" [data ()]
  | .ping => event "ping" [data ()]
  | .pong => event "pong" [data ()]
  | .close => event "close" [("code", number report.code), data ()]
  | .fail => event "fail" [("code", number report.code), ("rule", .str report.rule)]
  | .refused => event "refused" []
  | .opened => event "open" [data ()]
  | .sent =>
    if isHead report.data then { trace with heads := trace.heads.push (entry [data ()]) }
    else { trace with sent := trace.sent.push (entry (frameMembers role report.data)) }
  | .state =>
    { trace with states :=
        trace.states.push (entry [("state", .str (phaseName (.ofNat report.code)))]) }
  | .payload | .header | .frameEnd | .stalled => trace

/-- Plays the steps from a session and its first reports. -/
def playFrom {S : Type} (scenario : Scenario) (start : S × Array Report)
    (take : S → Step → S × Array Report) (stage : S → Handshake.Stage) (hasHeads : Bool) :
    Members := Id.run do
  let (first, reports) := start
  let mut session := first
  let mut trace := reports.foldl (·.add scenario.cfg.role [("offset", number 0)]) ({} : Trace)
  let mut received := 0
  for (step, index) in scenario.steps.zipIdx do
    let (next, reports) := take session step
    session := next
    for report in reports do
      let stamp := [("step", number index), ("offset", number (received + report.consumed))]
      trace := trace.add scenario.cfg.role stamp report
    if let .recv data := step then received := received + data.size
  return [("state", .str (stageName (stage session))), ("events", .arr trace.events),
    ("sent", .arr trace.sent), ("states", .arr trace.states)] ++
    if hasHeads then [("heads", .arr trace.heads)] else []

/-- With a setup, the connection starts before its opening handshake. -/
def play (scenario : Scenario) (setup : Option Handshake.Setup) : Members :=
  playFrom scenario (setup.elim ({ setup := { cfg := scenario.cfg } }, #[]) Session.start)
    (stage := (·.state.stage)) (hasHeads := setup.isSome) fun
    | session, .recv data => session.receive data
    | session, .send call => session.take (.call call)
    | session, .eof => session.endTransport

def playDeflate (scenario : Scenario) (setup : Deflate.Setup) : Members :=
  playFrom scenario (DeflateSession.start setup) (stage := (·.state.stage)) (hasHeads := true) fun
    | session, .recv data => session.receive data
    | session, .send call => session.take (.call call)
    | session, .eof => session.endTransport

end Oracle
