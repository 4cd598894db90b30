import Wsfuzz.Thm.NoFalseAlarm.Frames
import Wsfuzz.Thm.NoFalseAlarm.Outbox

/-! The invariant of the free implementation's sending side, and each action that keeps it. -/

namespace Wsfuzz.Library.Free

variable {p : Profile} {cfg : Config} {caused more : List (Opcode × List UInt8)} {calls : List Call}
  {s t : State} {body : Option (List UInt8)}

/-- The frames that the calls stand for. -/
abbrev framesOf (calls : List Call) : List Frame := calls.map (·.frame none)

@[simp] theorem State.sent_write {fin op payload} : (s.write cfg fin op payload).sent =
    s.sent ++ [.make fin op (cfg.key s.sent.length) payload] := (List.append_assoc ..).symm

@[simp] theorem State.sent_nextStep : s.nextStep.sent = s.sent := List.append_nil _

theorem State.sent_writeClose : (s.writeClose cfg body).sent =
    s.sent ++ body.toList.map (.make true .close (cfg.key s.sent.length)) :=
  (List.append_assoc ..).symm

theorem Wire.writeClose (w : Wire cfg caused s.sent) (may : s.MayClose body) :
    Wire cfg caused (s.writeClose cfg body).sent := by
  rw [State.sent_writeClose]
  cases body with
  | none => simpa using w
  | some bytes =>
    have ⟨first, short, valid⟩ := may bytes rfl
    exact w.snoc (sendable_close valid short) (.inl first)

theorem Outbox.writeClose {asked draft} (o : Outbox cfg s.sent asked draft) :
    Outbox cfg (s.writeClose cfg body).sent asked draft := by
  rw [State.sent_writeClose]
  cases body with
  | none => simpa using o
  | some bytes => exact o.sentControl rfl

/-- `calls` are those that it has acted on, and `caused` holds what it has cause to send. -/
structure Sending (cfg : Config) (caused : List (Opcode × List UInt8)) (calls : List Call)
    (s : State) : Prop where
  wire : Wire cfg caused s.sent
  noClose : s.closing = false → NoClose s.sent
  outbox : Outbox cfg s.sent (framesOf calls) s.draft
  tracks : s.sender.Tracks (peerAfter cfg (framesOf calls)).pending
  held : ∀ x ∈ s.held, (x.1 = .ping ∨ x.1 = .pong) ∧ x.2.length ≤ 125 ∧ x ∈ caused
  pings : ∀ data ∈ s.pings, data.length ≤ 125 ∧ (.pong, data) ∈ caused
  asked : ∀ op, op = .ping ∨ op = .pong → ((calls.filter (·.opcode = op)).map (·.payload)).Sublist
    (bodies op s.sent ++ (s.held.filter (·.1 = op)).map (·.2))

namespace Sending

theorem nextStep (h : Sending cfg caused calls s) (sub : caused ⊆ more) :
    Sending cfg more calls s.nextStep where
  wire := by rw [State.sent_nextStep]; exact h.wire.mono sub
  noClose := by rw [State.sent_nextStep]; exact h.noClose
  outbox := by rw [State.sent_nextStep]; exact h.outbox
  tracks := h.tracks
  held x mem := (h.held x mem).imp_right (.imp_right (sub ·))
  pings x mem := (h.pings x mem).imp_right (sub ·)
  asked := by rw [State.sent_nextStep]; exact h.asked

private theorem write {fin op data draft} (h : Sending cfg caused calls s)
    (ok : Sendable (peerAfter cfg s.sent) fin op data) (other : op ≠ .close)
    (order : s.closing = false ∨ (op = .ping ∨ op = .pong) ∧ (op, data) ∈ caused)
    (outbox : Outbox cfg (s.sent ++ [.make fin op (cfg.key s.sent.length) data]) (framesOf calls)
      draft) : Sending cfg caused calls { s.write cfg fin op data with draft } := by
  have sent : State.sent { s.write cfg fin op data with draft } = _ := s.sent_write
  refine { h with wire := ?_, noClose := ?_, outbox := ?_, asked := ?_ } <;> rw [sent]
  · exact h.wire.snoc ok (order.imp_left h.noClose)
  · exact fun isOpen => noClose_append.mpr ⟨h.noClose isOpen, noClose_cons.mpr ⟨other, noClose_nil⟩⟩
  · exact outbox
  · exact fun kind which => (h.asked kind which).trans (by simp [State.write])

private theorem control {op data} (h : Sending cfg caused calls s) (kind : op = .ping ∨ op = .pong)
    (short : data.length ≤ 125) (order : s.closing = false ∨ (op, data) ∈ caused) :
    Sending cfg caused calls (s.write cfg true op data) :=
  h.write (sendable_ping kind short) (by rintro rfl; simp at kind) (order.imp_right (⟨kind, ·⟩))
    (h.outbox.sentControl (by rcases kind with rfl | rfl <;> rfl))

/-- A move keeps the invariant, if any Ping that it takes is a cause. -/
theorem move (h : Sending cfg caused calls s) (move : Move p cfg s t)
    (cause : ∀ (f : Frame) rest, s.lost = false → s.unread = f.encode ++ rest → f.WellFormed →
      Tolerates (s.habits p) s.ctx f → f.opcode = .ping → (.pong, f.payload) ∈ caused) :
    Sending cfg caused calls t := by
  cases move with
  | @take f rest _ follows eq wf tolerates =>
    refine { h with pings := List.forall_mem_append.mpr ⟨h.pings, ?_⟩ }
    split
    next ping =>
      exact List.forall_mem_singleton.mpr
        ⟨tolerates.short wf (by simp [ping]), cause f rest follows eq wf tolerates ping⟩
    next => simp
  | skip => exact { h with }
  | @answer _ data _ eq =>
    have ⟨short, cause⟩ := h.pings data (by simp [eq])
    exact { h.control (.inr rfl) short (.inr cause) with
      pings := fun x (mem : x ∈ _) => h.pings x (eq ▸ List.mem_append_right _ (.tail _ mem)) }
  | @release op data held eq =>
    have ⟨kind, short, cause⟩ := h.held (op, data) (by simp [eq])
    refine { h.control kind short (.inr cause) with
      held := fun x mem => h.held x (eq ▸ .tail _ mem), asked := fun other which => ?_ }
    have := h.asked other which
    by_cases same : op = other <;>
      simpa [eq, State.sent, State.write, bodies, Frame.make, same] using this
  | unasked isOpen kind short => exact h.control kind short (.inl isOpen)
  | fragment isOpen eq size =>
    have ⟨ok, outbox⟩ := (eq ▸ h.outbox).fragment (cfg.key s.sent.length) size
    exact h.write ok (by rintro rfl; cases (ok.control rfl).1) (.inl isOpen) outbox
  | finish isOpen eq size =>
    have ⟨ok, outbox⟩ := (eq ▸ h.outbox).finish (cfg.key s.sent.length) size
    refine h.write ok ?_ (.inl isOpen) outbox
    rintro rfl
    obtain _ | ⟨_, joins⟩ := eq ▸ h.outbox
    cases joins

private theorem tracks_snoc {call next} (h : Sending cfg caused calls s)
    (ok : s.sender.next call = some next) :
    next.Tracks (peerAfter cfg (framesOf (calls ++ [call]))).pending := by
  simpa using Sender.tracks_next h.tracks ok none

theorem dataCall {call sender} (h : Sending cfg caused calls s)
    (flushed : ∀ d ∈ s.draft, d.complete = false) (ok : s.sender.next call = some sender)
    (data : call.opcode.isControl = false) :
    Sending cfg caused (calls ++ [call]) { s with sender, draft := some (.extend call s.draft) } :=
  { h with
    outbox := by rw [framesOf, List.map_append]; exact h.outbox.data flushed h.tracks ok data
    tracks := h.tracks_snoc ok
    asked := fun op which => by
      have : call.opcode ≠ op := by rintro rfl; rcases which with eq | eq <;> simp [eq] at data
      simpa [this, State.sent] using h.asked op which }

theorem controlCall {call} (h : Sending cfg caused calls s)
    (ok : s.sender.next call = some s.sender) (kind : call.opcode = .ping ∨ call.opcode = .pong)
    (cause : (call.opcode, call.payload) ∈ caused) :
    Sending cfg caused (calls ++ [call])
      { s with held := s.held ++ [(call.opcode, call.payload)] } :=
  have control : call.opcode.isControl := by rcases kind with eq | eq <;> simp [eq]
  { h with
    outbox := by rw [framesOf, List.map_append]; exact h.outbox.askedControl control
    tracks := h.tracks_snoc ok
    held := List.forall_mem_append.mpr ⟨h.held, List.forall_mem_singleton.mpr
      ⟨kind, Nat.le_of_lt_succ (by simpa [control] using Sender.length_lt ok), cause⟩⟩
    asked := fun op which => by
      by_cases same : call.opcode = op <;>
        simpa [same, State.sent, ← List.append_assoc] using h.asked op which }

theorem closeCall {call} (h : Sending cfg caused calls s) (ok : s.sender.next call = some s.sender)
    (close : call.opcode = .close) (may : s.MayClose body) :
    Sending cfg caused (calls ++ [call]) { s.writeClose cfg body with closing := true } :=
  { h with
    wire := h.wire.writeClose may
    noClose := by simp
    outbox := by
      rw [framesOf, List.map_append]
      exact h.outbox.writeClose.askedControl (show call.opcode.isControl by simp [close])
    tracks := h.tracks_snoc ok
    asked := fun op which => by
      have : call.opcode ≠ op := by rintro rfl; simp [close] at which
      simpa [this] using (h.asked op which).trans (by simp [State.sent, State.writeClose]) }

end Sending

/-- The body of the first Close among the frames. -/
def firstClose (frames : List Frame) : Option (List UInt8) := (bodies .close frames).head?

/-- What no move changes. -/
structure Keeps (s t : State) : Prop where
  closing : t.closing = s.closing
  closed : t.closed = s.closed
  sender : t.sender = s.sender
  earlier : t.earlier = s.earlier
  firstClose : firstClose t.frames = firstClose s.frames

theorem Move.keeps (move : Move p cfg s t) (h : Sending cfg caused calls s) : Keeps s t := by
  have write {fin op data} (other : op ≠ .close) :
      firstClose (s.write cfg fin op data).frames = firstClose s.frames := by
    simp [firstClose, State.write, bodies, Frame.make, other]
  cases move with refine ⟨rfl, rfl, rfl, rfl, ?_⟩
  | take | skip => rfl
  | answer => exact write (by decide)
  | @release op data _ eq =>
    have kind := (h.held (op, data) (by simp [eq])).1
    exact write (by rintro rfl; simp at kind)
  | unasked _ kind => exact write (by rintro rfl; simp at kind)
  | fragment _ eq | finish _ eq =>
    obtain _ | ⟨_, joins⟩ := eq ▸ h.outbox
    exact write (by rintro rfl; cases joins)

end Wsfuzz.Library.Free
