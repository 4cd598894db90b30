// One description of a structure, for both writing and reading it. Both ends
// come from one build of the sources, so the bytes are no stored format.

#ifndef WSFUZZ_FUZZ_IPC_SERIALIZER_H_
#define WSFUZZ_FUZZ_IPC_SERIALIZER_H_

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>

#include "fuzz/trace/opening.h"

namespace wsfuzz {

// What travels of each structure. A file that sends others adds to these.
inline auto FieldsOf(Moment& of) { return std::tie(of.offset, of.call); }
inline auto FieldsOf(Caveat& of) { return std::tie(of.offset, of.reason); }
inline auto FieldsOf(Record& of) {
  return std::tie(of.event, of.at, of.code, of.rule, of.state);
}
inline auto FieldsOf(Application& of) { return std::tie(of.subprotocols); }
inline auto FieldsOf(Opening& of) {
  return std::tie(of.application, of.received, of.read_ends, of.trace,
                  of.is_admitted);
}

// Writes each field that it is given, or else reads it.
// NOLINTBEGIN(misc-no-recursion): an opening has a trace of its own.
struct Serializer {
  template <typename T>
  void Transfer(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      // A 32-bit player talks to a 64-bit command.
      constexpr int kWidth = sizeof(T) < 4 ? sizeof(T) : 8;
      if (in) value = static_cast<T>(in->BigEndian(kWidth));
      if (!in) AppendBigEndian(out, static_cast<uint64_t>(value), kWidth);
    } else if constexpr (requires { FieldsOf(value); }) {
      std::apply([this](auto&... field) { (this->Transfer(field), ...); },
                 FieldsOf(value));
    } else if constexpr (requires { TransferWith(*this, value); }) {
      TransferWith(*this, value);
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

  // What is read points into the input.
  void Transfer(std::string_view& text) {
    text = AsText(Transferred(AsBytes(text)));
  }

  void Transfer(std::string& text) {
    text = std::string(AsText(Transferred(AsBytes(text))));
  }

  template <typename T>
  void Transfer(std::optional<T>& value) {
    if (Transferred(value.has_value())) {
      value = Transferred(value.value_or(T{}));
    }
  }

  void Transfer(Trace& trace) {
    for (size_t i = 0, count = Transferred(trace.records().size()); i < count;
         ++i) {
      const Record record = Transferred(in ? Record{} : trace.records()[i]);
      const ByteView data = Transferred(trace.DataOf(record));
      if (in) trace.Add(record, data);
    }
    Transfer(trace.inconclusive);
    Transfer(trace.unforced_cut);
    if (!Transferred(trace.opening != nullptr)) return;
    trace.opening =
        std::make_shared<Opening>(Transferred(in ? Opening{} : *trace.opening));
  }

  std::optional<ByteCursor> in;
  Bytes out;
};
// NOLINTEND(misc-no-recursion)

template <typename T>
Bytes Serialize(T value) {
  Serializer writer;
  writer.Transfer(value);
  return std::move(writer.out);
}

template <typename T>
T Deserialize(ByteView bytes) {
  return Serializer{ByteCursor(bytes)}.Transferred(T{});
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_IPC_SERIALIZER_H_
