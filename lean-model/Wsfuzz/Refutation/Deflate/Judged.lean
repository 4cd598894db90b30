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

theorem ignoresRsv1OnPong_caught : Caught .must ignoresRsv1OnPong :=
  .on [{ rsv := 4, opcode := .pong, payload := [] }]

theorem inflatesEachFrameAlone_caught : Caught .must inflatesEachFrameAlone :=
  .on [compressed .text (stored.take 3) false, .make true .continuation none (stored.drop 3)]

theorem stopsAtFinalBlock_caught : Caught .must stopsAtFinalBlock :=
  .on [compressed .text (1 :: stored.tail)]

/-- One evaluation serves both machines. -/
private theorem window_needed :
    let play (m : Machine Terms) :=
      m.play client.cfg {} [.read (encodeAll [compressed .text stored, compressed .text again])]
    Allowed .strict {} (play agreedModel) ∧
      ¬ Allowed .must {} (play forgetsWindow) ∧ ¬ Allowed .must {} (play keepsThreeBytes) := by decide +kernel

theorem forgetsWindow_caught : Caught .must forgetsWindow := ⟨_, _, _, window_needed.1, window_needed.2.1⟩

theorem keepsThreeBytes_caught : Caught .must keepsThreeBytes := ⟨_, _, _, window_needed.1, window_needed.2.2⟩

theorem forgetsInflatedCharacter_caught : Caught .must forgetsInflatedCharacter :=
  .on [compressed .text (deflate true [0xE2])]

theorem pongEndsCompression_caught : Caught .must pongEndsCompression :=
  .on [compressed .text [] false, .make true .pong none [], .make true .continuation none [0]]

theorem dropsEmptyInflation_caught : Caught .must dropsEmptyInflation := .on [compressed .text [0]]

theorem inflatesWithoutLimit_caught : Caught .strict inflatesWithoutLimit :=
  .on [compressed .text stored] (limit := 4)

theorem takesUnfinishedStreams_caught : Caught .strict takesUnfinishedStreams := .on [compressed .text []]

/-- On some bytes its negotiation breaks a MUST, as the model's never does (`model_negotiates`). -/
def CaughtNegotiating (m : Machine Setup) : Prop := ∃ s bytes, ¬ Negotiates (m.exchange s bytes)

theorem ignoresParameters_caught : CaughtNegotiating ignoresParameters :=
  ⟨server, (request b#"permessage-deflate;x").encode, by decide +kernel⟩

/-! ## Senders -/

/-- A server is asked to send each of these data, and sends each payload. -/
private def sending (answer : Parameters) (messages : List (List UInt8 × List UInt8)) : Run :=
  ⟨answer, ⟨.server, 200, messages.map (.call <| .start .binary true ·.1)⟩,
    messages.map fun m => [.wrote (compressed .binary m.2).encode]⟩

/-- `survey` without `ByteArray.extract`, which is slow in the kernel. -/
private def quickSurvey (bounds : Bounds) (t : Tape) : List Compressed → Survey
  | [] => {}
  | m :: messages =>
    match t.inflate bounds m with
    | (_, some flaw) => { unsound := some (m, flaw) }
    | (t, none) =>
      let rest := quickSurvey bounds t messages
      { rest with sound := ⟨m, t.bytes.data.toList.drop t.start, t.crossed⟩ :: rest.sound }

private theorem survey_eq : survey = quickSurvey := by
  funext bounds t messages
  induction messages generalizing t with
  | nil => rfl
  | cons m messages ih =>
    rw [survey, quickSurvey]
    rcases t.inflate bounds m with ⟨_, _ | _⟩ <;> simp [ih, List.take_of_length_le]

/-- A distance of 257 breaks a MUST under a window of 8 bits, and is allowed under one of 9. -/
theorem window_binds :
    let far := [(List.replicate 260 0, storedBlock (.replicate 257 0) ++ [0x02, 0x06, 0x00, 0x00])]
    ¬ Allowed .must {} (sending { serverMaxWindowBits := some 0 } far) ∧
      Allowed .strict {} (sending { serverMaxWindowBits := some 1 } far) := by
  unfold Allowed Run.ActsAsIfPlain Run.SendsSoundMessages Run.judgedTurns Run.soundTurns Run.reduced
    Run.outgoing Direction.of
  rw [survey_eq]
  decide +kernel

/-- A distance into an earlier message breaks a MUST just under `no_context_takeover`. -/
theorem context_binds : let twice := [(hello, stored), (hello, again)]
    ¬ Allowed .must {} (sending { serverNoContextTakeover := true } twice) ∧
      Allowed .strict {} (sending {} twice) := by decide +kernel

/-! ## No demand is idle -/

/-- For each demand on the frames there is a run that it alone rejects. -/
theorem no_demand_is_idle :
    let met (r : Run) : List Bool := [r.ActsAsIfPlain .strict {}, r.SendsSoundMessages, r.RefusesUnsound .strict {}]
    let ignoring (payload) : Run := ⟨{}, ⟨.client, 200, [.read (compressed .text payload).encode]⟩, [[]]⟩
    met (ignoring [0]) = [false, true, true] ∧ met (sending {} [([], [])]) = [true, false, true] ∧
      met (ignoring []) = [true, true, false] := by decide +kernel

/-- The same for a client's negotiation. A server's has one demand, which `ignoresParameters` breaks. -/
theorem no_client_demand_is_idle :
    let met (offer answer) := (·.2) <$> demands {
      role := .client, received := (response answer).encode, hash := client.hash
      before.written := (request offer).encode, after.opened := some [] }
    met b#"permessage-deflate;x" b#"x" = [false, true] ∧ met b#"x" extensionToken = [true, false] := by
  decide +kernel

end Wsfuzz.Deflate
