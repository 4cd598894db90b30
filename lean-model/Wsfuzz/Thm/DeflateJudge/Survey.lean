import Wsfuzz.Spec.Library.Deflate.Whole
import Wsfuzz.Thm.Deflate.Streams

/-! What the judge calls sound inflates as `inflate` says, and keeps to the agreement. -/

namespace Wsfuzz.Deflate

variable {bounds : Bounds} {t : Tape} {tokens : List Token} {lost past data : List UInt8}
  {m : Compressed}

private theorem feed_eq (p : Progress) (data) : (p.feed bounds data).parser = (p.parser.feed data).1 ∧
    (p.feed bounds data).tape = (p.parser.feed data).2.foldl (·.take bounds) p.tape := by
  induction data generalizing p with
  | nil => exact ⟨rfl, rfl⟩
  | cons b data ih => rw [Parser.feed, List.foldl_append]; exact ih ⟨_, _, _⟩

private theorem foldl_troubled (troubled : t.trouble.isSome) : tokens.foldl (·.take bounds) t = t := by
  induction tokens with
  | nil => rfl
  | cons token _ ih => rwa [List.foldl_cons, show t.take bounds token = t from if_pos troubled]

/-- The tape holds `data` of the current message, after a `past` that it may refer to. -/
private structure Tape.Holds (t : Tape) (lost past data : List UInt8) : Prop where
  calm : t.trouble = none
  bytes : t.bytes.data.toList = lost ++ (past ++ data)
  start : t.start = lost.length + past.length

private theorem size_eq {bytes : ByteArray} (same : bytes.data.toList = data) :
    bytes.size = data.length := same ▸ rfl

private theorem repeatBack_eq {bytes : ByteArray} {distance} (length)
    (same : bytes.data.toList = lost ++ (past ++ data)) (near : distance ≤ past.length + data.length) :
    (repeatBack distance length bytes).data.toList = lost ++ (past ++ copied past distance length data) ∧
      (copied past distance length data).length = data.length + length := by
  induction length generalizing bytes data with
  | zero => exact ⟨same, rfl⟩
  | succ length ih =>
    have byte : bytes[bytes.size - distance]?.getD 0 =
        (past ++ data).getD ((past ++ data).length - distance) 0 := by
      have index (i : Nat) : bytes[i]? = bytes.data.toList[i]? := by simp [getElem?_def]; rfl
      rw [index, size_eq same, same, List.getElem?_append_right (by simp; omega),
        List.getD_eq_getElem?_getD]
      congr 2
      simp; omega
    rw [repeatBack, copied, byte]
    exact (ih (by simp [same]) (by simp; omega)).imp_right (·.trans (by simp; omega))

private theorem foldl_calm (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (holds : t.Holds lost past data)
    (calm : (tokens.foldl (·.take bounds) t).trouble = none) :
    ∃ all, (tokens.foldl (·.take bounds) t).Holds lost past all ∧
      tokens.foldl (Expansion.add past) { data } = { data := all } ∧
      keepsTo bounds.window (past.length + data.length) tokens := by
  induction tokens generalizing t data with
  | nil => exact ⟨_, holds, rfl, rfl⟩
  | cons token tokens ih =>
    rw [List.foldl_cons] at calm ⊢
    have next : (t.take bounds token).trouble = none := Option.not_isSome_iff_eq_none.mp fun troubled => by
      rw [foldl_troubled troubled] at calm; simp [calm] at troubled
    suffices ∃ more, (t.take bounds token).Holds lost past more ∧
        Expansion.add past { data } token = { data := more } ∧
        keepsTo bounds.window (past.length + data.length) (token :: tokens) =
          keepsTo bounds.window (past.length + more.length) tokens by
      obtain ⟨more, holds, adds, keeps⟩ := this
      rw [List.foldl_cons, adds, keeps]; exact ih holds calm
    clear ih calm
    obtain ⟨calm, bytes, start⟩ := holds
    revert next
    rw [show t.take bounds token = _ from if_neg (by simp [calm])]
    cases token <;> dsimp only
    case corrupt | disputed => nofun
    case endOfBlock => split <;> exact fun _ => ⟨data, ⟨calm, bytes, start⟩, rfl, rfl⟩
    case literal b =>
      split; nofun
      exact fun _ => ⟨data ++ [b], ⟨calm, by simp [bytes], start⟩, rfl, by rw [List.length_append]; rfl⟩
    case copy length distance =>
      split; nofun
      split; nofun
      split; nofun
      next there within _ =>
      have near : distance ≤ bounds.window ∧ distance ≤ past.length + data.length := by
        rw [size_eq bytes] at there within
        cases over : bounds.takesOver <;> simp [over] at context <;>
          simp [over, context, start] at there within ⊢ <;> omega
      have ⟨copies, size⟩ := repeatBack_eq length bytes near.2
      exact fun _ => ⟨_, ⟨calm, copies, start⟩, if_pos (And.intro (Nat.le_trans near.1 small) near.2),
        by simp [keepsTo, near, size, Nat.add_assoc]⟩

private theorem inflate_sound {next} (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (calm : t.trouble = none)
    (bytes : t.bytes.data.toList = lost ++ past) (sound : t.inflate bounds m = (next, none)) :
    ∃ data, next.Holds lost past data ∧ inflate past m.data = { data } ∧
      keepsTo bounds.window past.length (tokensOf m.data) ∧ (m.finished → Closed m.data) := by
  have ⟨parser, tape⟩ := feed_eq (bounds := bounds) { tape := { t with start := t.bytes.size } } m.data
  unfold Tape.inflate at sound
  generalize Progress.feed bounds { tape := { t with start := t.bytes.size } } m.data = p at *
  dsimp only at sound parser tape
  cases trouble : p.tape.trouble <;> rw [trouble] at sound
  case some => cases sound
  obtain ⟨data, holds, inflates, keeps⟩ := foldl_calm (data := []) small context
    (t := { t with start := t.bytes.size }) ⟨calm, by simpa, by simp [size_eq bytes]⟩ (tape ▸ trouble)
  rw [← tape] at holds
  refine ⟨data, ?_⟩
  dsimp only at sound
  split at sound
  next unfinished =>
    exact ⟨(Prod.mk.inj sound).1 ▸ holds, inflates, keeps, fun finished => by simp [finished] at unfinished⟩
  split at sound
  case isFalse => split at sound <;> cases sound
  next awaits =>
    have closed : Closed m.data := by rwa [Closed, ← parser]
    obtain ⟨final, fed⟩ := closed.feed_tail
    rw [Parser.feed_append, ← parser] at fed
    refine ⟨?_, inflates, keeps, fun _ => closed⟩
    rw [← (Prod.mk.inj sound).1, (feed_eq p tail).2, List.append_cancel_left (Prod.mk.inj fed).2,
      List.foldl_cons, List.foldl_nil, show p.tape.take bounds _ = _ from if_neg (by simp [trouble])]
    cases final <;> exact ⟨holds.calm, holds.bytes, holds.start⟩

private theorem inflate_disputed (calm : t.trouble = none)
    (disputed : (t.inflate bounds m).2 = some (.inData .disputed)) : .disputed ∈ tokensOf m.data := by
  have fold (tokens : List Token) (t : Tape) (other : t.trouble ≠ some .disputed) (none : .disputed ∉ tokens) :
      (tokens.foldl (·.take bounds) t).trouble ≠ some .disputed :=
    List.foldlRecOn (motive := fun t : Tape => t.trouble ≠ some .disputed) tokens _ other fun t other token mem => by
      cases token <;> first | exact absurd mem none | dsimp only [Tape.take]
      all_goals repeat' split
      all_goals first | exact other | nofun
  refine Decidable.by_contra fun none => fold _ { t with start := t.bytes.size } (by simp [calm]) none ?_
  refine (congrArg Tape.trouble (feed_eq { tape := _ } m.data).2).symm.trans ?_
  unfold Tape.inflate at disputed
  generalize Progress.feed bounds { tape := { t with start := t.bytes.size } } m.data = p at *
  dsimp only at disputed
  cases trouble : p.tape.trouble <;> rw [trouble] at disputed <;> dsimp only at disputed
  case some => cases disputed; rfl
  generalize p.feed bounds tail = longer at disputed
  obtain ⟨_, ⟨_, _, _, _, _ | _⟩, _⟩ := longer
  all_goals repeat' split at disputed
  all_goals cases disputed

theorem survey_spec (small : bounds.window ≤ windowSize) (messages) :
    let found := survey bounds {} messages
    KeepAgreement bounds [] found.sound ∧ (found.unsound = none → found.sound.map (·.toCompressed) = messages) ∧
      ∀ m, found.unsound = some (m, .inData .disputed) → m ∈ messages ∧ .disputed ∈ tokensOf m.data := by
  suffices ∀ (t : Tape) lost past, (if bounds.takesOver then lost = [] else past = []) → t.trouble = none →
      t.bytes.data.toList = lost ++ past → let found := survey bounds t messages
      KeepAgreement bounds past found.sound ∧
        (found.unsound = none → found.sound.map (·.toCompressed) = messages) ∧
        ∀ m, found.unsound = some (m, .inData .disputed) → m ∈ messages ∧ .disputed ∈ tokensOf m.data from
    this {} [] [] (by simp) rfl rfl
  induction messages with
  | nil => exact fun _ _ _ _ _ _ => ⟨trivial, fun _ => rfl, fun _ found => by cases found⟩
  | cons m messages ih =>
    intro t lost past context calm bytes
    rw [survey]
    rcases result : t.inflate bounds m with ⟨next, _ | flaw⟩
    case some =>
      refine ⟨trivial, nofun, ?_⟩
      rintro _ ⟨⟩
      exact ⟨.head _, inflate_disputed calm (congrArg Prod.snd result)⟩
    obtain ⟨data, holds, inflates, keeps, closed⟩ := inflate_sound small context calm bytes result
    have output : (next.bytes.extract next.start next.bytes.size).data.toList = data := by
      have : (next.bytes.extract next.start next.bytes.size).data.toList =
        next.bytes.data.toList.drop next.start := by simp [List.take_of_length_le]
      rw [this, holds.bytes, holds.start, ← List.append_assoc, List.drop_left' List.length_append]
    have ⟨rest, all, disputed⟩ := ih next (if bounds.takesOver then [] else lost ++ data)
      (if bounds.takesOver then past ++ data else []) (by split <;> rfl) holds.calm
      (by split at context <;> simp [holds.bytes, *])
    dsimp only
    rw [output]
    exact ⟨⟨inflates, keeps, closed, rest⟩, fun none => congrArg (m :: ·) (all none),
      fun m found => (disputed m found).imp_left (.tail _)⟩

end Wsfuzz.Deflate
