import Wsfuzz.Thm.Receiving.Samples

/-! Which side masks, as the receiver sees it (RFC 6455, 5.1). -/

namespace Wsfuzz

open Sample

structure M01 (m : Machine) : Prop where
  anyKey : ∀ cfg s ctx (f : Frame) (key : Key), cfg.role = .server → m.AtBoundary cfg s ctx →
    f.Valid ctx → heard (m.feed cfg s { f with key := some key }.encode) = (f.event ctx).toList
  onlyMasked : ∀ cfg s ctx (f : Frame), cfg.role = .server → m.AtBoundary cfg s ctx → f.WellFormed →
    m.phase (m.fed cfg s f.encode) ≠ .closed ∨
      heard (m.feed cfg s f.encode) = (f.event ctx).toList →
    f.key ≠ none

/-- M-01 (5.1). A server accepts every valid frame under any key, and hears the same of it. A frame
that it survives, or that it reports as it would a valid one, is masked. -/
theorem server_accepts_masked : M01 model where
  anyKey cfg s ctx f key server boundary valid := by
    have rekeyed : Frame.Valid ctx { f with key := some key } := by
      refine ⟨fun rule => ?_, valid.length, valid.text, valid.close⟩
      have keeps := valid.header rule
      cases rule
      case unmaskedToServer | maskedToClient => simp [Header.Breaks, boundary.suits.role, server]
      all_goals exact keeps
    rw [heard_feed, boundary.live]
    exact scan_frame boundary.suits rekeyed
  onlyMasked cfg s ctx f server boundary wellFormed accepted unmasked := by
    have invalid : ¬ f.Valid ctx := fun valid =>
      valid.header .unmaskedToServer ⟨boundary.suits.role.trans server, unmasked⟩
    obtain ⟨closed, rule, heard⟩ := invalid_frame boundary wellFormed invalid
    exact accepted.elim (· closed) fun same =>
      Frame.event_ne_fail _ _ (Option.toList_eq_singleton_iff.mp (same.symm.trans heard))

example := server_accepts_masked.anyKey _ _ _ (masked true .binary [1]) ⟨0, 0, 0, 0⟩ rfl
  (model.atStart server) (by decide +kernel)

example := server_accepts_masked.onlyMasked _ _ _ (masked true .binary [1]) rfl
  (model.atStart server) (by decide) (by decide +kernel)

def M02 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .unmaskedToServer →
    cfg.role = .server → h.key = none → m.Fails cfg s [h.byte0, h.byte1] 1002 .unmaskedToServer

/-- M-02 (5.1). An unmasked frame to a server fails, at its second byte. -/
theorem server_rejects_unmasked : M02 model := fun _ _ _ _ boundary before role key =>
  (Fault.header before ⟨boundary.suits.role.trans role, key⟩).fails boundary

example : model.Fails server {} [0x81, 0x05] 1002 .unmaskedToServer :=
  server_rejects_unmasked _ _ _ { opcode := .text, length := 5 } (model.atStart server)
    (by decide) rfl rfl

def X02 (m : Machine) : Prop :=
  ∀ cfg s ctx (h : Header), m.AtBoundary cfg s ctx → h.ValidBefore ctx .maskedToClient →
    cfg.role = .client → h.key ≠ none → m.Fails cfg s [h.byte0, h.byte1] 1002 .maskedToClient

/-- X-02 (5.1). A masked frame to a client fails, at its second byte. -/
theorem client_rejects_masked : X02 model := fun _ _ _ _ boundary before role key =>
  (Fault.header before ⟨boundary.suits.role.trans role, key⟩).fails boundary

example : model.Fails client {} [0x81, 0x85] 1002 .maskedToClient :=
  client_rejects_masked _ _ _ { opcode := .text, length := 5, key } (model.atStart client)
    (by decide) rfl (by decide)

end Wsfuzz
