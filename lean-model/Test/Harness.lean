/-! The little that the tests share. -/

namespace Test

/-- Counts failures. -/
abbrev Suite := StateT Nat IO

def expect (name : String) (ok : Bool) (detail : String) : Suite Unit := do
  unless ok do
    IO.eprintln s!"FAILED {name}\n{detail}"
    modify (· + 1)

def expectEq {α} [BEq α] [ToString α] (name : String) (actual expected : α) : Suite Unit :=
  expect name (actual == expected) s!"  expected: {expected}\n  actual:   {actual}"

def linesOf (text : String) : List String := (text.splitOn "\n").filter (· != "")

/-- The `lean` that `lake test` runs under. -/
def lean : IO String := return (← IO.getEnv "LEAN").getD "lean"

end Test
