import Audit.Checks
import Wsfuzz

/-! The audit: `lake env lean Audit/Main.lean`. Lake does not build it, since it would not see that
the catalogue has changed. -/

#eval Audit.audit "../fuzz/catalogue.json"
