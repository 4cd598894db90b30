import Test.Deflate

/-! The oracle, used as a program would use it: through pipes, waiting for each answer. -/

namespace Test.Oracle

def oracle : IO.Process.SpawnArgs := { cmd := ".lake/build/bin/oracle" }

/-- JSON written with single quotes and any spacing. -/
def json (text : String) : String :=
  String.ofList <| (text.toList.filter (!·.isWhitespace)).map fun c => if c = '\'' then '"' else c

def quiet := json "{'events': [], 'sent': [], 'state': 'open', 'states': []}"

def traces : List (String × String × String) := Handshake.traces ++ Deflate.traces ++ [
  ("no steps", "{'steps': []}", quiet),
  ("a cut message, then a Ping",
    "{'id': [7], 'steps': [{'recv': '818201020304'}, {'recv': ''},
                          {'recv': '4E49898100000000ff'}]}",
    "{'events': [{'data': '4f4b', 'offset': 8, 'step': 2, 'type': 'text'},
                 {'data': 'ff', 'offset': 15, 'step': 2, 'type': 'ping'}], 'id': [7],
      'sent': [{'data': 'ff', 'fin': true, 'masked': false, 'offset': 15, 'opcode': 10, 'step': 2,
                'wire': '8a01ff'}], 'state': 'open', 'states': []}"),
  ("a client's keys, a refusal and a lost transport",
    "{'role': 'client', 'keys': ['01020304', '10000000'], 'steps': [
      {'send': 'binary', 'fin': false, 'data': '00'}, {'send': 'text'}, {'recv': '8a00'},
      {'send': 'cont', 'data': '01'}, {'send': 'close'}, {'eof': true}]}",
    "{'events': [{'offset': 0, 'step': 1, 'type': 'refused'},
                 {'data': '', 'offset': 2, 'step': 2, 'type': 'pong'},
                 {'code': 1006, 'data': '', 'offset': 2, 'step': 5, 'type': 'close'}],
      'sent': [{'data': '00', 'fin': false, 'masked': true, 'offset': 0, 'opcode': 2, 'step': 0,
                'wire': '02810102030401'},
               {'data': '01', 'fin': true, 'masked': true, 'offset': 2, 'opcode': 0, 'step': 3,
                'wire': '80811000000011'},
               {'data': '', 'fin': true, 'masked': true, 'offset': 2, 'opcode': 8, 'step': 4,
                'wire': '888001020304'}], 'state': 'closed',
      'states': [{'offset': 2, 'state': 'closing', 'step': 4},
                 {'offset': 2, 'state': 'closed', 'step': 5}]}"),
  ("a message past the limit",
    "{'limit': 2, 'steps': [{'recv': '82830000'}]}",
    "{'events': [{'code': 1009, 'offset': 2, 'rule': 'X-04', 'step': 0, 'type': 'fail'}],
      'sent': [{'data': '03f1', 'fin': true, 'masked': false, 'offset': 2, 'opcode': 8, 'step': 0,
                'wire': '880203f1'}], 'state': 'closed',
      'states': [{'offset': 2, 'state': 'closed', 'step': 0}]}"),
  ("the largest limit and length",
    "{'limit': 18446744073709551615, 'steps': [{'recv': '82ff7fffffffffffffff'}]}", quiet)]

def verdict (must strict : Bool) := json s!"\{'allowed': \{'must': {must}, 'strict': {strict}}}"

/-- What a client does with one read. -/
def reading (bytes acts : String) (more := "") :=
  s!"\{'role': 'client', 'steps': [\{'recv': '{bytes}'}], 'acts': [[{acts}]] {more}}"

def pong := "{'type': 'sent', 'data': '8a80'}, {'type': 'sent', 'data': '01020304'}"

def verdicts : List (String × String × String) := [
  ("an id", "{'id': 3, 'steps': [], 'acts': []}",
    "{'allowed': {'must': true, 'strict': true}, 'id': 3}"),
  ("a Pong that waits for the transport",
    "{'role': 'client', 'steps': [{'recv': '8900'}, {'recv': ''}], 'blocked': [0], 'acts': \
      [[{'type': 'ping'}], [" ++ pong ++ "]]}", verdict true true),
  ("a refusal in a callback",
    "{'role': 'client', 'steps': [{'recv': '8100'}, {'send': 'text'}], 'from_callback': [1], \
      'acts': [[{'type': 'text'}], [{'type': 'refused'}]]}", verdict true true),
  ("two connections",
    "{'role': 'client', 'steps': [{'recv': '81'}, {'recv': '8200'}], 'connections': [1, 2], \
      'acts': [[], [{'type': 'binary'}]]}", verdict true true),
  ("a text", reading "810161" "{'type': 'text', 'data': '61'}", verdict true true),
  ("a text as binary", reading "810161" "{'type': 'binary', 'data': '61'}", verdict false false),
  ("a Pong in two pieces", reading "8900" ("{'type': 'ping'}," ++ pong), verdict true true),
  ("a reported Pong", reading "8a00" "{'type': 'pong'}", verdict true true),
  ("a failure", reading "c100" "{'type': 'fail'}", verdict true true),
  ("a stall", reading "" "{'type': 'stalled'}", verdict false false),
  ("a state that goes back",
    reading "" "{'type': 'state', 'state': 'closing'}, {'type': 'state', 'state': 'open'}",
    verdict true false),
  ("the heap", reading "" "{'type': 'allocated'}", verdict true true),
  ("NO_HEAP", reading "" "{'type': 'allocated'}" ", 'traits': ['NO_HEAP']", verdict true false),
  ("a refusal and a lost transport",
    "{'steps': [{'send': 'cont'}, {'eof': true}],
      'acts': [[{'type': 'refused'}], [{'type': 'close', 'code': 1006}]]}", verdict true true)]

/-- A trait, a line that only it makes allowed, with `*` for the traits, and whether that line is
allowed at the MUST level without it. -/
def excuses : List (String × String × Bool) :=
  let line bytes acts (limit := 9) := reading bytes acts s!", 'limit': {limit}, 'traits': [*]"
  let four (text : String) := ",".intercalate (.replicate 4 text)
  [("HIDES_PINGS", line "8900" pong, true),
    ("HIDES_PONGS", line "8a00" "", true),
    ("HIDES_CLOSE", line "8800" "{'type': 'sent', 'data': '888001020304'}", true),
    ("APP_ANSWERS_PINGS", line "8900" "{'type': 'ping'}", false),
    ("APP_ANSWERS_CLOSE", line "880303e861" "{'type': 'close', 'code': 1000, 'data': '61'}", false),
    ("APP_VALIDATES_UTF8", line "8101ff" "{'type': 'text', 'data': 'ff'}", false),
    ("FIXED_KEYS", line "" (four pong), false),
    ("ECHOES", line "8200" "{'type': 'sent', 'data': '828001020304'}", false),
    ("LIMIT_PER_FRAME", line "020161800162" "{'type': 'binary', 'data': '6162'}" 1, true),
    ("LIMIT_BINDS_CONTROL", line "8a0161" "{'type': 'fail'}" 0, true),
    ("LIMIT_EXCLUSIVE", line "820161" "{'type': 'fail'}" 1, true)]

def mistakes : List (String × String) := Handshake.mistakes ++ Deflate.mistakes ++ [
  ("{'steps': [", "not JSON"),
  ("{'steps': []} {}", "not JSON"),
  ("{'steps': []}\x00", "not JSON"),
  ("[]", "expected an object"),
  ("{}", "is missing"),
  ("{'steps': [], 'steps': []}", "a key is repeated"),
  ("{'steps': [], 'rol': 'client'}", "unknown key"),
  ("{'steps': [], 'role': 'peer'}", "role: expected one of [server, client]"),
  ("{'steps': [], 'limit': 18446744073709551616}", "limit: expected a whole number"),
  ("{'steps': [], 'limit': -1}", "limit: expected a whole number"),
  ("{'steps': [], 'limit': 1.5}", "limit: expected a whole number"),
  ("{'steps': [], 'limit': 1e99999999999}", "a number has an exponent"),
  ("".pushn '9' 100000, "more than 64 digits"),
  ("".pushn '[' 100000, "nested more than 64 deep"),
  ("{'steps': [], 'keys': []}", "keys: expected one or more keys"),
  ("{'steps': [], 'keys': ['0102']}", "keys of four bytes"),
  ("{'steps': {}}", "steps: expected an array"),
  ("{'steps': [{'eof': true}, {'recv': '8'}]}", "steps: item 1: recv: an odd number of hex digits"),
  ("{'steps': [{'recv': '8g'}]}", "'g' is not a hex digit"),
  ("{'steps': [{'recv': '', 'eof': true}]}", "unknown key"),
  ("{'steps': [{'eof': false}]}", "item 0: expected"),
  ("{'steps': [{'send': 'ping', 'fin': false}]}", "unknown key"),
  ("{'steps': [{'send': 'close', 'code': 65536}]}",
    "code: expected a whole number from 0 to 65535"),
  ("{'steps': [{'send': 'close', 'data': '61'}]}", "needs a code"),
  ("{'steps': [{'eof': true}], 'acts': []}", "one array for each of the 1 steps, and found 0"),
  ("{'steps': [], 'acts': [[]]}", "one array for each of the 0 steps, and found 1"),
  ("{'steps': [], 'traits': []}", "unknown key"),
  ("{'steps': [], 'acts': [], 'traits': ['FAST']}", "traits: item 0: expected one of [HIDES_PINGS"),
  ("{'steps': [], 'acts': [], 'blocked': [0]}", "blocked: item 0: there is no step 0"),
  ("{'steps': [], 'acts': [], 'connections': [1]}", "a number for each of the 0 steps"),
  (reading "" "7", "acts: item 0: item 0: expected an object"),
  (reading "" "{'type': 'wrote'}", "type: expected one of [text"),
  (reading "" "{'type': 'close'}", "code\\\" is missing"),
  (reading "" "{'type': 'fail', 'code': 1002}", "unknown key")]

def run : Suite Unit := do
  let (input, child) ←
    (← IO.Process.spawn { oracle with stdin := .piped, stdout := .piped }).takeStdin
  let ask (bytes : ByteArray) : IO String := do
    input.write (bytes.push 10)
    input.flush
    return (← child.stdout.getLine).trimAsciiEnd.copy
  for (name, scenario, trace) in traces do
    expectEq name (← ask (json scenario).toUTF8) (json trace)
  for (line, cause) in mistakes do
    let answer ← ask (json line).toUTF8
    expect s!"the error for {line.take 60}"
      (answer.startsWith "{\"error\"" && answer.contains cause) answer
  expectEq "bad UTF-8" (← ask ⟨#[0x22, 0xFF, 0x22]⟩)
    s!"\{\"error\":\"not UTF-8\",\"line\":{traces.length + mistakes.length + 1}}"
  for (name, line, answer) in verdicts do
    expectEq name (← ask (json line).toUTF8) (json answer)
  let name (demand : Option String) := demand.elim "null" (s!"'{·}'")
  for ((line, must, strict), index) in Handshake.verdicts.zipIdx do
    expectEq s!"handshake {index}" (← ask (json line).toUTF8) <| json
      s!"\{'allowed': \{'must': {must.isNone}, 'strict': {strict.isNone}},
        'unmet': \{'must': {name must}, 'strict': {name strict}}}"
  for (name, line, must, strict) in Deflate.verdicts do
    expectEq name (← ask (json line).toUTF8) (verdict must strict)
  for ((line, unmet, bits), index) in Deflate.negotiations.zipIdx do
    let agreed := bits.elim "null" (s!"\{'client_max_window_bits': 0,
      'client_no_context_takeover': false, 'server_max_window_bits': {·},
      'server_no_context_takeover': false}")
    expectEq s!"negotiation {index}" (← ask (json line).toUTF8) <| json
      s!"\{'agreed': {agreed}, 'allowed': \{'must': {unmet.isNone}, 'strict': {unmet.isNone}},
        'unmet': \{'must': {name unmet}, 'strict': {name unmet}}}"
  for (trait, line, must) in excuses do
    let declaring (traits : String) := ask (json (line.replace "*" traits)).toUTF8
    expectEq s!"with {trait}" (← declaring s!"'{trait}'") (verdict true true)
    expectEq s!"without {trait}" (← declaring "") (verdict must false)
  expectEq "a byte order mark, blank lines and CRLF"
    (← ask "\uFEFF\r\n \t\r\n\uFEFF{\"steps\": []}\r".toUTF8) quiet
  let payload := "".pushn '5' (2 * 2 ^ 20)
  let scenario := json "{'role': 'client', 'steps': [{'recv': '827f0000000000100000*'}]}"
  let long ← ask (scenario.replace "*" payload).toUTF8
  expect "a message of 1 MiB" (long.contains s!"\"{payload}\",\"offset\":1048586") ""

  let clean ← IO.Process.output oracle (json "{'steps': []}")
  expectEq "a last line with no newline" (clean.exitCode, clean.stdout) (0, quiet ++ "\n")
  expectEq "the status after a mistake" (← IO.Process.output oracle "x\n").exitCode 2
  expectEq "the status of a wrong call"
    (← IO.Process.output { oracle with args := #["x"] }).exitCode 2

end Test.Oracle
