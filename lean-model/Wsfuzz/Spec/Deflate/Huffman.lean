/-!
# Bits and Huffman codes (RFC 1951, 3.1.1 and 3.2.2)
-/

namespace Wsfuzz.Deflate

/-- The bits that have come and are not yet used. The first is the least significant. -/
structure Bits where
  value : UInt64 := 0
  count : UInt64 := 0

@[inline] def Bits.push (bits : Bits) (b : UInt8) : Bits :=
  ⟨bits.value ||| b.toUInt64 <<< bits.count, bits.count + 8⟩

/-- Reads one item, or gives `none` while some of its bits have yet to come. -/
abbrev Reader := StateT Bits Option

/-- A number of `n` bits. -/
@[inline] def number (n : UInt64) : Reader Nat := fun ⟨value, count⟩ =>
  if count < n then none else some ((value &&& (1 <<< n - 1)).toNat, ⟨value >>> n, count - n⟩)

/-- Drops the rest of the current byte. An item is read once it is whole, so that is all bits. -/
@[inline] def skipPadding : Reader Unit := set ({} : Bits)

/-- The symbols whose codes have one bit, two bits and so on, up to the longest code. -/
abbrev Code := List (Array Nat)

namespace Code

/-- The code in which each symbol has this many bits. Zero stands for no code. -/
def ofLengths (lengths : List Nat) : Code := go lengths 0 (.replicate (lengths.foldl max 0) #[])
where
  go : List Nat → Nat → Array (Array Nat) → Code
    | [], _, code => code.toList
    | 0 :: lengths, symbol, code => go lengths (symbol + 1) code
    | (n + 1) :: lengths, symbol, code => go lengths (symbol + 1) (code.modify n (·.push symbol))

/-- Negative if the code is over-subscribed, and positive if it is incomplete. -/
def slack (code : Code) : Int := code.foldl (fun free symbols => 2 * free - symbols.size) 1

/-- It has one symbol, of one bit. -/
def isSingle (code : Code) : Bool := code.map (·.size) == [1]

/-- `rank` is the place of the bits so far among those of their length that are no code. -/
def find (rank : Nat) (value count : UInt64) : Code → Option (Option Nat × Bits)
  | [] => some (none, ⟨value, count⟩)
  | symbols :: longer =>
    if count = 0 then none
    else
      let rank := rank + rank + (value &&& 1).toNat
      if h : rank < symbols.size then some (some symbols[rank], ⟨value >>> 1, count - 1⟩)
      else find (rank - symbols.size) (value >>> 1) (count - 1) longer

/-- The next symbol, or `none` for bits that are no code. -/
@[inline] def symbol (code : Code) : Reader (Option Nat) := fun ⟨value, count⟩ =>
  find 0 value count code

end Code

/-- The two codes of a block. -/
structure Codes where
  (literal distance : Code)

/-- RFC 1951, 3.2.6. -/
def Codes.fixed : Codes where
  literal := .replicate 6 #[] ++
    [⟨.range' 256 24⟩, ⟨.range' 0 144 ++ .range' 280 8⟩, ⟨.range' 144 112⟩]
  distance := .replicate 4 #[] ++ [⟨.range' 0 32⟩]

end Wsfuzz.Deflate
