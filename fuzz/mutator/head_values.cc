#include "fuzz/mutator/head_values.h"

#include <cctype>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/handshake_key.h"
#include "fuzz/protocol/http.h"

namespace wsfuzz {
namespace {

std::string OneOf(std::initializer_list<std::string_view> choices,
                  Random& random) {
  return Cat(random.Pick(choices));
}

char AnyVisible(Random& random) {
  return static_cast<char>(random.Between('!', '~'));
}

std::string WithFlippedBit(std::string word, Random& random) {
  char& c = word[random.Below(word.size())];
  c = static_cast<char>(c ^ random.Pick({0x20, 1, 0x80}));
  return word;
}

std::string AnyHandshakeKey(Random& random) {
  Bytes nonce(random.OneIn(2) ? random.Pick<size_t>(
                                    {0, 15, 17, 17, 18, 32, random.Below(200)})
                              : 16);
  for (uint8_t& byte : nonce) byte = random.Byte();
  std::string key = Base64(nonce);
  if (!key.empty() && random.OneIn(3)) {
    // Its end holds the padding, and the bits that decode to nothing.
    const size_t from_end = random.Below(random.OneIn(2) ? 4 : key.size());
    key[key.size() - 1 - from_end] =
        random.Pick({AnyVisible(random), '=', '-', '_', 'B', ' '});
  }
  return key;
}

std::string AnyExtension(Random& random) {
  std::string text =
      OneOf({"x-a", "x-b", "permessage-deflate", "{extension}", "x-a", "x-b"},
            random);
  if (random.OneIn(8)) text = NearMiss(text, random);
  for (size_t i = random.Pick({0U, 1U, 1U, 1U, 2U}); i > 0; --i) {
    text += Cat(AnyBlanks(random), ";", AnyBlanks(random),
                random.OneIn(8) ? OneOf({"", "a b", "\"a\""}, random) : "p");
    if (random.OneIn(5)) continue;
    text += Cat(AnyBlanks(random), "=", AnyBlanks(random),
                random.OneIn(3)
                    ? OneOf({"", "\"\"", "\"a", "\"a b\"", "\"a,b\"", R"("a\")",
                             "a=b", "\"a\"b", R"("\ ")", "a b"},
                            random)
                    : OneOf({"1", "v", "\"v\"", R"("\v")"}, random));
  }
  return text;
}

// Mostly with `wanted` among its elements.
template <typename AnyOther>
std::string AnyList(std::string wanted, AnyOther any_other, Random& random) {
  const size_t count = random.Pick({1U, 1U, 2U, 2U, 3U});
  const size_t place = random.Below(random.OneIn(8) ? count + 1 : count);
  if (random.OneIn(3)) wanted = NearMiss(wanted, random);
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) text += Cat(AnyBlanks(random), ",", AnyBlanks(random));
    text += i == place ? wanted : random.OneIn(5) ? "" : any_other(random);
  }
  return text;
}

std::string AnyToken(Random& random) {
  return OneOf({"keep-alive", "keep-alive", "h2c", "a", "a/1", "a b", "a/"},
               random);
}

std::string AnyHttpVersion(Random& random) {
  if (random.OneIn(8)) return NearMiss("HTTP/1.1", random);
  return Cat("HTTP/", OneOf({"1.0", "1.0", "1.0", "1.0", "1.2", "1.9", "0.9",
                             "2.0", "2", "1", "1.10", "01.1", "1.a"},
                            random));
}

}  // namespace

std::string NearMiss(std::string word, Random& random) {
  if (word.empty()) return {AnyVisible(random)};
  switch (random.Below(8)) {
    case 0:
    case 1:
      return AnyCase(word, random);
    case 2:
      return word + OneOf({"x", "s", "2", "-x", "/1", ";x", " x", "="}, random);
    case 3:
      return OneOf({"x", "no-", "x ", "x/"}, random) + word;
    case 4:
      return word.substr(
          0, random.OneIn(2) ? word.size() - 1 : random.Below(word.size()));
    case 5:
      return random.OneIn(2) ? word.substr(1) : Cat("\"", word, "\"");
    case 6:
      // A comparison that folds case by one bit takes these for equal.
      return WithFlippedBit(std::move(word), random);
    default:
      word.insert(random.Below(word.size() + 1), 1, AnyVisible(random));
      return word;
  }
}

std::string AnyCase(std::string text, Random& random) {
  const size_t way = random.Below(3);
  bool is_placeholder = false;
  for (char& c : text) {
    is_placeholder = c == '{' || (is_placeholder && c != '}');
    if (is_placeholder) continue;
    const auto byte = static_cast<unsigned char>(c);
    const bool is_upper = way == 2 ? random.OneIn(2) : way == 1;
    c = static_cast<char>(is_upper ? std::toupper(byte) : std::tolower(byte));
  }
  return text;
}

std::string AnyBlanks(Random& random) {
  return OneOf({"", "", "", " ", " ", "\t", "  \t "}, random);
}

std::string AnyStrayBytes(Random& random) {
  return OneOf({"\r",
                "\n",
                {"\0", 1},
                "\r\n ",
                "\r\n\t",
                "\r\n",
                "\x7f",
                "\x01",
                "\x0b",
                "\xff",
                " "},
               random);
}

std::string AnyTarget(Random& random) {
  std::string target = OneOf(
      {"{path}", "/a/b?c=d", "/%41", "http://{host}{path}", "HTTPS://{host}",
       "http://{host}?a", "ws://{host}{path}", "*", "", "a", "{path}#a", "/%4",
       "/%zz", "/a b", "http:///", "http://a@{host}/"},
      random);
  if (random.OneIn(6)) target += AnyVisible(random);
  return target;
}

std::string AnyHost(Random& random) {
  std::string host = OneOf({"{host}", "localhost:80", "localhost:", "127.0.0.1",
                            "[::1]:80", "[::1", "[]", "", ":80", "localhost:x",
                            "localhost a", "a@localhost", "localhost/"},
                           random);
  if (random.OneIn(6)) host += AnyVisible(random);
  return host;
}

std::string AnySubprotocol(Random& random) {
  const std::string name =
      OneOf({"chat", "chat", "chat2", "Chat", "echo"}, random);
  return random.OneIn(8) ? NearMiss(name, random) : name;
}

std::string AnyStartLine(Role receiver, Random& random) {
  const bool is_request = receiver == Role::kServer;
  std::string words[] = {is_request ? "GET" : "HTTP/1.1",
                         is_request ? "{path}" : "101",
                         is_request ? "HTTP/1.1" : "Switching Protocols"};
  const size_t part = random.Below(3);
  if (part == (is_request ? 2 : 0)) {
    words[part] = AnyHttpVersion(random);
  } else if (random.OneIn(3)) {
    words[part] = NearMiss(words[part], random);
  } else if (is_request) {
    words[part] = part == 1 ? AnyTarget(random)
                            : OneOf({"POST", "HEAD", "PUT", "OPTIONS"}, random);
  } else {
    words[part] =
        part == 1
            ? OneOf({"200", "100", "102", "103", "201", "400", "426"}, random)
            : OneOf({"", "OK", "\xe9"}, random);
  }
  const auto gap = [&] {
    return random.OneIn(16) ? OneOf({"", "  ", "\t"}, random) : " ";
  };
  return Cat(words[0], gap(), words[1], gap(), words[2]);
}

std::string_view AnyFieldName(Role receiver, Random& random) {
  if (random.OneIn(8)) {
    return random.Pick<std::string_view>({"X-A", "X-A", "Origin",
                                          http::kContentLength,
                                          http::kTransferEncoding});
  }
  if (receiver == Role::kServer && random.OneIn(2)) {
    return random.Pick({http::kHost, http::kKey, http::kKey, http::kVersion});
  }
  if (receiver == Role::kClient && random.OneIn(3)) return http::kAccept;
  return random.Pick({http::kUpgrade, http::kConnection, http::kProtocol,
                      http::kExtensions, http::kExtensions});
}

std::string AnyValueOf(std::string_view name, Random& random) {
  const auto is = [&](std::string_view of) { return http::SameName(name, of); };
  if (is(http::kHost)) return AnyHost(random);
  if (is(http::kKey)) return AnyHandshakeKey(random);
  if (is(http::kUpgrade)) return AnyList("websocket", AnyToken, random);
  if (is(http::kConnection)) return AnyList("Upgrade", AnyToken, random);
  if (is(http::kProtocol)) {
    return AnyList(random.OneIn(2) ? "{protocol}" : AnySubprotocol(random),
                   AnySubprotocol, random);
  }
  if (is(http::kExtensions)) {
    return random.OneIn(4) ? AnyList(AnyExtension(random), AnyExtension, random)
                           : AnyExtension(random);
  }
  if (is(http::kVersion)) {
    return random.OneIn(4) ? NearMiss("13", random)
                           : OneOf({"13", "8", "12", "14", "0", "255", "256",
                                    "269", "013", "130", "+13", "13, 8", ""},
                                   random);
  }
  if (is(http::kAccept)) {
    return OneOf(
        {"{accept}", "{accept-case}", "{accept-short}", "{accept-other}",
         "{accept}A", "A{accept}", "{accept}, {accept}", ""},
        random);
  }
  if (is(http::kTransferEncoding)) return "chunked";
  return OneOf({"0", "1", "a", "", "websocket", "a: b", "\xe9"}, random);
}

}  // namespace wsfuzz
