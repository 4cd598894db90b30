import Wsfuzz.Spec.Handshake.Head
import Wsfuzz.Spec.Handshake.Sha1
import Wsfuzz.Spec.Interface

/-!
# What goes into a handshake and what comes out
-/

namespace Wsfuzz.Handshake

/-- What the application gives to the handshake. They may be any bytes. -/
structure Strings where
  path : Bytes := b#"/"
  host : Bytes := b#"localhost"
  /-- Empty for none. -/
  origin : Bytes := []
  /-- Those that a client offers, or that a server speaks, the best first. -/
  subprotocols : List Bytes := []
  /-- Names and values, for a client's request or a server's 101. -/
  fields : List (Bytes × Bytes) := []

/-- The handshake writes the fields of these names itself. -/
def isReserved (name : Bytes) : Bool :=
  [b#"host", b#"upgrade", b#"connection", b#"origin", b#"content-length",
    b#"transfer-encoding"].contains (lower name) || b#"sec-websocket-".isPrefixOf (lower name)

def Strings.hasValidFields (s : Strings) : Bool :=
  s.fields.all fun field => isToken field.1 && isText field.2 && !isReserved field.1

/-- A request can hold them. `Nodup` would compare with `=`, which takes stack for each byte. -/
def Strings.FitRequest (s : Strings) : Prop :=
  isPath s.path ∧ isHost s.host ∧ s.origin.all isVisible ∧ s.subprotocols.all isToken ∧
    s.subprotocols.Pairwise (· != ·) ∧ s.hasValidFields
  deriving Decidable

/-- What stays fixed for the life of a connection that starts with its handshake. -/
structure Setup extends Strings where
  cfg : Config
  /-- The size of the longest head that may be received, with its empty line. -/
  headLimit : Nat := 8192
  nonce : Vector UInt8 16 := .replicate 16 0
  /-- The compiled model always uses SHA-1. The theorems hold for any function, so that their
  examples can use one that costs the kernel less. -/
  hash : Bytes → Bytes := sha1

/-- A client's Sec-WebSocket-Key. -/
def Setup.key (s : Setup) : Bytes := base64 s.nonce.toList

/-- RFC 6455, 4.2.2. -/
def acceptValue (hash : Bytes → Bytes) (key : Bytes) : Bytes :=
  base64 (hash (key ++ b#"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))

/-- Why a handshake fails. -/
inductive Fault
  | badRequest | badKey | badVersion | otherVersion | badResponse | badSubprotocol | badExtension
  | badLine | longHead | badString
  deriving DecidableEq, Repr

/-- The broken rule's ID in the catalogue of properties. -/
def Fault.id : Fault → String
  | .badRequest => "H-01"
  | .badKey => "H-02"
  | .badVersion | .otherVersion => "H-03"
  | .badResponse => "H-06"
  | .badSubprotocol => "H-07"
  | .badExtension => "H-08"
  | .badLine => "H-10"
  | .longHead => "H-12"
  | .badString => "H-13"

/-- The status with which a server refuses. -/
def Fault.status : Fault → Nat
  | .otherVersion => 426
  | .longHead => 431
  | .badString => 500
  | _ => 400

/-- `handshaking` comes before the three phases of a connection. A failure leads to `closed`. -/
inductive Stage
  | handshaking
  | past (phase : Phase)
  deriving DecidableEq, Repr

inductive Output
  /-- The subprotocol is empty if there is none. -/
  | opened (subprotocol : Bytes)
  /-- The code is a server's status, or 0 for a client. -/
  | failed (code : Nat) (fault : Fault)
  /-- The bytes of a head, written to the transport. -/
  | head (bytes : Bytes)
  /-- An output of the kinds that an open connection has. -/
  | plain (output : Wsfuzz.Output)
  deriving DecidableEq, Repr

end Wsfuzz.Handshake
