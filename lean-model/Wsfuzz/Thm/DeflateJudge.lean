import Wsfuzz.Spec.Library.Deflate.Negotiation
import Wsfuzz.Thm.Deflate.Offers
import Wsfuzz.Thm.DeflateJudge.Plain
import Wsfuzz.Thm.DeflateJudge.Survey
import Wsfuzz.Thm.Levels

/-! The judge of other libraries under permessage-deflate. `Spec/Library/Deflate/Whole.lean` defines
the words. -/

namespace Wsfuzz.Deflate

open Library

variable {level : Level} {p : Profile} {r : Run}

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
  have ⟨keeps, all, disputed⟩ := survey_spec (bounds := r.bounds r.script.role none) (window_le ..) r.sentMessages
  refine ⟨_, all (Option.eq_none_iff_forall_ne_some.mpr fun ⟨m, flaw⟩ found => ?_), keeps⟩
  obtain rfl : flaw = _ := allowed.2.2.1 _ found
  exact undisputed m (disputed m found).1 (disputed m found).2

end Wsfuzz.Deflate
