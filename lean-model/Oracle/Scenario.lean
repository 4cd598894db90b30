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

def bytes (json : Json) : Parse (List UInt8) := Export.listOf <$> hex json

def parseRole (json : Json) : Parse Role :=
  return (← field? json "role" (oneOf [("server", .server), ("client", .client)])).getD .server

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

def parseScenario (json : Json) (otherKeys : List String := []) : Parse Scenario := do
  onlyKeys (["id", "role", "limit", "keys", "steps"] ++ otherKeys) json
  let role ← parseRole json
  let limit := (← field? json "limit" (natUpTo (2 ^ 64 - 1))).getD (2 ^ 24)
  let keys := (← field? json "keys" parseKeys).getD defaultKeys
  let steps ← required json "steps" (arrayOf parseStep)
  return { cfg := { role, limit, keys := Export.keyAt keys }, steps }

def parseField (json : Json) : Parse (List UInt8 × List UInt8) := do
  let #[name, value] ← arrayOf bytes json | throw "expected a name and a value"
  return (name, value)

def parseStrings (json : Json) (otherKeys : List String := []) : Parse Handshake.Strings := do
  onlyKeys (["path", "host", "origin", "subprotocols", "fields"] ++ otherKeys) json
  let usual : Handshake.Strings := {}
  return {
    path := (← field? json "path" bytes).getD usual.path
    host := (← field? json "host" bytes).getD usual.host
    origin := (← field? json "origin" bytes).getD []
    subprotocols := ((← field? json "subprotocols" (arrayOf bytes)).getD #[]).toList
    fields := ((← field? json "fields" (arrayOf parseField)).getD #[]).toList }

def parseNonce (json : Json) : Parse (Vector UInt8 16) := do
  let nonce ← hex json
  if size : nonce.data.size = 16 then return ⟨nonce.data, size⟩ else throw "expected 16 bytes"

def parseSetup (cfg : Config) (json : Json) : Parse Handshake.Setup := do
  let usual : Handshake.Setup := { cfg, toStrings := ← parseStrings json ["head_limit", "nonce"] }
  return { usual with
    headLimit := (← field? json "head_limit" (natUpTo (2 ^ 64 - 1))).getD usual.headLimit
    nonce := (← field? json "nonce" parseNonce).getD usual.nonce }

def parseBits (json : Json) : Parse Nat := do
  if let .ok n := json.getNat? then if n = 0 ∨ 8 ≤ n ∧ n ≤ 15 then return n
  throw "expected a whole number from 8 to 15, or 0"

/-- The application's wishes, or an answer. -/
def parseParameters (json : Json) : Parse Deflate.Parameters := do
  onlyKeys ["server_no_context_takeover", "client_no_context_takeover", "server_max_window_bits",
    "client_max_window_bits"] json
  return Export.DeflateSession.wishesOf
    ((← field? json "server_no_context_takeover" flag).getD false)
    ((← field? json "client_no_context_takeover" flag).getD false)
    ((← field? json "server_max_window_bits" parseBits).getD 0)
    ((← field? json "client_max_window_bits" parseBits).getD 0)

end Oracle
