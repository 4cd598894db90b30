import Wsfuzz.Spec.Handshake.Observe
import Wsfuzz.Thm.Handshake.Written
import Wsfuzz.Thm.State.Phase

/-! Each run of the model is decided by the head with which its bytes start. -/

namespace Wsfuzz.Handshake

variable {s : Setup} {h : Head} {lines : List Bytes} {bytes : Bytes} {fault : Fault} {p : Pending}

namespace Machine

variable {m : Machine} {state : m.State}

theorem after_append (xs ys) : m.after s state (xs ++ ys) = m.after s (m.after s state xs) ys := by
  induction xs generalizing state <;> simp [after, *]

theorem outputs_append (xs ys) :
    m.outputs s state (xs ++ ys) = m.outputs s state xs ++ m.outputs s (m.after s state xs) ys := by
  induction xs generalizing state <;> simp [after, outputs, *]

end Machine

theorem run_past (c inputs) :
    model.after s (.past c) inputs = .past (Wsfuzz.model.after s.cfg c inputs) ∧
    model.outputs s (.past c) inputs = (Wsfuzz.model.outputs s.cfg c inputs).map .plain := by
  induction inputs generalizing c with
  | nil => exact ⟨rfl, rfl⟩
  | cons input inputs ih =>
    exact ⟨(ih _).1, by rw [Wsfuzz.Machine.outputs_cons, List.map_append, ← (ih _).2]; rfl⟩

/-! ## What a head brings about -/

def Setup.objection (s : Setup) (lines : List Bytes) : Option Fault :=
  if s.cfg.role = .server then (requestFault lines).or (if s.hasValidFields then none else some .badString)
  else responseFault s lines

/-- The subprotocol that a valid head leads to. -/
def Setup.agreed (s : Setup) (h : Head) : Bytes :=
  if s.cfg.role = .server then s.choice h else h.protocols.headD []

def Setup.success (s : Setup) (h : Head) : List Output :=
  .opened (s.agreed h) ::
    if s.cfg.role = .server then [.head (s.answer (h.keys.headD []) (s.choice h)).encode] else []

theorem conclude_eq : conclude s lines =
    (s.objection lines).elim (.past {}, s.success (.ofLines lines)) (fail s) := by
  cases role : s.cfg.role <;> simp only [conclude, Setup.objection, Setup.success, Setup.agreed, role]
  · cases requestFault lines <;> cases s.hasValidFields <;> rfl
  · cases responseFault s lines <;> rfl

theorem Setup.Takes.waits (takes : s.Takes h) : s.Waits := fun role => by
  have := takes.2; rw [role] at this; exact this.2

theorem Setup.Takes.request (takes : s.Takes h) (role : s.cfg.role = .server) :
    h.IsValidRequest ∧ s.hasValidFields := by simpa only [role] using takes.2

theorem Setup.Takes.response (takes : s.Takes h) (role : s.cfg.role = .client) :
    h.IsValidResponse s := by have := takes.2; rw [role] at this; exact this.1

theorem Setup.Takes.text (takes : s.Takes h) : ∀ b ∈ h.start, isTextByte b := by
  cases role : s.cfg.role
  · exact (takes.request role).1.asks.text
  · exact (takes.response role).switches.text

theorem waits_of_server (role : s.cfg.role = .server) : s.Waits := by simp [Setup.Waits, role]

theorem objection_none (waits : s.Waits) (reads : s.Reads h) : s.objection h.lines = none ↔ s.Takes h := by
  cases role : s.cfg.role
  · simp [Setup.objection, Setup.Takes, role, reads, requestFault_none, reads.1.ofLines, reads.1.fieldLines,
      -List.all_eq_true]
  · simp [Setup.objection, Setup.Takes, role, reads, responseFault_none, reads.1.ofLines,
      reads.1.fieldLines, waits role, -List.all_eq_true]

theorem takes_of_objection_none (waits : s.Waits) (plain : ∀ line ∈ lines, IsLine line)
    (fits : (encodeLines lines).length ≤ s.headLimit) (none : s.objection lines = none) :
    ∃ h, s.Takes h ∧ h.lines = lines := by
  have filled : lines ≠ [] := by
    rintro rfl
    rw [Setup.objection] at none
    split at none <;> cases none
  have fields : lines.tail.all isFieldLine := by
    rw [Setup.objection] at none
    split at none
    · exact (requestFault_none.mp (Option.or_eq_none_iff.mp none).1).1
    · exact (responseFault_none.mp none).1
  obtain ⟨h, formed, rfl⟩ := exists_head plain filled fields
  exact ⟨h, (objection_none waits ⟨formed, fits⟩).mp none, rfl⟩

/-! ## Bytes alone -/

/-- The outputs of `start`, if it waits. -/
def Setup.greeting (s : Setup) : List Output :=
  if s.cfg.role = .server then [] else [.head s.request.encode]

theorem start_waits (waits : s.Waits) : start s = (.handshaking {}, s.greeting) := by
  cases role : s.cfg.role <;> simp [start, Setup.greeting, role]
  simp [waits role]

theorem start_fails (fails : ¬ s.Waits) : start s = (.closed, [.failed 0 .badString]) := by
  have ⟨role, unfit⟩ := Decidable.not_imp_iff_and_not.mp fails
  simp [start, fail, role, unfit]

def Setup.verdict (s : Setup) : Progress → State × List Output
  | .more p => (.handshaking p, [])
  | .whole lines => conclude s lines
  | .broken fault => fail s fault

theorem step_byte (b) : step s (.handshaking p) (.byte b) = s.verdict (p.next s.headLimit b) := by
  rw [step, Pending.receive]; cases p.next s.headLimit b <;> rfl

/-- A verdict other than `more` opens the connection or fails it. -/
theorem verdict_cases (s : Setup) (progress) : (∃ p, progress = .more p) ∨
    (∀ limit bytes, scan limit progress bytes = progress) ∧
      ((∃ fault, s.verdict progress = fail s fault) ∨ ∃ h, s.verdict progress = (.past {}, s.success h)) := by
  cases progress with
  | more p => exact .inl ⟨p, rfl⟩
  | broken fault => exact .inr ⟨by simp, .inl ⟨fault, rfl⟩⟩
  | whole lines =>
    rw [Setup.verdict, conclude_eq]
    cases s.objection lines
    · exact .inr ⟨by simp, .inr ⟨_, rfl⟩⟩
    · exact .inr ⟨by simp, .inl ⟨_, rfl⟩⟩

theorem after_pending {q inputs} (lasts : .eof ∉ inputs)
    (scanned : scan s.headLimit (.more p) (received inputs) = .more q) :
    model.after s (.handshaking p) inputs = .handshaking q := by
  induction inputs generalizing p with
  | nil => cases scanned; rfl
  | cons input inputs ih =>
    have ih {p} := @ih p (List.not_mem_of_not_mem_cons lasts)
    cases input with
    | eof => simp at lasts
    | call _ => exact ih scanned
    | byte b =>
      simp only [Machine.after, step_byte]
      cases next : p.next s.headLimit b <;> simp [next] at scanned
      exact ih scanned

theorem feed_pending {q} (scanned : scan s.headLimit (.more p) bytes = .more q) :
    model.after s (.handshaking p) (bytes.map .byte) = .handshaking q ∧
      model.outputs s (.handshaking p) (bytes.map .byte) = [] := by
  induction bytes generalizing p with
  | nil => cases scanned; exact ⟨rfl, rfl⟩
  | cons b bytes ih =>
    simp only [List.map_cons, Machine.after, Machine.outputs, step_byte]
    cases next : p.next s.headLimit b <;> simp [next] at scanned
    exact ih scanned

/-- The byte after a pending head. -/
theorem feed_last (waits : s.Waits) (scanned : scan s.headLimit (.more {}) bytes = .more p) (b) :
    model.feed s (bytes ++ [b]).dropLast = [] ∧
    (model.after s (start s).1 ((bytes ++ [b]).map .byte), model.feed s (bytes ++ [b])) =
      s.verdict (scan s.headLimit (.more {}) (bytes ++ [b])) := by
  have ⟨after, outputs⟩ := feed_pending scanned
  simp only [Machine.feed, start_waits waits, List.dropLast_concat, List.map_append]
  rw [Machine.after_append, Machine.outputs_append, after, outputs, scan_append, scanned]
  simp [Machine.after, Machine.outputs, step_byte]

theorem feed_lines (waits : s.Waits) (plain : ∀ line ∈ lines, IsLine line)
    (fits : (encodeLines lines).length ≤ s.headLimit) :
    model.feed s (encodeLines lines).dropLast = [] ∧
    (model.after s (start s).1 ((encodeLines lines).map .byte), model.feed s (encodeLines lines)) =
      conclude s lines := by
  have filled : encodeLines lines ≠ [] := by simp [encodeLines]
  have := List.length_pos_iff.mpr filled
  obtain ⟨p, scanned⟩ := scan_take (limit := s.headLimit) (n := (encodeLines lines).length - 1) plain
    (by omega) (by omega)
  have last := feed_last waits scanned ((encodeLines lines).getLast filled)
  rwa [← List.dropLast_eq_take, List.dropLast_concat_getLast, scan_head plain List.prefix_rfl,
    if_pos fits] at last

theorem refuses_of_fail (fed : model.feed s bytes.dropLast = [] ∧
    (model.after s (start s).1 (bytes.map .byte), model.feed s bytes) = fail s fault) :
    model.Refuses s bytes fault :=
  ⟨_, refusal_isRefusal fault, fed.1,
    (congrArg (·.2) fed.2).trans (by cases role : s.cfg.role <;> simp [fail, role]),
    congrArg (·.1.stage) fed.2⟩

theorem refuses_lines (waits : s.Waits) (plain : ∀ line ∈ lines, IsLine line)
    (fits : (encodeLines lines).length ≤ s.headLimit) (faulty : s.objection lines = some fault) :
    model.Refuses s (encodeLines lines) fault :=
  refuses_of_fail (by simpa only [conclude_eq, faulty, Option.elim] using feed_lines waits plain fits)

theorem refuses_request (role : s.cfg.role = .server) (reads : s.Reads h)
    (faulty : requestFault h.lines = some fault) : model.Refuses s h.encode fault :=
  refuses_lines (waits_of_server role) reads.1.plain reads.2 (by simp [Setup.objection, role, faulty])

theorem refuses_byte {b} (waits : s.Waits) (scanned : scan s.headLimit (.more {}) bytes = .more p)
    (broken : p.next s.headLimit b = .broken fault) : model.Refuses s (bytes ++ [b]) fault :=
  refuses_of_fail (by
    simpa only [scan_append, scanned, scan_cons, broken, scan_nil, Setup.verdict]
      using feed_last waits scanned b)

theorem Setup.Takes.fed (takes : s.Takes h) : model.feed s h.encode.dropLast = [] ∧
    model.after s (start s).1 (h.encode.map .byte) = .past {} ∧ model.feed s h.encode = s.success h := by
  have := feed_lines takes.waits takes.1.1.plain takes.1.2
  rwa [conclude_eq, (objection_none takes.waits takes.1).mpr takes, takes.1.1.ofLines, Option.elim,
    Prod.mk.injEq] at this

theorem Setup.Takes.opens (takes : s.Takes h) : model.Opens s h.encode (s.agreed h) :=
  ⟨_, takes.fed.1, takes.fed.2.2, congrArg State.stage takes.fed.2.1⟩

/-- While it shakes hands, the scan of what it has received is pending. -/
theorem pending_of_handshaking {inputs} (stage : model.stageAfter s inputs = .handshaking) :
    s.Waits ∧ ∃ p, scan s.headLimit (.more {}) (received inputs) = .more p := by
  have past (c inputs) : (model.after s (.past c) inputs).stage ≠ .handshaking := by
    rw [(run_past c inputs).1]; nofun
  by_cases waits : s.Waits
  case neg =>
    simp only [Machine.stageAfter, start_fails waits] at stage
    exact absurd stage (past _ inputs)
  refine ⟨waits, ?_⟩
  simp only [Machine.stageAfter, start_waits waits] at stage
  generalize ({} : Pending) = p at stage
  induction inputs generalizing p with
  | nil => exact ⟨p, rfl⟩
  | cons input inputs ih =>
    cases input with
    | call _ => exact ih p stage
    | eof => exact absurd stage (past _ _)
    | byte b =>
      simp only [Machine.after, step_byte] at stage
      rcases verdict_cases s (p.next s.headLimit b) with ⟨q, more⟩ | ⟨-, ⟨_, over⟩ | ⟨_, over⟩⟩
      · rw [more] at stage; simpa [more] using ih q stage
      all_goals rw [over] at stage; exact absurd stage (past _ _)

/-! ## Any inputs -/

/-- The bytes that come before any end of the transport. -/
def live (inputs : List Input) : Bytes := received (inputs.takeWhile (· ≠ .eof))

theorem live_prefix (inputs) : live inputs <+: received inputs :=
  (List.takeWhile_prefix _).filterMap _

theorem idle_closed (inputs) : ∃ later : List Wsfuzz.Output,
    model.outputs s .closed inputs = later.map .plain ∧ ∀ output ∈ later, Idle output :=
  ⟨_, (run_past _ inputs).2, fun output mem => .inl ((run_of_closed rfl inputs).2 output mem)⟩

private theorem outputs_pending (p inputs) : ∃ early later : List Wsfuzz.Output,
    let verdict := s.verdict (scan s.headLimit (.more p) (live inputs))
    model.outputs s (.handshaking p) inputs = early.map .plain ++ verdict.2 ++ later.map .plain ∧
      (∀ output ∈ early, Idle output) ∧ (verdict.1.stage ≠ .past .open → ∀ output ∈ later, Idle output) := by
  induction inputs generalizing p with
  | nil => exact ⟨[], [], rfl, nofun, fun _ => nofun⟩
  | cons input inputs ih =>
    cases input with
    | call _ =>
      obtain ⟨early, later, same, idle, rest⟩ := ih p
      exact ⟨.event .refused :: early, later, congrArg (_ :: ·) same,
        List.forall_mem_cons.mpr ⟨.inl rfl, idle⟩, rest⟩
    | eof =>
      obtain ⟨later, same, idle⟩ := idle_closed (s := s) inputs
      exact ⟨[.event (.close 1006 [])], later, congrArg (_ :: ·) same, by decide, fun _ => idle⟩
    | byte b =>
      rw [show live (.byte b :: inputs) = b :: live inputs by simp [live]]
      simp only [Machine.outputs, step_byte, scan_cons]
      rcases verdict_cases s (p.next s.headLimit b) with ⟨q, more⟩ | ⟨stays, ⟨_, over⟩ | ⟨_, over⟩⟩
      · rw [more]; exact ih q
      · obtain ⟨later, same, idle⟩ := idle_closed (s := s) inputs
        rw [stays, over]; exact ⟨[], later, congrArg (_ ++ ·) same, nofun, fun _ => idle⟩
      · rw [stays, over]; exact ⟨[], _, congrArg (_ ++ ·) (run_past ..).2, nofun, (absurd rfl ·)⟩

/-- The ways in which a run can go, given the bytes that are received. -/
inductive Outcome (s : Setup) (bytes : Bytes) : List Output → Prop
  | waiting {early : List Wsfuzz.Output} : (∀ output ∈ early, Idle output) →
    (∀ h : Head, h.WellFormed → ¬ h.encode <+: bytes) → Outcome s bytes (early.map .plain)
  | failed {early later : List Wsfuzz.Output} (fault) : (∀ output ∈ early, Idle output) →
    (∀ output ∈ later, Idle output) →
    (∀ h, s.Reads h → h.encode <+: bytes → s.objection h.lines = some fault) →
    Outcome s bytes (early.map .plain ++ (fail s fault).2 ++ later.map .plain)
  | opened {early : List Wsfuzz.Output} (later : List Wsfuzz.Output) (h) :
    (∀ output ∈ early, Idle output) → s.Takes h → h.encode <+: bytes →
    Outcome s bytes (early.map .plain ++ s.success h ++ later.map .plain)

theorem run_outcome (waits : s.Waits) (inputs) :
    ∃ outputs, model.run s inputs = s.greeting ++ outputs ∧ Outcome s (live inputs) outputs := by
  obtain ⟨early, later, same, idle, rest⟩ := outputs_pending (s := s) {} inputs
  refine ⟨_, by simp only [Machine.run, start_waits waits]; exact congrArg _ same, ?_⟩
  have explains := scan_explains s.headLimit (live inputs)
  have scanned {h : Head} (formed : h.WellFormed) :=
    scan_head (limit := s.headLimit) (bytes := live inputs) formed.plain
  generalize scan s.headLimit (.more {}) (live inputs) = progress at *
  have whole {h} (reads : s.Reads h) (start) : progress = .whole h.lines :=
    (scanned reads.1 start).trans (if_pos reads.2)
  cases progress with
  | more p =>
    rw [Setup.verdict, List.append_nil, ← List.map_append]
    exact .waiting (List.forall_mem_append.mpr ⟨idle, rest nofun⟩) fun h formed start => by
      have := scanned formed start
      split at this <;> cases this
  | broken fault => exact .failed fault idle (rest nofun) fun h reads start => nomatch whole reads start
  | whole lines =>
    simp only [Setup.verdict, conclude_eq] at rest ⊢
    cases faulty : s.objection lines with
    | some fault =>
      rw [faulty] at rest
      exact .failed fault idle (rest nofun) fun h reads start => by cases whole reads start; exact faulty
    | none =>
      obtain ⟨h, takes, rfl⟩ := takes_of_objection_none waits explains.1 explains.2.2 faulty
      rw [takes.1.1.ofLines]
      exact .opened later h idle takes explains.2.1

/-! ## What is observed of them -/

@[simp] theorem written_append (xs ys) : written (xs ++ ys) = written xs ++ written ys :=
  List.flatMap_append

@[simp] theorem opening_append (xs ys) : opening (xs ++ ys) = (opening xs).or (opening ys) :=
  List.findSome?_append

@[simp] theorem opening_plain (outputs : List Wsfuzz.Output) : opening (outputs.map .plain) = none := by
  simp [opening]

@[simp] theorem opening_greeting : opening s.greeting = none := by unfold Setup.greeting; split <;> rfl
@[simp] theorem opening_fail : opening (fail s fault).2 = none := by unfold fail; split <;> rfl
@[simp] theorem opening_success : opening (s.success h) = some (s.agreed h) := rfl

theorem written_idle {outputs : List Wsfuzz.Output} (idle : ∀ output ∈ outputs, Idle output) :
    written (outputs.map .plain) = [] := by
  simp only [written, List.flatMap_eq_nil_iff, List.forall_mem_map]
  intro output mem
  rcases idle output mem with rfl | rfl <;> rfl

/-- The head that it sends to a peer with which it opens. -/
def Setup.ours (s : Setup) (theirs : Head) : Head :=
  if s.cfg.role = .server then s.answer (theirs.keys.headD []) (s.choice theirs) else s.request

theorem written_success : written s.greeting ++ written (s.success h) = (s.ours h).encode := by
  unfold Setup.greeting Setup.success Setup.ours
  split <;> simp [written]

theorem choice_chosen (s : Setup) (h) :
    s.choice h = [] ∨ s.choice h ∈ elements h.protocols ∧ s.choice h ∈ s.subprotocols := by
  unfold Setup.choice
  cases found : s.subprotocols.find? _ with
  | none => exact .inl rfl
  | some p => exact .inr ⟨by simpa using List.find?_some found, List.mem_of_find?_eq_some found⟩

theorem Setup.Takes.answer (takes : s.Takes h) (role : s.cfg.role = .server) :
    ∃ key, h.keys = [key] ∧ (s.ours h).IsAnswer (acceptValue s.hash key) (s.agreed h) := by
  have ⟨valid, fields⟩ := takes.request role
  obtain ⟨_, keys, -⟩ := valid.key
  refine ⟨_, keys, ?_⟩
  rw [Setup.ours, Setup.agreed, if_pos role, if_pos role, keys]
  refine answer_isAnswer fields ?_
  rcases choice_chosen s h with none | ⟨offered, -⟩
  · rw [none]; nofun
  · rcases valid.protocols with absent | ⟨-, tokens⟩
    · rw [absent] at offered; cases offered
    · exact visible_token (tokens _ offered)

theorem Setup.Takes.asked (takes : s.Takes h) (role : s.cfg.role = .client) : (s.ours h).IsRequestOf s := by
  simpa [Setup.ours, role] using request_isRequestOf (takes.waits role)

theorem Setup.Takes.formed (takes : s.Takes h) : (s.ours h).WellFormed := by
  cases role : s.cfg.role
  · exact (takes.answer role).elim fun _ answer => answer.2.formed
  · exact (takes.asked role).formed

theorem run_fails (fails : ¬ s.Waits) (inputs) : ∃ later : List Wsfuzz.Output,
    model.run s inputs = [.failed 0 .badString] ++ later.map .plain ∧ ∀ output ∈ later, Idle output := by
  obtain ⟨later, same, idle⟩ := idle_closed (s := s) inputs
  exact ⟨later, by simp only [Machine.run, start_fails fails, same], idle⟩

theorem whenOpening {P : Head → Head → Bytes → Prop} (holds : ∀ h, s.Takes h → P h (s.ours h) (s.agreed h)) :
    model.WhenOpening s P := by
  intro inputs subprotocol opens
  by_cases waits : s.Waits
  case neg =>
    obtain ⟨later, same, -⟩ := run_fails waits inputs
    rw [same, opening_append, opening_plain] at opens; cases opens
  obtain ⟨_, same, outcome⟩ := run_outcome waits inputs
  rw [same] at opens ⊢
  cases outcome <;> simp at opens
  next later h idle takes start =>
    exact ⟨h, _, takes.1.1, start.trans (live_prefix _), takes.formed,
      by simp [written_idle idle, ← written_success], opens ▸ holds h takes⟩

theorem requires {P : Head → Prop} (waits : s.Waits) (holds : ∀ h, s.Takes h → P h) : model.Requires s P :=
  ⟨whenOpening holds, fun h reads lacks => by
    cases faulty : s.objection h.lines with
    | none => exact absurd (holds h ((objection_none waits reads).mp faulty)) lacks
    | some fault => exact ⟨fault, refuses_lines waits reads.1.plain reads.2 faulty⟩⟩

/-- Until it opens it acts on no frame, and a client writes nothing but its request. -/
theorem run_unopened (waits : s.Waits) {inputs} (unopened : opening (model.run s inputs) = none) :
    (∀ output, .plain output ∈ model.run s inputs → Idle output) ∧
      (s.cfg.role = .client → written (model.run s inputs) = s.request.encode) := by
  obtain ⟨_, same, outcome⟩ := run_outcome waits inputs
  rw [same] at unopened ⊢
  cases outcome <;> simp at unopened
  next idle _ =>
    simp only [written_append, written_idle idle]
    cases role : s.cfg.role <;> simpa [Setup.greeting, role, written] using idle
  next early later _ =>
    simp only [written_append, written_idle early, written_idle later]
    cases role : s.cfg.role <;> simp [Setup.greeting, fail, role, written] <;>
      exact fun output => (·.elim (early output) (later output))

end Wsfuzz.Handshake
