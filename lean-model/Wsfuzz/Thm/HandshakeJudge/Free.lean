import Wsfuzz.Thm.HandshakeJudge.Model

/-! A handshake that takes its freedoms meets each demand. -/

namespace Wsfuzz.Handshake

open Exchange

variable {e : Exchange} {h request : Head} {rest p : Bytes} {status : Nat}

private theorem values_bodiless (name)
    (other : name ∉ [b#"content-length", b#"transfer-encoding"] := by decide) :
    h.bodiless.values name = h.values name := by
  simp only [Head.values, Head.bodiless, List.filter_filter]
  refine congrArg _ (List.filter_congr fun f _ => Bool.and_eq_left_iff_imp.mpr fun named => ?_)
  exact decide_eq_true (eq_of_beq (Bool.and_eq_true_iff.mp named).2 ▸ other)

/-- The judge does not look at a request's body. -/
private theorem sound_of_bodiless (formed : h.WellFormed) (valid : h.bodiless.IsValidRequest) :
    (h.lenient rest).IsStrictRequest none ∧ h.versions = [b#"13"] := by
  have also : h.bodiless.WellFormed := ⟨formed.1, fun f mem => formed.2 f (List.mem_filter.mp mem).1⟩
  have sound := valid.sound (rest := rest) (limit := none) also nofun
  simp (disch := decide) only [Lenient.IsStrictRequest, Lenient.HasEssentials, head_lenient also,
    head_lenient formed, Head.ListsUpgrade, Head.IsTidyRequest, Head.hosts, Head.upgrades, Head.connections,
    Head.keys, Head.versions, Head.protocols, Head.extensions, values_bodiless] at sound ⊢
  exact ⟨⟨sound.1, sound.2.1, sound.2.2.1, nofun⟩, (values_bodiless _).symm.trans valid.version⟩

private theorem Head.HasStatus.read (has : h.HasStatus status) (rest) :
    Lenient.of (h.encode ++ rest) = h.lenient rest ∧ (h.lenient rest).status = some status := by
  obtain ⟨formed, text, minor, a, b, c, reason, start, digits, rfl⟩ := has
  refine ⟨lenient_encode formed (isText_iff.mp text), ?_⟩
  have one : isDigit b#'1' := rfl
  simp at digits
  simp [Lenient.status, Head.lenient, start, isHttpVersion, digits, one]

private theorem Head.Grants.named {hash} (grants : h.Grants hash request p) :
    h.protocols.length ≤ 1 ∧ h.NamesOfferedSubprotocols request ∧ h.Names p ∧
      h.NamesOfferedExtensions request := by
  have extensions : h.NamesOfferedExtensions request :=
    ⟨offers_iff.mp grants.extensions, List.all_eq_true.mpr fun element mem =>
      have ⟨offer, offered, same⟩ := grants.offered element mem
      List.contains_iff_mem.mpr (List.mem_map.mpr ⟨offer, offered, congrArg lower same⟩)⟩
  have chooses := grants.chooses
  unfold Head.Chooses at chooses
  split at chooses <;> simp [NamesOfferedSubprotocols, Names, *]

private theorem Exchange.Came.read (came : e.Came h) (formed : h.WellFormed)
    (text : ∀ b ∈ h.start, isTextByte b) :
    ∃ rest lax size, e.theirs = { h.lenient rest with lax, size } ∧ e.theirs.head = h ∧
      e.theirs.Within e.profile.headLimit := by
  obtain ⟨bytes, written, ⟨rest, received⟩, within⟩ := came
  obtain ⟨lax, read⟩ := lenient_written formed text written rest
  rw [theirs, ← received, read]
  exact ⟨rest, lax, _, rfl, head_lenient (rest := rest) formed, within⟩

private theorem came_plainly (complete : e.theirs.complete) (usual : ¬ e.theirs.Odd)
    (small : ¬ e.theirs.Large)
    (within : e.theirs.Within e.profile.headLimit) :
      ∃ h rest, e.CamePlainly h ∧ e.theirs = h.lenient rest := by
  obtain ⟨h, rest, formed, received, read⟩ := encode_lenient complete usual
  rw [theirs, read] at small within
  exact ⟨h, rest, ⟨formed, ⟨rest, received.symm⟩, Nat.not_lt.mp (small <| .inl ·), within⟩, read⟩

private theorem not_opens_idle : ¬ e.Opens {} := nofun

theorem Exchange.FreeServer.allowed (free : e.FreeServer) (server : e.role = .server)
    (strings : e.HasValidStrings) : Allowed .strict e := by
  cases free with
  | upgrades request answer p frames ended came formed valid grants noLength noCoding before after =>
    obtain ⟨rest, lax, size, read, theirHead, within⟩ := came.read formed valid.asks.text
    obtain ⟨key, keys, switches⟩ := grants.switches
    have ours : e.ours = answer.lenient frames := by
      simp only [Exchange.ours, server, after, answer_switches grants.formed switches]
    have ourHead : e.ours.head = answer := ours ▸ head_lenient grants.formed
    have declines : ¬ e.Declines := (·.2.1 (.inl (by rw [after]; rfl)))
    have ⟨⟨essentials, line, tidy, _⟩, version⟩ := sound_of_bodiless (rest := rest) formed valid
    have sound : e.theirs.IsStrictRequest e.profile.headLimit := by
      rw [read] at within ⊢; exact ⟨essentials, line, tidy, within⟩
    have ⟨status, http, long⟩ := switches.status frames
    have ⟨_, websocket, connection, accepts⟩ := switches_iff.mp switches
    have ⟨one, protocol, names, extensions⟩ := grants.named
    refine (allowed_server server).mpr ⟨by rw [ActsOnlyWhenOpen, after],
      fun _ _ opens => absurd (before ▸ opens) not_opens_idle, fun _ _ _ => ?_, fun _ => ?_,
      fun _ => .inl (by rw [after]; rfl), fun _ _ => by simp [ourHead, theirHead, accepts, keys],
      fun _ => by rw [ourHead, theirHead]; exact ⟨one, fun _ => protocol⟩,
      fun _ _ => by simpa [after, ourHead] using names,
      fun _ _ => by rwa [ourHead, theirHead], fun _ => (absurd · declines), (absurd · declines),
      (absurd · declines), addsNoLine_of_valid strings⟩
    · refine ⟨sound.1, hasVersion_13 (theirHead ▸ version), fun _ => sound.2.2.1.2.2.2.1,
        fun _ => sound.2.2.1.2.2.2.2, fun _ => ⟨sound, read ▸ List.all_eq_true.mpr fun line mem => ?_⟩⟩
      exact List.all_eq_true.mp formed.fieldLines line ((List.dropWhile_suffix _).mem mem)
    · rw [ourHead, ours]
      exact ⟨status, rfl, not_odd_lenient grants.formed, http, websocket, connection.2, by simp [accepts],
        fun _ => ⟨long, noLength, noCoding⟩⟩
  | refuses refusal code body ended has error excused before after =>
    have ⟨read, status⟩ := has.read body
    have answer : Lenient.answer e.after.written = refusal.lenient body := by
      rw [after, answer_of_final (by simp [read, Lenient.IsInterim, status]; omega), read]
    have ours : e.ours = refusal.lenient body := by simp only [Exchange.ours, server, answer]
    have closed : ¬ e.Opens e.after := by rw [Opens, answer]; simp [after, status]; omega
    have upgrades : ¬ e.Upgrades := (closed ·.2.1)
    have owes (declines : e.Declines) (ordinary : e.IsOrdinary) : e.OwesAnswer e.theirs.head := by
      obtain ⟨judged, -, usual, small, noBody, admits, -⟩ := declines
      rw [Judged, if_pos server] at judged
      obtain ⟨h, rest, came, read⟩ := came_plainly judged.1 usual small ordinary.1.2.2.2
      have padding := ordinary.2.2.2.2.1
      rw [read, head_lenient came.1] at noBody padding ⊢
      have ⟨asks, key, protocols, extensions⟩ := ordinary.asks came.1 read noBody
      exact ⟨came, admits, asks, hasKey_iff.mpr key, padding, offers_iff.mpr protocols,
        offers_iff.mpr extensions⟩
    refine (allowed_server server).mpr ⟨by rw [ActsOnlyWhenOpen, after],
      fun _ _ opens => (before.elim (not_opens_idle <| · ▸ opens) (closed <| · ▸ opens)).elim,
      fun _ => (absurd · closed), (absurd · upgrades), (absurd · upgrades), (absurd · upgrades),
      (absurd · upgrades), (absurd · upgrades), (absurd · upgrades),
      fun _ declines ordinary => (excused _ (owes declines ordinary)).1,
      fun _ _ => by simp [ours, status]; omega, fun declines ordinary sole _ _ _ _ => ?_,
      addsNoLine_of_valid strings⟩
    obtain ⟨version, versions, formed⟩ := isSole_iff.mp sole
    rw [ours, head_lenient has.1]
    exact (excused _ (owes declines ordinary)).2 version versions formed

private theorem extensions_of_only {names} (only : h.HasOnly names)
    (other : b#"sec-websocket-extensions" ∉ names := by decide) : h.extensions = [] := by
  simp only [Head.extensions, Head.values, List.map_eq_nil_iff, List.filter_eq_nil_iff,
    Bool.and_eq_true, beq_iff_eq]
  intro f mem ⟨_, named⟩
  simpa [named, other] using List.all_eq_true.mp only f mem

private theorem nonempty_elements {values} (mem : p ∈ elements values) : p ≠ [] := by
  simpa using (List.mem_filter.mp mem).2

theorem Exchange.FreeClient.allowed (free : e.FreeClient request) (client : e.role = .client)
    (strings : e.HasValidStrings) (formed : request.WellFormed) (valid : request.IsValidRequest)
    (distinct : (elements request.protocols).Nodup) : Allowed .strict e := by
  have ⟨wrote, unopened, quiet⟩ :
      e.before.written = request.encode ++ [] ∧ e.before.opened = none ∧ e.after.acted = false := by
    cases free <;> simp only [*, List.append_nil, and_self]
  have ours : e.ours = request.lenient [] := by
    simp only [Exchange.ours, client, wrote, lenient_encode formed valid.asks.text]
  have ourHead : e.ours.head = request := ours ▸ head_lenient formed
  refine (allowed_client client).mpr ⟨quiet, addsNoLine_of_valid strings, fun _ => ?_,
    fun _ => .inl (ours ▸ rfl),
    fun _ _ opens => by simp [Opens, client, unopened] at opens, ?_⟩
  · rw [ourHead, ours]
    exact ⟨rfl, not_odd_lenient formed, valid.sound formed nofun, hasVersion_13 valid.version,
      noBody_iff.mpr valid.asks.noBody, distinct.imp bne_iff_ne.mpr⟩
  cases free with
  | opens response p frames ended came grants _ after =>
    obtain ⟨key, keys, switches⟩ := grants.switches
    obtain ⟨rest, lax, size, read, theirHead, within⟩ := came.read grants.formed switches.text
    have ⟨status, http⟩ : e.theirs.status = some 101 ∧ isHttp11 (e.theirs.start.take 8) := by
      rw [read]; exact (switches.status rest).imp id (·.1)
    obtain ⟨value, upgrades, websocket⟩ := switches.upgrade
    have connection := listsWord_iff.mp switches.connection
    have ⟨one, protocol, names, extensions⟩ := grants.named
    have sound : e.IsStrictResponse := by
      simp only [IsStrictResponse, Lenient.Answers, Lenient.IsTidyResponse, theirHead, ourHead, status,
        upgrades, switches.accept, keys]
      exact ⟨⟨by simp, nofun, by simp [websocket], connection.2, nofun, by simp, protocol, extensions⟩,
        rfl, http, Nat.le_refl _, Nat.le_refl _, one, connection.1, within⟩
    have holds : ¬ e.HoldsBack := by simp [HoldsBack, after]
    exact ⟨fun _ _ _ => ⟨sound.1, fun _ => sound⟩, fun _ _ _ _ => by simpa [after, theirHead] using names,
      (absurd · holds), fun _ => (absurd · holds)⟩
  | goesOn first code later has other received followed =>
    have ⟨read, status⟩ := has.read later
    have none : ¬ e.HasResponse := fun response => by
      have final := response.2.2.2
      rw [theirs, received, read, status] at final
      exact other (Option.some.inj (final (occursIn_iff.mpr followed)))
    exact ⟨(absurd · none), (absurd · none), (absurd ·.1 none), fun _ => (absurd ·.1 none)⟩
  | fails early excused _ after =>
    refine ⟨by simp [ResponseIsSound, after], by simp [ReportsTheChoice, after], fun _ _ _ _ => by rw [after],
      fun _ ⟨response, _, usual, small⟩ ⟨⟨answers, tidy⟩, long, text, only, chosen⟩ => ?_⟩
    obtain ⟨h, rest, came, read⟩ := came_plainly response.2.1 usual small tidy.2.2.2.2.2.2
    obtain ⟨_, keys, -⟩ := valid.key
    simp only [read, ourHead, head_lenient came.1] at answers tidy long text only chosen
    have extensions := extensions_of_only only
    refine excused h ⟨came, extensions, h.protocols.headD [], ⟨came.1,
      ⟨_, keys, switches_of_sound came.1 keys answers tidy long text⟩, ?_, .inl extensions,
      by rw [extensions]; nofun⟩, fun none => chosen.resolve_left (· none)⟩
    have one := tidy.2.2.2.2.1
    have offered := answers.2.2.2.2.2.2.1
    rw [head_lenient came.1] at one offered
    revert one offered
    unfold Head.Chooses Head.NamesOfferedSubprotocols
    rcases h.protocols with _ | ⟨_, _ | _⟩ <;> simp
    exact fun mem => ⟨nonempty_elements mem, mem⟩

end Wsfuzz.Handshake
