#include "fuzz/scenario/data.h"

#include <algorithm>
#include <cstring>

namespace wsfuzz {
namespace {

uint64_t ExpandedSize(size_t width, uint64_t count) {
  return count > UINT64_MAX / width ? UINT64_MAX : width * count;
}

}  // namespace

void Data::Add(ByteView bytes, uint64_t count) {
  if (bytes.empty() || count == 0) return;
  size_ = SaturatingAdd(size_, ExpandedSize(bytes.size(), count));
  if (count == 1 && !runs_.empty() && runs_.back().count == 1) {
    Append(runs_.back().bytes, bytes);
  } else {
    runs_.push_back({ToBytes(bytes), count});
  }
}

void Data::Add(const Data& data) {
  for (const Run& run : data.runs_) Add(run.bytes, run.count);
}

void Data::ExpandInto(Bytes& out) const {
  for (const Run& run : runs_) {
    const size_t start = out.size();
    Append(out, run.bytes);
    const auto size = static_cast<size_t>(run.bytes.size() * run.count);
    out.resize(start + size);
    for (size_t done = run.bytes.size(); done < size; done *= 2) {
      std::memcpy(&out[start + done], &out[start], std::min(done, size - done));
    }
  }
}

Bytes Data::Expand() const {
  Bytes bytes;
  ExpandInto(bytes);
  return bytes;
}

Data Data::Slice(uint64_t start, uint64_t size) const {
  Data slice;
  for (const Run& run : runs_) {
    const size_t width = run.bytes.size();
    const uint64_t run_size = ExpandedSize(width, run.count);
    if (start >= run_size) {
      start -= run_size;
      continue;
    }
    uint64_t wanted = std::min(size, run_size - start);
    size -= wanted;
    if (start % width != 0) {
      ByteCursor cursor(run.bytes);
      cursor.Take(start % width);
      const ByteView head = cursor.Take(wanted);
      slice.Add(head);
      wanted -= head.size();
    }
    slice.Add(run.bytes, wanted / width);
    slice.Add(ByteCursor(run.bytes).Take(wanted % width));
    start = 0;
  }
  return slice;
}

}  // namespace wsfuzz
