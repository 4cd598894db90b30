#include "known_fields.h"

#include <string_view>

#include "http_grammar.h"
#include "http_text.h"

namespace wsfuzz::core {
namespace {

// Adds a line to `list`. An empty `wanted` stands for any element.
void AddToList(std::string_view value, bool (*is_valid)(std::string_view),
               std::string_view wanted, KnownList& list) {
  list.Add(value);
  for (std::string_view element; TakeElement(value, element);) {
    list.has_malformed |= !is_valid(element);
    list.has_wanted |= wanted.empty() || EqualsInAnyCase(element, wanted);
  }
}

// H-09. `onward` holds this field and those after it.
void AddField(const Field& field, const Fields& onward, KnownFields& known) {
  const auto& [name, value] = field;
  if (EqualsInAnyCase(name, "Host")) {
    known.host.Add(value);
  } else if (EqualsInAnyCase(name, "Origin")) {
    known.origin.Add(value);
  } else if (EqualsInAnyCase(name, "Upgrade")) {
    AddToList(value, IsProtocol, "websocket", known.upgrade);
  } else if (EqualsInAnyCase(name, "Connection")) {
    AddToList(value, IsToken, "Upgrade", known.connection);
  } else if (EqualsInAnyCase(name, "Sec-WebSocket-Key")) {
    known.key.Add(value);
  } else if (EqualsInAnyCase(name, "Sec-WebSocket-Accept")) {
    known.accept.Add(value);
  } else if (EqualsInAnyCase(name, "Sec-WebSocket-Version")) {
    known.version.Add(value);
  } else if (EqualsInAnyCase(name, "Sec-WebSocket-Protocol")) {
    if (known.subprotocols.count == 0) known.subprotocol_list = {onward, name};
    AddToList(value, IsToken, "", known.subprotocols);
  } else if (EqualsInAnyCase(name, "Sec-WebSocket-Extensions")) {
    if (known.extensions.count == 0) known.extension_list = {onward, name};
    AddToList(value, IsExtension, "", known.extensions);
  } else if (EqualsInAnyCase(name, "Content-Length")) {
    known.has_body |= value != "0";
  } else if (EqualsInAnyCase(name, "Transfer-Encoding")) {
    known.has_body = true;
  }
}

}  // namespace

bool GatherFields(Fields fields, KnownFields& known) {
  while (!fields.empty()) {
    const Fields onward = fields;
    Field field;
    if (!fields.Take(field)) return false;
    AddField(field, onward, known);
  }
  return true;
}

bool MayAddField(const Field& field) {
  if (!IsToken(field.name) || !IsText(field.value)) return false;  // H-13
  for (const std::string_view own : {"Host", "Upgrade", "Connection", "Origin",
                                     "Content-Length", "Transfer-Encoding"}) {
    if (EqualsInAnyCase(field.name, own)) return false;
  }
  std::string_view name = field.name;
  return !SkipInAnyCase(name, "Sec-WebSocket-");
}

}  // namespace wsfuzz::core
