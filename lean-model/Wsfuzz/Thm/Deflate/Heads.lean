import Wsfuzz.Thm.Deflate.Offers
import Wsfuzz.Thm.Handshake.Runs

/-! What the model makes of a head, and the heads that it writes. -/

namespace Wsfuzz.Deflate

open Handshake hiding Machine Output State Setup model step start conclude

variable {s : Setup} {h : Head} {p : Pending} {offer answer : Parameters}

theorem Machine.after_append {Fixed} {m : Machine Fixed} {s state} (xs ys) :
    m.after s state (xs ++ ys) = m.after s (m.after s state xs) ys := by
  induction xs generalizing state <;> simp [after, *]

theorem Machine.outputs_append {Fixed} {m : Machine Fixed} {s state} (xs ys) :
    m.outputs s state (xs ++ ys) = m.outputs s state xs ++ m.outputs s (m.after s state xs) ys := by
  induction xs generalizing state <;> simp [after, outputs, *]

private theorem start_eq (waits : s.Waits) : (start s).1 = .usual (.handshaking {}) := by
  unfold start; split
  · rfl
  · rw [start_waits waits]; rfl

/-! ## Without an agreement -/

private theorem outputs_usual (state : Handshake.State) (inputs)
    (plain : ∀ p lines, state = .handshaking p → scan s.headLimit (.more p) (received inputs) = .whole lines →
      conclude s lines = lift (Handshake.conclude s.toSetup lines)) :
    model.outputs s (.usual state) inputs = (Handshake.model.outputs s.toSetup state inputs).map .usual := by
  induction inputs generalizing state with
  | nil => rfl
  | cons input inputs ih =>
    suffices step s (.usual state) input = lift (Handshake.step s.toSetup state input) ∧
        ∀ q, (Handshake.step s.toSetup state input).1 = .handshaking q → ∃ p, state = .handshaking p ∧
          scan s.headLimit (.more p) (received (input :: inputs)) =
            scan s.headLimit (.more q) (received inputs) by
      rw [Machine.outputs, Handshake.Machine.outputs, List.map_append, ← ih]
      · exact congrArg (fun x : State × _ => x.2 ++ model.outputs s x.1 inputs) this.1
      · exact fun q lines same whole => (this.2 q same).elim fun p h => plain p lines h.1 (h.2.trans whole)
    rcases state with p | c
    case past => exact ⟨rfl, nofun⟩
    cases input with
    | eof => exact ⟨rfl, nofun⟩
    | call _ => exact ⟨rfl, fun _ same => ⟨_, same, rfl⟩⟩
    | byte b =>
      rw [step_byte]
      refine ⟨?_, fun q same => ⟨p, rfl, ?_⟩⟩
      · rw [step]
        cases next : p.next s.headLimit b with
        | whole lines => exact plain p lines rfl (by simp [next])
        | _ => rfl
      · rcases verdict_cases s.toSetup (p.next s.headLimit b) with ⟨_, is⟩ | ⟨-, ⟨_, is⟩ | ⟨_, is⟩⟩ <;>
          rw [is] at same <;> cases same
        rw [received_byte, scan_cons, is]

private theorem actsAsPlain {inputs} (waits : s.Waits)
    (plain : ∀ lines, Progress.Explains s.headLimit (received inputs) (.whole lines) →
      conclude s lines = lift (Handshake.conclude s.toSetup lines)) : model.ActsAsPlain s inputs := by
  rw [Machine.ActsAsPlain, start_waits waits, ← outputs_usual, ← start_eq waits]; rfl
  rintro _ lines ⟨⟩ whole
  exact plain lines (whole ▸ scan_explains ..)

private theorem answerTo_some (answers : s.answerTo h = some answer) :
    ∃ offer, HasOffer h offer ∧ s.wishes.answer offer = answer := by
  obtain ⟨offer, found, rfl⟩ := Option.map_eq_some_iff.mp answers
  obtain ⟨element, mem, valid⟩ := List.exists_of_findSome?_eq_some found
  exact ⟨offer, ⟨element, mem, validOffer_iff.mp valid⟩, rfl⟩

theorem server_declines {inputs} (role : s.cfg.role = .server)
    (none : ∀ h, s.Takes h → h.encode <+: received inputs → ∀ offer, ¬ HasOffer h offer) :
    model.ActsAsPlain s inputs := actsAsPlain (waits_of_server role) fun lines explains => by
  simp only [conclude, if_pos role, concludeRequest]
  split
  next answers =>
    refine if_neg fun valid => ?_
    obtain ⟨h, takes, rfl⟩ := takes_of_objection_none (waits_of_server role) explains.1 explains.2.2
      (by simp [Handshake.Setup.objection, role, valid.1, valid.2])
    obtain ⟨offer, has, -⟩ := answerTo_some (takes.1.1.ofLines ▸ answers)
    exact none h takes explains.2.1 offer has
  · rfl

private theorem badExtension_iff {lines} : responseFault s.toSetup lines = some .badExtension ↔
    lines.tail.all isFieldLine ∧ (Head.ofLines lines).Switches (acceptValue s.hash s.key) ∧
      (Head.ofLines lines).extensions ≠ [] := by
  have row (met fault rows) : firstFault ((met, fault) :: rows) = some .badExtension ↔
      met = false ∧ fault = .badExtension ∨ met ∧ firstFault rows = some .badExtension := by
    cases met <;> simp [firstFault]
  simp only [responseFault, row, show firstFault [] = none from rfl, reduceCtorEq, and_false, false_or,
    or_false, and_true, switches_iff, Bool.and_eq_true, beq_iff_eq, List.isEmpty_eq_false_iff]
  exact ⟨fun ⟨a, b, c, d, e, f⟩ => ⟨b, ⟨a, c, d, e⟩, f⟩, fun ⟨b, ⟨a, c, d, e⟩, f⟩ => ⟨a, b, c, d, e, f⟩⟩

private theorem conclude_client {lines} (role : s.cfg.role = .client) :
    conclude s lines = concludeResponse s lines := if_neg (by simp [role])

theorem client_declined {inputs} (role : s.cfg.role = .client) (fit : s.FitRequest)
    (none : ∀ h, s.Reads h → h.encode <+: received inputs → h.extensions = []) :
    model.ActsAsPlain s inputs := actsAsPlain (fun _ => fit) fun lines explains =>
  (conclude_client role).trans <| if_neg fun named => by
    have ⟨fields, _, filled⟩ := badExtension_iff.mp named.1
    obtain ⟨h, formed, rfl⟩ := exists_head explains.1 (by rintro rfl; exact filled rfl) fields
    exact filled (formed.ofLines.symm ▸ none h ⟨formed, explains.2.2⟩ explains.2.1)

/-! ## A whole head -/

private theorem feed_more {bytes q} (scanned : scan s.headLimit (.more p) bytes = .more q) :
    model.after s (.usual (.handshaking p)) (bytes.map .byte) = .usual (.handshaking q) ∧
      model.outputs s (.usual (.handshaking p)) (bytes.map .byte) = [] := by
  induction bytes generalizing p with
  | nil => cases scanned; exact ⟨rfl, rfl⟩
  | cons b bytes ih =>
    simp only [List.map_cons, Machine.after, Machine.outputs, step]
    cases next : p.next s.headLimit b <;> simp [next] at scanned
    exact ih scanned

private theorem feed_head (waits : s.Waits) (reads : s.Reads h) :
    model.reach s (h.encode.map .byte) = (conclude s h.lines).1 ∧
      model.run s (h.encode.map .byte) = (conclude s h.lines).2 := by
  have filled : h.encode ≠ [] := by simp [Head.encode, encodeLines]
  have := List.length_pos_iff.mpr filled
  obtain ⟨p, scanned⟩ := scan_take (limit := s.headLimit) (n := h.encode.length - 1) reads.1.plain
    (Nat.sub_lt this Nat.one_pos) (Nat.le_trans (Nat.sub_le ..) reads.2)
  have whole := (scan_head (limit := s.headLimit) reads.1.plain List.prefix_rfl).trans (if_pos reads.2)
  rw [← Head.encode] at scanned whole
  rw [← List.dropLast_eq_take] at scanned
  rw [← List.dropLast_concat_getLast filled] at whole ⊢
  rw [scan_append, scanned, scan_cons, scan_nil] at whole
  simp only [Machine.reach, Machine.run, start_eq waits, List.map_append]
  rw [Machine.after_append, Machine.outputs_append, (feed_more scanned).1, (feed_more scanned).2]
  simp [Machine.after, Machine.outputs, step, whole]

private theorem feed_eq (waits : s.Waits) (reads : s.Reads h) :
    model.feed s h.encode = ((conclude s h.lines).2, (conclude s h.lines).1.stage) := by
  rw [Machine.feed, (feed_head waits reads).1, (feed_head waits reads).2]

private theorem agrees {outputs} (waits : s.Waits) (reads : s.Reads h)
    (concludes : conclude s h.lines = (.agreed (s.terms answer) {}, outputs)) :
    model.Agrees s h outputs answer := by
  have goes (t c inputs) : model.outputs s (.agreed t c) inputs = agreedModel.outputs t c inputs := by
    induction inputs generalizing c with
    | nil => rfl
    | cons _ _ ih => exact congrArg (_ ++ ·) (ih _)
  have ⟨reached, ran⟩ := feed_head waits reads
  refine ⟨by rw [feed_eq waits reads, concludes]; rfl, fun inputs => ?_⟩
  rw [Machine.run, Machine.outputs_append, ← Machine.run, ← Machine.reach, reached, ran, concludes, goes]
  rfl

/-! ## The heads that name the extension -/

private structure Adds (g h : Head) (element : Parameters) : Prop where
  formed : h.WellFormed → g.WellFormed
  others : ∀ name, b#"sec-websocket-extensions" ≠ name → g.values name = h.values name
  named : h.extensions = [] → elements g.extensions = [element.encode]

private theorem adds (start front back) (element : Parameters) :
    Adds ⟨start, front ++ .of b#"Sec-WebSocket-Extensions" element.encode :: back⟩ ⟨start, front ++ back⟩
      element := by
  have name (value) : lower (Field.of b#"Sec-WebSocket-Extensions" value).name =
    b#"sec-websocket-extensions" := (by decide +kernel : lower b#"Sec-WebSocket-Extensions" = _)
  refine ⟨fun formed => ⟨formed.1, ?_⟩, fun _ other => ?_, fun none => ?_⟩
  · have ⟨before, after⟩ := List.forall_mem_append.mp formed.2
    exact List.forall_mem_append.mpr ⟨before, List.forall_mem_cons.mpr
      ⟨⟨(by decide +kernel : isToken b#"Sec-WebSocket-Extensions"), isText_encode⟩, after⟩⟩
  · rw [values_append, values_append, values_cons, name, if_neg other]; rfl
  · rw [Head.extensions, values_append, List.append_eq_nil_iff] at none
    rw [Head.extensions, values_append, values_cons, name, if_pos rfl, none.1, none.2]
    simp [elements_eq, Field.of, trim_space, items_encode]

theorem server_agrees (role : s.cfg.role = .server) (takes : s.Takes h) (offered : HasOffer h offer) :
    ∃ subprotocol key offer answer, ∃ response : Head,
      model.Agrees s h [.usual (.opened subprotocol), .usual (.head response.encode)] answer ∧
      h.keys = [key] ∧ response.WellFormed ∧ response.Switches (acceptValue s.hash key) ∧
      HasAnswer response answer ∧ HasOffer h offer ∧ answer.Fits offer := by
  have ⟨valid, fields⟩ := takes.request role
  obtain ⟨answer, answers⟩ : ∃ answer, s.answerTo h = some answer := by
    obtain ⟨element, mem, spells⟩ := offered
    rw [← Option.isSome_iff_exists, Setup.answerTo, Option.isSome_map, List.findSome?_isSome_iff]
    exact ⟨element, mem, by rw [validOffer_iff.mpr spells]; rfl⟩
  obtain ⟨offer, offered, same⟩ := answerTo_some answers
  have fits := same ▸ answer_fits s.wishes offer
  obtain ⟨key, keys, plain⟩ := takes.answer role
  rw [Handshake.Setup.ours, if_pos role] at plain
  have more : Adds ((s.naming answer).answer (h.keys.headD []) (s.choice h))
    (s.answer (h.keys.headD []) (s.choice h)) answer := adds ..
  refine ⟨s.choice h, key, offer, answer, _, agrees takes.waits takes.1 ?_, keys, more.formed plain.formed,
    ⟨plain.switches.start, ?_, ?_, ?_⟩, ⟨⟨_, more.named plain.extensions, spells_encode⟩, fits.2⟩,
    offered, fits.1⟩
  · simp only [conclude, if_pos role, concludeRequest, takes.1.1.ofLines, answers]
    exact if_pos ⟨requestFault_none.mpr ⟨takes.1.1.fieldLines, takes.1.1.ofLines.symm ▸ valid⟩, fields⟩
  · rw [Head.upgrades, more.others _ (by decide)]; exact plain.switches.upgrade
  · rw [Head.connections, more.others _ (by decide)]; exact plain.switches.connection
  · rw [Head.accepts, more.others _ (by decide)]; exact plain.switches.accept

theorem client_offers (role : s.cfg.role = .client) (fit : s.FitRequest) : ∃ request : Head,
    (start s).2 = [.usual (.head request.encode)] ∧ request.WellFormed ∧ request.IsValidRequest ∧
      NamesOnly request s.wishes.offer := by
  have plain := request_isRequestOf fit
  have more : Adds (s.naming s.wishes.offer).request s.request s.wishes.offer := adds ..
  have named := more.named plain.extensions
  have same (name) (other : b#"sec-websocket-extensions" ≠ name := by decide) := more.others name other
  have ⟨⟨start, host, upgrade, connection, noBody⟩, version, key, protocols, _⟩ := plain.valid
  refine ⟨_, by rw [Deflate.start, if_pos ⟨role, fit⟩], more.formed plain.formed,
    ⟨⟨start, ?_, ?_, ?_, ?_⟩, ?_, ?_, ?_, .inr (by simp [named, spells_encode])⟩, _, named, spells_encode⟩
  · rwa [Head.hosts, same _ (by decide)]
  · rwa [Head.upgrades, same _ (by decide)]
  · rwa [Head.connections, same _ (by decide)]
  · rwa [Head.transferEncodings, Head.contentLengths, same _ (by decide), same _ (by decide)]
  · rwa [Head.versions, same _ (by decide)]
  · rwa [Head.HasKey, Head.keys, same _ (by decide)]
  · rwa [Head.protocols, same _ (by decide)]

/-! ## A client's verdict on an answer -/

private theorem answerIn_iff : s.answerIn h = some answer ↔ ∃ element, elements h.extensions = [element] ∧
    Spells element answer ∧ answer.clientMaxWindowBits ≠ some none ∧ answer.Fits s.wishes.offer := by
  unfold Setup.answerIn
  rcases elements h.extensions with _ | ⟨_, _ | _⟩ <;>
    simp [validAnswer, Option.filter_eq_some_iff, validOffer_iff]

theorem client_fails (role : s.cfg.role = .client) (fit : s.FitRequest) (reads : s.Reads h)
    (named : h.extensions ≠ []) (unfit : ∀ answer, HasAnswer h answer → ¬ answer.Fits s.wishes.offer) :
    model.FailsOn s h := by
  simp only [Machine.FailsOn, feed_eq (fun _ => fit) reads, conclude_client role, concludeResponse,
    reads.1.ofLines]
  split
  next listed =>
    cases found : s.answerIn h with
    | none => exact .inl rfl
    | some answer =>
      obtain ⟨element, one, spells, valued, fits⟩ := answerIn_iff.mp found
      have grammar : isExtension element ∧ isDeflate element := by simpa [isOffer, named, one] using listed.2
      exact absurd fits (unfit answer ⟨⟨element, one, grammar.1, spells⟩, valued⟩)
  · cases faulty : responseFault s.toSetup h.lines with
    | none => exact absurd (reads.1.ofLines ▸ (responseFault_none.mp faulty).2.extensions) named
    | some fault => exact .inr ⟨fault, by simp only [Handshake.conclude, role, faulty, fail]; rfl⟩

theorem client_agrees (role : s.cfg.role = .client) (fit : s.FitRequest) (reads : s.Reads h)
    (switches : h.Switches (acceptValue s.hash s.key)) (answers : HasAnswer h answer)
    (fits : answer.Fits s.wishes.offer) {subprotocol} (chooses : h.Chooses s.subprotocols subprotocol) :
    model.Agrees s h [.usual (.opened subprotocol)] answer := agrees (fun _ => fit) reads <| by
  obtain ⟨⟨element, one, grammar, spells⟩, valued⟩ := answers
  have named : h.extensions ≠ [] := fun none => by rw [none] at one; cases one
  have faulty : responseFault s.toSetup h.lines = some .badExtension :=
    badExtension_iff.mpr ⟨reads.1.fieldLines, by rw [reads.1.ofLines]; exact ⟨switches, named⟩⟩
  have deflate : isDeflate element := by rw [isDeflate, spells.1]; decide +kernel
  simp only [conclude_client role, concludeResponse, reads.1.ofLines, faulty,
    answerIn_iff.mpr ⟨element, one, spells, valued, fits⟩]
  rw [if_pos (by simp [isOffer, one, grammar, deflate])]
  unfold Head.Chooses at chooses
  split at chooses <;> simp [*, isSole]

end Wsfuzz.Deflate
