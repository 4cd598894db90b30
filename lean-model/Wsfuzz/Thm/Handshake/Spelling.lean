import Wsfuzz.Spec.Handshake.Spelling
import Wsfuzz.Thm.Handshake.Runs

/-! A respelling keeps all that the parser's tables look at. -/

namespace Wsfuzz.Handshake

variable {role : Role} {name : Bytes} {values others : List Bytes}

private theorem trim_lower (bytes) : trim (lower bytes) = lower (trim bytes) := by
  have : isBlank ∘ lowerByte = isBlank := funext fun b => (lower_byte b).2.1
  simp only [trim, lower_eq, List.dropWhile_map, this, ← List.map_reverse]

private theorem splitOn_lower {c : UInt8} (keeps : ∀ b, (lowerByte b == c) = (b == c)) (bytes) :
    (lower bytes).splitOn c = (bytes.splitOn c).map lower := by
  rw [lower_eq]
  induction bytes with
  | nil => rfl
  | cons b bytes ih =>
    simp only [List.map_cons, List.splitOn_cons_eq_if_modifyHead, keeps, ih]
    split
    · rfl
    · cases bytes.splitOn c <;> rfl

private theorem items_lower (bytes) : items (lower bytes) = (items bytes).map lower := by
  have trims : trim ∘ lower = lower ∘ trim := funext trim_lower
  rw [items, splitOn_lower fun b => (lower_byte b).2.2.2.1, List.map_map, trims, ← List.map_map,
    List.filter_map]
  simp [items, lower_eq, Function.comp_def]

private theorem isToken_lower : isToken ∘ lower = isToken := by
  have : isTokenByte ∘ lowerByte = isTokenByte := funext fun b => (lower_byte b).2.2.1
  funext bytes; simp only [Function.comp, isToken, lower_eq, List.isEmpty_map, List.all_map, this]

private theorem isProtocol_lower : isProtocol ∘ lower = isProtocol := by
  funext bytes
  simp only [Function.comp, isProtocol, splitOn_lower fun b => (lower_byte b).2.2.2.2.1, List.length_map,
    List.all_map, isToken_lower]

/-- What one value of a field says. -/
private def content (role : Role) (name value : Bytes) : List Bytes :=
  (if name ∈ listNames role then items value else [value]).map
    (if name ∈ [b#"upgrade", b#"connection"] then lower else id)

private def Alike (role : Role) (name : Bytes) (values others : List Bytes) : Prop :=
  values.isEmpty = others.isEmpty ∧
    (values.flatMap (content role name)).Perm (others.flatMap (content role name))

private theorem Alike.first {other : Bytes} {rest} (filled : values.isEmpty = others.isEmpty)
    (same : other = name → values.flatMap (content role name) = others.flatMap (content role name)) :
    Alike role name ((if other = name then values else []) ++ rest)
      ((if other = name then others else []) ++ rest) := by
  split
  next named =>
    exact ⟨by cases values <;> cases others <;> simp at filled ⊢, by simp [same named]⟩
  · exact ⟨rfl, .refl _⟩

private theorem Respelled.alike {fields changed start} (respelled : Respelled role fields changed)
    (known : name ∈ knownNames := by decide +kernel) :
    Alike role name (Head.values ⟨start, fields⟩ name) (Head.values ⟨start, changed⟩ name) := by
  induction respelled with
  | order perm =>
    exact ⟨((perm.filter _).map _).isEmpty_eq, ((perm.filter _).map _).flatMap_right _⟩
  | nameCase _ _ same => simp only [values_cons, same]; exact ⟨rfl, .refl _⟩
  | tokenCase _ caseless same =>
    simp only [values_cons]
    refine .first rfl fun named => ?_
    simp only [List.flatMap_singleton, content, if_pos (named ▸ caseless)]
    split <;> simp only [List.map_singleton, ← items_lower, ← trim_lower, same]
  | blanks _ _ _ left right =>
    simp only [values_cons, trim_right (List.all_eq_true.mp right), trim_left (List.all_eq_true.mp left)]
    exact ⟨rfl, .refl _⟩
  | unknown _ unknown => rw [values_cons, if_neg fun same => unknown (by rwa [same])]; exact ⟨rfl, .refl _⟩
  | @split other first second _ isList =>
    have (x y : Bytes) (rest) : (if lower other = name then [x] else []) ++
        ((if lower other = name then [y] else []) ++ rest) =
        (if lower other = name then [x, y] else []) ++ rest := by split <;> rfl
    simp only [values_cons, this]
    exact .first rfl fun named => by simp [content, named ▸ isList, items_comma]
  | emptyElement text _ isList =>
    simp only [values_cons]
    have : items (b#',' :: text) = items text := items_comma [] text
    exact .first rfl fun named => by simp [content, named ▸ isList, this]
  | symm _ ih => exact ⟨ih.1.symm, ih.2.symm⟩
  | trans _ _ first second => exact ⟨first.1.trans second.1, first.2.trans second.2⟩

private theorem Alike.whole (alike : Alike role name values others)
    (kind : name ∉ listNames role ∧ name ∉ [b#"upgrade", b#"connection"]) : values.Perm others := by
  have : content role name = ([·]) := by funext; simp only [content, if_neg kind.1, if_neg kind.2]; rfl
  simpa [this] using alike.2

private theorem Alike.offer (alike : Alike role name values others)
    (kind : name ∈ listNames role ∧ name ∉ [b#"upgrade", b#"connection"]) :
    (elements values).Perm (elements others) ∧ ∀ test, isOffer test values = isOffer test others := by
  have : content role name = items := by
    funext; simp only [content, if_pos kind.1, if_neg kind.2, List.map_id]
  have perm : (elements values).Perm (elements others) := by simpa [this, elements_eq] using alike.2
  exact ⟨perm, fun _ => by rw [isOffer, alike.1, perm.isEmpty_eq, perm.all_eq, isOffer]⟩

private theorem Alike.words (alike : Alike role name values others)
    (kind : name ∈ listNames role ∧ name ∈ [b#"upgrade", b#"connection"]) {test : Bytes → Bool}
    (caseless : test ∘ lower = test) (word) :
    ((elements values).all test && lists values word) =
      ((elements others).all test && lists others word) := by
  have : content role name = fun value => (items value).map lower := by
    funext; simp only [content, if_pos kind.1, if_pos kind.2]
  have perm : ((elements values).map lower).Perm ((elements others).map lower) := by
    simpa [this, elements_eq, List.map_flatMap] using alike.2
  have all := perm.all_eq (f := test)
  have any := perm.any_eq (f := (· == word))
  simp only [List.all_map, List.any_map, caseless] at all any
  rw [all]; exact congrArg _ any

private theorem sole_perm (perm : values.Perm others) :
    (∀ test, isSole test values = isSole test others) ∧
      ∀ value, (values == [value]) = (others == [value]) := by
  have sole (value) : values = [value] ↔ others = [value] :=
    ⟨fun same => List.perm_singleton.mp (same ▸ perm.symm), fun same => List.perm_singleton.mp (same ▸ perm)⟩
  exact ⟨fun _ => Bool.eq_iff_iff.mpr (by simp only [isSole_iff, sole]),
    fun _ => Bool.eq_iff_iff.mpr (by simp only [beq_iff_eq, sole])⟩

variable {s : Setup} {h g : Head}

private theorem respelled_request (formed : h.WellFormed) (also : g.WellFormed) (start : h.start = g.start)
    (respelled : Respelled .server h.fields g.fields) (role : s.cfg.role = .server) :
    conclude s h.lines = conclude s g.lines := by
  have alike (name) (known : name ∈ knownNames := by decide +kernel) :
    Alike .server name (h.values name) (g.values name) := respelled.alike (start := []) known
  have hosts : h.hosts.Perm g.hosts := (alike b#"host").whole (by decide +kernel)
  have keys : h.keys.Perm g.keys := (alike b#"sec-websocket-key").whole (by decide +kernel)
  have versions : h.versions.Perm g.versions := (alike b#"sec-websocket-version").whole (by decide +kernel)
  have lengths : h.contentLengths.Perm g.contentLengths :=
    (alike b#"content-length").whole (by decide +kernel)
  have encodings : h.transferEncodings.isEmpty = g.transferEncodings.isEmpty :=
    (alike b#"transfer-encoding").1
  have protocols := (alike b#"sec-websocket-protocol").offer (by decide +kernel)
  have same : requestFault h.lines = requestFault g.lines := by
    simp only [requestFault, formed.ofLines, also.ofLines, formed.fieldLines, also.fieldLines, start,
      hosts.length_eq, sole_perm hosts, sole_perm keys, sole_perm versions, Head.hasBody, encodings,
      lengths.any_eq, Head.upgrades, Head.connections, Head.protocols, Head.extensions, protocols.2,
      ((alike b#"sec-websocket-extensions").offer (by decide +kernel)).2,
      (alike b#"upgrade").words (by decide +kernel) isProtocol_lower,
      (alike b#"connection").words (by decide +kernel) isToken_lower]
  have choice : s.choice h = s.choice g := by
    rw [Setup.choice, Setup.choice]; congr 2; funext; exact protocols.1.contains_eq
  simp only [conclude, role, same, formed.ofLines, also.ofLines, choice]
  cases met : requestFault g.lines with
  | some _ => rfl
  | none =>
    obtain ⟨_, key, -⟩ := (also.ofLines ▸ (requestFault_none.mp met).2).key
    rw [key] at keys ⊢; rw [List.perm_singleton.mp keys]

private theorem respelled_response (formed : h.WellFormed) (also : g.WellFormed) (start : h.start = g.start)
    (respelled : Respelled .client h.fields g.fields) (role : s.cfg.role = .client) :
    conclude s h.lines = conclude s g.lines := by
  have alike (name) (known : name ∈ knownNames := by decide +kernel) :
    Alike .client name (h.values name) (g.values name) := respelled.alike (start := []) known
  have accepts : h.accepts.Perm g.accepts := (alike b#"sec-websocket-accept").whole (by decide +kernel)
  have protocols : h.protocols.Perm g.protocols :=
    (alike b#"sec-websocket-protocol").whole (by decide +kernel)
  have extensions : h.extensions.isEmpty = g.extensions.isEmpty := (alike b#"sec-websocket-extensions").1
  have upgrades : (h.upgrades.map lower).Perm (g.upgrades.map lower) := by
    rw [List.map_eq_flatMap, List.map_eq_flatMap]; exact (alike b#"upgrade").2
  have same : responseFault s h.lines = responseFault s g.lines := by
    simp only [responseFault, formed.ofLines, also.ofLines, formed.fieldLines, also.fieldLines, start,
      sole_perm accepts, sole_perm protocols, sole_perm upgrades, protocols.isEmpty_eq, extensions,
      Head.connections, (alike b#"connection").words (by decide +kernel) isToken_lower]
  simp only [conclude, role, same, formed.ofLines, also.ofLines]
  cases met : responseFault s g.lines with
  | some _ => rfl
  | none =>
    rcases (also.ofLines ▸ (responseFault_none.mp met).2).protocol with named | ⟨_, -, named⟩ <;>
      rw [named] at protocols ⊢
    · rw [protocols.eq_nil]
    · rw [List.perm_singleton.mp protocols]

theorem conclude_respelled (formed : h.WellFormed) (also : g.WellFormed) (start : h.start = g.start)
    (respelled : Respelled s.cfg.role h.fields g.fields) : conclude s h.lines = conclude s g.lines := by
  cases role : s.cfg.role <;> rw [role] at respelled
  · exact respelled_request formed also start respelled role
  · exact respelled_response formed also start respelled role

end Wsfuzz.Handshake
