import Wsfuzz.Thm.NoFalseAlarm.Examples
import Wsfuzz.Thm.NoFalseAlarm.Model.Steps
import Wsfuzz.Thm.NoFalseAlarm.Step

/-!
The judge accuses no implementation that keeps to the RFC. Each theorem is about the strict level,
and so by `allowed_must_of_strict` holds at the MUST level too.
-/

namespace Wsfuzz.Library

variable {p : Profile} {cfg : Config} {steps : List Step} {trace : Trace}

/-- Whatever freedoms an implementation takes, and by whatever choices, its trace is allowed under
its profile. An application that echoes gets no calls. A client must have fresh keys, unless the
profile says that they are not its own. -/
theorem free_allowed (produces : Free.Produces p cfg steps trace)
    (noCalls : p.echoes → ∀ step ∈ steps, step.call? = none)
    (keys : p.choosesKeys → cfg.role = .client → cfg.HasFreshKeys) :
    Allowed .strict p (cfg.script steps) trace :=
  allowed_iff.mpr ((Free.agrees_start p steps).accepts ⟨rfl, rfl, keys⟩ noCalls produces)

/-- The model's trace is one of the free implementation's, for every script. So that one always has
a way to answer. -/
theorem model_is_free (cfg steps) (noEcho : p.echoes = false) :
    Free.Produces p cfg steps (model.trace cfg steps) :=
  Free.between_start.runs noEcho steps

/-- The model is allowed under the profile that demands the most, in either role and with any limit,
whatever bytes come, however they are cut, and whatever calls fall between them. -/
theorem model_allowed (steps) (keys : cfg.role = .client → cfg.HasFreshKeys) :
    Allowed .strict {} (cfg.script steps) (model.trace cfg steps) :=
  free_allowed (model_is_free cfg steps rfl) (by simp) fun _ => keys

/-- So is the function that takes whole reads, which is the one that the fuzzers call. -/
theorem model_reads_allowed (steps) (keys : cfg.role = .client → cfg.HasFreshKeys) :
    Allowed .strict {} (cfg.script steps) (model.traceByReads cfg steps) :=
  Free.traceByReads_eq ▸ model_allowed steps keys

/-- With any keys at all, the model is allowed once the profile says that they are fixed. -/
theorem model_allowed_with_fixed_keys (cfg : Config) (steps) :
    Allowed .strict { choosesKeys := false } (cfg.script steps) (model.trace cfg steps) :=
  free_allowed (model_is_free cfg steps rfl) (by simp) (by simp)

/-- A connection that uses two keys in turn. -/
def alternating (role : Role) (limit : Nat) : Config :=
  { role, limit, keys := fun n => if n % 2 = 0 then ⟨1, 2, 3, 4⟩ else ⟨5, 6, 7, 8⟩ }

/-- Even that is fresh enough. -/
theorem alternating_fresh {role limit} : (alternating role limit).HasFreshKeys := fun n =>
  ⟨1, by decide, by dsimp only [alternating]; split <;> split <;> first | decide | omega⟩

end Wsfuzz.Library
