import Wsfuzz.Spec.Library.Free
import Wsfuzz.Thm.Library.Split
import Wsfuzz.Thm.NoFalseAlarm.Frames
import Wsfuzz.Thm.Receiving.Samples

/-! Runs of the free implementation that are not the model's. -/

namespace Wsfuzz.Library.Free

open Sample

private theorem take {p cfg} {s : State} (f : Frame) (rest := [])
    (h : s.lost = false ∧ s.unread = f.encode ++ rest ∧ f.WellFormed ∧
      Placed.MayPass (s.habits p) { ctx := s.ctx, frame := f } ∧ f.opcode ≠ .close :=
        by decide +kernel) :
    Move p cfg s { s with
      unread := rest, ctx := s.ctx.after f
      pings := s.pings ++ if f.opcode = .ping then [f.payload] else []
      reports := s.reports ++ (f.event s.ctx).toList.map .of } :=
  .take true h.1 h.2.1 h.2.2.1 (tolerates_iff.mpr h.2.2.2.1) h.2.2.2.2 (by simp)

private def ping (b : UInt8) : Frame := masked true .ping [b]

/-- It answers only the later of two Pings, and writes the Pong in two pieces. -/
example : Produces {} server [.read (encodeAll [ping 1, ping 2])]
    [[.ping [1], .wrote [0x8A], .ping [2], .wrote [1, 2]]] := by
  have first := take (p := {}) (cfg := server) (ping 1) (ping 2).encode
    (s := { ctx := server.start, unread := encodeAll [ping 1, ping 2] })
  have moves := ((Moves.none.more first).more (take (ping 2))).more
    (.answer (older := [[1]]) (data := [2]) (newer := []) rfl)
  exact .cons (.live rfl .read moves (by simp [State.write])
    (.wait (by simp) noWholeFrame_nil (fun _ => ⟨rfl, fun _ => rfl⟩) (by simp))
    ⟨by decide +kernel, by decide +kernel, by decide +kernel, by decide⟩) .nil

/-- It cuts a text inside a character, and sends a Ping that nobody asked for between the parts. -/
example : Produces {} server [.call (.start .text true [0xC3, 0xA9])]
    [[.wrote [0x01, 1, 0xC3, 0x89, 0, 0x80, 1, 0xA9]]] :=
  .cons (.live rfl (.data (sender := .idle) rfl (by decide +kernel) rfl)
    (((Moves.none.more (.fragment (front := [0xC3]) (back := [0xA9]) rfl rfl (by decide))).more
      (.unasked (data := []) rfl (.inl rfl) (by decide))).more (.finish rfl rfl (by decide)))
    (by simp) (.wait (by simp) noWholeFrame_nil (fun _ => ⟨rfl, fun _ => rfl⟩) (by simp))
    ⟨by decide +kernel, by decide +kernel, by decide +kernel, by decide⟩) .nil

/-- It sees bad text only at the message's end, and then drops the transport with no Close. -/
example : Produces {} client [.read [0x01, 1, 0xFF, 0x80, 0]] [[.close 1006 []]] := by
  have first := take (p := {}) (cfg := client) (.make false .text none [0xFF]) [0x80, 0]
    (s := { ctx := client.start, unread := [0x01, 1, 0xFF, 0x80, 0] })
  exact .cons (.live rfl .read (.more .none first) (by simp)
    (.fail (some (.close 1006 [])) none (by simp) (fun _ _ _ => .earlierText (by decide +kernel))
      (by rintro _ ⟨⟩; exact .inr ⟨_, _, rfl, by decide⟩) (by simp [State.MayClose])
      (by simp) (by simp))
    ⟨by decide +kernel, by decide +kernel, by decide +kernel, by decide⟩) .nil

/-- An echo server sends a message back. -/
example : Produces { echoes := true } server [.read (masked true .binary [7]).encode]
    [[.wrote [0x82, 1, 7]]] := by
  have first := take (p := { echoes := true }) (cfg := server) (masked true .binary [7])
    (s := { ctx := server.start, unread := (masked true .binary [7]).encode })
  have moves := ((Moves.none.more first).echo (kind := .binary) (data := [7]) rfl rfl
    (by decide +kernel) (by decide +kernel)).more (.finish rfl rfl (by decide))
  exact .cons (.live rfl .read moves (by simp)
    (.wait (by simp) noWholeFrame_nil (fun _ => ⟨rfl, fun _ => rfl⟩) fun _ => rfl)
    ⟨by decide +kernel, by decide +kernel, by decide +kernel, by decide⟩) .nil

end Wsfuzz.Library.Free
