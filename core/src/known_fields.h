// What a head says in the fields that the handshake gives a meaning to.

#ifndef WSFUZZ_CORE_SRC_KNOWN_FIELDS_H_
#define WSFUZZ_CORE_SRC_KNOWN_FIELDS_H_

#include <cstddef>
#include <string_view>

#include "wsfuzz/core/fields.h"

namespace wsfuzz::core {

// All lines of one name.
struct KnownField {
  void Add(std::string_view line_value) {
    if (count++ == 0) value = line_value;
  }

  size_t count = 0;
  std::string_view value;  // The first line's.
};

// The same, for a name whose lines make one list.
struct KnownList : KnownField {
  bool has_malformed = false;
  // Whether it has the token that the handshake needs, or else any element.
  bool has_wanted = false;
};

struct KnownFields {
  KnownField host;
  KnownField origin;
  KnownField version;
  KnownField key;
  KnownField accept;
  KnownList upgrade;
  KnownList connection;
  KnownList subprotocols;
  KnownList extensions;
  bool has_body = false;
  // From the first line of each of these two lists on, to spare a search.
  FieldList subprotocol_list;
  FieldList extension_list;
};

// Reads each field once. Returns false if one is malformed.
bool GatherFields(Fields fields, KnownFields& known);

// Whether the application may add `field` to a head.
bool MayAddField(const Field& field);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_KNOWN_FIELDS_H_
