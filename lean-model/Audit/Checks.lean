import Audit.Judge
import Lean

/-! What the audit demands of the catalogue's theorems, of those on the judge, of every declaration
and of every file. -/

open Lean

namespace Audit

/-- The part of a catalogue entry that concerns the proofs. -/
structure Property where
  id : String
  theorems : List String
  monitor_only : Bool
  deriving FromJson

abbrev Check := StateT (Array String) CoreM

def object (complaint : String) : Check Unit := modify (·.push complaint)

def allowedAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

def checkAxioms (name : Name) : Check Unit := do
  for used in ← collectAxioms name do
    unless allowedAxioms.contains used do object s!"{name} rests on the axiom {used}"

def moduleOf (env : Environment) (name : Name) : Name :=
  (env.getModuleIdxFor? name).elim .anonymous (env.header.moduleNames[·.toNat]!)

/-- The statement of a theorem that must exist. -/
def statementOf (name : Name) : Check (Option Expr) := do
  let some (.thmInfo info) := (← getEnv).find? name
    | object s!"there is no theorem {name}"; return none
  checkAxioms name
  return info.type

/-- A theorem says `P model` and a refutation `¬ P wrong`, for one predicate `P` that is named after
the property. `F07_binds` is the refutation for `F07`. -/
def checkTheorem (id : String) (name : Name) : Check Unit := do
  let env ← getEnv
  let some statement ← statementOf name | return
  unless (← findDocString? env name).any (·.contains id) do
    object s!"the docstring of {name} lacks {id}"
  let stem := s!"Wsfuzz.{id.replace "-" ""}"
  let .app (.const predicate _) subject := statement
    | object s!"{name} is not of the form `{stem} model`"
  unless predicate.toString.startsWith stem do object s!"{name} proves {predicate}, not {stem}"
  unless subject.constName?.any fun c => (`Wsfuzz.Spec).isPrefixOf (moduleOf env c) do
    object s!"{name} is not about a definition in Wsfuzz/Spec"
  let refutation := predicate.appendAfter "_binds"
  let some denial ← statementOf refutation | return
  unless denial.not?.any (·.isAppOf predicate) do object s!"{refutation} does not deny {predicate}"

def checkProperty (p : Property) : Check Unit := do
  if p.theorems.isEmpty then object "no theorem is named"
  for name in p.theorems do checkTheorem p.id (`Wsfuzz ++ name.toName)

/-- Each wrong machine is put before the judge: a theorem says that it is `Caught`, or that it
`Passes`. -/
def checkWrongMachines : Check Unit := do
  let header := (← getEnv).header
  let mut machines := #[]
  let mut judged : Array Name := #[]
  for module in header.moduleNames, data in header.moduleData do
    unless (`Wsfuzz.Refutation).isPrefixOf module do continue
    for info in data.constants do
      if [`Wsfuzz.Machine, `Wsfuzz.Handshake.Machine, `Wsfuzz.Deflate.Machine].any
          info.type.isAppOf then
        machines := machines.push info.name
      if [`Wsfuzz.Library.Caught, `Wsfuzz.Library.Passes, `Wsfuzz.Handshake.Caught,
          `Wsfuzz.Handshake.Passes, `Wsfuzz.Deflate.Caught, `Wsfuzz.Deflate.CaughtNegotiating].any
          info.type.isAppOf then
        judged := judged ++ info.type.getUsedConstants
  for machine in machines do
    unless judged.contains machine do object s!"no theorem says whether {machine} is caught"

def checkJudge : Check Unit := do
  for name in judgeTheorems do discard <| statementOf (`Wsfuzz ++ name)
  checkWrongMachines

/-- The code that runs must be the code that the kernel saw. -/
def checkDeclaration (info : ConstantInfo) : Check Unit := do
  let env ← getEnv
  let name := info.name
  -- The compiler's own copy of a recursive definition.
  if (Compiler.isUnsafeRecName? name).isSome then return
  if info.isUnsafe then object s!"{name} is unsafe"
  else if info.isPartial || info matches .opaqueInfo _ then object s!"{name} is partial or opaque"
  else if (Compiler.getImplementedBy? env name).isSome then object s!"{name} has implemented_by"
  else if isExtern env name then object s!"{name} is extern"
  checkAxioms name

def checkDeclarations : Check Unit := do
  let header := (← getEnv).header
  for module in header.moduleNames, data in header.moduleData do
    if module.getRoot == `Wsfuzz then data.constants.forM checkDeclaration

/-- Each module in the current folder, with its imports. -/
def readModules : IO (Array (Name × Array Name)) := do
  let files ← System.FilePath.walkDir "." (enter := fun p => pure (p.fileName != some ".lake"))
  (files.filter (·.extension == some "lean")).mapM fun file => do
    let header ← parseImports' (← IO.FS.readFile file) file.toString
    let parts := (file.withExtension "").components.drop 1
    return (parts.foldl .str .anonymous, header.imports.map (·.module))

/-- A proof that nothing imports is never checked. What is compiled into the fuzzers imports only
the definitions, so that it is small and builds without the proofs. -/
def checkImports : Check Unit := do
  let loaded := (← getEnv).header.moduleNames
  let modules ← readModules
  for (module, imports) in modules do
    let isUsed := if module.getRoot == `Wsfuzz then loaded.contains module
      else module.components.getLast? == some `Main || modules.any (·.2.contains module)
    unless isUsed do object s!"{module} is never imported"
    if (`Wsfuzz.Spec).isPrefixOf module || (`Wsfuzz.Export).isPrefixOf module then
      for other in imports do
        unless [`Init, `Wsfuzz.Spec, `Wsfuzz.Export].any (·.isPrefixOf other) do
          object s!"{module} imports {other}"

/-- Prints the complaints of a check, and tells whether there was none. -/
def passes (subject : String) (check : Check Unit) : CoreM Bool := do
  let (_, complaints) ← check.run #[]
  for complaint in complaints do IO.println s!"{subject}: {complaint}"
  return complaints.isEmpty

def audit (catalogue : System.FilePath) : CoreM Unit := do
  let properties : List Property ←
    IO.ofExcept (Json.parse (← IO.FS.readFile catalogue) >>= fromJson?)
  let (exempt, due) := properties.partition (·.monitor_only)
  let proved ← due.filterM fun p => passes p.id (checkProperty p)
  let judged ← passes "judge" checkJudge
  let sound ← passes "model" (do checkDeclarations; checkImports)
  IO.println s!"{proved.length} of {due.length} properties proved, each refuted for a wrong model; \
    monitor only: {exempt.map (·.id)}"
  if judged then IO.println s!"{judgeTheorems.length} theorems on the judge of other libraries"
  unless judged && sound && proved.length == due.length do throwError "the audit failed"

end Audit
