import Wsfuzz.Thm.Handshake.Scan
import Wsfuzz.Thm.Handshake.Words

/-! The parser's tables are met by just the valid heads. -/

namespace Wsfuzz.Handshake

variable {h : Head} {f : Field} {line : Bytes} {lines values : List Bytes} {s : Setup}

private theorem no_colon {name} (token : isToken name) : b#':' ∉ name :=
  not_mem_of_all (isToken_iff.mp token).2 _

theorem Field.ofLine_line (noColon : b#':' ∉ f.name) : Field.ofLine f.line = f := by
  have noColon : ∀ b ∈ f.name, (b != b#':') = true := fun b mem =>
    bne_iff_ne.mpr fun same => noColon (same ▸ mem)
  simp [ofLine, line, List.takeWhile_append_of_pos noColon, List.dropWhile_append_of_pos noColon]

theorem isFieldLine_iff :
    isFieldLine line ↔ ∃ f : Field, f.line = line ∧ isToken f.name ∧ isText f.text := by
  simp only [isFieldLine, Field.isWellFormed, Bool.and_eq_true, List.contains_iff_mem]
  constructor
  · refine fun ⟨colon, rest⟩ => ⟨_, ?_, rest⟩
    obtain ⟨name, text, rfl, noColon⟩ := List.eq_append_cons_of_mem colon
    exact congrArg Field.line (Field.ofLine_line (f := ⟨name, text⟩) noColon)
  · rintro ⟨f, rfl, token, text⟩
    rw [Field.ofLine_line (no_colon token)]
    exact ⟨by simp [Field.line], token, text⟩

/-- A field line is text, and starts with a visible byte. -/
theorem fieldLine_text (field : isFieldLine line) :
    (∀ b ∈ line, isTextByte b) ∧ ∃ b rest, line = b :: rest ∧ isVisible b := by
  obtain ⟨⟨name, text⟩, rfl, token, isText⟩ := isFieldLine_iff.mp field
  have visible := visible_token token
  refine ⟨List.forall_mem_append.mpr ⟨isText_iff.mp visible.isText,
    List.forall_mem_cons.mpr ⟨rfl, isText_iff.mp isText⟩⟩, ?_⟩
  cases name with
  | nil => cases token
  | cons b _ => exact ⟨b, _, rfl, visible b (by simp)⟩

namespace Head.WellFormed

theorem fieldLines (formed : h.WellFormed) : h.lines.tail.all isFieldLine := by
  simpa [Head.lines] using fun f mem => isFieldLine_iff.mpr ⟨f, rfl, formed.2 f mem⟩

theorem plain (formed : h.WellFormed) : ∀ line ∈ h.lines, IsLine line :=
  List.forall_mem_cons.mpr ⟨formed.1, fun line mem =>
    have ⟨text, _, _, filled, _⟩ := fieldLine_text (List.all_eq_true.mp formed.fieldLines line mem)
    ⟨by simp [filled], not_mem_of_all text _⟩⟩

theorem ofLines (formed : h.WellFormed) : Head.ofLines h.lines = h := by
  have : h.fields.map (Field.ofLine ∘ Field.line) = h.fields.map id :=
    List.map_congr_left fun f mem => Field.ofLine_line (no_colon (formed.2 f mem).1)
  simp [Head.ofLines, Head.lines, this]

/-- Bytes start with at most one head. -/
theorem unique {other : Head} {bytes} (formed : h.WellFormed) (also : other.WellFormed)
    (first : h.encode <+: bytes) (second : other.encode <+: bytes) : h = other := by
  rw [← formed.ofLines, lines_unique formed.plain also.plain first second, also.ofLines]

end Head.WellFormed

theorem exists_head (plain : ∀ line ∈ lines, IsLine line) (filled : lines ≠ [])
    (fields : lines.tail.all isFieldLine) : ∃ h : Head, h.WellFormed ∧ h.lines = lines := by
  obtain ⟨start, rest, rfl⟩ := List.exists_cons_of_ne_nil filled
  have each (line) (mem : line ∈ rest) :
      (Field.ofLine line).line = line ∧ isToken (Field.ofLine line).name ∧
        isText (Field.ofLine line).text := by
    obtain ⟨f, rfl, formed⟩ := isFieldLine_iff.mp (List.all_eq_true.mp fields line mem)
    rw [Field.ofLine_line (no_colon formed.1)]; exact ⟨rfl, formed⟩
  refine ⟨⟨start, rest.map .ofLine⟩, ⟨plain start (by simp), by simpa using fun l m => (each l m).2⟩, ?_⟩
  simpa [Head.lines, Function.comp_def] using
    (List.map_congr_left (g := id) fun l m => (each l m).1).trans rest.map_id

/-! ## The rows -/

theorem split_requestLine {target version} (isTarget : isTarget target) (http : isHttp11 version) :
    (b#"GET " ++ target ++ b#' ' :: version).splitOn b#' ' = [b#"GET", target, version] := by
  show (b#"GET" ++ b#' ' :: (target ++ b#' ' :: version)).splitOn _ = _
  rw [List.splitOn_append_cons_self_of_not_mem (by decide),
    List.splitOn_append_cons_self_of_not_mem (not_mem_of_all (visible_target isTarget) _),
    List.splitOn_eq_singleton (not_mem_of_all (visible_http11 http) _)]

theorem isRequestLine_iff : isRequestLine line ↔ ∃ target version,
    line = b#"GET " ++ target ++ b#' ' :: version ∧ isTarget target ∧ isHttp11 version := by
  constructor
  · unfold isRequestLine
    split
    next method target version split =>
      simp only [Bool.and_eq_true, beq_iff_eq]
      rintro ⟨⟨rfl, isTarget⟩, http⟩
      refine ⟨target, version, ?_, isTarget, http⟩
      rw [← List.intercalate_splitOn (xs := line) b#' ', split]; simp [List.intercalate]
    · nofun
  · rintro ⟨target, version, rfl, isTarget, http⟩
    rw [isRequestLine, split_requestLine isTarget http]; simp [isTarget, http]

theorem isSwitchingLine_iff : isSwitchingLine line ↔ ∃ version reason,
    line = version ++ b#" 101 " ++ reason ∧ isHttp11 version ∧ isText reason := by
  simp only [isSwitchingLine, Bool.and_eq_true, List.isPrefixOf_iff_prefix]
  constructor
  · rintro ⟨⟨http, reason, rest⟩, text⟩
    refine ⟨_, reason, by rw [List.append_assoc, rest, List.take_append_drop], http, ?_⟩
    rwa [← List.drop_drop (j := 8) (i := 5), ← rest] at text
  · rintro ⟨version, reason, rfl, http, text⟩
    have length := length_http11 http
    rw [List.drop_left' (i := 13) (by simp [length]), List.append_assoc, List.take_left' length,
      List.drop_left' length]
    exact ⟨⟨http, List.prefix_append ..⟩, text⟩

theorem isSole_iff {test} : isSole test values ↔ ∃ value, values = [value] ∧ test value := by
  rcases values with _ | ⟨_, _ | _⟩ <;> simp [isSole]

theorem listsWord_iff {test word} :
    ListsWord test values word ↔ (elements values).all test ∧ lists values word := by
  simp [ListsWord, lists]

theorem offers_iff {test} : Offers test values ↔ isOffer test values := by simp [Offers, isOffer]

theorem noBody_iff : h.hasBody = false ↔
    h.transferEncodings = [] ∧ ∀ length ∈ h.contentLengths, length = b#"0" := by
  simp [Head.hasBody]

theorem hasKey_iff : h.HasKey ↔ isSole isKey h.keys := by
  simp only [isSole_iff, isKey, Bool.and_eq_true, beq_iff_eq, List.all_eq_true]
  constructor
  · rintro ⟨digits, keys, length, all⟩
    exact ⟨_, keys, by rwa [List.take_left' length], List.drop_left' length⟩
  · rintro ⟨key, keys, all, padding⟩
    refine ⟨key.take 22, by rw [← padding, List.take_append_drop, keys], ?_, all⟩
    have := congrArg List.length padding
    simp at this ⊢; omega

theorem asksUpgrade_iff : h.AsksUpgrade ↔ isRequestLine h.start ∧ isSole isHost h.hosts ∧
    ((elements h.upgrades).all isProtocol ∧ lists h.upgrades b#"websocket") ∧
    ((elements h.connections).all isToken ∧ lists h.connections b#"upgrade") ∧ h.hasBody = false := by
  rw [isRequestLine_iff, isSole_iff, ← listsWord_iff, ← listsWord_iff, noBody_iff]
  exact ⟨fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩, fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩⟩

theorem isValidRequest_iff : h.IsValidRequest ↔ h.AsksUpgrade ∧ h.versions = [b#"13"] ∧
    isSole isKey h.keys ∧ isOffer isToken h.protocols ∧ isOffer isExtension h.extensions := by
  rw [← hasKey_iff, ← offers_iff, ← offers_iff]
  exact ⟨fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩, fun ⟨a, b, c, d, e⟩ => ⟨a, b, c, d, e⟩⟩

theorem switches_iff {accept} : h.Switches accept ↔ isSwitchingLine h.start ∧
    h.upgrades.map lower = [b#"websocket"] ∧
    ((elements h.connections).all isToken ∧ lists h.connections b#"upgrade") ∧ h.accepts = [accept] := by
  rw [isSwitchingLine_iff, ← listsWord_iff, List.map_eq_singleton_iff]
  exact ⟨fun ⟨a, b, c, d⟩ => ⟨a, b, c, d⟩, fun ⟨a, b, c, d⟩ => ⟨a, b, c, d⟩⟩

theorem isValidResponse_iff : h.IsValidResponse s ↔ h.Switches (acceptValue s.hash s.key) ∧
    h.extensions = [] ∧ (h.protocols = [] ∨ isSole s.subprotocols.contains h.protocols) := by
  simp only [isSole_iff, List.contains_iff_mem, and_comm (b := _ ∈ s.subprotocols)]
  exact ⟨fun ⟨a, b, c⟩ => ⟨a, b, c⟩, fun ⟨a, b, c⟩ => ⟨a, b, c⟩⟩

instance : Decidable h.AsksUpgrade := decidable_of_iff' _ asksUpgrade_iff
instance : Decidable h.HasKey := decidable_of_iff' _ hasKey_iff
instance : Decidable h.IsValidRequest := decidable_of_iff' _ isValidRequest_iff
instance {accept} : Decidable (h.Switches accept) := decidable_of_iff' _ switches_iff
instance : Decidable (h.IsValidResponse s) := decidable_of_iff' _ isValidResponse_iff
instance : Decidable (s.Takes h) := by unfold Setup.Takes; cases s.cfg.role <;> infer_instance

/-! ## The tables -/

theorem firstFault_none {met fault rows} :
    firstFault ((met, fault) :: rows) = none ↔ met ∧ firstFault rows = none := by
  cases met <;> simp [firstFault]

theorem length_of_isSole {test} (sole : isSole test values) : values.length ≤ 1 := by
  obtain ⟨_, rfl, _⟩ := isSole_iff.mp sole; exact Nat.le_refl _

theorem requestFault_none :
    requestFault lines = none ↔ lines.tail.all isFieldLine ∧ (Head.ofLines lines).IsValidRequest := by
  simp only [requestFault, firstFault_none, isValidRequest_iff, asksUpgrade_iff, Bool.and_eq_true,
    beq_iff_eq, decide_eq_true_eq, Bool.not_eq_true']
  exact ⟨fun ⟨a, b, _, c, d, e, f, _, g, h, i, j, _⟩ => ⟨b, ⟨a, c, d, e, f⟩, g, h, i, j⟩,
    fun ⟨b, ⟨a, c, d, e, f⟩, g, h, i, j⟩ =>
      ⟨a, b, length_of_isSole c, c, d, e, f, g ▸ rfl, g, h, i, j, rfl⟩⟩

theorem responseFault_none : responseFault s lines = none ↔
    lines.tail.all isFieldLine ∧ (Head.ofLines lines).IsValidResponse s := by
  simp only [responseFault, firstFault_none, isValidResponse_iff, switches_iff, Bool.and_eq_true,
    beq_iff_eq, Bool.or_eq_true, List.isEmpty_iff]
  exact ⟨fun ⟨a, b, c, d, e, f, g, _⟩ => ⟨b, ⟨a, c, d, e⟩, f, g⟩,
    fun ⟨b, ⟨a, c, d, e⟩, f, g⟩ => ⟨a, b, c, d, e, f, g, rfl⟩⟩

/-- The rows that are left once a request asks for the upgrade. -/
theorem requestFault_of_asks (formed : h.WellFormed) (asks : h.AsksUpgrade) :
    requestFault h.lines = firstFault [(isSole isVersion h.versions, .badVersion),
      (h.versions == [b#"13"], .otherVersion), (isSole isKey h.keys, .badKey),
      (isOffer isToken h.protocols, .badSubprotocol), (isOffer isExtension h.extensions, .badExtension)] := by
  have ⟨start, host, upgrade, connection, body⟩ := asksUpgrade_iff.mp asks
  simp only [requestFault, formed.ofLines, formed.fieldLines, start, host, upgrade, connection, body,
    length_of_isSole host]
  rfl

theorem Head.AsksUpgrade.text (asks : h.AsksUpgrade) : ∀ b ∈ h.start, isTextByte b := by
  obtain ⟨target, version, start, isTarget, http⟩ := asks.start
  simp only [start, List.forall_mem_append, List.forall_mem_cons (l := version)]
  exact ⟨⟨by decide, isText_iff.mp (visible_target isTarget).isText⟩, rfl,
    isText_iff.mp (visible_http11 http).isText⟩

theorem Head.Switches.text {accept} (switches : h.Switches accept) : ∀ b ∈ h.start, isTextByte b := by
  obtain ⟨version, reason, start, http, text⟩ := switches.start
  simp only [start, List.forall_mem_append]
  exact ⟨⟨isText_iff.mp (visible_http11 http).isText, by decide⟩, isText_iff.mp text⟩

end Wsfuzz.Handshake
