import Wsfuzz.Export.Fast
import Wsfuzz.Export.Report

/-! A connection: `read` for the peer's bytes, and `step` for all else. -/

namespace Wsfuzz.Export

def fastHandshakeRead (s : Handshake.Setup) (state : Handshake.State) (data : ByteArray) :=
  Handshake.readWith (fastRead s.cfg) s state data

/-- `Handshake.read` was compiled before `read_eq_fastRead`, so it needs a replacement of its own. -/
@[csimp] theorem handshakeRead_eq : @Handshake.read = @fastHandshakeRead := by
  funext s state data; rw [Handshake.read, read_eq_fastRead, fastHandshakeRead]

structure Session where
  setup : Handshake.Setup
  state : Handshake.State := .past {}

/-- A connection whose opening handshake is over. -/
@[export wsfuzz_model_open]
def Session.open (isClient : Bool) (limit : UInt64) (keys : ByteArray) : Session :=
  { setup := { cfg := { role := roleOf isClient, limit := limit.toNat, keys := keyAt keys } } }

def Session.start (setup : Handshake.Setup) : Session × Array Report :=
  let (state, outputs) := Handshake.start setup
  ({ setup, state }, Report.ofEffects .handshaking #[⟨0, outputs, state.stage⟩])

/-- Takes a new session back to before its handshake. -/
@[export wsfuzz_model_shake_hands]
def Session.shakeHands (s : Session) (path host origin : ByteArray)
    (subprotocols names values : Array ByteArray) (headLimit : UInt64) (nonce : ByteArray) :
    Session × Array Report :=
  Session.start {
    cfg := s.setup.cfg, path := listOf path, host := listOf host, origin := listOf origin
    subprotocols := subprotocols.toList.map listOf
    fields := (names.toList.map listOf).zip (values.toList.map listOf)
    headLimit := headLimit.toNat, nonce := .ofFn (nonce[·.val]?.getD 0) }

@[export wsfuzz_model_receive]
def Session.receive (s : Session) (data : ByteArray) : Session × Array Report :=
  let before := s.state.stage
  let (state, effects) := Handshake.read s.setup s.state data
  ({ s with state }, Report.ofEffects before effects)

def Session.take (s : Session) (input : Input) : Session × Array Report :=
  let before := s.state.stage
  let (state, outputs) := Handshake.step s.setup s.state input
  ({ s with state }, Report.ofEffects before #[⟨0, outputs, state.stage⟩])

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
