// Views of the fields of an HTTP head (RFC 9110, 5). They own nothing, and last
// as long as the bytes that they were made from.

#ifndef WSFUZZ_CORE_FIELDS_H_
#define WSFUZZ_CORE_FIELDS_H_

#include <optional>
#include <span>
#include <string_view>

namespace wsfuzz::core {

struct Field {
  std::string_view name;
  std::string_view value;
};

struct TakeEnd {};

// Lets a range-based `for` call Take() on a copy of a view.
template <typename View, typename Value>
class TakeIterator {
 public:
  explicit TakeIterator(const View& view) : rest_(view) { ++*this; }

  const Value& operator*() const { return value_; }
  TakeIterator& operator++() {
    ended_ = !rest_.Take(value_);
    return *this;
  }
  bool operator==(TakeEnd /*end*/) const { return ended_; }

 private:
  View rest_;
  Value value_;
  bool ended_ = false;
};

// Fields in their order, each value less the blanks around it.
class Fields {
 public:
  using Iterator = TakeIterator<Fields, Field>;

  Fields() = default;
  // Field lines, each with its CRLF.
  explicit Fields(std::string_view lines) : lines_(lines) {}
  // What another HTTP parser has made of such lines.
  explicit Fields(std::span<const Field> parsed) : parsed_(parsed) {}

  bool empty() const { return lines_.empty() && parsed_.empty(); }

  // Removes the first field and puts it in `field`. Returns false, and removes
  // nothing, if there is none or it is malformed. Iteration ends there too.
  bool Take(Field& field);

  // The value of the first field that has this name, in any case.
  std::optional<std::string_view> Find(std::string_view name) const;

  Iterator begin() const { return Iterator(*this); }
  TakeEnd end() const { return {}; }

 private:
  std::string_view lines_;
  std::span<const Field> parsed_;
};

// The elements of all fields of one name: their values split at each comma,
// less the blanks around each element and the empty elements.
class FieldList {
 public:
  using Iterator = TakeIterator<FieldList, std::string_view>;

  FieldList() = default;
  FieldList(Fields fields, std::string_view name)
      : fields_(fields), name_(name) {}

  // Removes the first element and puts it in `element`, if there is one.
  bool Take(std::string_view& element);

  // Whether an element equals `wanted`, with its case.
  bool Contains(std::string_view wanted) const;

  Iterator begin() const { return Iterator(*this); }
  TakeEnd end() const { return {}; }

 private:
  Fields fields_;
  std::string_view name_;
  std::string_view value_;  // What is left of the current field's.
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_FIELDS_H_
