import Wsfuzz.Spec.Handshake.Setup

/-!
# Other ways to write the same fields (RFC 9110, 5.1, 5.3 and 5.6.1)
-/

namespace Wsfuzz.Handshake

/-- The fields to which the handshake gives a meaning. -/
def knownNames : List Bytes :=
  [b#"host", b#"upgrade", b#"connection", b#"content-length", b#"transfer-encoding",
    b#"sec-websocket-key", b#"sec-websocket-version", b#"sec-websocket-accept",
    b#"sec-websocket-protocol", b#"sec-websocket-extensions"]

/-- The fields that are lists, in a head that this role receives. -/
def listNames : Role → List Bytes
  | .server => [b#"upgrade", b#"connection", b#"sec-websocket-protocol", b#"sec-websocket-extensions"]
  | .client => [b#"connection", b#"sec-websocket-extensions"]

/-- Most rules change the first field, and `order` brings any field to the front. -/
inductive Respelled (role : Role) : List Field → List Field → Prop
  | order {fields others} : fields.Perm others → Respelled role fields others
  | nameCase {name other} (text fields) : lower name = lower other →
    Respelled role (⟨name, text⟩ :: fields) (⟨other, text⟩ :: fields)
  | tokenCase {name text other} (fields) : lower name ∈ [b#"upgrade", b#"connection"] →
    lower text = lower other → Respelled role (⟨name, text⟩ :: fields) (⟨name, other⟩ :: fields)
  | blanks {left right : Bytes} (name text fields) : left.all isBlank → right.all isBlank →
    Respelled role (⟨name, text⟩ :: fields) (⟨name, left ++ text ++ right⟩ :: fields)
  | unknown {field : Field} (fields) : lower field.name ∉ knownNames →
    Respelled role fields (field :: fields)
  | split {name} (first second fields) : lower name ∈ listNames role →
    Respelled role (⟨name, first ++ b#',' :: second⟩ :: fields)
      (⟨name, first⟩ :: ⟨name, second⟩ :: fields)
  | emptyElement {name} (text fields) : lower name ∈ listNames role →
    Respelled role (⟨name, text⟩ :: fields) (⟨name, b#',' :: text⟩ :: fields)
  | symm {fields others} : Respelled role fields others → Respelled role others fields
  | trans {fields between others} :
    Respelled role fields between → Respelled role between others → Respelled role fields others

end Wsfuzz.Handshake
