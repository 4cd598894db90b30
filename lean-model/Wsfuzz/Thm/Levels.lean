import Wsfuzz.Thm.Levels.Demands

/-! The two levels at which another implementation is judged. -/

namespace Wsfuzz.Library

theorem lawful_must {p role turns} {strict must : History} (laxer : strict.Laxer must)
    (lawful : ∀ c ∈ cases p .strict role strict turns, c.Lawful) :
    ∀ c ∈ cases p .must role must turns, c.Lawful := by
  induction turns generalizing strict must with
  | nil => exact List.forall_mem_nil _
  | cons now turns ih =>
    have same : Case.Laxer ⟨p, .strict, role, strict, now⟩ ⟨p, .must, role, must, now⟩ :=
      ⟨rfl, rfl, rfl, rfl, rfl, laxer⟩
    rw [cases, List.forall_mem_cons] at lawful ⊢
    exact ⟨same.lawful lawful.1, ih (same.history lawful.1) lawful.2⟩

/-- What is allowed by the strict reading breaks no MUST, under any profile. -/
theorem allowed_must_of_strict {p script trace} (allowed : Allowed .strict p script trace) :
    Allowed .must p script trace :=
  ⟨allowed.1, lawful_must (by constructor <;> simp) allowed.2⟩

/-- The levels differ: no MUST asks for the report of a Pong. -/
example : let script : Script := ⟨.client, 9, [.read [0x8A, 0x00]]⟩
    Allowed .strict {} script [[.pong []]] ∧
      ¬ Allowed .strict {} script [[]] ∧ Allowed .must {} script [[]] := by decide +kernel

end Wsfuzz.Library
