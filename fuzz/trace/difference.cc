#include "fuzz/trace/difference.h"

#include <algorithm>
#include <vector>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

const Record* RecordAt(const Trace& trace, size_t index) {
  return index < trace.records().size() ? &trace.records()[index] : nullptr;
}

// Empty if the two records, of one moment, are equal.
std::string_view DifferingField(const Trace& trace, const Record& record,
                                const Trace& reference, const Record& other) {
  if (record.event != other.event) return "replaced";
  if (record.code != other.code) return "code";
  if (record.rule != other.rule) return "rule";
  if (record.state != other.state) return "value";
  return Equal(trace.DataOf(record), reference.DataOf(other)) ? "" : "data";
}

std::string Cell(const Trace& trace, size_t index) {
  const Record* record = RecordAt(trace, index);
  return record ? Cat(Describe(record->at), ": ", Describe(trace, *record))
                : "-";
}

}  // namespace

std::optional<Difference> FirstDifference(const Trace& trace,
                                          const Trace& reference) {
  for (size_t i = 0;; ++i) {
    const Record* ours = RecordAt(trace, i);
    const Record* theirs = RecordAt(reference, i);
    if (!ours && !theirs) return std::nullopt;
    if (!theirs || (ours && ours->at < theirs->at)) {
      return Difference{i, ours->at, Cat(Name(ours->event), " added")};
    }
    if (!ours || theirs->at < ours->at) {
      return Difference{i, theirs->at, Cat(Name(theirs->event), " missing")};
    }
    const std::string_view field =
        DifferingField(trace, *ours, reference, *theirs);
    if (!field.empty()) {
      return Difference{i, ours->at, Cat(Name(theirs->event), " ", field)};
    }
  }
}

std::string SideBySide(const Difference& difference, const Trace& trace,
                       std::string_view title, const Trace& reference,
                       std::string_view reference_title) {
  constexpr size_t kContext = 2;
  const size_t first = difference.index - std::min(difference.index, kContext);
  const size_t end =
      std::min(difference.index + kContext + 1,
               std::max(trace.records().size(), reference.records().size()));
  size_t width = title.size();
  for (size_t i = first; i < end; ++i) {
    width = std::max(width, Cell(trace, i).size());
  }
  const auto row = [&](bool marked, std::string left, std::string_view right) {
    left.resize(width, ' ');
    return Cat(marked ? "> " : "  ", left, " | ", right, "\n");
  };
  std::string text = row(false, Cat(title), reference_title);
  for (size_t i = first; i < end; ++i) {
    text += row(i == difference.index, Cell(trace, i), Cell(reference, i));
  }
  return text;
}

}  // namespace wsfuzz
