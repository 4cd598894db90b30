import Wsfuzz.Thm.Handshake.Samples
import Wsfuzz.Thm.HandshakeJudge.Frames
import Wsfuzz.Thm.HandshakeJudge.Free
import Wsfuzz.Thm.Levels
import Wsfuzz.Thm.NoFalseAlarm

/-! The judge of handshakes: its levels, its silence on the model, and what it binds. -/

namespace Wsfuzz.Handshake

open Exchange
open Library (Level)

variable {e : Exchange} {level : Level} {h : Head} {rest : Bytes}

/-! ## Levels -/

/-- A handshake that is allowed by the strict reading breaks no MUST. -/
theorem allowed_must_of_strict (allowed : Allowed .strict e) : Allowed .must e := by
  have binds : e.Binds .strict := .inl rfl
  have line (strict : e.AddsNoLine .strict) : e.AddsNoLine .must := fun marked => strict <| by
    revert marked
    split
    · nofun
    · split <;> simp
  cases role : e.role
  · obtain ⟨acts, waits, sound, valid, tells, accept, protocol, reports, extensions, -, refuses,
        names, adds⟩ :=
      (allowed_server role).mp allowed
    refine (allowed_server role).mpr ⟨acts, fun judged _ => waits judged binds, fun judged opens _ => ?_,
      fun upgrades => ?_, tells, fun upgrades _ => accept upgrades binds,
      fun upgrades => ⟨(protocol upgrades).1, fun _ => (protocol upgrades).2 binds⟩,
      reports, fun upgrades _ => extensions upgrades binds, nofun,
      fun declines flawed => ⟨nofun, (refuses declines flawed).2⟩,
      fun a b c d e f _ => names a b c d e f (.inl rfl), line adds⟩
    · have ⟨a, b, c, d, _⟩ := sound judged opens binds
      exact ⟨a, b, c, d, nofun⟩
    · have ⟨a, b, c, d, e, f, g, _⟩ := valid upgrades
      exact ⟨a, b, c, d, e, f, g, nofun⟩
  · obtain ⟨acts, adds, valid, quiet, waits, sound, reports, fails, -⟩ := (allowed_client role).mp allowed
    exact (allowed_client role).mpr ⟨acts, line adds, valid, quiet, fun judged _ => waits judged binds,
      fun response opened _ => ⟨(sound response opened binds).1, nofun⟩, reports, fails, nofun⟩

/-- The same holds of a connection from its start. -/
theorem from_start_must_of_strict {opening p c} (allowed : AllowedFromStart .strict opening p c) :
    AllowedFromStart .must opening p c := by
  refine ⟨allowed.1, allowed_must_of_strict allowed.2.1, fun ⟨opened, strings, complete, usual, heads⟩ =>
    Library.allowed_must_of_strict (allowed.2.2 ⟨opened, strings, complete, usual, ?_⟩)⟩
  revert heads
  split
  · exact fun ⟨status, body, _⟩ => ⟨status, body, .inl rfl⟩
  · exact id

/-! ## No false alarm -/

/-- The model's handshake is allowed at the strict level, in either role and with any strings and
limit, whatever bytes come, however they are cut, and whatever calls fall between them. -/
theorem model_allowed (s : Setup) (steps) : Allowed .strict ((model.course s steps).exchange s.profile) := by
  by_cases waits : s.Waits
  · exact (course_ofModel waits steps).allowed waits
  · exact allowed_of_silent (Decidable.not_imp_iff_and_not.mp waits).1
      ((seenAfter_course ..).trans (seen_fails waits _)) ((seenAfter_course ..).trans (seen_fails waits _))

/-- So is its whole connection, the frames included. -/
theorem model_allowed_from_start (s : Setup) (steps) (keys : s.cfg.role = .client → s.cfg.HasFreshKeys) :
    AllowedFromStart .strict s.profile {} (model.course s steps) :=
  ⟨trace_length .., model_allowed s steps, fun handsOver =>
    framesTrace_model handsOver.1 ▸ Library.model_allowed _ keys⟩

/-- It makes no difference that the model takes each read whole. -/
theorem model_reads_allowed (s : Setup) (steps) (keys : s.cfg.role = .client → s.cfg.HasFreshKeys) :
    AllowedFromStart .strict s.profile {} (model.courseByReads s steps) := by
  rw [Machine.courseByReads, traceByReads_eq]
  exact model_allowed_from_start s steps keys

/-- A handshake that takes any of the freedoms in `Spec/Library/Handshake/Free.lean` is allowed at the
strict level. -/
theorem free_allowed (free : e.Free) : Allowed .strict e := by
  obtain ⟨strings, free⟩ := free
  cases role : e.role <;> rw [role] at free
  · exact free.allowed role strings
  · obtain ⟨_, formed, valid, distinct, free⟩ := free
    exact free.allowed role strings formed valid distinct

/-- A server takes a request with a body, an empty line before it and bare LFs, and an extension. -/
example :
    let request := Sample.request [⟨b#"content-length", b#"1"⟩, Sample.extension b#"e;p"]
    let answer := Sample.response [Sample.extension b#"e"]
    Free { role := .server, hash := Sample.server.hash, before := {}
           received := ([] :: request.lines ++ [[]]).flatMap (· ++ b#"\n")
           after := { written := answer.encode ++ [], opened := some [] } } := by
  intro request answer
  have grants : answer.Grants Sample.server.hash request [] := by
    refine ⟨?_, ⟨b#"AAAAAAAAAAAAAAAAAAAAAA==", ?_⟩, ?_, ?_, ?_⟩ <;> decide +kernel
  refine ⟨by decide, .upgrades request answer [] [] false
    ⟨_, ⟨[false], request.lines.map (·, false), false, ?_⟩, List.prefix_rfl, nofun⟩
    ?_ ?_ grants ?_ ?_ rfl rfl⟩ <;> decide +kernel

/-- A server whose policy does not admit a request redirects it. -/
example (received) :
    Free { role := .server, profile.admits := false, received, before := {}
           after := { written := b#"HTTP/1.1 302 \r\n\r\n" } } :=
  ⟨⟨rfl, rfl⟩, .refuses ⟨b#"HTTP/1.1 302 ", []⟩ 302 [] false
    ⟨by decide, rfl, _, _, _, _, [], rfl, rfl, rfl⟩ (by decide) (fun _ owes => nomatch owes.2.1)
    (.inl rfl) rfl⟩

/-- A client skips an interim response. -/
example :
    let sent := (Sample.request).encode
    Free { role := .client, received := b#"HTTP/1.1 103 \r\n\r\n" ++ (Sample.response).encode
           before := { written := sent }, after := { written := sent, opened := some [] } } := by
  refine ⟨?_, Sample.request, ?_, ?_, ?_, .goesOn ⟨b#"HTTP/1.1 103 ", []⟩ 103 (Sample.response).encode
    ⟨?_, rfl, _, _, _, _, [], rfl, rfl, rfl⟩ ?_ rfl (occursIn_iff.mp ?_) rfl rfl⟩ <;> decide +kernel

/-! ## What an allowed handshake is bound to

These hold at both levels. -/

/-- The judge finds a whole head with nothing odd just where the bytes start with the encoding of
one, and it reads that head. So below, "not odd" means "written by the grammar". -/
theorem lenient_reads_plain_heads (bytes : Bytes) :
    (∀ h : Head, h.WellFormed → isText h.start → h.encode <+: bytes →
      (Lenient.of bytes).complete ∧ ¬ (Lenient.of bytes).Odd ∧ (Lenient.of bytes).head = h) ∧
    ((Lenient.of bytes).complete → ¬ (Lenient.of bytes).Odd → (Lenient.of bytes).head.WellFormed ∧
      bytes = (Lenient.of bytes).head.encode ++ (Lenient.of bytes).rest) := by
  constructor
  · rintro h formed text ⟨rest, rfl⟩
    rw [lenient_encode formed (isText_iff.mp text)]
    exact ⟨rfl, not_odd_lenient formed, head_lenient formed⟩
  · intro complete usual
    obtain ⟨h, rest, formed, same, read⟩ := encode_lenient complete usual
    rw [read, head_lenient formed]; exact ⟨formed, same⟩

/-- H-01 to H-04. A server that opens on a head written by the grammar, with no other head after it,
was sent the essentials, and did not open before the head's end. Unless its application's strings
are to blame, it answered with a whole 101 that has the accept value of the key. -/
theorem allowed_server_upgrades_rightly (allowed : Allowed level e) (role : e.role = .server)
    (formed : h.WellFormed) (text : isText h.start) (received : e.received = h.encode ++ rest)
    (alone : ¬ b#"HTTP/" <:+: rest) (opens : e.Opens e.after) :
    ¬ e.Opens e.before ∧ (∀ line ∈ e.theirs.requestLine, line.method = b#"GET") ∧ h.hosts ≠ [] ∧
    ListsWord isProtocol h.upgrades b#"websocket" ∧ ListsWord isToken h.connections b#"upgrade" ∧
    (∃ key ∈ h.keys, isKey key) ∧ h.HasVersion e.profile.versions ∧
    (e.HasValidStrings → e.ours.status = some 101 ∧ e.ours.complete ∧ ¬ e.ours.Odd ∧
      ∃ key ∈ h.keys, e.ours.head.accepts = [acceptValue e.hash key]) := by
  have read : e.theirs = h.lenient rest := by
    rw [theirs, received, lenient_encode formed (isText_iff.mp text)]
  have head : e.theirs.head = h := read ▸ head_lenient formed
  have judged : e.Judged := by simp [Judged, role, read, Head.lenient, Lenient.Followed, occursIn_iff, alone]
  have binds : e.Binds level := .inr (read ▸ not_odd_lenient formed)
  obtain ⟨-, waits, sound, valid, -, accept, -⟩ := (allowed_server role).mp allowed
  obtain ⟨⟨start, host, upgrade, key⟩, version, -⟩ := sound judged opens binds
  rw [head] at host upgrade key version
  refine ⟨fun early => by simpa [read, Head.lenient] using waits (.inl role) binds early,
    fun line mem => (start line mem).1, fun none => by simp [none] at host,
    listsWord_iff.mpr ⟨upgrade.1, upgrade.2.1⟩, listsWord_iff.mpr upgrade.2.2, List.any_eq_true.mp key,
    version, fun strings => ?_⟩
  obtain ⟨status, complete, usual, -, -, -, one, -⟩ := valid ⟨judged, opens, strings⟩
  obtain ⟨value, accepts⟩ := List.length_eq_one_iff.mp one
  refine ⟨status, complete, usual, ?_⟩
  simpa [accepts, head, eq_comm (a := value)] using accept ⟨judged, opens, strings⟩ binds

example :
    let e := (model.course Sample.server [.read (Sample.request).encode]).exchange {}
    Allowed .must e ∧ e.received = (Sample.request).encode ∧ e.Opens e.after ∧ e.HasValidStrings := by
  decide +kernel

/-- H-05 to H-08. A client that opens on such a head had sent a request with one key and nothing
more. The response had no status but 101, the accept value of that key, and only a subprotocol and
extensions that were offered. -/
theorem allowed_client_opens_rightly (allowed : Allowed level e) (role : e.role = .client)
    (strings : e.strings.FitRequest) (asked : e.before.written ≠ []) (lasts : e.before.ended = false)
    (formed : h.WellFormed) (text : isText h.start) (received : e.received = h.encode ++ rest)
    (alone : ¬ b#"HTTP/" <:+: rest) (opens : e.after.opened.isSome) :
    ∃ (request : Head) (key : Bytes), request.WellFormed ∧ e.before.written = request.encode ∧
      request.keys = [key] ∧ isKey key ∧ e.before.opened = none ∧
      (∀ status ∈ e.theirs.status, status = 101) ∧ (∃ value ∈ h.upgrades, lower value = b#"websocket") ∧
      lists h.connections b#"upgrade" ∧ h.accepts ≠ [] ∧
        (∀ value ∈ h.accepts, value = acceptValue e.hash key) ∧
      h.NamesOfferedSubprotocols request ∧ h.NamesOfferedExtensions request := by
  have read : e.theirs = h.lenient rest := by
    rw [theirs, received, lenient_encode formed (isText_iff.mp text)]
  have usual : ¬ e.theirs.Odd := read ▸ not_odd_lenient formed
  have judged : e.Judged := by simp [Judged, HasValidStrings, role, strings, asked]
  obtain ⟨-, -, valid, quiet, waits, sound, -⟩ := (allowed_client role).mp allowed
  have answers := (sound ⟨judged, read ▸ rfl, (usual <| .inr ·),
    by simp [read, Head.lenient, Lenient.Followed, occursIn_iff, alone]⟩ opens (.inr usual)).1
  obtain ⟨complete, plain, ⟨⟨-, -, -, anyKey⟩, -, ⟨-, keys, -⟩, -⟩, -⟩ := valid judged
  have nothing : e.ours.rest = [] := by simpa [usual, lasts] using quiet judged
  have ours : e.ours = .of e.before.written := by simp only [Exchange.ours, role]
  have ⟨sent, same⟩ := (lenient_reads_plain_heads e.before.written).2 (ours ▸ complete) (ours ▸ plain)
  rw [← ours] at sent same
  obtain ⟨key, one, isKey⟩ : ∃ key, e.ours.head.keys = [key] ∧ isKey key := by
    revert keys anyKey; rcases e.ours.head.keys with _ | ⟨_, _ | _⟩ <;> simp
  simp only [Lenient.Answers, show e.theirs.head = h from read ▸ head_lenient formed, one] at answers
  obtain ⟨status, upgraded, websocket, connection, accepted, accept, offered⟩ := answers
  obtain ⟨value, mem⟩ := List.exists_mem_of_ne_nil _ upgraded
  refine ⟨_, key, sent, by simpa [nothing] using same, one, isKey, ?_, status,
    ⟨value, mem, eq_of_beq (List.all_eq_true.mp websocket value mem)⟩, connection, accepted,
    by simpa using accept, offered⟩
  simpa [Opens, role, read, Head.lenient] using waits (.inr judged) (.inr usual)

example :
    let e := (model.course Sample.client [.read (Sample.response).encode]).exchange {}
    Allowed .must e ∧ e.strings.FitRequest ∧ e.before.written ≠ [] ∧ e.before.ended = false ∧
      e.received = (Sample.response).encode ∧ e.after.opened.isSome := by decide +kernel

end Wsfuzz.Handshake
