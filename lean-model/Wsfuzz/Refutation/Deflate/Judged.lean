import Wsfuzz.Refutation.Deflate.Connection
import Wsfuzz.Refutation.Deflate.Negotiation
import Wsfuzz.Spec.Library.Deflate.Played

/-! The wrong machines of permessage-deflate, judged as somebody else's implementation, and senders
that break the agreement. -/

namespace Wsfuzz.Deflate

open Library Sample
open scoped Handshake

/-- On some script its trace is not allowed, though the model's is. -/
def Caught (level : Level) (m : Machine Terms) : Prop :=
  ∃ cfg answer steps, Allowed .strict {} (agreedModel.play cfg answer steps) ∧
    ¬ Allowed level {} (m.play cfg answer steps)

private theorem Caught.on {level m} (frames : List Frame) (limit := 200)
    (caught : let play (m : Machine Terms) := m.play { client.cfg with limit } {} [.read (encodeAll frames)]
      Allowed .strict {} (play agreedModel) ∧ ¬ Allowed level {} (play m) := by decide +kernel) :
    Caught level m := ⟨_, _, _, caught⟩

/-- Stored blocks cost the kernel least. -/
private def stored := deflate true hello

theorem ignoresRsv1OnPong_caught : Caught .must ignoresRsv1OnPong :=
  .on [{ rsv := 4, opcode := .pong, payload := [] }]

theorem inflatesEachFrameAlone_caught : Caught .must inflatesEachFrameAlone :=
  .on [compressed .text (stored.take 3) false, .make true .continuation none (stored.drop 3)]

theorem stopsAtFinalBlock_caught : Caught .must stopsAtFinalBlock :=
  .on [compressed .text (1 :: stored.tail)]

theorem forgetsWindow_caught : Caught .must forgetsWindow :=
  .on [compressed .text stored, compressed .text again]

theorem keepsThreeBytes_caught : Caught .must keepsThreeBytes :=
  .on [compressed .text stored, compressed .text again]

theorem forgetsCharacter_caught : Caught .must forgetsCharacter :=
  .on [compressed .text (deflate true [0xE2])]

theorem pongEndsCompression_caught : Caught .must pongEndsCompression :=
  .on [compressed .text [] false, .make true .pong none [], .make true .continuation none [0]]

theorem dropsEmptyInflation_caught : Caught .must dropsEmptyInflation := .on [compressed .text [0]]

theorem inflatesWithoutLimit_caught : Caught .strict inflatesWithoutLimit :=
  .on [compressed .text stored] (limit := 4)

theorem takesUnfinishedStreams_caught : Caught .strict takesUnfinishedStreams := .on [compressed .text []]

/-- On some head its negotiation breaks a MUST, though the model's does not. -/
def CaughtNegotiating (m : Machine Setup) : Prop :=
  ∃ s h, Negotiates (model.exchange s h) ∧ ¬ Negotiates (m.exchange s h)

theorem ignoresParameters_caught : CaughtNegotiating ignoresParameters :=
  ⟨server, request b#"permessage-deflate;x", by decide +kernel⟩

/-! ## Senders -/

/-- A server is asked to send each of these data, and sends each payload. -/
private def sending (answer : Parameters) (messages : List (List UInt8 × List UInt8)) : Run :=
  ⟨answer, ⟨.server, 200, messages.map (.call <| .start .binary true ·.1)⟩,
    messages.map fun m => [.wrote (compressed .binary m.2).encode]⟩

/-- A distance of 257 breaks a MUST under a window of 8 bits, and is allowed under one of 9. -/
theorem window_binds : let far := [(List.replicate 262 0, [0x62, 0x18, 0x05, 0xC0, 0x00, 0x00, 0x00])]
    ¬ Allowed .must {} (sending { serverMaxWindowBits := some 0 } far) ∧
      Allowed .strict {} (sending { serverMaxWindowBits := some 1 } far) := by decide +kernel

/-- A distance into an earlier message breaks a MUST just under `no_context_takeover`. -/
theorem context_binds : let twice := [(hello, stored), (hello, again)]
    ¬ Allowed .must {} (sending { serverNoContextTakeover := true } twice) ∧
      Allowed .strict {} (sending {} twice) := by decide +kernel

end Wsfuzz.Deflate
