import Oracle.Hex
import Test.Harness
import Wsfuzz.Spec.Handshake.Setup

/-! SHA-1 and base64 have no second definition to be proved against, so they are checked against
the standards' own examples. -/

open Wsfuzz.Handshake

namespace Test.Vectors

def repeated (n : Nat) (bytes : Bytes) : Bytes := (List.replicate n bytes).flatten

/-- RFC 3174, 7.3. -/
def digests : List (Bytes × String) := [
  (b#"abc", "a9993e364706816aba3e25717850c26c9cd0d89d"),
  (b#"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
    "84983e441c3bd26ebaae4aa1f95129e5e54670f1"),
  (repeated 1000000 b#"a", "34aa973cd4c4daa4f61eeb2bdbad27316534016f"),
  (repeated 80 b#"01234567", "dea356a2cddd90c7a7ecedc5ebb563934f460452")]

/-- RFC 4648, 9 and 10. -/
def encodings : List (Bytes × Bytes) := [
  ([], []), (b#"f", b#"Zg=="), (b#"fo", b#"Zm8="), (b#"foo", b#"Zm9v"), (b#"foob", b#"Zm9vYg=="),
  (b#"fooba", b#"Zm9vYmE="), (b#"foobar", b#"Zm9vYmFy"),
  ([0x14, 0xFB, 0x9C, 0x03, 0xD9, 0x7E], b#"FPucA9l+")]

def run : Suite Unit := do
  for (message, digest) in digests do
    expectEq s!"SHA-1 of {message.length} bytes" (Oracle.toHex (sha1 message).toByteArray) digest
  for (bytes, encoded) in encodings do expectEq s!"base64 of {bytes}" (base64 bytes) encoded
  expectEq "the alphabet of base64" ((List.range 64).map base64Digit)
    b#"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  expectEq "the accept value of RFC 6455, 1.3" (acceptValue sha1 b#"dGhlIHNhbXBsZSBub25jZQ==")
    b#"s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

end Test.Vectors
