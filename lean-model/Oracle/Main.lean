import Oracle.Handshake
import Oracle.Judge
import Oracle.Trace

/-! The stand-alone oracle: one line of JSON out for each line of JSON in. -/

open Lean (Json)
open Oracle

def usage := "usage: oracle < scenarios.jsonl

Reads one scenario a line, and writes the model's trace of each as a line of JSON. For example:
  {\"role\": \"client\", \"steps\": [{\"recv\": \"81026869\"}, {\"send\": \"close\"}]}
A scenario with \"acts\" holds another implementation's trace, and is answered with a verdict.
So is a line with \"received\", which holds another implementation's opening handshake.
Exits with 2 if any line was malformed. docs/oracle.md gives the format."

def judgeOrPlay (json : Json) : Parse Members := do
  if (json.getObjVal? "acts").isOk then return [("allowed", ← judge json)]
  else if (json.getObjVal? "received").isOk then judgeHandshake json
  else
    let scenario ← parseScenario json (otherKeys := ["handshake", "deflate"])
    match ← field? json "handshake" (parseSetup scenario.cfg),
        ← field? json "deflate" parseParameters with
    | none, some _ => throw "\"deflate\" needs \"handshake\""
    | some setup, some wishes => return playDeflate scenario ⟨setup, wishes⟩
    | setup, none => return play scenario setup

/-- The answer to a line, and whether the line was well formed. -/
def answer (lineNumber : Nat) (line : String) : Json × Bool :=
  let json := parseJson line
  let id := (json >>= (·.getObjVal? "id")).toOption.toList.map ("id", ·)
  match json >>= judgeOrPlay with
  | .ok members => (.mkObj (id ++ members), true)
  | .error why => (.mkObj (id ++ [("error", .str why), ("line", number lineNumber)]), false)

def serve (input output : IO.FS.Stream) : IO Bool := do
  let mut allWell := true
  let mut lineNumber := 0
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    lineNumber := lineNumber + 1
    let line := (line.dropPrefix '\uFEFF').trimAsciiEnd
    if line.isEmpty then continue
    let (json, well) := answer lineNumber line.copy
    allWell := allWell && well
    output.putStrLn json.compress
    output.flush
  return allWell

def main : List String → IO UInt32
  | [] => return if ← serve (← IO.getStdin) (← IO.getStdout) then 0 else 2
  | ["--help"] | ["-h"] => do IO.println usage; return 0
  | _ => do IO.eprintln usage; return 2
