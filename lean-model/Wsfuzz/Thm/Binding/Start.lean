import Wsfuzz.Thm.Binding.Owing
import Wsfuzz.Thm.Binding.Valid
import Wsfuzz.Thm.Receiving.Connection

/-! The hypotheses on a whole run give what the inductions need at its start. -/

namespace Wsfuzz.Library

variable {level : Level} {p : Profile} {script : Script} {trace : Trace} {frames : List Frame}
  {whole : Prop}

theorem Script.mem_calls {step call} (mem : step ∈ script.steps) (asks : call ∈ step.call?) :
    call ∈ script.calls := List.mem_filterMap.mpr ⟨step, mem, asks⟩

/-- The profile that an open connection is held to. -/
def Profile.at (p : Profile) (level : Level) : Profile := if level = .must then p.anyLimit else p

theorem Undisturbed.calm (quiet : Undisturbed level script trace)
    (ends : whole → ∀ call ∈ script.calls, call.fin) :
    (Judge.start level p script).Calm (p.at level) whole script.steps trace := by
  refine ⟨rfl, ⟨rfl, rfl⟩, rfl, rfl, ⟨_, rfl, fun _ => rfl⟩, noWholeFrame_nil, fun step mem =>
    ⟨fun eof => quiet.lasts (eof ▸ mem), fun call asks => ?_⟩,
    fun must acts mem refused => (quiet.noCalls must).2 (List.mem_flatten.mpr ⟨acts, mem, refused⟩)⟩
  have asked := Script.mem_calls mem asks
  refine ⟨?_, fun close => quiet.staysOpen ⟨call, asked, close⟩, (ends · call asked)⟩
  cases level
  · simp [(quiet.noCalls rfl).1] at asked
  · rfl

theorem Owed.mustPass (owed : Owed level p script frames) :
    ∀ f ∈ place script.start frames, f.MustPass (p.at level) :=
  mustPass_of_valid (by simp [Context.Sound, Script.start]) (Nat.zero_le _) owed.valid owed.agreed
    (owed.room.imp_left fun ⟨strict, plain⟩ => by rwa [strict])

theorem Owed.allSure (owed : Owed level p script frames) (noClose : NoClose frames) :
    AllSure (p.at level) (place script.start frames) :=
  fun f mem => ⟨owed.mustPass f mem, noClose _ (mem_of_mem_place mem)⟩

end Wsfuzz.Library
