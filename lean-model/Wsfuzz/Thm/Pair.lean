import Wsfuzz.Thm.Pair.Acceptance
import Wsfuzz.Thm.Pair.Handshake
import Wsfuzz.Thm.Pair.Queues
import Wsfuzz.Thm.Pair.Roundtrip
import Wsfuzz.Thm.Receiving.Samples

/-! A client and a server together, under every interleaving (RFC 6455, 6 and 7.1.2). -/

namespace Wsfuzz

def Sample.link : Link := { limit := fun _ => 200, keys := fun _ => key }

def S06 (m : Machine) : Prop :=
  ∀ link moves closer frames,
    let pair := m.play link moves
    m.Wrote (link.config closer) (pair.inputs closer) frames → ¬ NoClose frames →
    m.queue link pair .server = [] → m.queue link pair .client = [] →
    ∀ role, m.phase (m.after (link.config role) m.init (pair.inputs role)) = .closed

/-- S-06 (5.5.1, 7.1.2). Once either side or both have sent a Close and the queues have drained,
both are closed, however their calls and bytes were interleaved. -/
theorem close_race_converges : S06 model := by
  intro link moves closer frames pair wrote close server client role
  have sync := model.inSync_play link moves
  have crosses {side frames} (wrote : model.Wrote (link.config side) (pair.inputs side) frames)
      (close : ¬ NoClose frames) :
      (model.after (link.config side.peer) {} (pair.inputs side.peer)).phase = .closed := by
    refine closed_of_close_received wrote.1 close (((sync _).drained ?_).trans ?_)
    · cases side <;> assumption
    · rw [Role.peer_peer]; exact wrote.2
  have other := crosses wrote close
  obtain ⟨_, reply, close⟩ := close_sent_of_closed (sync _).lasts other
  rcases closer.eq_or_peer role with rfl | rfl
  · simpa using crosses reply close
  · exact other

/-- The two Closes cross. -/
example := close_race_converges Sample.link
  ([.call .server .emptyClose, .pass .client, .call .client .emptyClose, .pass .client] ++
    .replicate 6 (.pass .server))
  .server [.make true .close none []] (by decide +kernel) (by decide) (by decide +kernel)
    (by decide +kernel)

def F11 (m : Machine) : Prop :=
  ∀ link moves role,
    let pair := m.play link moves
    let sent := finished none (m.accepted (link.config role.peer) m.init (pair.inputs role.peer))
    let due := sent.takeWhile (·.data.length ≤ link.limit role)
    let delivered := messages (heard (m.log link pair role))
    delivered <+: due ∧ (m.queue link pair role = [] → delivered = due)

/-- F-11 (6). The messages that one side finishes sending, however fragmented, reach the other
whole, once and in order, up to the first that does not fit its limit. At any moment the start of
that row is delivered, and all of it once the queue has drained, even if a Close was sent. -/
theorem roundtrip_messages : F11 model := by
  intro link moves role pair sent due delivered
  have sync := model.inSync_play link moves role
  have whole := messages_scan_sent (cfg := link.config role.peer) (peer := link.config role)
    role.peer_peer.symm (pair.inputs role.peer)
  have sofar := congrArg messages (heard_outputs (cfg := link.config role) (c := {}) sync.lasts)
  rw [show delivered = _ from sofar, show due = _ from whole.symm]
  exact ⟨(Receiver.scan_prefix _ sync.sofar).filterMap _,
    fun empty => by rw [sync.drained empty]; rfl⟩

/-- The server sends the euro sign in two fragments with a Ping between them, and it arrives. -/
example :
    let pair := model.play Sample.link <|
      [.call .server (.start .text false [0xE2, 0x82]), .call .server (.ping []),
        .call .server (.continuation true [0xAC])] ++ .replicate 9 (.pass .client)
    model.queue Sample.link pair .client = [] ∧
      messages (heard (model.log Sample.link pair .client)) = [⟨.text, [0xE2, 0x82, 0xAC]⟩] := by
  decide +kernel

def AcceptsValidCalls (m : Machine) : Prop :=
  ∀ cfg history frames limit key (call : Call), m.Wrote cfg history frames →
    m.phase (m.after cfg m.init history) = .open →
    (call.frame key).Valid (Context.afterAll { role := cfg.role.peer, limit } frames) →
    (∀ code reason, call = .close code reason → code < 2 ^ 16) →
    .event .refused ∉ (m.step cfg (m.after cfg m.init history) (.call call)).2

/-- F-11 and X-06 would hold of a machine that refused every call. The model refuses none, while it
is open, whose frame may follow those that it has sent. -/
theorem valid_call_accepted : AcceptsValidCalls model := by
  intro cfg history frames limit key call wrote (phase : Connection.phase _ = _) valid small
  obtain ⟨_, accepts⟩ :=
    Option.isSome_iff_exists.mp (Sender.accepts_valid (tracks_of_wrote wrote ..) valid small)
  simp [step, Connection.send, Connection.emit, phase, accepts]

example := valid_call_accepted Sample.server [.call (.start .text false [0xC3])]
  [.make false .text none [0xC3]] 2 none (.continuation true [0xA9])
  (by decide +kernel) (by decide +kernel) (by decide +kernel) (by simp)

end Wsfuzz
