import Wsfuzz.Spec.Frame

/-!
# SHA-1 (FIPS 180-4, 6.1)
-/

namespace Wsfuzz.Handshake.Sha1

structure Words where
  (a b c d e : UInt32)

@[inline] def rotateLeft (x n : UInt32) : UInt32 := x <<< n ||| x >>> (32 - n)

/-- A one bit, zeros, and the length in bits, which fill the last block. -/
def pad (message : List UInt8) : List UInt8 :=
  message ++ 0x80 :: .replicate ((119 - message.length % 64) % 64) 0 ++
    bigEndian 8 (8 * message.length)

def wordsOf (words : Array UInt32) : List UInt8 → Array UInt32
  | a :: b :: c :: d :: rest =>
    wordsOf (words.push (a.toUInt32 <<< 24 ||| b.toUInt32 <<< 16 ||| c.toUInt32 <<< 8 ||| d.toUInt32))
      rest
  | _ => words

/-- Extends a block's 16 words to 80. -/
def schedule (block : Array UInt32) : Array UInt32 :=
  Nat.fold 64 (init := block) fun t _ w =>
    w.push (rotateLeft (w.getD (t + 13) 0 ^^^ w.getD (t + 8) 0 ^^^ w.getD (t + 2) 0 ^^^ w.getD t 0) 1)

@[inline] def round (t : Nat) (w : UInt32) : Words → Words
  | ⟨a, b, c, d, e⟩ =>
    let mixed :=
      if t < 20 then (b &&& c ^^^ ~~~b &&& d) + 0x5A827999
      else if t < 40 then (b ^^^ c ^^^ d) + 0x6ED9EBA1
      else if t < 60 then (b &&& c ^^^ b &&& d ^^^ c &&& d) + 0x8F1BBCDC
      else (b ^^^ c ^^^ d) + 0xCA62C1D6
    ⟨rotateLeft a 5 + mixed + e + w, a, rotateLeft b 30, c, d⟩

def compress (h : Words) (block : Array UInt32) : Words :=
  let w := schedule block
  let v := Nat.fold 80 (init := h) fun t _ v => round t (w.getD t 0) v
  ⟨h.a + v.a, h.b + v.b, h.c + v.c, h.d + v.d, h.e + v.e⟩

end Sha1

open Sha1 in
def sha1 (message : List UInt8) : List UInt8 :=
  let words := wordsOf #[] (pad message)
  let h := Nat.fold (words.size / 16) (fun i _ h => compress h (words.extract (16 * i) (16 * i + 16)))
    ⟨0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0⟩
  [h.a, h.b, h.c, h.d, h.e].flatMap fun word => bigEndian 4 word.toNat

end Wsfuzz.Handshake
