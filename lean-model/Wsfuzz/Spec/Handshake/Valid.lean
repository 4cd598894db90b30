import Wsfuzz.Spec.Handshake.Setup

/-!
# Valid heads (RFC 6455, 4.1 and 4.2.1)

Bytes are a valid head if they are the `encode` of one. Nothing here uses the parser.
-/

namespace Wsfuzz.Handshake

/-- Each element of the list passes the test, and one is the word in any case. -/
def ListsWord (isElement : Bytes → Bool) (values : List Bytes) (word : Bytes) : Prop :=
  (∀ element ∈ elements values, isElement element) ∧ ∃ element ∈ elements values, lower element = word
  deriving Decidable

/-- The field is absent, or lists one or more elements that all pass the test. -/
def Offers (isElement : Bytes → Bool) (values : List Bytes) : Prop :=
  values = [] ∨ elements values ≠ [] ∧ ∀ element ∈ elements values, isElement element
  deriving Decidable

/-- The bytes can be a line of a head, other than its last. -/
def IsLine (line : Bytes) : Prop := line ≠ [] ∧ b#'\n' ∉ line
  deriving Decidable

namespace Head

variable (h : Head)

def WellFormed : Prop := IsLine h.start ∧ ∀ f ∈ h.fields, isToken f.name ∧ isText f.text
  deriving Decidable

/-- A GET of HTTP/1.1 or later, with no body, that asks for the upgrade. -/
structure AsksUpgrade : Prop where
  start : ∃ target version, h.start = b#"GET " ++ target ++ b#' ' :: version ∧
    isTarget target ∧ isHttp11 version
  host : ∃ host, h.hosts = [host] ∧ isHost host
  upgrade : ListsWord isProtocol h.upgrades b#"websocket"
  connection : ListsWord isToken h.connections b#"upgrade"
  noBody : h.transferEncodings = [] ∧ ∀ length ∈ h.contentLengths, length = b#"0"

/-- It has one key, of 22 base64 digits and `==`, which is how 16 bytes are written. -/
def HasKey : Prop :=
  ∃ digits, h.keys = [digits ++ b#"=="] ∧ digits.length = 22 ∧ ∀ b ∈ digits, isBase64Digit b

structure IsValidRequest : Prop where
  asks : h.AsksUpgrade
  version : h.versions = [b#"13"]
  key : h.HasKey
  protocols : Offers isToken h.protocols
  extensions : Offers isExtension h.extensions

/-- A 101 with this accept value. -/
structure Switches (accept : Bytes) : Prop where
  start : ∃ version reason, h.start = version ++ b#" 101 " ++ reason ∧ isHttp11 version ∧ isText reason
  upgrade : ∃ value, h.upgrades = [value] ∧ lower value = b#"websocket"
  connection : ListsWord isToken h.connections b#"upgrade"
  accept : h.accepts = [accept]

/-- It names this subprotocol, which is one of those offered, or none if that is empty. -/
def Chooses (offered : List Bytes) (subprotocol : Bytes) : Prop :=
  if subprotocol = [] then h.protocols = [] else h.protocols = [subprotocol] ∧ subprotocol ∈ offered
  deriving Decidable

structure IsValidResponse (s : Setup) : Prop where
  switches : h.Switches (acceptValue s.hash s.key)
  extensions : h.extensions = []
  protocol : h.protocols = [] ∨ ∃ subprotocol ∈ s.subprotocols, h.protocols = [subprotocol]

/-- A response with this error status. A 426 names the version that is spoken (4.2.2). -/
def IsRefusal (status : Nat) : Prop :=
  h.WellFormed ∧ 400 ≤ status ∧ status ≤ 599 ∧
    b#"HTTP/1.1 " ++ (Nat.toDigits 10 status).map (·.toUInt8) ++ b#" " <+: h.start ∧
    (status = 426 → h.versions = [b#"13"])
  deriving Decidable

end Head

/-- The head can be taken apart, and is within the limit. -/
def Setup.Reads (s : Setup) (h : Head) : Prop := h.WellFormed ∧ h.encode.length ≤ s.headLimit
  deriving Decidable

/-- It gets as far as to wait for the peer's head. A client must be able to write its request. -/
def Setup.Waits (s : Setup) : Prop := s.cfg.role = .client → s.FitRequest
  deriving Decidable

/-- The head is valid for the role, and the application's strings let the connection open. -/
def Setup.Takes (s : Setup) (h : Head) : Prop :=
  s.Reads h ∧ match s.cfg.role with
    | .server => h.IsValidRequest ∧ s.hasValidFields
    | .client => h.IsValidResponse s ∧ s.FitRequest

end Wsfuzz.Handshake
