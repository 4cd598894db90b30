import Test.Audit
import Test.Inflating
import Test.Oracle
import Test.Vectors

/-! `lake test`: the tests of SHA-1 and base64, inflating, the oracle and the audit, and then the
audit itself. -/

open Test

def auditTheModel : Suite Unit := do
  let audit ← IO.Process.spawn { cmd := ← lean, args := #["Audit/Main.lean"] }
  expectEq "the audit of the model" (← audit.wait) 0

def main : IO UInt32 := do
  let (_, failures) ← (do Vectors.run; Inflating.run; Oracle.run; Audit.run; auditTheModel).run 0
  return if failures == 0 then 0 else 1
