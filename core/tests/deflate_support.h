// What the tests of compression share: DEFLATE streams written by hand, and an
// application that keeps a log.

#ifndef WSFUZZ_CORE_TESTS_DEFLATE_SUPPORT_H_
#define WSFUZZ_CORE_TESTS_DEFLATE_SUPPORT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support.h"
#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/zlib_codec.h"

namespace wsfuzz::core {

// Writes the bits of RFC 1951, valid or not.
class BitStream {
 public:
  // The code length of each symbol that has a code.
  using Lengths = std::map<unsigned, unsigned>;

  // A number, from its lowest bit, and a Huffman code, from its highest.
  BitStream& Number(unsigned value, unsigned bits);
  BitStream& Code(unsigned code, unsigned bits);

  BitStream& Stored(std::string_view data, bool final = false);
  BitStream& Fixed(bool final = false) { return Number(final ? 3 : 2, 3); }
  // A dynamic block's header, up to its code lengths, and one symbol of those.
  BitStream& DynamicCounts(unsigned literals, unsigned distances);
  BitStream& LengthSymbol(unsigned symbol);
  // A whole header, with no repeat.
  BitStream& Dynamic(const Lengths& literals, const Lengths& distances);

  // These three are for a fixed block.
  BitStream& Symbol(unsigned symbol);
  BitStream& Literals(std::string_view text);
  BitStream& Match3(unsigned distance);  // Of three bytes.

  BitStream& Pad(bool bit = false);
  const Bytes& bytes() const { return bytes_; }
  // The same with the header of the empty stored block that ends a message.
  Bytes Message() { return Number(0, 3).bytes(); }

 private:
  Bytes bytes_;
  unsigned used_ = 8;  // Of the last byte.
};

struct DeflateSetup {
  DeflateParameters agreed;
  uint64_t limit = 1 << 20;
  ZlibOptions zlib;
};

// Drives a connection with exact-size buffers. Every call starts with no room.
class DeflateApplication {
 public:
  explicit DeflateApplication(Role role, const DeflateSetup& setup = {});

  void Receive(std::string_view read, size_t piece_size = 4096);
  // Returns the frame, or nothing if the call is refused.
  Bytes Send(Opcode opcode, std::string_view payload, Fin fin = Fin::kLast,
             Compress compress = Compress::kYes);

  DeflateConnection& connection() { return connection_; }
  // Such as "text hi; ping a; D-13 1002 after 'he'; ", where a failure names
  // what was streamed of its message.
  const std::string& log() const { return log_; }
  // How many bytes were consumed up to the last entry of the log.
  size_t logged_at() const { return logged_at_; }
  const Bytes& replies() const { return replies_; }
  size_t keys_used() const { return keys_used_; }

 private:
  static MaskKey NextKey(void* context);
  void Record(const Event& event);

  std::vector<uint8_t> inflater_memory_;
  std::vector<uint8_t> deflater_memory_;
  ZlibInflater inflater_;
  ZlibDeflater deflater_;
  DeflateConnection connection_;
  std::string log_;
  Bytes unfinished_;
  Bytes replies_;
  size_t received_ = 0;
  size_t logged_at_ = 0;
  size_t keys_used_ = 0;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_TESTS_DEFLATE_SUPPORT_H_
