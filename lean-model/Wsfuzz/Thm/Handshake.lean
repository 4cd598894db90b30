import Wsfuzz.Thm.Handshake.Reads
import Wsfuzz.Thm.Handshake.Samples
import Wsfuzz.Thm.Handshake.Spelling

/-! The opening handshake. `Spec/Handshake/Observe.lean` and `Valid.lean` define the words. -/

namespace Wsfuzz

open Handshake hiding Machine Output model step read

def H01 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .server →
    m.Requires s Head.AsksUpgrade ∧
    (∀ h, s.Takes h → ∃ subprotocol, m.Opens s h.encode subprotocol) ∧
    ∀ inputs, opening (m.run s inputs) = none → ∀ output, .plain output ∈ m.run s inputs → Idle output

/-- H-01 (4.2.1). A server upgrades only a GET of HTTP/1.1 or later with a Host and the two tokens,
and answers any other head with an error status. It upgrades each valid request, and until then it
acts on no frame. -/
theorem upgrades_only_valid_requests : H01 Handshake.model := fun _ role =>
  have waits := waits_of_server role
  ⟨requires waits fun _ takes => (takes.request role).1.asks, fun _ takes => ⟨_, takes.opens⟩,
    fun _ unopened => (run_unopened waits unopened).1⟩

example : ∃ h, Sample.server.Takes h := ⟨_, Sample.server_takes⟩

def H02 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .server → m.Requires s Head.HasKey

/-- H-02 (4.2.1, 11.3.1). It upgrades only with one key, which is the base64 of 16 bytes. -/
theorem upgrades_only_one_key : H02 Handshake.model := fun _ role =>
  requires (waits_of_server role) fun _ takes => (takes.request role).1.key

def H03 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .server →
    m.Requires s (·.versions = [b#"13"]) ∧
    ∀ h version, s.Reads h → h.AsksUpgrade → h.versions = [version] → isVersion version →
      version ≠ b#"13" → m.Refuses s h.encode .otherVersion

/-- H-03 (4.2.2, 4.4). It upgrades only version 13. Another well-formed version gets a 426, which by
`Head.IsRefusal` names 13. -/
theorem upgrades_only_version_13 : H03 Handshake.model := fun _ role =>
  ⟨requires (waits_of_server role) fun _ takes => (takes.request role).1.version,
    fun _ _ reads asks versions formed other => refuses_request role reads <| by
      simp [requestFault_of_asks reads.1 asks, firstFault, versions, isSole, formed, other]⟩

example : let h := Sample.request (version := b#"8")
    Sample.server.Reads h ∧ h.AsksUpgrade ∧ h.versions = [b#"8"] ∧ isVersion b#"8" := by decide +kernel

def H04 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .server → m.WhenOpening s fun request answer _ =>
    ∃ key, request.keys = [key] ∧ answer.Switches (acceptValue s.hash key) ∧
      answer.protocols.length ≤ 1 ∧ answer.contentLengths = [] ∧ answer.transferEncodings = []

/-- H-04 (4.2.2). The first bytes that an upgrading server sends are a whole 101, with Upgrade,
Connection, one accept value, which is that of the key, and at most one subprotocol. -/
theorem answer_is_valid : H04 Handshake.model := fun _ role => whenOpening fun _ takes =>
  have ⟨key, keys, answer⟩ := takes.answer role
  ⟨key, keys, answer.switches, by rw [answer.protocols]; split <;> simp, answer.unframed⟩

def H05 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .client → s.FitRequest → ∃ request : Head,
    request.WellFormed ∧ request.IsValidRequest ∧
    request.start = b#"GET " ++ s.path ++ b#" HTTP/1.1" ∧ request.hosts = [s.host] ∧
    (∀ nonce : Vector UInt8 16, request.keys = [base64 nonce.toList] ↔ nonce = s.nonce) ∧
    ∀ inputs, opening (m.run s inputs) = none → written (m.run s inputs) = request.encode

/-- H-05 (4.1). A client sends a valid request, and nothing more until it opens. The key stands for
its nonce and for no other, so it is as fresh as the nonce. -/
theorem request_is_valid : H05 Handshake.model := fun s role fit =>
  have is := request_isRequestOf fit
  ⟨_, is.formed, is.valid, is.start, is.hosts,
    fun nonce => is.keys ▸ ⟨fun same => Vector.toList_inj.mp
      (base64_inj (by simp) (List.singleton_inj.mp same).symm), fun same => same ▸ rfl⟩,
    fun _ unopened => (run_unopened (fun _ => fit) unopened).2 role⟩

example : Sample.client.FitRequest := Sample.client_takes.waits rfl

def H06 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.cfg.role = .client → s.FitRequest →
    m.Requires s (·.Switches (acceptValue s.hash s.key)) ∧
    (∀ h, s.Takes h → ∃ subprotocol, m.Opens s h.encode subprotocol) ∧
    ∀ inputs, opening (m.run s inputs) = none → ∀ output, .plain output ∈ m.run s inputs → Idle output

/-- H-06 (4.1). A client opens only on a 101 with Upgrade, Connection and the accept value of its
key, and fails on any other head. It opens on each valid response, and until then it acts on no
frame. -/
theorem opens_only_on_valid_responses : H06 Handshake.model := fun _ role fit =>
  ⟨requires (fun _ => fit) fun _ takes => (takes.response role).switches,
    fun _ takes => ⟨_, takes.opens⟩, fun _ unopened => (run_unopened (fun _ => fit) unopened).1⟩

example : ∃ h, Sample.client.Takes h := ⟨_, Sample.client_takes⟩

def H07 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup,
    (s.cfg.role = .server →
      m.WhenOpening s (fun request answer p => answer.Chooses (elements request.protocols) p) ∧
      m.Requires s (Offers isToken ·.protocols)) ∧
    (s.cfg.role = .client → s.FitRequest →
      m.WhenOpening s (fun response request p => response.Chooses (elements request.protocols) p) ∧
      m.Requires s fun response => ∃ p, response.Chooses s.subprotocols p)

private theorem client_chooses {s : Setup} {h} (role : s.cfg.role = .client) (takes : s.Takes h) :
    h.Chooses s.subprotocols (s.agreed h) := by
  rcases (takes.response role).protocol with named | ⟨p, offered, named⟩
  · simp [Head.Chooses, Setup.agreed, role, named]
  · have := (isToken_iff.mp (List.all_eq_true.mp (takes.waits role).2.2.2.1 p offered)).1
    simp [Head.Chooses, Setup.agreed, role, named, offered, this]

/-- H-07 (4.1, 4.2.2). In either role, the 101 names at most one subprotocol, which the request
offered with the same case, and that is the one reported. A server refuses an offer that is not a
list of tokens, and a client fails on any other choice. -/
theorem subprotocol_was_offered : H07 Handshake.model := fun s =>
  ⟨fun role => ⟨whenOpening fun h takes => by
      have ⟨_, _, answer⟩ := takes.answer role
      rw [Head.Chooses, answer.protocols, Setup.agreed, if_pos role]
      rcases choice_chosen s h with chosen | chosen <;> split <;> simp_all,
    requires (waits_of_server role) fun _ takes => (takes.request role).1.protocols⟩,
  fun role fit => ⟨whenOpening fun _ takes => (takes.asked role).offered ▸ client_chooses role takes,
    requires (fun _ => fit) fun _ takes => ⟨_, client_chooses role takes⟩⟩⟩

example : Setup.Takes { Sample.client with subprotocols := [b#"a", b#"b"] }
    (Sample.response [Sample.protocol b#"b"]) := by decide +kernel

def H08 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.Waits →
    m.WhenOpening s (fun _ ours _ => ours.extensions = []) ∧
    m.Requires s fun theirs =>
      if s.cfg.role = .server then Offers isExtension theirs.extensions else theirs.extensions = []

/-- H-08 (4.1, 9.1). The model speaks no extension, so it offers none and names none. A client
fails on any, and a server refuses an offer that is outside the grammar. -/
theorem extensions_were_offered : H08 Handshake.model := fun s waits => by
  cases role : s.cfg.role
  · exact ⟨whenOpening fun _ takes => (takes.answer role).elim fun _ answer => answer.2.extensions,
      requires waits fun _ takes => (takes.request role).1.extensions⟩
  · exact ⟨whenOpening fun _ takes => (takes.asked role).extensions,
      requires waits fun _ takes => (takes.response role).extensions⟩

example : Offers isExtension [b#"a ; b = \"\\c\";d, ,e"] ∧ ¬ Offers isExtension [b#"a;b=\"\""] := by
  decide +kernel

def H09 (m : Handshake.Machine) : Prop :=
  ∀ (s : Setup) h g, s.Waits → s.Reads h → s.Reads g → h.start = g.start →
    Respelled s.cfg.role h.fields g.fields →
    m.feed s h.encode = m.feed s g.encode ∧
      m.stageAfter s (h.encode.map .byte) = m.stageAfter s (g.encode.map .byte)

/-- H-09 (RFC 9110, 5.1, 5.3, 5.6.1). Case, order, blanks, unknown fields, split lists and empty
elements change nothing that is reported or sent, whether the head is valid or not. -/
theorem spelling_is_immaterial : H09 Handshake.model := fun _ _ _ waits reads also start respelled =>
  have same := (feed_lines waits reads.1.plain reads.2).2.trans <|
    (conclude_respelled reads.1 also.1 start respelled).trans (feed_lines waits also.1.plain also.2).2.symm
  ⟨congrArg (·.2) same, congrArg (·.1.stage) same⟩

example : Sample.server.Reads (Sample.request [⟨b#"x", []⟩]) ∧
    Respelled .server (Sample.request).fields (Sample.request [⟨b#"x", []⟩]).fields :=
  ⟨by decide +kernel, .unknown _ (by decide +kernel)⟩

def H10 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.Waits →
    (∀ lines, (∀ line ∈ lines, IsLine line) → (encodeLines lines).length ≤ s.headLimit →
      (∃ line ∈ lines, b#'\r' ∈ line ∨ 0 ∈ line) ∨
        (∃ line ∈ lines.tail, (line.takeWhile (· != b#':')).any isBlank) →
      ∃ fault, m.Refuses s (encodeLines lines) fault) ∧
    (∀ bytes : Bytes, m.stageAfter s (bytes.map .byte) = .handshaking → bytes.length < s.headLimit →
      bytes.getLast? ≠ some b#'\r' → m.Refuses s (bytes ++ b#"\n") .badLine) ∧
    (s.cfg.role = .server → m.Requires s (·.hosts.length ≤ 1))

/-- H-10 (RFC 9112, 2.2, 3.2, 5.1, 5.2). Both roles refuse a bare CR, a NUL, a bare LF, and a blank
before a line's colon, which a folded line has too. A server refuses a second Host. -/
theorem ambiguous_lines_refused : H10 Handshake.model := fun s waits => by
  refine ⟨fun lines plain fits ambiguous => ?_, fun bytes stage fits noCr => ?_, fun role =>
    requires waits fun _ takes => (takes.request role).1.asks.host.elim fun _ host => by simp [host.1]⟩
  · cases faulty : s.objection lines with
    | some fault => exact ⟨fault, refuses_lines waits plain fits faulty⟩
    | none =>
      obtain ⟨h, takes, rfl⟩ := takes_of_objection_none waits plain fits faulty
      have fields := List.all_eq_true.mp takes.1.1.fieldLines
      rcases ambiguous with ⟨line, mem, stray⟩ | ⟨line, mem, blank⟩
      · have text : ∀ b ∈ line, isTextByte b :=
          (List.mem_cons.mp mem).elim (· ▸ takes.text) fun mem => (fieldLine_text (fields _ mem)).1
        exact stray.elim (absurd · (not_mem_of_all text _)) (absurd · (not_mem_of_all text _))
      · have token : isToken (line.takeWhile (· != b#':')) := by
          have := fields _ mem
          simp only [isFieldLine, Field.isWellFormed, Bool.and_eq_true] at this; exact this.2.1
        obtain ⟨b, mem, blank⟩ := List.any_eq_true.mp blank
        simp [(visible_byte b (visible_token token b mem)).2] at blank
  · obtain ⟨-, p, scanned⟩ := pending_of_handshaking stage
    rw [received_bytes] at scanned
    have holds := (holds_of_scan scanned).1
    have : p.reversed.head? ≠ some b#'\r' := fun cr => noCr (by simp [← holds.content, cr])
    exact refuses_byte waits scanned (by simp [Pending.next, holds.size, Nat.not_le.mpr fits, this])

example : IsLine b#" x" ∧ (b#" x".takeWhile (· != b#':')).any isBlank ∧
    Handshake.model.stageAfter Sample.server (b#"GET".map .byte) = .handshaking := by decide +kernel

def H11 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup,
    (∀ state reads, m.readAll s state 0 reads =
      (m.after s state ((joinReads reads).map .byte), m.effects s state 0 (joinReads reads))) ∧
    (∀ state call, m.stage state = .handshaking →
      m.step s state (.call call) = (state, [.plain (.event .refused)])) ∧
    ∀ h inputs, s.Takes h →
      m.run s (h.encode.map .byte ++ inputs) =
        m.run s (h.encode.map .byte) ++ (model.outputs s.cfg model.init inputs).map .plain ∧
      m.stageAfter s (h.encode.map .byte ++ inputs) = .past (model.after s.cfg model.init inputs).phase

/-- After a valid head the model is the connection of the other 42 properties, from its first state
and for any inputs. So all that is proved of that connection holds from there on. -/
theorem valid_head_hands_over {s : Setup} {h} (takes : s.Takes h) (inputs) :
    Handshake.model.after s (start s).1 (h.encode.map .byte ++ inputs) =
      .past (model.after s.cfg model.init inputs) ∧
    Handshake.model.run s (h.encode.map .byte ++ inputs) =
      Handshake.model.run s (h.encode.map .byte) ++ (model.outputs s.cfg model.init inputs).map .plain := by
  simp only [Handshake.Machine.run]
  rw [Handshake.Machine.after_append, Handshake.Machine.outputs_append, takes.fed.2.1, (run_past ..).2]
  exact ⟨(run_past ..).1, (List.append_assoc ..).symm⟩

/-- H-11 (4.1, 6.2). However the bytes are cut into reads, they bring about what they do one by one,
and a call among those of the head changes nothing. The inputs after a valid head go to a new
connection, none lost and none read twice. -/
theorem hand_over : H11 Handshake.model := fun s => by
  refine ⟨fun _ reads => readAll_eq_steps 0 reads, fun state _ stage => ?_, fun h inputs takes => ?_⟩
  · cases state
    · rfl
    · cases stage
  · have ⟨after, run⟩ := valid_head_hands_over takes inputs
    exact ⟨run, by simp only [Handshake.Machine.stageAfter, after, State.stage]⟩

def H12 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup, s.Waits →
    (∀ inputs, m.stageAfter s inputs = .handshaking → (received inputs).length ≤ s.headLimit) ∧
    m.WhenOpening s (fun theirs _ _ => theirs.encode.length ≤ s.headLimit) ∧
    ∀ h : Head, h.WellFormed → s.headLimit < h.encode.length →
      m.Refuses s (h.encode.take (s.headLimit + 1)) .longHead

/-- H-12 (RFC 9110, 5.4). Neither role takes more than its limit while it shakes hands. It opens
only on a whole head within the limit, and refuses a longer one at the first byte too many. -/
theorem long_head_refused : H12 Handshake.model := fun s waits => by
  refine ⟨fun _ stage => (pending_of_handshaking stage).2.elim fun _ scanned => (holds_of_scan scanned).2,
    whenOpening fun _ takes => takes.1.2, fun h formed long => ?_⟩
  obtain ⟨p, scanned⟩ := scan_take formed.plain long (Nat.le_refl _)
  have size := (holds_of_scan scanned).1.size
  rw [List.take_succ_eq_append_getElem long]
  exact refuses_byte waits scanned (if_pos (by rw [Head.encode] at long; simp at size; omega))

example : (Sample.request).WellFormed ∧ 100 < (Sample.request).encode.length := by decide +kernel

def H13 (m : Handshake.Machine) : Prop :=
  ∀ s : Setup,
    m.WhenOpening s (fun _ ours p => isText ours.start ∧ ours.fields.length = s.fields.length +
      if s.cfg.role = .server then 3 + min 1 p.length
      else 5 + min 1 s.origin.length + min 1 s.subprotocols.length) ∧
    (s.cfg.role = .client → ¬ s.FitRequest →
      .failed 0 .badString ∈ m.run s [] ∧ ∀ inputs, written (m.run s inputs) = []) ∧
    (s.cfg.role = .server → s.hasValidFields = false →
      ∀ h, s.Reads h → h.IsValidRequest → m.Refuses s h.encode .badString)

/-- H-13 (RFC 9110, 5.5). Whatever the application's strings are, a request or a 101 has one line
for each of its fields and the handshake's own, with no CR, LF or NUL in any. Given a string that
no head can hold, a client fails and sends nothing, and a server sends a 500. -/
theorem strings_add_no_line : H13 Handshake.model := fun s => by
  have optional (name value) : (Field.optional name value).length = min 1 value.length := by
    cases value <;> simp [Field.optional]
  refine ⟨whenOpening fun h takes => ?_, fun role unfit => ?_, fun role bad h reads valid => ?_⟩
  · cases role : s.cfg.role
    · have ⟨_, _, answer⟩ := takes.answer role
      refine ⟨isText_iff.mpr answer.switches.text, ?_⟩
      simp [Setup.ours, Setup.agreed, role, Setup.answer, optional, Strings.extraFields]; omega
    · have offers : min 1 (commaSeparated s.subprotocols).length = min 1 s.subprotocols.length := by
        have tokens := (takes.waits role).2.2.2.1
        revert tokens
        rcases s.subprotocols with _ | ⟨_ | _, _⟩ <;> simp [commaSeparated, isToken]
      refine ⟨isText_iff.mpr (takes.asked role).valid.asks.text, ?_⟩
      simp [Setup.ours, role, Setup.request, optional, Strings.extraFields, offers]; omega
  · have fails : ¬ s.Waits := fun waits => unfit (waits role)
    refine ⟨by simp [Handshake.Machine.run, start_fails fails], fun inputs => ?_⟩
    obtain ⟨later, same, idle⟩ := run_fails fails inputs
    rw [same, written_append, written_idle idle]; rfl
  · have met := requestFault_none.mpr ⟨reads.1.fieldLines, reads.1.ofLines.symm ▸ valid⟩
    exact refuses_lines (waits_of_server role) reads.1.plain reads.2
      (by simp [Setup.objection, role, met, bad])

example : ¬ Strings.FitRequest { host := b#"h\r\nX: 1" } ∧
    Strings.hasValidFields { fields := [(b#"X", b#"1\n")] } = false := by decide +kernel

/-- The two roles fit each other: the model's server upgrades the request of the model's client,
which opens on the answer, and both report the same subprotocol. -/
theorem client_and_server_agree {client server : Setup} (isClient : client.cfg.role = .client)
    (isServer : server.cfg.role = .server) (hash : server.hash = client.hash) (fit : client.FitRequest)
    (valid : server.hasValidFields) (short : client.request.encode.length ≤ server.headLimit) :
    ∃ answer subprotocol, Handshake.model.run client [] = [.head client.request.encode] ∧
      Handshake.model.feed server client.request.encode = [.opened subprotocol, .head answer] ∧
      (answer.length ≤ client.headLimit → Handshake.model.feed client answer = [.opened subprotocol]) := by
  have request := request_isRequestOf fit
  have takes : server.Takes client.request :=
    ⟨⟨request.formed, short⟩, by rw [isServer]; exact ⟨request.valid, valid⟩⟩
  obtain ⟨key, keys, answer⟩ := takes.answer isServer
  obtain rfl := List.singleton_inj.mp (request.keys.symm.trans keys)
  refine ⟨(server.ours client.request).encode, server.agreed client.request, ?_, ?_, fun short => ?_⟩
  · simp [Handshake.Machine.run, start_waits fun _ => fit, Setup.greeting, isClient,
      Handshake.Machine.outputs]
  · simp [takes.fed.2.2, Setup.success, Setup.ours, isServer]
  · have chosen := choice_chosen server client.request
    have named := answer.protocols
    rw [request.offered] at chosen
    rw [Setup.agreed, if_pos isServer] at named ⊢
    have back : client.Takes (server.ours client.request) := ⟨⟨answer.formed, short⟩, by
      rw [isClient]
      refine ⟨⟨hash ▸ answer.switches, answer.extensions, ?_⟩, fit⟩
      rw [named]; split <;> simp_all⟩
    simp only [back.fed.2.2, Setup.success, Setup.agreed, isClient, named, reduceCtorEq, if_false]
    split <;> simp [*]

example : Sample.server.hasValidFields ∧ Sample.client.request.encode.length ≤ Sample.server.headLimit := by
  decide +kernel

end Wsfuzz
