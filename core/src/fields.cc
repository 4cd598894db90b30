#include "wsfuzz/core/fields.h"

#include <optional>
#include <string_view>

#include "http_text.h"

namespace wsfuzz::core {
namespace {

// H-10: a blank before the colon, a fold, a bare CR and a NUL all fail here.
bool TakeFieldLine(std::string_view& lines, Field& field) {
  std::string_view rest = lines;
  const std::string_view name = TakeFront(rest, kTokenBytes.Span(rest));
  if (name.empty() || !Skip(rest, ":")) return false;
  const std::string_view value = TakeFront(rest, TextSpan(rest));
  if (!Skip(rest, kCrlf)) return false;
  field = {name, TrimBlanks(value)};
  lines = rest;
  return true;
}

}  // namespace

bool Fields::Take(Field& field) {
  if (parsed_.empty()) return TakeFieldLine(lines_, field);
  const Field& first = parsed_.front();
  if (!IsToken(first.name) || !IsText(first.value)) return false;
  field = {first.name, TrimBlanks(first.value)};
  parsed_ = parsed_.subspan(1);
  return true;
}

std::optional<std::string_view> Fields::Find(std::string_view name) const {
  for (const Field& field : *this) {
    if (EqualsInAnyCase(field.name, name)) return field.value;
  }
  return std::nullopt;
}

bool FieldList::Take(std::string_view& element) {
  while (!TakeElement(value_, element)) {
    Field field;
    if (!fields_.Take(field)) return false;
    if (EqualsInAnyCase(field.name, name_)) value_ = field.value;
  }
  return true;
}

bool FieldList::Contains(std::string_view wanted) const {
  for (const std::string_view element : *this) {
    if (element == wanted) return true;
  }
  return false;
}

}  // namespace wsfuzz::core
