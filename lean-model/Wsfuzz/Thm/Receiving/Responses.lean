import Wsfuzz.Thm.Receiving.Connection

/-! What the model does on one frame at a boundary, for each sort of frame. -/

namespace Wsfuzz

open Receiver

variable {cfg : Config} {c : Connection} {ctx : Context} {f : Frame} {bytes : List UInt8}

/-- The frame lemma for the model: a valid frame's bytes act as one step on the whole frame. -/
theorem Frame.Valid.run (v : f.Valid ctx) (h : model.AtBoundary cfg c ctx) :
    model.run cfg c (f.encode.map .byte) =
      c.absorb cfg (.ok ((ctx.after f).receiver, f.event ctx)) :=
  have run := (h.state.2 ▸ takes_valid h.suits v).run h.1
  Prod.ext run.1 run.2

theorem Frame.Valid.answers_ping (v : f.Valid ctx) (h : model.AtBoundary cfg c ctx)
    (ping : f.opcode = .ping) : model.Answers cfg c f.encode
      [.event (.ping f.payload), cfg.control c.framesSent .pong f.payload] c.phase := by
  have answers := (takes_valid h.suits v).answers h
  simp only [Frame.event, ping] at answers
  exact answers

theorem Frame.Valid.answers_close {code reason} (v : f.Valid ctx) (h : model.AtBoundary cfg c ctx)
    (close : f.IsClose code reason) : model.Answers cfg c f.encode
      (.event (.close code reason) ::
        if c.phase = .open then [cfg.control c.framesSent .close (f.payload.take 2)] else [])
      .closed := by
  obtain ⟨event, echo⟩ : f.event ctx = some (.close code reason) ∧
      f.payload.take 2 = if code = 1005 then [] else bigEndian 2 code := by
    obtain ⟨op, ⟨empty, rfl, rfl⟩ | ⟨small, body⟩⟩ := close
    · simp [Frame.event, op, empty]
    · have decodes := ofBigEndian_bigEndian (width := 2) small
      have valid : ValidCloseCode code := by
        simpa [body, decodes] using (validCloseBody_iff.mp (v.close op)).2.1
      have : code ≠ 1005 := by rintro rfl; contradiction
      have : bigEndian 2 code ≠ [] := nofun
      simp [Frame.event, *]
  have answers := (takes_valid h.suits v).answers h
  by_cases phase : c.phase = .open <;> by_cases empty : code = 1005 <;>
    simpa [event, echo, phase, empty, Connection.absorb, Connection.react, Connection.emit,
      Event.reply, Event.isFinal, Config.control, Call.frame, Call.fin, Call.opcode, Call.payload]
      using answers

theorem Fault.fails {rule} (fault : Fault ctx bytes rule) (h : model.AtBoundary cfg c ctx) :
    model.Fails cfg c bytes rule.code rule := by
  have answers := (takes_fault h.suits fault).answers h
  refine ⟨c.framesSent, ?_⟩
  by_cases phase : c.phase = .open <;>
    simpa [Connection.absorb, Connection.react, Event.reply, Event.isFinal, Connection.emit, phase,
      Config.control, Call.frame, Call.fin, Call.opcode, Call.payload] using answers

theorem invalid_frame (h : model.AtBoundary cfg c ctx) (wf : f.WellFormed)
    (invalid : ¬ f.Valid ctx) : (model.fed cfg c f.encode).phase = .closed ∧
      ∃ rule, heard (model.feed cfg c f.encode) = [.fail rule.code rule] := by
  obtain ⟨bytes, rule, ⟨rest, eq⟩, fault⟩ :=
    (Frame.valid_or_fault h.suits.sound wf).resolve_left invalid
  have dead : (model.fed cfg c f.encode).live = none := by
    rw [Machine.fed, live_after (by simp), received_bytes, h.live, ← eq, survivor_append,
      (takes_fault h.suits fault).survivor]
    exact survivor_none rest
  exact ⟨by simpa [Connection.live] using dead, rule,
    by rw [heard_feed, h.live, ← eq, scan_fault h.suits fault]⟩

/-- After a valid header, only the payload's own rules can fail a frame. -/
theorem payload_failure {code rule} (h : model.AtBoundary cfg c ctx) (header : f.toHeader.Valid ctx)
    (length : f.payload.length = f.length)
    (failure : .event (.fail code rule) ∈ model.feed cfg c f.encode) :
    code = 1007 ∨ code = 1002 := by
  replace failure := mem_heard.mpr ⟨failure, nofun⟩
  rw [heard_feed, h.live] at failure
  by_cases v : f.Valid ctx
  · simp [scan_frame h.suits v, Frame.event_ne_fail] at failure
  · obtain ⟨bytes, ⟨rest, eq⟩, fault | ⟨fault, -⟩⟩ := fault_in_payload h.suits.sound header length v
    all_goals
      rw [← eq, scan_fault h.suits fault, List.mem_singleton] at failure
      cases failure
      decide

end Wsfuzz
