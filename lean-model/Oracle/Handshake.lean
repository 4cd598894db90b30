import Oracle.Scenario
import Wsfuzz.Spec.Library.Deflate.Negotiation

/-! Reads what another implementation did in its opening handshake, and decides whether that is
`Handshake.Allowed`. -/

open Lean (Json)
open Wsfuzz

namespace Oracle

def parseProfile (json : Json) : Parse Handshake.Profile := do
  onlyKeys ["versions", "head_limit", "admits", "reports_subprotocol"] json
  return {
    versions := ((← field? json "versions" (arrayOf (natUpTo (2 ^ 64 - 1)))).getD #[]).toList
    headLimit := ← field? json "head_limit" (natUpTo (2 ^ 64 - 1))
    admits := (← field? json "admits" flag).getD true
    reportsSubprotocol := (← field? json "reports_subprotocol" flag).getD true }

def parseObservation (json : Json) : Parse Handshake.Observation := do
  onlyKeys ["written", "opened", "ended", "acted"] json
  return {
    written := (← field? json "written" bytes).getD []
    opened := ← field? json "opened" bytes
    ended := (← field? json "ended" flag).getD false
    acted := (← field? json "acted" flag).getD false }

/-- In the form that `parseParameters` reads. -/
def answerJson (answer : Deflate.Parameters) : Json :=
  let bits (value : Option Deflate.WindowBits) := Json.num (value.elim 0 (·.val + 8) : Nat)
  .mkObj [("server_no_context_takeover", .bool answer.serverNoContextTakeover),
    ("client_no_context_takeover", .bool answer.clientNoContextTakeover),
    ("server_max_window_bits", bits answer.serverMaxWindowBits),
    ("client_max_window_bits", bits answer.clientMaxWindowBits.join)]

/-- The verdict at each level on a line that has `received`, and the first demand that is unmet. -/
def judgeHandshake (json : Json) : Parse (List (String × Json)) := do
  onlyKeys ["id", "role", "handshake", "profile", "received", "before", "after", "deflate"] json
  let exchange : Handshake.Exchange := {
    role := ← parseRole json
    strings := (← field? json "handshake" parseStrings).getD {}
    profile := (← field? json "profile" parseProfile).getD {}
    received := ← required json "received" bytes
    before := ← required json "before" parseObservation
    after := ← required json "after" parseObservation }
  let deflates := (← field? json "deflate" flag).getD false
  let first := if deflates then Deflate.unmet exchange else exchange.unmet
  let unmet := [("must", first .must), ("strict", first .strict)]
  return [("allowed", .mkObj (unmet.map fun (level, name) => (level, .bool name.isNone))),
    ("unmet", .mkObj (unmet.map fun (level, name) => (level, name.elim .null .str)))] ++
    if deflates then [("agreed", (Deflate.agreement exchange).elim .null answerJson)] else []

end Oracle
