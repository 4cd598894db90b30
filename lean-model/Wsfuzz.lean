import Wsfuzz.Export
import Wsfuzz.Refutation.Kernels
import Wsfuzz.Spec.Valid
import Wsfuzz.Thm.Lemmas.Encoding
