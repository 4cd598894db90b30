import Wsfuzz.Spec.Library.Deflate.Played
import Wsfuzz.Thm.Deflate.Sending
import Wsfuzz.Thm.DeflateJudge.Survey
import Wsfuzz.Thm.Library.Split

/-! The messages that the judge finds in what the model writes are stored blocks. -/

namespace Wsfuzz.Deflate

open Library

variable {t : Terms} {frames : List Located} {m : Compressed}

private def IsOurs (f : Frame) : Prop := ∃ call key, f = frameOf call key

/-- The stream has no distance and is not corrupt. -/
private def IsLiteral (stream : List UInt8) : Prop :=
  ∀ token ∈ tokensOf stream, token ≠ .corrupt ∧ ∀ length distance, token ≠ .copy length distance

private theorem IsLiteral.keepsTo {stream} (literal : IsLiteral stream) (window before) :
    keepsTo window before (tokensOf stream) := by
  unfold IsLiteral at literal
  generalize tokensOf stream = tokens at literal
  induction tokens generalizing before with
  | nil => rfl
  | cons token _ ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp literal
    cases token
    case corrupt => exact absurd rfl first.1
    case copy => exact absurd rfl (first.2 _ _)
    all_goals exact ih _ rest

private theorem literal_deflate (data) : IsLiteral (deflate true data) ∧ Closed (deflate true data) := by
  have ⟨decompresses, plain⟩ := deflate_decompresses [] data
  have ⟨closed, inflates⟩ := decompresses_iff.mp decompresses
  refine ⟨fun token mem => ⟨?_, fun _ _ same => plain _ _ (same ▸ mem)⟩, closed⟩
  rintro rfl
  obtain ⟨_, _, cut⟩ := List.append_of_mem mem
  have spoils (e : Expansion) : (e.add [] .corrupt).corrupt := by unfold Expansion.add; split <;> trivial
  rw [inflate, cut, List.foldl_append, List.foldl_cons, foldl_corrupt (spoils _)] at inflates
  cases (spoils _).symm.trans (congrArg Expansion.corrupt inflates)

private theorem literal_fragments (ours : ∀ f ∈ frames, IsOurs f.frame) :
    let data := ((throughLastFragment frames).filter (·.isData)).flatMap (·.frame.payload)
    IsLiteral data ∧ ((throughLastFragment frames).getLast?.any (·.endsMessage) → Closed data) := by
  induction frames with
  | nil => exact ⟨List.forall_mem_nil _, nofun⟩
  | cons f frames ih =>
    have ⟨⟨call, key, is⟩, rest⟩ := List.forall_mem_cons.mp ours
    have payload (data : f.isData) : f.frame.payload = deflate f.frame.fin call.payload := by
      rw [Located.isData, is] at data
      rw [is]; cases call <;> first | rfl | cases data
    have ⟨literal, closed⟩ := literal_deflate call.payload
    rw [throughLastFragment]
    split
    next ends =>
      have ⟨data, fin⟩ := Bool.and_eq_true_iff.mp ends
      simp [data, payload data, fin, literal, closed]
    next goesOn =>
    have ⟨later, ends⟩ := ih rest
    generalize throughLastFragment frames = others at later ends
    have last (is : (f :: others).getLast?.any (·.endsMessage)) : others.getLast?.any (·.endsMessage) := by
      cases others
      · exact absurd is goesOn
      · rwa [List.getLast?_cons_cons] at is
    dsimp only
    split
    case isFalse => exact ⟨List.forall_mem_nil _, nofun⟩
    by_cases data : f.isData
    case neg => rw [List.filter_cons_of_neg data]; exact ⟨later, ends ∘ last⟩
    obtain ⟨final, fed⟩ := closed.feed_tail
    rw [List.filter_cons_of_pos data, List.flatMap_cons, payload data,
      show f.frame.fin = false by simpa [Located.endsMessage, data] using goesOn, deflate_eq, if_neg nofun]
    rw [IsLiteral, Closed, tokensOf, Parser.feed_append, fed]
    exact ⟨List.forall_mem_append.mpr ⟨List.forall_mem_append.mpr ⟨literal, by simp⟩, later⟩, ends ∘ last⟩

private theorem literal_message {ctx} (ours : ∀ f ∈ frames, IsOurs f.frame)
    (mem : m ∈ compressedIn (beforeMalformed ctx frames)) : IsLiteral m.data ∧ (m.finished → Closed m.data) := by
  have some : (beforeMalformed ctx frames).Sublist frames := by
    clear ours mem
    fun_induction beforeMalformed ctx frames <;> simp [*]
  replace ours := fun f mem => ours f (some.mem mem)
  clear some
  generalize beforeMalformed ctx frames = frames at ours mem
  fun_induction compressedIn frames
  next => cases mem
  next first frames starts ih =>
    obtain rfl | mem := List.mem_cons.mp mem
    case inr => exact ih (List.forall_mem_cons.mp ours).2 mem
    refine (literal_fragments ours).imp_right fun closed finished => closed ?_
    have data : first.isData := by rcases starts.2 with is | is <;> rw [Located.isData, is] <;> rfl
    have filled : throughLastFragment (first :: frames) ≠ [] := by
      rw [throughLastFragment]; split <;> simp [data]
    have ends := (Bool.and_eq_true_iff.mp finished).1
    rw [Compressed.last, List.getLastD_eq_getLast?, List.getLast?_eq_some_getLast filled] at ends
    rwa [List.getLast?_eq_some_getLast filled]
  next ih => exact ih (List.forall_mem_cons.mp ours).2 mem

private def Ours (bytes : List UInt8) : Prop := ∃ frames, bytes = encodeAll frames ∧ ∀ f ∈ frames, IsOurs f

private theorem ours_written {acts : List Act}
    (each : ∀ bytes, .wrote bytes ∈ acts → ∃ call key, bytes = (frameOf call key).encode) : Ours (written acts) := by
  induction acts with
  | nil => exact ⟨[], rfl, List.forall_mem_nil _⟩
  | cons act acts ih =>
    have ⟨frames, same, ours⟩ := ih fun _ mem => each _ (.tail _ mem)
    cases act
    case wrote bytes =>
      obtain ⟨call, key, rfl⟩ := each bytes (.head _)
      refine ⟨frameOf call key :: frames, ?_, List.forall_mem_cons.mpr ⟨⟨call, key, rfl⟩, ours⟩⟩
      rw [encodeAll_cons, ← same, written, List.flatMap_cons, ← written]
    all_goals exact ⟨frames, same, ours⟩

private theorem ours_outputs {bytes} (c inputs) (mem : .plain (.sent bytes) ∈ agreedModel.outputs t c inputs) :
    ∃ call key, bytes = (frameOf call key).encode := by
  induction inputs generalizing c with
  | nil => cases mem
  | cons input _ ih => exact (List.mem_append.mp mem).elim (writes_frameOf c input bytes) (ih _)

private theorem ours_trace (c steps) : Ours (written (agreedModel.trace t c steps).flatten) :=
  ours_written fun bytes mem => by
    induction steps generalizing c with
    | nil => cases mem
    | cons step steps ih =>
      obtain mem | mem := List.mem_append.mp mem
      case inr => exact ih _ mem
      obtain ⟨output, among, is⟩ := List.mem_filterMap.mp mem
      rcases output with output | _ <;> try cases is
      cases output <;> try cases is
      next output =>
        rcases output with ⟨_ | _⟩ | _ <;> cases is
        exact ours_outputs _ _ among

theorem model_messages {cfg answer steps} (short : (agreedModel.play cfg answer steps).bytesSent.length < 2 ^ 64)
    (mem : m ∈ (agreedModel.play cfg answer steps).sentMessages) (window before) :
    keepsTo window before (tokensOf m.data) ∧ (m.finished → Closed m.data) := by
  obtain ⟨frames, same, ours⟩ : Ours (agreedModel.play cfg answer steps).bytesSent := ours_trace ..
  rw [same] at short
  have formed : ∀ f ∈ frames, f.WellFormed := fun f mem => by
    obtain ⟨_, _, rfl⟩ := List.append_of_mem mem
    have fits : f.payload.length ≤ f.encode.length := by
      unfold Frame.encode Header.encodeWith; split <;> simp
    have bound := LengthForm.lt_bound_shortest (n := f.payload.length) (by
      simp only [encodeAll_append, encodeAll_cons, List.length_append] at short; omega)
    obtain ⟨call, key, rfl⟩ := ours f mem
    cases call <;> exact ⟨bound, rfl⟩
  have located (start) : ∀ f ∈ locate.go start [] frames, f.frame ∈ frames := by
    clear same ours formed short
    induction frames generalizing start with
    | nil => exact List.forall_mem_nil _
    | cons _ _ ih => exact List.forall_mem_cons.mpr ⟨.head _, fun f mem => .tail _ (ih _ f mem)⟩
  rw [Run.sentMessages, same, locate, split_encodeAll formed] at mem
  exact (literal_message (fun f mem => ours _ (located _ f mem)) mem).imp_left (·.keepsTo ..)

end Wsfuzz.Deflate
