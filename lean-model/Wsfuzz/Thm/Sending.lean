import Wsfuzz.Thm.Receiving.Samples
import Wsfuzz.Thm.Sending.Wrote

/-! The bytes that are sent (RFC 6455, 5 and 7.4), replies included. -/

namespace Wsfuzz

open Sample

def M03 (m : Machine) : Prop :=
  m.Sends fun cfg frames => cfg.role = .server → ∀ f ∈ frames, f.key = none

/-- M-03 (5.1). A server's frames are unmasked. -/
theorem server_frames_unmasked : M03 model := sends_of_sent fun sent role f member => by
  have ⟨n, nth⟩ := List.getElem?_of_mem member
  rw [sent.keys n f nth, Config.key, role]

example : model.Wrote server (.call (.start .text true [0x61]) :: arriving euro)
    [.make true .text none [0x61], .make true .pong none [0x78]] := by decide +kernel

def X01 (m : Machine) : Prop :=
  m.Sends fun cfg frames => cfg.role = .client →
    ∀ n (h : n < frames.length), frames[n].key = some (cfg.keys n)

/-- X-01 (5.3). A client masks each frame with the next key of its source. -/
theorem client_frames_masked : X01 model := sends_of_sent fun sent role n h => by
  rw [sent.keys n _ (List.getElem?_eq_getElem h), Config.key, role]

/-- A client whose keys all differ. -/
def Sample.counting : Config := { client with keys := fun n => ⟨.ofNat n, 1, 2, 3⟩ }

/-- A reply takes a key, and a refused call takes none. -/
example : model.Wrote counting [.byte 0x89, .byte 0, .call (.close 1005 []), .call (.ping [7])]
    [.make true .pong (some ⟨0, 1, 2, 3⟩) [], .make true .ping (some ⟨1, 1, 2, 3⟩) [7]] := by
  decide +kernel

def M06 (m : Machine) : Prop :=
  m.Sends fun _ frames => ∀ f ∈ frames, f.opcode = .close → f.payload ≠ [] →
    2 ≤ f.payload.length ∧ ValidCloseCode (ofBigEndian (f.payload.take 2))

/-- M-06 (7.4.1, 7.4.2). No Close that is sent, whether asked for or in reply, carries 1005, 1006,
1015 or another code that may not be sent. -/
theorem sent_close_code_not_reserved : M06 model := sends_of_sent fun sent f member close body => by
  have ⟨_, valid⟩ := sent.valid
  have ⟨_, valid⟩ := valid.exists_valid f member
  have ⟨notOne, code, _⟩ := validCloseBody_iff.mp (valid.close close)
  have two : 2 ≤ f.payload.length := by have := List.length_pos_iff.mpr body; omega
  exact ⟨two, code two⟩

example : ∀ code ∈ [0, 999, 1004, 1005, 1006, 1015, 2999, 5000], ¬ ValidCloseCode code := by decide

example : model.Wrote server [.call (.close 1006 []), .call (.close 1000 [])]
    [.make true .close none [0x03, 0xE8]] := by decide +kernel

def X05 (m : Machine) : Prop := m.Sends fun _ frames => frames.countP (·.opcode = .close) ≤ 1

/-- X-05 (5.5.1). At most one Close is ever sent. -/
theorem at_most_one_close : X05 model := sends_of_sent fun {_ _ frames} sent => by
  replace sent := sent.order
  induction sent with
  | nil => decide
  | @cons f rest pongs _ ih =>
    by_cases close : f.opcode = .close
    · simpa [close] using fun g member => by simp [pongs g member close]
    · simpa [close] using ih

example : model.Wrote server
    ([.call .emptyClose, .call .emptyClose] ++ arriving [masked true .close []])
    [.make true .close none []] := by decide +kernel

def X06 (m : Machine) : Prop :=
  (m.Sends fun cfg frames => (∃ limit, ValidFrames { role := cfg.role.peer, limit } frames) ∧
    frames.Pairwise fun f later => f.opcode = .close → later.opcode = .pong) ∧
  ∀ cfg s call, .refused ∈ events (m.step cfg s (.call call)).2 →
    m.step cfg s (.call call) = (s, [.event .refused])

/-- X-06 (5). What is sent is whole frames, valid for a peer with a large enough limit, with only
Pongs after a Close. A refused call sends nothing and changes nothing. -/
theorem sent_stream_valid : X06 model :=
  ⟨sends_of_sent fun sent => ⟨sent.valid, sent.order⟩, fun _ _ _ => step_of_refused⟩

example := sent_stream_valid.2 server {} (.start .text true [0xE2, 0x82]) (by decide +kernel)

end Wsfuzz
