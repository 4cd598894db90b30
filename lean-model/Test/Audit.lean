import Audit.Judge
import Test.Harness

/-! The audit is run on a small project with one fault of each kind, and must name just those. -/

namespace Test.Audit

def definitions := "namespace Wsfuzz
def model := 1
partial def spins (n : Nat) : Nat := spins (n + 1)
unsafe def risky := 0
@[implemented_by model] def swapped := 2
@[extern \"elsewhere\"] def foreign (n : Nat) := n"

def wrongMachines := "namespace Wsfuzz
structure Machine where fault : Nat
def Library.Caught (m : Machine) := m.fault = 1
def judged : Machine := ⟨1⟩
def overlooked : Machine := ⟨1⟩
theorem judged_caught : Library.Caught judged := rfl
structure Handshake.Machine where fault : Nat
def Handshake.Passes (m : Machine) := m.fault = 0
def excused : Handshake.Machine := ⟨0⟩
def forgotten : Handshake.Machine := ⟨1⟩
theorem excused_passes : Handshake.Passes excused := rfl
structure Deflate.Machine (Fault : Type) where fault : Fault
def unseen : Deflate.Machine Nat := ⟨1⟩"

/-- The first is missing, and the second is not proved. -/
def judgeTheorems := String.join <| _root_.Audit.judgeTheorems.tail.mapIdx fun n name =>
  s!"theorem {name} : True := {if n = 0 then "trust" else "trivial"}\n"

/-- A property, sound but for the parts that are overridden. -/
def property (n : Nat) (doc := s!"T-{n}") (claim := s!"T{n} model") (proof := "rfl")
    (refutation := s!"theorem T{n}_binds : ¬ T{n} 0 := nofun") :=
  s!"def T{n} (m : Nat) := m = 1\n/-- {doc} -/ theorem t{n} : {claim} := {proof}\n{refutation}\n"

def theorems := "import Wsfuzz.Refutation\nimport Wsfuzz.Spec.Model\nnamespace Wsfuzz\n"
  ++ "axiom trust {p : Prop} : p\n"
  ++ judgeTheorems
  ++ property 0
  ++ property 1 (doc := "Says nothing.")
  ++ property 2 (refutation := "")
  ++ property 3 (proof := "trust")
  ++ property 4 (refutation := "theorem T4_binds : ¬ T4 0 := sorry")
  ++ property 5 (refutation := "theorem T5_binds : ¬ False := id")
  ++ property 6 (claim := "True") (proof := "trivial")
  ++ property 7 (claim := "T0 model")
  ++ property 8 (claim := "T8 1")

def entry (id theorems : String) (monitorOnly := false) :=
  s!"\{\"id\": \"{id}\", \"theorems\": [{theorems}], \"monitor_only\": {monitorOnly}}"

def catalogue := toString <| (List.range 10).map (fun n => entry s!"T-{n}" s!"\"t{n}\"")
  ++ [entry "U-0" "", entry "U-1" "" (monitorOnly := true)]

def complaints := [
  "T-1: the docstring of Wsfuzz.t1 lacks T-1",
  "T-2: there is no theorem Wsfuzz.T2_binds",
  "T-3: Wsfuzz.t3 rests on the axiom Wsfuzz.trust",
  "T-4: Wsfuzz.T4_binds rests on the axiom sorryAx",
  "T-5: Wsfuzz.T5_binds does not deny Wsfuzz.T5",
  "T-6: Wsfuzz.t6 is not of the form `Wsfuzz.T6 model`",
  "T-7: Wsfuzz.t7 proves Wsfuzz.T0, not Wsfuzz.T7",
  "T-8: Wsfuzz.t8 is not about a definition in Wsfuzz/Spec",
  "T-9: there is no theorem Wsfuzz.t9",
  "U-0: no theorem is named",
  "judge: there is no theorem Wsfuzz.Library.allowed_must_of_strict",
  "judge: Wsfuzz.Library.free_allowed rests on the axiom Wsfuzz.trust",
  "judge: no theorem says whether Wsfuzz.overlooked is caught",
  "judge: no theorem says whether Wsfuzz.forgotten is caught",
  "judge: no theorem says whether Wsfuzz.unseen is caught",
  "model: Wsfuzz.Library.free_allowed rests on the axiom Wsfuzz.trust",
  "model: Wsfuzz.spins is partial or opaque",
  "model: Wsfuzz.risky is unsafe",
  "model: Wsfuzz.swapped has implemented_by",
  "model: Wsfuzz.foreign is extern",
  "model: Wsfuzz.trust rests on the axiom Wsfuzz.trust",
  "model: Wsfuzz.t3 rests on the axiom Wsfuzz.trust",
  "model: Wsfuzz.T4_binds rests on the axiom sorryAx",
  "model: Wsfuzz.Spec.Stray is never imported",
  "model: Wsfuzz.Spec.Stray imports Lean",
  "model: Stray is never imported",
  "1 of 11 properties proved, each refuted for a wrong model; monitor only: [U-1]"]

def run : Suite Unit := do
  let here ← IO.currentDir
  let result ← (IO.FS.withTempDir fun root => do
    let project := root / "lean-model"
    IO.FS.createDirAll (project / "Wsfuzz/Spec")
    IO.FS.createDirAll (root / "fuzz")
    IO.FS.writeFile (root / "fuzz/catalogue.json") catalogue
    IO.FS.writeFile (project / "Wsfuzz/Spec/Stray.lean") "import Lean"
    IO.FS.writeFile (project / "Stray.lean") ""
    let command : IO.Process.SpawnArgs := {
      cmd := ← lean, cwd := project
      env := #[("LEAN_PATH", s!"{project}:{here}/.lake/build/lib/lean")] }
    for (path, text) in [("Wsfuzz/Spec/Model", definitions), ("Wsfuzz/Refutation", wrongMachines),
        ("Wsfuzz", theorems)] do
      IO.FS.writeFile (project / s!"{path}.lean") text
      discard <| IO.Process.run { command with args := #["-o", s!"{path}.olean", s!"{path}.lean"] }
    IO.Process.output { command with args := #[s!"{here}/Audit/Main.lean"] } : IO _)
  let said := (linesOf result.stdout).filter (!·.endsWith "the audit failed")
  expectEq "the audit names every fault" (complaints.filter (· ∉ said)) []
  expectEq "the audit names nothing else" (said.filter (· ∉ complaints)) []
  expectEq "the audit fails" result.exitCode 1

end Test.Audit
