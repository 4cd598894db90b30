import Wsfuzz.Thm.Receiving.Responses

/-! Concrete connections and frames, for the examples and the refutations. -/

namespace Wsfuzz

/-- Every machine is at a boundary after whole frames, unless they closed it. -/
theorem Machine.atBoundary (m : Machine) (cfg : Config) (history : List Input) (frames : List Frame)
    (h : m.phase (m.after cfg m.init history) ≠ .closed ∧ received history = encodeAll frames ∧
      ∀ f ∈ frames, f.WellFormed := by decide +kernel) :
    m.AtBoundary cfg (m.after cfg m.init history) (cfg.start.afterAll frames) :=
  ⟨h.1, history, frames, rfl, h.2.1, h.2.2, rfl⟩

theorem Machine.atStart (m : Machine) (cfg : Config) (h : m.phase m.init ≠ .closed := by decide) :
    m.AtBoundary cfg m.init cfg.start :=
  m.atBoundary cfg [] [] ⟨h, rfl, by simp⟩

namespace Sample

/-- The key of the examples in 5.7. -/
def key : Key := ⟨0x37, 0xFA, 0x21, 0x3D⟩

def server : Config := { role := .server, limit := 200, keys := fun _ => key }

def client : Config := { server with role := .client }

/-- A frame as a client sends it. -/
def masked (fin : Bool) (op : Opcode) (payload : List UInt8) : Frame := .make fin op key payload

/-- The euro sign in two fragments, with a Ping and an empty fragment inside the character. -/
def euro : List Frame :=
  [masked false .text [0xE2, 0x82], masked true .ping [0x78], masked false .continuation [],
    masked true .continuation [0xAC]]

theorem euro_fragmented : Fragmented .text euro := .intro [_, _] (by decide) (by decide) (by decide)

theorem euro_valid : ValidFrames server.start euro := by decide +kernel

/-- The frames' bytes, as inputs. -/
def arriving (frames : List Frame) : List Input := (encodeAll frames).map .byte

end Sample

end Wsfuzz
