import Wsfuzz.Spec.Library.Turn

/-!
# The compressed messages of a stream (RFC 7692, 6)
-/

namespace Wsfuzz.Deflate

open Library

/-- A frame, and where it lies in its stream. -/
structure Located where
  frame : Frame
  /-- How many bytes come before it. -/
  start : Nat
  /-- False if the stream stops inside it. -/
  whole : Bool := true

/-- The frames of a stream, with any that it stops inside. -/
def locate (bytes : List UInt8) : List Located := go 0 (split bytes).2 (split bytes).1
where
  go (start : Nat) (rest : List UInt8) : List Frame → List Located
    | [] => if rest = [] then [] else [{ frame := .parse rest, start, whole := false }]
    | frame :: frames => { frame, start } :: go (start + frame.frameSize) rest frames

/-- It is a text or binary frame with RSV1, and with no other RSV bit. -/
def StartsCompressed (f : Frame) : Prop := f.rsv = 4 ∧ (f.opcode = .text ∨ f.opcode = .binary)
  deriving Decidable

/-- RSV1 is no fault where it may stand. -/
def excused (f : Frame) : Frame := if StartsCompressed f then { f with rsv := 0 } else f

/-- The frames before the first malformed one. -/
def beforeMalformed (ctx : Context) : List Located → List Located
  | [] => []
  | f :: frames =>
    if Placed.Malformed { ctx, frame := excused f.frame } then []
    else f :: beforeMalformed (ctx.after f.frame) frames

def Located.isData (f : Located) : Bool := !f.frame.opcode.isControl

def Located.endsMessage (f : Located) : Bool := f.isData && f.frame.fin

/-- The frames up to the last fragment so far of the message in progress. -/
def throughLastFragment : List Located → List Located
  | [] => []
  | f :: frames =>
    if f.endsMessage then [f]
    else
      let rest := throughLastFragment frames
      if f.isData ∨ !rest.isEmpty then f :: rest else []

/-- A compressed message, as far as its stream has it. -/
structure Compressed where
  first : Located
  /-- Its frames, with the first and with the control frames between them. -/
  frames : List Located
  /-- What the later headers declare, if it is not finished. They may be counted with it. -/
  later : Nat := 0

def compressedIn : List Located → List Compressed
  | [] => []
  | first :: frames =>
    if StartsCompressed first.frame then
      { first, frames := throughLastFragment (first :: frames) } :: compressedIn frames
    else compressedIn frames

namespace Compressed

variable (m : Compressed)

def fragments : List Located := m.frames.filter (·.isData)

def data : List UInt8 := m.fragments.flatMap (·.frame.payload)

def last : Located := m.frames.getLastD m.first

def finished : Bool := m.last.endsMessage && m.last.whole

/-- How many bytes of the stream there are up to and including its last. -/
def stop : Nat := m.last.start + m.last.frame.frameSize

/-- The message as a part of this whole stream. -/
def within (stream : List Located) : Compressed :=
  let later := stream.filter fun f => !m.finished && m.last.start < f.start
  { m with later := (later.map (·.frame.length)).sum }

/-- No way of counting its compressed size, with the tail, reaches the limit. -/
def IsSmall (limit : Nat) : Prop := 4 + (m.frames.map (·.frame.length)).sum + m.later < limit
  deriving Decidable

end Compressed

end Wsfuzz.Deflate
