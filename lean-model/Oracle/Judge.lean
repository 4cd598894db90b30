import Oracle.Scenario
import Wsfuzz.Spec.Library.Deflate.Surroundings

/-! Reads what another implementation did in a scenario, and decides whether that is `Allowed`. -/

open Lean (Json)
open Wsfuzz Wsfuzz.Library

namespace Oracle

def stateNames : List (String × Phase) :=
  [("open", .open), ("closing", .closing), ("closed", .closed)]

def dataOf (json : Json) : Parse (List UInt8) :=
  return (← field? json "data" bytes).getD []

/-- Each type of act, with the keys that it may have and the way to read them. -/
def actTypes : List (String × List String × (Json → Parse Act)) :=
  let withData (act : List UInt8 → Act) := (["data"], fun json => act <$> dataOf json)
  let bare (act : Act) := ([], fun _ => pure act)
  [("text", withData (.message ⟨.text, ·⟩)), ("binary", withData (.message ⟨.binary, ·⟩)),
    ("ping", withData .ping), ("pong", withData .pong), ("sent", withData .wrote),
    ("close", ["code", "data"], fun json =>
      return .close (← required json "code" (natUpTo 65535)) (← dataOf json)),
    ("fail", bare .failure), ("refused", bare .refused), ("stalled", bare .stalled),
    ("allocated", bare .allocated),
    ("state", ["state"], fun json => .state <$> required json "state" (oneOf stateNames))]

def parseAct (json : Json) : Parse Act := do
  unless json matches .obj _ do throw "expected an object"
  let (keys, parse) ← required json "type" (oneOf actTypes)
  onlyKeys ("type" :: keys) json
  parse json

def traits : List (String × (Profile → Profile)) := [
  ("HIDES_PINGS", ({ · with reportsPings := false })),
  ("HIDES_PONGS", ({ · with reportsPongs := false })),
  ("HIDES_CLOSE", ({ · with reportsClose := false })),
  ("APP_ANSWERS_PINGS", ({ · with answersPings := false })),
  ("APP_ANSWERS_CLOSE", ({ · with answersClose := false })),
  ("APP_VALIDATES_UTF8", ({ · with validatesUtf8 := false })),
  ("FIXED_KEYS", ({ · with choosesKeys := false })),
  ("NO_HEAP", ({ · with noHeap := true })),
  ("ECHOES", ({ · with echoes := true })),
  ("LIMIT_PER_FRAME", ({ · with limitPerFrame := true })),
  ("LIMIT_BINDS_CONTROL", ({ · with limitBindsControl := true })),
  ("LIMIT_EXCLUSIVE", ({ · with limitExclusive := true }))]

def Scenario.script (scenario : Scenario) : Script where
  role := scenario.cfg.role
  limit := scenario.cfg.limit
  steps := scenario.steps.toList.map fun
    | .recv data => .read (Export.listOf data)
    | .send call => .call call
    | .eof => .eof

/-- The verdict at each level on a line that has `acts`. -/
def judge (json : Json) : Parse Json := do
  let keys := ["acts", "traits", "blocked", "from_callback", "connections", "deflate"]
  let script := (← parseScenario json (otherKeys := keys)).script
  let declared := (← field? json "traits" (arrayOf (oneOf traits))).getD #[]
  let profile := declared.foldl (fun profile trait => trait profile) { noHeap := false }
  let trace := (← required json "acts" (arrayOf (arrayOf parseAct))).toList.map (·.toList)
  if trace.length ≠ script.steps.length then
    throw s!"acts: expected one array for each of the {script.steps.length} steps, \
      and found {trace.length}"
  let indices (key : String) := field? json key <| arrayOf fun json => do
    let index ← natUpTo (2 ^ 32) json
    if index < trace.length then return index else throw s!"there is no step {index}"
  let blocked := (← indices "blocked").getD #[]
  let fromCallback := (← indices "from_callback").getD #[]
  let connections :=
    (← field? json "connections" (arrayOf (natUpTo (2 ^ 32)))).getD (.replicate trace.length 0)
  if connections.size ≠ trace.length then
    throw s!"connections: expected a number for each of the {trace.length} steps"
  let run := connections.toList.zip <| (plainEntries script.steps trace).mapIdx fun i entry =>
    { entry with blocked := blocked.contains i, fromCallback := fromCallback.contains i }
  let answer ← field? json "deflate" parseParameters
  let verdict (level : Level) := Json.bool <| match answer with
    | none => AllowedAmong level profile script.role script.limit run
    | some answer => Deflate.AllowedAmong level profile answer script.role script.limit run
  return .mkObj [("must", verdict .must), ("strict", verdict .strict)]

end Oracle
