import Wsfuzz.Spec.Handshake.Base64

/-!
# The words of a handshake

One definition for each row of the grammar in docs/behaviour.md.
-/

namespace Wsfuzz.Handshake

/-- Each `%` has two hex digits after it. -/
def hasWholeEscapes : Bytes → Bool
  | [] => true
  | b :: rest =>
    (b != b#'%' || rest matches _ :: _ :: _ && (rest.take 2).all isHexDigit) && hasWholeEscapes rest

def isUriByte (b : UInt8) : Bool := isAlphanumeric b || b#".-_~!$&'()*+,;=%".contains b

def isPathByte (b : UInt8) : Bool := b#"/:@?".contains b || isUriByte b

def isAddressByte (b : UInt8) : Bool := isHexDigit b || b == b#':' || b == b#'.'

/-- Nothing, or a colon and any number of digits. -/
def isPort : Bytes → Bool
  | [] => true
  | b :: digits => b == b#':' && digits.all isDigit

/-- RFC 3986, 3.2.2 and 3.2.3. -/
def isHost (bytes : Bytes) : Bool :=
  if bytes.head? == some b#'[' then
    let rest := bytes.tail.dropWhile isAddressByte
    !(bytes.tail.takeWhile isAddressByte).isEmpty && rest.head? == some b#']' && isPort rest.tail
  else
    let name := bytes.takeWhile isUriByte
    !name.isEmpty && hasWholeEscapes name && isPort (bytes.dropWhile isUriByte)

/-- A path, with any query. -/
def isPath (bytes : Bytes) : Bool :=
  bytes.head? == some b#'/' && bytes.all isPathByte && hasWholeEscapes bytes

/-- The scheme in any case, a host, and any path or query. -/
def isAbsolute (scheme bytes : Bytes) : Bool :=
  let inHost (b : UInt8) := b != b#'/' && b != b#'?'
  let rest := bytes.drop scheme.length
  lower (bytes.take scheme.length) == scheme && isHost (rest.takeWhile inHost) &&
    isPath (b#'/' :: rest.dropWhile inHost)

/-- RFC 6455, 4.2.1, and RFC 9112, 3.2. -/
def isTarget (bytes : Bytes) : Bool :=
  isPath bytes || isAbsolute b#"http://" bytes || isAbsolute b#"https://" bytes

/-- `HTTP/1.1` to `HTTP/1.9`. -/
def isHttp11 (bytes : Bytes) : Bool := b#"123456789".any fun minor => bytes == b#"HTTP/1." ++ [minor]

/-- An element of Upgrade: a token, optionally with `/` and a token (RFC 9110, 7.8). -/
def isProtocol (bytes : Bytes) : Bool :=
  let parts := bytes.splitOn b#'/'
  parts.length ≤ 2 && parts.all isToken

/-- From 0 to 255, with no leading zero (RFC 6455, 4.3). -/
def isVersion (bytes : Bytes) : Bool :=
  (bytes.length == 1 || (bytes.length == 2 || bytes.length == 3) && bytes.head? != some b#'0') &&
    bytes.all isDigit && ofDecimal bytes ≤ 255

/-- The base64 of 16 bytes, with any padding bits. -/
def isKey (bytes : Bytes) : Bool := (bytes.take 22).all isBase64Digit && bytes.drop 22 == b#"=="

/-- What follows an opening quote: token bytes, each with or without a backslash before it, and the
closing quote. -/
def closesQuote : Bytes → Bool
  | [] => false
  | [b] => b == b#'"'
  | a :: b :: rest =>
    if a == b#'\\' then isTokenByte b && closesQuote rest
    else isTokenByte a && closesQuote (b :: rest)

/-- A token, optionally with `=` and a token that may be quoted (RFC 6455, 9.1). -/
def isParameter (bytes : Bytes) : Bool :=
  match (bytes.splitOn b#'=').map trim with
  | [name] => isToken name
  | [name, value] =>
    isToken name &&
      (isToken value || value.head? == some b#'"' && 2 < value.length && closesQuote value.tail)
  | _ => false

def isExtension (bytes : Bytes) : Bool :=
  let parts := bytes.splitOn b#';'
  isToken (trim (parts.headD [])) && parts.tail.all isParameter

end Wsfuzz.Handshake
