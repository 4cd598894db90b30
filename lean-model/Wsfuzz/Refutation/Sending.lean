import Wsfuzz.Thm.Sending

/-! Models that send the wrong bytes, and the statements that reject them. -/

namespace Wsfuzz

open Sample

/-- Sends as a client, whatever its role. -/
abbrev alwaysMasks : Machine := { model with
  step := fun cfg c input =>
    step (if input matches .call _ then { cfg with role := .client } else cfg) c input }

theorem M03_binds : ¬ M03 alwaysMasks :=
  Machine.not_sends server [.call (.ping [])] [masked true .ping []] (by decide +kernel)

/-- Never moves on from its first key. -/
abbrev reusesKey : Machine := { model with
  step := fun cfg c => step cfg { c with framesSent := 0 } }

theorem X01_binds : ¬ X01 reusesKey :=
  Machine.not_sends counting [.call (.ping []), .call (.ping [])]
    (.replicate 2 (.make true .ping (counting.keys 0) [])) (by decide +kernel)

/-- Answers an empty Close with the 1005 that it reported. -/
abbrev echoes1005 : Machine := { model with
  step := fun cfg c input =>
    match step cfg c input with
    | (next, [.event (.close code reason), .sent _]) =>
      (next, [.event (.close code reason), (c.emit cfg (.close code [])).2])
    | result => result }

theorem M06_binds : ¬ M06 echoes1005 :=
  Machine.not_sends server (arriving [masked true .close []]) [.make true .close none [0x03, 0xED]]
    (by decide +kernel)

/-- Forgets that it has sent a Close. -/
abbrev closesTwice : Machine := { model with
  step := fun cfg c => step cfg (if c.phase = .closing then { c with phase := .open } else c) }

theorem X05_binds : ¬ X05 closesTwice :=
  Machine.not_sends server (.call .emptyClose :: arriving [masked true .close []])
    (.replicate 2 (.make true .close none [])) (by decide +kernel)

/-- Forgets that a message is unfinished, and so starts another inside it. -/
abbrev interleavesSends : Machine := { model with
  step := fun cfg c => step cfg { c with sender := .idle } }

theorem X06_binds : ¬ X06 interleavesSends := fun h =>
  Machine.not_sends server (.replicate 2 (.call (.start .binary false [])))
    (.replicate 2 (.make false .binary none []))
    ⟨by decide +kernel, fun ⟨⟨_, _, second, _⟩, _⟩ =>
      second.header .interleavedMessage ⟨.inr rfl, nofun⟩⟩ h.1

end Wsfuzz
