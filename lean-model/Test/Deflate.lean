import Test.Handshake

/-! Lines for the oracle that have permessage-deflate. -/

namespace Test.Deflate

open Handshake

def naming (head element : String) := plus head s!"Sec-WebSocket-Extensions: {element}"

def offering (parameters := "") := naming request ("permessage-deflate" ++ parameters)

def answering (parameters := "") := naming answer ("permessage-deflate" ++ parameters)

/-- "Hello", and "Hello" again by a distance into the first (RFC 7692, 7.2.3.2). -/
def hello := "c107f248cdc9c90700"
def helloAgain := "c105f200110000"

def traces : List (String × String × String) := [
  ("a compressed message each way",
    s!"\{'handshake': \{}, 'deflate': \{'server_max_window_bits': 9}, 'steps': [
      \{'recv': {hex (offering)}}, \{'recv': 'c18700000000f248cdc9c90700'}, \{'send': 'text'}]}",
    s!"\{'events': [\{'data': '', 'offset': 194, 'step': 0, 'type': 'open'},
                   \{'data': '48656c6c6f', 'offset': 207, 'step': 1, 'type': 'text'}],
      'heads': [\{'data': {hex (answering "; server_max_window_bits=9")}, 'offset': 194,
                 'step': 0}],
      'sent': [\{'data': '00', 'fin': true, 'masked': false, 'offset': 207, 'opcode': 1,
                'rsv1': true, 'step': 2, 'wire': 'c10100'}], 'state': 'open', 'states': []}")]

/-- What a client does with each of these reads. -/
def reading (turns : List (String × String)) (answer := "") (limit := 99) :=
  let list (items : List String) := ",".intercalate items
  s!"\{'role': 'client', 'deflate': \{{answer}}, 'limit': {limit},
    'steps': [{list (turns.map (s!"\{'recv': '{·.1}'}"))}], 'acts': [{list (turns.map (s!"[{·.2}]"))}]}"

/-- What a server writes when it is asked twice to send "Hello". -/
def sending (first second : String) (answer := "") :=
  let call := "{'send': 'text', 'data': '48656c6c6f'}"
  s!"\{'deflate': \{{answer}}, 'steps': [{call}, {call}],
    'acts': [[\{'type': 'sent', 'data': '{first}'}], [\{'type': 'sent', 'data': '{second}'}]]}"

/-- A name, a line, and whether that is allowed at the MUST level and at the strict one. -/
def verdicts : List (String × String × Bool × Bool) :=
  let told := "{'type': 'text', 'data': '48656c6c6f'}"
  let fails := "{'type': 'fail'}"
  let forgets := "'server_no_context_takeover': true"
  let helloFinal := "c108f348cdc9c9070000"
  [("inflated", reading [(hello, told), (helloAgain, told)], true, true),
    ("not inflated", reading [(hello, "{'type': 'text', 'data': 'f248cdc9c90700'}")], false, false),
    ("in fragments", reading [("4103f248cd", ""), ("8004c9c90700", told)], true, true),
    ("the window lost", reading [(hello, told), (helloAgain, fails)], false, false),
    ("the window dropped", reading [(hello, told), (helloAgain, fails)] forgets, true, true),
    ("a final block refused", reading [(helloFinal, fails)], false, false),
    ("the window lost at a final block", reading [(helloFinal, told), (helloAgain, fails)],
      true, false),
    ("a stop at a final block", reading [("c107f348cdc9c90700", fails)], true, true),
    ("RSV1 on a Pong", reading [("ca00", "{'type': 'pong'}")], false, false),
    ("a corrupt stream refused", reading [("c10107", fails)], true, true),
    ("a corrupt stream ignored", reading [("c10107", "")], true, false),
    ("no payload", reading [("c100", "{'type': 'text'}")], true, false),
    ("past the limit", reading [(hello, told)] (limit := 4), true, false),
    ("a compressed size near the limit", reading [(hello, fails)] (limit := 11), true, true),
    ("a compressed size below it", reading [(hello, fails)] (limit := 12), false, false),
    ("an answer turned down", reading [(hello, "{'type': 'sent', 'data': '88820000000003f2'}")],
      true, true),
    ("sent", sending hello helloAgain, true, true),
    ("sent uncompressed", sending "810548656c6c6f" hello, true, true),
    ("sent with the context", sending hello helloAgain forgets, false, false),
    ("sent with the tail", sending hello "c10bf248cdc9c907000000ffff", false, false),
    ("another message sent", sending hello "c10100", false, false)]

/-- A line, the demand that it does not meet, and the server's window bits if it has an agreement.
-/
def negotiations : List (String × Option String × Option Nat) :=
  let on := ", 'deflate': true"
  let nine := "; server_max_window_bits=9"
  [(server (offering nine) (answering nine) (more := on), none, some 9),
    (server (offering nine.toUpper) (answering nine) (more := on), none, some 9),
    (server (offering nine) answer (more := on), none, none),
    (server (offering nine) (answering) (more := on), "AnswerFitsOffer", none),
    (server (offering "; x") (answering) (more := on), "AnswerFitsOffer", none),
    (server (offering "; x, permessage-deflate") (answering) (more := on), none, some 0),
    (client (answering nine) opened (offering) on, none, some 9),
    (client (answering ", permessage-deflate") opened (offering) on, "ChecksAnswer", none),
    (client (answering "; x") ", 'ended': true" (offering) on, none, none),
    (client "" "" (offering (nine ++ nine)) on, "OffersValidly", none)]

def mistakes : List (String × String) := [
  ("{'steps': [], 'deflate': {}}", "needs"),
  ("{'steps': [], 'acts': [], 'deflate': {'server_max_window_bits': 7}}", "from 8 to 15, or 0")]

end Test.Deflate
