import Wsfuzz.Thm.State

/-! Models that get the closing handshake wrong, and the statements that reject them. -/

namespace Wsfuzz

open Sample

/-- Takes any byte from the peer as a sign that the connection is open. -/
abbrev reopens : Machine := { model with
  step := fun cfg c input =>
    step cfg (if input matches .byte _ then { c with phase := .open } else c) input }

theorem S01_binds : ¬ S01 reopens := fun h =>
  absurd (h server { phase := .closing } (.byte 0x81)) (by decide +kernel)

/-- Stays closed, but goes on reading. -/
abbrev readsOn : Machine := { model with
  step := fun cfg c input =>
    if c.phase = .closed then
      let (next, outputs) := step cfg { c with phase := .closing } input
      ({ next with phase := .closed }, outputs)
    else step cfg c input }

theorem S02_binds : ¬ S02 readsOn := fun h =>
  absurd (h server { phase := .closed } (arriving euro) rfl).2 (by decide +kernel)

theorem S04_binds : ¬ S04 readsOn := fun h =>
  absurd (h server (arriving [masked true .close []]) [masked true .close []] (arriving euro)
    (received_bytes _) (by decide +kernel) (by decide)) (by decide +kernel)

/-- Lets a message that a Close interrupted be finished. -/
abbrev finishesMessage : Machine := { model with
  step := fun cfg c input =>
    match c.phase, input with
    | .closing, .call (.continuation fin data) => (c.emit cfg (.continuation fin data)).map id ([·])
    | _, _ => step cfg c input }

theorem S03_binds : ¬ S03 finishesMessage :=
  Machine.not_sends server
    [.call (.start .binary false []), .call .emptyClose, .call (.continuation true [])]
    [.make false .binary none [], .make true .close none [], .make true .continuation none []]
    (by decide +kernel)

/-- After failing, waits for the peer's Close as it would after any other. -/
abbrev lingers : Machine := { model with
  step := fun cfg c input =>
    match step cfg c input with
    | (next, outputs@(.event (.fail _ _) :: _)) => ({ next with phase := .closing }, outputs)
    | result => result }

theorem M05_binds : ¬ M05 lingers := fun h =>
  absurd (h server [] (.byte 0xC1) 1002 .reservedBit (by decide +kernel)).2.2.1 (by decide +kernel)

/-- Takes the transport's end after its own Close for a clean one. -/
abbrev endsQuietly : Machine := { model with
  step := fun cfg c input =>
    if c.phase = .closing ∧ input = .eof then ({ c with phase := .closed }, [])
    else step cfg c input }

theorem X07_binds : ¬ X07 endsQuietly := fun h =>
  absurd (h server { phase := .closing } (by decide)).1 (by decide +kernel)

end Wsfuzz
