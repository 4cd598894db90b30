// Lean's runtime, and the functions that Wsfuzz/Export.lean exports.

#ifndef WSFUZZ_LEAN_MODEL_SHIM_RUNTIME_H_
#define WSFUZZ_LEAN_MODEL_SHIM_RUNTIME_H_

#include <lean/lean.h>

#include <cstdint>

namespace wsfuzz::model {

// Call it once, before any of the functions below.
void StartRuntime();

}  // namespace wsfuzz::model

// Each consumes the objects it is given, and the caller owns the result.
extern "C" {
lean_object* wsfuzz_model_open(uint8_t is_client, uint64_t limit,
                               lean_object* keys);
lean_object* wsfuzz_model_shake_hands(lean_object* session, lean_object* path,
                                      lean_object* host, lean_object* origin,
                                      lean_object* subprotocols,
                                      lean_object* names, lean_object* values,
                                      uint64_t head_limit, lean_object* nonce);
lean_object* wsfuzz_model_receive(lean_object* session, lean_object* data);
lean_object* wsfuzz_model_send(lean_object* session, uint8_t opcode,
                               uint8_t fin, uint8_t has_code, uint16_t code,
                               lean_object* data);
lean_object* wsfuzz_model_end_transport(lean_object* session);
lean_object* wsfuzz_model_deflate_start(lean_object* session,
                                        uint8_t server_no_takeover,
                                        uint8_t client_no_takeover,
                                        uint8_t server_bits,
                                        uint8_t client_bits);
lean_object* wsfuzz_model_deflate_receive(lean_object* session,
                                          lean_object* data);
lean_object* wsfuzz_model_deflate_send(lean_object* session, uint8_t opcode,
                                       uint8_t fin, uint8_t has_code,
                                       uint16_t code, lean_object* data);
lean_object* wsfuzz_model_deflate_end_transport(lean_object* session);
lean_object* wsfuzz_model_open_decoder(uint8_t is_client);
lean_object* wsfuzz_model_decode(lean_object* decoding, lean_object* data);
lean_object* wsfuzz_model_encode(uint8_t fin, uint8_t opcode, uint64_t length,
                                 lean_object* key, lean_object* payload);
lean_object* wsfuzz_model_mask(lean_object* key, uint64_t offset,
                               lean_object* data);
lean_object* wsfuzz_model_validate_utf8(uint64_t state, lean_object* data);
uint8_t wsfuzz_model_utf8_is_complete(uint64_t state);
}

#endif  // WSFUZZ_LEAN_MODEL_SHIM_RUNTIME_H_
