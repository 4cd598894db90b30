import Wsfuzz.Spec.Handshake.Parser

/-!
# The lenient reading of a head (RFC 9112, 2.2 and 5.2)

Another implementation may take bare LFs, leading empty lines and folds, so the judge reads them
too, and notes that they were there.
-/

namespace Wsfuzz.Handshake

def occursIn (part : Bytes) : Bytes → Bool
  | [] => part.isEmpty
  | b :: rest => part.isPrefixOf (b :: rest) || occursIn part rest

def startsWithBlank (line : Bytes) : Bool := line.head?.any isBlank

def endsWithCr (line : Bytes) : Bool := line.getLast? == some b#'\r'

def dropCr (line : Bytes) : Bytes := if endsWithCr line then line.dropLast else line

/-- A CR or a NUL inside a line. -/
def isStray (b : UInt8) : Bool := b == b#'\r' || b == 0

def blankStrays (line : Bytes) : Bytes := line.map fun b => if isStray b then b#' ' else b

/-- Appends each line that starts with a blank to the line before it. -/
def joinFolds (lines : List Bytes) : List Bytes :=
  lines.foldr (init := []) fun
    | line, next :: rest =>
      if startsWithBlank next then (line ++ next) :: rest else line :: next :: rest
    | line, [] => [line]

/-- The first head in some bytes. In its lines each CR and NUL is a space, and folds are joined. -/
structure Lenient where
  /-- An empty line has come after the start line. -/
  complete : Bool
  /-- It has leading empty lines, a bare LF, a CR or a NUL in a line, or a fold. -/
  lax : Bool
  /-- Empty until the start line is whole. -/
  start : Bytes
  lines : List Bytes := []
  size : Nat
  /-- The bytes after the head. -/
  rest : Bytes := []

def Lenient.of (bytes : Bytes) : Lenient :=
  let isEmpty (line : Bytes) := (dropCr line).isEmpty
  let whole := (bytes.splitOn b#'\n').dropLast
  let skipped := whole.takeWhile isEmpty
  let raw := (whole.dropWhile isEmpty).takeWhile (!isEmpty ·)
  let lines := raw.map dropCr
  let start := blankStrays (lines.headD [])
  match (whole.dropWhile isEmpty).dropWhile (!isEmpty ·) with
  | [] =>
    { complete := false, start, size := bytes.length
      lax := ((b#' ' :: bytes).zip bytes).any fun (a, b) => b == 0 || (a == b#'\r') != (b == b#'\n') }
  | last :: _ =>
    let size := ((skipped ++ raw ++ [last]).flatMap (· ++ b#"\n")).length
    { complete := true, start, size, rest := bytes.drop size
      lines := (joinFolds lines.tail).map blankStrays
      lax := !skipped.isEmpty || !(last :: raw).all endsWithCr || lines.any (·.any isStray) ||
        lines.tail.any startsWithBlank }

/-- `HTTP/`, a digit, a dot and a digit. -/
def isHttpVersion (bytes : Bytes) : Bool :=
  b#"HTTP/".isPrefixOf bytes &&
    match bytes.drop 5 with
    | [major, dot, minor] => isDigit major && dot == b#'.' && isDigit minor
    | _ => false

structure RequestLine where
  (method target version : Bytes)

namespace Lenient

variable (r : Lenient)

/-- Lines that are no field lines are left out. -/
def head : Head := ⟨r.start, (r.lines.filter isFieldLine).map .ofLine⟩

def Malformed : Prop := r.lines.all isFieldLine = false
  deriving Decidable

def Odd : Prop := r.lax ∨ r.Malformed
  deriving Decidable

/-- An implementation may have a limit that this head passes. -/
def Large : Prop := 4096 < r.size ∨ 32 < r.lines.length
  deriving Decidable

/-- Another head may follow. -/
def Followed : Prop := occursIn b#"HTTP/" r.rest
  deriving Decidable

def requestLine : Option RequestLine :=
  match r.start.splitOn b#' ' with
  | [method, target, version] => if isHttpVersion version then some ⟨method, target, version⟩ else none
  | _ => none

def status : Option Nat :=
  let digits := (r.start.drop 9).take 3
  if isHttpVersion (r.start.take 8) ∧ r.start[8]? = some b#' ' ∧ digits.length = 3 ∧
      digits.all isDigit ∧ r.start[12]?.all (· == b#' ')
  then some (ofDecimal digits) else none

def IsInterim : Prop := r.complete ∧ ∃ status ∈ r.status, status / 100 = 1 ∧ status ≠ 101
  deriving Decidable

/-- The first head in what a server wrote that is not an interim response. -/
def answer (written : Bytes) : Lenient := skip written.length (.of written)
where
  skip : Nat → Lenient → Lenient
    | 0, r => r
    | most + 1, r => if r.IsInterim then skip most (.of r.rest) else r

end Lenient

end Wsfuzz.Handshake
