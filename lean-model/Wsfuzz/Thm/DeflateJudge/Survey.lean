import Wsfuzz.Spec.Library.Deflate.Whole
import Wsfuzz.Thm.Deflate.Streams

/-! What the judge calls sound inflates as `inflate` says, and keeps to the agreement. Each flaw that
it finds is there. -/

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

private theorem take_calm {token} (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (holds : t.Holds lost past data)
    (next : (t.take bounds token).trouble = none) :
    ∃ more, (t.take bounds token).Holds lost past more ∧
      Expansion.add past { data } token = { data := more } ∧
      keepsTo bounds.window (past.length + data.length) (token :: tokens) =
        keepsTo bounds.window (past.length + more.length) tokens := by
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
    obtain ⟨more, holds, adds, keeps⟩ := take_calm (tokens := tokens) small context holds next
    rw [List.foldl_cons, adds, keeps]; exact ih holds calm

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

/-! ## Flaws -/

private theorem foldl_grows (e : Expansion) :
    e.data.length ≤ (tokens.foldl (Expansion.add past) e).data.length :=
  List.foldlRecOn (motive := fun x : Expansion => e.data.length ≤ x.data.length) tokens _ (Nat.le_refl _)
    fun x grown token _ => Nat.le_trans grown <| by
      unfold Expansion.add
      repeat' split
      all_goals simp [length_copied]

theorem foldl_corrupt {e : Expansion} (corrupt : e.corrupt) :
    tokens.foldl (Expansion.add past) e = e := by
  induction tokens with
  | nil => rfl
  | cons token _ ih => rwa [List.foldl_cons, show e.add past token = e from if_pos corrupt]

private theorem take_trouble {token trouble} (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (holds : t.Holds lost past data)
    (found : (t.take bounds token).trouble = some trouble) :
    trouble.IsIn bounds past data (token :: tokens) := by
  obtain ⟨calm, bytes, start⟩ := holds
  have size := size_eq bytes
  simp only [List.length_append] at size
  have corrupt (is : (Expansion.add past { data } token).corrupt) :
      Trouble.IsIn bounds past data (token :: tokens) .corrupt := by
    rwa [Trouble.IsIn, List.foldl_cons, foldl_corrupt is]
  have long {more} (passes : bounds.limit.any (· < t.bytes.size - t.start + more))
      (adds : (Expansion.add past { data } token).data.length = data.length + more) :
      Trouble.IsIn bounds past data (token :: tokens) .tooLong := by
    obtain ⟨limit, has, over⟩ := (Option.any_eq_true _ _).mp passes
    exact ⟨limit, has, Nat.lt_of_lt_of_le (by have := of_decide_eq_true over; omega)
      (foldl_grows (Expansion.add past { data } token))⟩
  revert found
  rw [show t.take bounds token = _ from if_neg (by simp [calm])]
  cases token <;> dsimp only
  case corrupt => rintro ⟨⟩; exact corrupt rfl
  case disputed => rintro ⟨⟩; exact .head _
  case endOfBlock => split <;> simp [calm]
  case literal b =>
    split
    · rintro ⟨⟩; exact long ‹_› List.length_append
    · simp [calm]
  case copy length distance =>
    split
    · rintro ⟨⟩
      exact corrupt (by simp [Expansion.add, show ¬ distance ≤ past.length + data.length by omega])
    split
    next far =>
      rintro ⟨⟩
      have : ¬ (distance ≤ bounds.window ∧ distance ≤ past.length + data.length) := by
        cases over : bounds.takesOver <;> simp [over] at context <;> simp [over] at far <;>
          simp [context] <;> omega
      simp only [Trouble.IsIn, keepsTo, ← Bool.decide_and, this, decide_false, Bool.false_and]
    split
    next there within passes =>
      rintro ⟨⟩
      have near : distance ≤ windowSize ∧ distance ≤ past.length + data.length := by
        cases over : bounds.takesOver <;> simp [over] at context <;>
          simp [over, context] at within size start ⊢ <;> omega
      exact long passes (by simp [Expansion.add, near, length_copied])
    · simp [calm]

private theorem foldl_trouble {trouble} (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (holds : t.Holds lost past data)
    (found : (tokens.foldl (·.take bounds) t).trouble = some trouble) :
    trouble.IsIn bounds past data tokens := by
  induction tokens generalizing t data with
  | nil => cases holds.calm.symm.trans found
  | cons token tokens ih =>
    rw [List.foldl_cons] at found
    cases next : (t.take bounds token).trouble with
    | some _ =>
      rw [foldl_troubled (by simp [next])] at found
      exact take_trouble small context holds found
    | none =>
      obtain ⟨more, holds, adds, keeps⟩ := take_calm (tokens := tokens) small context holds next
      have later := ih holds found
      cases trouble
      case disputed => exact .tail _ later
      case far => exact keeps.trans later
      all_goals rwa [Trouble.IsIn, List.foldl_cons, adds]

private theorem inflate_flaw {flaw} (small : bounds.window ≤ windowSize)
    (context : if bounds.takesOver then lost = [] else past = []) (calm : t.trouble = none)
    (bytes : t.bytes.data.toList = lost ++ past) (found : (t.inflate bounds m).2 = some flaw) :
    flaw.IsIn bounds past m := by
  have ⟨parser, tape⟩ := feed_eq (bounds := bounds) { tape := { t with start := t.bytes.size } } m.data
  have bulky (found : (if bounds.limit.all (m.IsSmall ·) then none else some Flaw.bulky) = some flaw) :
      flaw.IsIn bounds past m := by
    obtain ⟨large, ⟨⟩⟩ := Option.ite_none_left_eq_some.mp found
    cases limit : bounds.limit <;> simp [limit] at large
    exact ⟨_, limit, large⟩
  unfold Tape.inflate at found
  generalize Progress.feed bounds { tape := { t with start := t.bytes.size } } m.data = p at *
  dsimp only at found parser tape
  cases trouble : p.tape.trouble <;> rw [trouble] at found <;> dsimp only at found
  case some =>
    cases found
    exact foldl_trouble (data := []) small context (t := { t with start := t.bytes.size })
      ⟨calm, by simpa, by simp [size_eq bytes]⟩ (tape ▸ trouble)
  split at found; exact bulky found
  split at found; exact bulky found
  next finished awaits =>
  have unclosed : m.finished ∧ ¬ Closed m.data := ⟨by simpa using finished, by rwa [Closed, ← parser]⟩
  generalize p.feed bounds tail = longer at found
  obtain ⟨_, ⟨_, _, _, _, _ | _⟩, _⟩ := longer
  all_goals repeat' split at found
  all_goals cases found; exact unclosed

theorem survey_spec (small : bounds.window ≤ windowSize) (messages) :
    let found := survey bounds {} messages
    KeepAgreement bounds [] found.sound ∧ (found.unsound = none → found.sound.map (·.toCompressed) = messages) ∧
      ∀ m flaw, found.unsound = some (m, flaw) → found.sound.map (·.toCompressed) ++ [m] <+: messages ∧
        flaw.IsIn bounds (bounds.pastAfter found.sound) m := by
  suffices ∀ (t : Tape) lost past, (if bounds.takesOver then lost = [] else past = []) → t.trouble = none →
      t.bytes.data.toList = lost ++ past → let found := survey bounds t messages
      KeepAgreement bounds past found.sound ∧
        (found.unsound = none → found.sound.map (·.toCompressed) = messages) ∧
        ∀ m flaw, found.unsound = some (m, flaw) → found.sound.map (·.toCompressed) ++ [m] <+: messages ∧
          flaw.IsIn bounds (past ++ bounds.pastAfter found.sound) m from
    this {} [] [] (by simp) rfl rfl
  induction messages with
  | nil => exact fun _ _ _ _ _ _ => ⟨trivial, fun _ => rfl, fun _ _ found => by cases found⟩
  | cons m messages ih =>
    intro t lost past context calm bytes
    rw [survey]
    rcases result : t.inflate bounds m with ⟨next, _ | flaw⟩
    case some =>
      refine ⟨trivial, nofun, ?_⟩
      rintro _ _ ⟨⟩
      exact ⟨⟨_, rfl⟩, by
        simpa [Bounds.pastAfter] using inflate_flaw small context calm bytes (congrArg Prod.snd result)⟩
    obtain ⟨data, holds, inflates, keeps, closed⟩ := inflate_sound small context calm bytes result
    have output : (next.bytes.extract next.start next.bytes.size).data.toList = data := by
      have : (next.bytes.extract next.start next.bytes.size).data.toList =
        next.bytes.data.toList.drop next.start := by simp [List.take_of_length_le]
      rw [this, holds.bytes, holds.start, ← List.append_assoc, List.drop_left' List.length_append]
    have ⟨rest, all, flawed⟩ := ih next (if bounds.takesOver then [] else lost ++ data)
      (if bounds.takesOver then past ++ data else []) (by split <;> rfl) holds.calm
      (by split at context <;> simp [holds.bytes, *])
    dsimp only
    rw [output]
    refine ⟨⟨inflates, keeps, closed, rest⟩, fun none => congrArg (m :: ·) (all none), fun _ _ found =>
      (flawed _ _ found).imp (List.prefix_cons_inj m).mpr fun real => ?_⟩
    split at context <;> simpa [Bounds.pastAfter, *] using real

end Wsfuzz.Deflate
