import Wsfuzz.Spec.Deflate.Machine
import Wsfuzz.Spec.Handshake.Observe

/-!
# The words in which the properties of the negotiation are stated (RFC 7692, 5 and 7.1)

Valid offers and answers are defined here without the model's parser of parameters.
-/

namespace Wsfuzz.Deflate

open Handshake

/-- Its name, and any value. -/
def Parameter.parts (p : Parameter) : List Bytes :=
  match p with
  | .serverMaxWindowBits bits | .clientMaxWindowBits (some bits) => [p.name, bits.digits]
  | _ => [p.name]

/-- The name and any values of a word between semicolons. -/
def partsOf (word : Bytes) : List Bytes :=
  match (word.splitOn b#'=').map trim with
  | [] => []
  | name :: values => name :: values.map unquoted

/-- The element is permessage-deflate with just these parameters, each once, in any order. -/
def Spells (element : Bytes) (p : Parameters) : Prop :=
  nameOf element = extensionToken ∧
    ((element.splitOn b#';').tail.map partsOf).Perm (p.toList.map (·.parts))

/-- One of the request's elements is this offer. -/
def HasOffer (request : Head) (offer : Parameters) : Prop :=
  ∃ element ∈ elements request.extensions, Spells element offer

/-- The head names one extension, which is in the grammar and has these parameters. -/
def NamesOnly (h : Head) (p : Parameters) : Prop :=
  ∃ element, elements h.extensions = [element] ∧ isExtension element ∧ Spells element p

/-- In an answer, `client_max_window_bits` needs a value (7.1.2.2). -/
def HasAnswer (response : Head) (answer : Parameters) : Prop :=
  NamesOnly response answer ∧ answer.clientMaxWindowBits ≠ some none

namespace Machine

variable (m : Machine Setup) (s : Setup)

/-- The inputs bring about just what they do without the extension. -/
def ActsAsPlain (inputs : List Input) : Prop :=
  m.run s inputs = (Handshake.model.outputs s.toSetup (Handshake.start s.toSetup).1 inputs).map .usual

/-- The head brings these outputs, and any inputs after it go to a new connection with compression,
under the terms of this answer. -/
def Agrees (h : Head) (outputs : List Output) (answer : Parameters) : Prop :=
  m.feed s h.encode = (outputs, .past .open) ∧
    ∀ inputs, m.run s (h.encode.map .byte ++ inputs) = outputs ++ agreedModel.run (s.terms answer) inputs

/-- The head fails a client's handshake. -/
def FailsOn (h : Head) : Prop :=
  m.feed s h.encode = ([.failed .badAnswer], .past .closed) ∨
    ∃ fault, m.feed s h.encode = ([.usual (.failed 0 fault)], .past .closed)

end Machine

end Wsfuzz.Deflate
