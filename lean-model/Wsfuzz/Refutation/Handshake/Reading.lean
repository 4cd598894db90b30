import Wsfuzz.Refutation.Handshake.Variants

/-! Wrong ways to read a head, in either role, and the statements that reject them. -/

namespace Wsfuzz

open Handshake Handshake.Sample

private theorem waits : client.Waits := client_takes.waits

abbrev readsFirstElement := misreadingField b#"connection" fun _ => List.takeWhile (· != b#',')

theorem H09_binds : ¬ H09 readsFirstElement := fun h =>
  let head (value : Bytes) : Head :=
    ⟨(response).start, ⟨b#"connection", value⟩ :: (response).fields.dropLast⟩
  absurd (h client (head b#"upgrade") (head b#",upgrade") waits (by decide +kernel) (by decide +kernel)
    rfl (.emptyElement _ _ (by decide +kernel))).1 (by decide +kernel)

abbrev trimsNames := Handshake.misreading fun _ h =>
  { h with fields := h.fields.map fun f => { f with name := trim f.name } }

theorem H10_binds : ¬ H10 trimsNames := fun h =>
  have ⟨_, refuses⟩ := (h client waits).1 (response [⟨b#"x ", []⟩]).lines (by decide +kernel)
    (by decide +kernel) (.inr (by decide +kernel))
  absurd refuses.reported (by decide +kernel)

/-- Loses the bytes that come in one read with the head's end. -/
abbrev dropsRestOfRead : Handshake.Machine := { Handshake.model with
  read s state := match state with
    | .handshaking _ => readWith (fun c _ => (c, #[])) s state
    | .past _ => Handshake.read s state }

theorem H11_binds : ¬ H11 dropsRestOfRead := fun h =>
  let almost : Pending := { lines := (response).lines.reverse, reversed := b#"\r" }
  absurd (congrArg (·.2) ((h client).1 (.handshaking almost) [⟨#[b#'\n', 0x82, 0]⟩]))
    (by decide +kernel)

/-- Takes the head's last byte for the first of a frame too. -/
abbrev readsLastByteTwice := concluding fun s lines =>
  let (state, outputs) := conclude s lines
  (Handshake.step s state (.byte b#'\n')).map id (outputs ++ ·)

theorem H11_binds_twice : ¬ H11 readsLastByteTwice := fun h =>
  absurd ((h client).2.2 _ [] client_takes).2 (by decide +kernel)

abbrev limitsOneLate : Handshake.Machine := { Handshake.model with
  step s := Handshake.step { s with headLimit := s.headLimit + 1 } }

theorem H12_binds : ¬ H12 limitsOneLate := fun h =>
  absurd ((h { server with headLimit := 1 } nofun).1 (b#"GE".map .byte) (by decide +kernel))
    (by decide)

end Wsfuzz
