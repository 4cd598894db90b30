import Wsfuzz.Spec.Library.Handshake.Sound

/-!
# The handshakes that another implementation is allowed

`Allowed` makes each demand that `demands` lists for the role. The other definitions say when a
demand applies. The C++ judge is tested against it.
-/

namespace Wsfuzz.Handshake

open Library (Level)

/-- A line would start with the word that the fuzzer's strings carry for this purpose. -/
def isMarked (bytes : Bytes) : Bool := occursIn b#"\rInjected" bytes || occursIn b#"\nInjected" bytes

namespace Exchange

variable (e : Exchange) (level : Level)

/-! ## Both roles -/

/-- H-01, H-06. -/
def ActsOnlyWhenOpen : Prop := e.after.acted = false
  deriving Decidable

/-- Implementations read an odd head in several ways, so no MUST rests on what it says. -/
def Binds : Prop := level = .strict ∨ ¬ e.theirs.Odd
  deriving Decidable

/-- Its handshake is judged. A server may refuse one request and upgrade the next. A client may
decline to ask, and what it makes of strings that no head can hold is free. -/
def Judged : Prop :=
  if e.role = .server then
    e.theirs.complete ∧ ¬ (e.after.opened.isSome ∧ e.ours.status.any (· != 101) ∧ e.theirs.Followed)
  else e.HasValidStrings ∧ e.before.written ≠ []
  deriving Decidable

/-- H-11. It does not open before the head's end, though it may see another end in a lax head. -/
def WaitsForHead : Prop :=
  e.role = .server ∨ e.Judged → e.Binds level → e.Opens e.before → e.theirs.complete ∧ e.theirs.lax
  deriving Decidable

/-- What it wrote, less any frames that answer the peer's, since a Pong may hold any bytes. -/
def writtenHeads : Bytes :=
  let written := e.after.written
  let last : Lenient := if e.role = .server then .answer written else .of written
  if e.theirs.rest = [] then written else written.take (written.length - last.rest.length)

/-- H-13. A field's name may hold the word by right, and a server may quote the request. -/
def AddsNoLine : Prop :=
  let s := e.strings
  let inFields := s.fields.any fun field => isMarked field.1 || isMarked field.2
  let marked :=
    if e.role = .server then
      level = .strict ∧ inFields ∧ e.Judged ∧ occursIn b#"Injected" e.received = false
    else if inFields ∨ isMarked s.origin then level = .strict
    else (s.path :: s.host :: s.subprotocols).any isMarked
  marked → isMarked e.writtenHeads →
    s.fields.any fun field => b#"injected".isPrefixOf (lower (field.1.filter isTokenByte))
  deriving Decidable

/-! ## A server that opens -/

/-- H-01 to H-03, H-07, H-08, H-10, H-12. Lines that start with a blank may be skipped if they
follow the start line (RFC 9112, 2.2). -/
def RequestIsSound : Prop :=
  let r := e.theirs
  e.Judged → e.Opens e.after → e.Binds level →
    r.HasEssentials ∧ r.head.HasVersion e.profile.versions ∧
    (e.ours.head.protocols ≠ [] → isOffer isToken r.head.protocols) ∧
    (e.ours.head.extensions ≠ [] → isOffer isExtension r.head.extensions) ∧
    (level = .strict →
      r.IsStrictRequest e.profile.headLimit ∧ (r.lines.dropWhile startsWithBlank).all isFieldLine)
  deriving Decidable

/-- It opens, and no string of its application excuses a bad answer. -/
def Upgrades : Prop := e.Judged ∧ e.Opens e.after ∧ e.HasValidStrings
  deriving Decidable

/-- H-04. -/
def AnswerIsValid : Prop :=
  let a := e.ours
  e.Upgrades →
    a.status = some 101 ∧ a.complete ∧ ¬ a.Odd ∧ isHttp11 (a.start.take 8) ∧
    a.head.upgrades.map lower = [b#"websocket"] ∧ lists a.head.connections b#"upgrade" ∧
    a.head.accepts.length = 1 ∧ (level = .strict → 12 < a.start.length ∧ a.head.Unframed)
  deriving Decidable

/-- H-04. -/
def TellsOutcome : Prop := e.Upgrades → e.after.opened.isSome ∨ e.after.ended
  deriving Decidable

/-- H-04. -/
def AcceptIsRight : Prop :=
  e.Upgrades → e.Binds level →
    e.ours.head.accepts.all (e.theirs.head.keys.map (acceptValue e.hash)).contains
  deriving Decidable

/-- H-04, H-07. No request excuses a second line (RFC 6455, 11.3.4). -/
def ChoosesOfferedSubprotocol : Prop :=
  e.Upgrades →
    e.ours.head.protocols.length ≤ 1 ∧
      (e.Binds level → e.ours.head.NamesOfferedSubprotocols e.theirs.head)
  deriving Decidable

/-- H-07. -/
def ReportsItsChoice : Prop :=
  e.Upgrades → e.profile.reportsSubprotocol → ∀ p ∈ e.after.opened, e.ours.head.Names p
  deriving Decidable

/-- H-08. -/
def ChoosesOfferedExtensions : Prop :=
  e.Upgrades → e.Binds level → e.ours.head.NamesOfferedExtensions e.theirs.head
  deriving Decidable

/-! ## A server that does not open -/

/-- It does not open, on a request that it can be expected to read and to answer. -/
def Declines : Prop :=
  e.Judged ∧ ¬ e.Opens e.after ∧ ¬ e.theirs.Odd ∧ ¬ e.theirs.Large ∧
    e.theirs.head.hasBody = false ∧ e.profile.admits ∧ e.HasValidStrings
  deriving Decidable

/-- Its version aside, the request has no flaw, and nothing that a server is free to refuse. -/
def IsOrdinary : Prop :=
  let h := e.theirs.head
  e.theirs.IsStrictRequest e.profile.headLimit ∧
  (∃ line ∈ e.theirs.requestLine, isHttp11 line.version ∧ b#'[' ∉ line.target) ∧
  (∀ host ∈ h.hosts, b#'[' ∉ host) ∧
  h.HasOnly [b#"host", b#"upgrade", b#"connection", b#"sec-websocket-key", b#"sec-websocket-version",
    b#"sec-websocket-protocol", b#"sec-websocket-extensions"] ∧
  h.keys.all (·[21]?.any b#"AQgw".contains) ∧ h.OffersNoneTwice ∧
  (h.protocols = [] ∧ e.strings.subprotocols = [] ∨
    (elements h.protocols).any e.strings.subprotocols.contains)
  deriving Decidable

/-- H-01, H-09. -/
def TakesValidRequest : Prop :=
  level = .strict → e.Declines → e.IsOrdinary → e.theirs.head.versions ≠ [b#"13"]
  deriving Decidable

/-- H-01. -/
def RefusesWithStatus : Prop :=
  e.Declines →
    ¬ (e.theirs.IsStrictRequest e.profile.headLimit ∧ e.theirs.head.HasVersion e.profile.versions) →
    (level = .strict → e.ours.status.isSome) ∧
      (e.theirs.Asks → ∀ status ∈ e.ours.status, status / 100 ≠ 2)
  deriving Decidable

/-- H-03. It is a MUST only where nothing but the version can be the cause of the refusal. -/
def NamesItsVersions : Prop :=
  let h := e.theirs.head
  e.Declines → e.IsOrdinary → isSole isVersion h.versions → ¬ h.HasVersion e.profile.versions →
    e.ours.complete → e.ours.status.any (fun status => 400 ≤ status ∧ status ≤ 599) →
    level = .strict ∨
      (∃ line ∈ e.theirs.requestLine, line.version = b#"HTTP/1.1" ∧ line.target.head? = some b#'/') ∧
      e.theirs.rest = [] ∧ h.upgrades = [b#"websocket"] ∧ h.connections = [b#"Upgrade"] →
    e.ours.head.versions ≠ []
  deriving Decidable

/-! ## A client -/

/-- H-05. -/
def RequestIsValid : Prop :=
  let r := e.ours
  e.Judged → r.complete ∧ ¬ r.Odd ∧ r.IsStrictRequest none ∧ r.head.HasVersion [] ∧
    r.head.hasBody = false ∧ r.head.OffersNoneTwice
  deriving Decidable

/-- H-05. It sends nothing more until the response has come. -/
def WaitsForResponse : Prop := e.Judged → e.ours.rest = [] ∨ e.theirs.Odd ∨ e.before.ended
  deriving Decidable

/-- The first head that came is the response, and can be read. -/
def HasResponse : Prop :=
  e.Judged ∧ e.theirs.complete ∧ ¬ e.theirs.Malformed ∧
    (e.theirs.Followed → e.theirs.status = some 101)
  deriving Decidable

/-- The response has no flaw at the strict level. -/
def IsStrictResponse : Prop :=
  e.theirs.Answers e.hash e.ours.head ∧ e.theirs.IsTidyResponse e.profile.headLimit
  deriving Decidable

/-- H-06 to H-08, H-12. -/
def ResponseIsSound : Prop :=
  e.HasResponse → e.after.opened.isSome → e.Binds level →
    e.theirs.Answers e.hash e.ours.head ∧ (level = .strict → e.IsStrictResponse)
  deriving Decidable

/-- H-07. -/
def ReportsTheChoice : Prop :=
  e.HasResponse → ¬ e.theirs.Odd → e.IsStrictResponse → e.profile.reportsSubprotocol →
    ∀ p ∈ e.after.opened, e.theirs.head.Names p
  deriving Decidable

/-- It does not open, on a response that it can be expected to read. -/
def HoldsBack : Prop := e.HasResponse ∧ e.after.opened = none ∧ ¬ e.theirs.Odd ∧ ¬ e.theirs.Large
  deriving Decidable

/-- H-06. It may wait for a body first. -/
def FailsOnFlaw : Prop :=
  e.HoldsBack → e.theirs.status = some 101 → ¬ e.theirs.Answers e.hash e.ours.head →
    e.theirs.head.Unframed → e.after.ended
  deriving Decidable

/-- H-06, H-09. It may fail if none of its subprotocols was chosen. -/
def TakesValidResponse : Prop :=
  let r := e.theirs
  level = .strict → e.HoldsBack → ¬ (e.IsStrictResponse ∧ 12 < r.start.length ∧
    isText (r.start.drop 13) ∧
    r.head.HasOnly [b#"upgrade", b#"connection", b#"sec-websocket-accept", b#"sec-websocket-protocol"] ∧
    (r.head.protocols ≠ [] ∨ e.ours.head.protocols = []))
  deriving Decidable

/-- The name of each demand on its role, and whether it is met. -/
def demands : List (String × Bool) :=
  match e.role with
  | .server => [
    ("ActsOnlyWhenOpen", e.ActsOnlyWhenOpen),
    ("WaitsForHead", e.WaitsForHead level),
    ("RequestIsSound", e.RequestIsSound level),
    ("AnswerIsValid", e.AnswerIsValid level),
    ("TellsOutcome", e.TellsOutcome),
    ("AcceptIsRight", e.AcceptIsRight level),
    ("ChoosesOfferedSubprotocol", e.ChoosesOfferedSubprotocol level),
    ("ReportsItsChoice", e.ReportsItsChoice),
    ("ChoosesOfferedExtensions", e.ChoosesOfferedExtensions level),
    ("TakesValidRequest", e.TakesValidRequest level),
    ("RefusesWithStatus", e.RefusesWithStatus level),
    ("NamesItsVersions", e.NamesItsVersions level),
    ("AddsNoLine", e.AddsNoLine level)]
  | .client => [
    ("ActsOnlyWhenOpen", e.ActsOnlyWhenOpen),
    ("AddsNoLine", e.AddsNoLine level),
    ("RequestIsValid", e.RequestIsValid),
    ("WaitsForResponse", e.WaitsForResponse),
    ("WaitsForHead", e.WaitsForHead level),
    ("ResponseIsSound", e.ResponseIsSound level),
    ("ReportsTheChoice", e.ReportsTheChoice),
    ("FailsOnFlaw", e.FailsOnFlaw),
    ("TakesValidResponse", e.TakesValidResponse level)]

/-- The name of the first demand that is not met. -/
def unmet : Option String := ((e.demands level).find? (!·.2)).map (·.1)

end Exchange

/-- An implementation may shake hands in this way. -/
def Allowed (level : Level) (e : Exchange) : Prop := e.unmet level = none
  deriving Decidable

end Wsfuzz.Handshake
