import Wsfuzz.Refutation.Handshake.Client
import Wsfuzz.Refutation.Handshake.Reading
import Wsfuzz.Refutation.Handshake.Server
import Wsfuzz.Thm.HandshakeJudge

/-! The wrong machines that refute H-01 to H-13, judged as somebody else's implementation. -/

namespace Wsfuzz.Handshake

open Library (Level Step)
open Handshake.Sample

/-- Some run of it is not allowed, and its source of mask keys is not to blame. -/
def Caught (level : Level) (course : Setup → List Step → Course) : Prop :=
  ∃ s steps, s.cfg.HasFreshKeys ∧ ¬ AllowedFromStart level s.profile {} (course s steps)

/-- No run of it is accused, at either level. -/
def Passes (course : Setup → List Step → Course) : Prop := ∀ level, ¬ Caught level course

theorem model_not_caught : Passes model.course := fun level ⟨s, steps, keys, caught⟩ =>
  have allowed := model_allowed_from_start s steps fun _ => keys
  caught (match level with | .strict => allowed | .must => from_start_must_of_strict allowed)

private def fresh (s : Setup) : Setup := { s with cfg := Library.alternating s.cfg.role s.cfg.limit }

variable {level : Level} {course : Setup → List Step → Course}

private theorem Caught.byHead (s : Setup) (steps)
    (caught : ¬ Allowed level ((course (fresh s) steps).exchange s.profile) := by decide +kernel) :
    Caught level course :=
  ⟨fresh s, steps, Library.alternating_fresh, (caught ·.2.1)⟩

private theorem Caught.byFrames (s : Setup) (steps)
    (caught : let c := course (fresh s) steps
      c.HandsOver level ∧ ¬ Library.Allowed level {} c.framesScript c.framesTrace := by decide +kernel) :
    Caught level course :=
  ⟨fresh s, steps, Library.alternating_fresh, fun allowed => caught.2 (allowed.2.2 caught.1)⟩

/-! ## Machines that break a MUST -/

theorem takesHttp10_caught : Caught .must takesHttp10.course :=
  .byHead server [.read (request (start := b#"GET / HTTP/1.0")).encode]

theorem cutsLongKeys_caught : Caught .must cutsLongKeys.course :=
  .byHead server [.read (request (key := b#"AAAAAAAAAAAAAAAAAAAAAAAA")).encode]

theorem ignoresVersion_caught : Caught .must ignoresVersion.course :=
  .byHead server [.read (request (version := b#"8")).encode]

theorem lowersKey_caught : Caught .must lowersKey.course := .byHead server [.read (request).encode]

theorem namesItsFavourite_caught : Caught .must namesItsFavourite.course :=
  .byHead { server with subprotocols := [b#"a"] } [.read (request).encode]

theorem sendsEarly_caught : Caught .must sendsEarly.course := .byHead client [.call (.ping [])]

theorem takesAcceptInAnyCase_caught : Caught .must takesAcceptInAnyCase.course :=
  .byHead client [.read (response (accept := b#"qufb")).encode]

theorem ignoresExtensions_caught : Caught .must ignoresExtensions.course :=
  .byHead client [.read (response [extension b#"e"]).encode]

theorem trustsStrings_caught : Caught .must trustsStrings.course :=
  .byHead { client with path := b#"/\r\nInjected" } []

theorem dropsRestOfRead_caught : Caught .must dropsRestOfRead.courseByReads :=
  .byFrames client [.read (response).encode.dropLast, .read [b#'\n', 0x82, 0]]

theorem readsLastByteTwice_caught : Caught .must readsLastByteTwice.course :=
  .byFrames client [.read (response).encode]

/-! ## Machines that the strict level catches -/

theorem readsFirstElement_caught : Caught .strict readsFirstElement.course :=
  .byHead client
    [.read (Head.encode ⟨(response).start, ⟨b#"connection", b#",upgrade"⟩ :: (response).fields.dropLast⟩)]

theorem trimsNames_caught : Caught .strict trimsNames.course :=
  .byHead server [.read (request [⟨b#"x ", []⟩]).encode]

theorem limitsOneLate_caught : Caught .strict limitsOneLate.course :=
  .byHead { client with headLimit := (response).encode.length - 1 } [.read (response).encode]

/-! ## A fault that one connection cannot show -/

/-- Each of its runs is the model's with one nonce. Only a second connection shows the same key. -/
theorem reusesNonce_passes : Passes reusesNonce.course := fun level ⟨s, steps, keys, caught⟩ => by
  let fixed : Setup := { s with nonce := .replicate 16 0 }
  have run (inputs state) : reusesNonce.after s state inputs = model.after fixed state inputs ∧
      reusesNonce.outputs s state inputs = model.outputs fixed state inputs := by
    induction inputs generalizing state with
    | nil => exact ⟨rfl, rfl⟩
    | cons _ _ ih => exact ⟨(ih _).1, congrArg (_ ++ ·) (ih _).2⟩
  have trace (steps state) : reusesNonce.trace s state steps = model.trace fixed state steps := by
    induction steps generalizing state <;> simp only [Machine.trace, *]
  rw [Machine.course, trace] at caught
  exact model_not_caught level ⟨fixed, steps, keys, caught⟩

end Wsfuzz.Handshake
