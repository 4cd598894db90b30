/-!
# Bytes as text (RFC 9110, 5.5 and 5.6)
-/

namespace Wsfuzz.Handshake

abbrev Bytes := List UInt8

/-- The byte of an ASCII character. -/
scoped macro:max "b#" c:char : term => `(($(Lean.quote c.getChar.toNat) : UInt8))

/-- The bytes of an ASCII string. They are written out as a list, because the kernel is slow at
taking a `String` apart. -/
scoped macro:max "b#" s:str : term => do
  s.getString.toList.foldrM (init := ← `(([] : List UInt8))) fun c rest =>
    `(List.cons ($(Lean.quote c.toNat) : UInt8) $rest)

def isBlank (b : UInt8) : Bool := b == b#' ' || b == b#'\t'

def isDigit (b : UInt8) : Bool := b#'0' ≤ b && b ≤ b#'9'

def isAlphanumeric (b : UInt8) : Bool :=
  b#'a' ≤ b && b ≤ b#'z' || b#'A' ≤ b && b ≤ b#'Z' || isDigit b

def isHexDigit (b : UInt8) : Bool := isDigit b || b#'a' ≤ b && b ≤ b#'f' || b#'A' ≤ b && b ≤ b#'F'

def isVisible (b : UInt8) : Bool := 0x21 ≤ b && b ≤ 0x7E

def isTokenByte (b : UInt8) : Bool := isAlphanumeric b || b#"-!#$%&'*+.^_`|~".contains b

def isTextByte (b : UInt8) : Bool := isVisible b || isBlank b || 0x80 ≤ b

def isToken (bytes : Bytes) : Bool := !bytes.isEmpty && bytes.all isTokenByte

def isText (bytes : Bytes) : Bool := bytes.all isTextByte

def lower (bytes : Bytes) : Bytes := bytes.map fun b => if b#'A' ≤ b && b ≤ b#'Z' then b + 32 else b

/-- The bytes less the blanks around them. -/
def trim (bytes : Bytes) : Bytes := ((bytes.dropWhile isBlank).reverse.dropWhile isBlank).reverse

def ofDecimal (digits : Bytes) : Nat := digits.foldl (fun n b => 10 * n + (b.toNat - 48)) 0

end Wsfuzz.Handshake
