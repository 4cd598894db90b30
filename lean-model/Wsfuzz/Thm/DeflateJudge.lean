import Wsfuzz.Spec.Library.Deflate.Surroundings
import Wsfuzz.Thm.DeflateJudge.Negotiation
import Wsfuzz.Thm.DeflateJudge.Plain
import Wsfuzz.Thm.DeflateJudge.Stored
import Wsfuzz.Thm.Levels
import Wsfuzz.Thm.Surroundings

/-! The judge of other libraries under permessage-deflate. `Spec/Library/Deflate/Whole.lean` defines
the words. -/

namespace Wsfuzz.Deflate

open Library

variable {level : Level} {p : Profile} {r : Run}

/-! ## Levels, and the simpler judges -/

/-- What is allowed by the strict reading breaks no MUST. -/
theorem allowed_must_of_strict (allowed : Allowed .strict p r) : Allowed .must p r := by
  have earlier (turns : List Turn) (past n) :
      cases p .must r.script.role past (turns.take n) ⊆ cases p .must r.script.role past turns := by
    induction turns generalizing past n with
    | nil => simp
    | cons _ _ ih => cases n; exact List.nil_subset _; exact List.cons_subset_cons _ (ih _ _)
  refine ⟨allowed.1, fun c mem => ?_, allowed.2.2.1, nofun⟩
  rw [Run.judgedTurns, if_neg (by decide), Nat.min_comm, ← List.take_take] at mem
  exact lawful_must (by constructor <;> simp) allowed.2.1 c (earlier _ _ _ mem)

/-- If the response names no extension, the run is judged as it is without compression, but for the
negotiation. -/
theorem unagreed_judged_as_before {opening c} (none : (responseOf (c.exchange opening)).extensions = []) :
    AllowedFromStart level opening p c ↔
      Handshake.AllowedFromStart level opening p c ∧ Negotiates (c.exchange opening) := by
  have unagreed : agreement (c.exchange opening) = Option.none := by rw [agreement, none]; rfl
  simp only [AllowedFromStart, Handshake.AllowedFromStart, none, unagreed, Option.not_mem_none,
    false_imp_iff, implies_true, and_true, true_imp_iff]
  exact ⟨fun ⟨a, b, c, d⟩ => ⟨⟨a, b, d⟩, c⟩, fun ⟨⟨a, b, d⟩, c⟩ => ⟨a, b, c, d⟩⟩

/-- Whatever was agreed, a run with no compressed message is judged as it is without compression. -/
theorem uncompressed_judged_as_before (received : IsUncompressed r.script.bytes)
    (sent : IsUncompressed r.bytesSent) : Allowed level p r ↔ Library.Allowed level p r.script r.trace := by
  have incoming : r.incoming = _ := direction_plain received ..
  have outgoing : r.outgoing = _ := direction_plain sent ..
  have reduced : r.reduced = r.turns := by
    rw [Run.reduced, incoming, outgoing]; exact reduce_id (edits_plain received) (edits_plain sent) ..
  have all : r.turns.length ≤ r.judgedTurns level := by
    rw [Run.turns, Script.turns, length_turnsFrom]
    simp [Run.judgedTurns, Run.soundTurns, incoming, outgoing, turnsBefore, Run.readSizes]
  rw [Allowed, Run.ActsAsIfPlain, reduced, List.take_of_length_le all]
  simp [Run.SendsSoundMessages, Run.RefusesUnsound, incoming, outgoing, Library.Allowed, Run.turns]

/-- With no back-pressure and no call from a callback, the oracle's judge is `Allowed`, unless a
client turns the answer down. -/
theorem plain_judged_as_before (same : r.trace.length = r.script.steps.length) :
    AllowedAlone level p r.answer r.script.role r.script.limit (plainEntries r.script.steps r.trace) ↔
      r.Withdraws ∨ Allowed level p r := by
  simp only [AllowedAlone, reduce_plain same, Bool.and_true]

/-! ## No false alarm

No theorem says that the model's frames meet `ActsAsIfPlain`, or end in time for `RefusesUnsound`.
`Test/Inflating.lean` tests that. -/

/-- The model's negotiation is allowed, in either role and with any wishes, whatever bytes come. -/
theorem model_negotiates (s : Setup) (bytes) : Negotiates (model.exchange s bytes) := by
  cases role : s.cfg.role
  · exact (negotiates_server role).mpr fun _ _ _ => server_answers_fittingly role
  · exact (negotiates_client role).mpr ⟨client_offers_validly role, client_checks role⟩

/-- The judge stops short of a received message only over a flaw that the message has. -/
theorem flaws_are_real {m flaw} (found : r.incoming.unsound = some (m, flaw)) :
    let bounds := r.bounds r.script.role.peer (some r.script.limit)
    flaw.IsIn bounds (bounds.pastAfter r.incoming.sound) m :=
  ((survey_spec (window_le ..) _).2.2 m flaw found).2

/-- D-10, D-13. It demands the refusal of no message that decompresses within the limit. -/
theorem refusal_is_due {m flaw data} (found : r.incoming.unsound = some (m, flaw)) (due : MustRefuse p m flaw)
    (decompresses : Decompresses
      ((r.bounds r.script.role.peer (some r.script.limit)).pastAfter r.incoming.sound) m.data data) :
    r.script.limit < data.length := by
  have real := flaws_are_real found
  have ⟨closed, inflates⟩ := decompresses_iff.mp decompresses
  rcases flaw with (_ | _ | _ | _) | _ | _ | _ | _ | _
  case inData.corrupt => cases (congrArg Expansion.corrupt inflates).symm.trans real
  case inData.tooLong =>
    obtain ⟨_, ⟨⟩, long⟩ := real
    exact Nat.lt_of_lt_of_eq long (congrArg (·.data.length) inflates)
  case inTail | unfinishedStream => exact absurd closed real.2
  all_goals cases due

/-- D-05, D-07, D-08. A sender is accused only of a message that is corrupt, passes the agreed window
or context, or ends wrongly. -/
theorem accused_sender_breaks_agreement (accused : ¬ r.SendsSoundMessages) :
    let bounds := r.bounds r.script.role none
    ∃ (sound : List Sound) (m : Compressed), sound.map (·.toCompressed) ++ [m] <+: r.sentMessages ∧
      KeepAgreement bounds [] sound ∧
      ¬ (keepsTo bounds.window (bounds.pastAfter sound).length (tokensOf m.data) ∧
        (m.finished → Closed m.data)) := by
  have ⟨keeps, _, flawed⟩ := survey_spec (bounds := r.bounds r.script.role none) (window_le ..) r.sentMessages
  simp only [Run.SendsSoundMessages, Classical.not_forall] at accused
  obtain ⟨⟨m, flaw⟩, found, undisputed⟩ := accused
  have ⟨sent, real⟩ := flawed m flaw found
  refine ⟨_, m, sent, keeps, fun ⟨near, closed⟩ => ?_⟩
  rcases flaw with (_ | _ | _ | _) | _ | _ | _ | _ | _
  case inData.corrupt => cases (sound_of_keepsTo (window_le ..) near).symm.trans real
  case inData.disputed => exact undisputed rfl
  case inData.far => cases near.symm.trans real
  case inData.tooLong | bulky => obtain ⟨_, ⟨⟩, _⟩ := real
  all_goals exact real.2 (closed real.1)

/-- The messages that the model sends are sound under any answer, on any script. -/
theorem model_sends_sound_messages {cfg answer steps}
    (short : (agreedModel.play cfg answer steps).bytesSent.length < 2 ^ 64) :
    (agreedModel.play cfg answer steps).SendsSoundMessages := Decidable.by_contra fun accused =>
  have ⟨_, _, sent, _, breaks⟩ := accused_sender_breaks_agreement accused
  breaks (model_messages short (sent.mem (by simp)) ..)

/-! ## What an allowed run is bound to -/

/-- D-01 to D-03. If frames are judged under an answer, that is the response's one extension, and it
is valid and fits a valid offer. Names are read in any case. -/
theorem agreement_fits_offer {e answer} (agreed : agreement e = some answer) :
    ∃ element, Handshake.elements (responseOf e).extensions = [element] ∧
      Answers (requestOf e) element answer := by
  unfold agreement at agreed
  split at agreed
  next element one =>
    exact ⟨element, one, fittingAnswer_iff.mp (Option.ite_none_right_eq_some.mp agreed).2⟩
  · cases agreed

/-- D-01 to D-03. If the heads are clear, an allowed server upgrades, and an allowed client opens,
with at most one answer of permessage-deflate, which is valid and fits a valid offer. -/
theorem allowed_answer_fits_offer {e} (allowed : Negotiates e) (theirs : IsClear e.theirs) (ours : IsClear e.ours)
    (opens : if e.role = .server then e.Upgrades else e.HasResponse ∧ e.after.opened.isSome) :
    (deflateElements (responseOf e)).length ≤ 1 ∧
      ∀ element ∈ deflateElements (responseOf e), ∃ answer, Answers (requestOf e) element answer := by
  simp only [← fittingAnswer_iff, ← Option.isSome_iff_exists, requestOf, responseOf]
  cases role : e.role <;> rw [role] at opens
  · exact (negotiates_server role).mp allowed opens theirs ours
  · exact ((negotiates_client role).mp allowed).2 opens.1 opens.2 theirs ours

/-- The judge expects of each sound message just the data that D-05 has the model deliver. -/
theorem sound_messages_inflate (r : Run) :
    KeepAgreement (r.bounds r.script.role.peer (some r.script.limit)) [] r.incoming.sound :=
  (survey_spec (window_le ..) _).1

/-- D-05, D-07, D-08. At either level, an allowed sender keeps to the agreed window and context, and
ends each message rightly, unless it writes blocks on which inflaters disagree. -/
theorem allowed_sender_keeps_agreement (allowed : Allowed level p r)
    (undisputed : ∀ m ∈ r.sentMessages, .disputed ∉ tokensOf m.data) :
    ∃ sound : List Sound, sound.map (·.toCompressed) = r.sentMessages ∧
      KeepAgreement (r.bounds r.script.role none) [] sound := by
  have ⟨keeps, all, flawed⟩ := survey_spec (bounds := r.bounds r.script.role none) (window_le ..) r.sentMessages
  refine ⟨_, all (Option.eq_none_iff_forall_ne_some.mpr fun ⟨m, flaw⟩ found => ?_), keeps⟩
  obtain rfl : flaw = _ := allowed.2.2.1 _ found
  exact undisputed m ((flawed m _ found).1.mem (by simp)) (flawed m _ found).2

end Wsfuzz.Deflate
