import Wsfuzz.Spec.Assembler

/-!
# Receiving (RFC 6455, 6.2)

The two layers joined: each byte brings at most one event. Nothing here depends on what is sent.
-/

namespace Wsfuzz

structure Receiver where
  decoder : Decoder := .byte0
  assembler : Assembler := {}
  deriving DecidableEq

namespace Receiver

/-- Ends the frame if all of it is read. An empty one ends with its header. -/
@[inline] def settle (r : Receiver) : Except Rule (Receiver × Option Event) :=
  match r.decoder.ended with
  | none => return (r, none)
  | some h => do
    let (assembler, event) ← r.assembler.endFrame h
    return ({ assembler }, event)

/-- Takes one byte, or names the first rule that it breaks. -/
@[inline] def next (cfg : Config) (r : Receiver) (b : UInt8) :
    Except Rule (Receiver × Option Event) := do
  let (decoder, field) ← r.decoder.next cfg.role b
  let assembler ← r.assembler.take cfg.limit field
  settle { decoder, assembler }

end Receiver

end Wsfuzz
