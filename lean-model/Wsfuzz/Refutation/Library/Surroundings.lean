import Wsfuzz.Spec.Library.Surroundings

/-! The judge still binds in other surroundings. Each run is a server's, with a lawful twin. -/

namespace Wsfuzz.Library

/-- The first run is allowed strictly, and the second breaks a MUST. -/
def TellsApart (lawful faulty : List (Nat × Entry)) : Prop :=
  AllowedAmong .strict {} .server 100 lawful ∧ ¬ AllowedAmong .must {} .server 100 faulty
  deriving Decidable

private def sendAB : Step := .call (.start .binary true [0x61, 0x62])

/-- The transport takes three bytes of a frame, and later `rest`. -/
private def shortWrite (rest : List UInt8) : List (Nat × Entry) :=
  [(0, { step := sendAB, acts := [.wrote [0x82, 2, 0x61]], blocked := true }),
    (0, { step := .read [], acts := [.wrote rest] })]

theorem short_write_binds : TellsApart (shortWrite [0x62]) (shortWrite [0x61, 0x62]) ∧
    TellsApart (shortWrite [0x62]) (shortWrite []) := by decide +kernel

/-- The same, with a Ping in between. -/
private def pingedMeanwhile (rest : List UInt8) : List (Nat × Entry) :=
  [(0, { step := sendAB, acts := [.wrote [0x82, 2, 0x61]], blocked := true }),
    (0, { step := .read [0x89, 0x80, 0, 0, 0, 0], acts := [.ping []], blocked := true }),
    (0, { step := .read [], acts := [.wrote rest] })]

/-- The Pong may be neither inside the frame nor missing. -/
theorem pong_in_a_frame_binds :
    TellsApart (pingedMeanwhile [0x62, 0x8A, 0]) (pingedMeanwhile [0x8A, 0, 0x62]) ∧
      TellsApart (pingedMeanwhile [0x62, 0x8A, 0]) (pingedMeanwhile [0x62]) := by decide +kernel

/-- The application sends from the callback of a message. -/
private def calledBack (acts : List Act) : List (Nat × Entry) :=
  [(0, { step := .read [0x82, 0x80, 0, 0, 0, 0], acts := [.message ⟨.binary, []⟩] }),
    (0, { step := sendAB, acts, fromCallback := true })]

/-- The call may be carried out or refused, but not forgotten. -/
theorem callback_binds : TellsApart (calledBack [.wrote [0x82, 2, 0x61, 0x62]]) (calledBack []) ∧
    TellsApart (calledBack [.refused]) (calledBack []) := by decide +kernel

/-- One connection gets half a frame, another a whole one, and the first the rest. -/
private def interleaved (delivered : List UInt8) : List (Nat × Entry) :=
  [(0, { step := .read [0x82, 0x82, 0, 0, 0, 0, 1], acts := [] }),
    (1, { step := .read [0x82, 0x81, 0, 0, 0, 0, 9], acts := [.message ⟨.binary, [9]⟩] }),
    (0, { step := .read [2], acts := [.message ⟨.binary, delivered⟩] })]

theorem other_connection_binds : TellsApart (interleaved [1, 2]) (interleaved [9, 2]) := by
  decide +kernel

end Wsfuzz.Library
