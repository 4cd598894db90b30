import Wsfuzz.Spec.Library.Handshake.Allowed

/-! `Allowed` as the conjunction of the role's demands. -/

namespace Wsfuzz.Handshake

variable {e : Exchange} {level : Library.Level}

theorem allowed_server (role : e.role = .server) : Allowed level e ↔
    e.ActsOnlyWhenOpen ∧ e.WaitsForHead level ∧ e.RequestIsSound level ∧ e.AnswerIsValid level ∧
    e.TellsOutcome ∧ e.AcceptIsRight level ∧ e.ChoosesOfferedSubprotocol level ∧ e.ReportsItsChoice ∧
    e.ChoosesOfferedExtensions level ∧ e.TakesValidRequest level ∧ e.RefusesWithStatus level ∧
    e.NamesItsVersions level ∧ e.AddsNoLine level := by
  simp [Allowed, Exchange.unmet, Exchange.demands, role]

theorem allowed_client (role : e.role = .client) : Allowed level e ↔
    e.ActsOnlyWhenOpen ∧ e.AddsNoLine level ∧ e.RequestIsValid ∧ e.WaitsForResponse ∧
    e.WaitsForHead level ∧ e.ResponseIsSound level ∧ e.ReportsTheChoice ∧ e.FailsOnFlaw ∧
    e.TakesValidResponse level := by
  simp [Allowed, Exchange.unmet, Exchange.demands, role]

end Wsfuzz.Handshake
