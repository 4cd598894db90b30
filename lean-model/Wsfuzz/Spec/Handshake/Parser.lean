import Wsfuzz.Spec.Handshake.Setup

/-!
# Reading and checking a head

The two tables are those of docs/behaviour.md, row by row.
-/

namespace Wsfuzz.Handshake

/-- The part of a head that has come. -/
structure Pending where
  /-- The whole lines, the latest first, without their CRLF. -/
  lines : List Bytes := []
  /-- The bytes after them, the latest first. -/
  reversed : Bytes := []
  size : Nat := 0
  deriving DecidableEq

inductive Progress
  | more (pending : Pending)
  | whole (lines : List Bytes)
  | broken (fault : Fault)

@[inline] def Pending.next (limit : Nat) (p : Pending) (b : UInt8) : Progress :=
  if limit ≤ p.size then .broken .longHead
  else if b ≠ b#'\n' then .more { p with reversed := b :: p.reversed, size := p.size + 1 }
  else if p.reversed.head? ≠ some b#'\r' then .broken .badLine
  else if p.reversed.tail.isEmpty then .whole p.lines.reverse
  else .more { lines := p.reversed.tail.reverse :: p.lines, size := p.size + 1 }

/-- Cuts a line at its first colon. -/
def Field.ofLine (line : Bytes) : Field :=
  ⟨line.takeWhile (· != b#':'), (line.dropWhile (· != b#':')).tail⟩

def isFieldLine (line : Bytes) : Bool := line.contains b#':' && (Field.ofLine line).isWellFormed

def Head.ofLines (lines : List Bytes) : Head := ⟨lines.headD [], lines.tail.map .ofLine⟩

def isRequestLine (line : Bytes) : Bool :=
  match line.splitOn b#' ' with
  | [method, target, version] => method == b#"GET" && isTarget target && isHttp11 version
  | _ => false

def isSwitchingLine (line : Bytes) : Bool :=
  isHttp11 (line.take 8) && b#" 101 ".isPrefixOf (line.drop 8) && isText (line.drop 13)

/-- There is one value, and it passes the test. -/
def isSole (test : Bytes → Bool) : List Bytes → Bool
  | [value] => test value
  | _ => false

/-- The fault of the first row that is not met. -/
def firstFault : List (Bool × Fault) → Option Fault
  | [] => none
  | (met, fault) :: rows => if met then firstFault rows else some fault

def requestFault (lines : List Bytes) : Option Fault :=
  let h := Head.ofLines lines
  firstFault [
    (isRequestLine h.start, .badRequest),
    (lines.tail.all isFieldLine, .badLine),
    (h.hosts.length ≤ 1, .badLine),
    (isSole isHost h.hosts, .badRequest),
    ((elements h.upgrades).all isProtocol && lists h.upgrades b#"websocket", .badRequest),
    ((elements h.connections).all isToken && lists h.connections b#"upgrade", .badRequest),
    (!h.hasBody, .badRequest),
    (isSole isVersion h.versions, .badVersion),
    (h.versions == [b#"13"], .otherVersion),
    (isSole isKey h.keys, .badKey),
    (isOffer isToken h.protocols, .badSubprotocol),
    (isOffer isExtension h.extensions, .badExtension)]

def responseFault (s : Setup) (lines : List Bytes) : Option Fault :=
  let h := Head.ofLines lines
  firstFault [
    (isSwitchingLine h.start, .badResponse),
    (lines.tail.all isFieldLine, .badLine),
    (h.upgrades.map lower == [b#"websocket"], .badResponse),
    ((elements h.connections).all isToken && lists h.connections b#"upgrade", .badResponse),
    (h.accepts == [acceptValue s.hash s.key], .badResponse),
    (h.extensions.isEmpty, .badExtension),
    (h.protocols.isEmpty || isSole s.subprotocols.contains h.protocols, .badSubprotocol)]

end Wsfuzz.Handshake
