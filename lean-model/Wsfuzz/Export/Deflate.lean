import Wsfuzz.Export.Connection
import Wsfuzz.Spec.Deflate.Step

/-! A connection with permessage-deflate turned on. -/

namespace Wsfuzz.Export

def Report.ofDeflate (consumed : Nat) : Deflate.Output → Report
  | .usual output => .ofHandshake consumed output
  | .failed fault => { consumed, type := .fail, code := fault.code, rule := fault.id }

/-- Each effect's outputs, and then its phase if that is new. -/
def Report.ofDeflateEffects (stage : Handshake.Stage) (effects : Array Deflate.Effect) :
    Array Report :=
  let add := fun (before, reports) ⟨consumed, outputs, stage⟩ =>
    let reports := reports ++ outputs.map (Report.ofDeflate consumed)
    (stage, reports ++ Report.ofEffects before #[⟨consumed, [], stage⟩])
  (effects.foldl add (stage, #[])).2

structure DeflateSession where
  setup : Deflate.Setup
  state : Deflate.State

namespace DeflateSession

def start (setup : Deflate.Setup) : DeflateSession × Array Report :=
  let (state, outputs) := Deflate.start setup
  ({ setup, state }, Report.ofDeflateEffects .handshaking #[⟨0, outputs, state.stage⟩])

/-- From 8 to 15. Any other number stands for no parameter. -/
def windowBitsOf (n : Nat) : Option Deflate.WindowBits :=
  if h : 8 ≤ n ∧ n ≤ 15 then some ⟨n - 8, by omega⟩ else none

def wishesOf (serverNoTakeover clientNoTakeover : Bool) (serverBits clientBits : Nat) :
    Deflate.Parameters :=
  ⟨serverNoTakeover, clientNoTakeover, windowBitsOf serverBits, (windowBitsOf clientBits).map some⟩

/-- Starts again with the setup of a plain session, and with compression turned on. -/
@[export wsfuzz_model_deflate_start]
def ofSession (s : Session) (serverNoTakeover clientNoTakeover : Bool)
    (serverBits clientBits : UInt8) : DeflateSession × Array Report :=
  start ⟨s.setup, wishesOf serverNoTakeover clientNoTakeover serverBits.toNat clientBits.toNat⟩

@[export wsfuzz_model_deflate_receive]
def receive (s : DeflateSession) (data : ByteArray) : DeflateSession × Array Report :=
  let ⟨setup, state⟩ := s
  let before := state.stage
  let (state, effects) := Deflate.read setup state data
  (⟨setup, state⟩, Report.ofDeflateEffects before effects)

def take (s : DeflateSession) (input : Input) : DeflateSession × Array Report :=
  let before := s.state.stage
  let (state, outputs) := Deflate.step s.setup s.state input
  ({ s with state }, Report.ofDeflateEffects before #[⟨0, outputs, state.stage⟩])

@[export wsfuzz_model_deflate_send]
def send (s : DeflateSession) (opcode : UInt8) (fin hasCode : Bool) (code : UInt16)
    (data : ByteArray) : DeflateSession × Array Report :=
  s.take <| .call <|
    callOf (.ofNat opcode.toNat) fin (if hasCode then some code.toNat else none) (listOf data)

@[export wsfuzz_model_deflate_end_transport]
def endTransport (s : DeflateSession) : DeflateSession × Array Report := s.take .eof

end DeflateSession

end Wsfuzz.Export
