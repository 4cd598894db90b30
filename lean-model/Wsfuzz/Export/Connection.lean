import Wsfuzz.Export.Fast
import Wsfuzz.Export.Report

/-! A connection: `read` for the peer's bytes, and `step` for all else. -/

namespace Wsfuzz.Export

structure Session where
  cfg : Config
  connection : Connection := {}

@[export wsfuzz_model_open]
def Session.open (isClient : Bool) (limit : UInt64) (keys : ByteArray) : Session :=
  { cfg := { role := roleOf isClient, limit := limit.toNat, keys := keyAt keys } }

@[export wsfuzz_model_receive]
def Session.receive (s : Session) (data : ByteArray) : Session × Array Report :=
  let before := s.connection.phase
  let (connection, effects) := read s.cfg s.connection data
  ({ s with connection }, Report.ofEffects before effects)

def Session.take (s : Session) (input : Input) : Session × Array Report :=
  let before := s.connection.phase
  let (connection, outputs) := step s.cfg s.connection input
  ({ s with connection }, Report.ofEffects before #[⟨0, outputs, connection.phase⟩])

/-- The call that a `wsfuzz_call` stands for. -/
def callOf (opcode : Opcode) (fin : Bool) (code : Option Nat) (data : List UInt8) : Call :=
  match opcode, code with
  | .text, _ => .start .text fin data
  | .binary, _ => .start .binary fin data
  | .continuation, _ => .continuation fin data
  | .ping, _ => .ping data
  | .pong, _ => .pong data
  | _, some code => .close code data
  | _, none => .emptyClose

@[export wsfuzz_model_send]
def Session.send (s : Session) (opcode : UInt8) (fin hasCode : Bool) (code : UInt16)
    (data : ByteArray) : Session × Array Report :=
  s.take <| .call <|
    callOf (.ofNat opcode.toNat) fin (if hasCode then some code.toNat else none) (listOf data)

@[export wsfuzz_model_end_transport]
def Session.endTransport (s : Session) : Session × Array Report := s.take .eof

end Wsfuzz.Export
