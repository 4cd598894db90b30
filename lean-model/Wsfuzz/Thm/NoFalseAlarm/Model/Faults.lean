import Wsfuzz.Thm.Library.Split
import Wsfuzz.Thm.NoFalseAlarm.Frames
import Wsfuzz.Thm.Receiving.Scan

/-! The model takes what the free implementation tolerates, and fails where that one objects. -/

namespace Wsfuzz.Library.Free

open Receiver

variable {p : Profile} {cfg : Config} {ctx : Context} {f : Frame} {bytes : List UInt8}

theorem tolerates_of_valid (v : f.Valid ctx) : Tolerates p ctx f := by
  refine tolerates_iff.mpr ⟨v.sound.1, fun _ => ⟨fun _ => v.sound.2, fun data => ?_⟩⟩
  have : ¬ ctx.limit < ctx.size + f.length := fun over => v.header .overLimit ⟨data, over⟩
  dsimp only; split <;> omega

theorem objects_of_fault {rule} (suits : ctx.Suits cfg) (fault : Fault ctx bytes rule)
    (wf : f.WellFormed) (inside : bytes <+: f.encode) : Objects p ctx f rule.code := by
  have scans {bytes rule} (fault : Fault ctx bytes rule) (inside : bytes <+: f.encode) :
      scan cfg (some ctx.receiver) f.encode = [.fail rule.code rule] :=
    inside.elim fun rest eq => eq ▸ scan_fault suits fault rest
  have same {front other} (second : Fault ctx front other) (starts : front <+: f.encode) :
      other = rule := by
    exact (Event.fail.inj (List.head_eq_of_cons_eq
      ((scans second starts).symm.trans (scans fault inside)))).2
  have invalid : ¬ f.Valid ctx := fun v => by
    simpa [Frame.event_ne_fail] using (scan_frame suits v).symm.trans (scans fault inside)
  by_cases header : f.toHeader.Valid ctx
  case neg =>
    obtain ⟨_, broken⟩ := Classical.not_forall_not.mp header
    obtain ⟨first, before, broken⟩ := Header.first_broken wf.1 broken
    exact same (.header before broken) (Header.upTo_prefix ..) ▸ .header broken
  by_cases code : f.opcode = .close ∧ 2 ≤ f.payload.length ∧
      ¬ ValidCloseCode (ofBigEndian (f.payload.take 2))
  · obtain ⟨close, two, bad⟩ := code
    cases same (.closeCode header close (by simp; omega) (wf.2 ▸ two) bad)
      (Header.encodeWith_prefix (List.take_prefix 2 f.payload))
    exact .code close two (.inl (closeCode_eq two ▸ bad))
  obtain ⟨_, starts, found⟩ := fault_in_payload suits.sound header wf.2 invalid
  cases same (found.resolve_right fun other => code other.2) starts
  by_cases viable : Utf8.Viable (ctx.text f.opcode f.payload)
  · have admits : ctx.Admits f.opcode f.payload := ⟨by simpa using code, viable⟩
    have cut : f.fin ∧ ¬ Utf8.Valid (ctx.text f.opcode f.payload) := by
      simpa [Frame.valid_iff, header, wf.2, admits] using invalid
    exact .cutCharacter cut.1 cut.2
  · exact .text viable

/-- Any bytes start with a valid frame, or with a fault, or leave the model waiting. -/
theorem valid_or_fault_or_waiting (suits : ctx.Suits cfg) (bytes later : List UInt8) :
    (∃ (f : Frame) (rest : _), f.Valid ctx ∧ bytes = f.encode ++ rest) ∨
    (∃ front rule, front <+: bytes ∧ Fault ctx front rule ∧
      ∀ f : Frame, f.WellFormed → f.encode <+: bytes ++ later → front <+: f.encode) ∨
    NoWholeFrame bytes ∧ ∃ r, Takes cfg ctx.receiver bytes (.ok (r, none)) := by
  by_cases whole : ∃ f : Frame, f.WellFormed ∧ f.encode <+: bytes
  · obtain ⟨f, wf, rest, rfl⟩ := whole
    rcases Frame.valid_or_fault suits.sound wf with v | ⟨front, rule, inside, fault⟩
    · exact .inl ⟨f, rest, v, rfl⟩
    · exact .inr (.inl ⟨front, rule, inside.trans (List.prefix_append ..), fault, fun g wg starts =>
        Frame.eq_of_prefix wg wf (List.append_assoc .. ▸ starts) ▸ inside⟩)
  have short : NoWholeFrame bytes := fun f wf starts => whole ⟨f, wf, starts⟩
  rcases exists_decisive suits.sound bytes with
    ⟨front, starts, ⟨f, v, rfl⟩ | ⟨rule, fault⟩⟩ | ⟨more, ne, decisive⟩
  · exact absurd starts (short f v.wellFormed)
  · exact .inr (.inl ⟨front, rule, starts, fault, fun f wf ends => starts.trans
      ((List.prefix_or_prefix_of_prefix ends (List.prefix_append ..)).resolve_left (short f wf))⟩)
  · exact .inr (.inr ⟨short, (decisive.takes suits).elim fun _ takes => takes.of_append ne⟩)

end Wsfuzz.Library.Free
