import Wsfuzz.Thm.Kernels.Mask
import Wsfuzz.Spec.Utf8
