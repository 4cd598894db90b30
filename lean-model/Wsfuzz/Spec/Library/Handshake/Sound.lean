import Wsfuzz.Spec.Library.Handshake.Exchange

/-!
# Heads without a flaw

The MUSTs of RFC 6455, 4.1 and 4.2.1, and what the strict level adds to them.
-/

namespace Wsfuzz.Handshake

def extensionName (element : Bytes) : Bytes := lower (element.takeWhile isTokenByte)

namespace Head

variable (h : Head)

def ListsUpgrade : Prop :=
  (elements h.upgrades).all isProtocol ∧ lists h.upgrades b#"websocket" ∧
    (elements h.connections).all isToken ∧ lists h.connections b#"upgrade"
  deriving Decidable

def HasVersion (others : List Nat) : Prop :=
  ∃ version ∈ 13 :: others, (Nat.toDigits 10 version).map (·.toUInt8) ∈ h.versions
  deriving Decidable

/-- Nothing that may come only once is repeated, and both offers are within their grammar. -/
def IsTidyRequest : Prop :=
  h.hosts.length ≤ 1 ∧ h.keys.length ≤ 1 ∧ h.versions.length ≤ 1 ∧
    isOffer isToken h.protocols ∧ isOffer isExtension h.extensions
  deriving Decidable

def OffersNoneTwice : Prop := (elements h.protocols).Pairwise (· != ·)
  deriving Decidable

/-- Each field has one of the names, which are given in lower case, or starts with `X-`. -/
def HasOnly (names : List Bytes) : Prop :=
  h.fields.all fun f => names.contains (lower f.name) || b#"x-".isPrefixOf (lower f.name)
  deriving Decidable

/-- It has neither Content-Length nor Transfer-Encoding. -/
def Unframed : Prop := h.contentLengths = [] ∧ h.transferEncodings = []
  deriving Decidable

def NamesOfferedSubprotocols (request : Head) : Prop :=
  h.protocols.all (elements request.protocols).contains
  deriving Decidable

def NamesOfferedExtensions (request : Head) : Prop :=
  isOffer isExtension h.extensions ∧ (elements h.extensions).all fun element =>
    ((elements request.extensions).map extensionName).contains (extensionName element)
  deriving Decidable

/-- The subprotocol is one that the head names, or is empty if it names none. -/
def Names (subprotocol : Bytes) : Prop :=
  h.protocols.contains subprotocol ∨ h.protocols = [] ∧ subprotocol = []
  deriving Decidable

end Head

namespace Lenient

variable (r : Lenient)

def Within (limit : Option Nat) : Prop := ∀ most ∈ limit, r.size ≤ most
  deriving Decidable

/-- The MUSTs of a request, its version and its offers aside. An address in brackets is not judged,
since implementations know more forms of it than the grammar here has. -/
def HasEssentials : Prop :=
  (∀ line ∈ r.requestLine, line.method = b#"GET" ∧
    (isTarget line.target ∨ b#"http://[".isPrefixOf (lower line.target) ∨
      b#"https://[".isPrefixOf (lower line.target)) ∧
    11 ≤ ofDecimal (line.version.filter isDigit)) ∧
  (2 ≤ r.head.hosts.length ∨ ∃ host ∈ r.head.hosts, isHost host ∨ host.head? = some b#'[') ∧
  r.head.ListsUpgrade ∧ r.head.keys.any isKey
  deriving Decidable

/-- The request has no flaw at the strict level, its version aside. -/
def IsStrictRequest (limit : Option Nat) : Prop :=
  r.HasEssentials ∧ r.requestLine.isSome ∧ r.head.IsTidyRequest ∧ r.Within limit
  deriving Decidable

/-- The request plainly asks for a WebSocket. -/
def Asks : Prop := (∃ line ∈ r.requestLine, isHttp11 line.version) ∧ r.head.ListsUpgrade
  deriving Decidable

/-- The MUSTs of a response to this request. -/
def Answers (hash : Bytes → Bytes) (request : Head) : Prop :=
  let h := r.head
  (∀ status ∈ r.status, status = 101) ∧
  h.upgrades ≠ [] ∧ h.upgrades.all (lower · == b#"websocket") ∧ lists h.connections b#"upgrade" ∧
  h.accepts ≠ [] ∧ h.accepts.all (request.keys.map (acceptValue hash)).contains ∧
  h.NamesOfferedSubprotocols request ∧ h.NamesOfferedExtensions request
  deriving Decidable

/-- What the strict level adds to those. -/
def IsTidyResponse (limit : Option Nat) : Prop :=
  let h := r.head
  r.status.isSome ∧ isHttp11 (r.start.take 8) ∧
  h.upgrades.length ≤ 1 ∧ h.accepts.length ≤ 1 ∧ h.protocols.length ≤ 1 ∧
  (elements h.connections).all isToken ∧ r.Within limit
  deriving Decidable

end Lenient

end Wsfuzz.Handshake
