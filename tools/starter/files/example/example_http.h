// What the example's handshake needs of HTTP's grammar, SHA-1 and base64.

#ifndef EXAMPLE_HTTP_H_
#define EXAMPLE_HTTP_H_

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace example {

using Text = std::string_view;

inline constexpr Text kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

inline std::string Lower(Text text) {
  std::string lower(text);
  for (char& c : lower) {
    c = static_cast<char>(c >= 'A' && c <= 'Z' ? c + 32 : c);
  }
  return lower;
}

inline Text Trim(Text text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

inline std::vector<Text> Split(Text text, Text separator) {
  std::vector<Text> pieces;
  for (size_t end = 0; (end = text.find(separator)) != Text::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

// One or more letters, digits or `marks`.
inline bool IsWord(Text text, Text marks) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char c) {
    return kBase64.find(c) < 62 || marks.find(c) != Text::npos;
  });
}

inline bool IsToken(Text text) { return IsWord(text, "!#$%&'*+-.^_`|~"); }

inline bool IsUriPart(Text text, const std::string& marks) {
  for (size_t at = 0; (at = text.find('%', at)) != Text::npos; ++at) {
    if (std::min(text.find_first_not_of("0123456789abcdefABCDEF", at + 1),
                 text.size()) < at + 3) {
      return false;
    }
  }
  return IsWord(text, marks + "-._~!$&'()*+,;=%");
}

inline bool IsPath(Text text) {
  return text.starts_with('/') && IsUriPart(text, ":@/?");
}

// A name and an optional port. The example has no IPv6.
inline bool IsHost(Text text) {
  const size_t colon = std::min(text.find(':'), text.size());
  return IsUriPart(text.substr(0, colon), "") &&
         text.find_first_not_of("0123456789", colon + 1) == Text::npos;
}

inline bool IsTarget(Text text) {
  const std::string lower = Lower(text);
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) {
    return IsPath(text);
  }
  text.remove_prefix(text.find('/') + 2);
  const size_t end = std::min(text.find_first_of("/?"), text.size());
  return IsHost(text.substr(0, end)) &&
         IsPath("/" + std::string(text.substr(end)));
}

// A token, or one between quotes.
inline bool IsParameterValue(Text text) {
  if (text.size() < 2 || text[0] != '"' || text.back() != '"') {
    return IsToken(text);
  }
  std::string value;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    value += text[text[i] == '\\' ? ++i : i];
  }
  return IsToken(value);
}

inline bool IsExtension(Text text) {
  const std::vector<Text> parts = Split(text, ";");
  return IsToken(Trim(parts[0])) &&
         std::all_of(parts.begin() + 1, parts.end(), [](Text part) {
           const size_t equals = part.find('=');
           return IsToken(Trim(part.substr(0, equals))) &&
                  (equals == Text::npos ||
                   IsParameterValue(Trim(part.substr(equals + 1))));
         });
}

inline std::string Base64(Text bytes) {
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    uint32_t group = 0;
    for (size_t j = i; j < i + 3; ++j) {
      group =
          group << 8 | static_cast<uint8_t>(j < bytes.size() ? bytes[j] : 0);
    }
    for (size_t j = 0; j < 4; ++j) {
      text += i + j <= bytes.size() ? kBase64[group >> (18 - 6 * j) & 63] : '=';
    }
  }
  return text;
}

inline std::string Sha1(std::string bytes) {
  const uint64_t bits = uint64_t{8} * bytes.size();
  bytes.append(1, '\x80').append((119 - bits / 8 % 64) % 64, '\0');
  for (int shift = 56; shift >= 0; shift -= 8) {
    bytes += static_cast<char>(bits >> shift);
  }
  uint32_t hash[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476,
                     0xc3d2e1f0};
  for (size_t block = 0; block < bytes.size(); block += 64) {
    uint32_t w[80] = {};
    for (size_t i = 0; i < 64; ++i) {
      w[i / 4] = w[i / 4] << 8 | static_cast<uint8_t>(bytes[block + i]);
    }
    auto [a, b, c, d, e] = hash;
    for (size_t i = 0; i < 80; ++i) {
      if (i >= 16) {
        w[i] = std::rotl(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
      }
      const uint32_t mixed = i < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                             : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                             : i < 60
                                 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                                 : (b ^ c ^ d) + 0xca62c1d6;
      const uint32_t next = std::rotl(a, 5) + mixed + e + w[i];
      e = d, d = c, c = std::rotl(b, 30), b = a, a = next;
    }
    hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d, hash[4] += e;
  }
  std::string digest;
  for (size_t i = 0; i < 20; ++i) {
    digest += static_cast<char>(hash[i / 4] >> (24 - 8 * (i % 4)));
  }
  return digest;
}

}  // namespace example

#endif  // EXAMPLE_HTTP_H_
