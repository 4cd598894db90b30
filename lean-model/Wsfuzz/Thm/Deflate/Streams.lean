import Wsfuzz.Spec.Deflate.Meaning

/-! Streams that are joined, the tail, and the stored blocks that the model sends. -/

namespace Wsfuzz.Deflate

variable {p : Parser} {past payload first second data more : List UInt8} {tokens : List Token}

theorem Parser.feed_append (xs ys) : p.feed (xs ++ ys) =
    (((p.feed xs).1.feed ys).1, (p.feed xs).2 ++ ((p.feed xs).1.feed ys).2) := by
  induction xs generalizing p <;> simp [feed, *]

theorem Closed.feed_tail (closed : Closed payload) :
    ∃ final, Parser.feed {} (payload ++ tail) = ({}, tokensOf payload ++ [.endOfBlock final]) := by
  rw [Parser.feed_append, tokensOf]
  unfold Closed at closed
  generalize (Parser.feed {} payload).1 = p at closed
  obtain ⟨mode, bits⟩ := p
  unfold Parser.awaitsTail at closed
  split at closed
  next final same => cases same; exact ⟨final, rfl⟩
  · cases closed

/-- The tail adds no byte to a closed payload. -/
theorem decompresses_iff :
    Decompresses past payload data ↔ Closed payload ∧ inflate past payload = { data } :=
  and_congr_right fun closed => by
    obtain ⟨final, fed⟩ := closed.feed_tail
    simp [inflate, tokensOf, fed, Expansion.add]

/-! ## Joining -/

private theorem copied_shift (distance length) : copied past distance length (data ++ more) =
    data ++ copied (past ++ data) distance length more := by
  induction length generalizing more <;> simp [copied, *]

private theorem add_shift (e : Expansion) (token) :
    Expansion.add past { e with data := data ++ e.data } token =
      { e.add (past ++ data) token with data := data ++ (e.add (past ++ data) token).data } := by
  obtain ⟨more, _ | _⟩ := e
  · cases token <;> simp [Expansion.add, Nat.add_assoc]
    split <;> simp [copied_shift]
  · rfl

private theorem foldl_shift (e : Expansion) :
    let last := tokens.foldl (·.add (past ++ data)) e
    tokens.foldl (Expansion.add past) { e with data := data ++ e.data } =
      { last with data := data ++ last.data } := by
  induction tokens generalizing e with
  | nil => rfl
  | cons token tokens ih => simp only [List.foldl_cons, add_shift]; exact ih _

/-- After whole blocks that end with a byte, a payload is read as it would be alone. -/
theorem Decompresses.after (rest : Decompresses (past ++ data) second more)
    (whole : (Parser.feed {} first).1 = {}) (inflates : inflate past first = { data }) :
    Decompresses past (first ++ second) (data ++ more) := by
  rw [decompresses_iff] at rest ⊢
  have shift := foldl_shift (past := past) (data := data) (tokens := tokensOf second) {}
  simp only [Closed, inflate, tokensOf, Parser.feed_append, whole, List.foldl_append] at *
  exact ⟨rest.1, by simpa [inflates, rest.2] using shift⟩

/-- Fragments that each decompress make a message that does. -/
theorem Decompresses.join (start : Decompresses past first data)
    (rest : Decompresses (past ++ data) second more) :
    Decompresses past (first ++ tail ++ second) (data ++ more) :=
  rest.after (start.1.feed_tail.elim fun _ fed => by rw [fed]) start.2

/-! ## Distances -/

theorem length_copied (distance length) :
    (copied past distance length data).length = data.length + length := by
  induction length generalizing data <;> simp [copied, *]; omega

/-- A stream that keeps to a window is not corrupt. -/
theorem sound_of_keepsTo {window} (small : window ≤ windowSize)
    (keeps : keepsTo window past.length (tokensOf payload)) : (inflate past payload).corrupt = false := by
  suffices ∀ tokens (data : List UInt8), keepsTo window (past.length + data.length) tokens →
    (tokens.foldl (Expansion.add past) { data }).corrupt = false from this _ [] keeps
  intro tokens
  induction tokens with
  | nil => exact fun _ _ => rfl
  | cons token tokens ih =>
    intro data keeps
    cases token with
    | corrupt => cases keeps
    | endOfBlock | disputed => exact ih data keeps
    | literal b => exact ih (data ++ [b]) (by rwa [List.length_append])
    | copy length distance =>
      simp only [keepsTo, Bool.and_eq_true, decide_eq_true_eq] at keeps
      simp only [List.foldl_cons, Expansion.add, Bool.false_eq_true, if_false,
        if_pos (And.intro (Nat.le_trans keeps.1.1 small) keeps.1.2)]
      exact ih _ (by rw [length_copied, ← Nat.add_assoc]; exact keeps.2)

/-! ## Final blocks -/

private theorem drain_final {mode value count most} (before : .endOfBlock true ∉ tokens)
    (final : .endOfBlock true ∈ (Parser.drain mode value count tokens most).2) :
    (Parser.drain mode value count tokens most).1 = {} := by
  induction most generalizing mode value count tokens with
  | zero => exact absurd final before
  | succ most ih =>
    unfold Parser.drain at final ⊢
    generalize mode.read ⟨value, count⟩ = item at final ⊢
    rcases item with _ | ⟨⟨mode, more⟩, value, count⟩
    · exact absurd final before
    · dsimp only at final ⊢
      split
      · rfl
      next none =>
        rw [if_neg none] at final
        exact ih (fun mem => (List.mem_append.mp mem).elim before fun mem =>
          none (List.any_eq_true.mpr ⟨_, mem, rfl⟩)) final

private theorem storedWith_final {final n} (ends : .endOfBlock true ∈ (storedWith final n).2) :
    (storedWith final n).1 = .header := by
  cases n
  · rfl
  · cases ends

private theorem storedLengths_final {final seen} :
    .endOfBlock true ∈ (readStoredLengths final seen).2 →
      (readStoredLengths final seen).1 = .header := by
  rcases seen with _ | ⟨_, _ | ⟨_, _ | ⟨_, _ | ⟨_, _ | _⟩⟩⟩⟩
  case cons.cons.cons.cons.nil =>
    rw [readStoredLengths]
    split
    · exact storedWith_final
    · simp [Item.corrupt]
  all_goals exact (nomatch ·)

/-- After a final block the parser is as new. -/
theorem Parser.next_final {b} (final : .endOfBlock true ∈ (p.next b).2) : (p.next b).1 = {} := by
  obtain ⟨mode, bits⟩ := p
  cases mode
  case corrupt => cases final
  case storedLengths => exact congrArg (Parser.mk · {}) (storedLengths_final final)
  case stored =>
    exact congrArg (Parser.mk · {}) (storedWith_final ((List.mem_cons.mp final).resolve_left nofun))
  all_goals exact drain_final List.not_mem_nil final

theorem EndsWithFinalBlock.whole (ends : EndsWithFinalBlock first) :
    (Parser.feed {} first).1 = {} := by
  obtain ⟨b, last, final⟩ := ends
  obtain ⟨front, rfl⟩ := List.getLast?_eq_some_iff.mp last
  rw [List.dropLast_concat] at final
  simpa [Parser.feed_append, Parser.feed] using Parser.next_final final

/-! ## Stored blocks -/

private theorem next_zero : Parser.next {} 0 = ({ mode := .storedLengths false [] }, []) := rfl

private theorem feed_stored (b) : Parser.feed { mode := .stored false data.length } (b :: data) =
    ({}, (b :: data).map Token.literal ++ [Token.endOfBlock false]) := by
  induction data generalizing b with
  | nil => rfl
  | cons next data ih =>
    have step : Parser.next { mode := .stored false (next :: data).length } b =
      ({ mode := .stored false data.length }, [.literal b]) := rfl
    rw [Parser.feed, step, ih]; rfl

private theorem feed_storedBlock (filled : data ≠ []) (short : data.length ≤ 65535) :
    Parser.feed {} (storedBlock data) = ({}, data.map Token.literal ++ [Token.endOfBlock false]) := by
  obtain ⟨b, data, rfl⟩ := List.exists_cons_of_ne_nil filled
  have header (low high) (length : low.toNat + 256 * high.toNat = data.length + 1) :
      Parser.feed {} [0, low, high, ~~~low, ~~~high] =
        ({ mode := .stored false data.length }, []) := by
    rw [Parser.feed, next_zero]
    simp [Parser.feed, Parser.next, readStoredLengths, length, storedWith]
  have cut (data : List UInt8) : storedBlock data = [0, .ofNat data.length, .ofNat (data.length / 256),
    ~~~.ofNat data.length, ~~~.ofNat (data.length / 256)] ++ data := rfl
  rw [cut, Parser.feed_append, header, feed_stored]; rfl
  simp only [UInt8.toNat_ofNat', List.length_cons] at short ⊢
  omega

private theorem foldl_literals : (more.map Token.literal).foldl (Expansion.add past) { data } =
    { data := data ++ more } := by
  induction more generalizing data <;> simp [Expansion.add, *]

theorem storedBlocks_append (xs ys most) :
    storedBlocks (xs ++ ys) most data = storedBlocks xs most data ++ ys := by
  induction most generalizing data with
  | zero => rfl
  | succ most ih => unfold storedBlocks; split <;> simp [ih]

theorem deflate_eq (fin) : deflate fin data = deflate true data ++ if fin then [] else tail :=
  storedBlocks_append [0] ..

/-- What the model sends decompresses to the data, whatever came before, and has no distance. -/
theorem deflate_decompresses (past data) : Decompresses past (deflate true data) data ∧
    ∀ length distance, .copy length distance ∉ tokensOf (deflate true data) := by
  suffices ∀ most, data.length ≤ most → Decompresses past (storedBlocks [0] most data) data ∧
    ∀ length distance, .copy length distance ∉ tokensOf (storedBlocks [0] most data) from
    this _ (Nat.le_refl _)
  have empty {past} : Decompresses past [0] [] ∧ ∀ length distance,
    .copy length distance ∉ tokensOf [0] := ⟨⟨by decide, rfl⟩, fun _ _ => List.not_mem_nil⟩
  intro most enough
  induction most generalizing past data with
  | zero => obtain rfl : data = [] := by simpa using enough
            exact empty
  | succ most ih =>
    by_cases none : data = []
    · subst none; exact empty
    have block := feed_storedBlock (data := data.take 65535) (by simpa) (List.length_take_le ..)
    have ⟨rest, plain⟩ := ih (past ++ data.take 65535) (data.drop 65535) (by simp; omega)
    rw [storedBlocks, if_neg (by simpa)]
    constructor
    · have := rest.after (first := storedBlock (data.take 65535)) (by rw [block]) (by
        simp only [inflate, tokensOf, block, List.foldl_append]
        rw [foldl_literals]; rfl)
      rwa [List.take_append_drop] at this
    · simpa [tokensOf, Parser.feed_append, block, -List.map_take] using plain

end Wsfuzz.Deflate
