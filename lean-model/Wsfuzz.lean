import Wsfuzz.Refutation.Kernels
