import Wsfuzz.Thm.Receiving.Samples
import Wsfuzz.Thm.Sending.Wrote

/-! Open, closing, closed (RFC 6455, 5.5.1 and 7.1). -/

namespace Wsfuzz

open Sample

def S01 (m : Machine) : Prop := ∀ cfg s input, m.phase s ≤ m.phase (m.step cfg s input).1

/-- S-01 (7.1). No input moves the state back along open, closing, closed. -/
theorem step_monotone : S01 model := fun _ _ => phase_le_step

example : Phase.open ≤ .closing ∧ Phase.closing ≤ .closed ∧ ¬ Phase.closing ≤ .open ∧
    ¬ Phase.closed ≤ .closing := by decide

def S02 (m : Machine) : Prop :=
  ∀ cfg s inputs, m.phase s = .closed →
    m.phase (m.after cfg s inputs) = .closed ∧ Silent (m.outputs cfg s inputs)

/-- S-02 (7.1.4). Closed stays closed, and delivers and sends nothing. -/
theorem step_closed_absorbing : S02 model := fun _ _ inputs closed =>
  have ⟨same, silent⟩ := run_of_closed closed inputs
  ⟨same.symm ▸ closed, silent⟩

example := step_closed_absorbing server (model.after server {} [.eof]) (arriving euro) rfl

def S03 (m : Machine) : Prop :=
  m.Sends fun _ frames => frames.Pairwise fun f later => f.opcode = .close → later.opcode.isControl

/-- S-03 (5.5.1). No data frame is sent after our Close. -/
theorem no_data_after_close_sent : S03 model :=
  sends_of_sent fun sent => sent.order.imp fun pong close => by rw [pong close]; rfl

/-- Data goes out before the Close and not after it, while a Ping is still answered. -/
example : model.Wrote server
    ([.call (.start .binary false [1]), .call .emptyClose, .call (.continuation true [2])] ++
      arriving [masked true .ping []])
    [.make false .binary none [1], .make true .close none [], .make true .pong none []] := by
  decide +kernel

def S04 (m : Machine) : Prop :=
  ∀ cfg history frames later, received history = encodeAll frames → ValidFrames cfg.start frames →
    ¬ NoClose frames → Silent (m.outputs cfg (m.after cfg m.init history) later)

/-- S-04 (1.4, 5.5.1). Once the bytes of the peer's Close are in, whatever calls came between them,
nothing more is delivered or answered. -/
theorem data_discarded_after_close_recv : S04 model := by
  intro cfg history frames later bytes valid close
  refine (run_of_closed (Decidable.byContradiction fun alive => ?_) later).2
  have survives := survivor_of_live (Connection.live_eq_some.mpr ⟨alive, rfl⟩)
  rw [bytes, Connection.live_init cfg, survivor_frames cfg.start_suits valid,
    if_neg close] at survives
  cases survives

example := data_discarded_after_close_recv server (arriving [masked true .close []])
  [masked true .close []] (arriving euro) (received_bytes _) (by decide +kernel) (by decide)

def M05 (m : Machine) : Prop :=
  ∀ cfg history input code rule,
    let (after, outputs) := m.step cfg (m.after cfg m.init history) input
    .fail code rule ∈ events outputs →
      code = rule.code ∧
      (∃ frames, m.Wrote cfg history frames ∧ outputs = .event (.fail code rule) ::
        if NoClose frames then [cfg.control frames.length .close (bigEndian 2 code)] else []) ∧
      m.phase after = .closed ∧ ∀ later, Silent (m.outputs cfg after later)

/-- M-05 (7.1.7). A failure is followed by a Close with just the rule's code, unless the bytes sent
already hold a Close; then the state is closed; then nothing happens. -/
theorem error_implies_closed : M05 model := by
  intro cfg history input code rule failed
  have ⟨frames, sent⟩ := exists_sent cfg history
  have ⟨ruleCode, alive, outputs⟩ := step_of_fail (tidy_after cfg history) failed
  have closed := closed_of_final failed rfl
  refine ⟨ruleCode, ⟨frames, sent.wrote, outputs.trans ?_⟩, closed,
    fun _ => (run_of_closed closed _).2⟩
  rcases phase : (model.after cfg {} history).phase with _ | _ | _
  · rw [if_pos rfl, if_pos (c := NoClose frames) (sent.isOpen phase), sent.count]; rfl
  · have ⟨f, member, close⟩ := sent.isClosing phase
    rw [if_neg nofun, if_neg (· f member close)]
  · exact absurd phase alive

example := error_implies_closed server [] (.byte 0xC1) 1002 .reservedBit (by decide +kernel)

example := error_implies_closed client [.call .emptyClose, .byte 0x81, .byte 1] (.byte 0xFF)
  1007 .badUtf8 (by decide +kernel)

def X07 (m : Machine) : Prop :=
  ∀ cfg s, m.phase s ≠ .closed →
    (m.step cfg s .eof).2 = [.event (.close 1006 [])] ∧ m.phase (m.step cfg s .eof).1 = .closed

/-- X-07 (7.1.5). The transport's end in open or closing is reported as a close with 1006, sends
nothing, and closes the connection. -/
theorem eof_reports_abnormal : X07 model := fun _ c (alive : c.phase ≠ .closed) => by
  simp [step, Connection.endTransport, alive]

example :=
  eof_reports_abnormal server (model.after server {} [.call .emptyClose]) (by decide +kernel)

end Wsfuzz
