import Lean.Data.Json.Parser
import Lean.Data.Json.Printer
import Oracle.Hex

/-! Strict reading of JSON, with errors that say where and why. -/

open Lean (Json)

namespace Oracle

abbrev Parse := Except String

def within {α} (place : String) (parse : Parse α) : Parse α := parse.mapError (s!"{place}: {·}")

/-- Counts the keys in a JSON text. Refuses what would overflow the stack of Lean's parser or make
it compute a huge number. -/
def screen (text : String) : Parse Nat := do
  let mut (keys, depth, digits) := (0, 0, 0)
  let mut (quoted, escaped) := (false, false)
  for c in text do
    if quoted then
      quoted := escaped || c != '"'
      escaped := !escaped && c == '\\'
      continue
    if digits > 0 && c.toLower == 'e' then throw "a number has an exponent"
    digits := if c.isDigit then digits + 1 else 0
    match c with
    | '"' => quoted := true
    | ':' => keys := keys + 1
    | '[' | '{' => depth := depth + 1
    | ']' | '}' => depth := depth - 1
    | _ => pure ()
    if digits > 64 then throw "a number has more than 64 digits"
    if depth > 64 then throw "nested more than 64 deep"
  return keys

partial def countKeys : Json → Nat
  | .arr items => (items.map countKeys).sum
  | .obj members => members.foldl (fun n _ value => n + 1 + countKeys value) 0
  | _ => 0

def parseJson (text : String) : Parse Json := do
  -- Lean reads bytes that are not UTF-8 as this character.
  if text.contains '\uFFFD' then throw "not UTF-8"
  let keys ← screen text
  let json ← within "not JSON" (Json.parse text)
  if countKeys json != keys then throw "a key is repeated"
  return json

def onlyKeys (allowed : List String) : Json → Parse Unit
  | .obj members => members.forM fun key _ => do
    unless allowed.contains key do throw s!"unknown key {key.quote}; expected one of {allowed}"
  | _ => throw "expected an object"

def field? {α} (object : Json) (key : String) (parse : Json → Parse α) : Parse (Option α) :=
  (object.getObjVal? key).toOption.mapM (within key ∘ parse)

def required {α} (object : Json) (key : String) (parse : Json → Parse α) : Parse α := do
  let some value ← field? object key parse | throw s!"{key.quote} is missing"
  return value

def natUpTo (most : Nat) (json : Json) : Parse Nat := do
  if let .ok n := json.getNat? then if n ≤ most then return n
  throw s!"expected a whole number from 0 to {most}"

def flag : Json → Parse Bool
  | .bool b => return b
  | _ => throw "expected true or false"

def hex : Json → Parse ByteArray
  | .str text => ofHex text
  | _ => throw "expected a string of hex digits"

def oneOf {α} (choices : List (String × α)) (json : Json) : Parse α :=
  (json.getStr?.toOption >>= (List.lookup · choices)).elim
    (throw s!"expected one of {choices.map (·.1)}") pure

def arrayOf {α} (parse : Json → Parse α) : Json → Parse (Array α)
  | .arr items => items.mapIdxM fun i item => within s!"item {i}" (parse item)
  | _ => throw "expected an array"

end Oracle
