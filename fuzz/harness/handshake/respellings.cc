#include "fuzz/harness/handshake/respellings.h"

#include <algorithm>
#include <span>

#include "fuzz/base/strings.h"

namespace wsfuzz::handshake {
namespace {

using http::Field;
using http::Head;
using library::kClause;

constexpr std::string_view kKnownFields[] = {
    http::kHost,    http::kUpgrade, http::kConnection, http::kKey,
    http::kVersion, http::kAccept,  http::kProtocol,   http::kExtensions};

size_t RankOf(const Field& field) {
  size_t rank = 0;
  while (rank < std::size(kKnownFields) &&
         !http::SameName(field.name, kKnownFields[rank])) {
    ++rank;
  }
  return rank;
}

// Calls `change` on each element, and drops those for which it returns false.
template <typename Change>
void ChangeElements(Head& head, Change change) {
  for (Field& field : head.fields) {
    if (http::SameName(field.name, http::kHost)) continue;
    std::string text;
    for (std::string_view element : http::SplitAt(',', field.text)) {
      std::string changed(element);
      if (change(changed)) text += Cat(",", changed);
    }
    field.text = text.substr(text.empty() ? 0 : 1);
  }
}

void DropUnknownFields(Head& head, const Head& /*usual*/) {
  std::erase_if(head.fields, [](const Field& field) {
    return RankOf(field) == std::size(kKnownFields);
  });
}

void SortFields(Head& head, const Head& /*usual*/) {
  std::stable_sort(
      head.fields.begin(), head.fields.end(),
      [](const Field& a, const Field& b) { return RankOf(a) < RankOf(b); });
}

void UseUsualBlanks(Head& head, const Head& /*usual*/) {
  for (Field& field : head.fields) field.text = Cat(" ", field.value());
  ChangeElements(head, [](std::string& element) {
    element = Cat(" ", http::Trimmed(element));
    return true;
  });
}

void UseUsualCase(Head& head, const Head& /*usual*/) {
  for (Field& field : head.fields) {
    field.name = kKnownFields[RankOf(field)];
    for (const std::string_view token : {"websocket", "Upgrade"}) {
      if (field.name != http::kUpgrade && field.name != http::kConnection) {
        break;
      }
      for (size_t at = 0; at < field.text.size(); ++at) {
        if (http::StartsWithName(std::string_view{field.text}.substr(at),
                                 token)) {
          field.text.replace(at, token.size(), token);
        }
      }
    }
  }
}

void JoinLists(Head& head, const Head& /*usual*/) {
  std::vector<Field> joined;
  for (Field& field : head.fields) {
    if (!joined.empty() && joined.back().name == field.name) {
      joined.back().text += Cat(",", field.text);
    } else {
      joined.push_back(std::move(field));
    }
  }
  head.fields = std::move(joined);
}

void DropEmptyElements(Head& head, const Head& /*usual*/) {
  ChangeElements(head, [](const std::string& element) {
    return !http::Trimmed(element).empty();
  });
}

template <const std::string_view&... kNames>
void UseUsualFields(Head& head, const Head& usual) {
  for (const std::string_view name : {kNames...}) {
    std::erase_if(head.fields,
                  [&](const Field& of) { return of.name == name; });
    for (const std::string_view value : usual.Values(name)) {
      head.fields.push_back({Cat(name), Cat(" ", value)});
    }
  }
  SortFields(head, usual);
}

void UseUsualStart(Head& head, const Head& usual) { head.start = usual.start; }

// clang-format off
constexpr Respelling kRespellings[] = {
    {kClause<Id::kH09, "unknown field refused">, "without its unknown fields", DropUnknownFields},
    {kClause<Id::kH09, "order of fields refused">, "in the usual order", SortFields},
    {kClause<Id::kH09, "blanks refused">, "with one space before each value", UseUsualBlanks},
    {kClause<Id::kH09, "case refused">, "in the usual case", UseUsualCase},
    {kClause<Id::kH09, "split list refused">, "with each list on one line", JoinLists},
    {kClause<Id::kH09, "empty list element refused">, "without empty elements", DropEmptyElements},
    {kClause<Id::kH09, "list refused">, "with no other token in Upgrade or Connection",
     UseUsualFields<http::kUpgrade, http::kConnection>},
    {kClause<Id::kH08, "valid offer refused">, "without its extensions", UseUsualFields<http::kExtensions>},
    {kClause<Id::kH07, "valid subprotocols refused">, "with the first subprotocol alone", UseUsualFields<http::kProtocol>}};
constexpr Respelling kOfRequest[] = {
    {kClause<Id::kH02, "valid key refused">, "with another key", UseUsualFields<http::kKey>},
    {kClause<Id::kH01, "valid Host refused">, "with another Host", UseUsualFields<http::kHost>},
    {kClause<Id::kH01, "valid start line refused">, "with the usual start line", UseUsualStart}};
constexpr Respelling kOfResponse[] = {
    {kClause<Id::kH06, "valid status line refused">, "with the usual status line", UseUsualStart}};
// clang-format on

std::vector<Respelling> WithCommonOnes(std::span<const Respelling> own) {
  std::vector<Respelling> all(std::begin(kRespellings), std::end(kRespellings));
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

}  // namespace

std::vector<Respelling> RespellingsFor(Role receiver) {
  if (receiver == Role::kServer) return WithCommonOnes(kOfRequest);
  return WithCommonOnes(kOfResponse);
}

}  // namespace wsfuzz::handshake
