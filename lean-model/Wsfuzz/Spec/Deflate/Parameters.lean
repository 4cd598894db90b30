import Wsfuzz.Spec.Handshake.Head
import Wsfuzz.Spec.Interface

/-!
# Offers and answers (RFC 7692, 5 and 7.1)
-/

namespace Wsfuzz.Deflate

open Handshake

def extensionToken : Bytes := b#"permessage-deflate"

/-- The base-2 logarithm of a window's size, less 8. -/
abbrev WindowBits := Fin 8

def WindowBits.min (a b : WindowBits) : WindowBits := if a ≤ b then a else b

/-- In decimal, with no leading zero. -/
def WindowBits.digits (bits : WindowBits) : Bytes :=
  [b#"8", b#"9", b#"10", b#"11", b#"12", b#"13", b#"14", b#"15"].getD bits []

/-- What a value that `isParameter` admits stands for, quoted or not. -/
def unquoted (value : Bytes) : Bytes := value.filter fun b => b != b#'"' && b != b#'\\'

def WindowBits.parse (value : Bytes) : Option WindowBits :=
  let digits := unquoted value
  (List.finRange 8).find? (WindowBits.digits · == digits)

inductive Parameter
  | serverNoContextTakeover
  | clientNoContextTakeover
  | serverMaxWindowBits (bits : WindowBits)
  | clientMaxWindowBits (bits : Option WindowBits)
  deriving DecidableEq

namespace Parameter

def name : Parameter → Bytes
  | serverNoContextTakeover => b#"server_no_context_takeover"
  | clientNoContextTakeover => b#"client_no_context_takeover"
  | serverMaxWindowBits _ => b#"server_max_window_bits"
  | clientMaxWindowBits _ => b#"client_max_window_bits"

def encode (p : Parameter) : Bytes :=
  match p with
  | serverMaxWindowBits bits | clientMaxWindowBits (some bits) => p.name ++ b#'=' :: bits.digits
  | _ => p.name

/-- Reads a word that `isParameter` admits. An unknown or ill-valued parameter gives `none`. -/
def parse (word : Bytes) : Option Parameter :=
  match (word.splitOn b#'=').map trim with
  | [name] =>
    [serverNoContextTakeover, clientNoContextTakeover, clientMaxWindowBits none].find?
      (·.name == name)
  | [name, value] => (WindowBits.parse value).bind fun bits =>
    [serverMaxWindowBits bits, clientMaxWindowBits (some bits)].find? (·.name == name)
  | _ => none

end Parameter

/-- An offer, an answer, or the application's wishes. -/
structure Parameters where
  serverNoContextTakeover : Bool := false
  clientNoContextTakeover : Bool := false
  serverMaxWindowBits : Option WindowBits := none
  /-- An offer may have it with no value. -/
  clientMaxWindowBits : Option (Option WindowBits) := none
  deriving DecidableEq

namespace Parameters

def toList (p : Parameters) : List Parameter :=
  (if p.serverNoContextTakeover then [.serverNoContextTakeover] else []) ++
  (if p.clientNoContextTakeover then [.clientNoContextTakeover] else []) ++
  p.serverMaxWindowBits.toList.map .serverMaxWindowBits ++
  p.clientMaxWindowBits.toList.map .clientMaxWindowBits

/-- The element of Sec-WebSocket-Extensions. -/
def encode (p : Parameters) : Bytes := extensionToken ++ p.toList.flatMap (b#"; " ++ ·.encode)

/-- Gives `none` if the parameter is there already. -/
def add (p : Parameters) : Parameter → Option Parameters
  | .serverNoContextTakeover =>
    if p.serverNoContextTakeover then none else some { p with serverNoContextTakeover := true }
  | .clientNoContextTakeover =>
    if p.clientNoContextTakeover then none else some { p with clientNoContextTakeover := true }
  | .serverMaxWindowBits bits =>
    if p.serverMaxWindowBits.isSome then none else some { p with serverMaxWindowBits := some bits }
  | .clientMaxWindowBits bits =>
    if p.clientMaxWindowBits.isSome then none else some { p with clientMaxWindowBits := some bits }

/-- The answer grants what the offer asks of the server, and asks only what the client offered. -/
def Fits (answer offer : Parameters) : Prop :=
  (offer.serverNoContextTakeover → answer.serverNoContextTakeover) ∧
  (∀ most ∈ offer.serverMaxWindowBits, ∃ bits ∈ answer.serverMaxWindowBits, bits ≤ most) ∧
  (answer.clientMaxWindowBits.isSome → offer.clientMaxWindowBits.isSome)
  deriving Decidable

/-- Under this answer, the role's messages may refer to its earlier ones. -/
def takesOver (answer : Parameters) : Role → Bool
  | .server => !answer.serverNoContextTakeover
  | .client => !answer.clientNoContextTakeover

/-- Under this answer, the greatest distance that the role may send. -/
def window (answer : Parameters) (sender : Role) : Nat :=
  let bits :=
    if sender = .server then answer.serverMaxWindowBits else answer.clientMaxWindowBits.join
  2 ^ (8 + (bits.getD 7).val)

/-- The offer of a client with these wishes. A window of 15 bits is written with no value. -/
def offer (wishes : Parameters) : Parameters :=
  { wishes with clientMaxWindowBits := wishes.clientMaxWindowBits.map (·.filter (· ≠ 7)) }

/-- The answer of a server with these wishes. -/
def answer (wishes offer : Parameters) : Parameters where
  serverNoContextTakeover := offer.serverNoContextTakeover || wishes.serverNoContextTakeover
  clientNoContextTakeover := offer.clientNoContextTakeover || wishes.clientNoContextTakeover
  serverMaxWindowBits := offer.serverMaxWindowBits.merge .min wishes.serverMaxWindowBits
  clientMaxWindowBits := offer.clientMaxWindowBits.bind fun bits =>
    (bits.merge WindowBits.min wishes.clientMaxWindowBits.join).map some

end Parameters

/-- The name of an element of Sec-WebSocket-Extensions. -/
def nameOf (element : Bytes) : Bytes := trim ((element.splitOn b#';').headD [])

/-- The element is named permessage-deflate, in any case. -/
def isDeflate (element : Bytes) : Bool := lower (nameOf element) == extensionToken

/-- The parameters of an element that `isExtension` admits, if it is a valid offer. -/
def validOffer (element : Bytes) : Option Parameters :=
  if nameOf element == extensionToken then
    (element.splitOn b#';').tail.foldlM (fun p word => (Parameter.parse word).bind p.add) {}
  else none

/-- The same for a valid answer, in which `client_max_window_bits` needs a value. -/
def validAnswer (element : Bytes) : Option Parameters :=
  (validOffer element).filter (·.clientMaxWindowBits ≠ some none)

end Wsfuzz.Deflate
