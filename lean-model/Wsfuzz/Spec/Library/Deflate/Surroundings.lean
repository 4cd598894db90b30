import Wsfuzz.Spec.Library.Deflate.Allowed
import Wsfuzz.Spec.Library.Surroundings

/-!
# Compression among other connections, under back-pressure and with calls from callbacks

The run is reduced to a plain one for each connection, just as it is without compression.
-/

namespace Wsfuzz.Deflate

open Library

def AllowedAlone (level : Level) (p : Profile) (answer : Parameters) (role : Role) (limit : Nat)
    (entries : List Entry) : Prop :=
  let all := stretches [] entries
  let plain := Library.reduce [] all
  let r : Run := ⟨answer, ⟨role, limit, plain.map (·.1)⟩, plain.map (·.2)⟩
  r.Withdraws ∨ Allowed level { p with choosesKeys := p.choosesKeys && all.all (·.length = 1) } r
  deriving Decidable

/-- Each connection has agreed on this answer, and behaves as it might alone. -/
def AllowedAmong (level : Level) (p : Profile) (answer : Parameters) (role : Role) (limit : Nat)
    (run : List (Nat × Entry)) : Prop :=
  ∀ connection ∈ (run.map (·.1)).eraseDups,
    AllowedAlone level p answer role limit (entriesOf connection run)
  deriving Decidable

end Wsfuzz.Deflate
