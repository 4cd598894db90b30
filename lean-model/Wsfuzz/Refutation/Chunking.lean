import Wsfuzz.Thm.Chunking
import Wsfuzz.Thm.Receiving.Samples

/-! A model that depends on where reads end, and the statement that rejects it. -/

namespace Wsfuzz

/-- Expects each read to start with a frame. -/
abbrev forgetsBetweenReads : Machine := { model with
  read := fun cfg c => read cfg { c with receiver.decoder := .byte0 } }

theorem C07_binds : ¬ C07 forgetsBetweenReads := fun h =>
  absurd ((h Sample.client {} [⟨#[0x89, 0]⟩]).1 [⟨#[0x89]⟩, ⟨#[0]⟩] rfl) (by decide +kernel)

end Wsfuzz
