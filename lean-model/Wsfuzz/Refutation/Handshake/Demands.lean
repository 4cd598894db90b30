import Wsfuzz.Spec.Library.Handshake.Allowed
import Wsfuzz.Thm.Handshake.Samples

/-! No demand on a handshake is idle: for each there is an exchange that it alone rejects. -/

namespace Wsfuzz.Handshake

open Handshake.Sample

/-- The names of all the demands that it does not meet at the strict level. -/
def Exchange.allUnmet (e : Exchange) : List String := ((e.demands .strict).filter (!·.2)).map (·.1)

private def served (theirs : Head := request) (ours : Bytes := (response).encode)
    (opened : Option Bytes := some []) : Exchange :=
  { role := .server, received := theirs.encode, before := {}, after := { written := ours, opened }
    hash := server.hash }

private def asked (received : Bytes := []) (opened : Option Bytes := none)
    (written : Bytes := (request).encode) : Exchange :=
  { role := .client, received, before := { written }, after := { written, opened }, hash := client.hash }

/-- In the order of the role's demands. -/
private def witnesses : Role → List Exchange
  | .server => [
    { served with received := [], after := { acted := true } },
    { served with received := [], before := { opened := some [] }, after := { opened := some [] } },
    served (request (version := b#"8")),
    served (ours := (response [⟨b#"content-length", b#"0"⟩]).encode),
    served (opened := none),
    served (ours := (response (accept := b#"qufb")).encode),
    served (ours := (response [protocol b#"a"]).encode) (opened := b#"a"),
    served (opened := b#"a"),
    served (ours := (response [extension b#"e"]).encode),
    served (ours := []) (opened := none),
    served ⟨b#"GET / HTTP/1.1", []⟩ [] none,
    served (request (version := b#"8")) b#"HTTP/1.1 400 \r\n\r\n" none,
    { served ⟨b#"GET", []⟩ b#"\nInjected" none with strings.fields := [(b#"x", b#"\nInjected")] }]
  | .client => [
    { asked (written := []) with after.acted := true },
    { asked (written := b#"\nInjected") with strings.path := b#"\nInjected" },
    asked (written := b#"GET / HTTP/1.1\r\n\r\n"),
    asked (written := (request).encode ++ [0x89]),
    { asked (opened := some []) with before.opened := some [] },
    asked b#"HTTP/1.1 200 \r\n\r\n" (some []),
    asked (response).encode b#"a",
    asked b#"HTTP/1.1 101 \r\n\r\n",
    asked (response).encode]

/-- Without any one of a role's demands, `Allowed` would let a wrong handshake through. -/
theorem no_demand_is_idle (e : Exchange) :
    ∀ demand ∈ e.demands .strict, ∃ other : Exchange, other.role = e.role ∧ other.allUnmet = [demand.1] := by
  have alone : (witnesses e.role).map (fun other => (other.role, other.allUnmet)) =
      (e.demands .strict).map fun demand => (e.role, [demand.1]) := by
    unfold Exchange.demands
    cases e.role <;> simp only [List.map_cons, List.map_nil] <;> decide +kernel
  intro demand mem
  obtain ⟨other, -, same⟩ := List.mem_map.mp (alone ▸ List.mem_map_of_mem mem)
  exact ⟨other, Prod.mk.inj same⟩

end Wsfuzz.Handshake
