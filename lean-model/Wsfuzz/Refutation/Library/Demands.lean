import Wsfuzz.Spec.Library.Allowed

/-! No demand of `Allowed` is idle: for each there is a trace that it alone rejects. -/

namespace Wsfuzz.Library

inductive Demand
  | deliversMessages | reportsPings | reportsPongs | refusesInvalid | endsWithCause
  | failsWithFittingCode | answersPing | answersClose | reportsClose | reportsLostTransport
  | takesValidCalls | sendsMessages | sendsPingsAndPongs | sendsClose | staysSilent
  | sendsValidFrames | usesFreshKeys | respectsOwnClose | statesAdvance | makesProgress
  deriving DecidableEq

def Demand.Holds (c : Case) : Demand → Prop
  | .deliversMessages => c.past.Live → c.DeliversMessages
  | .reportsPings => c.past.Live → c.ReportsPings
  | .reportsPongs => c.past.Live → c.ReportsPongs
  | .refusesInvalid => c.past.Live → c.RefusesInvalid
  | .endsWithCause => c.past.Live → c.EndsWithCause
  | .failsWithFittingCode => c.past.Live → c.FailsWithFittingCode
  | .answersPing => c.past.Live → c.AnswersPing
  | .answersClose => c.past.Live → c.AnswersClose
  | .reportsClose => c.past.Live → c.ReportsClose
  | .reportsLostTransport => c.past.Live → c.ReportsLostTransport
  | .takesValidCalls => c.past.Live → c.TakesValidCalls
  | .sendsMessages => c.past.Live → c.SendsMessages
  | .sendsPingsAndPongs => c.past.Live → c.SendsPingsAndPongs
  | .sendsClose => c.past.Live → c.SendsClose
  | .staysSilent => ¬ c.past.Live → c.StaysSilent
  | .sendsValidFrames => c.SendsValidFrames
  | .usesFreshKeys => c.UsesFreshKeys
  | .respectsOwnClose => c.RespectsOwnClose
  | .statesAdvance => c.StatesAdvance
  | .makesProgress => c.MakesProgress

instance (c : Case) (d : Demand) : Decidable (d.Holds c) := by
  cases d <;> dsimp only [Demand.Holds] <;> infer_instance

instance {P : Demand → Prop} [DecidablePred P] : Decidable (∀ d, P d) :=
  decidable_of_iff (∀ n < 20, P (.ofNat n))
    ⟨fun h d => d.ofNat_ctorIdx ▸ h d.ctorIdx (by cases d <;> decide), fun h _ _ => h _⟩

/-- These are all the demands that there are. -/
theorem lawful_iff_demands {c : Case} : c.Lawful ↔ ∀ d : Demand, d.Holds c := by
  have each : (∀ d : Demand, d.Holds c) ↔ ∀ d ∈ [Demand.deliversMessages, .reportsPings,
      .reportsPongs, .refusesInvalid, .endsWithCause, .failsWithFittingCode, .answersPing,
      .answersClose, .reportsClose, .reportsLostTransport, .takesValidCalls, .sendsMessages,
      .sendsPingsAndPongs, .sendsClose, .staysSilent, .sendsValidFrames, .usesFreshKeys,
      .respectsOwnClose, .statesAdvance, .makesProgress], d.Holds c :=
    ⟨fun h d _ => h d, fun h d => h d (by revert d; decide)⟩
  rw [each]
  by_cases live : c.past.Live <;> simp [Case.Lawful, Case.WhileLive, Demand.Holds, live, and_assoc]

/-- At the strict level, the trace meets every demand but this one. -/
def Demand.AloneRejects (d : Demand) (script : Script) (trace : Trace) : Prop :=
  trace.length = script.steps.length ∧ ∀ other : Demand,
    (∀ c ∈ cases {} .strict script.role {} (script.turns trace), other.Holds c) ↔ other ≠ d
  deriving Decidable

/-- A client's steps, each with its acts. Its frames are masked with a key of zeros. -/
private def Demand.witness : Demand → List (Step × List Act) :=
  let sent (first : UInt8) (payload : List UInt8) : Act :=
    .wrote ([first, 0x80 + .ofNat payload.length, 0, 0, 0, 0] ++ payload)
  fun
  | .deliversMessages => [(.read [0x82, 0], [])]
  | .reportsPings => [(.read [0x89, 0], [sent 0x8A []])]
  | .reportsPongs => [(.read [0x8A, 0], [])]
  | .refusesInvalid => [(.read [0xC2, 0], [])]
  | .endsWithCause => [(.read [0x02, 0], [.failure])]
  | .failsWithFittingCode => [(.read [0xC2, 0], [.failure, sent 0x88 (bigEndian 2 1007)])]
  | .answersPing => [(.read [0x89, 0], [.ping []])]
  | .answersClose => [(.read [0x88, 0], [.close 1005 []])]
  | .reportsClose => [(.read [0x88, 0], [sent 0x88 []])]
  | .reportsLostTransport => [(.eof, [])]
  | .takesValidCalls => [(.call (.ping []), [.refused])]
  | .sendsMessages => [(.call (.start .binary true [1]), [sent 0x82 [2]])]
  | .sendsPingsAndPongs => [(.call (.ping []), [])]
  | .sendsClose => [(.call (.close 1001 []), [sent 0x88 (bigEndian 2 1000)])]
  | .staysSilent => [(.read [0xC2, 0], [.failure]), (.read [0x82, 0], [.message ⟨.binary, []⟩])]
  | .sendsValidFrames => [(.call (.ping []), [sent 0xC9 []])]
  | .usesFreshKeys => .replicate 4 (.call (.ping []), [sent 0x89 []])
  | .respectsOwnClose => [(.call .emptyClose, [sent 0x88 [], sent 0x88 []])]
  | .statesAdvance => [(.call .emptyClose, [sent 0x88 [], .state .closing, .state .open])]
  | .makesProgress => [(.read [0x82], [.stalled])]

/-- Without any one of the twenty demands, `Allowed` would let a wrong trace through. -/
theorem no_demand_is_idle (d : Demand) : ∃ script trace, d.AloneRejects script trace :=
  ⟨⟨.client, 9, d.witness.map (·.1)⟩, d.witness.map (·.2), by revert d; decide +kernel⟩

end Wsfuzz.Library
