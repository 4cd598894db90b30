import Wsfuzz.Refutation.Chunking
import Wsfuzz.Refutation.Closing
import Wsfuzz.Refutation.Control
import Wsfuzz.Refutation.Fragments
import Wsfuzz.Refutation.Framing
import Wsfuzz.Refutation.Library.TopBit
import Wsfuzz.Refutation.Masking
import Wsfuzz.Refutation.Outcome
import Wsfuzz.Refutation.Pair
import Wsfuzz.Refutation.Sending
import Wsfuzz.Refutation.State
import Wsfuzz.Refutation.Text

/-!
The wrong machines that refute the properties, judged as somebody else's implementation. Each is
caught, but for the two at the end, whose fault no trace shows. `clearsTopBit` has its own file.
-/

namespace Wsfuzz.Library

open Sample

/-- One read of these frames. -/
private def reads (frames : List Frame) : Step := .read (encodeAll frames)

/-! ## Machines that break a MUST -/

theorem forgetsBetweenReads_caught : Caught .must forgetsBetweenReads.traceByReads :=
  .asClient [.read [0x82], .read [0]]

theorem pingClearsMessage_caught : Caught .must pingClearsMessage.trace := .asServer [reads euro]

theorem sendsEmptyPongs_caught : Caught .must sendsEmptyPongs.trace :=
  .asServer [reads [masked true .ping [0x70]]]

theorem pongEndsMessage_caught : Caught .must pongEndsMessage.trace :=
  .asClient [.read [0x02, 0, 0x8A, 0, 0x80, 0]]

theorem dropsEmptyMessages_caught : Caught .must dropsEmptyMessages.trace :=
  .asClient [.read [0x81, 0]]

theorem endsAtFirstContinuation_caught : Caught .must endsAtFirstContinuation.trace :=
  .asServer [reads euro]

theorem flushesAtEof_caught : Caught .must flushesAtEof.trace := .asClient [.read [0x02, 0], .eof]

theorem keepsLastFragment_caught : Caught .must keepsLastFragment.trace := .asServer [reads euro]

theorem typesByLastFrame_caught : Caught .must typesByLastFrame.trace := .asServer [reads euro]

theorem ignoresRsv3_caught : Caught .must ignoresRsv3.trace := .asClient [.read [0x91, 0]]

theorem ignoresOpcodeBit2_caught : Caught .must ignoresOpcodeBit2.trace :=
  .asClient [.read [0x85, 0]]

theorem refusesZeroKey_caught : Caught .must refusesZeroKey.trace :=
  .asServer [.read [0x82, 0x81, 0, 0, 0, 0, 1]]

theorem alwaysReceivesAsClient_caught : Caught .must (alwaysReceivesAs .client).trace :=
  .asServer [.read [0x81, 0]]

theorem alwaysReceivesAsServer_caught : Caught .must (alwaysReceivesAs .server).trace :=
  .asClient [reads [masked true .text []]]

theorem refusesPongs_caught : Caught .must refusesPongs.trace := .asClient [.read [0x8A, 0]]

theorem leavesCloseUnanswered_caught : Caught .must leavesCloseUnanswered.trace :=
  .asClient [.read [0x88, 0]]

theorem skipsEmptyFrames_caught : Caught .must skipsEmptyFrames.trace :=
  .asServer [.call (.start .binary false [1]), .call (.continuation true [])]

theorem alwaysMasks_caught : Caught .must alwaysMasks.trace := .asServer [.call (.ping [])]

theorem reusesKey_caught : Caught .must reusesKey.trace :=
  .asClient (.replicate 4 (.call (.ping [])))

theorem echoes1005_caught : Caught .must echoes1005.trace := .asClient [.read [0x88, 0]]

theorem closesTwice_caught : Caught .must closesTwice.trace :=
  .asServer [.call .emptyClose, .call (.start .binary true [])]

theorem interleavesSends_caught : Caught .must interleavesSends.trace :=
  .asServer (.replicate 2 (.call (.start .binary false [])))

theorem reopens_caught : Caught .must reopens.trace :=
  .asClient [.call .emptyClose, .read [0x81], .call (.start .binary true [])]

theorem readsOn_caught : Caught .must readsOn.trace := .asClient [.read [0xC1], .read [0x81, 0]]

theorem finishesMessage_caught : Caught .must finishesMessage.trace :=
  .asServer [.call (.start .binary false []), .call .emptyClose, .call (.continuation true [])]

theorem lingers_caught : Caught .must lingers.trace := .asClient [.read [0xC1], .read [0x81, 0]]

theorem forgetsCharacter_caught : Caught .must forgetsCharacter.trace :=
  .asClient [.read [0x01, 1, 0xE2, 0x80, 0]]

/-! Two of the wrong variants are kernels. Each is caught once a machine has its fault. -/

/-- Has the fault of `forgetsOffset`: in each read it starts the key afresh. -/
abbrev restartsKey : Machine := { model with
  read := fun cfg c => read cfg <| match c.receiver.decoder with
    | .payload h offset =>
      { c with receiver.decoder := .payload { h with length := h.length - offset } 0 }
    | _ => c }

theorem restartsKey_caught : Caught .must restartsKey.traceByReads :=
  .asServer [.read [0x82, 0x82, 1, 2, 3, 4, 0], .read [0]]

/-- Has the fault of `allowsSurrogates`: it takes `ED` for any other first byte of three. -/
abbrev passesSurrogates := corrupting fun c _ =>
  if c.receiver.assembler.message.utf8 = .afterED then
    { c with receiver.assembler.message.utf8 := .tail2 }
  else c

theorem passesSurrogates_caught : Caught .must passesSurrogates.trace :=
  .asClient [.read [0x81, 3, 0xED, 0xA0, 0x80]]

/-! ## Machines that break the strict reading -/

theorem alwaysAnswers1000_caught : Caught .strict alwaysAnswers1000.trace :=
  .asServer [.call .emptyClose, reads [masked true .close []]]

theorem accepts1005_caught : Caught .strict accepts1005.trace :=
  .asClient [.read [0x88, 2, 0x03, 0xED]]

theorem takesShortCloseForEmpty_caught : Caught .strict takesShortCloseForEmpty.trace :=
  .asClient [.read [0x88, 1, 0x03]]

theorem clampsPingLength_caught : Caught .strict clampsPingLength.trace :=
  .asClient [.read ([0x89, 126, 0, 123] ++ .replicate 123 0)]

theorem assumesControlFin_caught : Caught .strict assumesControlFin.trace :=
  .asClient [.read [0x09, 0]]

theorem silentWhileClosing_caught : Caught .strict silentWhileClosing.trace :=
  .asClient [.call .emptyClose, .read [0x89, 0]]

theorem startsOnContinuation_caught : Caught .strict startsOnContinuation.trace :=
  .asClient [.read [0x80, 0]]

theorem restartsOnText_caught : Caught .strict restartsOnText.trace :=
  .asClient [.read [0x01, 0, 0x81, 0]]

theorem limitsEachFrame_caught : Caught .strict limitsEachFrame.trace :=
  .asClient [.read [0x02, 1, 7, 0x80, 1, 7]] (limit := 1)

theorem limitsOneEarly_caught : Caught .strict limitsOneEarly.trace :=
  .asClient [.read [0x82, 1, 7]] (limit := 1)

theorem acceptsPadding_caught : Caught .strict acceptsPadding.trace :=
  .asClient [.read [0x82, 126, 0, 0]]

theorem refusesStraddling_caught : Caught .strict refusesStraddling.trace :=
  .asServer [.call (.start .text false [0xC3]), .call (.continuation true [0xA9])]

theorem endsQuietly_caught : Caught .strict endsQuietly.trace := .asServer [.call .emptyClose, .eof]

/-! ## Faults that are not caught

Each is shown to be allowed on the input that refutes its property. -/

/-- The machine is allowed on these steps, as a server. -/
abbrev Passes (m : Machine) (steps : List Step) : Prop :=
  Allowed .strict {} (server.script steps) (m.trace server steps)

/-- A freedom: a Close may be answered with any valid code. It is caught above for another fault. -/
theorem alwaysAnswers1000_passes :
    Passes alwaysAnswers1000 [reads [masked true .close (bigEndian 2 1001)]] := by decide +kernel

/-- Invisible: a report of a failure names no rule. -/
theorem judgesOpcodeFirst_passes : Passes judgesOpcodeFirst [.read [0xC3]] := by decide +kernel

/-- Invisible: a report of a failure holds no code, and its Close has the right one. -/
theorem reportsOnly1002_passes : Passes reportsOnly1002 [reads [masked true .text [0xFF]]] := by
  decide +kernel

end Wsfuzz.Library
