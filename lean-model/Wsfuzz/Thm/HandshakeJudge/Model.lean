import Wsfuzz.Thm.HandshakeJudge.Demands
import Wsfuzz.Thm.HandshakeJudge.Seen
import Wsfuzz.Thm.HandshakeJudge.Sound

/-! The model's handshake meets each demand. -/

namespace Wsfuzz.Handshake

open Exchange

variable {s : Setup} {e : Exchange} {early late bytes : Bytes} {h : Head} {fault : Fault}

theorem Setup.Takes.lenient (takes : s.Takes h) (start : h.encode <+: bytes) :
    ∃ rest, Lenient.of bytes = h.lenient rest :=
  start.elim fun rest same => ⟨rest, same ▸ lenient_encode takes.1.1 takes.text⟩

theorem answer_switches {accept more} (formed : h.WellFormed) (switches : h.Switches accept) :
    Lenient.answer (h.encode ++ more) = h.lenient more := by
  have read := lenient_encode (rest := more) formed switches.text
  rw [answer_of_final (by simp [read, Lenient.IsInterim, (switches.status more).1]), read]

theorem answer_refusal (fault : Fault) :
    (Lenient.answer fault.refusal.encode).status = some fault.status ∧
    (Lenient.answer fault.refusal.encode).head = fault.refusal ∧ isMarked fault.refusal.encode = false := by
  have : ∀ fault ∈ [Fault.badRequest, .otherVersion, .longHead, .badString],
      isText fault.refusal.start ∧ (fault.refusal.lenient []).status = some fault.status ∧
        b#'j' ∉ fault.refusal.encode := by decide +kernel
  have ⟨text, status, noJ⟩ :
    isText fault.refusal.start ∧ (fault.refusal.lenient []).status = some fault.status ∧
      b#'j' ∉ fault.refusal.encode := by
    cases fault
    case otherVersion | longHead | badString => exact this _ (by decide)
    all_goals exact this .badRequest (by decide)
  have ⟨formed, error, _⟩ := refusal_isRefusal fault
  have read := lenient_encode (rest := []) formed (isText_iff.mp text)
  rw [List.append_nil] at read
  rw [answer_of_final (by simp [read, Lenient.IsInterim, status]; omega), read]
  refine ⟨status, head_lenient formed, ?_⟩
  simp only [isMarked, ← Bool.not_eq_true, Bool.or_eq_true, occursIn_iff]
  rintro (inside | inside) <;> exact noJ (inside.mem (by decide))

/-- The exchange is that of the model, which had taken `early` and `late` at its two moments. -/
structure Exchange.OfModel (e : Exchange) (s : Setup) (early late : Bytes) : Prop where
  role : e.role = s.cfg.role
  profile : e.profile = s.profile
  strings : e.strings = s.toStrings
  hash : e.hash = s.hash
  before : Seen s early e.before
  after : Seen s late e.after
  earlyPrefix : early <+: e.received
  latePrefix : late <+: e.received
  cut : e.theirs.complete → early.length < e.theirs.size ∧ e.theirs.size ≤ late.length

namespace Exchange.OfModel

variable (run : e.OfModel s early late)
include run

/-- Before the head's last byte it has done nothing but to greet or to fail. -/
private theorem unopened : e.before.opened = none ∧ (e.before.written = written s.greeting ∨
    ∃ fault, e.before.written = written s.greeting ++ written (fail s fault).2) := by
  have before := run.before
  generalize e.before = seen at before
  cases before with
  | waiting => exact ⟨rfl, .inl rfl⟩
  | failed fault => exact ⟨rfl, .inr ⟨fault, rfl⟩⟩
  | opened h _ _ takes start =>
    obtain ⟨rest, read⟩ := takes.lenient (start.trans run.earlyPrefix)
    have cut := run.cut
    rw [theirs, read] at cut
    exact absurd start.length_le (Nat.not_le.mpr (cut rfl).1)

/-- At the second moment it has had all of a head that is whole and not odd. -/
private theorem head (complete : e.theirs.complete) (usual : ¬ e.theirs.Odd) :
    ∃ (h : Head) (rest : Bytes), h.WellFormed ∧ e.theirs = h.lenient rest ∧ h.encode <+: late := by
  obtain ⟨h, rest, formed, received, read⟩ := encode_lenient complete usual
  refine ⟨h, rest, formed, read, List.prefix_of_prefix_length_le ⟨rest, received.symm⟩ run.latePrefix ?_⟩
  have := (run.cut complete).2
  rwa [theirs, read] at this

/-- If it has not opened by then, it has failed for the reason that its tables give. -/
private theorem declined (unopened : e.after.opened = none) (complete : e.theirs.complete)
    (usual : ¬ e.theirs.Odd) : ∃ (h : Head) (rest : Bytes) (fault : Fault), h.WellFormed ∧
      e.theirs = h.lenient rest ∧
      e.after = { written := written s.greeting ++ written (fail s fault).2, ended := true } ∧
      (e.theirs.Within e.profile.headLimit → s.Reads h ∧ s.objection h.lines = some fault) := by
  obtain ⟨h, rest, formed, read, start⟩ := run.head complete usual
  have after := run.after
  generalize e.after = seen at after unopened
  cases after with
  | waiting _ short => exact absurd start (short h formed)
  | opened => cases unopened
  | failed fault faulty =>
    refine ⟨h, rest, fault, formed, read, rfl, fun within => ?_⟩
    rw [read, run.profile] at within
    exact ⟨⟨formed, within _ rfl⟩, faulty h ⟨formed, within _ rfl⟩ start⟩

private theorem upgraded (opened : e.after.opened ≠ none) : ∃ h rest more, s.Takes h ∧
    e.theirs = h.lenient rest ∧ e.after.written = (s.ours h).encode ++ more ∧
    e.after.opened = some (s.agreed h) ∧ ∀ most ∈ e.profile.headLimit, h.encode.length ≤ most := by
  have after := run.after
  generalize e.after = seen at after opened
  cases after with
  | opened h more _ takes start =>
    obtain ⟨rest, read⟩ := takes.lenient (start.trans run.latePrefix)
    exact ⟨h, rest, more, takes, read, rfl, rfl, by simp [run.profile, Setup.profile, takes.1.2]⟩
  | _ => exact absurd rfl opened

private theorem quiet : e.ActsOnlyWhenOpen := by
  have after := run.after
  unfold ActsOnlyWhenOpen
  generalize e.after = seen at after
  cases after <;> rfl

omit run in
private theorem refused {seen : Observation} (role : s.cfg.role = .server) (unopened : seen.opened = none)
    (wrote : seen.written = written s.greeting ∨
      ∃ fault, seen.written = written s.greeting ++ written (fail s fault).2) :
    ¬ e.Opens seen ∧ isMarked seen.written = false := by
  rcases wrote with wrote | ⟨fault, wrote⟩ <;> simp [Setup.greeting, fail, role, written] at wrote
  · simp only [Opens, unopened, wrote]; exact ⟨nofun, rfl⟩
  · have := (refusal_isRefusal fault).2.1
    simp [Opens, unopened, wrote, answer_refusal fault]; omega

private theorem server_opening (role : s.cfg.role = .server) (opened : e.after.opened ≠ none) :
    Allowed .strict e := by
  obtain ⟨h, rest, more, takes, read, wrote, opened, within⟩ := run.upgraded opened
  have server := run.role.trans role
  have ⟨valid, fields⟩ := takes.request role
  obtain ⟨key, keys, answer⟩ := takes.answer role
  have ours : e.ours = (s.ours h).lenient more := by
    simp only [Exchange.ours, server, wrote, answer_switches answer.formed answer.switches]
  have opens : e.Opens e.after := .inl (by simp [opened])
  have declines : ¬ e.Declines := (·.2.1 opens)
  have sound := valid.sound (rest := rest) takes.1.1 within
  have ⟨status, http, long⟩ := answer.switches.status more
  have ⟨_, upgrades, connection, accepts⟩ := switches_iff.mp answer.switches
  have theirHead := head_lenient (rest := rest) takes.1.1
  have ourHead := head_lenient (rest := more) answer.formed
  refine (allowed_server server).mpr ⟨run.quiet,
    fun _ _ opens => absurd opens (refused role run.unopened.1 run.unopened.2).1, fun _ _ _ => ?_,
    fun _ => ?_, fun _ => .inl (by simp [opened]), fun _ _ => ?_, fun _ => ?_, fun _ _ => ?_, fun _ _ => ?_,
    fun _ => (absurd · declines), (absurd · declines), (absurd · declines), ?_⟩
  · simp only [read, theirHead]
    exact ⟨sound.1, hasVersion_13 valid.version, fun _ => offers_iff.mp valid.protocols,
      fun _ => offers_iff.mp valid.extensions, fun _ => ⟨sound, List.all_eq_true.mpr fun line mem =>
        List.all_eq_true.mp takes.1.1.fieldLines line ((List.dropWhile_suffix _).mem mem)⟩⟩
  · simp only [ours, ourHead]
    exact ⟨status, rfl, not_odd_lenient answer.formed, http, upgrades, connection.2, by simp [accepts],
      fun _ => ⟨long, answer.unframed⟩⟩
  · simp [ours, read, ourHead, theirHead, accepts, keys, run.hash]
  · simp only [ours, read, ourHead, theirHead, Head.NamesOfferedSubprotocols, answer.protocols,
      Setup.agreed, if_pos role]
    split
    · simp
    next named => simp [((choice_chosen s h).resolve_left named).1]
  · simp only [ours, ourHead, opened, Head.Names, answer.protocols]
    split <;> simp [*]
  · simp only [ours, ourHead, Head.NamesOfferedExtensions, answer.extensions]; exact ⟨rfl, rfl⟩
  · simp only [AddsNoLine, server, run.strings, not_marked_fields fields]; nofun

private theorem server_declining (role : s.cfg.role = .server) (unopened : e.after.opened = none) :
    Allowed .strict e := by
  have server := run.role.trans role
  have ⟨closed, unmarked⟩ := refused (e := e) role unopened <| by
    have after := run.after
    generalize e.after = seen at after unopened
    cases after with
    | waiting => exact .inl rfl
    | failed fault => exact .inr ⟨fault, rfl⟩
    | opened => cases unopened
  have upgrades : ¬ e.Upgrades := (closed ·.2.1)
  have declining (declines : e.Declines) : (e.IsOrdinary → e.theirs.head.versions ≠ [b#"13"]) ∧
      (∃ status, e.ours.status = some status ∧ 400 ≤ status) ∧
      (e.IsOrdinary → isSole isVersion e.theirs.head.versions → e.ours.head.versions ≠ []) := by
    obtain ⟨judged, -, usual, -, noBody, -, strings⟩ := declines
    rw [Judged, if_pos server] at judged
    rw [HasValidStrings, if_pos server, run.strings] at strings
    obtain ⟨h, rest, fault, formed, read, after, faulty⟩ := run.declined unopened judged.1 usual
    have ours : e.ours = .answer fault.refusal.encode := by
      simp [Exchange.ours, server, after, Setup.greeting, fail, role, written]
    rw [read, head_lenient formed] at noBody ⊢
    have rows (ordinary : e.IsOrdinary) : firstFault [(isSole isVersion h.versions, .badVersion),
        (h.versions == [b#"13"], .otherVersion), (true, .badKey), (true, .badSubprotocol),
        (true, .badExtension)] = some fault := by
      have ⟨asks, key, protocols, extensions⟩ := ordinary.asks formed read noBody
      simpa only [Setup.objection, if_pos role, if_pos strings.2, Option.or_none,
        requestFault_of_asks formed asks, key, protocols, extensions] using (faulty ordinary.1.2.2.2).2
    refine ⟨fun ordinary versions => ?_, ⟨_, ours ▸ (answer_refusal fault).1, (refusal_isRefusal fault).2.1⟩,
      fun ordinary sole => ?_⟩ <;> have rows := rows ordinary
    · rw [versions] at rows; cases rows
    · rw [sole] at rows
      generalize (h.versions == _) = spoken at rows
      cases spoken <;> cases rows
      rw [ours, (answer_refusal _).2.1, (refusal_isRefusal .otherVersion).2.2.2.2 rfl]; nofun
  refine (allowed_server server).mpr ⟨run.quiet,
    fun _ _ opens => absurd opens (refused role run.unopened.1 run.unopened.2).1,
    fun _ => (absurd · closed), (absurd · upgrades), (absurd · upgrades), (absurd · upgrades),
    (absurd · upgrades), (absurd · upgrades), (absurd · upgrades), fun _ declines => (declining declines).1,
    fun declines _ => ?_, fun declines ordinary sole _ _ _ _ => (declining declines).2.2 ordinary sole,
    fun _ marked => ?_⟩
  · obtain ⟨_, status, _⟩ := (declining declines).2.1
    simp [status]; omega
  · simp only [writtenHeads] at marked
    split at marked <;> simp [unmarked, not_marked_take unmarked] at marked

private theorem client (role : s.cfg.role = .client) (fit : s.FitRequest) : Allowed .strict e := by
  have client := run.role.trans role
  have request := request_isRequestOf fit
  have wrote : e.before.written = s.request.encode ++ [] := by
    rcases run.unopened.2 with wrote | ⟨_, wrote⟩ <;> simp [wrote, Setup.greeting, fail, role, written]
  have ours : e.ours = s.request.lenient [] := by
    simp only [Exchange.ours, client, wrote, lenient_encode request.formed request.valid.asks.text]
  have ourHead : e.ours.head = s.request := ours ▸ head_lenient request.formed
  have opening (opened : e.after.opened ≠ none) :
      e.IsStrictResponse ∧ ∀ p ∈ e.after.opened, e.theirs.head.Names p := by
    obtain ⟨h, rest, -, takes, read, -, opened, within⟩ := run.upgraded opened
    rw [IsStrictResponse, read, ourHead, run.hash, head_lenient takes.1.1]
    refine ⟨(takes.response role).sound takes.1.1 request.keys request.offered within, ?_⟩
    rcases (takes.response role).protocol with named | ⟨_, -, named⟩ <;>
      simp [opened, Head.Names, Setup.agreed, role, named]
  refine (allowed_client client).mpr ⟨run.quiet, ?_, fun _ => ?_, fun _ => .inl (ours ▸ rfl),
    fun _ _ opens => by simp [Opens, client, run.unopened.1] at opens, fun _ opened _ => ?_,
    fun _ _ _ _ p opened => (opening (by simp [Option.mem_def.mp opened])).2 p opened,
    fun ⟨response, unopened, usual, _⟩ _ _ _ => ?_,
    fun _ ⟨response, unopened, usual, _⟩ ⟨⟨answers, tidy⟩, long, text, _⟩ => ?_⟩
  · exact addsNoLine_of_valid (by simp [HasValidStrings, client, run.strings, fit])
  · simp only [ourHead, Head.OffersNoneTwice, request.offered]
    rw [ours]
    exact ⟨rfl, not_odd_lenient request.formed, request.valid.sound request.formed nofun,
      hasVersion_13 request.valid.version, noBody_iff.mpr request.valid.asks.noBody, fit.2.2.2.2.1⟩
  · have sound := (opening (Option.isSome_iff_ne_none.mp opened)).1
    exact ⟨sound.1, fun _ => sound⟩
  · obtain ⟨_, _, _, -, -, after, -⟩ := run.declined unopened response.2.1 usual
    rw [after]
  · obtain ⟨h, rest, fault, formed, read, -, faulty⟩ := run.declined unopened response.2.1 usual
    have ⟨reads, faulty⟩ := faulty tidy.2.2.2.2.2.2
    simp only [read, ourHead, run.hash] at answers tidy long text
    have valid :=
      validResponse_of_sound formed request.keys request.offered request.extensions answers tidy long text
    rw [(objection_none (fun _ => fit) reads).mpr ⟨reads, by rw [role]; exact ⟨valid, fit⟩⟩] at faulty
    cases faulty

theorem allowed (waits : s.Waits) : Allowed .strict e := by
  cases role : s.cfg.role
  · by_cases opened : e.after.opened = none
    · exact run.server_declining role opened
    · exact run.server_opening role opened
  · exact run.client role (waits role)

end Exchange.OfModel

/-- A client that could not write its request. -/
theorem allowed_of_silent (client : e.role = .client) (before : e.before = { ended := true })
    (after : e.after = { ended := true }) : Allowed .strict e := by
  have judged : ¬ e.Judged := by simp [Judged, client, before]
  exact (allowed_client client).mpr ⟨by rw [ActsOnlyWhenOpen, after],
    fun _ marked => by simp [writtenHeads, after, isMarked, occursIn] at marked,
    (absurd · judged), (absurd · judged), by simp [WaitsForHead, client, judged], (absurd ·.1 judged),
    (absurd ·.1 judged), (absurd ·.1.1 judged), fun _ => (absurd ·.1.1 judged)⟩

/-- Where the received head is whole, the steps around the read that ends it. -/
theorem course_split {m : Machine} {steps} (complete : (Lenient.of (liveBytes steps)).complete) :
    ∃ early bytes later, steps = early ++ .read bytes :: later ∧ .eof ∉ early ∧
      (m.course s steps).decisive = early.length ∧
      (early.flatMap (·.bytes)).length < (Lenient.of (liveBytes steps)).size ∧
      (Lenient.of (liveBytes steps)).size ≤ (early.flatMap (·.bytes)).length + bytes.length := by
  rw [show (m.course s steps).decisive = _ from if_pos complete]
  exact split_steps (size_pos complete).1 (size_pos complete).2

theorem course_ofModel (waits : s.Waits) (steps) :
    let c := model.course s steps
    (c.exchange s.profile).OfModel s (liveBytes (steps.take c.decisive))
      (liveBytes (steps.take (c.decisive + 1))) := by
  have seen (n) : Seen s (liveBytes (steps.take n)) ((model.course s steps).seenAfter n) := by
    rw [seenAfter_course, ← live_inputsOf]; exact seen_run waits _
  refine ⟨rfl, rfl, rfl, rfl, seen _, seen _, liveBytes_take .., liveBytes_take .., fun complete => ?_⟩
  obtain ⟨early, bytes, later, split, lasts, count, cut⟩ :=
    course_split (m := model) (s := s) (steps := steps) complete
  show _ < (Lenient.of (liveBytes steps)).size ∧ (Lenient.of (liveBytes steps)).size ≤ _
  generalize (Lenient.of (liveBytes steps)).size = size at cut
  rw [count, split, List.take_length_add_append, liveBytes_append lasts, List.take_left,
    ← early.append_nil, liveBytes_append lasts]
  simpa [liveBytes, Library.Step.bytes] using cut

end Wsfuzz.Handshake
