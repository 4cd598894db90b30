import Wsfuzz.Thm.Levels
import Wsfuzz.Thm.NoFalseAlarm

/-! What it is for the judge to catch a machine. -/

namespace Wsfuzz.Library

/-- On some script its trace is not allowed, and its source of keys is not to blame. -/
def Caught (level : Level) (trace : Config → List Step → Trace) : Prop :=
  ∃ cfg steps, cfg.HasFreshKeys ∧ ¬ Allowed level {} (cfg.script steps) (trace cfg steps)

/-- The model is never caught. -/
theorem model_not_caught (level) : ¬ Caught level model.trace := fun ⟨_, steps, keys, caught⟩ =>
  have allowed := model_allowed steps fun _ => keys
  caught (match level with | .strict => allowed | .must => allowed_must_of_strict allowed)

variable {level : Level} {trace : Config → List Step → Trace}

theorem Caught.asServer (steps)
    (caught : ¬ Allowed level {} ⟨.server, 200, steps⟩ (trace (alternating .server 200) steps)
      := by decide +kernel) : Caught level trace :=
  ⟨alternating .., steps, alternating_fresh, caught⟩

theorem Caught.asClient (steps) (limit := 200)
    (caught : ¬ Allowed level {} ⟨.client, limit, steps⟩ (trace (alternating .client limit) steps)
      := by decide +kernel) : Caught level trace :=
  ⟨alternating .., steps, alternating_fresh, caught⟩

end Wsfuzz.Library
