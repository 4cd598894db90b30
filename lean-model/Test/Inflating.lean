import Test.Harness
import Wsfuzz.Spec.Library.Deflate.Played

/-! The model with compression agreed: on a bomb, and before the judge of other libraries. -/

open Wsfuzz Wsfuzz.Deflate

namespace Test.Inflating

def config (role : Role) (limit : Nat) : Config := { role, limit, keys := fun n => ⟨1, 2, 3, .ofNat n⟩ }

/-! ## A bomb -/

/-- How zlib starts a run of zeros. Each 00 after it inflates to 1032 more. -/
def bombStart : List UInt8 :=
  [0xEC, 0xC1, 0x01, 0x01, 0x00, 0x00, 0x00, 0x80, 0x90, 0xFE, 0xAF, 0xEE, 0x08, 0x0A]

/-- A frame of 4 MiB that stands for 4 GiB. It ends in bytes that a parser would call corrupt. -/
def bomb (limit : Nat) (kind : Kind) (fin : Bool) : Suite Unit := do
  let name := s!"a bomb under a limit of {limit}"
  let setup : Setup := { cfg := config .client limit }
  let payload := bombStart ++ .replicate (2 ^ 22) 0 ++ .replicate 8 0xFF
  let wire := { Frame.make fin kind.opcode none payload with rsv := 4 : Frame }.encode.toByteArray
  let (state, early) := Deflate.read setup (.agreed (setup.terms {}) {}) (wire.extract 0 (wire.size - 1))
  let .agreed _ ⟨_, .active z⟩ := state | expect name false "  no message is in progress"
  expectEq s!"{name}: the bytes that are held" z.inflated.bytes.size limit
  expect name (z.parser.mode matches .symbol .. | .distance ..) "  it was parsed past the limit"
  let (_, late) := Deflate.read setup state (wire.extract (wire.size - 1) wire.size)
  let close := Frame.make true .close (setup.cfg.keys 0) (bigEndian 2 1009)
  expect name (early ++ late == #[⟨1, [.failed .tooLong, .plain (.sent close.encode)], .past .closed⟩])
    (reprStr (early ++ late))

/-! ## No false alarm -/

/-- Sound, corrupt, disputed and misplaced pieces of messages, and calls. -/
def steps (role : Role) : List Library.Step :=
  let frame (op : Opcode) (payload) (fin := true) (rsv : Fin 8 := 0) : Library.Step :=
    .read { Frame.make fin op (if role = .server then some ⟨9, 8, 7, 6⟩ else none) payload with rsv : Frame }.encode
  let text (payload) (fin := true) := frame .text payload fin 4
  let hello := [0xF2, 0x48, 0xCD, 0xC9, 0xC9, 0x07, 0x00]
  let final := 0xF3 :: hello.tail
  [text hello, text [0xF2, 0x00, 0x11, 0x00, 0x00], text [0], text [], text [7], text final,
    text (final ++ [0]), text (deflate true [0xE2]), text (deflate false [0xFF]) false,
    frame .binary (bombStart ++ [0]) false 4, text (hello.take 3) false,
    frame .continuation (hello.drop 3), frame .continuation [] false, frame .continuation [0] true 4,
    frame .text [0x61], frame .text [0x61] false, frame .ping [1], frame .ping [] true 4,
    frame .close [], .read [0xC1], .eof, .call (.start .text true [0x61]),
    .call (.start .binary false [1]), .call (.continuation true []), .call (.close 1000 [])]

/-- The same bytes, with each read cut in two. -/
def halved (script : List Library.Step) : List Library.Step :=
  script.flatMap fun
    | .read bytes => [.read (bytes.take (bytes.length / 2)), .read (bytes.drop (bytes.length / 2))]
    | other => [other]

/-- The model is allowed on each script of three such steps. -/
def allowed (cfg : Config) (answer : Parameters) : Suite Unit := do
  let all := steps cfg.role
  let scripts := all.flatMap fun a => all.flatMap fun b => all.flatMap fun c => [[a, b, c], halved [a, b, c]]
  let accused := scripts.find? fun script => ¬ Allowed .strict {} (agreedModel.play cfg answer script)
  expect s!"the model as a {reprStr cfg.role} with a limit of {cfg.limit}" accused.isNone (reprStr accused)

def run : Suite Unit := do
  bomb 0 .binary true
  bomb 1000 .text false
  bomb (2 ^ 20) .binary true
  allowed (config .client 200) {}
  allowed (config .server 200) { clientNoContextTakeover := true }
  allowed (config .client 4) {}

end Test.Inflating
