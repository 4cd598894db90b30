import Wsfuzz.Spec.Library.Deflate.Played
import Wsfuzz.Spec.Library.Deflate.Whole
import Wsfuzz.Thm.Deflate.Heads
import Wsfuzz.Thm.HandshakeJudge.Model

/-! The model's negotiation meets each demand. -/

namespace Wsfuzz.Deflate

open Handshake hiding Machine Output State Setup model step start conclude

variable {s : Setup} {e : Exchange} {bytes element : Bytes} {request response : Head}
  {offer answer : Parameters}

theorem negotiates_server (role : e.role = .server) : Negotiates e ↔ AnswerFitsOffer e := by
  simp [Negotiates, demands, role]

theorem negotiates_client (role : e.role = .client) : Negotiates e ↔ OffersValidly e ∧ ChecksAnswer e := by
  simp [Negotiates, demands, role]

theorem fittingAnswer_iff : fittingAnswer request element = some answer ↔ Answers request element answer := by
  simp only [fittingAnswer, validAnswer, Answers, Option.filter_eq_some_iff, List.any_eq_true,
    List.mem_filterMap, Function.comp, validOffer_iff, decide_eq_true_eq, and_assoc]
  exact and_congr_right' <| and_congr_right' ⟨fun ⟨offer, ⟨offered, mem, spells⟩, fits⟩ =>
    ⟨offered, mem, offer, spells, fits⟩, fun ⟨offered, mem, offer, spells, fits⟩ =>
    ⟨offer, ⟨offered, mem, spells⟩, fits⟩⟩

/-! ## The judge reads any case, and the model only lower case -/

private abbrev IsLower (bytes : Bytes) : Prop := ∀ b ∈ bytes, lowerByte b = b

private theorem IsLower.of_trim (low : IsLower (trim bytes)) : IsLower bytes := by
  have blanks {bytes : Bytes} (low : IsLower (bytes.dropWhile isBlank)) : IsLower bytes := by
    rw [← bytes.takeWhile_append_dropWhile (p := isBlank)]
    refine List.forall_mem_append.mpr ⟨fun b mem => ?_, low⟩
    obtain rfl | rfl : b = b#' ' ∨ b = b#'\t' := by
      simpa [isBlank] using List.all_eq_true.mp List.all_takeWhile b mem
    all_goals rfl
  exact blanks fun b mem => blanks (fun b mem => low b (List.mem_reverse.mpr mem)) b (List.mem_reverse.mpr mem)

private theorem IsLower.of_split (mark) (low : ∀ word ∈ bytes.splitOn mark, IsLower word)
    (plain : lowerByte mark = mark := by rfl) : IsLower bytes := by
  rw [← List.intercalate_splitOn (xs := bytes) mark]
  generalize bytes.splitOn mark = words at low
  induction words with
  | nil => nofun
  | cons word words ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.mp low
    cases words with
    | nil => simpa using first
    | cons _ _ =>
      rw [List.intercalate_cons_cons]
      exact List.forall_mem_append.mpr ⟨List.forall_mem_append.mpr ⟨first, by simpa⟩, ih rest⟩

private theorem IsLower.of_parts {word} (low : ∀ part ∈ partsOf word, IsLower part) : IsLower word := by
  refine .of_split b#'=' ?_
  unfold partsOf at low
  generalize word.splitOn b#'=' = words at low
  cases words with
  | nil => nofun
  | cons name values =>
    simp only [List.map_cons, List.forall_mem_cons, List.forall_mem_map] at low ⊢
    refine ⟨low.1.of_trim, fun value mem => .of_trim fun b inside => ?_⟩
    by_cases mark : b = b#'"' ∨ b = b#'\\'
    · rcases mark with rfl | rfl <;> rfl
    · exact low.2 value mem b (List.mem_filter.mpr ⟨inside, by simpa using mark⟩)

private theorem Spells.lower (spells : Spells element offer) : Spells (lower element) offer := by
  have parts (q : Parameter) : ∀ part ∈ q.parts, IsLower part := by
    have mem := q.mem_all; revert q; decide +kernel
  have low : IsLower element := .of_split b#';' <| by
    obtain ⟨name, perm⟩ := spells
    unfold nameOf at name
    generalize element.splitOn b#';' = words at name perm
    cases words with
    | nil => nofun
    | cons first words =>
      refine List.forall_mem_cons.mpr ⟨.of_trim ?_, fun word mem => .of_parts ?_⟩
      · rw [show trim first = _ from name]; decide +kernel
      · obtain ⟨q, -, same⟩ := List.mem_map.mp (perm.mem_iff.mp (List.mem_map_of_mem mem))
        exact same ▸ parts q
  rwa [lower_eq, List.map_congr_left low, List.map_id']

private theorem fittingly_of_none (none : response.extensions = []) : AnswersFittingly request response := by
  simp [AnswersFittingly, deflateElements, none, elements]

private theorem fittingly (answers : HasAnswer response answer) (offered : HasOffer request offer)
    (fits : answer.Fits offer) : AnswersFittingly request response := by
  obtain ⟨⟨element, one, -, spells⟩, valued⟩ := answers
  obtain ⟨offered, mem, asks⟩ := offered
  rw [AnswersFittingly, deflateElements, one]
  refine ⟨List.length_filter_le .., fun _ same => ?_⟩
  rw [List.mem_singleton.mp (List.mem_filter.mp same).1,
    fittingAnswer_iff.mpr ⟨spells.lower, valued, offered, mem, offer, asks.lower, fits⟩]
  rfl

/-! ## The two roles -/

private theorem observe_usual (outputs : List Handshake.Output) (later) :
    (observe (outputs.map .usual ++ later)).written = written outputs ++ (observe later).written ∧
      (observe (outputs.map .usual ++ later)).opened = (opening outputs).or (observe later).opened := by
  simp [observe, List.filterMap_map, Function.comp_def]

private theorem Machine.ActsAsPlain.outcome {inputs} (plain : model.ActsAsPlain s inputs) (waits : s.Waits) :
    ∃ outputs, (observe (model.run s inputs)).written = written outputs ∧
      (observe (model.run s inputs)).opened = opening outputs ∧
      Handshake.Outcome s.toSetup (live inputs) outputs := by
  obtain ⟨outputs, same, outcome⟩ := run_outcome waits inputs
  simp only [Handshake.Machine.run, start_waits waits, List.append_cancel_left_eq] at same
  rw [plain, start_waits waits, same]
  exact ⟨outputs, by simpa [observe, List.filterMap_map, Function.comp_def]⟩

theorem server_answers_fittingly (role : s.cfg.role = .server) :
    AnswersFittingly (model.exchange s bytes).theirs.head (model.exchange s bytes).ours.head := by
  have waits := waits_of_server role
  have greeting : s.greeting = [] := if_pos role
  have ours : (model.exchange s bytes).ours = .answer (observe (model.run s (bytes.map .byte))).written := by
    simp [Exchange.ours, Machine.exchange, Machine.feed, Deflate.start, role, start_waits waits, greeting, lift]
  rw [ours]
  by_cases offered : ∃ h offer, s.Takes h ∧ h.encode <+: bytes ∧ HasOffer h offer
  · obtain ⟨h, _, takes, ⟨rest, rfl⟩, offered⟩ := offered
    obtain ⟨p, _, _, _, response, agrees, -, formed, switches, answers, offered, fits⟩ :=
      server_agrees role takes offered
    have sent := (observe_usual [.opened p, .head response.encode] ·|>.1)
    simp only [List.map, written, List.flatMap_cons, List.flatMap_nil, List.nil_append, List.append_nil] at sent
    rw [List.map_append, agrees.2, sent, answer_switches formed switches, head_lenient formed,
      show (model.exchange s (h.encode ++ rest)).theirs = _ from lenient_encode takes.1.1 takes.text,
      head_lenient takes.1.1]
    exact fittingly answers offered fits
  have plain : model.ActsAsPlain s (bytes.map .byte) := server_declines role fun h takes came offer has =>
    offered ⟨h, offer, takes, received_bytes bytes ▸ came, has⟩
  obtain ⟨_, sent, -, outcome⟩ := plain.outcome waits
  rw [sent]
  clear sent
  apply fittingly_of_none
  cases outcome with
  | waiting idle => rw [written_idle idle]; rfl
  | failed fault early later =>
    have sent : written (fail s.toSetup fault).2 = fault.refusal.encode := by simp [fail, role, written]
    simp only [written_append, written_idle early, written_idle later, sent, List.nil_append, List.append_nil,
      (answer_refusal fault).2.1]
    cases fault <;> rfl
  | opened later h idle takes =>
    obtain ⟨_, -, answer⟩ := takes.answer role
    have sent := written_success (s := s.toSetup) (h := h)
    rw [greeting] at sent
    rw [written_append, written_append, written_idle idle, show [] ++ _ = _ from sent,
      answer_switches answer.formed answer.switches, head_lenient answer.formed]
    exact answer.extensions

private theorem client_request (role : s.cfg.role = .client) (judged : (model.exchange s bytes).Judged) :
    s.FitRequest ∧ NamesOnly (model.exchange s bytes).ours.head s.wishes.offer ∧
      ∃ request, (start s).2 = [.usual (.head request)] := by
  have fit : s.FitRequest := by
    simp [Exchange.Judged, Exchange.HasValidStrings, Machine.exchange, role] at judged; exact judged.1
  obtain ⟨request, sent, formed, valid, names⟩ := client_offers role fit
  have ours : (model.exchange s bytes).ours = .of (request.encode ++ []) := by
    simp [Exchange.ours, Machine.exchange, role, sent, observe, written]
  rw [ours, lenient_encode formed valid.asks.text, head_lenient formed]
  exact ⟨fit, names, _, sent⟩

theorem client_offers_validly (role : s.cfg.role = .client) : OffersValidly (model.exchange s bytes) := by
  intro judged _ element mem
  obtain ⟨-, ⟨_, one, -, spells⟩, -⟩ := client_request role judged
  rw [deflateElements, one] at mem
  rw [List.mem_singleton.mp (List.mem_filter.mp mem).1, validOffer_iff.mpr spells.lower]; rfl

private theorem closed_never_opens {state : State} (closed : state.stage = .past .closed) :
    (observe (model.outputs s state (bytes.map .byte))).opened = none := by
  suffices ∀ b, step s state (.byte b) = (state, []) by
    induction bytes with
    | nil => rfl
    | cons b _ ih => simpa only [List.map_cons, Machine.outputs, this, List.nil_append] using ih
  rcases state with (_ | ⟨_, _, _, _⟩) | ⟨_, ⟨_, _, _, _⟩, _⟩ <;> cases closed <;> exact fun _ => rfl

theorem client_checks (role : s.cfg.role = .client) : ChecksAnswer (model.exchange s bytes) := by
  intro response opens clear _
  obtain ⟨fit, ⟨element, one, -, spells⟩, request, sent⟩ := client_request role response.1
  obtain ⟨h, rest, formed, (rfl : bytes = _), read⟩ := encode_lenient response.2.1 clear.1
  rw [show Exchange.theirs _ = _ from read, head_lenient formed]
  by_cases named : h.extensions = []
  · exact fittingly_of_none named
  by_cases fitting : ∃ answer, HasAnswer h answer ∧ answer.Fits s.wishes.offer
  · exact fitting.elim fun _ answer => fittingly answer.1 ⟨element, one ▸ .head _, spells⟩ answer.2
  suffices (observe (model.run s ((h.encode ++ rest).map .byte))).opened = none by
    have opened := (observe_usual [.head request] (model.run s ((h.encode ++ rest).map .byte))).2.trans this
    rw [List.map_singleton, ← sent] at opened
    cases (congrArg Option.isSome opened).symm.trans opens
  by_cases reads : s.Reads h
  · obtain fails | ⟨_, fails⟩ := client_fails role fit reads named fun _ has fits => fitting ⟨_, has, fits⟩
    all_goals
      rw [List.map_append, Machine.run, Machine.outputs_append, ← Machine.run, (Prod.mk.inj fails).1]
      exact closed_never_opens (Prod.mk.inj fails).2
  have other {g} (also : s.Reads g) : ¬ g.encode <+: received ((h.encode ++ rest).map .byte) := fun came =>
    reads (also.1.unique formed (received_bytes _ ▸ came) (List.prefix_append ..) ▸ also)
  obtain ⟨_, -, opened, outcome⟩ :=
    (client_declined role fit fun _ also came => absurd came (other also)).outcome fun _ => fit
  rw [opened]
  cases outcome with
  | opened _ _ _ takes came => exact absurd (came.trans (live_prefix _)) (other takes.1)
  | _ => simp

end Wsfuzz.Deflate
