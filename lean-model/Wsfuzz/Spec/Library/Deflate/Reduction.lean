import Wsfuzz.Spec.Library.Deflate.Inflation

/-!
# A run with compression, as a run without

Each frame keeps its turn. A sound compressed message loses RSV1, and has its whole output in its
first frame.
-/

namespace Wsfuzz.Deflate

open Library

/-- One direction of a run. -/
structure Direction extends Survey where
  frames : List Located

/-- `ctx` is the context in which the first frame is read. -/
def Direction.of (bounds : Bounds) (ctx : Context) (bytes : List UInt8) : Direction :=
  let frames := locate bytes
  let messages := compressedIn (beforeMalformed ctx frames)
  let messages := if bounds.limit.isSome then messages.map (·.within frames) else messages
  { survey bounds {} messages with frames }

def withPayload (f : Frame) (payload : List UInt8) : Frame := .make f.fin f.opcode f.key payload

/-- What becomes of each frame, in order. -/
abbrev Edits := List (Frame → Frame)

/-- RSV1 is no fault in a frame that is malformed for another reason, either. -/
def Direction.edits (d : Direction) : Edits :=
  let payloads := d.sound.flatMap fun m =>
    m.fragments.map fun f => (f.start, if f.start = m.first.start then m.output else [])
  d.frames.map fun f =>
    match payloads.lookup f.start with
    | some payload => (withPayload · payload)
    | none => if StartsCompressed f.frame then excused else id

def Edits.apply : Edits → List Frame → List Frame
  | edit :: edits, f :: frames => edit f :: apply edits frames
  | _, frames => frames

/-- The turns with their frames edited. The contexts are those of the next frames. -/
def reduce (incoming outgoing : Context) (received sent : Edits) : List Turn → List Turn
  | [] => []
  | t :: turns =>
    let arrived := received.apply (t.arrived.map (·.frame))
    let written := sent.apply (t.sent.map (·.frame))
    let next := incoming.afterAll arrived
    let received := received.drop t.arrived.length
    { t with
      arrived := place incoming arrived, sent := place outgoing written
      begun := t.begun.map fun f => { f with ctx := next, frame := received.headD id f.frame } } ::
      reduce next (outgoing.afterAll written) received (sent.drop t.sent.length) turns

/-- How many of the first sizes add up to no more than `offset`. -/
def countWithin (offset : Nat) : (sizes : List Nat) → Nat
  | [] => 0
  | size :: sizes => if size ≤ offset then countWithin (offset - size) sizes + 1 else 0

/-- How many turns, with these numbers of bytes, come before the message starts. -/
def turnsBefore (sizes : List Nat) : Option Compressed → Nat
  | none => sizes.length
  | some m => countWithin m.first.start sizes

end Wsfuzz.Deflate
