import Wsfuzz.Refutation.Variants
import Wsfuzz.Thm.Pair

/-! Machines that do not get on with their own kind, and the statements that reject them. -/

namespace Wsfuzz

open Sample

/-- Closes without answering the peer's Close, so that the peer waits for ever. -/
abbrev leavesCloseUnanswered := misreporting fun
  | _, .event (.close code reason) :: _ => [.event (.close code reason)]
  | _, outputs => outputs

theorem S06_binds : ¬ S06 leavesCloseUnanswered := fun h =>
  absurd (h link [.call .server .emptyClose, .pass .client, .pass .client] .server
    [.make true .close none []] (by decide +kernel) (by decide) (by decide +kernel)
    (by decide +kernel) .server) (by decide +kernel)

/-- Accepts a call with no data and sends nothing, even if that call ends a message. -/
abbrev skipsEmptyFrames := misreporting fun _ => List.filter (!· matches .sent [_, 0])

theorem F11_binds : ¬ F11 skipsEmptyFrames := fun h =>
  absurd (h link
    ([.call .server (.start .binary false [1]), .call .server (.continuation true [])] ++
    .replicate 3 (.pass .client)) .client) (by decide +kernel)

/-- Wants each fragment of a text to be valid on its own. -/
abbrev refusesStraddling := corrupting fun c _ =>
  if c.sender matches .text _ then { c with sender := .text .start } else c

theorem AcceptsValidCalls_binds : ¬ AcceptsValidCalls refusesStraddling := fun h =>
  h server [.call (.start .text false [0xC3])] [.make false .text none [0xC3]] 2 none
    (.continuation true [0xA9]) (by decide +kernel) (by decide +kernel) (by decide +kernel)
    (by simp) (by decide +kernel)

end Wsfuzz
