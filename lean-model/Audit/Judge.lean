/-! The theorems on the three judges that the audit demands, all in the namespace `Wsfuzz`. -/

def Audit.frameJudgeTheorems : List Lean.Name := .map (.str `Library) [
  "allowed_must_of_strict",
  "free_allowed", "model_is_free", "model_allowed", "model_reads_allowed",
  "model_allowed_with_fixed_keys",
  "allowed_delivers_only_valid", "allowed_loses_none", "allowed_answers_ping",
  "allowed_answers_close", "allowed_sends_valid_frames", "allowed_no_data_after_close",
  "allowed_uses_fresh_keys",
  "model_not_caught", "lawful_iff_demands", "no_demand_is_idle",
  "plain_judged_as_before", "allowed_among_iff_alone", "free_allowed_among", "model_allowed_among",
  "stretch_keeps_deliveries", "short_write_binds", "pong_in_a_frame_binds", "callback_binds",
  "other_connection_binds"]

def Audit.handshakeJudgeTheorems : List Lean.Name := .map (.str `Handshake) [
  "allowed_must_of_strict", "from_start_must_of_strict",
  "free_allowed", "model_allowed", "model_allowed_from_start", "model_reads_allowed",
  "lenient_reads_plain_heads", "allowed_server_upgrades_rightly", "allowed_client_opens_rightly",
  "model_not_caught", "no_demand_is_idle"]

def Audit.deflateJudgeTheorems : List Lean.Name := .map (.str `Deflate) [
  "allowed_must_of_strict", "unagreed_judged_as_before", "uncompressed_judged_as_before",
  "plain_judged_as_before", "model_sends_sound_messages",
  "model_negotiates", "flaws_are_real", "refusal_is_due", "accused_sender_breaks_agreement",
  "agreement_fits_offer", "allowed_answer_fits_offer", "sound_messages_inflate",
  "allowed_sender_keeps_agreement", "window_binds", "context_binds", "no_demand_is_idle",
  "no_client_demand_is_idle"]

def Audit.judgeTheorems : List Lean.Name :=
  frameJudgeTheorems ++ handshakeJudgeTheorems ++ deflateJudgeTheorems
