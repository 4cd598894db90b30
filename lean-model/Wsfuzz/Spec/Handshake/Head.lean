import Wsfuzz.Spec.Handshake.Grammar

/-!
# Heads (RFC 9112, 2.1, and RFC 9110, 5)
-/

namespace Wsfuzz.Handshake

structure Field where
  name : Bytes
  /-- All that follows the colon, blanks included. -/
  text : Bytes
  deriving DecidableEq

def Field.line (f : Field) : Bytes := f.name ++ b#':' :: f.text

def Field.isWellFormed (f : Field) : Bool := isToken f.name && isText f.text

/-- A field as it is sent, with one space before its value. -/
def Field.of (name value : Bytes) : Field := ⟨name, b#' ' :: value⟩

structure Head where
  start : Bytes
  fields : List Field
  deriving DecidableEq

/-- The lines and then an empty one, each ended by CRLF. -/
def encodeLines (lines : List Bytes) : Bytes := lines.flatMap (· ++ b#"\r\n") ++ b#"\r\n"

/-- The elements of a list that is spread over these values (RFC 9110, 5.6.1). -/
def elements (values : List Bytes) : List Bytes :=
  ((values.flatMap (·.splitOn b#',')).map trim).filter (!·.isEmpty)

namespace Head

variable (h : Head)

def lines : List Bytes := h.start :: h.fields.map (·.line)

def encode : Bytes := encodeLines h.lines

/-- The value of each field of this name, which is given in lower case. -/
def values (name : Bytes) : List Bytes :=
  (h.fields.filter fun f => f.name.length == name.length && lower f.name == name).map (trim ·.text)

def hosts := h.values b#"host"
def upgrades := h.values b#"upgrade"
def connections := h.values b#"connection"
def contentLengths := h.values b#"content-length"
def transferEncodings := h.values b#"transfer-encoding"
def keys := h.values b#"sec-websocket-key"
def versions := h.values b#"sec-websocket-version"
def accepts := h.values b#"sec-websocket-accept"
def protocols := h.values b#"sec-websocket-protocol"
def extensions := h.values b#"sec-websocket-extensions"

end Head

/-- The list has this word, in any case. -/
def lists (values : List Bytes) (word : Bytes) : Bool := (elements values).any (lower · == word)

/-- The field is absent, or is a list of one or more such elements. -/
def isOffer (isElement : Bytes → Bool) (values : List Bytes) : Bool :=
  values.isEmpty || !(elements values).isEmpty && (elements values).all isElement

def Head.hasBody (h : Head) : Bool :=
  !h.transferEncodings.isEmpty || h.contentLengths.any (· != b#"0")

end Wsfuzz.Handshake
