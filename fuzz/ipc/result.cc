#include "fuzz/ipc/result.h"

#include <tuple>
#include <type_traits>

namespace wsfuzz {
namespace {

// What travels of each structure, in both directions.
auto FieldsOf(Moment& moment) { return std::tie(moment.offset, moment.call); }
auto FieldsOf(NotPlayed& entry) { return std::tie(entry.step, entry.reason); }
auto FieldsOf(Waiver& of) { return std::tie(of.pattern, of.reason, of.place); }
auto FieldsOf(Record& of) {
  return std::tie(of.event, of.at, of.code, of.rule, of.state);
}
auto FieldsOf(Violation& of) {
  return std::tie(of.id, of.at, of.clause, of.expected, of.observed, of.level);
}
auto FieldsOf(Result& of) {
  return std::tie(of.violations, of.traces, of.timeline, of.comparison,
                  of.not_played, of.waived, of.exercised, of.name,
                  of.target_lacks, of.property_lacks, of.waivers.entries,
                  of.waivers.warnings);
}

// Writes each field that it is given, or else reads it.
struct Serializer {
  // No count or size comes near 2^32: a scenario expands to 64 MiB at most.
  static constexpr int kWidth = 4;

  template <typename T>
  void Transfer(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      if (in) value = static_cast<T>(in->BigEndian(kWidth));
      if (!in) AppendBigEndian(out, static_cast<uint64_t>(value), kWidth);
    } else if constexpr (requires { FieldsOf(value); }) {
      std::apply([this](auto&... field) { (this->Transfer(field), ...); },
                 FieldsOf(value));
    } else {
      if constexpr (requires { value.resize(0); }) {
        value.resize(Transferred(value.size()));
      }
      for (auto& element : value) Transfer(element);
    }
  }

  template <typename T>
  T Transferred(T value) {
    Transfer(value);
    return value;
  }

  ByteView Transferred(ByteView bytes) {
    const size_t size = Transferred(bytes.size());
    if (!in) Append(out, bytes);
    return in ? in->Take(size) : bytes;
  }

  void Transfer(std::string& text) {
    text = std::string(AsText(Transferred(AsBytes(text))));
  }

  void Transfer(std::optional<Id>& id) {
    if (Transferred(id.has_value())) id = Transferred(id.value_or(Id{}));
  }

  void Transfer(Trace& trace) {
    for (size_t i = 0, count = Transferred(trace.records().size()); i < count;
         ++i) {
      const Record record = Transferred(in ? Record{} : trace.records()[i]);
      const ByteView data = Transferred(trace.DataOf(record));
      if (in) trace.Add(record, data);
    }
  }

  std::optional<ByteCursor> in;
  Bytes out;
};

}  // namespace

Bytes EncodeResult(Result result) {
  Serializer writer;
  writer.Transfer(result);
  return std::move(writer.out);
}

Result DecodeResult(ByteView bytes) {
  return Serializer{ByteCursor(bytes)}.Transferred(Result{});
}

}  // namespace wsfuzz
