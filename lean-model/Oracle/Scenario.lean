import Oracle.Json
import Wsfuzz.Export

/-! A scenario, read from JSON. docs/oracle.md gives the format. -/

open Lean (Json)
open Wsfuzz

namespace Oracle

inductive Step
  | recv (data : ByteArray)
  | send (call : Call)
  | eof

structure Scenario where
  cfg : Config
  steps : Array Step

def parseCall (json : Json) (opcode : Opcode) : Parse Call := do
  let extra := if opcode = .close then ["code"] else if opcode.isControl then [] else ["fin"]
  onlyKeys ("send" :: "data" :: extra) json
  let data := (← field? json "data" hex).getD .empty
  let fin := (← field? json "fin" flag).getD true
  let code ← field? json "code" (natUpTo 65535)
  if opcode = .close ∧ code.isNone ∧ !data.isEmpty then throw "a Close with a reason needs a code"
  return Export.callOf opcode fin code (Export.listOf data)

def opcodes : List (String × Opcode) :=
  [("text", .text), ("binary", .binary), ("cont", .continuation), ("ping", .ping), ("pong", .pong),
    ("close", .close)]

def parseStep (json : Json) : Parse Step := do
  if let some opcode ← field? json "send" (oneOf opcodes) then
    return .send (← parseCall json opcode)
  if let some data ← field? json "recv" hex then
    onlyKeys ["recv"] json
    return .recv data
  onlyKeys ["recv", "send", "eof"] json
  if (← field? json "eof" flag) == some true then return .eof
  throw "expected \"recv\", \"send\" or \"eof\": true"

def parseKeys (json : Json) : Parse ByteArray := do
  let keys ← arrayOf hex json
  if keys.isEmpty || keys.any (·.size != 4) then throw "expected one or more keys of four bytes"
  return keys.foldl (· ++ ·) .empty

/-- The same as in a `.ws` file. -/
def defaultKeys : ByteArray :=
  ⟨#[0x37, 0xFA, 0x21, 0x3D, 0xA1, 0x08, 0xC6, 0x5E, 0x00, 0x9B, 0xFF, 0x74]⟩

def parseScenario (json : Json) : Parse Scenario := do
  onlyKeys ["id", "role", "limit", "keys", "steps"] json
  let role := (← field? json "role" (oneOf [("server", .server), ("client", .client)])).getD .server
  let limit := (← field? json "limit" (natUpTo (2 ^ 64 - 1))).getD (2 ^ 24)
  let keys := (← field? json "keys" parseKeys).getD defaultKeys
  let some steps ← field? json "steps" (arrayOf parseStep) | throw "\"steps\" is missing"
  return { cfg := { role, limit, keys := Export.keyAt keys }, steps }

end Oracle
