import Wsfuzz.Thm.Receiving.Samples

/-! Ways to put a fault into the model, and consequences of statements that one run can deny. -/

namespace Wsfuzz

/-- The model, taking each byte for another. -/
abbrev misreading (fault : Connection → UInt8 → UInt8) : Machine :=
  { model with
    step cfg c input := step cfg c (if let .byte b := input then .byte (fault c b) else input) }

/-- The model, with its state changed before each input. -/
abbrev corrupting (fault : Connection → Input → Connection) : Machine :=
  { model with step := fun cfg c input => step cfg (fault c input) input }

/-- The model, with the outputs of each step changed. -/
abbrev misreporting (fault : Connection → List Output → List Output) : Machine :=
  { model with step := fun cfg c input => (step cfg c input).map id (fault c) }

/-- The model, taking the first byte of each frame for another. -/
abbrev misreadingByte0 (fault : UInt8 → UInt8) : Machine :=
  misreading fun c b => if c.receiver.decoder = .byte0 then fault b else b

/-- The model, with its assembler changed once a frame's first byte has shown `op`. -/
abbrev corruptingOn (op : Opcode) (fault : Assembler → Assembler) : Machine :=
  corrupting fun c _ => match c.receiver.decoder with
    | .byte1 h =>
      if h.opcode = op then { c with receiver.assembler := fault c.receiver.assembler } else c
    | _ => c

variable {m : Machine} {cfg : Config} {s : m.State} {bytes : List UInt8}

theorem Machine.Fails.reported {code rule} (h : m.Fails cfg s bytes code rule) :
    .event (.fail code rule) ∈ m.feed cfg s bytes :=
  let ⟨_, _, outputs, _⟩ := h
  outputs ▸ List.mem_cons_self

theorem Machine.Delivers.reported {message} (h : m.Delivers cfg s bytes message) :
    messages (heard (m.feed cfg s bytes)) = [message] := by
  simpa [Machine.feed] using h (bytes.map .byte) (by simp) (by simp)

/-- A server's frames take no key, so it does not matter how many went before. -/
theorem Sample.server_control (n op payload) :
    server.control n op payload = server.control 0 op payload := rfl

end Wsfuzz
