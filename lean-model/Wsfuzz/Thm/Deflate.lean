import Wsfuzz.Thm.Deflate.Memory
import Wsfuzz.Thm.Deflate.Reads
import Wsfuzz.Thm.Deflate.Samples
import Wsfuzz.Thm.Deflate.Sending

/-!
permessage-deflate (RFC 7692). In `Spec/Deflate/`, `Valid.lean`, `Observe.lean` and `Meaning.lean`
define the words. D-01 to D-03 are about the whole connection, and say when it goes on as
`agreedModel`. The others are about that.
-/

namespace Wsfuzz

open Deflate hiding Machine Output model step read
open Handshake (Head acceptValue)
open scoped Handshake

/-! ## The negotiation -/

def D01 (m : Deflate.Machine Setup) : Prop :=
  ∀ (s : Setup) inputs, s.cfg.role = .server →
    (∀ h, s.Takes h → h.encode <+: received inputs → ∀ offer, ¬ HasOffer h offer) →
    m.ActsAsPlain s inputs

/-- D-01 (7, 7.1). Unless it is sent a valid request with a valid offer, a server does just what it
does without the extension. So it upgrades a request whose offers all have an unknown, repeated or
ill-valued parameter, and names no extension (H-01, H-08). -/
theorem bad_offer_declined : D01 Deflate.model := fun _ _ => server_declines

example : ∀ bad ∈ [b#"; x", b#"; server_max_window_bits=08", b#"; client_max_window_bits=16",
      b#"; client_max_window_bits; client_max_window_bits=9"],
    ∀ offer, ¬ Spells (extensionToken ++ bad) offer := by
  simp only [← validOffer_iff, ← Option.eq_none_iff_forall_ne_some]; decide +kernel

def D02 (m : Deflate.Machine Setup) : Prop :=
  ∀ (s : Setup) h, s.cfg.role = .server → s.Takes h → (∃ offer, HasOffer h offer) →
    ∃ subprotocol key offer answer, ∃ response : Head,
      m.Agrees s h [.usual (.opened subprotocol), .usual (.head response.encode)] answer ∧
      h.keys = [key] ∧ response.WellFormed ∧ response.Switches (acceptValue s.hash key) ∧
      HasAnswer response answer ∧ HasOffer h offer ∧ answer.Fits offer

/-- D-02 (5, 7.1). If any offer is valid, the server's 101 has one element, which is a valid answer
that fits a valid offer. It then goes on under the terms of that answer. -/
theorem answer_fits_offer : D02 Deflate.model := fun _ _ role takes ⟨_, offered⟩ =>
  server_agrees role takes offered

example : HasOffer (Deflate.Sample.request b#"x, permessage-deflate ;client_max_window_bits= \"9\"")
    { clientMaxWindowBits := some (some 1) } := by unfold HasOffer Spells; decide +kernel

def D03 (m : Deflate.Machine Setup) : Prop :=
  ∀ s : Setup, s.cfg.role = .client → s.FitRequest →
    (∃ request : Head, (m.start s).2 = [.usual (.head request.encode)] ∧ request.WellFormed ∧
      request.IsValidRequest ∧ NamesOnly request s.wishes.offer) ∧
    (∀ h, s.Reads h → h.extensions ≠ [] →
      (∀ answer, HasAnswer h answer → ¬ answer.Fits s.wishes.offer) → m.FailsOn s h) ∧
    (∀ h answer subprotocol, s.Reads h → h.Switches (acceptValue s.hash s.key) →
      h.Chooses s.subprotocols subprotocol → HasAnswer h answer → answer.Fits s.wishes.offer →
      m.Agrees s h [.usual (.opened subprotocol)] answer) ∧
    ∀ inputs, (∀ h, s.Reads h → h.encode <+: received inputs → h.extensions = []) →
      m.ActsAsPlain s inputs

/-- D-03 (5, 7). A client sends a valid request with one valid offer. It fails on any extension but
one valid answer that fits, and goes on under the terms of each such answer, with or without
`client_no_context_takeover`. With no answer it does just what it does without the extension. -/
theorem client_checks_answer : D03 Deflate.model := fun _ role fit =>
  ⟨client_offers role fit, fun _ => client_fails role fit,
    fun _ _ _ reads switches chooses answers fits =>
      client_agrees role fit reads switches answers fits chooses,
    fun _ => client_declined role fit⟩

example : Parameters.Fits { clientNoContextTakeover := true } Deflate.Sample.client.wishes.offer := by
  decide

/-! ## Once it is agreed -/

open Deflate.Sample (hello deflated again terms)

def D04 (m : Deflate.Machine Terms) : Prop :=
  ∀ t : Terms,
    m.Writes t (fun f => f.rsv = if f.opcode = .text ∨ f.opcode = .binary then 4 else 0) ∧
    m.ClosesOnFaults t ∧
    ∀ (h : Header) past frames rest, h.rsv = 4 → h.opcode ≠ .text ∧ h.opcode ≠ .binary →
      (ValidFrames t.start frames → NoClose frames →
        m.Reports t past (encodeAll frames ++ h.byte0 :: rest)
          ((messages (t.start.events frames)).map .message ++ [.failed .strayRsv1])) ∧
      ∀ kind payload, Carries t.role kind frames payload false →
        t.Admits kind (inflate past payload).data →
        m.Reports t past (encodeAll frames ++ h.byte0 :: rest) [.failed .strayRsv1]

/-- D-04 (6, 6.1). It sets RSV1 on just the first frame of each message. RSV1 on any other frame
fails the connection: between messages, inside an uncompressed one, or inside a compressed one.
With no agreement, D-01 and D-03 leave RSV1 to F-07. -/
theorem rsv1_only_starts_message : D04 agreedModel := fun t =>
  ⟨writes_rsv1, closesOnFaults, fun _ _ _ _ rsv stray =>
    ⟨fun valid lasts => reports fun _ _ =>
      (hear_uncompressed t.start_suits valid lasts _).trans (congrArg _ (hear_stray rsv stray _)),
    fun _ _ carries admits => reports fun _ covers =>
      (carries.hear_start covers admits).elim fun _ hears => (hears _).trans (hear_stray rsv stray _)⟩⟩

def D05 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) past,
    (∀ kind payload data, Decompresses past payload data → t.Accepts kind data →
      m.Inflates t past kind payload data) ∧
    m.Sends t fun data body => Decompresses past body data

/-- D-05 (7.2.1, 7.2.2). A message is what its fragments inflate to, joined and with the tail added,
wherever they are cut. Each fragment that is sent inflates to the call's data and ends with an empty
stored block. By `Decompresses.join`, so does the message that they make. -/
theorem message_is_inflated_fragments : D05 agreedModel := fun _ past =>
  ⟨fun _ _ _ => inflates, sends fun data => (deflate_decompresses past data).1⟩

example : Decompresses [] deflated hello := Deflate.Sample.decompresses

def D06 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) past kind first second data more,
    EndsWithFinalBlock first → inflate past first = { data } →
    Decompresses (past ++ data) second more → t.Accepts kind (data ++ more) →
    m.Inflates t past kind (first ++ second) (data ++ more)

/-- D-06 (7.2.1, 7.2.3.4). The bytes after a final block are read as further blocks, which may refer
to all before them. Such a message may be part of the history of any of these properties. -/
theorem final_block_ends_nothing : D06 agreedModel := fun _ _ _ _ _ _ _ ends first second =>
  inflates (second.after ends.whole first)

example : EndsWithFinalBlock Deflate.Sample.final ∧ inflate [] Deflate.Sample.final = { data := hello } := by
  decide +kernel

def D07 (m : Deflate.Machine Terms) : Prop :=
  ∀ t : Terms,
    (∀ past kind frames payload data, Carries t.role kind frames payload true →
      Decompresses past payload data → t.Accepts kind data →
      ∀ next later second more, Carries t.role next later second true →
        Decompresses (if t.keepsWindow then past ++ data else []) second more → t.Accepts next more →
        m.Reports t past (encodeAll frames ++ encodeAll later)
          [.message ⟨kind, data⟩, .message ⟨next, more⟩]) ∧
    m.Sends t fun data body => Decompresses [] body data

/-- D-07 (7.2.1, 7.2.2). A message may refer to all earlier compressed ones, unless the sender's
`no_context_takeover` was agreed. What is sent inflates from an empty window. -/
theorem window_outlives_message : D07 agreedModel := fun _ =>
  ⟨fun _ _ _ _ _ carries first accepts _ _ _ _ later second also =>
    (inflates second also _ later).after carries first accepts,
  sends fun data => (deflate_decompresses [] data).1⟩

example : Decompresses hello again hello := Deflate.Sample.decompresses_again

def D08 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) (answer : Parameters),
    (∀ past kind payload, Closed payload →
      keepsTo (answer.window t.role.peer) past.length (tokensOf payload) →
      t.Accepts kind (inflate past payload).data →
      m.Inflates t past kind payload (inflate past payload).data) ∧
    m.Sends t fun _ body => ∀ length distance, .copy length distance ∈ tokensOf body →
      distance ≤ answer.window t.role

/-- D-08 (7.2.1, 7.2.2). Under any answer, each distance within the peer's window is followed, and
none that is sent passes its own. -/
theorem distances_keep_to_window : D08 agreedModel := fun _ answer =>
  ⟨fun _ _ _ closed keeps => inflates <| decompresses_iff.mpr
    ⟨closed, by rw [← sound_of_keepsTo (window_le answer _) keeps]⟩,
  sends fun data _ _ mem => absurd mem ((deflate_decompresses [] data).2 _ _)⟩

example : keepsTo 5 5 (tokensOf again) ∧ keepsTo 4 5 (tokensOf again) = false := by decide +kernel

def D09 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) past payload,
    (∀ data, Decompresses past payload data → data.length ≤ t.limit →
      if Utf8.Valid data then m.Inflates t past .text payload data
      else m.Rejects t past .text payload true .badText) ∧
    ∀ fin, ¬ Utf8.Viable ((inflate past payload).data.take t.limit) →
      m.Rejects t past .text payload fin .badText

/-- D-09 (6.1). A compressed text is delivered just if it inflates to UTF-8. It fails with the frame
that inflates to a byte that no UTF-8 could have there. -/
theorem inflated_text_is_utf8 : D09 agreedModel := fun t past payload => by
  have early {fin} (bad : ¬ Utf8.Viable ((inflate past payload).data.take t.limit)) :
    agreedModel.Rejects t past .text payload fin .badText := rejects (if_pos ⟨rfl, bad⟩)
  refine ⟨fun data decompresses fits => ?_, fun _ => early⟩
  split
  next valid => exact inflates decompresses ⟨fits, fun _ => valid⟩
  next invalid =>
    by_cases viable : Utf8.Viable data
    · exact fun _ _ carries => reports fun _ covers =>
        (carries.hear_data covers decompresses ⟨fits, fun _ => viable⟩).elim fun _ hears =>
          (hears.2 _).trans (if_neg fun valid => invalid (valid rfl))
    · exact early (by rwa [(decompresses_iff.mp decompresses).2, List.take_of_length_le fits])

example : ¬ Utf8.Valid deflated ∧ Utf8.Valid hello := by decide +kernel

def D10 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) past payload,
    (∀ data, Decompresses past payload data → data.length ≤ t.limit →
      m.Inflates t past .binary payload data) ∧
    ∀ kind fin, t.limit < (inflate past payload).data.length →
      (kind = .text → Utf8.Viable ((inflate past payload).data.take t.limit)) →
      m.Rejects t past kind payload fin .tooLong

/-- D-10 (RFC 6455, 10.4). The limit binds the inflated size, and not the compressed one. The frame
that passes it fails the connection. `holds_window_and_limit` bounds what is inflated until then. -/
theorem limit_binds_inflated_size : D10 agreedModel := fun _ _ _ =>
  ⟨fun _ decompresses fits => inflates decompresses ⟨fits, nofun⟩,
    fun _ _ long viable => rejects ((if_neg fun bad => bad.2 (viable bad.1)).trans (if_pos long))⟩

def D11 (m : Deflate.Machine Terms) : Prop :=
  ∀ (t : Terms) past others kind frames payload data, t.Uncompressed others →
    Carries t.role kind frames payload true → Decompresses past payload data → t.Accepts kind data →
    m.Reports t past (encodeAll others ++ encodeAll frames)
      ((messages (t.start.events others)).map .message ++ [.message ⟨kind, data⟩])

/-- D-11 (6, 7.2.2). Uncompressed messages are delivered as they are. Neither they nor Pings and
Pongs, before a compressed message or between its fragments, change what it inflates to. -/
theorem other_frames_leave_compression : D11 agreedModel :=
  fun _ _ _ _ _ _ _ plain carries decompresses accepts _ _ inputs history lasts same => by
    simpa using inflates decompresses accepts _ carries _ _ inputs (history.plain plain) lasts (by simpa)

def D12 (m : Deflate.Machine Terms) : Prop :=
  ∀ t : Terms,
    (∀ past kind, m.Inflates t past kind [0] []) ∧
    (∀ past kind frames payload data key, Carries t.role kind frames payload false →
      Sendable t.role key [] → Decompresses past payload data → t.Accepts kind data →
      m.Reports t past (encodeAll (frames ++ [.make true .continuation key []])) [.message ⟨kind, data⟩]) ∧
    m.RefusesAsPlain t ∧ m.Sends t fun data body => data = [] → body = [0]

/-- D-12 (7.2.3.6). The byte 00 is an empty message, and an empty fragment may end a message or, by
`Carries`, stand anywhere in it. Such messages may be part of the history of any of these
properties. No further call is refused, and one with no data is sent as 00. -/
theorem empty_messages_pass : D12 agreedModel := fun _ =>
  ⟨fun past _ => inflates (deflate_decompresses past []).1 ⟨Nat.zero_le _, fun _ => Utf8.valid_nil⟩,
    fun _ _ _ payload _ key carries sendable decompresses accepts =>
      inflates decompresses accepts _ (payload.append_nil ▸ carries.next true key [] sendable),
    refusesAsPlain, sends (by rintro _ rfl; rfl)⟩

def D13 (m : Deflate.Machine Terms) : Prop :=
  ∀ t : Terms, m.ClosesOnFaults t ∧
    ∀ past kind payload, (∀ data, ¬ Decompresses past payload data) →
      ∃ fault, m.Rejects t past kind payload true fault ∧
        (t.Admits kind (inflate past payload).data → fault = .corrupt)

/-- D-13 (RFC 1951, 3.2). A message that is corrupt, or that the tail does not end with an empty
stored block, fails the connection and is not delivered. Only a fault in the bytes that it has
inflated to is named first. Each fault is sent in a Close, unless one was sent. -/
theorem corrupt_stream_fails : D13 agreedModel := fun t => ⟨closesOnFaults, fun past kind payload corrupt => by
  cases faulty : dataFault t.limit kind (inflate past payload).data with
  | some fault => exact ⟨fault, rejects faulty, fun admits => nomatch faulty ▸ dataFault_none.mpr admits⟩
  | none => exact ⟨_, fun _ _ carries => reports fun _ covers =>
      carries.hear_corrupt covers (dataFault_none.mp faulty) corrupt _, fun _ => rfl⟩⟩

example : ¬ Closed [] ∧ ¬ Closed deflated.dropLast ∧ (inflate [] again).corrupt := by decide +kernel

end Wsfuzz
