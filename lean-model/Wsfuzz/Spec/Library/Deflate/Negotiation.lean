import Wsfuzz.Spec.Library.Deflate.Allowed
import Wsfuzz.Spec.Library.Handshake.Course

/-!
# The negotiations that another implementation is allowed (RFC 7692, 5 and 7.1)

Names are compared in any case. Declining an offer, and a client's failing on an answer, are free.
-/

namespace Wsfuzz.Deflate

open Handshake
open Library (Level)

def deflateElements (h : Head) : List Bytes := (elements h.extensions).filter isDeflate

/-- The parameters of the element, if it is a valid answer that fits a valid offer. -/
def fittingAnswer (request : Head) (element : Bytes) : Option Parameters :=
  (validAnswer (lower element)).filter fun answer =>
    ((elements request.extensions).filterMap (validOffer ∘ lower)).any (answer.Fits ·)

/-- If the response has any element of permessage-deflate, it has just one, and that fits. -/
def AnswersFittingly (request response : Head) : Prop :=
  (deflateElements response).length ≤ 1 ∧
    ∀ element ∈ deflateElements response, (fittingAnswer request element).isSome
  deriving Decidable

/-- All implementations read the same elements in it. -/
def IsClear (r : Lenient) : Prop := ¬ r.Odd ∧ isOffer isExtension r.head.extensions
  deriving Decidable

variable (e : Exchange)

def requestOf : Head := if e.role = .server then e.theirs.head else e.ours.head

def responseOf : Head := if e.role = .server then e.ours.head else e.theirs.head

/-- D-01, D-02. -/
def AnswerFitsOffer : Prop :=
  e.Upgrades → IsClear e.theirs → IsClear e.ours → AnswersFittingly e.theirs.head e.ours.head
  deriving Decidable

/-- D-03. -/
def OffersValidly : Prop :=
  e.Judged → e.RequestIsValid →
    ∀ element ∈ deflateElements e.ours.head, (validOffer (lower element)).isSome
  deriving Decidable

/-- D-03. -/
def ChecksAnswer : Prop :=
  e.HasResponse → e.after.opened.isSome → IsClear e.theirs → IsClear e.ours →
    AnswersFittingly e.ours.head e.theirs.head
  deriving Decidable

/-- The name of each demand on its role, and whether it is met. All are MUSTs. -/
def demands : List (String × Bool) :=
  match e.role with
  | .server => [("AnswerFitsOffer", AnswerFitsOffer e)]
  | .client => [("OffersValidly", OffersValidly e), ("ChecksAnswer", ChecksAnswer e)]

/-- An implementation may negotiate in this way. -/
def Negotiates : Prop := ∀ demand ∈ demands e, demand.2
  deriving Decidable

/-- The name of the first demand of the handshake, or else of the negotiation, that is not met. -/
def unmet (level : Level) : Option String :=
  (e.unmet level).or (((demands e).find? (!·.2)).map (·.1))

/-- The answer under which frames follow, if they do: the response's one extension, if it fits. -/
def agreement : Option Parameters :=
  match elements (responseOf e).extensions with
  | [element] =>
    if IsClear e.theirs ∧ IsClear e.ours then fittingAnswer (requestOf e) element else none
  | _ => none

/-- The handshake and its negotiation are allowed, and so are the frames that follow with no
extension, or with compression alone. -/
def AllowedFromStart (level : Level) (opening : Handshake.Profile) (p : Library.Profile)
    (c : Course) : Prop :=
  let e := c.exchange opening
  c.trace.length = c.script.steps.length ∧ Handshake.Allowed level e ∧ Negotiates e ∧
    (c.HandsOver level →
      ((responseOf e).extensions = [] → Library.Allowed level p c.framesScript c.framesTrace) ∧
      ∀ answer ∈ agreement e,
        let r : Run := ⟨answer, c.framesScript, c.framesTrace⟩
        r.Withdraws ∨ Allowed level p r)
  deriving Decidable

end Wsfuzz.Deflate
