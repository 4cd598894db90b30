import Wsfuzz.Spec.Deflate.Huffman

/-!
# The blocks of a DEFLATE stream (RFC 1951, 3.2.3 to 3.2.7)

`Parser.next` takes one byte, and gives each token that the byte completes. It keeps no window.
That it follows RFC 1951 is tested against zlib, and is not proved.
-/

namespace Wsfuzz.Deflate

inductive Token
  | literal (b : UInt8)
  /-- Repeats `length` bytes, starting `distance` bytes back. -/
  | copy (length distance : Nat)
  | endOfBlock (final : Bool)
  /-- Inflaters disagree on what was just read. If the model refuses it, `corrupt` follows. -/
  | disputed
  /-- No token follows. -/
  | corrupt
  deriving DecidableEq, Repr

@[inline] def Token.isFinal (token : Token) : Bool := token matches .endOfBlock true

/-- BFINAL, and the numbers of codes in a dynamic block. -/
structure Counts where
  final : Bool
  (literals distances lengthCodes : Nat)

/-- The item that comes next. `final` is the block's BFINAL. -/
inductive Mode
  | header
  /-- LEN and NLEN, of which `seen` has come. -/
  | storedLengths (final : Bool) (seen : List UInt8)
  /-- A byte of a stored block, which has `more` after it. -/
  | stored (final : Bool) (more : Nat)
  | counts (final : Bool)
  /-- A length of the code for code lengths. Those that have come are kept latest first. -/
  | lengthCode (counts : Counts) (reversed : List Nat)
  /-- A code length or a repeat, with `left` lengths to go. -/
  | lengths (counts : Counts) (code : Code) (left : Nat) (reversed : List Nat)
  | symbol (final : Bool) (codes : Codes)
  | distance (final : Bool) (codes : Codes) (length : Nat)
  | corrupt

/-- What an item leads to. -/
abbrev Item := Mode × List Token

def Item.corrupt : Item := (.corrupt, [.corrupt])

/-- Corrupt for the model, though some inflaters take it. -/
def Item.refused : Item := (.corrupt, [.disputed, .corrupt])

/-- The least length and the number of extra bits, for the symbols from 257 on (3.2.5). -/
def lengthTable : Array (Nat × Nat) :=
  #[(3, 0), (4, 0), (5, 0), (6, 0), (7, 0), (8, 0), (9, 0), (10, 0), (11, 1), (13, 1), (15, 1),
    (17, 1), (19, 2), (23, 2), (27, 2), (31, 2), (35, 3), (43, 3), (51, 3), (59, 3), (67, 4),
    (83, 4), (99, 4), (115, 4), (131, 5), (163, 5), (195, 5), (227, 5), (258, 0)]

/-- The least distance and the number of extra bits: 1, 2, 3 and 4 with none, 5 and 7 with one, and
so on up to 16385 and 24577 with 13. -/
def distanceTable : Array (Nat × Nat) := List.toArray <| (List.range 30).map fun symbol =>
  if symbol < 2 then (symbol + 1, 0)
  else ((2 + symbol % 2) * 2 ^ (symbol / 2 - 1) + 1, symbol / 2 - 1)

/-- For each symbol of the code for code lengths, the place of its length in a header (3.2.7). -/
def lengthCodePlaces : List Nat :=
  (List.range 19).map [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15].idxOf

def readHeader : Reader Item := do
  let header ← number 3
  let final := header % 2 == 1
  match header / 2 with
  | 0 => skipPadding; return (.storedLengths final [], [])
  | 1 => return (.symbol final .fixed, [])
  | 2 => return (.counts final, [])
  | _ => return .corrupt

def readCounts (final : Bool) : Reader Item := do
  let counts : Counts := ⟨final, 257 + (← number 5), 1 + (← number 5), 4 + (← number 4)⟩
  return if 286 < counts.literals ∨ 30 < counts.distances then .refused
    else (.lengthCode counts [], [])

def readLengthCode (counts : Counts) (reversed : List Nat) : Reader Item := do
  let reversed := (← number 3) :: reversed
  if reversed.length < counts.lengthCodes then return (.lengthCode counts reversed, [])
  let lengths := reversed.toArray.reverse
  let code := Code.ofLengths (lengthCodePlaces.map (lengths.getD · 0))
  return if code.slack < 0 then .corrupt else if 0 < code.slack then .refused
    else (.lengths counts code (counts.literals + counts.distances) [], [])

/-- Judges the two codes of a dynamic block, once all their lengths have come. -/
def beginCodes (counts : Counts) (lengths : List Nat) : Item :=
  let literal := Code.ofLengths (lengths.take counts.literals)
  let distance := Code.ofLengths (lengths.drop counts.literals)
  let notes := if literal.isSingle then [Token.disputed] else []
  if lengths.getD 256 0 = 0 ∨ literal.slack < 0 then .corrupt
  else if 0 < literal.slack ∧ !literal.isSingle then .refused
  else if distance.slack < 0 then (.corrupt, notes ++ [.corrupt])
  else if 0 < distance.slack ∧ !distance.isEmpty ∧ !distance.isSingle then .refused
  else (.symbol counts.final ⟨literal, distance⟩, notes)

@[inline] def readLengths (counts : Counts) (code : Code) (left : Nat) (reversed : List Nat) :
    Reader Item := do
  let add (times : Nat) : Option Nat → Item
    | none => .corrupt
    | some length =>
      let reversed := List.replicateTR.loop length times reversed
      if left < times then .corrupt
      else if left = times then beginCodes counts reversed.reverse
      else (.lengths counts code (left - times) reversed, [])
  match ← code.symbol with
  | some 16 => return add (3 + (← number 2)) reversed.head?
  | some 17 => return add (3 + (← number 3)) (some 0)
  | some 18 => return add (11 + (← number 7)) (some 0)
  | length => return add 1 length

@[inline] def readSymbol (final : Bool) (codes : Codes) : Reader Item := do
  let some symbol ← codes.literal.symbol | return .corrupt
  if symbol < 256 then return (.symbol final codes, [.literal symbol.toUInt8])
  if symbol = 256 then return (.header, [.endOfBlock final])
  let some (least, extra) := lengthTable[symbol - 257]? | return .corrupt
  let length := least + (← number extra.toUInt64)
  return (.distance final codes length, if symbol = 284 ∧ length = 258 then [.disputed] else [])

@[inline] def readDistance (final : Bool) (codes : Codes) (length : Nat) : Reader Item := do
  let some (least, extra) := (← codes.distance.symbol).bind (distanceTable[·]?) | return .corrupt
  return (.symbol final codes, [.copy length (least + (← number extra.toUInt64))])

/-- Reads the next item, if that is one of bits. -/
@[inline] def Mode.read : Mode → Reader Item
  | .header => readHeader
  | .counts final => readCounts final
  | .lengthCode numbers reversed => readLengthCode numbers reversed
  | .lengths numbers code left reversed => readLengths numbers code left reversed
  | .symbol final codes => readSymbol final codes
  | .distance final codes length => readDistance final codes length
  | .storedLengths .. | .stored .. | .corrupt => failure

/-- A stored block with this many bytes to go. -/
@[inline] def storedWith (final : Bool) : Nat → Item
  | 0 => (.header, [.endOfBlock final])
  | more + 1 => (.stored final more, [])

def readStoredLengths (final : Bool) : List UInt8 → Item
  | [low, high, notLow, notHigh] =>
    if notLow = ~~~low ∧ notHigh = ~~~high then storedWith final (low.toNat + 256 * high.toNat)
    else .corrupt
  | seen => (.storedLengths final seen, [])

structure Parser where
  mode : Mode := .header
  bits : Bits := {}

namespace Parser

/-- Reads each item that is whole, up to `most` of them. What follows a final block is padding. -/
def drain (mode : Mode) (value count : UInt64) (tokens : List Token) :
    (most : Nat) → Parser × List Token
  | 0 => (⟨mode, value, count⟩, tokens)
  | most + 1 =>
    match mode.read ⟨value, count⟩ with
    | none => (⟨mode, value, count⟩, tokens)
    | some ((mode, more), ⟨value, count⟩) =>
      if more.any (·.isFinal) then ({}, tokens ++ (if value = 0 then [] else [.disputed]) ++ more)
      else drain mode value count (tokens ++ more) most

/-- Takes one byte. It completes at most nine items: one with each bit, and a distance for which
there is no code at all. After a final block, the next starts at the next byte. -/
def next (p : Parser) (b : UInt8) : Parser × List Token :=
  match p.mode with
  | .corrupt => (p, [])
  | .storedLengths final seen =>
    let (mode, tokens) := readStoredLengths final (seen ++ [b])
    ({ mode }, tokens)
  | .stored final more =>
    let (mode, tokens) := storedWith final more
    ({ mode }, .literal b :: tokens)
  | mode => drain mode (p.bits.push b).value (p.bits.push b).count [] 9

/-- The last byte completed the header bits of a stored block, so `00 00 ff ff` would make that an
empty block (RFC 7692, 7.2.1). -/
def awaitsTail (p : Parser) : Bool := p.mode matches .storedLengths _ []

end Parser

end Wsfuzz.Deflate
