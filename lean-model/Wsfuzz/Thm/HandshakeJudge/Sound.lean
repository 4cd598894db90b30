import Wsfuzz.Spec.Library.Handshake.Allowed
import Wsfuzz.Thm.HandshakeJudge.Lenient

/-! A head that is valid for the model has no flaw for the judge, and the converse. -/

namespace Wsfuzz.Handshake

variable {h request : Head} {r : Lenient} {rest : Bytes} {s : Setup} {limit : Option Nat}

theorem hasVersion_13 {others} (versions : h.versions = [b#"13"]) : h.HasVersion others :=
  ⟨13, by simp, by rw [versions]; decide⟩

theorem Head.IsValidRequest.sound (formed : h.WellFormed) (valid : h.IsValidRequest)
    (within : ∀ most ∈ limit, h.encode.length ≤ most) : (h.lenient rest).IsStrictRequest limit := by
  obtain ⟨target, version, start, isTarget, http⟩ := valid.asks.start
  obtain ⟨host, hosts, isHost⟩ := valid.asks.host
  obtain ⟨key, keys, isKey⟩ := isSole_iff.mp (hasKey_iff.mp valid.key)
  have ⟨named, late⟩ := each_http11 (P := fun v => isHttpVersion v ∧ 11 ≤ ofDecimal (v.filter isDigit)) http
  have line : (h.lenient rest).requestLine = some ⟨b#"GET", target, version⟩ := by
    simp only [Lenient.requestLine, Head.lenient, start, split_requestLine isTarget http, named, if_true]
  have upgrade := listsWord_iff.mp valid.asks.upgrade
  simp only [Lenient.IsStrictRequest, Lenient.HasEssentials, head_lenient formed, line]
  exact ⟨⟨by simp [isTarget, late], by simp [hosts, isHost],
      ⟨upgrade.1, upgrade.2, listsWord_iff.mp valid.asks.connection⟩, by simp [keys, isKey]⟩, rfl,
    ⟨by simp [hosts], by simp [keys], by simp [valid.version], offers_iff.mp valid.protocols,
      offers_iff.mp valid.extensions⟩, within⟩

private theorem sole_of_any {test} {values : List Bytes} (few : values.length ≤ 1)
    (some : ∃ value ∈ values, test value = true) : isSole test values := by
  rcases values with _ | ⟨_, _ | _⟩ <;> simp_all [isSole]

theorem Exchange.IsOrdinary.asks {e : Exchange} (ordinary : e.IsOrdinary) (formed : h.WellFormed)
    (theirs : e.theirs = h.lenient rest) (noBody : h.hasBody = false) :
    h.AsksUpgrade ∧ isSole isKey h.keys ∧ isOffer isToken h.protocols ∧ isOffer isExtension h.extensions := by
  simp only [IsOrdinary, Lenient.IsStrictRequest, Lenient.HasEssentials, theirs,
    head_lenient formed] at ordinary
  obtain ⟨⟨⟨start, host, upgrade, key⟩, -, ⟨hosts, keys, -, offers⟩, -⟩, ⟨line, parsed, http, plain⟩,
    named, -⟩ := ordinary
  refine ⟨asksUpgrade_iff.mpr ⟨?_, sole_of_any hosts ?_, ⟨upgrade.1, upgrade.2.1⟩, upgrade.2.2, noBody⟩,
    sole_of_any keys (List.any_eq_true.mp key), offers⟩
  · obtain ⟨get, target, -⟩ := start line parsed
    have noBracket {scheme : Bytes} (starts : scheme.isPrefixOf (lower line.target))
        (has : b#'[' ∈ scheme := by decide) : False := by
      obtain ⟨b, mem, same⟩ := List.mem_map.mp ((List.isPrefixOf_iff_prefix.mp starts).mem has)
      exact plain (eq_of_beq ((lower_byte b).2.2.2.2.2.symm.trans (beq_of_eq same)) ▸ mem)
    have target := target.resolve_right (·.elim (noBracket ·) (noBracket ·))
    simp only [Option.mem_def, Lenient.requestLine, Head.lenient] at parsed
    split at parsed
    next split => obtain ⟨-, rfl⟩ := by simpa using parsed
                  simp_all [isRequestLine]
    · cases parsed
  · obtain ⟨host, mem, is⟩ := host.resolve_left (by omega)
    exact ⟨host, mem, is.resolve_right fun bracket => named host mem (List.mem_of_mem_head? bracket)⟩

theorem switchingLine_iff : isSwitchingLine r.start ↔
    r.status = some 101 ∧ isHttp11 (r.start.take 8) ∧ 12 < r.start.length ∧ isText (r.start.drop 13) := by
  simp only [isSwitchingLine, Bool.and_eq_true, Lenient.status]
  generalize r.start = line
  suffices isHttp11 (line.take 8) →
      (b#" 101 ".isPrefixOf (line.drop 8) ↔ _ = some 101 ∧ 12 < line.length) from
    ⟨fun ⟨⟨http, status⟩, text⟩ => ⟨((this http).mp status).1, http, ((this http).mp status).2, text⟩,
      fun ⟨status, http, long, text⟩ => ⟨⟨http, (this http).mpr ⟨status, long⟩⟩, text⟩⟩
  intro http
  have named := each_http11 (P := (isHttpVersion ·)) http
  have first : line[8]? = (line.drop 8)[0]? := by simp
  have last : line[12]? = (line.drop 8)[4]? := by simp
  have long : 12 < line.length ↔ 4 < (line.drop 8).length := by simp; omega
  rw [first, last, long, ← List.drop_drop (j := 8) (i := 1)]
  simp only [named]
  rcases line.drop 8 with _ | ⟨a, _ | ⟨b, _ | ⟨c, _ | ⟨d, _ | ⟨e, _⟩⟩⟩⟩⟩ <;>
    simp [ofDecimal, isDigit, UInt8.le_iff_toNat_le, ← UInt8.toNat_inj, List.isPrefixOf]
  omega

theorem Head.Switches.status {accept} (switches : h.Switches accept) (rest) :
    (h.lenient rest).status = some 101 ∧ isHttp11 (h.start.take 8) ∧ 12 < h.start.length :=
  have ⟨status, http, long, _⟩ := (switchingLine_iff (r := h.lenient rest)).mp (switches_iff.mp switches).1
  ⟨status, http, long⟩

theorem Head.IsValidResponse.sound (formed : h.WellFormed) (valid : h.IsValidResponse s)
    (keys : request.keys = [s.key]) (offered : elements request.protocols = s.subprotocols)
    (within : ∀ most ∈ limit, h.encode.length ≤ most) :
    (h.lenient rest).Answers s.hash request ∧ (h.lenient rest).IsTidyResponse limit := by
  have ⟨status, http, _⟩ := valid.switches.status rest
  obtain ⟨value, upgrades, websocket⟩ := valid.switches.upgrade
  have connection := listsWord_iff.mp valid.switches.connection
  have protocols : h.NamesOfferedSubprotocols request ∧ h.protocols.length ≤ 1 := by
    rcases valid.protocol with named | ⟨_, _, named⟩ <;> simp [NamesOfferedSubprotocols, *]
  simp only [Lenient.Answers, Lenient.IsTidyResponse, head_lenient formed, status, upgrades,
    valid.switches.accept, keys, NamesOfferedExtensions, valid.extensions]
  exact ⟨⟨by simp, nofun, by simp [websocket], connection.2, nofun, by simp, protocols.1, rfl, rfl⟩,
    rfl, http, Nat.le_refl _, Nat.le_refl _, protocols.2, connection.1, within⟩

theorem switches_of_sound {hash key} (formed : h.WellFormed) (keys : request.keys = [key])
    (answers : (h.lenient rest).Answers hash request) (tidy : (h.lenient rest).IsTidyResponse limit)
    (long : 12 < h.start.length) (text : isText (h.start.drop 13)) : h.Switches (acceptValue hash key) := by
  simp only [Lenient.Answers, Lenient.IsTidyResponse, head_lenient formed, keys] at answers tidy
  obtain ⟨status, upgraded, websocket, connection, accepted, accept, -⟩ := answers
  obtain ⟨hasStatus, http, upgrades, accepts, -, tokens, -⟩ := tidy
  obtain ⟨code, hasStatus⟩ := Option.isSome_iff_exists.mp hasStatus
  refine switches_iff.mpr ⟨(switchingLine_iff (r := h.lenient rest)).mpr
    ⟨status code hasStatus ▸ hasStatus, http, long, text⟩, ?_, ⟨tokens, connection⟩, ?_⟩
  · revert upgraded websocket upgrades; rcases h.upgrades with _ | ⟨_, _ | _⟩ <;> simp
  · revert accepted accept accepts; rcases h.accepts with _ | ⟨_, _ | _⟩ <;> simp

theorem validResponse_of_sound (formed : h.WellFormed) (keys : request.keys = [s.key])
    (offered : elements request.protocols = s.subprotocols) (extensions : request.extensions = [])
    (answers : (h.lenient rest).Answers s.hash request) (tidy : (h.lenient rest).IsTidyResponse limit)
    (long : 12 < h.start.length) (text : isText (h.start.drop 13)) : h.IsValidResponse s := by
  have switches := switches_of_sound formed keys answers tidy long text
  simp only [Lenient.Answers, Lenient.IsTidyResponse, head_lenient formed,
    Head.NamesOfferedSubprotocols, Head.NamesOfferedExtensions, offered, extensions] at answers tidy
  obtain ⟨-, -, -, -, -, -, protocol, offer, named⟩ := answers
  have protocols := tidy.2.2.2.2.1
  refine ⟨switches, ?_, ?_⟩
  · refine (offers_iff.mpr offer).resolve_right fun ⟨filled, _⟩ => ?_
    obtain ⟨element, mem⟩ := List.exists_mem_of_ne_nil _ filled
    cases List.all_eq_true.mp named element mem
  · revert protocol protocols; rcases h.protocols with _ | ⟨_, _ | _⟩ <;> simp

theorem not_marked_of_text {bytes} (text : isText bytes) : isMarked bytes = false := by
  simp only [isMarked, ← Bool.not_eq_true, Bool.or_eq_true, not_or, occursIn_iff]
  exact ⟨fun inside => not_mem_of_all (isText_iff.mp text) b#'\r' rfl (inside.mem (by simp)),
    fun inside => not_mem_of_all (isText_iff.mp text) b#'\n' rfl (inside.mem (by simp))⟩

theorem not_marked_take {bytes : Bytes} (unmarked : isMarked bytes = false) (n) :
    isMarked (bytes.take n) = false := by
  simp only [isMarked, ← Bool.not_eq_true, Bool.or_eq_true, not_or, occursIn_iff] at unmarked ⊢
  have part := (List.take_prefix n bytes).isInfix
  exact ⟨fun inside => unmarked.1 (inside.trans part), fun inside => unmarked.2 (inside.trans part)⟩

theorem not_marked_fields {strings : Strings} (valid : strings.hasValidFields) :
    strings.fields.any (fun field => isMarked field.1 || isMarked field.2) = false :=
  List.any_eq_false.mpr fun field mem => by
    have := List.all_eq_true.mp valid field mem
    simp only [Bool.and_eq_true] at this
    simp [not_marked_of_text (visible_token this.1.1).isText, not_marked_of_text this.1.2]

/-- Valid strings hold no line break, so nothing is demanded of what is written. -/
theorem addsNoLine_of_valid {e : Exchange} {level} (valid : e.HasValidStrings) : e.AddsNoLine level := by
  cases role : e.role <;> simp only [Exchange.HasValidStrings, role, reduceCtorEq, ↓reduceIte] at valid
  · simp only [Exchange.AddsNoLine, role, not_marked_fields valid.2]; nofun
  · have ⟨path, host, origin, tokens, _, fields⟩ := valid
    have tokens : e.strings.subprotocols.any isMarked = false := List.any_eq_false.mpr fun p mem => by
      simp [not_marked_of_text (visible_token (List.all_eq_true.mp tokens p mem)).isText]
    simp only [Exchange.AddsNoLine, role, not_marked_fields fields, List.any_cons, tokens,
      not_marked_of_text (visible_path path).isText, not_marked_of_text (visible_host host).isText,
      not_marked_of_text (Visible.isText (List.all_eq_true.mp origin))]
    nofun

end Wsfuzz.Handshake
