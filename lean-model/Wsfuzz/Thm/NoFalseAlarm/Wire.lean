import Wsfuzz.Thm.Library.Frames
import Wsfuzz.Thm.Receiving.Scan

/-! What holds of the frames that the free implementation has written, whatever they were for. -/

namespace Wsfuzz.Library.Free

variable {cfg : Config} {ctx : Context} {fin : Bool} {op : Opcode} {payload : List UInt8}
  {sent : List Frame} {caused more : List (Opcode × List UInt8)}

/-- What the sender has to see to in a frame that is made in the usual way. -/
structure Sendable (ctx : Context) (fin : Bool) (op : Opcode) (payload : List UInt8) : Prop where
  defined : op.isReserved = false
  size : payload.length < 2 ^ 63
  control : op.isControl → fin ∧ payload.length ≤ 125
  continues : op = .continuation → ctx.pending ≠ none
  starts : op = .text ∨ op = .binary → ctx.pending = none
  close : op = .close → ValidCloseBody payload
  text : GoodText fin (ctx.text op payload)

theorem Sendable.sound (s : Sendable ctx fin op payload) (role : ctx.role = cfg.role.peer) (n) :
    Sound { ctx, frame := .make fin op (cfg.key n) payload } := by
  have size := s.size
  have code (control : op.isControl) :
      (Frame.make fin op (cfg.key n) payload).lengthCode = payload.length := by
    simp [Frame.make, Header.lengthCode, LengthForm.shortest,
      Nat.lt_succ_of_le (s.control control).2]
  refine ⟨⟨LengthForm.lt_bound_shortest (n := payload.length) (by omega), rfl⟩,
    Placed.not_malformed.mpr ⟨fun rule other => ?_, fun close two =>
      .inl (closeCode_eq two ▸ (validCloseBody_iff.mp (s.close close)).2.1 two)⟩,
    not_not_intro s.text⟩
  cases rule
  case overLimit => contradiction
  case badCloseCode | badUtf8 => exact id
  case reservedBit | lengthNotShortest => exact not_not_intro rfl
  case lengthTopBit => exact Nat.not_le.mpr size
  case reservedOpcode => exact Bool.eq_false_iff.mp s.defined
  case fragmentedControl =>
    exact fun ⟨control, cut⟩ => Bool.eq_false_iff.mp cut (s.control control).1
  case strayContinuation => exact fun ⟨op, idle⟩ => s.continues op idle
  case interleavedMessage => exact fun ⟨op, busy⟩ => busy (s.starts op)
  case longControl =>
    exact fun ⟨control, long⟩ => Nat.not_le.mpr (code control ▸ long) (s.control control).2
  case shortClose =>
    rintro ⟨close : op = _, one⟩
    exact (validCloseBody_iff.mp (s.close close)).1 (code (by simp [close]) ▸ one)
  all_goals cases own : cfg.role <;>
    simp [Header.Breaks, Frame.make, role, own, Role.peer, Config.key]

theorem sendable_ping (kind : op = .ping ∨ op = .pong) (short : payload.length ≤ 125) :
    Sendable ctx true op payload := by
  rcases kind with rfl | rfl <;> constructor <;> simp [Opcode.isReserved, short] <;> omega

theorem sendable_close (valid : ValidCloseBody payload) (short : payload.length ≤ 125) :
    Sendable ctx true .close payload := by
  constructor <;> simp [Opcode.isReserved, short, valid, (validCloseBody_iff.mp valid).2.2]
  omega

/-- The context in which the peer reads the frame after these. -/
abbrev peerAfter (cfg : Config) (sent : List Frame) : Context :=
  (outgoingStart cfg.role).afterAll sent

structure Wire (cfg : Config) (caused : List (Opcode × List UInt8)) (sent : List Frame) : Prop where
  sound : ∀ f ∈ place (outgoingStart cfg.role) sent, Sound f
  keys : sent.map (·.key) = (List.range sent.length).map cfg.key
  order : sent.Pairwise fun f g => f.opcode = .close →
    (g.opcode = .ping ∨ g.opcode = .pong) ∧ (g.opcode, g.payload) ∈ caused

namespace Wire

theorem mono (w : Wire cfg caused sent) (sub : caused ⊆ more) : Wire cfg more sent :=
  { w with order := w.order.imp fun h close => (h close).imp_right (sub ·) }

theorem snoc (w : Wire cfg caused sent) (ok : Sendable (peerAfter cfg sent) fin op payload)
    (order : NoClose sent ∨ (op = .ping ∨ op = .pong) ∧ (op, payload) ∈ caused) :
    Wire cfg caused (sent ++ [.make fin op (cfg.key sent.length) payload]) where
  sound := by
    rw [place_append]
    exact List.forall_mem_append.mpr ⟨w.sound, by simpa using ok.sound role_afterAll _⟩
  keys := by simp [List.range_succ, w.keys, Frame.make]
  order := List.pairwise_append.mpr ⟨w.order, List.pairwise_singleton .., fun f mem g last close =>
    List.mem_singleton.mp last ▸ order.resolve_left fun none => none f mem close⟩

theorem wellFormed (w : Wire cfg caused sent) : ∀ f ∈ sent, f.WellFormed := by
  rw [← frames_place (ctx := outgoingStart cfg.role) (frames := sent), List.forall_mem_map]
  exact fun f mem => (w.sound f mem).1

end Wire

end Wsfuzz.Library.Free
