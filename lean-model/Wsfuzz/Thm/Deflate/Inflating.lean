import Wsfuzz.Spec.Deflate.Meaning
import Wsfuzz.Thm.Receiving.Validity

/-! The inflater, with its bounded window and its first fault, follows `inflate`. -/

namespace Wsfuzz.Deflate

variable {limit : Nat} {kind : Kind} {past data : List UInt8} {window : ByteArray} {z : Inflated}

/-- The first of the faults that the inflated bytes themselves have. -/
def dataFault (limit : Nat) (kind : Kind) (data : List UInt8) : Option Fault :=
  if kind = .text ∧ ¬ Utf8.Viable (data.take limit) then some .badText
  else if limit < data.length then some .tooLong else none

theorem dataFault_none : dataFault limit kind data = none ↔
    data.length ≤ limit ∧ (kind = .text → Utf8.Viable data) := by
  unfold dataFault
  by_cases fits : data.length ≤ limit
  · simp [List.take_of_length_le fits, fits, Nat.not_lt.mpr fits]
  · split <;> simp [fits]

private theorem dataFault_append {fault} (faulty : dataFault limit kind data = some fault) (more) :
    dataFault limit kind (data ++ more) = some fault := by
  unfold dataFault at faulty ⊢
  split at faulty
  next bad => rwa [if_pos ⟨bad.1, fun viable => bad.2 (List.take_append ▸ viable).of_append⟩]
  next good =>
    split at faulty
    next long =>
      rwa [List.take_append_of_le_length (Nat.le_of_lt long), if_neg good,
        if_pos (by simp; omega)]
    · cases faulty

/-- The window is all of the past, or enough of its end for any distance. -/
def Covers (window : ByteArray) (past : List UInt8) : Prop :=
  ∃ lost, past = lost ++ window.data.toList ∧ (lost = [] ∨ windowSize ≤ window.size)

theorem covers_empty : Covers .empty [] := ⟨[], rfl, .inl rfl⟩

/-- `z` has had no fault, and holds these data after this window. -/
structure Inflated.Has (z : Inflated) (kind : Kind) (window : ByteArray) (data : List UInt8) :
    Prop where
  bytes : z.bytes.data.toList = window.data.toList ++ data
  size : z.size = data.length
  utf8 : Utf8.feed .start (if kind = .text then data else []) = some z.utf8

structure Inflated.Follows (z : Inflated) (limit : Nat) (kind : Kind) (window : ByteArray)
    (e : Expansion) : Prop where
  same : z.kind = kind
  fault : z.fault = (dataFault limit kind e.data).or (if e.corrupt then some .corrupt else none)
  has : z.fault = none → z.Has kind window e.data

theorem Inflated.Has.length (has : z.Has kind window data) :
    z.bytes.size = window.size + data.length := by
  simpa using congrArg List.length has.bytes

theorem Inflated.push_of_fault (faulty : z.fault.isSome) (b) : z.push limit b = z := if_pos faulty

theorem Inflated.take_of_fault (faulty : z.fault.isSome) (token) : z.take limit token = z := by
  have spoil : z.spoil = z := by rw [spoil, Option.or_of_isSome faulty]
  have copy (distance length) : z.copy limit distance length = z := by
    induction length <;> simp [copy, push_of_fault faulty, *]
  cases token <;> simp [take, push_of_fault faulty, spoil, copy]

namespace Inflated.Follows

/-- Once there is a fault, the byte does not matter. -/
private theorem push (follows : z.Follows limit kind window { data }) {b b' : UInt8}
    (equal : z.fault = none → b = b') :
    (z.push limit b).Follows limit kind window { data := data ++ [b'] } := by
  obtain ⟨rfl, fault, has⟩ := follows
  simp only [Bool.false_eq_true, if_false, Option.or_none] at fault
  cases faulty : z.fault with
  | some first =>
    rw [push_of_fault (by simp [faulty])]
    exact ⟨rfl, by simp [faulty, dataFault_append (fault ▸ faulty)], by simp [faulty]⟩
  | none =>
    obtain rfl := equal faulty
    have ⟨bytes, size, utf8⟩ := has faulty
    have ⟨fits, viable⟩ := dataFault_none.mp (fault ▸ faulty)
    dsimp only at bytes size utf8
    simp only [Inflated.push, faulty, Option.isSome_none, Bool.false_eq_true, if_false, size]
    split
    next full =>
      refine ⟨rfl, ?_, nofun⟩
      obtain rfl : limit = data.length := by omega
      simp [dataFault, if_neg (not_and.mpr fun text => not_not_intro (viable text))]
    next room =>
      have whole : (data ++ [b]).take limit = data ++ [b] :=
        List.take_of_length_le (by simp; omega)
      have short : ¬ limit < data.length + 1 := by omega
      by_cases text : z.kind = .text
      · rw [if_pos text] at utf8 ⊢
        have fed : Utf8.feed .start (data ++ [b]) = Utf8.next z.utf8 b := by
          simp [Utf8.feed_append, utf8, Utf8.feed_cons]
        cases next : Utf8.next z.utf8 b
        · exact ⟨rfl, by simp [dataFault, whole, text, Utf8.viable_iff, fed, next], nofun⟩
        · exact ⟨rfl, by simp [dataFault, whole, Utf8.viable_iff, fed, next, short],
            fun _ => ⟨by simp [bytes], by simp, by simp [text, fed, next]⟩⟩
      · rw [if_neg text] at utf8 ⊢
        exact ⟨rfl, by simp [dataFault, text, short],
          fun _ => ⟨by simp [bytes], by simp, by rwa [if_neg text]⟩⟩

private theorem copy {distance} (covers : Covers window past)
    (follows : z.Follows limit kind window { data })
    (near : distance ≤ window.size + data.length) (length) :
    (z.copy limit distance length).Follows limit kind window
      { data := copied past distance length data } := by
  induction length generalizing z data with
  | zero => exact follows
  | succ length ih =>
    refine ih (follows.push fun sound => ?_) (by simp; omega)
    obtain ⟨lost, rfl, -⟩ := covers
    have has := follows.has sound
    have length := has.length
    have index (i : Nat) : z.bytes[i]? = z.bytes.data.toList[i]? := by
      simp [getElem?_def]; rfl
    rw [List.append_assoc, ← has.bytes, index, List.getD_eq_getElem?_getD,
      List.getElem?_append_right (by simp at length ⊢; omega)]
    congr 2
    simp at length ⊢; omega

private theorem spoil (follows : z.Follows limit kind window { data }) :
    z.spoil.Follows limit kind window { data, corrupt := true } :=
  ⟨follows.same, by simp [Inflated.spoil, follows.fault], by simp [Inflated.spoil]⟩

theorem take {e} (covers : Covers window past) (follows : z.Follows limit kind window e) (token) :
    (z.take limit token).Follows limit kind window (e.add past token) := by
  obtain ⟨data, _ | _⟩ := e
  case true => rw [take_of_fault (by simp [follows.fault])]; exact follows
  cases token with
  | literal b => exact follows.push fun _ => rfl
  | corrupt => exact follows.spoil
  | endOfBlock | disputed => exact follows
  | copy length distance =>
    have reach : distance ≤ windowSize ∧ distance ≤ past.length + data.length ↔
        distance ≤ windowSize ∧ distance ≤ window.size + data.length := by
      obtain ⟨lost, rfl, rfl | large⟩ := covers <;> simp <;> omega
    have either : z.take limit (.copy length distance) =
        if distance ≤ windowSize ∧ distance ≤ window.size + data.length then
          z.copy limit distance length else z.spoil := by
      cases faulty : z.fault with
      | none => rw [Inflated.take, (follows.has faulty).length]
      | some _ =>
        have faulty : z.fault.isSome := by simp [faulty]
        have copy : z.copy limit distance length = z := by
          induction length <;> simp [Inflated.copy, push_of_fault faulty, *]
        rw [take_of_fault faulty, copy, show z.spoil = z from take_of_fault (limit := 0) faulty .corrupt,
          ite_self]
    simp only [either, Expansion.add, reach, Bool.false_eq_true, if_false]
    split
    next near => exact follows.copy covers near.2 length
    · exact follows.spoil

end Inflated.Follows

/-- The inflater after a payload. -/
def Inflater.feed (limit : Nat) (z : Inflater) (payload : List UInt8) : Inflater :=
  payload.foldl (·.next limit) z

theorem Inflater.feed_append (z : Inflater) (xs ys) :
    z.feed limit (xs ++ ys) = (z.feed limit xs).feed limit ys := List.foldl_append

theorem Inflater.feed_of_fault {z : Inflater} (faulty : z.inflated.fault.isSome) (payload) :
    z.feed limit payload = z := by
  induction payload with
  | nil => rfl
  | cons b _ ih => rwa [feed, List.foldl_cons, show z.next limit b = z from if_pos faulty]

/-- A new message after this window. -/
abbrev Inflater.new (kind : Kind) (window : ByteArray) : Inflater :=
  { inflated := { kind, bytes := window } }

theorem Inflater.feed_follows (covers : Covers window past) (payload) :
    let z := (new kind window).feed limit payload
    z.inflated.Follows limit kind window (inflate past payload) ∧
      (z.inflated.fault = none → z.parser = (Parser.feed {} payload).1) := by
  have fold {z : Inflated} {e} (tokens : List Token) (follows : z.Follows limit kind window e) :
      (tokens.foldl (·.take limit) z).Follows limit kind window (tokens.foldl (·.add past) e) := by
    induction tokens generalizing z e with
    | nil => exact follows
    | cons token _ ih => exact ih (follows.take covers token)
  have stuck {z : Inflated} (faulty : z.fault.isSome) (tokens : List Token) :
      tokens.foldl (·.take limit) z = z := by
    induction tokens <;> simp [Inflated.take_of_fault faulty, *]
  suffices ∀ (z : Inflater) e, z.inflated.Follows limit kind window e →
      (z.feed limit payload).inflated.Follows limit kind window
        ((z.parser.feed payload).2.foldl (·.add past) e) ∧
      ((z.feed limit payload).inflated.fault = none →
        (z.feed limit payload).parser = (z.parser.feed payload).1) from
    this (new kind window) {} ⟨rfl, by simp [dataFault], fun _ => ⟨by simp, rfl, by simp⟩⟩
  induction payload with
  | nil => exact fun _ _ follows => ⟨follows, fun _ => rfl⟩
  | cons b payload ih =>
    intro z e follows
    by_cases faulty : z.inflated.fault.isSome
    · rw [feed_of_fault faulty]
      exact ⟨stuck faulty _ ▸ fold _ follows, fun none => by simp [none] at faulty⟩
    · have next : z.feed limit (b :: payload) = feed limit
          ⟨(z.parser.next b).1, (z.parser.next b).2.foldl (·.take limit) z.inflated⟩ payload :=
        congrArg (feed limit · payload) (if_neg faulty)
      rw [next, Parser.feed, List.foldl_append]
      exact ih ⟨_, _⟩ _ (fold _ follows)

theorem Inflated.Has.message (has : z.Has kind window data) : z.message = ⟨z.kind, data⟩ := by
  simp [Inflated.message, has.length, has.size, has.bytes]

theorem Inflated.Has.covers (has : z.Has kind window data) (covers : Covers window past) :
    Covers z.window (past ++ data) := by
  obtain ⟨lost, rfl, enough⟩ := covers
  have length := has.length
  have kept : z.window.data.toList = z.bytes.data.toList.drop (z.bytes.size - windowSize) := by
    simp [Inflated.window, List.take_of_length_le]
  refine ⟨lost ++ z.bytes.data.toList.take (z.bytes.size - windowSize), ?_, ?_⟩
  · rw [kept, List.append_assoc, List.append_assoc, List.take_append_drop, has.bytes]
  · by_cases large : windowSize ≤ z.bytes.size
    · exact .inr (by simp [Inflated.window]; omega)
    · exact .inl (by rw [enough.resolve_right (by omega), Nat.sub_eq_zero_of_le (by omega)]; rfl)

end Wsfuzz.Deflate
