import Wsfuzz.Export.Report

/-! The frame layer alone: the decoder and the encoder that `step` itself calls. -/

namespace Wsfuzz.Export

structure Decoding where
  role : Role
  /-- `none` after a failure. -/
  decoder : Option Decoder := some .byte0

@[export wsfuzz_model_open_decoder]
def Decoding.open (isClient : Bool) : Decoding := { role := roleOf isClient }

/-- Reports the payload that has gathered, if any. -/
def flush (reports : Array Report) (consumed : Nat) (data : ByteArray) : Array Report :=
  if data.isEmpty then reports else reports.push { consumed, type := .payload, data }

/-- Decodes `data` from index `i`. A frame's payload is reported once a read. -/
def decodeFrom (role : Role) (data : ByteArray) (i : Nat) (d : Decoder) (payload : ByteArray)
    (reports : Array Report) : Option Decoder × Array Report :=
  if h : i < data.size then
    let consumed := i + 1
    match d.next role data[i] with
    | .error rule => (none, reports.push (.ofOutput consumed (.event (.fail rule.code rule))))
    | .ok (d, field) =>
      let payload := if let .payload _ b := field then payload.push b else payload
      let reports := if let .payload h 0 := d then
          reports.push { consumed, type := .header, code := h.byte0.toNat, length := h.length,
                         data := h.keyBytes.toByteArray }
        else reports
      if d.ended.isNone then decodeFrom role data (i + 1) d payload reports
      else decodeFrom role data (i + 1) .byte0 .empty <|
        (flush reports consumed payload).push { consumed, type := .frameEnd }
  else (some d, flush reports i payload)
termination_by data.size - i

@[export wsfuzz_model_decode]
def Decoding.receive (s : Decoding) (data : ByteArray) : Decoding × Array Report :=
  match s.decoder with
  | none => (s, #[])
  | some d =>
    let (decoder, reports) := decodeFrom s.role data 0 d .empty #[]
    ({ s with decoder }, reports)

/-- A header and the payload given with it, masked unless `key` is empty. Nothing at all if the
length cannot be sent. -/
@[export wsfuzz_model_encode]
def encode (fin : Bool) (opcode : UInt8) (length : UInt64) (key payload : ByteArray) : ByteArray :=
  let header : Header := {
    fin, opcode := .ofNat opcode.toNat, length := length.toNat
    key := if key.isEmpty then none else some (keyAt key 0) }
  if header.length < 2 ^ 63 then (header.encodeWith (listOf payload)).toByteArray else .empty

end Wsfuzz.Export
