import Wsfuzz.Spec.Handshake.Valid
import Wsfuzz.Spec.Library.Handshake.Exchange

/-!
# The handshakes of an implementation that takes its freedoms

They are described by the heads that pass, with none of the demands and without the lenient reading.
-/

namespace Wsfuzz.Handshake

namespace Head

variable (h : Head)

/-- The bytes are any empty lines and then the head. Each line ends with CRLF or, if its flag is
false, with a bare LF (RFC 9112, 2.2). -/
def IsWrittenAs (bytes : Bytes) : Prop :=
  ∃ (skipped : List Bool) (lines : List (Bytes × Bool)) (last : Bool), lines.map (·.1) = h.lines ∧
    bytes = (skipped.map ([], ·) ++ lines ++ [([], last)]).flatMap fun (line : Bytes × Bool) =>
      line.1 ++ if line.2 then b#"\r\n" else b#"\n"

def HasStatus (status : Nat) : Prop :=
  h.WellFormed ∧ isText h.start ∧ ∃ minor a b c reason,
    h.start = b#"HTTP/1." ++ [minor, b#' ', a, b, c, b#' '] ++ reason ∧
      [minor, a, b, c].all isDigit ∧ ofDecimal [a, b, c] = status

/-- The head without the fields that announce a body. -/
def bodiless : Head :=
  { h with fields := h.fields.filter (lower ·.name ∉ [b#"content-length", b#"transfer-encoding"]) }

/-- A 101 to the request, with any other fields, that makes any choice among the offers. -/
structure Grants (hash : Bytes → Bytes) (request : Head) (subprotocol : Bytes) : Prop where
  formed : h.WellFormed
  switches : ∃ key, request.keys = [key] ∧ h.Switches (acceptValue hash key)
  chooses : h.Chooses (elements request.protocols) subprotocol
  extensions : Offers isExtension h.extensions
  offered : ∀ element ∈ elements h.extensions, ∃ offer ∈ elements request.extensions,
    offer.takeWhile isTokenByte = element.takeWhile isTokenByte

end Head

namespace Exchange

variable (e : Exchange) (h : Head)

/-- The head came first, perhaps in a lax form, and within any stated limit. -/
def Came : Prop :=
  ∃ bytes, h.IsWrittenAs bytes ∧ bytes <+: e.received ∧ ∀ most ∈ e.profile.headLimit, bytes.length ≤ most

/-- The head came first, written by the grammar, and no limit that it may have excuses a refusal. -/
def CamePlainly : Prop :=
  h.WellFormed ∧ h.encode <+: e.received ∧ h.encode.length ≤ 4096 ∧
    ∀ most ∈ e.profile.headLimit, h.encode.length ≤ most

/-- Its version aside, a server has no reason to refuse the request. The key's padding bits are zero. -/
def OwesAnswer : Prop :=
  e.CamePlainly h ∧ e.profile.admits ∧ h.AsksUpgrade ∧ h.HasKey ∧
    h.keys.all (·[21]?.any b#"AQgw".contains) ∧ Offers isToken h.protocols ∧ Offers isExtension h.extensions

/-- A client has no reason to fail: the response is valid, names no extension, and names a
subprotocol if any was offered. -/
def OwesOpening (request : Head) : Prop :=
  e.CamePlainly h ∧ h.extensions = [] ∧
    ∃ subprotocol, h.Grants e.hash request subprotocol ∧ (h.protocols = [] → request.protocols = [])

inductive FreeServer : Prop
  /-- It may take a request with a body, and send frames at once. -/
  | upgrades (request answer : Head) (subprotocol frames ended) :
    e.Came request → request.WellFormed → request.bodiless.IsValidRequest →
    answer.Grants e.hash request subprotocol → answer.contentLengths = [] → answer.transferEncodings = [] →
    e.before = {} → e.after = { written := answer.encode ++ frames, opened := subprotocol, ended } →
    FreeServer
  /-- It may refuse any other bytes, early or late, with any status from 300 up and any body. -/
  | refuses (refusal : Head) (status body ended) :
    refusal.HasStatus status → 300 ≤ status →
    (∀ h, e.OwesAnswer h → h.versions ≠ [b#"13"] ∧
      ∀ version, h.versions = [version] → isVersion version → refusal.versions ≠ []) →
    e.before = {} ∨ e.before = e.after → e.after = { written := refusal.encode ++ body, ended } →
    FreeServer

/-- A client that has sent this request. -/
inductive FreeClient (request : Head) : Prop
  | opens (response : Head) (subprotocol frames ended) :
    e.Came response → response.Grants e.hash request subprotocol →
    e.before = { written := request.encode } →
    e.after = { written := request.encode ++ frames, opened := subprotocol, ended } → FreeClient request
  /-- It may skip an interim response or follow a redirect, and then act on the next head. -/
  | goesOn (first : Head) (status later) :
    first.HasStatus status → status ≠ 101 → e.received = first.encode ++ later → b#"HTTP/" <:+: later →
    e.before = { written := request.encode } → e.after.acted = false → FreeClient request
  /-- It may fail on any other bytes, early or late. -/
  | fails (early) : (∀ h, ¬ e.OwesOpening h request) →
    e.before = { written := request.encode, ended := early } →
    e.after = { written := request.encode, ended := true } → FreeClient request

/-- A client may send any valid request, with any offers and other fields. -/
def Free : Prop :=
  e.HasValidStrings ∧ match e.role with
    | .server => e.FreeServer
    | .client => ∃ request : Head, request.WellFormed ∧ request.IsValidRequest ∧
      (elements request.protocols).Nodup ∧ e.FreeClient request

end Exchange

end Wsfuzz.Handshake
