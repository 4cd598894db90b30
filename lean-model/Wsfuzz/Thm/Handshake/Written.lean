import Wsfuzz.Spec.Handshake.Writer
import Wsfuzz.Thm.Handshake.Parsing

/-! The heads that the model writes, read back. -/

namespace Wsfuzz.Handshake

variable {s : Setup} {start name key p : Bytes} {fields : List Field} {tokens : List Bytes}

theorem values_nil : Head.values ⟨start, []⟩ name = [] := rfl

theorem values_cons (f) : Head.values ⟨start, f :: fields⟩ name =
    (if lower f.name = name then [trim f.text] else []) ++ Head.values ⟨start, fields⟩ name := by
  by_cases same : lower f.name = name
  · have : f.name.length = name.length := by simp [← same, lower]
    simp [Head.values, same, this]
  · simp [Head.values, same]

theorem values_append (others) : Head.values ⟨start, fields ++ others⟩ name =
    Head.values ⟨start, fields⟩ name ++ Head.values ⟨start, others⟩ name := by simp [Head.values]

private theorem values_optional (other value) : Head.values ⟨start, Field.optional other value⟩ name =
    if lower other = name then if value = [] then [] else [trim value] else [] := by
  unfold Field.optional
  split <;> simp [values_cons, values_nil, Field.of, trim_space]

private theorem values_extra (valid : s.hasValidFields) (reserved : isReserved name ∧ lower name = name) :
    Head.values ⟨start, s.extraFields⟩ name = [] := by
  simp only [Head.values, List.map_eq_nil_iff, List.filter_eq_nil_iff, Strings.extraFields,
    List.forall_mem_map, Bool.and_eq_true, beq_iff_eq, Field.of]
  intro field mem ⟨_, same⟩
  have free := List.all_eq_true.mp valid field mem
  have : isReserved field.1 = isReserved name := by rw [isReserved, isReserved, same, reserved.2]
  simp [this, reserved.1] at free

private abbrev Formed (fields : List Field) := ∀ f ∈ fields, isToken f.name ∧ isText f.text

private theorem formed_extra (valid : s.hasValidFields) : Formed s.extraFields :=
  List.forall_mem_map.mpr fun field mem => by
    have := List.all_eq_true.mp valid field mem
    simp only [Bool.and_eq_true] at this
    exact this.1

private theorem formed_optional {value} (text : isText value) (token : isToken name := by decide) :
    Formed (Field.optional name value) := by
  unfold Field.optional
  split
  · nofun
  · exact List.forall_mem_singleton.mpr ⟨token, text⟩

theorem refusal_isRefusal (fault : Fault) : fault.refusal.IsRefusal fault.status := by
  have : ∀ fault ∈ [Fault.badRequest, .otherVersion, .longHead, .badString],
    fault.refusal.IsRefusal fault.status := by decide +kernel
  cases fault
  case otherVersion | longHead | badString => exact this _ (by decide)
  all_goals exact this .badRequest (by decide)

/-! ## The 101 -/

structure Head.IsAnswer (h : Head) (accept p : Bytes) : Prop where
  formed : h.WellFormed
  switches : h.Switches accept
  protocols : h.protocols = if p = [] then [] else [p]
  extensions : h.extensions = []
  unframed : h.contentLengths = [] ∧ h.transferEncodings = []

theorem answer_isAnswer (valid : s.hasValidFields) (visible : Visible p) :
    (s.answer key p).IsAnswer (acceptValue s.hash key) p := by
  have accept : Visible (acceptValue s.hash key) := visible_base64 _
  have values (name) (reserved : isReserved name ∧ lower name = name := by decide +kernel) :
      (s.answer key p).values name = Head.values ⟨[], (s.answer key p).fields.take 3⟩ name ++
        if lower b#"Sec-WebSocket-Protocol" = name then if p = [] then [] else [p] else [] := by
    rw [Setup.answer, values_append, values_append, values_extra valid reserved, values_optional,
      visible.trim, List.append_nil]
    rfl
  have connections : (s.answer key p).connections = [b#"Upgrade"] := values _ (by decide +kernel)
  refine ⟨⟨(by decide : IsLine b#"HTTP/1.1 101 Switching Protocols"), ?_⟩,
    ⟨⟨b#"HTTP/1.1", b#"Switching Protocols", rfl, by decide, by decide⟩,
      ⟨b#"websocket", values _ (by decide +kernel), rfl⟩, by rw [connections]; decide +kernel, ?_⟩,
    values _ (by decide +kernel), values _ (by decide +kernel), values _ (by decide +kernel),
    values _ (by decide +kernel)⟩
  · simp only [Setup.answer, List.forall_mem_append, List.forall_mem_cons]
    exact ⟨⟨⟨by decide, by decide, ⟨rfl, accept.isText⟩, nofun⟩, formed_optional visible.isText⟩,
      formed_extra valid⟩
  · rw [← accept.trim, ← trim_space]; exact values _ (by decide +kernel)

/-! ## The request -/

private theorem items_commaSeparated (all : ∀ token ∈ tokens, isToken token) :
    items (commaSeparated tokens) = tokens ∧ isText (commaSeparated tokens) := by
  induction tokens with
  | nil => exact ⟨rfl, rfl⟩
  | cons first rest ih =>
    have ⟨token, others⟩ := List.forall_mem_cons.mp all
    have text := (visible_token token).isText
    cases rest with
    | nil => simpa [commaSeparated] using ⟨items_token token, text⟩
    | cons second rest =>
      show items (first ++ b#',' :: (b#" " ++ commaSeparated (second :: rest))) = _ ∧
        isText (first ++ b#',' :: (b#" " ++ commaSeparated (second :: rest)))
      rw [items_comma, items_left (by decide), (ih others).1, items_token token, isText, List.all_append]
      exact ⟨rfl, Bool.and_eq_true .. ▸ ⟨text, (ih others).2⟩⟩

structure Head.IsRequestOf (h : Head) (s : Setup) : Prop where
  formed : h.WellFormed
  valid : h.IsValidRequest
  start : h.start = b#"GET " ++ s.path ++ b#" HTTP/1.1"
  hosts : h.hosts = [s.host]
  keys : h.keys = [s.key]
  offered : elements h.protocols = s.subprotocols
  extensions : h.extensions = []

theorem request_isRequestOf (fit : s.FitRequest) : s.request.IsRequestOf s := by
  obtain ⟨path, host, origin, tokens, -, valid⟩ := fit
  have tokens := List.all_eq_true.mp tokens
  have key : Visible s.key := visible_base64 _
  have ⟨items, text⟩ := items_commaSeparated tokens
  have values (name) (reserved : isReserved name ∧ lower name = name ∧ lower b#"Origin" ≠ name) :
      s.request.values name = Head.values ⟨[], s.request.fields.take 5⟩ name ++
        if lower b#"Sec-WebSocket-Protocol" = name then
          if commaSeparated s.subprotocols = [] then [] else [trim (commaSeparated s.subprotocols)]
        else [] := by
    rw [Setup.request, values_append, values_append, values_append,
      values_extra valid ⟨reserved.1, reserved.2.1⟩, values_optional, values_optional,
      if_neg reserved.2.2, List.append_nil, List.append_nil]
    rfl
  have hosts : s.request.hosts = [s.host] := by
    rw [← (visible_host host).trim, ← trim_space]; exact values _ (by decide +kernel)
  have keys : s.request.keys = [s.key] := by
    rw [← key.trim, ← trim_space]; exact values _ (by decide +kernel)
  have upgrades : s.request.upgrades = [b#"websocket"] := values _ (by decide +kernel)
  have connections : s.request.connections = [b#"Upgrade"] := values _ (by decide +kernel)
  have lengths : s.request.contentLengths = [] := values _ (by decide +kernel)
  have extensions : s.request.extensions = [] := values _ (by decide +kernel)
  have protocols : s.request.protocols =
      if commaSeparated s.subprotocols = [] then [] else [trim (commaSeparated s.subprotocols)] :=
    values _ (by decide +kernel)
  have offered : elements s.request.protocols = s.subprotocols := by
    rw [protocols, elements_eq]
    split
    next empty => rw [← items, empty]; rfl
    · simp [items]
  have asks : s.request.AsksUpgrade :=
    ⟨⟨s.path, b#"HTTP/1.1", rfl, by simp [isTarget, path], by decide⟩, ⟨_, hosts, host⟩,
      by rw [upgrades]; decide +kernel, by rw [connections]; decide +kernel,
      values _ (by decide +kernel), by simp [lengths]⟩
  refine ⟨⟨⟨nofun, not_mem_of_all asks.text _⟩, ?_⟩,
    ⟨asks, values _ (by decide +kernel), ?_, ?_, .inl extensions⟩, rfl, hosts, keys, offered, extensions⟩
  · simp only [Setup.request, List.forall_mem_append, List.forall_mem_cons]
    exact ⟨⟨⟨⟨⟨rfl, (visible_host host).isText⟩, by decide, by decide, ⟨rfl, key.isText⟩, by decide, nofun⟩,
      formed_optional (Visible.isText (List.all_eq_true.mp origin))⟩, formed_optional text⟩,
      formed_extra valid⟩
  · obtain ⟨digits, same, rest⟩ := base64_padded (bytes := s.nonce.toList) 5 (by simp)
    exact ⟨digits, keys.trans (congrArg ([·]) same), rest⟩
  · by_cases none : s.subprotocols = []
    · exact .inl (by rw [protocols, none]; rfl)
    · exact .inr (offered ▸ ⟨none, tokens⟩)

end Wsfuzz.Handshake
