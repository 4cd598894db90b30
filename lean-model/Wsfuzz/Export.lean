import Wsfuzz.Export.Codec
import Wsfuzz.Export.Deflate
import Wsfuzz.Export.Kernels

/-! The functions that `shim/` calls. They convert arguments and results, and leave every decision
about the protocol to the definitions in `Spec/`. -/
