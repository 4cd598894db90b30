import Wsfuzz.Thm.Deflate.Frames
import Wsfuzz.Thm.Deflate.Streams

/-! What the model reports of a whole message, after any history. -/

namespace Wsfuzz.Deflate

variable {t : Terms} {kind : Kind} {frames : List Frame} {past payload data bytes : List UInt8}
  {window : ByteArray} {fin : Bool} {key : Option Key} {ctx : Context}

/-- The plain receiver's context between the frames of a compressed message. -/
def Terms.within (t : Terms) (kind : Kind) : Context := ⟨t.role, 2 ^ 63, some ⟨kind, []⟩⟩

private theorem within_suits : (t.within kind).Suits t.unlimited :=
  ⟨rfl, rfl, fun _ same => by cases same; exact Utf8.viable_nil⟩

private theorem header_valid {op : Opcode} (sendable : Sendable ctx.role key payload)
    (room : ctx.limit = 2 ^ 63 ∧ ctx.size = 0)
    (fits : (op = .text ∨ op = .binary) ∧ ctx.pending = none ∨ op = .continuation ∧ ctx.pending ≠ none ∨
      (op = .ping ∨ op = .pong) ∧ fin ∧ payload.length ≤ 125) :
    (Frame.make fin op key payload).toHeader.Valid ctx := by
  obtain ⟨masked, short⟩ := sendable
  intro rule
  cases rule
  case reservedBit | lengthNotShortest => exact not_not_intro rfl
  case badCloseCode | badUtf8 => exact id
  case lengthTopBit => exact Nat.not_le.mpr short
  case overLimit => exact fun over => by have : _ < _ + payload.length := over.2; omega
  case unmaskedToServer => rintro ⟨role, (rfl : key = none)⟩; cases masked.mpr role
  case maskedToClient =>
    exact fun ⟨role, keyed⟩ => nomatch role.symm.trans (masked.mp (Option.isSome_iff_ne_none.mpr keyed))
  case longControl =>
    rintro ⟨control, long⟩
    rcases fits with ⟨rfl | rfl, -⟩ | ⟨rfl, -⟩ | ⟨-, -, small⟩ <;> try cases control
    simp [Frame.make, Header.lengthCode, LengthForm.shortest, Nat.lt_succ_of_le small] at long
    omega
  all_goals
    rcases fits with ⟨rfl | rfl, h⟩ | ⟨rfl, h⟩ | ⟨rfl | rfl, h, -⟩ <;>
      simp [Header.Breaks, Frame.make, Opcode.isReserved, h]

/-- Where the frames of a compressed message lead, if its inflater is then `z`. -/
private def reached (t : Terms) (kind : Kind) (z : Inflater) (fin : Bool) : Result :=
  z.atEnd t (.ok (if fin then ({}, some (.message ⟨kind, []⟩)) else ((t.within kind).receiver, none)))

private theorem leads_fragment {z : Inflater} {op : Opcode} (suits : ctx.Suits t.unlimited)
    (v : (Frame.make fin op key payload).toHeader.Valid ctx) (data : op.isControl = false)
    (joins : ctx.join op [] = some ⟨kind, []⟩) (calm : z.inflated.urgent = none) :
    Leads t (.ok ⟨begun ctx (Frame.make fin op key payload).toHeader, .active z⟩ none)
      (Frame.make fin op key payload).encode.tail (reached t kind (z.feed t.limit payload) fin) := by
  have leads := leads_payload (body := payload) suits v data calm (Nat.le_refl _)
  have settles : Receiver.settle
      ⟨.payload (Frame.make fin op key payload).toHeader payload.length, ctx.assembler op []⟩ =
      .ok (if fin then ({}, some (.message ⟨kind, []⟩)) else ((t.within kind).receiver, none)) := by
    simp only [Receiver.settle, Decoder.ended, Frame.make, if_true, Assembler.endFrame, data,
      Context.assembler, joins]
    cases fin <;> cases kind <;> rfl
  rw [reached, ← settles]
  exact (if_neg (not_not_intro rfl) : _ = Inflater.atEnd ..) ▸ leads

private theorem reached_calm {z : Inflater} (calm : z.inflated.urgent = none) :
    reached t kind z false = .ok ⟨(t.within kind).receiver, .active z⟩ none := by
  rw [reached, Inflater.atEnd, calm]; rfl

private theorem reached_urgent {z : Inflater} {fault} (urgent : z.inflated.urgent = some fault) :
    reached t kind z fin = .failed fault := by rw [reached, Inflater.atEnd, urgent]

private theorem Carries.leads (carries : Carries t.role kind frames payload fin) :
    Leads t (.ok ⟨{}, .idle window⟩ none) (encodeAll frames)
      (reached t kind ((Inflater.new kind window).feed t.limit payload) fin) := by
  induction carries with
  | first fin key payload sendable =>
    have v := header_valid (ctx := t.unlimited.start) (fin := fin) (op := kind.opcode) sendable
      ⟨rfl, rfl⟩ (.inl ⟨by cases kind <;> decide, rfl⟩)
    rw [encodeAll_cons, encodeAll_nil, List.append_nil]
    exact (Leads.one (next_compressed v rfl)).trans <|
      leads_fragment t.unlimited.start_suits v (by cases kind <;> rfl) (by cases kind <;> rfl) rfl
  | @next _ before fin key payload _ sendable ih =>
    rw [encodeAll_append, encodeAll_cons, encodeAll_nil, List.append_nil, Inflater.feed_append]
    generalize (Inflater.new kind window).feed t.limit before = z at ih
    refine ih.trans ?_
    cases urgent : z.inflated.urgent with
    | some fault =>
      rw [Inflater.feed_of_fault (by simp [(Option.filter_eq_some_iff.mp urgent).1]),
        reached_urgent urgent, reached_urgent urgent]
      exact .failed
    | none =>
      have v := header_valid (ctx := t.within kind) (fin := fin) (op := .continuation) sendable
        ⟨rfl, rfl⟩ (.inr (.inl ⟨rfl, nofun⟩))
      rw [reached_calm urgent]
      exact (Leads.one (next_first v)).trans (leads_fragment within_suits v rfl rfl urgent)
  | @control _ before op key payload _ sendable control ih =>
    rw [encodeAll_append, encodeAll_cons, encodeAll_nil, List.append_nil]
    generalize (Inflater.new kind window).feed t.limit before = z at ih
    refine ih.trans ?_
    cases urgent : z.inflated.urgent with
    | some fault => rw [reached_urgent urgent]; exact .failed
    | none =>
      have v := header_valid (ctx := t.within kind) (fin := true) sendable ⟨rfl, rfl⟩
        (.inr (.inr ⟨control.1, rfl, control.2⟩))
      rw [reached_calm urgent]
      rcases control.1 with rfl | rfl <;>
        exact leads_plain (c := .active z) within_suits ⟨v, rfl, nofun, nofun⟩ (.inl rfl)

/-! ## The verdict on a compressed message -/

/-- What the model hears between messages. -/
abbrev hearAfter (t : Terms) (window : ByteArray) := Receiver.hear t ⟨{}, .idle window⟩

private theorem urgent_eq (covers : Covers window past) :
    ((Inflater.new kind window).feed t.limit payload).inflated.urgent =
      dataFault t.limit kind (inflate past payload).data := by
  rw [Inflated.urgent, (Inflater.feed_follows covers payload).1.fault, dataFault]
  repeat' split
  all_goals rfl

theorem Carries.hear_fault {fault} (carries : Carries t.role kind frames payload fin)
    (covers : Covers window past) (faulty : dataFault t.limit kind (inflate past payload).data = some fault)
    (rest) : hearAfter t window (encodeAll frames ++ rest) = [.failed fault] :=
  (carries.leads rest).trans (by rw [reached_urgent ((urgent_eq covers).trans faulty)]; rfl)

theorem Carries.hear_start (carries : Carries t.role kind frames payload false)
    (covers : Covers window past) (admits : t.Admits kind (inflate past payload).data) : ∃ c, ∀ rest,
    hearAfter t window (encodeAll frames ++ rest) = Receiver.hear t ⟨(t.within kind).receiver, c⟩ rest :=
  ⟨_, fun rest => (carries.leads rest).trans (by
    rw [reached_calm ((urgent_eq covers).trans (dataFault_none.mpr admits))]; rfl)⟩

private theorem Carries.hear_whole (carries : Carries t.role kind frames payload true)
    (covers : Covers window past) (admits : t.Admits kind (inflate past payload).data) (rest) :
    let z := (Inflater.new kind window).feed t.limit payload
    hearAfter t window (encodeAll frames ++ rest) = z.finalFault.elim
      (.message z.inflated.message ::
        hearAfter t (if t.keepsWindow then z.inflated.window else .empty) rest) ([.failed ·]) := by
  refine (carries.leads rest).trans ?_
  rw [reached, Inflater.atEnd, urgent_eq covers, dataFault_none.mpr admits]
  simp only [if_true, Compression.after]
  cases Inflater.finalFault _ <;> rfl

theorem Carries.hear_corrupt (carries : Carries t.role kind frames payload true)
    (covers : Covers window past) (admits : t.Admits kind (inflate past payload).data)
    (corrupt : ∀ data, ¬ Decompresses past payload data) (rest) :
    hearAfter t window (encodeAll frames ++ rest) = [.failed .corrupt] := by
  have ⟨follows, parser⟩ := Inflater.feed_follows (limit := t.limit) (kind := kind) covers payload
  have fault := follows.fault
  rw [dataFault_none.mpr admits, Option.none_or] at fault
  rw [carries.hear_whole covers admits, Inflater.finalFault]
  split at fault
  · rw [fault]; rfl
  next sound =>
    have unclosed : ¬ Closed payload := fun closed => corrupt (inflate past payload).data <|
      decompresses_iff.mpr ⟨closed, by rw [← Bool.eq_false_iff.mpr sound]⟩
    rw [fault, parser fault, Bool.eq_false_iff.mpr unclosed]; rfl

theorem Carries.hear_data (carries : Carries t.role kind frames payload true)
    (covers : Covers window past) (decompresses : Decompresses past payload data)
    (admits : t.Admits kind data) : ∃ next, Covers next (if t.keepsWindow then past ++ data else []) ∧
    ∀ rest, hearAfter t window (encodeAll frames ++ rest) =
      if kind = .text → Utf8.Valid data then .message ⟨kind, data⟩ :: hearAfter t next rest
      else [.failed .badText] := by
  have ⟨closed, inflates⟩ := decompresses_iff.mp decompresses
  have ⟨follows, parser⟩ := Inflater.feed_follows (limit := t.limit) (kind := kind) covers payload
  have heard := carries.hear_whole covers (by rwa [inflates])
  generalize (Inflater.new kind window).feed t.limit payload = z at *
  rw [inflates] at follows
  have fault : z.inflated.fault = none := by rw [follows.fault, dataFault_none.mpr admits]; rfl
  have has := follows.has fault
  have valid : (kind = .text → Utf8.Valid data) ↔ z.inflated.utf8 = .start := by
    have := has.utf8
    cases kind <;> simp_all [Utf8.valid_iff]
  refine ⟨if t.keepsWindow then z.inflated.window else .empty, ?_, fun rest => ?_⟩
  · split
    · exact has.covers covers
    · exact covers_empty
  · rw [heard, Inflater.finalFault, fault, parser fault, closed, has.message, follows.same]
    by_cases ends : z.inflated.utf8 = .start <;> simp [valid, ends]

theorem Terms.Accepts.admits (accepts : t.Accepts kind data) : t.Admits kind data :=
  accepts.imp_right fun valid text => (valid text).viable

/-! ## Histories -/

theorem hear_uncompressed (suits : ctx.Suits t.toConfig) (v : ValidFrames ctx frames)
    (lasts : NoClose frames) (rest) :
    Receiver.hear t ⟨ctx.receiver, .idle window⟩ (encodeAll frames ++ rest) =
      (messages (ctx.events frames)).map .message ++
        Receiver.hear t ⟨(ctx.afterAll frames).receiver, .idle window⟩ rest := by
  induction frames generalizing ctx with
  | nil => rfl
  | cons f frames ih =>
    have ⟨other, lasts⟩ := List.forall_mem_cons.mp lasts
    rw [encodeAll_cons, List.append_assoc, Context.events, messages, List.filterMap_append,
      List.map_append, List.append_assoc, ← messages, ← messages, Context.afterAll_cons,
      ← ih (suits.after v.1) v.2 lasts]
    refine (leads_plain (c := .idle window) suits v.1 (.inr rfl) _).trans ?_
    unfold Frame.event
    split
    · rfl
    · rfl
    · contradiction
    · cases f.fin <;> cases ctx.join f.opcode f.payload <;> rfl

private theorem History.hear {told} (history : History t frames told past) :
    ∃ window, Covers window past ∧ ∀ rest,
      hearAfter t .empty (encodeAll frames ++ rest) = told.map .message ++ hearAfter t window rest := by
  induction history with
  | nil => exact ⟨_, covers_empty, fun _ => rfl⟩
  | plain _ plain ih =>
    obtain ⟨window, covers, hears⟩ := ih
    refine ⟨window, covers, fun rest => ?_⟩
    have more := hear_uncompressed (window := window) t.start_suits plain.1 plain.2.1 rest
    rw [Context.receiver.eq_1 (Context.afterAll ..), plain.2.2] at more
    rw [encodeAll_append, List.append_assoc, hears, List.map_append, List.append_assoc]
    exact congrArg _ more
  | compressed _ carries decompresses accepts ih =>
    obtain ⟨window, covers, hears⟩ := ih
    obtain ⟨next, covers, more⟩ := carries.hear_data covers decompresses accepts.admits
    refine ⟨next, covers, fun rest => ?_⟩
    rw [encodeAll_append, List.append_assoc, hears, more, if_pos accepts.2]; simp

theorem reports {outcomes} (hears : ∀ window, Covers window past → hearAfter t window bytes = outcomes) :
    agreedModel.Reports t past bytes outcomes := fun _ _ _ history lasts same => by
  obtain ⟨window, covers, before⟩ := history.hear
  rw [run_outcomes lasts, same, ← hears window covers]; exact before _

theorem inflates (decompresses : Decompresses past payload data) (accepts : t.Accepts kind data) :
    agreedModel.Inflates t past kind payload data := fun _ carries => reports fun _ covers => by
  obtain ⟨_, -, hears⟩ := carries.hear_data covers decompresses accepts.admits
  have heard := hears []
  rwa [if_pos accepts.2, List.append_nil] at heard

theorem rejects {fault} (faulty : dataFault t.limit kind (inflate past payload).data = some fault) :
    agreedModel.Rejects t past kind payload fin fault :=
  fun _ _ carries => reports fun _ covers => carries.hear_fault covers faulty _

/-- One more message of history, for any machine. -/
theorem Machine.Reports.after {m : Machine Terms} {outcomes}
    (reports : m.Reports t (if t.keepsWindow then past ++ data else []) bytes outcomes)
    (carries : Carries t.role kind frames payload true) (decompresses : Decompresses past payload data)
    (accepts : t.Accepts kind data) :
    m.Reports t past (encodeAll frames ++ bytes) (.message ⟨kind, data⟩ :: outcomes) :=
  fun _ _ inputs history lasts same => by
    simpa using reports _ _ inputs (history.compressed carries decompresses accepts) lasts (by simpa)

theorem hear_stray {h : Header} {c} (rsv : h.rsv = 4) (stray : h.opcode ≠ .text ∧ h.opcode ≠ .binary)
    (rest) : Receiver.hear t ⟨ctx.receiver, c⟩ (h.byte0 :: rest) = [.failed .strayRsv1] := by
  rw [Receiver.hear, next_stray rsv stray]; rfl

end Wsfuzz.Deflate
